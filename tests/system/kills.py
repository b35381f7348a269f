"""Kills a run again and again, at seeded random moments, and resumes it each time on other ranks."""

import collections
import contextlib
import os
import random
import shutil
import signal
import time
from pathlib import Path

import cases
from harness import SQUALL, Results, changed, finish, launch, run, wait_until, write_case

CASE = changed(
    cases.BUSY,
    run={"steps": 60, "average_from": 0},
    output={"fields": {"first": {}, "mean": {}, "film": {"every": 0.02, "cell": 0.25}}},
)
SPLITS = {"1x1x1": 1, "2x1x1": 2, "1x1x2": 2, "1x3x1": 3}
FOLDER = Path("killed.out")
MAGIC = {"checkpoint": b"CDF\x05", "fields": b"CDF\x02"}
AIMS = ["set-up", "steps", "checkpoint", "fields"]


def draft_kind():
    with contextlib.suppress(FileNotFoundError), open(FOLDER / ".draft.nc", "rb") as draft:
        magic = draft.read(4)
        return next((kind for kind in MAGIC if MAGIC[kind] == magic), None)


def start_segment(backend, split):
    """Gives the launcher, and the ranks' process ids."""
    ids = Path("ids")
    ids.write_text("")
    arguments = ["run", "case.yaml", "--out", FOLDER, "--resume", "--backend", backend, "--split", split]
    env = {"OMP_NUM_THREADS": "1", "TMPDIR": os.getcwd()}
    process = launch(
        "sh", "-c", 'echo $$ >>ids; exec "$@"', "sh", SQUALL, *arguments, ranks=SPLITS[split], env=env
    )
    wait_until(lambda: len(ids.read_text().split()) == SPLITS[split])
    return process, [int(word) for word in ids.read_text().split()]


def wait_for_moment(process, aim, share, seconds):
    """The banner ends the set-up, and a draft shows that a file is being written."""
    if aim != "set-up":
        process.stdout.readline()
    if aim in MAGIC:
        wait_until(lambda: draft_kind() == aim or process.poll() is not None, timeout=300, interval=0.0002)
    time.sleep(share * seconds[aim])


def strike(ids):
    """Whether any of the ranks was still there."""
    struck = False
    for rank in ids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(rank, signal.SIGKILL)
            struck = True
    return struck


def place_of_death(aim, ended):
    if aim == "set-up" and "Backend" not in ended.stdout:
        return "set-up"
    return draft_kind() or ("closing" if (FOLDER / "summary.json").exists() else "steps")


def campaign(kills, seed, backends):
    """Every run that comes to its end must have the unbroken run's bits. Gives the counts."""
    chance = random.Random(seed)
    start = time.monotonic()
    unbroken = run(write_case(CASE), env={"OMP_NUM_THREADS": "1"})
    solving = unbroken.summary["seconds"]["solve"] + unbroken.summary["seconds"]["output"]
    seconds = {kind: written["seconds"] for kind, written in unbroken.summary["written"].items()}
    seconds |= {"set-up": time.monotonic() - start - solving, "steps": solving / 2}
    write_case(changed(CASE, output={"checkpoint": f"{max(solving / 4, 0.001):.3f}s"}))
    expected, counts = unbroken.bits(), collections.Counter()
    while counts["kills"] < kills or FOLDER.exists():
        backend, split = chance.choice(backends), chance.choice(list(SPLITS))
        aim, share, takes_all = AIMS[counts["kills"] % len(AIMS)], chance.random(), chance.random() < 0.5
        process, ids = start_segment(backend, split)
        victims = ids if takes_all else [chance.choice(ids)]
        is_struck = False
        if counts["kills"] < kills:
            wait_for_moment(process, aim, share, seconds)
            is_struck = process.poll() is None and strike(victims)
        ended = finish(process, status=None if is_struck else 0)
        if ended.returncode != 0:
            assert ended.returncode in (-signal.SIGKILL, 128 + signal.SIGKILL), ended.stderr
            whom = "all ranks" if victims == ids else "one rank of several"
            counts.update(["kills", f"in {place_of_death(aim, ended)}", f"of {whom}", f"on {backend}"])
        else:
            assert Results(FOLDER).bits() == expected, f"seed {seed}, after {counts}"
            assert sorted(os.listdir(FOLDER)) == sorted(os.listdir(unbroken.folder))
            counts["identical runs"] += 1
            shutil.rmtree(FOLDER)
    return counts
