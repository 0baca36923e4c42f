//! The words that recent GLSL spells otherwise, or has taken for keywords.

use rustc_hash::FxHashSet;

use crate::compiler::front::extensions::Extensions;
use crate::compiler::front::lexer::{Kind, Token};
use crate::compiler::front::names::NAME_PREFIX;

/// The texture functions that had the sampler's type in their name.
#[rustfmt::skip]
const TEXTURE_FUNCTIONS: &[&str] = &[
    "texture", "textureProj", "textureLod", "textureOffset", "textureGrad", "textureSize", "textureProjLod",
    "textureProjOffset", "textureProjGrad", "textureLodOffset", "textureGradOffset", "textureProjLodOffset",
    "textureProjGradOffset", "texelFetch", "texelFetchOffset",
];

/// The desktop version in which a word became a qualifier. Before that, an extension may have made it one.
fn qualifier_since(word: &str) -> Option<u32> {
    Some(match word {
        "centroid" | "invariant" => 120,
        "flat" | "smooth" | "noperspective" | "lowp" | "mediump" | "highp" | "precision" => 130,
        "sample" | "patch" | "subroutine" | "precise" => 400,
        "coherent" | "restrict" | "readonly" | "writeonly" | "atomic_uint" => 420,
        "buffer" | "shared" => 430,
        "sampler2DMS" | "samplerBuffer" => 150,
        "image1D" | "image2D" | "image3D" | "imageCube" | "imageBuffer" => 420,
        // Only Vulkan's GLSL has these.
        "sampler" | "texture1D" | "texture2D" | "texture3D" | "textureCube" | "textureBuffer" => u32::MAX,
        _ => return None,
    })
}

/// The desktop version in which a word became a type, or was reserved.
fn reserved_since(word: &str, extensions: &Extensions) -> Option<u32> {
    Some(match word {
        "uint" | "uvec2" | "uvec3" | "uvec4" if extensions.is_on("GL_EXT_gpu_shader4") => 110,
        "dmat2" | "dmat3" | "dmat4" if extensions.is_on("GL_ARB_gpu_shader_fp64") => 110,
        "uint" | "uvec2" | "uvec3" | "uvec4" | "common" | "partition" | "active" | "filter" | "superp" => 130,
        "dmat2" | "dmat3" | "dmat4" => 400,
        "resource" => 420,
        _ => return None,
    })
}

pub(super) struct Words<'a> {
    tokens: &'a [Token<'a>],
    depths: &'a [usize],
    version: u32,
    extensions: &'a Extensions,
    /// The function that is to be `main`.
    entry: Option<&'a str>,
    /// The functions and structs that the shader declares, and its variables that are named like a matrix.
    declared: FxHashSet<&'a str>,
}

impl<'a> Words<'a> {
    pub(super) fn new(
        tokens: &'a [Token<'a>],
        depths: &'a [usize],
        version: u32,
        extensions: &'a Extensions,
        entry: Option<&'a str>,
    ) -> Self {
        let is_type = |three: &[Token<'_>]| match three[2].text {
            "," | ")" => three[0].kind != Kind::Word || matches!(three[0].text, "in" | "out" | "inout" | "const"),
            after => !matches!(after, ";" | "="),
        };
        let declares = |(index, three): &(usize, &[Token<'_>])| {
            three[0].text == "struct"
                || (is_two_sided_matrix(three[1].text) && !is_type(three))
                || (depths[*index] == 0 && three[0].kind == Kind::Word && three[2].text == "(")
        };
        let declared = tokens.windows(3).enumerate().filter(declares).map(|(_, three)| three[1].text).collect();
        Self { tokens, depths, version, extensions, entry, declared }
    }

    fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    pub(super) fn declares(&self, name: &str) -> bool {
        self.declared.contains(name)
    }

    pub(super) fn replacement(&self, index: usize) -> Option<String> {
        let (word, before, after) = (self.text(index), self.text(index.wrapping_sub(1)), self.text(index + 1));
        match word {
            _ if self.tokens[index].kind != Kind::Word => return None,
            _ if self.entry == Some(word) && after == "(" => return Some("main".into()),
            "main" if self.entry.is_some() && after == "(" => return Some(format!("{NAME_PREFIX}main")),
            "invariant" if matches!(after, "varying" | "in" | "centroid") => return Some(String::new()),
            "varying" if after == "out" => return Some(String::new()),
            "varying" => return Some("in".into()),
            "unsigned" if after == "int" => return Some(String::new()),
            "int" if before == "unsigned" => return Some("uint".into()),
            "gl_FragDepthEXT" => return Some("gl_FragDepth".into()),
            "textureQueryLOD" => return Some("textureQueryLod".into()),
            _ => {}
        }
        let is_declared = self.declares(word);
        if let Some(function) = new_spelling(word).filter(|_| after == "(" && !is_declared) {
            return Some(function);
        }
        let is_before_word = self.tokens.get(index + 1).is_some_and(|next| next.kind == Kind::Word);
        let is_name = match word {
            "gl_FragColor" | "gl_FragData" | "gl_TexCoord" => true,
            "layout" => self.version < 140 && after != "(",
            _ if is_two_sided_matrix(word) => self.version < 120 && is_declared,
            "shared" if self.is_in_layout(index) => false,
            // These must not hide the functions that old spellings become.
            _ if TEXTURE_FUNCTIONS.contains(&word) => is_declared && self.version < 130,
            _ if let Some(since) = qualifier_since(word) => self.version < since && (is_declared || !is_before_word),
            _ => reserved_since(word, self.extensions).is_some_and(|since| self.version < since),
        };
        is_name.then(|| format!("{NAME_PREFIX}{word}"))
    }

    fn is_in_layout(&self, index: usize) -> bool {
        let earlier = self.tokens[..index].iter().rev().take(64);
        earlier.take_while(|token| !matches!(token.text, ")" | ";")).any(|token| token.text == "layout")
            && self.depths[index] > 0
    }
}

/// `mat4x2` and its kind, which came with GLSL 1.20.
fn is_two_sided_matrix(word: &str) -> bool {
    matches!(word.as_bytes(), [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4'])
}

/// `textureProj` for `texture2DRectProj`, `atomicCounterAdd` for `atomicCounterAddARB`, and so on.
fn new_spelling(word: &str) -> Option<String> {
    if word.starts_with("atomicCounter") {
        return word.strip_suffix("ARB").map(str::to_owned);
    }
    let (before, after) = word.split_once("2D").or_else(|| word.split_once("3D"))?;
    let after = after.trim_start_matches("Rect").trim_end_matches("ARB").trim_end_matches("EXT");
    Some(format!("{before}{after}")).filter(|function| TEXTURE_FUNCTIONS.contains(&function.as_str()))
}
