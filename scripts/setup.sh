#!/bin/sh
# Installs what is missing for `build`, `dist` or `test` on Debian and Ubuntu. Elsewhere it names it.
set -u
missing=

# need PACKAGE CHECK...
need() {
	package=$1
	shift
	"$@" >/dev/null 2>&1 || missing="$missing $package"
}
program() { command -v "$1"; }
header() { echo "#include <$1>" | ${CC:-cc} -E -; }
library() { PATH=$PATH:/sbin:/usr/sbin ldconfig -p | grep -F "$1"; }
# From Mesa 24.2 on, every driver is in libgallium.
software_renderer() { find /usr/lib*/ -maxdepth 3 -name swrast_dri.so -o -name 'libgallium-*.so' | grep .; }

need g++ program "${CXX:-c++}"
need libegl1 library libEGL.so.1
need libegl-mesa0 library libEGL_mesa.so.0
need libgl1-mesa-dri software_renderer
need libpng-dev header png.h
program cargo >/dev/null || need "curl ca-certificates" program curl
[ "$1" = build ] || need jq program jq
if [ "$1" = test ]; then
	need libegl-dev header EGL/egl.h
	need "libgl-dev libopengl-dev" header GL/gl.h
	need libx11-dev header X11/Xlib.h
	need xvfb program Xvfb
	need xauth program xauth
	need locales test -e /usr/share/i18n/locales/de_DE
	need glslang-tools program glslangValidator
	need spirv-tools program spirv-val
	need pkg-config program pkg-config
	need cmake program cmake
	need git program git
	need "libopenmpi-dev openmpi-bin" program mpicc
	need python3-venv python3 -c 'import ensurepip'
fi

if [ -n "$missing" ]; then
	if ! program apt-get >/dev/null; then
		echo "Please install these first (the names are Debian's):$missing" >&2
		exit 1
	fi
	[ "$(id -u)" = 0 ] || sudo=sudo
	echo "Installing:$missing"
	# shellcheck disable=SC2086 # The lists are meant to be split.
	${sudo:-} apt-get update -qq &&
		${sudo:-} env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null ||
		exit
fi

# The distributions' own Rust is too old. The Makefile looks in ~/.cargo/bin, so no profile is changed.
if ! program cargo >/dev/null; then
	echo "Installing Rust into ~/.cargo with rustup"
	curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path
	[ -x "$HOME/.cargo/bin/cargo" ] || { echo "Please install Rust 1.95 or later: https://rustup.rs" >&2; exit 1; }
fi
