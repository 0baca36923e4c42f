"""The conjugate-gradient solver of examples_c in CuPy: the same two fused passes and two sums.

Its scalars stay on the device too, so the host never waits until the solution comes back.
"""

import numpy as np

from suite.results import Row, WrongResultError
from suite.rivals.cupy.device import BLOCK, Array, Device, grid_for
from suite.timing import time_median

SOURCE = r"""
#define FIND_CELL \
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y; \
    if (x >= n || y >= n) return; \
    int cell = y * n + x
#define LAPLACE(f) (4.0f * f[cell] \
    - (x > 0 ? f[cell - 1] : 0.0f) - (x < n - 1 ? f[cell + 1] : 0.0f) \
    - (y > 0 ? f[cell - n] : 0.0f) - (y < n - 1 ? f[cell + n] : 0.0f))
#define RATIO(above, below) (*below > 0.0f ? *above / *below : 0.0f)
typedef const float *__restrict__ In;
typedef float *__restrict__ Out;

extern "C" __global__ void turn(
        In residual, In direction, In norm, In previous_norm, Out new_direction, Out terms, int n) {
    FIND_CELL;
    float beta = RATIO(norm, previous_norm), next = residual[cell] + beta * direction[cell];
    new_direction[cell] = next;
    terms[cell] = next * (LAPLACE(residual) + beta * LAPLACE(direction));
}

extern "C" __global__ void descend(
        Out solution, Out residual, In direction, In norm, In curvature, Out terms, int n) {
    FIND_CELL;
    float alpha = RATIO(norm, curvature), left = residual[cell] - alpha * LAPLACE(direction);
    solution[cell] += alpha * direction[cell];
    residual[cell] = left;
    terms[cell] = left * left;
}
"""


class Solver:
    def __init__(self, device: Device, side: int) -> None:
        cp = device.cp
        self.turn, self.descend = (cp.RawKernel(SOURCE, name) for name in ("turn", "descend"))
        self.fields = [cp.empty((side, side), np.float32) for _ in range(5)]
        self.zero = cp.zeros((1,), np.float32)
        self.side = np.int32(side)
        self.grid = grid_for(side, side)

    def solve(self, source: Array, iterations: int, result: Array) -> None:
        solution, residual, direction, spare, terms = self.fields
        grid, block, side = self.grid, BLOCK, self.side
        solution.fill(0)
        direction.fill(0)
        residual.set(source)
        self.descend(
            grid, block, (solution, residual, direction, self.zero, self.zero, terms, side)
        )
        previous_norm, norm = self.zero, terms.sum()
        for _ in range(iterations):
            self.turn(grid, block, (residual, direction, norm, previous_norm, spare, terms, side))
            direction, spare, curvature = spare, direction, terms.sum()
            self.descend(grid, block, (solution, residual, direction, norm, curvature, terms, side))
            previous_norm, norm = norm, terms.sum()
        solution.get(out=result)


def time_poisson(device: Device, parts: list[Row]) -> Row:
    """Times the job, given the record in which whole_jobs/poisson.c describes it."""
    (tile,) = parts
    side, tile_side = tile["size"], tile["tile_side"]
    tile_source, wanted = np.fromfile(tile["file"], np.float32).reshape(2, tile_side, tile_side)
    tiles = side // tile_side
    source = np.tile(tile_source, (tiles, tiles))
    result = np.empty_like(source)
    solver = Solver(device, side)

    def job() -> None:
        solver.solve(source, tile["iterations"], result)

    job()
    seconds = time_median(device.wait, job)
    for band in result.reshape(tiles, tile_side, tiles, tile_side):
        if not abs(band - wanted[:, None, :]).max() <= tile["tolerance"]:
            raise WrongResultError("the solution differs from the C loop's")
    return {"cupy": seconds}
