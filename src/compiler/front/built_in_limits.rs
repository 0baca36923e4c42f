//! The values of `gl_MaxDrawBuffers` and its kind.

#![allow(unsafe_code)]

use glslang::limits::ResourceLimits;
use glslang_sys::glslang_resource_t;

use crate::compiler::limits::{BINDINGS, DRAW_BUFFERS, TEXEL_OFFSETS};

pub(super) fn all() -> glslang_resource_t {
    let mut limits = ResourceLimits::default();
    limits.set_max_atomic_counter_bindings(BINDINGS as i32);
    limits.set_max_draw_buffers(DRAW_BUFFERS);
    limits.set_min_program_texel_offset(*TEXEL_OFFSETS.start());
    limits.set_max_program_texel_offset(*TEXEL_OFFSETS.end());
    // SAFETY: `ResourceLimits` is a transparent wrapper of this type.
    unsafe { std::mem::transmute::<ResourceLimits, glslang_resource_t>(limits) }
}

/// The components of the constant with this name.
pub(super) fn named(name: &str) -> Option<Vec<i32>> {
    macro_rules! fields {
        ($limits:ident: $($field:ident)*) => { [$((stringify!($field), $limits.$field)),*] };
    }
    let (name, limits) = (name.strip_prefix("gl_").filter(|name| name.starts_with('M'))?, all());
    let fields = fields!(limits:
        max_lights max_clip_planes max_texture_units max_texture_coords max_vertex_attribs max_vertex_uniform_components
        max_varying_floats max_vertex_texture_image_units max_combined_texture_image_units max_texture_image_units
        max_fragment_uniform_components max_draw_buffers max_vertex_uniform_vectors max_varying_vectors
        max_fragment_uniform_vectors max_vertex_output_vectors max_fragment_input_vectors min_program_texel_offset
        max_program_texel_offset max_clip_distances max_compute_work_group_count_x max_compute_work_group_count_y
        max_compute_work_group_count_z max_compute_work_group_size_x max_compute_work_group_size_y
        max_compute_work_group_size_z max_compute_uniform_components max_compute_texture_image_units
        max_compute_image_uniforms max_compute_atomic_counters max_compute_atomic_counter_buffers max_varying_components
        max_vertex_output_components max_geometry_input_components max_geometry_output_components
        max_fragment_input_components max_image_units max_combined_image_units_and_fragment_outputs
        max_combined_shader_output_resources max_image_samples max_vertex_image_uniforms max_tess_control_image_uniforms
        max_tess_evaluation_image_uniforms max_geometry_image_uniforms max_fragment_image_uniforms
        max_combined_image_uniforms max_geometry_texture_image_units max_geometry_output_vertices
        max_geometry_total_output_components max_geometry_uniform_components max_geometry_varying_components
        max_tess_control_input_components max_tess_control_output_components max_tess_control_texture_image_units
        max_tess_control_uniform_components max_tess_control_total_output_components
        max_tess_evaluation_input_components max_tess_evaluation_output_components
        max_tess_evaluation_texture_image_units max_tess_evaluation_uniform_components max_tess_patch_components
        max_patch_vertices max_tess_gen_level max_viewports max_vertex_atomic_counters max_tess_control_atomic_counters
        max_tess_evaluation_atomic_counters max_geometry_atomic_counters max_fragment_atomic_counters
        max_combined_atomic_counters max_atomic_counter_bindings max_vertex_atomic_counter_buffers
        max_tess_control_atomic_counter_buffers max_tess_evaluation_atomic_counter_buffers
        max_geometry_atomic_counter_buffers max_fragment_atomic_counter_buffers max_combined_atomic_counter_buffers
        max_atomic_counter_buffer_size max_transform_feedback_buffers max_transform_feedback_interleaved_components
        max_cull_distances max_combined_clip_and_cull_distances max_samples
    );
    // A vector has a field for each axis.
    let is_named = |field: &str| {
        let field = ["_x", "_y", "_z"].iter().find_map(|axis| field.strip_suffix(axis)).unwrap_or(field);
        field.bytes().filter(|&letter| letter != b'_').eq(name.bytes().map(|letter| letter.to_ascii_lowercase()))
    };
    let components: Vec<_> = fields.into_iter().filter(|(field, _)| is_named(field)).map(|(_, value)| value).collect();
    (!components.is_empty()).then_some(components)
}
