#!/bin/bash
# Installs what pmucat needs on Debian or Ubuntu, builds it in build/, and runs it or its tests.
set -euo pipefail
cd "$(dirname "$0")"

usage() {
  cat <<'END'
usage: ./setup.sh [test] [--descriptions] [-DCMAKE_OPTION=VALUE...]

Builds the tools and encodes an event; with 'test', builds everything, runs the tests and says which skipped.
--descriptions adds the events' descriptions and the vendors' metrics, which later runs keep. They come from the newest
kernel source package on the system's mirror, a download of about 200 MB.
END
}

tests=OFF descriptions=no options=()
for argument; do
  case $argument in
    test) tests=ON ;;
    --descriptions) descriptions=yes ;;
    -D*) options+=("$argument") ;;
    -h | --help) usage && exit ;;
    *) usage >&2 && exit 2 ;;
  esac
done

packages=(g++ cmake ninja-build rapidjson-dev libboost-dev libcli11-dev libfmt-dev libpfm4-dev xz-utils python3-dev
  pybind11-dev libbabeltrace2-dev)
[[ $tests == OFF ]] || packages+=(libgtest-dev libgmock-dev python3 babeltrace2 papi-tools pkg-config git file dpkg-dev
  libbenchmark-dev linux-perf)
cmake/install-packages.sh "${packages[@]}"

tree=$PWD/build/descriptions
if [[ $descriptions == yes && data/linux/VERSION -nt $tree/VERSION ]]; then
  codegen/fetch-descriptions.sh "$tree"
fi
[[ ! -d $tree ]] || options+=("-DPMUCAT_DESCRIPTIONS=$tree")

cmake -S . -B build -G Ninja "-DPMUCAT_BUILD_TESTS=$tests" "${options[@]}"
cmake --build build
if [[ $tests == ON ]]; then
  tests/support/run_ctest.py --test-dir build -j "$(nproc)"
else
  set -x
  build/bin/pmu-encode --cpu skylakex l2_rqsts.all_demand_miss:u
fi
