"""Writes a job script for each point, and runs it here or through Slurm."""

from __future__ import annotations

import math
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .study import Point, Study


@dataclass(frozen=True)
class Site:
    squall: str
    launcher: list[str]  # it takes -n RANKS
    threads: int
    timeout: int  # seconds
    sbatch: list[str] | None  # None without Slurm
    ranks_per_node: int | None


def choice_of_devices(arguments: list[str]) -> list[str]:
    """Those of squall's arguments that `squall devices` takes too."""
    names = ("--backend", "--platform", "--devices")
    return [
        word for before, word in zip(["", *arguments], arguments) if before in names or word.startswith(names)
    ]


def commands(study: Study, site: Site, point: Point, study_folder: Path) -> list[str]:
    limit = (
        [] if site.sbatch is not None else ["timeout", "--foreground", "--kill-after=10", str(site.timeout)]
    )
    launcher = [*limit, *site.launcher, "-n", str(point.ranks)]
    squall = [site.squall, *study.arguments(point)]
    if point.is_copies:
        folder = study_folder / point.name
        devices = [site.squall, "devices", "--json", *choice_of_devices(study.for_squall)]
        alone = [sys.executable, str(Path(__file__).absolute().with_name("alone.py")), str(folder)]
        return [
            f"{shlex.join(launcher + devices)} >{shlex.quote(str(folder / 'devices.json'))}",
            shlex.join(launcher + alone + squall),
        ]
    (result,) = point.result_folders(study_folder)
    if study.case:
        return [shlex.join([*launcher, *squall, "--out", str(result)])]
    return [
        shlex.join(["mkdir", "-p", str(result)]),
        f"{shlex.join(launcher + squall)} >{shlex.quote(str(result / 'summary.json'))}",
    ]


def job_script(study: Study, site: Site, point: Point, study_folder: Path) -> bytes:
    """The user's text appears only as quoted words, after the first command: sbatch reads no further."""
    lines = [
        "#!/bin/bash",
        "set -eu",
        f"point={shlex.quote(str(study_folder / point.name))}",
        """trap 'echo $? >"$point/status"' EXIT""",
        """exec </dev/null >"$point/log" 2>&1""",
        shlex.join(["cd", os.getcwd()]),
        f"export OMP_NUM_THREADS={site.threads} SRUN_CPUS_PER_TASK={site.threads}",
        "export CUDA_DEVICE_ORDER=PCI_BUS_ID HWLOC_COMPONENTS=-opencl",
        *commands(study, site, point, study_folder),
    ]
    return os.fsencode("\n".join(lines) + "\n")


def sbatch_command(site: Site, point: Point, folder: Path) -> list[str]:
    """Nodes are not shared, or one point would slow another. The user's options come last, and so win."""
    command = ["sbatch", "--wait", "--exclusive", f"--job-name=squall-{point.name}"]
    command += [f"--output={str(folder).replace('%', '%%')}/slurm.log"]  # a pattern, to Slurm
    command += [f"--ntasks={point.ranks}", f"--cpus-per-task={site.threads}"]
    command += [f"--time={math.ceil(site.timeout / 60)}"]
    if site.ranks_per_node:
        command += [f"--nodes={math.ceil(point.ranks / site.ranks_per_node)}"]
        command += [f"--ntasks-per-node={min(point.ranks, site.ranks_per_node)}"]
    return [*command, *(site.sbatch or []), "job.sh"]


def run_points(study: Study, site: Site, study_folder: Path) -> None:
    """A point's failure is left in its folder, and the others go on."""
    submissions = []
    for point in study.points():
        folder = study_folder / point.name
        folder.mkdir()
        (folder / "job.sh").write_bytes(job_script(study, site, point, study_folder))
        print(f"{'Running' if site.sbatch is None else 'Submitting'} {point.name}", flush=True)
        if site.sbatch is None:
            subprocess.run(["bash", "job.sh"], cwd=folder, check=False)
            continue
        with open(folder / "sbatch.log", "wb") as log:
            submissions.append(
                subprocess.Popen(sbatch_command(site, point, folder), cwd=folder, stdout=log, stderr=log)
            )
    for submission in submissions:
        submission.wait()
