//! Translates preprocessed GLSL of any version into the newest, token for token.
//!
//! glslang makes SPIR-V only from recent GLSL. Older shaders differ in a few spellings, and in using as names words
//! that later became keywords. Such a name gets a prefix here, and loses it again in the module and in messages.

use rustc_hash::{FxHashMap, FxHashSet};

use super::complexity;
use super::lexer::{self, Kind, Token};
use super::source::EXTENSION_WORD;
use super::version::Version;
use crate::compiler::options::Options;
use crate::error::{Result, ensure};

pub(super) const NAME_PREFIX: &str = "gpcogl_name_";

/// Extensions that are part of GLSL 4.60, so that asking for one changes nothing.
#[rustfmt::skip]
pub(super) const CORE_EXTENSIONS: &[&str] = &[
    "GL_ARB_ES3_1_compatibility", "GL_ARB_arrays_of_arrays", "GL_ARB_conservative_depth", "GL_ARB_cull_distance",
    "GL_ARB_draw_buffers", "GL_ARB_fragment_coord_conventions", "GL_ARB_fragment_layer_viewport",
    "GL_ARB_shader_atomic_counter_ops", "GL_ARB_shader_precision", 
    "GL_ARB_shader_texture_lod", "GL_ARB_texture_query_levels", "GL_ARB_texture_rectangle", "GL_EXT_draw_buffers",
    "GL_EXT_gpu_shader4", "GL_EXT_texture_array", "GL_MESA_shader_integer_functions",
];

/// The texture functions that had the sampler's type in their name.
#[rustfmt::skip]
const TEXTURE_FUNCTIONS: &[&str] = &[
    "texture", "textureProj", "textureLod", "textureOffset", "textureGrad", "textureSize", "textureProjLod",
    "textureProjOffset", "textureProjGrad", "textureLodOffset", "textureGradOffset", "textureProjLodOffset",
    "textureProjGradOffset", "texelFetch", "texelFetchOffset",
];

/// The built-in functions that GLSL allows in a constant expression, and that glslang does not evaluate there.
#[rustfmt::skip]
const UNFOLDED_FUNCTIONS: &[&str] = &[
    "transpose", "inverse", "determinant", "matrixCompMult", "fma",
    "ldexp", "bitCount", "findLSB", "findMSB", "bitfieldReverse", "bitfieldExtract", "bitfieldInsert", "packHalf2x16",
    "unpackHalf2x16", "packUnorm2x16", "unpackUnorm2x16", "packSnorm2x16", "unpackSnorm2x16", "packUnorm4x8",
    "unpackUnorm4x8", "packSnorm4x8", "unpackSnorm4x8", "packDouble2x32", "unpackDouble2x32",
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
fn reserved_since(word: &str) -> Option<u32> {
    Some(match word {
        "uint" | "uvec2" | "uvec3" | "uvec4" | "common" | "partition" | "active" | "filter" | "superp" => 130,
        "dmat2" | "dmat3" | "dmat4" => 400,
        "resource" => 420,
        _ => return None,
    })
}

pub(super) struct Translation {
    pub(super) code: String,
    /// Each `#extension` as its name and behaviour, in order.
    pub(super) extensions: Vec<(String, String)>,
    /// By each name that appears outside any brackets. Its first appearance there is its declaration.
    pub(super) declarations: FxHashMap<String, Declaration>,
}

/// What SPIR-V does not record about a global's declaration.
pub(super) struct Declaration {
    pub(super) place: usize,
    pub(super) has_location: bool,
    pub(super) is_initialized_uniform: bool,
}

pub(super) fn translate(preprocessed: &str, version: Version, options: &Options) -> Result<Translation> {
    let (mut pieces, mut code, mut extensions) = (Vec::new(), Vec::new(), Vec::new());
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
                extensions.push((name.to_owned(), behaviour.to_owned()));
                continue;
            }
            if directive.is_none() && !token.is_blank() {
                code.push((pieces.len(), token));
            }
            pieces.push(std::borrow::Cow::Borrowed(token.text));
        }
    }
    let (places, tokens): (Vec<usize>, Vec<Token<'_>>) = code.into_iter().unzip();
    let depths = complexity::check(&tokens)?;
    extensions.extend(options.extensions.iter().cloned());
    let has_shader4 = extensions.iter().any(|(name, behaviour)| name == "GL_EXT_gpu_shader4" && behaviour != "disable");
    let words = Words::new(&tokens, &depths, version.desktop(), has_shader4, options.entry.as_deref());
    if let Some(entry) = words.entry {
        ensure!(words.declared.contains(entry), Compile, "shader: there is no function {entry}, which --entry names");
    }
    for index in 0..tokens.len() {
        if let Some(replacement) = words.replacement(index) {
            pieces[places[index]] = replacement.into();
        }
    }
    unfoldable_constants(&tokens, &depths).into_iter().for_each(|index| pieces[places[index]] = "".into());
    let outputs = [("gl_FragColor", ""), ("gl_FragData", "[gl_MaxDrawBuffers]")];
    let added = outputs.iter().filter(|(name, _)| tokens.iter().any(|token| token.text == *name));
    let added =
        added.map(|(name, size)| format!("layout(location = 0) out highp vec4 {NAME_PREFIX}{name}{size};\n").into());
    Ok(Translation { code: added.chain(pieces).collect(), extensions, declarations: declarations(&tokens, &depths) })
}

