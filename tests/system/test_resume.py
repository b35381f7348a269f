"""However a run is stopped and resumed, it ends with the bits of an unbroken one."""

import shutil
import signal
import time
from pathlib import Path

import cases
import checkpoints
import numpy as np
import pytest
from harness import (
    SQUALL,
    Results,
    changed,
    contents_of,
    finish,
    launch,
    resume,
    run,
    squall,
    the_one_message,
    wait_until,
    write_case,
)

DATA = Path(__file__).parent / "data"


def until(case, steps):
    return changed(case, run={"steps": steps})


def alter_the_mesh():
    mesh = Path("wedge.stl").read_bytes()
    Path("wedge.stl").write_bytes(mesh.replace(np.float32(700).tobytes(), np.float32(701).tobytes()))


@pytest.mark.parametrize(
    ("name", "bits"),
    [
        ("busy", 32),
        ("turbulent", 32),
        ("closed", 32),
        ("open", 64),
        ("flat", 32),
        ("open", 16),
        ("busy", 16),
        ("nested", 16),
        ("paired", 32),
        ("striped", 32),
        ("ringed", 16),
        ("mixed", 32),
        ("banded", 16),
        ("ducted", 64),
        ("pierced", 64),
        ("zoned", 32),
        ("hovering", 16),
        ("whirled", 32),
        ("paddled", 16),
        ("gusty", 32),
        ("terraced", 16),
        ("ridged", 32),
    ],
)
def test_segments_on_other_ranks_give_the_bits_of_one_run(name, bits):
    """The segments end within a row, the ramp and an interval of the mass correction."""
    case = changed(cases.ALL[name], run={"average_from": 0.05}, output={"every": 0.025})
    case = changed(case, model={"precision": bits})
    is_refined = name in cases.REFINED
    case = until(case, max(case["run"]["steps"], 30))
    resume(until(case, 23), *([] if is_refined else ["--split=2x2x1"]), ranks=4)
    resume(case, *([] if is_refined else ["--split=1x3x1" if name == "flat" else "--split=1x1x3"]), ranks=3)
    assert Results("resumed.out").summary["first_step"] == 23
    assert Results("resumed.out").bits() == run(case).bits()


def test_a_checkpoint_alone_moves_between_backends_and_folders(backend):
    if backend == "cpu":
        pytest.skip("it is the other end of each move")
    case = changed(cases.BUSY, run={"average_from": 0.05})
    resume(until(case, 20), out="first.out")
    Path("moved/resumed.out").mkdir(parents=True)
    shutil.copy("first.out/checkpoint.nc", "moved/resumed.out")
    shutil.copy("wedge.stl", "moved")
    resume(write_case(until(case, 31), "moved/case.yaml"), out="moved/resumed.out", backend=backend)
    resume(case, out="moved/resumed.out")
    assert Results("moved/resumed.out").bits() == run(case).bits()


@pytest.mark.parametrize(("cause", "ranks"), [("SIGUSR1", 2), ("STOP", 2), ("--wall-time", 1)])
def test_a_stopped_run_goes_on(cause, ranks):
    options = ["--wall-time", "2s"] if cause == "--wall-time" else []
    start = time.monotonic()
    arguments = [write_case(cases.ENDLESS), "--out=resumed.out", "--backend=cpu", *options]
    process = launch(SQUALL, "run", *arguments, ranks=ranks, env={"OMP_NUM_THREADS": "1"})
    wait_until(Path("resumed.out/case.yaml").exists)
    set_up = time.monotonic() - start
    if cause == "SIGUSR1":
        process.send_signal(signal.SIGUSR1)
    elif cause == "STOP":
        Path("resumed.out/STOP").touch()
    assert f"stopped by {cause} at step" in the_one_message(finish(process, status=75))
    if options and set_up < 1:
        assert 1 < time.monotonic() - start < 3

    summary = Results("resumed.out").summary
    assert (summary["status"], summary["stopped_by"]) == ("stopped", cause)
    has_sample = summary["time"] > cases.ENDLESS["output"]["every"]
    assert summary["fields"] == (["mean", "mean-xz", "mean-xy"] if has_sample else [])
    assert summary["written"]["checkpoint"]["bytes"] == Path("resumed.out/checkpoint.nc").stat().st_size
    case = until(cases.ENDLESS, summary["steps"] + 200)
    resume(case)
    assert Results("resumed.out").bits() == run(case).bits()


def test_a_signal_reaches_a_run_on_a_device(backend):
    """PoCL replaces signal handlers, and the signal comes before the first step."""
    if backend == "cpu":
        pytest.skip("it has no driver")
    Path("case.out").mkdir()
    process = launch(SQUALL, "run", write_case(cases.ENDLESS), "--backend", backend)
    wait_until(Path("case.out/.lock").exists)
    process.send_signal(signal.SIGUSR1)
    assert "stopped by SIGUSR1" in the_one_message(finish(process, status=75))


