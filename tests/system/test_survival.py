"""Kills, and disks and devices that fail: the last checkpoint survives, and the run ends as if unbroken.

SQUALL_KILLS and SQUALL_SEED size and seed the long form, which also gives devices their 100,000 steps.
"""

import os
import re
import subprocess
from pathlib import Path

import cases
import kills
import pytest
from harness import (
    BACKENDS,
    SQUALL,
    Results,
    changed,
    checkpoint_step,
    devices,
    faulty,
    finish,
    launch,
    resume,
    run,
    squall,
    the_one_message,
    unavailable,
    wait_until,
    write_case,
)

IS_LONG = "SQUALL_KILLS" in os.environ
SHORT = changed(
    cases.SPHERE,
    run={"steps": 10, "average_from": 0},
    output={"every": 0.01, "fields": {"fields": {}, "mean": {"cell": 0.25}}},
)
LONGER = changed(SHORT, run={"steps": 30})
OUT = Path("resumed.out")


@pytest.fixture(scope="module")
def segments(tmp_path_factory):
    """The checkpoint of a short segment, and the bits of the whole run."""
    folder = tmp_path_factory.mktemp("legs")
    first = run(write_case(SHORT, folder / "short.yaml"), out=folder / "short.out")
    whole = run(write_case(LONGER, folder / "longer.yaml"), out=folder / "longer.out")
    return (first.folder / "checkpoint.nc").read_bytes(), whole.bits()


@pytest.fixture
def checkpoint(segments):
    OUT.mkdir()
    (OUT / "checkpoint.nc").write_bytes(segments[0])
    return segments[0]


def assert_is_intact(checkpoint, folder=OUT):
    assert (folder / "checkpoint.nc").read_bytes() == checkpoint
    assert not list(folder.glob(".*"))


def faulty_segment(case=LONGER, backend="cpu", *arguments, **options):
    return faulty(
        "run", write_case(case), "--out", OUT, "--resume", "--backend", backend, *arguments, **options
    )


def test_kills_at_random_moments(capsys):
    backends = [name for name in BACKENDS if devices()[name]["available"]] if IS_LONG else ["cpu"]
    total, seed = int(os.environ.get("SQUALL_KILLS", 4)), int(os.environ.get("SQUALL_SEED", 1))
    counts = kills.campaign(total, seed, backends)
    assert counts["identical runs"] > 0
    if IS_LONG:
        with capsys.disabled():
            print("", *(f"{count:5} {name}" for name, count in sorted(counts.items())), sep="\n")
        assert min(counts["in checkpoint"], counts["in fields"]) >= total // 20


@pytest.fixture
def namespaces():
    """Mounts that only the test's own processes see, and that need no privilege."""
    trial = subprocess.run(["sh", "-c", "unshare -Urm mount -t tmpfs none ."], capture_output=True, text=True)
    if trial.returncode != 0:
        unavailable("mounts", trial.stderr.strip())


def inside(process_id):
    return ["nsenter", "--target", str(process_id), "--user", "--mount", "--preserve-credentials"]


