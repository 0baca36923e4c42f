//! Says how a program's latest call ran, and why.

use std::rc::Rc;

use super::program::{Program, Run};
use crate::compiler::{Kernel, Shader};
use crate::gl::context::Gl;
use crate::runtime::launcher::Executable;

/// What fusion has to say about a program's latest call.
pub(crate) struct FusionNote {
    /// Whole lines.
    pub(crate) text: String,
    pub(crate) is_settled: bool,
    /// The fused shader that ran it.
    pub(crate) shader: Option<Rc<Executable>>,
}

pub(super) fn explain(
    program: &Program,
    fusion: FusionNote,
    gl: &Gl,
    is_fragment_forced: bool,
    searches: bool,
) -> String {
    let Program { kernel, linkages, latest: Run { executable, stand_in, is_settled, .. }, .. } = program;
    let Shader { variant, glsl, .. } = &fusion.shader.as_ref().unwrap_or(executable).shader;
    let (path, why) = match variant.group() {
        Some(_) => ("compute", why_compute(kernel)),
        None => ("fragment", why_fragment(kernel, gl, is_fragment_forced)),
    };
    let tuning = match (searches, fusion.is_settled && (*is_settled || fusion.shader.is_some())) {
        (false, _) => "off",
        (true, true) => "settled",
        (true, false) => "open",
    };
    let history = linkages.latest().sites.first().map_or("", |site| &site.history);
    let stand_in = stand_in.as_ref().map_or(String::new(), |limit| format!("stands in: {limit}\n"));
    format!(
        "path: {path}\nwhy: {why}\nvariant: {variant}\n{stand_in}tuning: {tuning}\n{history}{}\n{glsl}",
        fusion.text
    )
}

fn why_compute(kernel: &Kernel) -> String {
    let mut why = String::from("it takes no derivatives, so it needs no rasteriser");
    if kernel.interface.has_side_effects() {
        why += ". It writes a buffer or counter, so it is never run twice to be tuned";
    }
    why
}

fn why_fragment(kernel: &Kernel, gl: &Gl, is_forced: bool) -> String {
    let (major, minor) = gl.caps.info.version;
    match &kernel.traits.needs_rasteriser {
        _ if is_forced => "the fragment path is forced (GPCOGL_PATH=fragment)".into(),
        _ if gl.quirks.avoids_compute => "this driver's compiler crashes on some compute shaders".into(),
        _ if !gl.caps.compute => format!("compute shaders need OpenGL 4.3, and this is {major}.{minor}"),
        Some(instruction) => format!("{instruction} needs the rasteriser, as all derivatives do"),
        None => "the driver cannot link it as a compute shader".into(),
    }
}
