#!/bin/bash
# Installs what pmucat needs on Debian or Ubuntu, or checks for it elsewhere. Then builds it in build/, and runs it or
# its tests.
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

install_packages() {
  local packages=(g++ cmake ninja-build rapidjson-dev libboost-dev libcli11-dev libfmt-dev libpfm4-dev xz-utils python3-dev
    pybind11-dev libbabeltrace2-dev)
  [[ $tests == OFF ]] || packages+=(libgtest-dev libgmock-dev python3 babeltrace2 papi-tools pkg-config git file dpkg-dev
    libbenchmark-dev)
  # Ubuntu has a perf package for each kernel, and no linux-perf. The tests that compare with perf skip without it.
  [[ $tests == OFF ]] || grep -qsE '^ID(_LIKE)?=.*ubuntu' /etc/os-release || packages+=(linux-perf)
  cmake/install-packages.sh "${packages[@]}"
}

# Without apt, names what the build cannot do without and is missing. CMake leaves out the optional parts by itself.
check_needs() {
  local compiler flags program header missing=()
  read -ra compiler <<<"${CXX:-c++}"
  read -ra flags <<<"${CXXFLAGS-}"
  local programs=("${compiler[0]}" cmake ninja)
  local headers=(RapidJSON:rapidjson/reader.h Boost:boost/spirit/home/x3.hpp CLI11:CLI/CLI.hpp fmt:fmt/format.h)
  [[ $tests == OFF ]] || programs+=(python3 pkg-config git) headers+=(GoogleTest:gtest/gtest.h GoogleMock:gmock/gmock.h)

  for program in "${programs[@]}"; do
    command -v "$program" >/dev/null || missing+=("the program $program")
  done
  command -v "${compiler[0]}" >/dev/null || headers=()
  for header in "${headers[@]}"; do
    printf '#if !__has_include(<%s>)\n#error\n#endif\n' "${header#*:}" |
      "${compiler[@]}" "${flags[@]}" -E -x c++ - &>/dev/null || missing+=("${header%%:*}, for <${header#*:}>")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "setup.sh: this system has no apt, so install these with its own package manager and run setup.sh again:" >&2
  printf '  %s\n' "${missing[@]}" >&2
  exit 1
}

if command -v apt-get >/dev/null; then install_packages; else check_needs; fi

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
