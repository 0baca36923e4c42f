"""The command that the wheel installs."""

import subprocess
import sys
from pathlib import Path

import gpcogl

COMMAND = Path(sys.executable).with_name("gpcogl")


def test_the_wheel_installs_the_command() -> None:
    printed = subprocess.check_output([COMMAND, "--version"], text=True)
    assert printed == f"gpcogl {gpcogl.__version__}\n"
