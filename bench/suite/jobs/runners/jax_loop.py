"""JAX, with the whole run in one jitted loop."""

import importlib
import os
from functools import partial

import numpy as np

from suite.jobs.answer import starting_state
from suite.jobs.runners.run import JobRun
from suite.jobs.whole_arrays import Array, Library, State, advance, constants_of

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
jax, jnp = map(importlib.import_module, ("jax", "jax.numpy"))

UNROLLED_STEPS = 8  # to spare the loop its copies
UNROLLED_CALLS = 64  # but no more than these, for the compiler's sake


class Jax(Library):
    def paste(self, array: Array, box: tuple[slice, slice], value: Array) -> Array:
        return array.at[box].set(value)


class Run(JobRun):
    def compile(self) -> None:
        jax.config.update("jax_platforms", "cpu" if self.setting.is_software else "cuda")
        jax.config.update("jax_compilation_cache_dir", str(self.setting.folder / "jax"))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
        shapes = {name: self.shapes_of(name) for name in self.job.sources}
        self.compiled = jax.jit(self.all_steps).lower(shapes).compile()

    def shapes_of(self, name: str) -> list[Array]:
        field, side = self.job.field_of(name), self.job.side_of(name)
        return [jax.ShapeDtypeStruct((side, side), field.dtype)] * field.components

    def all_steps(self, start: State) -> list[Array]:
        job, constants = self.job, jnp.asarray(constants_of(self.job))
        step = partial(advance, Jax(jnp), self.way, job)
        if job.steps == 1:
            return step(start, constants[0])[job.result]
        result = [jnp.zeros(plane.shape, plane.dtype) for plane in self.shapes_of(job.result)]
        end: State = jax.lax.fori_loop(
            0,
            job.steps,
            lambda number, state: step(state, constants[number]),
            {job.result: result} | start,
            unroll=max(min(UNROLLED_STEPS, UNROLLED_CALLS // len(job.calls)), 1),
        )
        return end[job.result]

    def load(self) -> None:
        self.start = jax.device_put(starting_state(self.job))
        self.result: list[Array] = []

    def run(self) -> None:
        self.result = self.compiled(self.start)

    def wait(self) -> None:
        jax.block_until_ready(self.result)

    def rows(self, rows: list[int]) -> Array:
        return np.stack([np.asarray(plane)[rows] for plane in self.result], axis=2)

    def close(self) -> None:
        self.start, self.result = {}, []
