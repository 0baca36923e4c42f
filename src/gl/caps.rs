//! What a device can do, as GL reports it.

use std::fmt::Display;

use glow::HasContext;

use super::quirks::Quirks;
use crate::compiler::limits::INPUTS_AND_OUTPUTS;
use crate::compiler::target::{StateAccess, Target};
use crate::error::{Result, ensure};
use crate::extent::Extent;

/// The extensions that bring parts of later GLSL, with the version that has each built in.
const GLSL_EXTENSIONS: &[(&str, u32)] = &[
    ("GL_ARB_explicit_attrib_location", 330),
    ("GL_ARB_shader_bit_encoding", 330),
    ("GL_ARB_gpu_shader5", 400),
    ("GL_ARB_gpu_shader_fp64", 400),
    ("GL_ARB_shading_language_packing", 420),
    ("GL_ARB_arrays_of_arrays", 430),
    ("GL_NV_shader_atomic_float", u32::MAX),
    ("GL_NV_shader_atomic_float64", u32::MAX),
];

/// Kernels number the cells of a volume with an `int`.
const MAX_CELLS: usize = i32::MAX as usize;

/// From `GL_KHR_shader_subgroup`.
const SUBGROUP_SIZE: u32 = 0x9532;
const SUBGROUP_SUPPORTED_FEATURES: u32 = 0x9534;
/// Arithmetic, ballots and shuffles.
const SUBGROUP_FEATURES_USED: u32 = 0x4 | 0x8 | 0x10;

/// The device of a [`Context`](crate::Context), and its limits.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// `GL_VENDOR`
    pub vendor: String,
    /// `GL_RENDERER`
    pub renderer: String,
    /// `GL_VERSION`, which includes the driver's version.
    pub driver: String,
    /// The OpenGL version, major and minor.
    pub version: (u32, u32),
    /// False for a software renderer.
    pub is_gpu: bool,
    /// The most columns or rows that an array can have.
    pub max_size: u32,
    /// The most slices that a volume can have.
    pub max_depth: u32,
    /// The most input arrays that a program can read.
    pub max_inputs: u32,
    /// The most outputs that one call can write.
    pub max_outputs: u32,
    /// The most buffers that a program can use, or 0 if the device has none.
    pub max_buffers: u32,
    /// The most bytes that a buffer can have.
    pub max_buffer_bytes: usize,
    /// Whether the device has atomic counters.
    pub has_counters: bool,
    /// Whether it has compute shaders, and they do not crash its driver.
    pub(crate) computes: bool,
    /// A warning for each device that would have been chosen before this one, and did not work.
    pub warnings: Vec<String>,
}

impl DeviceInfo {
    /// Fails unless an array can have this size.
    pub(crate) fn check_size(&self, size: Extent) -> Result<()> {
        let Self { max_size, max_depth, .. } = *self;
        ensure!(size.cells() > 0, Argument, "the size {size} has no cells");
        ensure!(
            size.width.max(size.height) <= max_size,
            Limit,
            "the size {size} is above this device's array_max_size of {max_size}"
        );
        ensure!(size.depth <= max_depth, Limit, "the size {size} has more slices than this device's {max_depth}");
        ensure!(size.cells() <= MAX_CELLS, Limit, "the size {size} has more than {MAX_CELLS} cells");
        Ok(())
    }

    pub(crate) fn check_buffers(&self) -> Result<()> {
        self.check(self.max_buffers > 0, "buffers need OpenGL 4.3")
    }

    /// For a job that only a compute shader can do.
    pub(crate) fn check_compute(&self, job: &str) -> Result<()> {
        self.check(self.version >= (4, 3), format_args!("{job} needs OpenGL 4.3"))?;
        ensure!(
            self.computes,
            Unsupported,
            "{job} needs compute shaders, which can crash the driver of {}",
            self.renderer
        );
        Ok(())
    }

    pub(crate) fn check_counters(&self) -> Result<()> {
        self.check(self.has_counters, "counters need OpenGL 4.2")
    }

    fn check(&self, has: bool, need: impl Display) -> Result<()> {
        ensure!(has, Unsupported, "{need}, and this device has {}.{}", self.version.0, self.version.1);
        Ok(())
    }
}

pub(crate) struct Caps {
    pub(crate) info: DeviceInfo,

    /// The newest GLSL version, and the extensions that bring parts of later ones.
    pub(crate) glsl: u32,
    glsl_extensions: Vec<&'static str>,
    /// Whether an index past the end of a buffer is harmless.
    robust_buffers: bool,
    pub(crate) compute: bool,
    pub(crate) shared_words: u32,
    /// The neighbours in a work group that can shuffle values among themselves, or 0.
    pub(crate) lanes: u32,
    pub(crate) texture_storage: bool,
    pub(crate) clear_texture: bool,
    /// Whether any box of a texture can be read with no framebuffer.
    pub(crate) reads_boxes: bool,
    pub(crate) fences: bool,
    pub(crate) persistent_mapping: bool,
    pub(crate) program_binaries: bool,
    pub(crate) reset_status: bool,
    /// Whether a launch that runs too long may be ended by a reset.
    pub(crate) has_watchdog: bool,
    pub(crate) timestamps: bool,
    pub(crate) viewport_arrays: bool,
    pub(crate) is_compatibility: bool,
}

