#!/bin/sh
# Unpacks a current Mesa into FOLDER/root, with whatever it needs that this system lacks. It installs nothing, and
# needs no root. The packages come from the machine's own apt sources, and on Debian from their backports too.
set -eu
folder=${1:?usage: unpack.sh FOLDER}
packages="libegl-mesa0 libglx-mesa0 libgl1-mesa-dri mesa-vulkan-drivers libvulkan1"
# Not every distribution builds these.
optional="mesa-drm-shim virgl-server"

if ! command -v apt-get >/dev/null; then
	echo "make drivers takes its drivers from apt. Without it, choose one by Mesa's variables and run make test." >&2
	exit 1
fi

rm -rf "$folder"
mkdir -p "$folder/apt/lists/partial" "$folder/apt/archives/partial"
state=$(cd "$folder/apt" && pwd)

# apt with lists and downloads of its own, so that the system's stay as they are. It runs none of the system's hooks.
cat >"$state/config" <<END
Dir::State::Lists "$state/lists";
Dir::Cache "$state";
Debug::NoLocking "true";
APT::Sandbox::User "$(id -un)";
APT::Install-Recommends "false";
#clear APT::Update;
#clear DPkg::Pre-Invoke;
#clear DPkg::Post-Invoke;
END
own() {
	tool=$1
	shift
	"$tool" -c "$state/config" "$@"
}

# shellcheck disable=SC1091 # It is the system's.
. /etc/os-release
eval "$(apt-config shell list Dir::Etc::SourceList/f)"
suite=${VERSION_CODENAME:-}
# shellcheck disable=SC2016 # The fields are apt's.
archive=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $suite" "Component: main" | head -n 1)
if [ "$ID" = debian ] && [ -n "$archive" ] && ! apt-get indextargets --no-release-info | grep -q "^Release: $suite-backports"; then
	# shellcheck disable=SC2154 # apt-config set it.
	{ [ ! -f "$list" ] || cat "$list"; } >"$state/sources.list"
	echo "deb $archive $suite-backports main" >>"$state/sources.list"
	echo "Dir::Etc::SourceList \"$state/sources.list\";" >>"$state/config"
fi
# A source that fails matters only if a package below is then missing.
own apt-get update -qq 2>"$state/update.log" || true
if own apt-cache policy | grep -q "n=$suite-backports"; then
	echo "APT::Default-Release \"$suite-backports\";" >>"$state/config"
fi

for package in $optional; do
	! own apt-cache show "$package" >/dev/null 2>&1 || packages="$packages $package"
done
echo "Unpacking into $folder: $packages"
# shellcheck disable=SC2086 # The list is meant to be split.
if ! own apt-get install --download-only --reinstall -y -qq $packages; then
	cat "$state/update.log" >&2
	exit 1
fi
for package in "$state"/archives/*.deb; do
	dpkg-deb -x "$package" "$folder/unpacked"
done
rm -r "$state"
mv "$folder/unpacked" "$folder/root"
