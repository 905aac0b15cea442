#!/bin/sh
# Refreshes data/linux and data/corrections/lost-bits.json from Debian's kernel source packages, and prints the events
# that were added, removed and re-encoded.
#
#   refresh-data.sh [PACKAGE]
set -eu

top=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$top/codegen/fetch-descriptions.sh" "$scratch/current" "${1-linux-source-6.12}"
"$top/codegen/fetch-descriptions.sh" "$scratch/older" linux-source-6.1
cmake -S "$top" -B "$scratch/build" -G Ninja -DPMUCAT_BUILD_TOOLS=OFF -DPMUCAT_BUILD_EXAMPLES=OFF \
  -DPMUCAT_BUILD_TESTS=OFF >&2
cmake --build "$scratch/build" --target pmucat-import >&2
"$scratch/build/codegen/pmucat-import" "$top/data" "$scratch/current" "$scratch/older"
