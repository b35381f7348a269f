"""Runs squall as a user would, and reads its results with independent readers."""

import contextlib
import copy
import csv
import functools
import json
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import yaml

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SQUALL_BUILD_DIR", SOURCE / "build")).resolve()
SQUALL = BUILD / "squall"
BACKENDS = ["cpu", "opencl", "cuda"]
MPIRUN = shlex.split(os.environ.get("SQUALL_MPIRUN", "mpirun --oversubscribe --bind-to none"))
ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_orte_execute_quiet": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMPI_MCA_mtl": "^ofi,psm,psm2",  # looking for those networks takes longer than most runs
    "HWLOC_COMPONENTS": "-opencl",
    "OMP_WAIT_POLICY": "passive",
}
CORES = sorted(os.sched_getaffinity(0))


@contextlib.contextmanager
def on_cores(cores):
    """What is started meanwhile stays on them, and by default takes a thread for each."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def unavailable(feature, reason):
    """Skips visibly, unless SQUALL_REQUIRE lists the feature."""
    if feature in os.environ.get("SQUALL_REQUIRE", "").split(","):
        pytest.fail(f"{feature} is required: {reason}")
    pytest.skip(f"{feature}: {reason}")


def launch(program, *arguments, ranks=1, env=None, prefix=(), **options):
    command = [
        *prefix,
        *(MPIRUN + ["-np", str(ranks)] if ranks > 1 else []),
        str(program),
        *map(str, arguments),
    ]
    return subprocess.Popen(
        command,
        env={**os.environ, **ENVIRONMENT, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        **options,
    )


def finish(process, status=0, timeout=300):
    """A hang is a failure. `status=None` accepts any exit status."""
    with process:
        try:
            stdout, stderr = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            process.send_signal(signal.SIGTERM)
            pytest.fail(f"no end after {timeout} s: {shlex.join(process.args)}")
    assert status in (None, process.returncode), f"{shlex.join(process.args)}\n{stdout}\n{stderr}"
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def execute(program, *arguments, status=0, timeout=300, **options):
    return finish(launch(program, *arguments, **options), status, timeout)


def wait_until(condition, timeout=120, interval=0.005):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(interval)
    return result


def squall(*arguments, program=SQUALL, **options):
    return execute(program, *arguments, **options)


def faulty(*arguments, rank=0, env, **options):
    fault = {"FAULT_RANK": str(rank), "OMP_NUM_THREADS": "1", **env}
    return squall(*arguments, program=BUILD / "tests/squall-faulty", env=fault, **options)


def the_one_message(process):
    messages = [line for line in process.stderr.splitlines() if line.startswith("squall: ")]
    assert len(messages) == 1, process.stderr
    return messages[0]


@functools.cache
def devices():
    return json.loads(squall("devices", "--json").stdout)["backends"]


def require_backend(backend):
    if not devices()[backend]["available"]:
        unavailable(backend, devices()[backend]["reason"])


def changed(case, **sections):
    """A copy of a case, with the given keys of its sections replaced."""
    result = copy.deepcopy(case)
    for name, value in sections.items():
        is_merged = isinstance(value, dict) and isinstance(result.get(name), dict)
        result[name] = {**result[name], **value} if is_merged else value
    return result


def write_case(case, path="case.yaml"):
    Path(path).write_text(yaml.safe_dump(case, sort_keys=False, allow_unicode=True), encoding="utf-8")
    return path


def variables_in(path):
    with netCDF4.Dataset(path) as file:
        file.set_auto_mask(False)
        return {name: values[:].tobytes() for name, values in file.variables.items()}


class Results:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.summary = json.loads((self.folder / "summary.json").read_text(encoding="utf-8"))

    def rows(self, name):
        with open(self.folder / name, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def column(self, name, column, **where):
        rows = [row for row in self.rows(name) if where.items() <= row.items()]
        return np.array([float(row[column]) for row in rows])

    def fields(self, name="fields.nc"):
        """Coordinates, and each variable's last record as (z, y, x)."""
        with netCDF4.Dataset(self.folder / name) as file:
            file.set_auto_mask(False)
            return {key: value[-1] if value.ndim == 4 else value[:] for key, value in file.variables.items()}

    def bits(self):
        """Everything that must not depend on the backend, the ranks or the split."""
        same = {key: self.summary[key] for key in ("checksum", "fluid", "forces", "probes")}
        same |= {
            key: self.summary.get(key) for key in ("surface", "base_loads", "regions", "rotors", "scalars")
        }
        plain = [*self.folder.glob("*.csv"), *self.folder.glob("*.vtp")]
        tables = {path.name: path.read_bytes() for path in plain}
        return same | tables | {path.name: variables_in(path) for path in self.folder.glob("*.nc")}


def run(case, *arguments, out="result.out", backend="cpu", **options):
    """Runs a case, given as a path or as a dictionary."""
    path = write_case(case) if isinstance(case, dict) else case
    squall("run", path, "--out", out, "--overwrite", "--backend", backend, *arguments, **options)
    return Results(out)


def resume(case, *arguments, out="resumed.out", backend="cpu", **options):
    """Gives the process, since the results may not be there."""
    path = write_case(case) if isinstance(case, dict) else case
    return squall("run", path, "--out", out, "--resume", "--backend", backend, *arguments, **options)


def contents_of(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def checkpoint_step(folder):
    with netCDF4.Dataset(Path(folder, "checkpoint.nc")) as file:
        return json.loads(file.about)["step"]