fn declarations(tokens: &[Token<'_>], depths: &[usize]) -> FxHashMap<String, Declaration> {
    let (mut declarations, mut has_location, mut is_uniform, mut latest) =
        (FxHashMap::<_, Declaration>::default(), false, false, "");
    for (place, (token, &depth)) in tokens.iter().zip(depths).enumerate() {
        match (token.text, depth) {
            (";" | "}", 0) => (has_location, is_uniform) = (false, false),
            ("location", 1) => has_location = true,
            ("uniform", 0) => is_uniform = true,
            ("=", 0) => declarations
                .get_mut(latest)
                .into_iter()
                .for_each(|declaration| declaration.is_initialized_uniform |= is_uniform),
            (name, 0) if token.kind == Kind::Word => {
                latest = name;
                declarations.entry(name.to_owned()).or_insert(Declaration {
                    place,
                    has_location,
                    is_initialized_uniform: false,
                });
            }
            _ => {}
        }
    }
    declarations
}

/// The `const` of each global that glslang cannot evaluate. As a plain global it has the same value.
fn unfoldable_constants(tokens: &[Token<'_>], depths: &[usize]) -> Vec<usize> {
    let (mut unfoldable, mut places): (FxHashSet<&str>, _) = (UNFOLDED_FUNCTIONS.iter().copied().collect(), Vec::new());
    for start in (0..tokens.len()).filter(|&index| depths[index] == 0 && tokens[index].text == "const") {
        let end = (start..tokens.len()).find(|&index| depths[index] == 0 && tokens[index].text == ";").unwrap_or(start);
        if tokens[start..end].iter().any(|token| unfoldable.contains(token.text)) {
            let is_declared = |&index: &usize| {
                depths[index] == 0 && matches!(tokens[index + 1].text, "=" | "[") && tokens[index - 1].text != "const"
            };
            unfoldable.extend(
                (start + 1..end)
                    .filter(is_declared)
                    .map(|index| tokens[index])
                    .filter(|token| token.kind == Kind::Word)
                    .map(|token| token.text),
            );
            places.push(start);
        }
    }
    places
}

struct Words<'a> {
    tokens: &'a [Token<'a>],
    depths: &'a [usize],
    version: u32,
    has_shader4: bool,
    /// The function that is to be `main`.
    entry: Option<&'a str>,
    /// The functions and structs that the shader declares.
    declared: FxHashSet<&'a str>,
}

impl<'a> Words<'a> {
    fn new(
        tokens: &'a [Token<'a>],
        depths: &'a [usize],
        version: u32,
        has_shader4: bool,
        entry: Option<&'a str>,
    ) -> Self {
        let declares = |(index, three): &(usize, &[Token<'_>])| {
            three[0].text == "struct" || (depths[*index] == 0 && three[0].kind == Kind::Word && three[2].text == "(")
        };
        let declared = tokens.windows(3).enumerate().filter(declares).map(|(_, three)| three[1].text).collect();
        Self { tokens, depths, version, has_shader4, entry, declared }
    }

    fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    fn replacement(&self, index: usize) -> Option<String> {
        let (word, before, after) = (self.text(index), self.text(index.wrapping_sub(1)), self.text(index + 1));
        match word {
            ";" if self.depths[index] == 0 && matches!(before, ";" | "") => return Some(String::new()),
            _ if self.tokens[index].kind != Kind::Word => return None,
            _ if self.entry == Some(word) && after == "(" => return Some("main".into()),
            "main" if self.entry.is_some() && after == "(" => return Some(format!("{NAME_PREFIX}main")),
            "varying" if after == "out" => return Some(String::new()),
            "varying" => return Some("in".into()),
            "unsigned" if after == "int" => return Some(String::new()),
            "int" if before == "unsigned" => return Some("uint".into()),
            "textureQueryLOD" => return Some("textureQueryLod".into()),
            _ => {}
        }
        let is_declared = self.declared.contains(word);
        if let Some(function) = new_spelling(word).filter(|_| after == "(" && !is_declared) {
            return Some(function);
        }
        let is_before_word = self.tokens.get(index + 1).is_some_and(|next| next.kind == Kind::Word);
        let is_name = match word {
            "gl_FragColor" | "gl_FragData" => true,
            "layout" => self.version < 140 && after != "(",
            "shared" if self.is_in_layout(index) => false,
            // These must not hide the functions that old spellings become.
            _ if TEXTURE_FUNCTIONS.contains(&word) => after != "(" || (is_declared && self.version < 130),
            _ if let Some(since) = qualifier_since(word) => self.version < since && (is_declared || !is_before_word),
            _ => reserved_since(word)
                .is_some_and(|since| self.version < since && !(self.has_shader4 && word.starts_with('u'))),
        };
        is_name.then(|| format!("{NAME_PREFIX}{word}"))
    }

    fn is_in_layout(&self, index: usize) -> bool {
        let earlier = self.tokens[..index].iter().rev().take(64);
        earlier.take_while(|token| !matches!(token.text, ")" | ";")).any(|token| token.text == "layout")
            && self.depths[index] > 0
    }
}

/// `textureProj` for `texture2DRectProj`, and so on.
fn new_spelling(word: &str) -> Option<String> {
    let (before, after) = word.split_once("2D")?;
    let after = after.trim_start_matches("Rect").trim_end_matches("ARB").trim_end_matches("EXT");
    Some(format!("{before}{after}")).filter(|function| TEXTURE_FUNCTIONS.contains(&function.as_str()))
}
