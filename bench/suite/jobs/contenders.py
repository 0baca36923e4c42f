"""Who runs the jobs. This needs none of their libraries, so that the reports need none."""

from dataclasses import dataclass

from suite.results import Row


@dataclass(frozen=True)
class Contender:
    title: str
    package: str  # that it needs
    runner: str  # a module of `runners`
    way: str = ""  # which of the runner's ways


# By their keys in a row.
OURS = {
    "unfused": Contender("unfused", "numpy", "from_c", "unfused"),
    "gpcogl": Contender("gpcogl", "numpy", "from_c"),
    "python": Contender("Python", "gpcogl", "from_python"),
    "recorded": Contender("recorded", "gpcogl", "from_python", "recorded"),
}
RIVALS = {
    "cupy": Contender("CuPy", "cupy", "cupy_graph"),
    "jax_pad": Contender("JAX", "jax", "jax_loop", "pad"),
    "jax_index": Contender("JAX", "jax", "jax_loop", "index"),
    "torch_pad": Contender("torch.compile", "torch", "torch_graph", "pad"),
    "torch_index": Contender("torch.compile", "torch", "torch_graph", "index"),
}
CONTENDERS = OURS | RIVALS

DESCRIPTIONS = {
    "CuPy": "a naive RawKernel for each call, one cell to a thread. Jobs replay a CUDA graph",
    "JAX": "a jitted loop over whole arrays, the faster of padding and indexing",
    "torch.compile": "a compiled step, replayed as a CUDA graph, the faster of padding and indexing",
}


def with_best_rival(row: Row) -> Row:
    """Adds each rival's best seconds under its title, the least as `best`, and whose that is."""
    timed = sorted((row[key], rival.title) for key, rival in RIVALS.items() if key in row)
    best = dict(zip(("best", "best_rival"), timed[0], strict=True)) if timed else {}
    return row | {title: seconds for seconds, title in reversed(timed)} | best
