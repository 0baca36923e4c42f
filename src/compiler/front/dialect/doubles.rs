//! Samplers of doubles, which GLSL lacks. Each is declared as a struct around a sampler of the doubles' words, with
//! overloads of the texture functions. So it can stand wherever a sampler can, and the module is still plain SPIR-V.
//!
//! The overloads here add an offset in floats, so they serve only those that GLSL would refuse. For any other, the
//! typed reader calls the built-in function on `words`, inside `gpcogl_doubles`.

use std::borrow::Cow;

use crate::compiler::front::lexer::{self, Kind, Token};

/// `N` stands for the number of axes, `LEVEL` for the parameter that a rectangle lacks, and `level` for passing it on.
const FUNCTIONS: &str = "
    struct dSAMPLER { uSAMPLER words; };
    ivecN textureSize(dSAMPLER s LEVEL) { return textureSize(s.words level); }
    dvec4 texelFetch(dSAMPLER s, ivecN p LEVEL) { return gpcogl_doubles(texelFetch(s.words, p level)); }
    dvec4 texelFetchOffset(dSAMPLER s, ivecN p LEVEL, ivecN offset) { return texelFetch(s, p + offset level); }
    dvec4 texture(dSAMPLER s, vecN p) { return gpcogl_doubles(texture(s.words, p)); }";

const OF_ALL: &str =
    "dvec4 gpcogl_doubles(uvec4 words) { return dvec4(packDouble2x32(words.xy), packDouble2x32(words.zw), 0, 1); }";

const IN_CELLS: &str = "dvec4 textureOffset(dSAMPLER s, vecN p, ivecN offset) { return texture(s, p + vecN(offset)); }";

const NORMALIZED: &str = "
    dvec4 textureLod(dSAMPLER s, vecN p, float lod) { return texture(s, p); }
    dvec4 textureOffset(dSAMPLER s, vecN p, ivecN offset) {
        return texture(s, p + vecN(offset) / vecN(textureSize(s, 0)));
    }
    dvec4 textureLodOffset(dSAMPLER s, vecN p, float lod, ivecN offset) { return textureOffset(s, p, offset); }";

/// Each sampler, its axes, how its functions take a level, and those that it has in its own way.
const SAMPLERS: [(&str, &str, [&str; 2], &str); 3] = [
    ("dsampler2DRect", "2", ["", ""], IN_CELLS),
    ("dsampler2D", "2", [", int lod", ", lod"], NORMALIZED),
    ("dsampler3D", "3", [", int lod", ", lod"], NORMALIZED),
];

/// The tokens that must come before a shader's own. There are none unless it has such a sampler, and no struct for it.
pub(super) fn prelude(tokens: &[Token<'_>]) -> Vec<Cow<'static, str>> {
    let is_wanted = |name: &str| {
        let is_type = |two: &[Token<'_>]| two[0].text == name && (two[1].kind == Kind::Word || two[1].text == "[");
        tokens.windows(2).any(is_type) && !tokens.windows(2).any(|two| [two[0].text, two[1].text] == ["struct", name])
    };
    let declarations =
        SAMPLERS.iter().filter(|sampler| is_wanted(sampler.0)).map(|(name, axes, [parameter, argument], own)| {
            [FUNCTIONS, own]
                .concat()
                .replace('N', axes)
                .replace("SAMPLER", &name[1..])
                .replace("level", argument)
                .replace("LEVEL", parameter)
        });
    let declarations: String = declarations.collect();
    let text = if declarations.is_empty() { declarations } else { OF_ALL.to_owned() + &declarations };
    lexer::tokens(&text).filter(|token| !token.is_blank()).map(|token| token.text.to_owned().into()).collect()
}
