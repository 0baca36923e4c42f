"""Puts the library and the command into the wheel, with cffi declarations derived from the header."""

import json
import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from cffi import FFI
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LIBRARY, COMMAND = "libgpcogl.so", "gpcogl"


def declarations(header: str) -> str:
    """What cffi can read of the header: no C++ or GNU C parts, and no macros but numbers."""
    flags = re.MULTILINE | re.DOTALL
    text = re.sub(r"/\*.*?\*/|\\\n", " ", header, flags=flags)
    text = re.sub(r"^#ifdef (__cplusplus|__GNUC__)\b.*?^#endif", "", text, flags=flags)
    return re.sub(r"^#(?!define \w+ \d+$)[^\n]*", "", text, flags=flags)


def build_library(root: Path) -> Path:
    cargo = shutil.which("cargo") or shutil.which("cargo", path=Path.home() / ".cargo/bin")
    if cargo is None:
        raise RuntimeError(f"install Rust, or set GPCOGL_PREBUILT to the path of a built {LIBRARY}")
    # Cargo reads .cargo/config.toml from the folder that it runs in.
    subprocess.run([cargo, "build", "--release", "--locked"], cwd=root, check=True)
    metadata = subprocess.check_output(
        [cargo, "metadata", "--no-deps", "--format-version=1"], cwd=root
    )
    return Path(json.loads(metadata)["target_directory"], "release", LIBRARY)


def command_of(library: Path) -> Path | None:
    """The command that was built beside the library, or installed under the same prefix."""
    places = (library.parent / COMMAND, library.parent.parent / "bin" / COMMAND)
    return next((place for place in places if place.is_file()), None)


class BundleLibrary(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root, prebuilt = Path(self.root), os.environ.get("GPCOGL_PREBUILT")
        library = (Path(prebuilt) if prebuilt else build_library(root)).resolve(strict=True)

        self.scratch = tempfile.TemporaryDirectory()
        module = str(Path(self.scratch.name, "_declarations.py"))
        ffi = FFI()
        ffi.cdef(declarations((root / "include/gpcogl.h").read_text()))
        ffi.set_source("gpcogl._declarations", None)  # no C source: the library is opened by dlopen
        ffi.emit_python_code(module)

        build_data["force_include"][module] = "gpcogl/_declarations.py"
        build_data["force_include"][str(library)] = f"gpcogl/{LIBRARY}"
        if command := command_of(library):
            build_data["shared_scripts"][str(command)] = COMMAND
        else:
            self.app.display_warning(f"the wheel has no command, as none is beside {library}")
        build_data["pure_python"] = False
        # Nothing is compiled against Python, so one wheel serves all its versions.
        build_data["tag"] = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
