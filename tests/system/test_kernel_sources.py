"""GPU compilers accept expressions whose order is undefined, and then disagree. gcc and clang refuse them."""

import re
import shutil
import subprocess

import pytest
from harness import SOURCE, unavailable

KERNELS = SOURCE / "kernels"
LISTS = (KERNELS / "local.mk").read_text().replace("\\\n", " ")
GPU_FILES = {
    part: re.findall(r"kernels/([\w/]+\.h)", re.search(f"gpu_{part}_files =(.*)", LISTS)[1])
    for part in ("common", "tile", "other")
}
WARNINGS = ["-Wall", "-Wextra", "-Werror", "-Wsequence-point", "-Wdouble-promotion", "-Wno-unknown-pragmas"]

# Enough of each dialect for a C compiler to read the real preludes.
C_FOR_OPENCL = """
#include <stdbool.h>
#include <tgmath.h>
typedef unsigned short ushort, half; typedef struct {unsigned x, y, z, w;} uint4;
float vload_half(int, const half *); void vstore_half_rte(float, int, half *);
typedef unsigned char uchar; typedef unsigned uint; typedef unsigned long ulong;
typedef struct {float x, y;} float2; typedef struct {float x, y, z, w;} float4;
typedef struct {double x, y;} double2; typedef struct {double x, y, z, w;} double4;
uint as_uint(float); float as_float(uint); ulong as_ulong(double); double as_double(ulong);
ulong get_global_id(uint), get_group_id(uint), get_local_id(uint); void barrier(int);
enum {CLK_LOCAL_MEM_FENCE};
#define __global
#define __local
#define __kernel
#define reqd_work_group_size(x, y, z) used
"""
CXX_FOR_CUDA = """
#include <math.h>
#define __device__
#define __global__
#define __shared__
#define __forceinline__ inline
#define __align__(bytes) alignas(bytes)
#define __launch_bounds__(threads, blocks)
#define asm(...)
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wmissing-braces"
extern struct Index {unsigned x;} blockIdx, blockDim, threadIdx;
unsigned __float_as_uint(float); float __uint_as_float(unsigned);
long long __double_as_longlong(double); double __longlong_as_double(long long); void __syncthreads();
template <class T> T __shfl_up_sync(unsigned, T, int);
template <class T> T __shfl_down_sync(unsigned, T, int);
"""
DIALECTS = {"opencl": ("c", C_FOR_OPENCL), "cuda": ("c++", CXX_FOR_CUDA)}
UNSEQUENCED = "\nint twice(int i) { return i++ + i++; }\n"


def compile_text(compiler, text, *flags):
    if not shutil.which(compiler):
        unavailable(compiler, "not installed")
    command = [compiler, "-fsyntax-only", *WARNINGS, f"-I{SOURCE}", f"-I{SOURCE}/src", *flags, "-"]
    return subprocess.run(command, input=text, text=True, capture_output=True, timeout=120)


def assert_compiles_cleanly(compiler, text, *flags):
    result = compile_text(compiler, text, *flags)
    assert result.returncode == 0, result.stderr
    assert re.search("sequence-point|unsequenced", compile_text(compiler, text + UNSEQUENCED, *flags).stderr)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(("storage", "buffers"), [(16, 2), (64, 1)])
def test_gpu_program(compiler, dialect, storage, buffers):
    language, stand_ins = DIALECTS[dialect]
    nvidia = ["dialect/prelude_nvidia.h"] if dialect == "cuda" else []
    files = [f"dialect/prelude_{dialect}.h", *nvidia, *(name for part in GPU_FILES.values() for name in part)]
    text = stand_ins + "".join(f'#include "kernels/{name}"\n' for name in files)
    constants = {
        "STORAGE": storage,
        "PRECISION": max(storage, 32),
        "EXCHANGE_BUFFERS": buffers,
        "TILE_WARPS": 6,
        "THREAD_CELLS": 3,
        "RESIDENT_TILES": 2,
        "TILE_INDEX": "uint32_t",
    } | ({"NVIDIA_ARCHITECTURE": 90} if nvidia else {})
    assert_compiles_cleanly(
        compiler, text, "-x", language, *(f"-D{name}={value}" for name, value in constants.items())
    )


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("name", ["cpu_bulk.c", "cpu_items.c"])
def test_cpu_program(compiler, name):
    assert_compiles_cleanly(
        compiler, f'#include "device/{name}"\n', "-x", "c", "-DSTORAGE=16", "-DVECTOR_BYTES=16"
    )


def test_no_kernel_file_is_left_out():
    on_cpu = "".join((SOURCE / "src/device" / name).read_text() for name in ("cpu_bulk.c", "cpu_items.c"))
    compiled = {
        *(name for part in GPU_FILES.values() for name in part),
        "abi.h",
        "dialect/prelude_nvidia.h",
        "storage/half.h",
        *re.findall(r'"kernels/([\w/]+\.h)"', on_cpu),
        *(f"dialect/prelude_{name}.h" for name in DIALECTS),
    }
    assert {str(path.relative_to(KERNELS)) for path in KERNELS.rglob("*.h")} == compiled


def test_nothing_hides_behind_the_optimiser():
    pattern = re.compile(
        r"pragma.*optimi[sz]e|optnone|optimize\s*\(|fast.math|relaxed.math|finite.math|mad.enable"
    )
    files = [
        *KERNELS.rglob("*.h"),
        *SOURCE.glob("src/**/*.[ch]"),
        *SOURCE.glob("src/*/local.mk"),
        SOURCE / "Makefile.am",
    ]
    assert len(files) > 50
    assert [path.name for path in files if pattern.search(path.read_text())] == []