def test_what_may_change_between_segments():
    case = changed(cases.BUSY, run={"steps": 20})
    assert "starts from the beginning" in resume(case).stdout
    finished = contents_of("resumed.out")
    assert "Nothing to do" in resume(until(case, 15)).stdout

    other = changed(case, wind={"speed": 3}, start={"seed": 8}, run={"steps": 30})
    message = the_one_message(resume(other, status=2))
    assert "wind.speed" in message and "start.seed" in message and "run.steps" not in message
    alter_the_mesh()
    assert "bodies.wedge.mesh (the contents" in the_one_message(resume(until(case, 30), status=2))
    cases.write_wedge()
    assert contents_of("resumed.out") == finished

    resume(until(case, 30))
    stored = changed(
        case, run={"steps": 30, "average_from": 10 * Results("resumed.out").summary["time_step"]}
    )
    assert Results("resumed.out").bits() == run(stored).bits()

    later = changed(case, run={"steps": 40, "average_from": 0.1})
    assert "the means restart from 0.1 s" in resume(later).stdout
    assert Results("resumed.out").bits() == run(later).bits()


def test_means_leave_out_rows_of_another_kind():
    def means_and_rows():
        results = Results("resumed.out")
        steps = results.column("probes.csv", "step", probe="middle")
        speeds = results.column("probes.csv", "ux", probe="middle")
        drag = results.column("forces.csv", "cd", body="total")
        summary = results.summary
        return (
            summary["forces"]["total"]["cd"]["mean"],
            summary["probes"]["middle"]["ux"]["mean"],
            steps,
            speeds,
            drag,
        )

    case = changed(cases.ENDLESS, run={"steps": 21}, output={"every": 0.115})
    resume(case)
    case = changed(case, run={"steps": 30}, output={"probes": {'"new",\n': [1, 1, 1], "middle": [2, 1, 1]}})
    assert "output.probes has changed" in resume(case).stdout
    mean_drag, mean_speed, steps, speeds, drag = means_and_rows()
    assert (mean_drag, mean_speed) == pytest.approx((drag.mean(), speeds[steps > 21].mean()), rel=1e-12)

    # The row of step 32 covers four steps, and the later ones eight.
    process = resume(changed(case, run={"steps": 48}, output={"every": 0.46}))
    mean_drag, mean_speed, steps, speeds, drag = means_and_rows()
    assert list(steps) == [*range(2, 30, 2), 32, 40, 48]
    assert (mean_drag, mean_speed) == pytest.approx((drag[-2:].mean(), speeds[-3:].mean()), rel=1e-12)
    summary = Results("resumed.out").summary
    assert summary["means_from"]["forces"] == pytest.approx(32 * summary["time_step"])
    assert "output.every has changed" in process.stdout and "Means from 1.848 to" in process.stdout


def test_a_run_without_checkpoints_is_still_kept():
    case = changed(cases.BUSY, run={"steps": 2}, output={"checkpoint": "never"})
    resume(case)
    finished = contents_of("resumed.out")
    assert "checkpoint.nc" not in finished
    assert "Nothing to do" in resume(case).stdout
    alter_the_mesh()
    message = the_one_message(resume(changed(until(case, 30), wind={"speed": 3}), status=2))
    assert "wind.speed" in message and "bodies.wedge.mesh (the contents" in message
    assert contents_of("resumed.out") == finished

    Path("resumed.out/summary.json").write_bytes(b"\xef\xbb\xbf" + finished["summary.json"])
    assert "cannot read whether the run finished" in the_one_message(resume(case, status=2))
    assert contents_of("resumed.out").keys() == finished.keys()


def test_a_kill_before_the_summary_leaves_no_stale_fields():
    resume(changed(cases.TINY, output={"fields": {"earlier": {}}}))
    Path("resumed.out/summary.json").unlink()
    resume(changed(until(cases.TINY, 21), output={"fields": {"later": {}}}))
    assert not Path("resumed.out/earlier.nc").exists()


def flip_a_bit(data, offset):
    return data[:offset] + bytes([data[offset] ^ 1]) + data[offset + 1 :]


def make_newer(data):
    value = data.index(b"squall_checkpoint") + 20 + 12
    return data[:value] + (3).to_bytes(4, "big") + data[value + 4 :]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: flip_a_bit(data, len(data) // 2), "damaged, in 'moments'"),
        (lambda data: flip_a_bit(data, data.index(b"step,time,body") + 80), "damaged, in 'forces.csv'"),
        (lambda data: flip_a_bit(data, data.index(b"forces.csv\0")), "damaged, in 'header'"),
        (lambda data: flip_a_bit(data, data.index(b"squall_checkpoint") + 27), "damaged in its header"),
        (lambda data: data[:-1], "truncated"),
        (lambda data: b"", "not a checkpoint"),
        (lambda data: data.replace(b"squall_checkpoint", b"others_checkpoint"), "not a Squall checkpoint"),
        (make_newer, "format version 3"),
    ],
    ids=["cell", "row", "name", "length", "truncated", "empty", "foreign", "newer"],
)
def test_a_bad_checkpoint_is_refused_and_left_alone(spoil, words):
    Path("resumed.out").mkdir()
    Path("resumed.out/checkpoint.nc").write_bytes(spoil((DATA / "format-1.nc").read_bytes()))
    Path("resumed.out/forces.csv").write_text("step,time,body,fx,fy,fz,mx,my,mz,cd,cs,cl,cmx,cmy,cmz\n")
    before = contents_of("resumed.out")
    ranks = 2 if words == "truncated" else 1
    message = the_one_message(resume(DATA / "format-1.yaml", "--set=run.steps=60", status=2, ranks=ranks))
    assert "resumed.out/checkpoint.nc: " in message and words in message
    assert contents_of("resumed.out") == before