impl Caps {
    /// # Safety
    /// The context of `gl` is current.
    pub(super) unsafe fn query(gl: &glow::Context, quirks: &Quirks) -> Result<Self> {
        let version @ (major, minor) = (gl.version().major, gl.version().minor);
        let api = if gl.version().is_embedded { "OpenGL ES" } else { "OpenGL" };
        ensure!(
            version >= (3, 0) && !gl.version().is_embedded,
            Device,
            "it has {api} {major}.{minor}, and gpcogl needs desktop OpenGL 3.0 or later"
        );
        let has = |name: &str| gl.supported_extensions().contains(name);
        // SAFETY: the context is current, and each name is queried only in a version that has it.
        let number = |name: u32| unsafe { gl.get_parameter_i64(name) }.clamp(0, i32::MAX.into()) as u32;
        // SAFETY: as above.
        let (text, small) = (
            |name: u32| unsafe { gl.get_parameter_string(name) },
            |name: u32| unsafe { gl.get_parameter_i32(name) } as u32,
        );
        let compute = version >= (4, 3);
        let of_compute = |name: u32| if compute { small(name) } else { u32::MAX };

        let is_gpu = !quirks.is_software;

        let units = small(glow::MAX_TEXTURE_IMAGE_UNITS).min(of_compute(glow::MAX_COMPUTE_TEXTURE_IMAGE_UNITS));
        let blocks = [
            glow::MAX_COMPUTE_SHADER_STORAGE_BLOCKS,
            glow::MAX_FRAGMENT_SHADER_STORAGE_BLOCKS,
            glow::MAX_SHADER_STORAGE_BUFFER_BINDINGS,
        ];
        let info = DeviceInfo {
            vendor: text(glow::VENDOR),
            renderer: text(glow::RENDERER),
            driver: text(glow::VERSION),
            version,
            is_gpu,
            // The compiler takes coordinates to fit in 16 bits.
            max_size: small(glow::MAX_TEXTURE_SIZE).min(small(glow::MAX_RENDERBUFFER_SIZE)).min(32768),
            max_depth: small(glow::MAX_ARRAY_TEXTURE_LAYERS).min(32768),
            max_inputs: units.min(INPUTS_AND_OUTPUTS as u32) - 2,
            max_outputs: small(glow::MAX_DRAW_BUFFERS).min(of_compute(glow::MAX_COMPUTE_IMAGE_UNIFORMS)).min(8),
            // One block is the state buffer.
            max_buffers: if compute { blocks.map(small).into_iter().fold(32, u32::min).saturating_sub(1) } else { 0 },
            max_buffer_bytes: if compute { number(glow::MAX_SHADER_STORAGE_BLOCK_SIZE) as usize } else { 0 },
            has_counters: version >= (4, 2),
            computes: compute && !quirks.avoids_compute,
            warnings: Vec::new(),
        };
        let glsl = match version {
            (3, minor @ 0..=2) => 130 + 10 * minor,
            (major, minor) => (100 * major + 10 * minor).min(460),
        };
        let flags = small(glow::CONTEXT_FLAGS);
        let fences = version >= (3, 2);
        let has_subgroups = compute && quirks.subgroups_follow_rows && has("GL_KHR_shader_subgroup");
        let shuffles =
            has_subgroups && small(SUBGROUP_SUPPORTED_FEATURES) & SUBGROUP_FEATURES_USED == SUBGROUP_FEATURES_USED;
        Ok(Self {
            glsl,
            glsl_extensions: GLSL_EXTENSIONS
                .iter()
                .filter(|(name, since)| glsl < *since && has(name))
                .map(|known| known.0)
                .collect(),
            // Before OpenGL 4.3, robust access does not cover a shader's indices.
            robust_buffers: version >= (4, 3) && flags & glow::CONTEXT_FLAG_ROBUST_ACCESS_BIT != 0,
            compute,
            shared_words: if compute { small(glow::MAX_COMPUTE_SHARED_MEMORY_SIZE) / 4 } else { 0 },
            lanes: if shuffles { small(SUBGROUP_SIZE) } else { 0 },
            texture_storage: version >= (4, 2),
            clear_texture: version >= (4, 4),
            reads_boxes: version >= (4, 5),
            fences,
            persistent_mapping: version >= (4, 4) || (fences && has("GL_ARB_buffer_storage")),
            program_binaries: version >= (4, 1) && small(glow::NUM_PROGRAM_BINARY_FORMATS) > 0,
            reset_status: version >= (4, 5),
            has_watchdog: is_gpu && !quirks.lacks_watchdog,
            timestamps: is_gpu && version >= (3, 3),
            viewport_arrays: version >= (4, 1),
            is_compatibility: match version {
                (3, 0) => flags & glow::CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT == 0,
                (3, 1) => has("GL_ARB_compatibility"),
                _ => small(glow::CONTEXT_PROFILE_MASK) & glow::CONTEXT_COMPATIBILITY_PROFILE_BIT != 0,
            },
            info,
        })
    }

    pub(crate) fn has_bit_casts(&self) -> bool {
        self.glsl >= 330 || self.glsl_extensions.contains(&"GL_ARB_shader_bit_encoding")
    }

    /// What the compiler must know about this device.
    pub(crate) fn target(&self, quirks: &Quirks, cuts_loops: bool) -> Target {
        let Self { info, compute, .. } = self;
        Target {
            glsl: self.glsl,
            extensions: self.glsl_extensions.clone(),
            state: info.has_counters.then_some(if *compute { StateAccess::Storage } else { StateAccess::Image }),
            cuts_loops,
            samples_faster: quirks.samples_faster,
            compiles_slowly: quirks.is_software,
            inverts_comparisons: quirks.inverts_comparisons,
            divides_roughly: quirks.divides_roughly,
            commutes_exactly: quirks.commutes_exactly,
            seals_sums: quirks.seals_sums,
            has_robust_buffers: self.robust_buffers,
            shared_words: self.shared_words,
            max_nesting: quirks.max_nesting,
        }
    }
}
