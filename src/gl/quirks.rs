//! Where a driver departs from the specification, in ways that no query reports and no safe probe shows.
//!
//! This is the only place that reads a driver's name. A name may add caution, or choose between routes that are both
//! right. It allows a shortcut only if it is that of a chip on which the shortcut was tested.
//!
//! A new quirk is a field here, with its reason and the drivers that have it, and a branch where it matters.
//! One that the compiler must know reaches it through [`Caps::target`](super::caps::Caps::target).

/// Mesa's and Windows' renderers that run on the CPU. A layer such as zink or virgl names the one beneath it.
const SOFTWARE_RENDERERS: &[&str] = &["llvmpipe", "softpipe", "swrast", "swiftshader", "basic render driver"];

/// The chips on which the shortcuts were tested, with NVIDIA's own driver.
const TESTED_CHIPS: &[&str] = &["h100", "h200"];

pub(crate) struct Quirks {
    /// An unknown renderer counts as a GPU, which costs a CPU only speed.
    pub(crate) is_software: bool,
    /// llvmpipe has arrays for 80 levels of branches (`LP_MAX_TGSI_NESTING`), and softpipe for 32
    /// (`TGSI_EXEC_MAX_NESTING`). Both link a deeper shader and then write past them, so a probe would harm the host.
    /// The limit leaves room for the levels that the driver adds.
    pub(crate) max_nesting: usize,
    /// zink can take a texture for idle while commands on it are still queued, and then uploads ahead of them. Barriers
    /// and flushes do not prevent it. See `can_unsync` in Mesa's `tc_texture_subdata`.
    pub(crate) uploads_overtake: bool,
    /// zink builds a compute shader anew for each set of values of the first four uniforms that steer its branches,
    /// by default only on a CPU. After a change of program it can then run the build for other values, since Mesa's
    /// `zink_bind_cs_state` forgets which one is current.
    pub(crate) confuses_uniforms: bool,
    /// r600's compiler crashes on some compute shaders that have several cells and local arrays.
    pub(crate) avoids_compute: bool,
    /// Mesa's GLSL optimiser turns `!(a < b)` into `a >= b`, in `opt_algebraic`. NVIDIA's keeps comparisons as they
    /// are, and would run a short loop 60% slower with `precise` conditions.
    pub(crate) inverts_comparisons: bool,
    /// llvmpipe draws in the background, and waits for that only when a compute shader's bindings change. Any layer may
    /// hide it, and the barrier costs little, so every driver is taken to.
    pub(crate) dispatches_overtake_draws: bool,
    /// A GPU's float division need not be rounded correctly.
    pub(crate) divides_roughly: bool,

    /// For speed: NVIDIA allocates a texture at its first use, and moves the cells through the host when a framebuffer
    /// first takes it, as a download makes it do. That takes 40 times as long as the download. Other GPUs may too.
    pub(crate) allocates_lazily: bool,
    /// For speed: see [`Target::samples_faster`](crate::compiler::target::Target::samples_faster).
    pub(crate) samples_faster: bool,
    /// For speed: NVIDIA starts an upload only when the download before it is over, and the other way round.
    pub(crate) transfers_take_turns: bool,

    /// A shortcut: the barrier for fetches waits for all earlier shaders, so later stores need no image barrier beside
    /// it. That one costs 0.9 microseconds, a quarter of a tiny launch.
    pub(crate) fetch_barrier_orders_stores: bool,
    /// A shortcut: a `coherent` buffer is read from the one cache that all cores share. So a reader needs no fence of
    /// its own, and between launches the barrier for fetches will do.
    pub(crate) coherent_needs_no_fence: bool,
    /// A shortcut: see [`Target::commutes_exactly`](crate::compiler::target::Target::commutes_exactly).
    pub(crate) commutes_exactly: bool,
    /// A shortcut: see [`Target::seals_sums`](crate::compiler::target::Target::seals_sums).
    pub(crate) seals_sums: bool,
    /// A shortcut: a subgroup has neighbouring invocations of a work group, row after row, and none is left idle.
    pub(crate) subgroups_follow_rows: bool,
    /// A shortcut: with no display, nothing ends a long launch.
    pub(crate) lacks_watchdog: bool,
}

impl Quirks {
    /// `is_software_device` is what EGL says. Mesa says so also of a GPU that has no DRM node, as under WSL.
    pub(crate) fn of(vendor: &str, renderer: &str, is_software_device: bool) -> Self {
        let renderer = renderer.to_lowercase();
        let names = |name: &str| renderer.contains(name);
        let is_nvidia = vendor.starts_with("NVIDIA");
        let is_tested =
            is_nvidia && renderer.split(|c: char| !c.is_alphanumeric()).any(|word| TESTED_CHIPS.contains(&word));
        let is_software = SOFTWARE_RENDERERS.iter().copied().any(names);
        // virgl need not say what its host runs.
        let may_be_llvmpipe = is_software || is_software_device || names("virgl");
        Self {
            is_software,
            max_nesting: match (names("softpipe"), may_be_llvmpipe) {
                (true, _) => 30,
                (_, true) => 76,
                _ => usize::MAX,
            },
            uploads_overtake: names("zink"),
            confuses_uniforms: names("zink"),
            // r600 gives only a chip's name and the version of the radeon kernel driver.
            avoids_compute: names("(drm 2."),
            inverts_comparisons: !is_nvidia,
            dispatches_overtake_draws: true,
            divides_roughly: !is_software,
            allocates_lazily: !is_software,
            samples_faster: names("llvmpipe"),
            transfers_take_turns: is_nvidia,
            fetch_barrier_orders_stores: is_tested,
            coherent_needs_no_fence: is_tested,
            commutes_exactly: is_tested,
            seals_sums: is_tested,
            subgroups_follow_rows: is_tested,
            lacks_watchdog: is_tested && !may_have_display(),
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layer_has_the_quirks_of_the_renderer_beneath_it() {
        let zink = Quirks::of("Mesa", "zink Vulkan 1.3(llvmpipe (LLVM 15.0.6, 256 bits))", false);
        assert!(zink.is_software && zink.uploads_overtake && zink.max_nesting == 76);
    }

    #[test]
    fn only_a_tested_chip_on_its_own_driver_gets_shortcuts() {
        let drivers = [
            ("NVIDIA Corporation", "NVIDIA H100 80GB HBM3/PCIe/SSE2"),
            ("NVIDIA Corporation", "NVIDIA GH1000/PCIe/SSE2"),
            ("Mesa", "zink Vulkan 1.3(NVIDIA H100 80GB HBM3)"),
        ];
        let has_shortcut = |(vendor, renderer)| Quirks::of(vendor, renderer, false).fetch_barrier_orders_stores;
        assert_eq!(drivers.map(has_shortcut), [true, false, false]);
    }
}
