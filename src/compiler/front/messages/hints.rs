//! Turns glslang's words for the usual slips into advice.

use crate::compiler::front::lexer;
use crate::compiler::front::names::NAME_PREFIX;
use crate::compiler::front::typed::Findings;

const NO_MATCH: &str = "no matching overloaded function found";

/// The names that give away a shader of another stage.
#[rustfmt::skip]
const STAGES: &[(&str, &[&str])] = &[
    ("compute", &[
        "local_size_x", "gl_GlobalInvocationID", "gl_LocalInvocationID", "gl_LocalInvocationIndex", "gl_WorkGroupID",
        "gl_NumWorkGroups",
    ]),
    ("geometry", &["EmitVertex", "max_vertices"]),
    ("tessellation", &["gl_TessCoord", "gl_TessLevelOuter"]),
    ("vertex", &["gl_Position", "gl_VertexID", "gl_VertexIndex", "gl_InstanceID", "gl_Vertex", "attribute"]),
];

/// How the names of the compatibility profile's inputs and state start.
#[rustfmt::skip]
const FIXED_FUNCTION: &[&str] = &[
    "gl_MultiTexCoord", "gl_Color", "gl_SecondaryColor", "gl_Fog", "gl_Front", "gl_Back", "gl_Light",
    "gl_ModelView", "gl_Projection", "gl_Normal", "gl_Texture", "gl_ClipPlane", "gl_DepthRange",
];

/// Rewrites one message, which is `'token' : complaint`.
pub(super) fn explain(message: &str, findings: &Findings) -> String {
    let token = message.split('\'').nth(1).unwrap_or_default();
    let is_unknown = message.contains("undeclared") || message.contains("are reserved");
    if let Some(call) = findings.mismatches.get(token).filter(|_| message.contains(NO_MATCH)) {
        format!("'{token}' : {NO_MATCH} {call}")
    } else if message.contains("GL_NV_explicit_typecast") {
        "GLSL has no casts: write a constructor, such as float(x) for (float)x".into()
    } else if !token.is_ascii() && message.ends_with("unexpected token") {
        "only comments may hold characters that are not ASCII: look for a typographic dash or quote, or an invisible \
         space"
            .into()
    } else if is_unknown && FIXED_FUNCTION.iter().any(|start| token.starts_with(start)) {
        format!(
            "'{token}' : there is no vertex stage and no fixed-function state here. The cell's position is \
             gl_FragCoord.xy, or gl_TexCoord[0].xy from 0 to 1, and other values come as uniforms"
        )
    } else {
        message.into()
    }
}

/// A last line for a shader that does not compile, if it was written for something else.
pub(super) fn for_whole(code: &str) -> Option<String> {
    let words: rustc_hash::FxHashSet<_> =
        lexer::tokens(code).map(|token| token.text.trim_start_matches(NAME_PREFIX)).collect();
    if let Some((stage, _)) = STAGES.iter().find(|(_, names)| names.iter().any(|name| words.contains(name))) {
        return Some(format!(
            "This looks like a {stage} shader, but only fragment shaders run here: main computes the cell at \
             gl_FragCoord.xy, and writes it to an `out` variable"
        ));
    }
    (words.contains("mainImage") && !words.contains("main")).then(|| {
        "This looks like a Shadertoy shader: declare its inputs as uniforms, and add \
         `out vec4 o; void main() { mainImage(o, gl_FragCoord.xy); }`"
            .into()
    })
}
