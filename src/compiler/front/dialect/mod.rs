//! Translates preprocessed GLSL of any version into the newest, token for token.
//!
//! glslang makes SPIR-V only from recent GLSL. Older shaders differ in a few spellings, and in using as names words
//! that later became keywords. Such a name gets a prefix here, and loses it again in the module and in messages.

mod complexity;
mod doubles;
mod words;

use std::borrow::Cow;

use self::words::Words;
use super::extensions::Extensions;
use super::lexer::{self, Token};
use super::names::{EXTENSION_WORD, NAME_PREFIX};
use super::typed::{self, Findings, Rules};
use super::version::Version;
use crate::compiler::options::Options;
use crate::error::{Result, ensure};

pub(super) struct Translation {
    pub(super) code: String,
    pub(super) extensions: Extensions,
    pub(super) findings: Findings,
}

/// Calls are bound as in the desktop version `level`.
pub(super) fn translate(preprocessed: &str, version: Version, level: u32, options: &Options) -> Result<Translation> {
    let (mut pieces, mut code, mut extensions) = (Vec::new(), Vec::new(), Extensions::default());
    for line in lexer::lines(preprocessed) {
        let directive = line.directive();
        if let Some(["version" | "extension", ..]) = directive.as_deref() {
            pieces.push("\n".into());
            continue;
        }
        for token in line.0 {
            if let Some((behaviour, name)) =
                token.text.strip_prefix(EXTENSION_WORD).and_then(|rest| rest.split_once('_'))
            {
                extensions.add(name, behaviour);
                continue;
            }
            let is_code = directive.is_none() && !token.is_blank();
            code.extend(is_code.then_some((pieces.len(), token)));
            pieces.push(Cow::Borrowed(if is_code { "" } else { token.text }));
        }
    }
    let (places, tokens): (Vec<usize>, Vec<Token<'_>>) = code.into_iter().unzip();
    let depths = complexity::check(&tokens)?;
    options.extensions.iter().for_each(|(name, behaviour)| extensions.add(name, behaviour));
    let words = Words::new(&tokens, &depths, version.desktop(), &extensions, options.entry.as_deref());
    if let Some(entry) = &options.entry {
        ensure!(words.declares(entry), Compile, "shader: there is no function {entry}, which --entry names");
    }
    let respelled =
        (0..tokens.len()).map(|index| words.replacement(index).map_or(tokens[index].text.into(), Cow::Owned));
    let (places, own): (Vec<_>, Vec<_>) =
        places.into_iter().zip(respelled).filter(|(_, text)| !text.is_empty()).unzip();
    let mut texts = doubles::prelude(&tokens);
    let prelude_length = texts.len();
    texts.extend(own);
    let findings = typed::rewrite(&mut texts, prelude_length, Rules::new(level, version.is_es, &extensions))?;
    let prelude: String = texts.drain(..prelude_length).flat_map(|text| [text, " ".into()]).collect();
    places.into_iter().zip(texts).for_each(|(place, text)| pieces[place] = text);

    let old_built_ins = [
        ("layout(location = 0) out", "gl_FragColor", ""),
        ("layout(location = 0) out", "gl_FragData", "[gl_MaxDrawBuffers]"),
        ("in", "gl_TexCoord", "[]"),
    ];
    // A shader may declare `gl_TexCoord` again, to give it a length.
    let is_missing = |name: &str| {
        let first = tokens.windows(2).find(|two| two[1].text == name);
        first.is_some_and(|two| name != "gl_TexCoord" || two[0].text != "vec4")
    };
    let added = old_built_ins.iter().filter(|(_, name, _)| is_missing(name));
    let added =
        added.map(|(qualifiers, name, size)| format!("{qualifiers} highp vec4 {NAME_PREFIX}{name}{size};\n").into());
    Ok(Translation { code: added.chain([prelude.into(), "\n".into()]).chain(pieces).collect(), extensions, findings })
}