@pytest.fixture
def small_disk(namespaces):
    """A prefix for commands that see it, its path for them, and its path for the test."""
    disk = Path("disk").resolve()
    disk.mkdir()
    script = "mount -t tmpfs -o size=2m none disk && echo mounted && read -r _"
    with subprocess.Popen(
        ["unshare", "-Urm", "sh", "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        assert holder.stdout.readline() == b"mounted\n"
        yield inside(holder.pid), disk, Path(f"/proc/{holder.pid}/root{disk}")


def test_a_really_full_disk(small_disk, segments):
    prefix, disk, seen = small_disk
    (seen / "checkpoint.nc").write_bytes(segments[0])
    (seen / "filler").write_bytes(bytes(1300000))
    case = Path(write_case(LONGER)).resolve()
    process = resume(case, out=disk, prefix=prefix, ranks=2, status=4)
    assert "Warning: the output may not fit the disk" in process.stdout
    assert "checkpoint.nc: cannot write: No space left on device" in the_one_message(process)
    assert_is_intact(segments[0], seen)
    assert "No space left" in Results(seen).summary["incomplete"]
    assert Results(seen).summary["forces"] == segments[1]["forces"]
    assert "Drag  Cd" in process.stdout

    (seen / "filler").unlink()
    assert "may not fit" not in resume(case, out=disk, prefix=prefix).stdout
    assert Results(seen).bits() == segments[1]


@pytest.mark.parametrize(
    ("fault", "rank", "words"),
    [
        ({"FAULT_WRITE": "100000"}, 0, "does not read back as written"),
        ({"FAULT_WRITE": "300000"}, 1, "does not read back as written"),
        ({"FAULT_SYNC": "1"}, 0, "Input/output error"),
    ],
    ids=["short on rank 0", "short on rank 1", "sync"],
)
def test_a_write_that_fails_late(checkpoint, fault, rank, words):
    """With so small a buffer, a collective write would take several rounds, and hang after the failure."""
    layer = {"OMPI_MCA_io": "ompio", "OMPI_MCA_io_ompio_bytes_per_agg": "65536"}
    process = faulty_segment(
        LONGER, "cpu", "--split=1x1x2", env=fault | layer, ranks=2, rank=rank, status=4, timeout=60
    )
    assert re.search(f"checkpoint.nc: cannot write: .*{words}", the_one_message(process))
    assert_is_intact(checkpoint)


@pytest.mark.parametrize(
    ("mount", "ranks", "words"),
    [
        ("--bind -o ro {0} {0}", [1], "on rank 1: Read-only file system"),
        ("--bind -o ro {0} {0}", [0, 1], "Read-only file system"),
        ("-t tmpfs none {0.parent}", [1], "on rank 1: No such file"),
        ("-t tmpfs none {0.parent}", [0, 1], "vanished|No such file"),
    ],
    ids=["read-only on one", "read-only on all", "vanished on one", "vanished on all"],
)
def test_a_folder_that_is_lost_in_mid_run(namespaces, mount, ranks, words):
    folder = Path("disk/resumed.out").resolve()
    case = changed(SHORT, run={"steps": 10**9}, output={"checkpoint": "0.05s"})
    own_mounts = ["unshare", "-m", "sh", "-c", 'echo $$ >"id-$OMPI_COMM_WORLD_RANK"; exec "$@"', "sh"]
    arguments = ["run", write_case(case), "--out", folder, "--backend=cpu"]
    process = launch(
        *own_mounts, SQUALL, *arguments, ranks=2, prefix=["unshare", "-Ur"], env={"OMP_NUM_THREADS": "1"}
    )
    wait_until((folder / "checkpoint.nc").exists)
    for rank in ranks:
        words_of_mount = [word.format(folder) for word in mount.split()]
        subprocess.run(
            [*inside(Path(f"id-{rank}").read_text().strip()), "mount", *words_of_mount], check=False
        )
    assert re.search(words, the_one_message(finish(process, status=4, timeout=60)))
    step = checkpoint_step(folder)
    resume(changed(case, run={"steps": step + 1}), out=folder)
    assert Results(folder).summary["first_step"] == step


def test_a_failed_look_up_is_not_taken_for_no_checkpoint(checkpoint):
    faulty_segment(env={"FAULT_LOOKUP": f"{OUT}/checkpoint.nc"})
    assert Results(OUT).summary["first_step"] == 10


def launch_endless(checkpoint, first_file, **output):
    case = write_case(changed(cases.ENDLESS, output={"checkpoint": checkpoint, **output}))
    process = launch(SQUALL, "run", case, "--out", OUT, "--backend=cpu", env={"OMP_NUM_THREADS": "1"})
    wait_until((OUT / first_file).exists)
    return process


def test_a_run_keeps_out_of_a_new_folder_of_the_same_name():
    process = launch_endless("1h", "case.yaml")
    OUT.rename("old.out")
    OUT.mkdir()
    (OUT / ".lock").touch()
    finish(process, status=4, timeout=20)
    assert os.listdir(OUT) == [".lock"]


@pytest.mark.parametrize("is_in_place", [True, False], ids=["written over", "replaced"])
def test_rows_that_an_editor_saves_in_mid_run(is_in_place):
    process = launch_endless("0.02s", "checkpoint.nc")
    if is_in_place:
        (OUT / "forces.csv").write_text("step;time")
        assert "did another program change it?" in the_one_message(finish(process, status=4, timeout=20))
    else:
        (OUT / "history.csv").unlink()
        Path("saved").write_text("step;time")
        Path("saved").replace(OUT / "forces.csv")
        (OUT / "STOP").touch()
        finish(process, status=75)
        assert Results(OUT).rows("forces.csv") and Results(OUT).rows("history.csv")
    case = changed(cases.ENDLESS, run={"steps": checkpoint_step(OUT) + 1})
    resume(case)
    assert Results(OUT).bits() == run(case).bits()


def test_a_time_series_that_is_removed_in_mid_run():
    process = launch_endless("0.02s", "checkpoint.nc", fields={"film": {"every": 1}})
    (OUT / "film.nc").unlink()
    assert "film.nc: cannot write" in the_one_message(finish(process, status=4, timeout=20))
    steps = f"--set=run.steps={checkpoint_step(OUT) + 1}"
    assert "film.nc is missing, so it begins again" in resume("case.yaml", steps).stdout


def test_a_device_that_fails_in_mid_run_on_one_rank(backend, checkpoint, segments):
    if backend == "cpu":
        pytest.skip("a launch on the CPU is a function call")
    case = changed(LONGER, output={"checkpoint": "0.001s"})
    process = faulty_segment(case, backend, env={"FAULT_LAUNCH": "100"}, ranks=2, rank=1, status=4)
    assert "rank 1, device" in the_one_message(process)
    assert 10 < checkpoint_step(OUT) < 30
    resume(case)
    assert Results(OUT).bits() == segments[1]


def test_a_device_without_memory_leaves_the_folder_alone(backend, checkpoint):
    if backend == "cpu":
        pytest.skip("the CPU's memory is the host's")
    process = faulty_segment(backend=backend, env={"FAULT_MEMORY": "300000"}, ranks=2, rank=1, status=4)
    assert re.search("rank 1, device .*allocat", the_one_message(process))
    assert os.listdir(OUT) == ["checkpoint.nc"]
    assert_is_intact(checkpoint)


def test_a_diverged_flow_never_replaces_a_finite_one(checkpoint):
    """A checkpoint falls due just as a stress goes wrong, which the reduction at each row would not read."""
    (OUT / "STOP").touch()
    message = the_one_message(faulty_segment(env={"FAULT_CELL": "11 9 nan"}, status=3))
    assert re.search(r"by step 11 .* at \(.*\) m\. Try a lower model.mach", message)
    assert_is_intact(checkpoint)
    assert Results(OUT).summary["status"] == "diverged"
    assert Results(OUT).fields()["ux"].shape == (17, 18, 29)


def test_a_second_job_is_refused_and_a_killed_one_blocks_nothing():
    case = write_case(changed(cases.TINY, run={"steps": 10**9}, output={"every": 100}))
    arguments = ["run", case, "--out", OUT, "--backend=cpu"]
    first = launch(SQUALL, *arguments, env={"OMP_NUM_THREADS": "1", "TMPDIR": os.getcwd()})
    try:
        wait_until((OUT / "case.yaml").exists)
        assert "another run is writing" in the_one_message(squall(*arguments, "--overwrite", status=2))
        assert first.poll() is None
    finally:
        first.kill()
    resume(case, "--set=run.steps=5")
    finish(first, status=-9)


def test_another_users_job_on_the_node_is_no_obstacle(namespaces, checkpoint):
    """Open MPI names a semaphore after each open file. A folder stands in for one that cannot be opened."""
    taken = "/dev/shm/sem.OMPIO_.draft.nc /dev/shm/sem.OMPIO_checkpoint.nc"
    script = f'mount -t tmpfs none /dev/shm && mkdir {taken} && exec "$@"'
    resume(LONGER, prefix=["unshare", "-Urm", "sh", "-c", script, "sh"])


def test_a_long_run_holds_no_more_than_a_short_one(backend):
    """The first checkpoint and surface page in code, so they must fall in the run's first half."""
    is_slow = backend == "opencl" and not devices()[backend]["devices"][0]["gpu"]
    steps, period = (2000, "0.01s") if is_slow and not IS_LONG else (100000, "0.2s")
    case = changed(
        cases.ENDLESS, run={"steps": steps, "average_from": 0}, output={"every": 0.577, "checkpoint": period}
    )
    env = {"FAULT_CENSUS": str(steps // 10)}
    output = faulty("run", write_case(case), "--backend", backend, "--quiet", env=env, timeout=900).stdout
    pattern = r"^census blocks (\d+) device (\d+) files (\d+) resident (\d+)$"
    censuses = [list(map(int, figures)) for figures in re.findall(pattern, output, re.MULTILINE)]
    assert len(censuses) == 10
    assert censuses[-1][:3] == censuses[0][:3]
    assert censuses[-1][3] - censuses[4][3] < 500e3, "the rows of half the run would take 1.4 MB"


def test_files_of_several_pieces_are_the_same_on_any_split():
    case = changed(cases.TINY, tunnel={"max": [130, 90, 95]}, run={"steps": 1, "average_from": 0})
    resume(case, "--split=2x1x1", ranks=2)
    longer = changed(case, run={"steps": 2})
    resume(longer)
    assert Results(OUT).bits() == run(longer, "--split=1x1x2", ranks=2).bits()
