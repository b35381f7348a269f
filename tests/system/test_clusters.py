"""Shared file systems and networks, on stand-ins, and what `squall doctor` says of them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import cases
import pytest
import stubs
from harness import (
    SQUALL,
    Results,
    changed,
    checkpoint_step,
    execute,
    faulty,
    finish,
    launch,
    run,
    squall,
    the_one_message,
    unavailable,
    wait_until,
    write_case,
)

DELAY = 0.001


@pytest.mark.parametrize("layer", ["^ompio", "ompio"], ids=["ROMIO", "OMPIO"])
def test_stale_names_do_not_mislead_other_nodes(layer):
    """make check-platforms repeats it with a PnetCDF that removes a file to make it anew."""
    case = changed(
        cases.TINY, tunnel={"max": [40, 30, 20]}, run={"steps": 130}, output={"checkpoint": "0.001s"}
    )
    Path("case.out").mkdir()
    Path("case.out/.draft.nc").write_text("from a run that was killed")
    command = [SQUALL, "run", write_case(case), "--backend=cpu"]
    execute(*stubs.preloading("files"), *command, ranks=2, env=stubs.settings(nfs=1) | {"OMPI_MCA_io": layer})
    assert Results("case.out").bits() == run(case).bits()
    assert not list(Path("case.out").glob(".*"))


def test_the_lock_holds_where_flock_does_not():
    command = [*stubs.preloading("files"), SQUALL, "run", write_case(cases.ENDLESS), "--backend=cpu"]
    first = launch(*command, env=stubs.settings())
    wait_until(Path("case.out/forces.csv").exists)
    second = execute(*command, "--overwrite", status=None, timeout=30)
    Path("case.out/STOP").touch()
    finish(first, status=75)
    assert "another run" in the_one_message(second)


@pytest.mark.parametrize(
    ("planes", "env", "stripes"),
    [
        (8, {}, "unset"),
        (56, stubs.settings(layout=0x0BD10BD0), "2"),
        (56, {"ROMIO_HINTS": "hints"}, "unset"),
        (56, stubs.settings(layout=0x0BD10BD0, stripes=4), "unset"),
        (56, stubs.settings(layout=0x0BD60BD0), "unset"),
    ],
    ids=["small", "large", "ROMIO's hint", "lfs setstripe", "progressive"],
)
def test_large_files_ask_for_stripes_unless_the_user_has(planes, env, stripes):
    Path("hints").write_text("striping_factor 7\n")
    case = {
        "wind": {"speed": 1},
        "tunnel": {"min": [0, 0, 0], "max": [256, 256, planes]},
        "grid": {"cell": 1},
        "run": {"steps": 1},
        "output": {"fields": {}},
    }
    process = execute(
        *stubs.preloading("mpi", "files"), SQUALL, "run", write_case(case), "--backend=cpu", env=env
    )
    Path("case.out/checkpoint.nc").unlink()
    assert set(re.findall("stub: stripes (.*)", process.stderr)) == {stripes}


def failures(process):
    return {
        check["name"]: check["finding"]
        for check in json.loads(process.stdout)["checks"]
        if not check["passed"]
    }


def test_a_healthy_job_passes_the_doctor(backend):
    Path("scratch").mkdir()
    process = squall("doctor", "scratch", "--json", f"--backend={backend}", ranks=2)
    report = json.loads(process.stdout)
    names = {check["name"] for check in report["checks"]}
    assert report["passed"] and names >= {"devices", "host halos", "run on each rank", "checkpoint", "lock"}
    assert [rank["rank"] for rank in report["ranks"]] == [0, 1] and "MPI" in report["mpi"]
    assert {timing["link"] for timing in report["halos"]} == {"within a node"}
    assert all(
        timing["gbs"] == pytest.approx(1e-9 * timing["bytes"] / timing["seconds"])
        for timing in report["halos"]
    )
    assert report["options"].startswith(f"--backend {backend}")
    assert not os.listdir("scratch")


def test_having_no_gpu_is_no_failure():
    before = set(os.listdir())
    output = squall("doctor", env=stubs.drivers({"libcuda.so.1": "cuda"}, init=100)).stdout
    assert output.endswith("Every check passed\nOptions to use: --backend cpu\n")
    assert set(os.listdir()) == before | {"lib"}


def test_the_doctor_names_a_missing_folder_and_goes_on():
    process = squall("doctor", "missing", "--backend=cpu", "--quiet", status=1)
    assert re.fullmatch(
        "What is wrong:\n  folder: missing: .*\nOptions to use: --backend cpu\n", process.stdout
    )
    assert not Path("missing").exists()


def test_the_doctor_finds_a_folder_that_is_not_shared():
    for rank in "01":
        Path(rank).mkdir()
    apart = ["sh", "-c", 'cd "$OMPI_COMM_WORLD_RANK" && exec "$@"', "sh"]
    process = execute(*apart, SQUALL, "doctor", "--json", "--backend=cpu", ranks=2, status=1)
    assert "all nodes share" in failures(process)["folder"]


def test_the_doctor_finds_a_lock_that_keeps_nothing_out():
    command = [SQUALL, "doctor", "--json", "--backend=cpu"]
    process = execute(*stubs.preloading("files"), *command, env=stubs.settings(nolock=1), status=1)
    assert list(failures(process)) == ["lock"]


def test_the_doctor_finds_an_idle_gpu():
    process = squall("doctor", "--json", env=stubs.cuda(gpus=30), status=1)
    assert list(failures(process)) == ["devices"] and "sm_30" in failures(process)["devices"]


def test_the_doctor_finds_a_false_claim_and_a_gpu_that_computes_wrongly():
    env = stubs.cuda(gpus="90,90", claims=1)
    process = execute(*stubs.preloading("mpi"), SQUALL, "doctor", "--json", env=env, ranks=2, status=1)
    found = failures(process)
    assert "for host memory" in found["device halos"] and "Stub sm_90" in found["run on each rank"]
    assert json.loads(process.stdout)["options"] == "--backend cpu"


def test_the_doctor_runs_with_device_halos_where_they_work():
    env = stubs.cuda(gpus="90,90", claims=1, carries=1 << 30)
    process = execute(*stubs.preloading("mpi"), SQUALL, "doctor", "--json", env=env, ranks=2, status=1)
    assert {timing["path"] for timing in json.loads(process.stdout)["halos"]} == {"host", "device"}
    assert "device halos" not in failures(process) and "run with device halos" in failures(process)


def test_the_doctor_goes_on_with_the_devices_that_there_are():
    process = squall("doctor", "--json", "--devices=5", env=stubs.cuda(gpus="90,90"), status=1)
    assert "names 5" in failures(process)["devices"] and json.loads(process.stdout)["backend"] == "cuda"


def test_the_doctor_finds_a_launcher_that_mpi_cannot_hear():
    process = squall("doctor", "--json", "--backend=cpu", env={"SLURM_STEP_NUM_TASKS": "2"}, status=1)
    assert list(failures(process)) == ["launcher"]


def test_the_doctor_finds_a_checkpoint_that_is_not_written():
    process = faulty("doctor", "--json", "--backend=cpu", env={"FAULT_WRITE": "4096"}, status=1)
    assert list(failures(process)) == ["checkpoint"]


@pytest.fixture
def on_two_nodes():
    trial = "PATH=$PATH:/usr/sbin unshare -Urnu ip tuntap add mode tun name trial"
    outcome = subprocess.run(["sh", "-c", trial], capture_output=True, text=True)
    if outcome.returncode != 0:
        unavailable("networks", outcome.stderr.strip())
    start = [
        "unshare",
        "-Urnu",
        sys.executable,
        "-B",
        Path(__file__).with_name("two_nodes.py"),
        DELAY,
        SQUALL,
    ]
    return lambda *arguments, **more: execute(
        *start, *arguments, "--backend=cpu", env=stubs.settings(), **more
    )


def test_two_nodes_stop_and_resume_over_a_slow_network(on_two_nodes):
    case = write_case(changed(cases.NESTED, run={"steps": 150}))
    stopped = on_two_nodes("run", case, "--wall-time=0.001s", status=75)
    assert "rank 1 on two" in stopped.stdout and 0 < checkpoint_step("case.out") < 150
    resumed = on_two_nodes("run", case, "--resume")
    assert int(re.search(r"(\d+) bytes crossed", resumed.stderr)[1]) > 10**6
    assert Results("case.out").summary["nodes"] == 2
    assert Results("case.out").bits() == run(case).bits()


def test_the_doctor_times_the_network(on_two_nodes):
    report = json.loads(on_two_nodes("doctor", "--json").stdout)
    assert [rank["host"] for rank in report["ranks"]] == ["one", "two"]
    assert {timing["link"] for timing in report["halos"]} == {"between nodes"}
    assert min(timing["seconds"] for timing in report["halos"]) > DELAY / 2
