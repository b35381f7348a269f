"""Checkpoints of earlier releases open whole and go on, with whatever the physics is today."""

import csv
import io
import json
import shutil
from pathlib import Path

import cases
import checkpoints
import netCDF4
import numpy as np
import pytest
import yaml
from harness import SOURCE, Results, changed, resume, run, the_one_message

DATA = SOURCE / "tests/system/data"
STORED = sorted(path.stem for path in DATA.glob("*.nc"))


def take_up(name):
    """Gives the checkpoint's case, its description and its rows of forces."""
    Path("resumed.out").mkdir()
    shutil.copyfile(DATA / f"{name}.nc", "resumed.out/checkpoint.nc")
    with netCDF4.Dataset(DATA / f"{name}.nc") as file:
        file.set_auto_mask(False)
        rows = csv.DictReader(io.StringIO(file["forces.csv"][:].tobytes().decode()))
        return yaml.safe_load(file.case), json.loads(file.about), list(rows)


def go_on(name, steps, *arguments):
    process = resume(DATA / f"{name}.yaml", f"--set=run.steps={steps}", *arguments)
    return Results("resumed.out"), process.stdout


def case_of(results):
    return yaml.safe_load((results.folder / "case.yaml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", STORED)
def test_it_opens_whole_and_goes_on(name):
    """Squall itself refuses a flow whose digest is not the stored one."""
    stored, about, rows = take_up(name)
    results, _ = go_on(name, about["step"] + 2 * about["row_steps"])
    assert results.summary["first_step"] == about["step"]
    assert results.rows("forces.csv")[: len(rows)] == rows
    drags = results.column("forces.csv", "cd", body="total")
    assert len(results.rows("forces.csv")) > len(rows) and np.isfinite(drags).all()
    now = case_of(results)
    for section in ("fluid", "wind", "tunnel", "reference", "model", "start"):
        assert stored[section].items() <= now[section].items()


@pytest.mark.parametrize("ranks", [1, 3])
def test_the_sums_of_each_box_are_taken_up(ranks):
    """The run ends at the checkpoint, so its means are those stored for three boxes, with one more sample."""
    stored, about, _ = take_up("format-1-boxes")
    _, arrays = checkpoints.load(DATA / "format-1-boxes.nc")
    last = "--set=output.fields.last={min: [6.2, 2], max: [8.2, 43], cell: 0.5}"
    resume(DATA / "format-1-boxes.yaml", last, ranks=ranks)
    results = Results("resumed.out")
    start = about["average_from"] * results.summary["time_step"]
    assert results.summary["means_from"]["surface"] <= results.summary["means_from"]["fields"] == start

    def stored_ux(name):
        return arrays[name].view("<f4")[0, :, :, 1] * about["speed_unit"]

    expected = stored_ux("field_sums_0").repeat(2, axis=0).repeat(2, axis=1)[:, :5]
    first_row = round(stored["output"]["fields"]["strip"]["min"][1] / stored["grid"]["cell"])
    for number, (_, _, low, high) in enumerate(about["boxes"], 1):
        expected[max(low[1] - first_row, 0) : high[1] - first_row] = stored_ux(f"field_sums_0@{number}")
    samples = arrays["field_tally_0"].view("<i8").flat[0]
    expected = (samples * expected + results.fields("last.nc")["ux"][0]) / (samples + 1)
    assert results.fields("strip.nc")["ux"][0] == pytest.approx(expected, rel=1e-6, nan_ok=True)


def test_the_inflow_of_each_box_is_taken_up():
    """It relaxes slowly, and the start's noise has left it some per cent from the wind. Six cells at an
    interface are left out: its buffer, and those that refluxing changes."""
    _, about, _ = take_up("format-1-boxes")
    attributes, stored = checkpoints.load(DATA / "format-1-boxes.nc")
    results, _ = go_on("format-1-boxes", about["step"] + 1)
    now = checkpoints.load(results.folder / "checkpoint.nc")[1]["inflow_xmin"].view("<f4").ravel()
    for name in ("inflow_xmin@1", "inflow_xmin@2"):
        inflow, first = stored[name].view("<f4").ravel(), attributes["origins"][name][1] + 1
        assert now[first : first + len(inflow)][6:-6] == pytest.approx(inflow[6:-6], rel=0.005)


def test_a_run_cannot_end_before_its_checkpoint_and_new_means_start_there():
    take_up("format-1")
    assert "raise run.steps" in the_one_message(
        resume(DATA / "format-1.yaml", "--set=run.steps=47", status=2)
    )
    results, said = go_on("format-1", 60, "--set=output.fields.mean={}")
    assert "no sums that fit mean.nc" in said
    assert results.summary["means_from"]["fields"] == 48 * results.summary["time_step"]


def test_layers_stay_turbulent_if_the_release_had_no_transition():
    take_up("format-1-modelled")
    results, _ = go_on("format-1-modelled", 130)
    assert any("earlier wall model" in doubt for doubt in results.summary["doubts"])
    case = case_of(results)
    assert case["model"]["walls"] == "modelled" and case["model"]["transition"] == 0
    assert "transition" not in case["bodies"]["post"]


def test_every_default_that_has_changed_keeps_its_stored_value():
    stored, about, _ = take_up("format-1-defaults")
    results, _ = go_on("format-1-defaults", about["step"] + 5)
    fresh = run(DATA / "format-1-defaults.yaml")
    old, new = case_of(results), case_of(fresh)
    for path in ("tunnel.min", "start.noise", "reference.area", "output.every"):
        section, key = path.split(".")
        assert old[section][key] == stored[section][key] != new[section][key], path
    assert old["output"]["fields"] == stored["output"]["fields"]
    assert old["bodies"]["tube"]["holes"] == "small"
    assert any("moved the face ymin" in doubt for doubt in results.summary["doubts"])


def test_a_key_that_is_left_out_keeps_its_value_but_a_body_does_not():
    given = changed(cases.SPHERE, model={"mach": 0.17}, start={"noise": 0.2}, grid={"levels": 2, "wake": 0.1})
    given = changed(
        given, tunnel={"min": [-3, -3, -3], "max": [3, 3, 3]}, run={"steps": 4, "average_from": 0}
    )
    whole = run(changed(given, run={"steps": 8}))
    resume(given)
    bare = {key: value for key, value in given.items() if key not in ("model", "start")}
    said = resume(changed(bare | {"grid": {"cell": 0.125}}, run={"steps": 8})).stdout
    assert "kept the stored values, which are not the defaults, of grid.levels, grid.wake" in said
    assert Results("resumed.out").bits() == whole.bits()
    renamed = changed(given, run={"steps": 9}) | {"bodies": {"other": given["bodies"]["ball"]}}
    assert "bodies.ball" in the_one_message(resume(renamed, status=2))


def test_notices_outlast_the_segment_that_gave_them():
    case = changed(cases.FLAT, tunnel={"max": [6.75, 2.3]}, model={"mach": "auto"}, fluid={"reynolds": 0.5})
    resume(changed(case, run={"steps": 2}))
    first = Results("resumed.out").summary["notices"]
    for steps in (4, 6):
        resume(changed(case, run={"steps": steps}))
    assert sorted(Results("resumed.out").summary["notices"]) == sorted(first)
    assert all(any(words in notice for notice in first) for words in ("xmax face", "model.mach is"))
