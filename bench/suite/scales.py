"""The sizes that the benchmark uses."""

from dataclasses import dataclass

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30


@dataclass(frozen=True)
class Scale:
    """How much work suits a kind of device."""

    sides: tuple[int, ...]
    large_side: int  # the speed targets count kernels from this side up
    tuning_cap: float  # seconds, for a large side
    shrink: int  # divides the sides of the jobs of several calls
    transfer_sizes: tuple[int, ...]
    poisson_sides: tuple[int, ...]
    primitive_sides: tuple[int, int]  # small and large
    sort_fft_sides: tuple[int, ...]
    frame_side: int
    run_side: int  # for the cost of tuning
    run_passes: tuple[int, ...]
    sampling_seconds: float  # for a section that starts a process for each sample
    timeout: float  # seconds, for one process


SAMPLES = 5
# The lengths of whole runs, as they would take unfused and with nothing to compile.
SHORT_RUNS_MS, LONG_RUN_MS = (10, 30, 100, 300, 500, 1000), 2000
SORT_FFT_SIDE = 4096
TARGET_TRANSFER = 256 * MIB
TRANSFERS = (4 * KIB, 64 * KIB, MIB, 16 * MIB, TARGET_TRANSFER)
# Drivers can take many seconds to repack more three-component cells than this.
REPACKED_TRANSFERS = (64 * KIB, 16 * MIB, 64 * MIB)
GPU = Scale(
    sides=(64, 1000, 8190, 8192),
    large_side=8190,
    tuning_cap=4.0,
    shrink=1,
    transfer_sizes=(*TRANSFERS, GIB),
    poisson_sides=(1024, 8192),
    primitive_sides=(16, 8192),
    # With a prime, and with ten times the cells of the targets' side.
    sort_fft_sides=(256, 1000, 1021, SORT_FFT_SIDE, 12960),
    frame_side=2048,
    run_side=4096,
    run_passes=(200, 10000),
    sampling_seconds=18,
    timeout=40,
)
SOFTWARE = Scale(
    sides=(64, 1000, 2046, 2048),
    large_side=2046,
    tuning_cap=6.0,
    shrink=8,
    transfer_sizes=TRANSFERS,
    poisson_sides=(512,),
    primitive_sides=(16, 1024),
    sort_fft_sides=(256, 1000),
    frame_side=512,
    run_side=1024,
    run_passes=(20, 400),
    sampling_seconds=120,
    timeout=180,
)
