"""What a run on several levels tells, writes and takes up again."""

import json

import cases
import numpy as np
import pytest
from harness import Results, changed, faulty, run, squall, the_one_message, write_case

VORTICES = {
    "wind": {"speed": 1},
    "fluid": {"kinematic_viscosity": 0.01, "density": 2},
    "tunnel": {"min": [0, 0], "max": [6, 6], "faces": {"x": "periodic", "y": "periodic"}},
    "grid": {"cells": [48, 48], "levels": 3, "refine": {"box": {"min": [1.5, 2], "max": [3, 3.25]}}},
    "model": {"precision": 64, "mach": 0.05},
    "start": "taylor-green",
    "run": {"steps": 1},
}


def entry_for(box):
    return {"min": box["min"], "max": box["max"]}


def within(fields, box):
    """An index of the cells whose centres lie in a box."""
    inside = [(fields[name] > box["min"][i]) & (fields[name] < box["max"][i]) for i, name in enumerate("xyz")]
    return np.ix_(*inside[::-1])


def in_blocks(values, side):
    nz, ny, nx = values.shape
    return values.reshape(nz // side, side, ny // side, side, nx // side, side)


def test_the_levels_are_printed_and_summarised():
    printed = squall("run", write_case(cases.PAIRED), "--backend=cpu", "--split=3x1x1", ranks=2).stdout
    fine, coarse = 18 * 28 * 26 + 20 * 18 * 18, 33 * 14 * 13 - 9 * 14 * 13 - 10 * 9 * 9
    assert f"Level 0: {fine} fluid cells of 0.5 m, from [2, 0, 0] to [30, 14, 13]" in printed
    summary = Results("case.out").summary
    assert summary["split"] == [2, 1, 1]
    assert any("--split is ignored" in notice for notice in summary["notices"])
    boxes = [(box["level"], box["owned"], box["is_box"]) for box in summary["boxes"]]
    assert boxes == [(1, coarse, True), (0, fine, False)]
    assert summary["level_cells"] == [fine, coarse]
    assert (summary["cells"], summary["fluid"]["cells"]) == (fine + coarse, fine + coarse)
    assert summary["updates"] == 37 * (2 * fine + coarse)
    assert summary["mlups"] == pytest.approx(1e-6 * summary["updates"] / summary["seconds"]["solve"])
    assert summary["fluid"]["volume"] == 33 * 14 * 13
    # With their buffers, the boxes reach into 7 x 7 x 7 bricks each, and the tunnel into 9 x 4 x 4.
    assert summary["stored_cells"] == 64 * (2 * 7**3 + 9 * 4 * 4)
    assert 1 <= summary["imbalance"] < 1.05


def test_means_weigh_each_place_once():
    """The boxes hold four fifths of the cells, and more than their share of the energy."""
    results = run(changed(VORTICES, grid={"refine": {"box": {"min": [0.75, 2.25], "max": [2.25, 3.75]}}}))
    assert results.column("history.csv", "kinetic_energy")[0] == pytest.approx(0.25, rel=2e-4)
    assert results.column("history.csv", "mass") == pytest.approx(2 * 36, rel=1e-6)
    assert results.summary["fluid"]["volume"] == 36


@pytest.fixture(scope="module")
def nested(tmp_path_factory):
    """A run with an entry for each box, and a probe at the centre of one of its own cells."""
    folder = tmp_path_factory.mktemp("nested")
    case = cases.double(cases.NESTED)
    boxes = run(write_case(case, folder / "case.yaml"), out=folder / "first.out").summary["boxes"]
    fields = {f"level{box['level']}": entry_for(box) for box in boxes}
    fields["across"] = {"min": [0.3, 1.1, 0], "max": [5.9, 1.1, 3]}
    probes = {f"level{box['level']}": [high - box["cell"] / 2 for high in box["max"]] for box in boxes}
    case = changed(case, output={"fields": fields, "probes": probes})
    return run(write_case(case, folder / "case.yaml"), out=folder / "second.out", ranks=3)


@pytest.mark.parametrize("level", [1, 2])
def test_a_covered_cell_holds_the_mean_of_the_fluid_in_it(nested, level):
    fine, coarse = nested.fields("level0.nc"), nested.fields(f"level{level}.nc")
    covered = within(coarse, nested.summary["boxes"][-1])
    # The finest box may end half-way through a cell of level 2.
    start = [
        np.searchsorted(fine[name], coarse[name][i.flat[0]] - 2**level / 16)
        for name, i in zip("zyx", covered, strict=True)
    ]
    whole = tuple(slice(first, first + i.size * 2**level) for first, i in zip(start, covered, strict=True))
    is_fluid = in_blocks(fine["solid"][whole] == 0, 2**level)
    share = is_fluid.mean(axis=(1, 3, 5))
    assert np.any((share > 0.5) & (share < 1))
    assert np.array_equal(coarse["solid"][covered], share < 0.5)
    for name in ("ux", "uy", "uz", "p"):
        sums = np.nansum(in_blocks(fine[name][whole], 2**level), axis=(1, 3, 5))
        expected = np.where(share < 0.5, np.nan, sums / np.maximum(is_fluid.sum(axis=(1, 3, 5)), 1))
        assert coarse[name][covered] == pytest.approx(expected, abs=1e-12, nan_ok=True)


def test_a_plane_is_on_the_finest_level_that_holds_it(nested):
    plane, level = nested.fields("across.nc"), nested.fields("level1.nc")
    assert (plane["x"][[0, -1]].tolist(), plane["y"].tolist()) == ([0.375, 5.875], [1.125])
    assert np.array_equal(plane["p"], level["p"][:12, 4:5, 1:24], equal_nan=True)


@pytest.mark.parametrize("level", [0, 1, 2])
def test_a_probe_reads_the_finest_level_there(nested, level):
    fields, probe = nested.fields(f"level{level}.nc"), nested.summary["probes"][f"level{level}"]
    for name in ("ux", "uy", "uz", "p"):
        assert probe[name]["last"] == pytest.approx(fields[name][-1, -1, -1], rel=1e-12)


def test_pressure_and_vorticity_show_no_seam():
    """A picture has 256 shades. No cell may stand out from its neighbours by one more than it should."""
    fields = run(changed(VORTICES, run={"steps": 300})).fields()
    decay = np.exp(-2 * 0.01 * (np.pi / 3) ** 2 * fields["time"][-1])
    x, y = np.meshgrid(fields["x"] * np.pi / 3, fields["y"] * np.pi / 3)
    vorticity = (np.gradient(fields["uy"][0], axis=1) - np.gradient(fields["ux"][0], axis=0)) * 8
    for found, exact in (
        (fields["p"][0], decay**2 / 2 * (np.cos(2 * x) + np.cos(2 * y))),
        (vorticity, 2 * np.pi / 3 * decay * np.sin(x) * np.sin(y)),
    ):
        error = (found - exact)[1:-1, 1:-1]
        assert max(np.abs(np.diff(error, 2, axis)).max() for axis in (0, 1)) / 2 < np.ptp(exact) / 256


def test_noise_between_a_box_and_the_outlet_decays():
    case = {
        "wind": {"speed": 1},
        "fluid": {"kinematic_viscosity": 1e-6},
        "tunnel": {"min": [0, 0], "max": [48, 16]},
        "grid": {"cell": 0.5, "levels": 2, "refine": {"box": {"min": [8, 0], "max": [20, 10]}}},
        "model": {"precision": 64},
        "start": {"flow": "wind", "noise": 1e-6},
        "run": {"steps": 5000},
        "output": {"every": 57.735},
    }
    results = run(case, env={"OMP_NUM_THREADS": "1"})
    spread = (results.column("history.csv", "p_max") - results.column("history.csv", "p_min"))[1:]
    assert len(spread) == 5
    assert spread[-1] < spread[0] / 10


def test_twelve_levels_share_one_clock():
    """In one coarsest step of a uniform acceleration, every level gains the same speed."""
    case = {
        "wind": {"speed": 1},
        "fluid": {"kinematic_viscosity": 0.01, "acceleration": [0.01, 0]},
        "tunnel": {"min": [0, 0], "max": [2560, 2048], "faces": {"x": "periodic"}},
        "grid": {"cell": 0.0625, "levels": 12, "refine": {"speck": {"min": [1000, 0], "max": [1000, 0]}}},
        "model": {"precision": 64},
        "start": "rest",
        "run": {"steps": 1},
    }
    summary = run(case, env={"OMP_NUM_THREADS": "1"}).summary
    assert [box["level"] for box in summary["boxes"]] == list(range(11, -1, -1))
    assert list(summary["fluid"]["speed"].values()) == pytest.approx([0.01 * summary["time"]] * 2, rel=1e-9)


@pytest.mark.parametrize("level", ["0", "1"])
def test_bench_checks_every_level(level):
    arguments = ["bench", write_case(cases.PAIRED), "--backend=cpu", "--steps=1"]
    figures = json.loads(squall(*arguments, "--json").stdout)
    assert figures["check_cells"] > 0
    assert "oracle" in the_one_message(
        faulty(*arguments, env={"FAULT_BIAS": "2e-6", "FAULT_LEVEL": level}, status=1)
    )


def test_a_divergence_names_its_level():
    case = write_case(changed(VORTICES, run={"steps": 3}, output={"every": 1e-4}))
    fault = {"FAULT_CELL": "1 0 nan", "FAULT_LEVEL": "1"}
    message = the_one_message(faulty("run", case, "--backend=cpu", env=fault, status=3))
    assert "cell (55, 59, 0) of level 1 at (3.46875, 3.71875, 0) m" in message


def test_start_from_the_same_boxes_copies_the_flow():
    case = changed(cases.SHEET, model={"precision": 64}, start={"noise": 0.2})
    run(changed(case, run={"steps": 10}), out="earlier.out")
    found = run(case | {"start": {"from": "earlier.out"}, "run": {"steps": 15}}, ranks=2)
    assert found.fields("finest.nc")["ux"] == pytest.approx(
        run(case, out="whole.out").fields("finest.nc")["ux"], abs=1e-9
    )


@pytest.mark.parametrize("grid", [{"cells": [40, 40]}, VORTICES["grid"] | {"cells": [60, 60]}])
def test_start_from_takes_each_place_from_its_finest_level(grid):
    run(VORTICES, out="earlier.out")
    later = VORTICES | {"grid": grid}
    expected = run(later, out="expected.out").fields()
    found = run(changed(later, start={"from": "earlier.out"}), ranks=2)
    inside = np.s_[:, 2:-2, 2:-2]
    assert found.fields()["ux"][inside] == pytest.approx(expected["ux"][inside], abs=0.006)
    assert found.bits() == run(changed(later, start={"from": "earlier.out"}), out="one.out").bits()
