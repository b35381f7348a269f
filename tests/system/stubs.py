"""Environments in which squall meets the stand-ins of tests/stubs."""

import os
import shutil
from pathlib import Path

from harness import BUILD, devices, unavailable

FOLDER = BUILD / "tests"


def settings(**values):
    return {f"STUB_{name.upper()}": str(value) for name, value in values.items()} | {"OMP_NUM_THREADS": "1"}


def drivers(files, **values):
    """Puts copies of the stubs on the loader's path. Without STUB_PLATFORMS, OpenCL has no device."""
    Path("lib").mkdir(exist_ok=True)
    for name, stub in ({"libOpenCL.so.1": "opencl"} | files).items():
        shutil.copy(FOLDER / f"stub_{stub}.so", Path("lib", name))
    path = os.pathsep.join([str(Path("lib").resolve()), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])])
    return settings(**values) | {"LD_LIBRARY_PATH": path, "SQUALL_CACHE_DIR": "cache"}


def require_built(backend, feature):
    if (devices()[backend]["reason"] or "").startswith("not built"):
        unavailable(feature, devices()[backend]["reason"])


def cuda(*compilers, **values):
    require_built("cuda", "nvrtc")
    return drivers({"libcuda.so.1": "cuda"} | dict.fromkeys(["libnvrtc.so", *compilers], "nvrtc"), **values)


def opencl(platforms, **values):
    require_built("opencl", "opencl")
    return drivers({"libcuda.so.1": "cuda"}, init=100, platforms=platforms, **values)


def preloading(*names):
    """The start of a command. A launcher must not have them itself."""
    return ["env", "LD_PRELOAD=" + ":".join(str(FOLDER / f"stub_{name}.so") for name in names)]
