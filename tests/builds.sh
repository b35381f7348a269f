#!/bin/sh
# Builds Squall with gcc and clang at -O0, -O2 and -O3, and under AddressSanitizer and UBSan. Each must give
# the bits of the build in BUILD_DIR on every CPU path, and the sanitizers must find nothing.
#   builds.sh BUILD_DIR
set -eu
source=$(cd "$(dirname "$0")/.." && pwd)
main=$1
jobs=$(getconf _NPROCESSORS_ONLN)
python=$(sed -n 's/^PYTHON = //p' "$main/Makefile")

# build NAME COMPILER FLAGS TARGET...
build() {
    folder=$main/builds/$1
    echo "Building with $2 $3"
    mkdir -p "$folder"
    [ -f "$folder/Makefile" ] ||
        (cd "$folder" && "$source/configure" -q --enable-werror --without-cuda --without-opencl CC="$2" CFLAGS="$3")
    shift 3
    MAKEFLAGS='' make -s -C "$folder" -j "$jobs" "$@"
}

run_tests() {
    "$python" -B -m pytest -c "$source/tests/pytest.ini" -q --durations=5 "$source/tests/system" -k "$1"
}

build sanitized gcc '-O1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all' \
    squall test-programs
others=$main/builds/sanitized
for compiler in gcc clang; do
    for level in O0 O2 O3; do
        if grep -qx "CC = $compiler" "$main/Makefile" && grep -qx "CFLAGS = -$level -g" "$main/Makefile"; then
            continue
        fi
        build "$compiler-$level" "$compiler" "-$level" squall
        others=$others:$main/builds/$compiler-$level
    done
done

# Open MPI keeps memory to the end. Squall's own leaks are counted exactly by the tests of faults.
export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 SQUALL_REQUIRE=
SQUALL_BUILD_DIR=$main SQUALL_OTHER_BUILDS=$others run_tests test_other_builds
chosen='test_state or test_reductions or test_unit or other_features or host_acquisition or test_results or bad_case'
SQUALL_BUILD_DIR=$main/builds/sanitized run_tests "($chosen) and not (cuda or opencl or examples or geometry_files)"
