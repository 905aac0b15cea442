#!/bin/sh
# Downloads Debian's or Ubuntu's kernel source package and unpacks only its event tables, so that
# FOLDER can be given to -DPMUCAT_DESCRIPTIONS, -DPMUCAT_TABLES or --tables. Needs no root.
#
#   fetch-descriptions.sh FOLDER [PACKAGE]
#
# With no PACKAGE it takes the version that data/ was made from, or else the newest. If the distribution has none, it
# says so, makes no FOLDER and succeeds.
set -eu

if [ $# -lt 1 ] || [ $# -gt 2 ]; then
  echo "usage: $0 FOLDER [PACKAGE]" >&2
  exit 2
fi
folder=${1%/}
package=${2-}

if [ -e "$folder" ] && [ ! -f "$folder/VERSION" ] && [ -n "$(ls -A "$folder")" ]; then
  echo "$0: $folder holds something other than event tables; give a new or empty folder" >&2
  exit 1
fi

if [ -z "$package" ]; then
  series=$(sed -E 's/^Linux ([0-9]+\.[0-9]+).*/\1/' "$(dirname "$0")/../data/linux/VERSION")
  offered=$(apt-cache pkgnames linux-source- 2>/dev/null | grep -E '^linux-source-[0-9.]+$' | sort -V) || true
  package=$(echo "$offered" | grep -E "^linux-source-$series(\.|\$)" | tail -n 1)
  package=${package:-$(echo "$offered" | tail -n 1)}
fi
if [ -z "$package" ]; then
  echo "$0: apt offers no linux-source package, so no tables were unpacked" >&2
  exit 0
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
(cd "$scratch" && apt-get download "$package" >&2)
version=$(dpkg-deb --field "$scratch"/*.deb Version)
dpkg-deb --extract "$scratch"/*.deb "$scratch/package"
archive=$(find "$scratch/package" -type f -name 'linux-source-*.tar.*')
mkdir "$scratch/arch"
tar -xf "$archive" -C "$scratch/arch" --strip-components=5 --wildcards '*/tools/perf/pmu-events/arch/*'
echo "Linux ${version%%-*}" >"$scratch/arch/VERSION"

mkdir -p "$(dirname "$folder")"
rm -rf "$folder"
mv "$scratch/arch" "$folder"
echo "Unpacked the event tables of $package $version into $folder" >&2
