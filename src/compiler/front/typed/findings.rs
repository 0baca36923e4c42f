//! What reading a shader showed, for the steps that follow.

use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Findings {
    /// By each global variable's name.
    pub(crate) declarations: FxHashMap<String, Declaration>,
    /// By a function's name, a description of the first call that fits none of its forms.
    pub(crate) mismatches: FxHashMap<String, String>,
    /// The token at which the shader stopped being the GLSL that is known here.
    pub(crate) unread: Option<String>,
    /// The bits of each signalling NaN, by those of the quiet one that stands for it in the text.
    pub(crate) nans: FxHashMap<u32, u32>,
    pub(crate) has_upper_left_origin: bool,
    /// Whether it may copy a large value between two layouts.
    pub(crate) copies_large_members: bool,
}

/// What SPIR-V does not record about a global's declaration.
pub(crate) struct Declaration {
    pub(crate) place: usize,
    pub(crate) has_location: bool,
    pub(crate) is_initialized_uniform: bool,
    /// For an output of doubles, which glslang gets as a plain variable: its location, or 0 if it has none.
    pub(crate) double_output: Option<u32>,
}
