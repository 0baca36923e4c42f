"""Starts the C half, gpcogl-bench, and reads its records."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from suite.results import Row

UNCACHED, UNFUSED = {"GPCOGL_CACHE": "0"}, {"GPCOGL_FUSE": "0"}


def call_driver(
    binary: Path, *arguments: object, environment: dict[str, str] | None = None, timeout: float = 60
) -> tuple[list[Row], str | None]:
    """The records that the C half printed, and how it failed, if it did."""
    command = [str(binary.absolute()), *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | (environment or {})
    ) as process:
        try:
            output, _ = process.communicate(timeout=timeout)
            failure = f"exit status {process.returncode}" if process.returncode else None
        except subprocess.TimeoutExpired:
            process.kill()
            output, _ = process.communicate()
            failure = f"no end after {timeout} s"
    lines = [line for line in output.splitlines() if line.startswith("{") and line.endswith("}")]
    return [json.loads(line) for line in lines], failure


@contextmanager
def empty_caches() -> Iterator[dict[str, str]]:
    """An environment in which gpcogl and the drivers cache into new folders."""
    with tempfile.TemporaryDirectory() as folder:
        environment = {
            "GPCOGL_CACHE": "1",
            "MESA_SHADER_CACHE_DISABLE": "false",
            "__GL_SHADER_DISK_CACHE": "1",
        }
        for name in ("XDG_CACHE_HOME", "MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH"):
            environment[name] = tempfile.mkdtemp(dir=folder)
        yield environment