def test_the_format_is_as_documented():
    results = run(cases.BUSY)
    attributes, arrays = checkpoints.load(results.folder / "checkpoint.nc")
    assert attributes["squall_checkpoint"] == 1 and list(attributes["origins"]["moments"]) == [-1, -1, -1]
    moments = arrays["moments"].view("<f4")[1:-1, 1:-1, 1:-1]
    fields = results.fields()
    assert np.array_equal(~moments.any(axis=3), fields["solid"] == 1)
    speed_unit = cases.BUSY["grid"]["cell"] / results.summary["time_step"]
    assert moments[..., 1] * speed_unit == pytest.approx(np.nan_to_num(fields["ux"]), rel=1e-6)


def test_start_from_the_same_grid_copies_the_flow():
    case = changed(cases.CLOSED, tunnel={"faces": {axis: "periodic" for axis in "xyz"}})
    case = changed(case, fluid={"acceleration": [0, 0, 0]}) | {"bodies": {}}
    run(until(case, 10), out="earlier.out")
    later = changed(case, start={"from": "earlier.out"}, run={"steps": 15})
    assert (
        run(later, ranks=2).summary["checksum"] == run(until(case, 25), out="whole.out").summary["checksum"]
    )
    assert "would replace" in the_one_message(
        squall("run", write_case(later), "--out=earlier.out", "--overwrite", "--backend=cpu", status=2)
    )


def test_start_from_another_grid_interpolates(backend):
    """A vortex on a finer grid, in a faster wind, at another Mach number and precision."""
    case = {
        "wind": {"speed": 1},
        "fluid": {"kinematic_viscosity": 0.01},
        "tunnel": {"min": [0, 0], "max": [6, 6], "faces": {"x": "periodic", "y": "periodic"}},
        "grid": {"cells": [40, 40]},
        "model": {"precision": 64},
        "start": "taylor-green",
        "run": {"steps": 1},
    }
    finer = changed(case, wind={"speed": 3}, grid={"cells": [60, 60]}, model={"precision": 32, "mach": 0.05})
    run(case, out="earlier.out")
    expected = run(finer, out="expected.out").fields()
    carried = changed(finer, start={"from": "earlier.out/checkpoint.nc"})
    found = run(carried, backend=backend, ranks=1 if backend == "cpu" else 3)
    inside = np.s_[:, 2:-2, 2:-2]
    assert found.fields()["ux"][inside] == pytest.approx(expected["ux"][inside], abs=0.01 * 3)
    assert found.fields()["p"][inside] == pytest.approx(
        expected["p"][inside], abs=0.03 * np.abs(expected["p"]).max()
    )
    if backend != "cpu":
        assert found.bits() == run(carried, out="one.out").bits()


def test_start_from_three_dimensions_takes_the_middle_plane():
    case = changed(cases.TINY, tunnel={"max": [7, 3, 9]}, start="wind", wind={"profile": "parabolic"})
    case = changed(case, tunnel={"faces": {"y": "periodic", "z": "wall"}}, run={"steps": 60})
    middle = run(case, out="earlier.out").fields()["ux"][4]
    flat = changed(case, tunnel={"min": [0, 0], "max": [7, 3], "faces": {"y": "periodic"}}, run={"steps": 1})
    flat |= {"wind": {"speed": 1}, "start": {"from": "earlier.out"}, "output": {}}
    assert run(flat).fields()["ux"][0, :, 3] == pytest.approx(middle[:, 3], rel=0.05)


def test_start_from_skips_the_start_up_and_is_needed_only_once():
    case = changed(cases.FLAT, run={"steps": 1500}, start="wind", model={"mach": 0.2}, fluid={"reynolds": 20})
    run(case, out="earlier.out")
    finer = changed(case, grid={"cell": 0.05}, start={"from": "earlier.out"}, run={"steps": 100})
    resume(finer)
    early = Results("resumed.out").summary["forces"]["total"]["cd"]["mean"]
    shutil.rmtree("earlier.out")
    resume(until(finer, 2000))
    assert early == pytest.approx(Results("resumed.out").summary["forces"]["total"]["cd"]["last"], rel=0.02)
    assert "start.from: no checkpoint at" in the_one_message(resume(finer, out="new.out", status=2))
    assert not Path("new.out").exists()
