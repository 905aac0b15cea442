#!/bin/bash
# Downloads a kernel source package and unpacks only its event tables, so that FOLDER can be given to
# -DPMUCAT_DESCRIPTIONS, -DPMUCAT_TABLES or --tables. Needs no root.
#
#   fetch-descriptions.sh FOLDER [PACKAGE]
#
# With no PACKAGE it takes the newest that kernel-source finds. If there is none, it says so, makes no FOLDER and succeeds.
set -euo pipefail

(($# == 1 || $# == 2)) || { echo "usage: $0 FOLDER [PACKAGE]" >&2; exit 2; }
folder=${1%/} here=$(dirname "$0")

if [[ -e $folder && ! -f $folder/VERSION && $(ls -A "$folder") ]]; then
  echo "$0: $folder holds something other than event tables; give a new or empty folder" >&2
  exit 1
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

archive=$scratch/linux.tar
taken=$("$here/kernel-source" "$archive" "${@:2}") || {
  status=$?
  echo "$0: no tables were unpacked" >&2
  exit $((status == 3 && $# == 1 ? 0 : 1))
}
read -r package version <<<"$taken"

mkdir "$scratch/arch"
tar -xf "$archive" -C "$scratch/arch" --strip-components=5 --wildcards '*/tools/perf/pmu-events/arch/*'
# The archive gives its files the time of the kernel's release.
printf '%s\n' "Linux ${version%%-*}" "$(date -u -r "$scratch/arch/x86/mapfile.csv" +%F)" >"$scratch/arch/VERSION"

mkdir -p "$(dirname "$folder")"
rm -rf "$folder"
mv "$scratch/arch" "$folder"
echo "Unpacked the event tables of $package $version into $folder" >&2

builtin=$(head -n 1 "$here/../data/linux/VERSION")
printf '%s\n' "$builtin" "Linux ${version%%-*}" | sort --check=quiet --version-sort ||
  echo "$0: they are older than pmucat's own, from $builtin, so they lack the newest CPUs and events" >&2
