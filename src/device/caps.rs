//! What a device can do, and what its driver gets wrong. Both are probed once.

use glow::HasContext;

use crate::compiler::limits::INPUTS_AND_OUTPUTS;
use crate::compiler::target::{StateAccess, Target};
use crate::error::{Result, ensure};

/// The extensions that bring parts of later GLSL, with the version that has each built in.
const GLSL_EXTENSIONS: &[(&str, u32)] = &[
    ("GL_ARB_explicit_attrib_location", 330),
    ("GL_ARB_shader_bit_encoding", 330),
    ("GL_ARB_gpu_shader5", 400),
    ("GL_ARB_gpu_shader_fp64", 400),
    ("GL_ARB_shading_language_packing", 420),
    ("GL_ARB_arrays_of_arrays", 430),
    ("GL_NV_shader_atomic_float", u32::MAX),
];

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
}

impl DeviceInfo {
    pub(crate) fn check_buffers(&self) -> Result<()> {
        self.check(self.max_buffers > 0, "buffers need OpenGL 4.3")
    }

    pub(crate) fn check_counters(&self) -> Result<()> {
        self.check(self.has_counters, "counters need OpenGL 4.2")
    }

    fn check(&self, has: bool, need: &str) -> Result<()> {
        ensure!(has, Unsupported, "{need}, and this device has {}.{}", self.version.0, self.version.1);
        Ok(())
    }
}

pub(super) struct Caps {
    pub(super) info: DeviceInfo,
    pub(super) target: Target,
    pub(super) compute: bool,
    pub(super) texture_storage: bool,
    pub(super) clear_texture: bool,
    pub(super) fences: bool,
    pub(super) persistent_mapping: bool,
    pub(super) program_binaries: bool,
    pub(super) reset_status: bool,
    /// Whether a launch that runs too long may be ended by a reset.
    pub(super) has_watchdog: bool,
    pub(super) timestamps: bool,
    pub(super) viewport_arrays: bool,
    pub(super) is_compatibility: bool,
    /// NVIDIA's barrier for fetches waits for all earlier shaders, so later stores need no image barrier beside it.
    /// That one costs 0.9 microseconds on an H100, a quarter of a tiny launch.
    pub(super) fetch_barrier_orders_stores: bool,
    /// NVIDIA reads a `coherent` buffer from the one cache that all cores share. So a reader needs no fence of its own,
    /// and between launches the barrier for fetches will do. GL promises neither.
    pub(super) coherent_needs_no_fence: bool,
    /// NVIDIA starts an upload only when the download before it is over, and the other way round.
    pub(super) transfers_take_turns: bool,
}

impl Caps {
    /// # Safety
    /// The context of `gl` is current.
    pub(super) unsafe fn probe(gl: &glow::Context, may_be_gpu: bool) -> Result<Self> {
        let version = (gl.version().major, gl.version().minor);
        ensure!(version >= (3, 0) && !gl.version().is_embedded, Device, "it lacks desktop OpenGL 3.0");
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
        let renderer = text(glow::RENDERER);
        let is_llvmpipe = renderer.contains("llvmpipe");
        let is_gpu = may_be_gpu && !is_llvmpipe && !renderer.contains("softpipe");

        let units = small(glow::MAX_TEXTURE_IMAGE_UNITS).min(of_compute(glow::MAX_COMPUTE_TEXTURE_IMAGE_UNITS));
        let blocks = [
            glow::MAX_COMPUTE_SHADER_STORAGE_BLOCKS,
            glow::MAX_FRAGMENT_SHADER_STORAGE_BLOCKS,
            glow::MAX_SHADER_STORAGE_BUFFER_BINDINGS,
        ];
        let info = DeviceInfo {
            vendor: text(glow::VENDOR),
            renderer,
            driver: text(glow::VERSION),
            version,
            is_gpu,
            // The compiler takes coordinates to fit in 16 bits.
            max_size: small(glow::MAX_TEXTURE_SIZE).min(small(glow::MAX_RENDERBUFFER_SIZE)).min(32768),
            max_inputs: units.min(INPUTS_AND_OUTPUTS as u32) - 2,
            max_outputs: small(glow::MAX_DRAW_BUFFERS).min(of_compute(glow::MAX_COMPUTE_IMAGE_UNIFORMS)).min(8),
            // One block is the state buffer.
            max_buffers: if compute { blocks.map(small).into_iter().fold(32, u32::min).saturating_sub(1) } else { 0 },
            max_buffer_bytes: if compute { number(glow::MAX_SHADER_STORAGE_BLOCK_SIZE) as usize } else { 0 },
            has_counters: version >= (4, 2),
        };
        let is_nvidia = info.vendor.starts_with("NVIDIA");
        let glsl = match version {
            (3, minor @ 0..=2) => 130 + 10 * minor,
            (major, minor) => (100 * major + 10 * minor).min(460),
        };
        let target = Target {
            glsl,
            extensions: GLSL_EXTENSIONS
                .iter()
                .filter(|(name, since)| glsl < *since && has(name))
                .map(|known| known.0)
                .collect(),
            state: info.has_counters.then_some(if compute { StateAccess::Storage } else { StateAccess::Image }),
            // llvmpipe ends loops after LP_MAX_TGSI_LOOP_ITERATIONS, and ignores branches beyond LP_MAX_TGSI_NESTING (80).
            cuts_loops: is_llvmpipe,
            rebalances_sums: compute && info.driver.contains("Mesa"),
            samples_faster: is_llvmpipe,
            fuses: compute && is_nvidia,
            commutes_exactly: is_nvidia,
            has_robust_buffers: true,
            max_nesting: if is_llvmpipe { 76 } else { 1024 },
        };
        let fences = version >= (3, 2);
        Ok(Self {
            compute,
            texture_storage: version >= (4, 2),
            clear_texture: version >= (4, 4),
            fences,
            persistent_mapping: version >= (4, 4) || (fences && has("GL_ARB_buffer_storage")),
            program_binaries: version >= (4, 1) && small(glow::NUM_PROGRAM_BINARY_FORMATS) > 0,
            reset_status: version >= (4, 5),
            // NVIDIA's watchdog runs only with a display. The kernel's own GPU drivers always have one.
            has_watchdog: is_gpu && (!is_nvidia || may_have_display()),
            timestamps: is_gpu && version >= (3, 3),
            viewport_arrays: version >= (4, 1),
            is_compatibility: match version {
                (3, 0) => small(glow::CONTEXT_FLAGS) & glow::CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT == 0,
                (3, 1) => has("GL_ARB_compatibility"),
                _ => small(glow::CONTEXT_PROFILE_MASK) & glow::CONTEXT_COMPATIBILITY_PROFILE_BIT != 0,
            },
            fetch_barrier_orders_stores: is_nvidia,
            coherent_needs_no_fence: is_nvidia,
            transfers_take_turns: is_nvidia,
            info,
            target,
        })
    }
}

/// Whether a monitor is connected, or a desktop session is running, which NVIDIA's driver need not tell the kernel.
fn may_have_display() -> bool {
    let is_connected = |connector: std::fs::DirEntry| {
        std::fs::read(connector.path().join("status")).is_ok_and(|status| status.starts_with(b"connected"))
    };
    let entries = |folder: &str| std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries("/sys/class/drm").any(is_connected) || entries("/tmp/.X11-unix").next().is_some()
}
