//! The extensions that a shader asks for, and the macros that tell it which there are.

use rustc_hash::FxHashSet;

use super::version::Version;
use crate::compiler::options::last_of_each;

/// The extensions that glslang does not need to hear of, because the version that it is given has them. For each,
/// whether a macro announces it.
#[rustfmt::skip]
const ABSORBED: &[(&str, bool)] = &[
    ("GL_ARB_ES3_1_compatibility", true), ("GL_ARB_arrays_of_arrays", true), ("GL_ARB_conservative_depth", true),
    ("GL_ARB_cull_distance", false), ("GL_ARB_draw_buffers", true), ("GL_ARB_fragment_coord_conventions", true),
    ("GL_ARB_fragment_layer_viewport", true), ("GL_ARB_shader_atomic_counter_ops", true),
    ("GL_ARB_shader_precision", true), ("GL_ARB_shader_texture_lod", true), ("GL_ARB_texture_query_levels", true),
    ("GL_ARB_texture_rectangle", true), ("GL_EXT_draw_buffers", true), ("GL_EXT_gpu_shader4", true),
    ("GL_EXT_texture_array", false), ("GL_MESA_shader_integer_functions", true),
];

/// Other spellings of float atomics, which glslang knows only as [`FLOAT_ATOMICS`].
const VENDOR_FLOAT_ATOMICS: &[&str] =
    &["GL_NV_shader_atomic_float", "GL_NV_shader_atomic_float64", "GL_INTEL_shader_atomic_float_minmax"];
const FLOAT_ATOMICS: &[&str] = &["GL_EXT_shader_atomic_float", "GL_EXT_shader_atomic_float2"];

const HAS_PRECISE: &str = "GL_ARB_gpu_shader5";

/// glslang knows many more, but these run on any device whose OpenGL is recent enough.
#[rustfmt::skip]
const ANNOUNCED_ON_DESKTOP: &[&str] = &[
    "GL_ARB_derivative_control", "GL_ARB_enhanced_layouts", "GL_ARB_explicit_attrib_location",
    "GL_ARB_explicit_uniform_location", "GL_ARB_gpu_shader5", "GL_ARB_gpu_shader_fp64",
    "GL_ARB_separate_shader_objects", "GL_ARB_shader_atomic_counters", "GL_ARB_shader_bit_encoding",
    "GL_ARB_shader_storage_buffer_object", "GL_ARB_shading_language_420pack", "GL_ARB_shading_language_packing",
    "GL_ARB_texture_gather", "GL_ARB_texture_query_lod", "GL_ARB_uniform_buffer_object",
    "GL_EXT_control_flow_attributes", "GL_EXT_shader_atomic_float", "GL_NV_shader_atomic_float",
];
const ANNOUNCED_IN_ES_100: &[&str] =
    &["GL_EXT_draw_buffers", "GL_EXT_frag_depth", "GL_EXT_shader_texture_lod", "GL_OES_standard_derivatives"];
const ANNOUNCED_IN_ES_310: &[&str] =
    &["GL_EXT_gpu_shader5", "GL_OES_gpu_shader5", "GL_EXT_shader_implicit_conversions"];
const ANNOUNCED_EVERYWHERE: &[&str] =
    &["GL_EXT_shader_integer_mix", "GL_GOOGLE_cpp_style_line_directive", "GL_GOOGLE_include_directive"];

/// The macros that start with `GL_`. Each is 1.
pub(super) fn predefined(version: Version) -> Vec<&'static str> {
    let Version { number, is_es, is_compatibility } = version;
    let absorbed: Vec<_> = ABSORBED.iter().filter(|(_, is_announced)| *is_announced).map(|(name, _)| *name).collect();
    let groups: [(bool, &[&str]); _] = [
        (true, ANNOUNCED_EVERYWHERE),
        (is_es, &["GL_ES"]),
        (is_es || number >= 130, &["GL_FRAGMENT_PRECISION_HIGH"]),
        (is_es && number == 100, ANNOUNCED_IN_ES_100),
        (is_es && number >= 310, ANNOUNCED_IN_ES_310),
        (!is_es, ANNOUNCED_ON_DESKTOP),
        (!is_es, &absorbed),
        (!is_es && number >= 150, &["GL_core_profile"]),
        (is_compatibility, &["GL_compatibility_profile"]),
    ];
    groups.iter().filter(|(applies, _)| *applies).flat_map(|(_, names)| *names).copied().collect()
}

/// Each `#extension` of the source and the options, as its name and behaviour, in order.
#[derive(Default)]
pub(super) struct Extensions {
    pub(super) given: Vec<(String, String)>,
    on: FxHashSet<String>,
}

impl Extensions {
    pub(super) fn add(&mut self, name: &str, behaviour: &str) {
        self.given.push((name.into(), behaviour.into()));
        self.on.extend((behaviour != "disable").then(|| name.into()));
    }

    /// Whether any part of the shader has it.
    pub(super) fn is_on(&self, name: &str) -> bool {
        self.on.contains(name)
    }

    /// The desktop version whose overloads and conversions they bring.
    pub(super) fn level(&self) -> u32 {
        let levels = [
            ("GL_EXT_gpu_shader4", 130),
            ("GL_ARB_gpu_shader5", 400),
            ("GL_NV_gpu_shader5", 400),
            ("GL_MESA_shader_integer_functions", 400),
        ];
        levels.iter().filter(|(name, _)| self.is_on(name)).map(|&(_, level)| level).max().unwrap_or(0)
    }

    pub(super) fn has_integer_mix(&self) -> bool {
        self.is_on("GL_EXT_shader_integer_mix") || self.is_on("GL_ARB_ES3_1_compatibility")
    }

    /// Whether there are integers of 64 bits.
    pub(super) fn has_longs(&self) -> bool {
        [
            "GL_ARB_gpu_shader_int64",
            "GL_EXT_shader_explicit_arithmetic_types",
            "GL_EXT_shader_explicit_arithmetic_types_int64",
        ]
        .iter()
        .any(|name| self.is_on(name))
    }

    pub(super) fn lines_for_glslang(&self) -> String {
        let is_foreign = |name: &str| VENDOR_FLOAT_ATOMICS.contains(&name) || ABSORBED.iter().any(|it| it.0 == name);
        let mut known: Vec<_> = self.given.iter().filter(|(name, _)| !is_foreign(name)).cloned().collect();
        if VENDOR_FLOAT_ATOMICS.iter().chain(FLOAT_ATOMICS).any(|name| self.is_on(name)) {
            known.extend(FLOAT_ATOMICS.iter().map(|&name| (name.into(), "enable".into())));
        }
        // glslang's warning about `precise` follows a wild pointer. Warnings are not shown, so enabling does the same.
        if known.iter().any(|(name, behaviour)| behaviour == "warn" && ["all", HAS_PRECISE].contains(&name.as_str())) {
            known.push((HAS_PRECISE.into(), "enable".into()));
        }
        extension_lines(&known).into_iter().map(|line| line + "\n").collect()
    }
}

/// A line for the last behaviour that each extension was given.
pub(crate) fn extension_lines(extensions: &[(String, String)]) -> Vec<String> {
    last_of_each(extensions, |name| name)
        .into_iter()
        .map(|(name, behaviour)| format!("#extension {name} : {behaviour}"))
        .collect()
}
