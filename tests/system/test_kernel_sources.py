"""GPU compilers accept expressions whose order is undefined, and then disagree. gcc and clang refuse them."""

import re
import shutil
import subprocess

import pytest
from harness import SOURCE, unavailable

KERNELS = SOURCE / "kernels"
GPU_FILES = re.findall(r"kernels/(\w+\.h)", (KERNELS / "local.mk").read_text().split("gpu_preludes")[0])
WARNINGS = ["-Wall", "-Wextra", "-Werror", "-Wsequence-point", "-Wdouble-promotion", "-Wno-unknown-pragmas"]

# Enough of each dialect for a C compiler to read the real preludes.
C_FOR_OPENCL = """
#include <stdbool.h>
#include <tgmath.h>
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


def assert_sound(compiler, text, *flags):
    result = compile_text(compiler, text, *flags)
    assert result.returncode == 0, result.stderr
    assert re.search("sequence-point|unsequenced", compile_text(compiler, text + UNSEQUENCED, *flags).stderr)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(("precision", "buffers"), [(32, 2), (64, 1)])
def test_gpu_program(compiler, dialect, precision, buffers):
    language, stand_ins = DIALECTS[dialect]
    text = stand_ins + "".join(
        f'#include "kernels/{name}"\n' for name in [f"prelude_{dialect}.h", *GPU_FILES]
    )
    shape = [
        f"-DPRECISION={precision}",
        f"-DEXCHANGE_BUFFERS={buffers}",
        "-DTILE_ROWS=8",
        "-DRESIDENT_TILES=2",
    ]
    assert_sound(compiler, text, "-x", language, *shape)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("name", ["cpu_bulk.c", "cpu_items.c"])
def test_cpu_program(compiler, name):
    assert_sound(compiler, f'#include "device/{name}"\n', "-x", "c", "-DPRECISION=32", "-DVECTOR_BYTES=16")


def test_no_kernel_file_is_left_out():
    on_cpu = "".join((SOURCE / "src/device" / name).read_text() for name in ("cpu_bulk.c", "cpu_items.c"))
    compiled = {
        *GPU_FILES,
        *re.findall(r'"kernels/(\w+\.h)"', on_cpu),
        *(f"prelude_{name}.h" for name in DIALECTS),
    }
    assert {path.name for path in KERNELS.glob("*.h")} == compiled


def test_nothing_hides_behind_the_optimiser():
    pattern = re.compile(
        r"pragma.*optimi[sz]e|optnone|optimize\s*\(|fast.math|relaxed.math|finite.math|mad.enable"
    )
    files = [
        *KERNELS.glob("*.h"),
        *SOURCE.glob("src/*/*.[ch]"),
        *SOURCE.glob("src/*/local.mk"),
        SOURCE / "Makefile.am",
    ]
    assert len(files) > 50
    assert [path.name for path in files if pattern.search(path.read_text())] == []
