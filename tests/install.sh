#!/bin/sh
# Installs Squall from a release archive and from a clone, deletes the sources, and goes from a mesh to a report.
#   install.sh ARCHIVE
set -eu
source=$(cd "$(dirname "$0")/.." && pwd)
archive=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMP_NUM_THREADS=1 MAKEFLAGS=

# The build lies where `make distcheck` puts its own, so that a compiler cache serves all three.
install_and_delete() (
    mkdir -p "$scratch/$1/_build/sub"
    cd "$scratch/$1/_build/sub"
    ../../configure -q --prefix="$scratch/$1 prefix" CFLAGS=-O0 >/dev/null
    make -s -j "$(getconf _NPROCESSORS_ONLN)" install >/dev/null
    rm -rf "${scratch:?}/$1"
)

use() (
    prefix="$scratch/$1 prefix"
    PATH=$prefix/bin:$PATH
    mkdir "$scratch/$1 work"
    cd "$scratch/$1 work"
    cp ../car.stl .
    squall init car.stl --speed 30 --unit mm --backend cpu >car.yaml 2>init.txt || { cat init.txt && false; }
    set -- car.yaml --backend cpu --set grid.cell=0.08 --set grid.levels=2 --set run.time=0.001
    squall plan "$@" >plan.txt 2>&1 || { cat plan.txt && false; }
    mpirun --oversubscribe -np 2 squall run "$@" --out car.out >run.txt 2>&1 || { cat run.txt && false; }
    grep -q '"status": "finished"' car.out/summary.json
    grep -q '<svg' car.out/report.html
    # A program of the user's own, which finds the library through squall.pc alone.
    cp "$source/jobs/drag.c" .
    eval "cc -std=c11 -Wall -Werror drag.c -o drag $(PKG_CONFIG_PATH="$prefix/lib/pkgconfig" pkg-config --cflags --libs squall)"
    sed 's/^run:.*/run: {steps: 150}/' "$source/jobs/sphere.yaml" >sphere.yaml
    LD_LIBRARY_PATH="$prefix/lib:${LD_LIBRARY_PATH:-}" mpirun --oversubscribe -np 2 ./drag sphere.yaml | grep -q ' s: Cd '
    grep -q '"status": "finished"' drag.out/summary.json
    grep -q 'squall' "$prefix/share/man/man1/squall.1"
    python3 -m json.tool "$prefix"/share/squall/*schema.json >/dev/null
)

python3 -B "$source/jobs/ahmed.py" --out "$scratch/car.stl" >/dev/null

mkdir "$scratch/archive"
tar -xzf "$archive" -C "$scratch/archive" --strip-components=1
install_and_delete archive
use archive
echo 'Installed from the archive, Squall runs without its sources.'

if ! git -C "$source" rev-parse --verify -q HEAD >/dev/null 2>&1; then
    echo 'SKIPPED the clone: these sources are not in git.'
    exit
fi
git clone -q "$source" "$scratch/clone"
(cd "$scratch/clone" && autoreconf --install 2>/dev/null)
install_and_delete clone
use clone
echo 'Installed from a clone, Squall runs without its sources.'
