#!/bin/sh
# Runs a command on one of the drivers that unpack.sh put into FOLDER, and on no other device.
set -eu
usage="usage: with.sh FOLDER llvmpipe|llvmpipe-as-gpu|zink|softpipe|virgl|radeonsi:CHIP|r600:CHIP|nouveau:CHIPSET COMMAND..."
[ $# -ge 3 ] || { echo "$usage" >&2; exit 2; }
root=$(cd "$1/root" && pwd)
driver=$2
shift 2

libraries=$(dirname "$root"/usr/lib/*/libEGL_mesa.so.0)
export LD_LIBRARY_PATH="$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" LIBGL_DRIVERS_PATH="$libraries/dri"
export __EGL_VENDOR_LIBRARY_FILENAMES="$root/usr/share/glvnd/egl_vendor.d/50_mesa.json"
unset GALLIUM_DRIVER MESA_LOADER_DRIVER_OVERRIDE GPCOGL_NOXGL_DEVICE GPCOGL_DEVICE

software() { export LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER="$1" GPCOGL_DEVICE=cpu; }

# A shim plays the kernel's side of a GPU. The driver's compiler is real, and nothing is executed.
shim() {
	library=$libraries/lib$1_noop_drm_shim.so
	[ -e "$library" ] || { echo "This distribution's Mesa has no ${library##*/}" >&2; exit 1; }
	export LD_PRELOAD="$library" MESA_SHADER_CACHE_DISABLE=true "$2=${driver#*:}"
}

case $driver in
llvmpipe | softpipe) software "$driver" ;;
llvmpipe-as-gpu)
	software llvmpipe
	# A renderer with an unknown name is taken for a GPU.
	export force_gl_renderer=Nameless MESA_DEBUG=silent
	unset GPCOGL_DEVICE
	;;
zink)
	software zink
	lavapipe=$(echo "$root"/usr/share/vulkan/icd.d/lvp_icd*.json)
	export MESA_LOADER_DRIVER_OVERRIDE=zink VK_ICD_FILENAMES="$lavapipe"
	;;
virgl)
	sockets=$(mktemp -d)
	(software llvmpipe && exec "$root/usr/bin/virgl_test_server" --use-egl-surfaceless --multi-clients \
		--socket-path="$sockets/virgl") >"$sockets/log" 2>&1 &
	server=$!
	trap 'kill "$server"; rm -r "$sockets"' EXIT
	trap 'exit 130' INT TERM
	until [ -S "$sockets/virgl" ]; do
		kill -0 "$server" || { cat "$sockets/log" >&2; exit 1; }
		sleep 0.1
	done
	software virpipe
	export VTEST_SOCKET_NAME="$sockets/virgl"
	;;
radeonsi:*) shim amdgpu AMDGPU_GPU_ID ;;
r600:*)
	shim radeon RADEON_GPU_ID
	export MESA_LOADER_DRIVER_OVERRIDE=r600
	;;
nouveau:*) shim nouveau NOUVEAU_CHIPSET ;;
*) echo "$usage" >&2; exit 2 ;;
esac
"$@"
