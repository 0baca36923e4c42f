"""Times the gpcogl command on shaders of growing length, and prints a Markdown table.

`compile` is the library's own compiler. `explain` adds a context and the driver's compiler.
The time per line leaves out what a shader with no statements takes, so it stays level where
growth is linear. Exits with 1 if a command failed or ran out of time.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from suite.report.markdown import table_line

NO_CACHES = {
    "GPCOGL_CACHE": "0",
    "MESA_SHADER_CACHE_DISABLE": "true",
    "__GL_SHADER_DISK_CACHE": "0",
}
COMMANDS = ["compile", "explain"]
# The compiler refuses more than about 4,100 lines of `loops`, as too slow for a driver.
LINES = [100, 1000, 4000]
HEADER = """#version 140
uniform sampler2DRect a;
uniform int turns;
out float result;
"""


def shader(statements: list[str], functions: list[str]) -> str:
    """Each statement takes `v` from the one before, so no compiler can drop any."""
    main = ["void main() {", "float v = texture(a, gl_FragCoord.xy).x;", *statements]
    return HEADER + "\n".join([*functions, *main, "result = v;", "}\n"])


def step(index: int) -> str:
    return f"fract(v * 1.5 + 0.{index})"


def straight_line(lines: int) -> str:
    return shader([f"v = {step(i)};" for i in range(lines)], [])


def functions(lines: int) -> str:
    indices = range(lines // 2)
    return shader(
        [f"v = f{i}(v);" for i in indices],
        [f"float f{i}(float v) {{ return {step(i)}; }}" for i in indices],
    )


def ifs(lines: int) -> str:
    return shader([f"if (v > 0.{i}) v = {step(i)};" for i in range(lines)], [])


def loops(lines: int) -> str:
    return shader([f"for (int i = 0; i < turns; i++) v = {step(i)};" for i in range(lines)], [])


def early_returns(lines: int) -> str:
    return shader(
        [f"v = {step(i)}; if (v < 0.000{i}) {{ result = v; return; }}" for i in range(lines)], []
    )


SHAPES: dict[str, Callable[[int], str]] = {
    shape.__name__: shape for shape in (straight_line, functions, ifs, loops, early_returns)
}


class Failure(Exception):
    """A command that gave no time."""


def seconds(options: argparse.Namespace, command: str, source: str) -> float:
    """The best of the repeats."""

    def once() -> float:
        start = time.perf_counter()
        try:
            subprocess.run(
                [options.gpcogl.resolve(), command, "-"],
                input=source,
                text=True,
                capture_output=True,
                env=os.environ | NO_CACHES,
                timeout=options.timeout,
                check=True,
            )
        except subprocess.TimeoutExpired:
            raise Failure(f"over {options.timeout:g} s") from None
        except subprocess.CalledProcessError as error:
            raise Failure(error.stderr.partition("\n")[0] or str(error)) from None
        return time.perf_counter() - start

    return min(once() for _ in range(options.repeats))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("gpcogl", type=Path, help="the gpcogl command")
    add("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES), help="default: all")
    add("--commands", nargs="+", choices=COMMANDS, default=COMMANDS, help="default: both")
    add("--lines", nargs="+", type=int, default=LINES, help="default: %(default)s")
    add("--repeats", type=int, default=3, help="the best one counts (default: %(default)s)")
    add("--timeout", type=float, default=60, help="seconds for one run (default: %(default)s)")
    options = parser.parse_args()
    if min(options.repeats, *options.lines) < 1:
        parser.error("--repeats and --lines must be positive")
    return options


def print_row(cells: list[str]) -> None:
    print(table_line(*cells), flush=True)


def main() -> int:
    options = parse_options()
    try:
        fixed = {name: seconds(options, name, shader([], [])) for name in options.commands}
    except (Failure, OSError) as error:
        sys.exit(f"cannot compile an empty shader: {error}")

    titles = [f"{name}, {unit}" for name in options.commands for unit in ("ms", "µs per line")]
    print_row(["shape", "lines", *titles])
    print_row(["---", "---:", *["---:" for _ in titles]])
    print_row(["empty", "0", *[cell for t in fixed.values() for cell in (f"{t * 1e3:.0f}", "")]])
    status = 0
    for shape in options.shapes:
        for lines in options.lines:
            cells = [shape.replace("_", " "), str(lines)]
            for command in options.commands:
                try:
                    taken = seconds(options, command, SHAPES[shape](lines))
                    per_line = max(taken - fixed[command], 0) / lines
                    cells += [f"{taken * 1e3:.0f}", f"{per_line * 1e6:.0f}"]
                except Failure as failure:
                    cells += [str(failure), ""]
                    status = 1
            print_row(cells)
    return status


if __name__ == "__main__":
    sys.exit(main())
