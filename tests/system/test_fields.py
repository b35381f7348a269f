"""Field entries: their points, gradients, means and time series."""

import shutil
from pathlib import Path

import cases
import netCDF4
import numpy as np
import pytest
from harness import Results, changed, resume, run, variables_in

GRADIENTS = ["vorticity_x", "vorticity_y", "vorticity_z", "vorticity", "q_criterion"]
STRESSES = ["uxux", "uyuy", "uzuz", "uxuy", "uxuz", "uyuz"]
ALWAYS = 1e-9  # s: every step


def records(path):
    with netCDF4.Dataset(path) as file:
        file.set_auto_mask(False)
        return {name: values[:] for name, values in file.variables.items()}


def with_fields(case, **entries):
    return changed(case, output={"fields": entries})


def test_vorticity_and_q_are_those_of_the_taylor_green_vortex():
    """At step 0, across periodic faces, an interface, and a border between ranks."""
    side, speed = 2 * np.pi, 3
    every = {"every": 1e9, "variables": GRADIENTS}
    case = {
        "wind": {"speed": speed},
        "fluid": {"kinematic_viscosity": 0.05},
        "tunnel": {"min": [0, 0, 0], "max": [side] * 3, "faces": dict.fromkeys("xyz", "periodic")},
        "grid": {"cells": [32] * 3, "levels": 2, "refine": {"a": {"min": [2, 2, 0], "max": [4, 4.5, side]}}},
        "start": "taylor-green",
        "run": {"steps": 1},
        "output": {"checkpoint": "never"},
    }
    entries = {
        "coarse": every,
        "fine": every | {"min": [2, 2, 0], "max": [4, 4.5, side]},
        "sparse": every | {"cell": 7 * side / 32},
        "plane": every | {"min": [0, 3, 0], "max": [side, 3, side]},
    }
    results = run(with_fields(case, **entries), ranks=2)
    for name in entries:
        file = records(results.folder / f"{name}.nc")
        z, y, x = np.meshgrid(file["z"], file["y"], file["x"], indexing="ij")
        sx, sy, sz, cx, cy, cz = (f(c) for f in (np.sin, np.cos) for c in (x, y, z))
        curl = speed * np.array([-cx * sy * sz, -sx * cy * sz, 2 * sx * sy * cz])
        q = speed**2 * cz**2 * ((sx * sy) ** 2 - (cx * cy) ** 2)
        # A central difference is out by h^2 / 6, and the mean of a covered cell by 3 h^2 / 32.
        error = (side / 32) ** 2 * (1 / 6 + 3 / 32) * 1.2
        for variable, exact in zip(GRADIENTS[:4], [*curl, np.linalg.norm(curl, axis=0)], strict=True):
            assert abs(file[variable][0] - exact).max() < 2 * speed * error, (name, variable)
        assert abs(file["q_criterion"][0] - q).max() < 2 * speed**2 * error, name


def test_vorticity_is_right_beside_walls_sheets_and_planes_of_symmetry():
    """Poiseuille flow on either side of a sheet. A border between ranks lies a cell from it."""
    case = {
        "wind": {"speed": 1},
        "fluid": {"kinematic_viscosity": 1, "acceleration": [0.05, 0]},
        "tunnel": {
            "min": [0, 0],
            "max": [3, 12],
            "faces": {"x": "periodic", "ymin": "wall", "ymax": "symmetry"},
        },
        "grid": {"cell": 1},
        "bodies": {"sheet": {"box": {"min": [-9, 5], "max": [9, 5]}}},
        "model": {"precision": 64},
        "start": "rest",
        "run": {"time": 250},
        "output": {"every": 50, "fields": {"fields": {"variables": GRADIENTS}}},
    }
    file = run(case, "--split", "1x3x1", ranks=3).fields()
    exact = 0.05 * (file["y"] - np.where(file["y"] < 5, 2.5, 12))
    assert file["vorticity_z"][0, :, 1] == pytest.approx(exact, abs=1e-5)
    assert abs(file["q_criterion"]).max() < 1e-12


def test_each_point_is_one_cell_of_the_finest_level_there():
    entries = {"all": {"cell": 0.125}, "coarse": {}, "third": {"cell": 1.5}, "second": {"cell": 0.25}}
    entries["finest"] = {"min": [2, 0, 0], "max": [3.5, 1, 1.5]}
    results = run(with_fields(cases.NESTED, **entries), ranks=3)
    files = {name: results.fields(f"{name}.nc") for name in entries}

    def part(name, places):
        indices = [abs(files[name][axis] - places[axis][:, None]).argmin(axis=1) for axis in "zyx"]
        return files[name]["p"][np.ix_(*indices)]

    assert files["all"]["p"].shape == (52, 48, 76)
    assert np.diff(files["third"]["x"]) == pytest.approx(1.5)
    assert files["finest"]["solid"].sum() == files["all"]["solid"].sum() > 0
    for sparse, dense in (("finest", "all"), ("second", "all"), ("third", "coarse")):
        assert set(files[sparse]["x"]) <= set(files[dense]["x"])
        np.testing.assert_array_equal(files[sparse]["p"], part(dense, files[sparse]))
    np.testing.assert_array_equal(files["all"]["p"][..., -4:], part("coarse", files["all"])[..., -4:])


def test_points_take_a_shell_where_it_is_and_coarser_cells_round_it():
    """Probes at the points read the same cells by other means, where the level is their own."""
    x = 0.025 + 0.05 * np.arange(200)
    places = [(i, j) for i in range(41, 130, 4) for j in range(1, 144, 5)]
    places = [(i, j) for i, j in places if np.hypot(x[i] - 4.13, x[j] - 1.72) > 0.86]
    shell = [(i, j) for i, j in places if np.hypot(x[i] - 4.13, x[j] - 1.72) < 0.85 + 7 * 0.05]
    probes = {f"{i}-{j}": [float(x[i]), float(x[j])] for i, j in shell}
    case = with_fields(cases.RINGED, all={"cell": 0.05}, coarse={}, sparse={"cell": 0.1})
    results = run(changed(case, output={"probes": probes}), ranks=3)
    fine, coarse, sparse = (results.fields(f"{name}.nc") for name in ("all", "coarse", "sparse"))
    assert len(shell) > 30
    for i, j in shell:
        assert fine["ux"][0, j, i] == pytest.approx(results.summary["probes"][f"{i}-{j}"]["ux"]["last"], 1e-6)
    np.testing.assert_array_equal(sparse["ux"], fine["ux"][:, ::2, ::2])

    radius = np.hypot(*np.meshgrid(x - 4.13, (x[:144] - 1.72 + 3.6) % 7.2 - 3.6))
    np.testing.assert_array_equal(fine["solid"][0], radius < 0.85)
    spread = coarse["ux"][0].repeat(4, axis=0).repeat(4, axis=1)
    np.testing.assert_array_equal(fine["ux"][0][radius > 3.2], spread[radius > 3.2])
    means = fine["ux"][0].reshape(36, 4, 50, 4).mean(axis=(1, 3))
    assert coarse["ux"][0][np.isfinite(means)] == pytest.approx(means[np.isfinite(means)], abs=1e-5)


@pytest.mark.parametrize("name", ["shelled", "crossed"])
def test_fields_of_shells_and_crossed_bodies_are_whole_on_any_ranks(name):
    case = changed(cases.filmed(cases.ALL[name], 0.05, 0.125), run={"average_from": 0})
    results = run(case, ranks=4)
    assert results.bits() == run(case, out="one.out").bits()
    for entry, variable in (("fields", "ux"), ("mean", "ux"), ("spaced", "ux"), ("film", "vorticity")):
        file = results.fields(f"{entry}.nc")
        assert 0 < file["solid"].mean() < 0.1
        assert (abs(file[variable]) > 0).sum() == (file["solid"] == 0).sum()


@pytest.mark.parametrize(
    "case, box",
    [
        (changed(cases.CLOSED, run={"steps": 110, "average_from": 0.07}), {"cell": 0.25}),
        (changed(cases.STRIPED, run={"steps": 70, "average_from": 0}), {}),
        (changed(cases.short(cases.STRIPED), run={"steps": 70, "average_from": 0}), {"cell": 0.1}),
        (changed(cases.RINGED, run={"steps": 70, "average_from": 0}), {"cell": 0.05}),
        (changed(cases.PIERCED, run={"steps": 70, "average_from": 0}), {}),
    ],
    ids=["sparse", "covered", "mixed", "shells", "crossed"],
)
def test_means_are_those_of_the_records(case, box):
    case = changed(case, output={"every": ALWAYS, "checkpoint": "never"})
    step = run(changed(with_fields(case), run={"steps": 1, "average_from": 0})).summary["time_step"]
    results = run(with_fields(case, mean=box, series=box | {"every": 20 * step}))
    series, mean = records(results.folder / "series.nc"), results.fields("mean.nc")
    start, steps = results.summary["means_from"]["fields"], case["run"]["steps"]
    assert series["time"] / step == pytest.approx([*range(0, steps, 20), steps])
    assert mean["time_bounds"][0] == pytest.approx([start, steps * step])
    assert start == pytest.approx(case["run"]["average_from"], abs=step)

    samples = {name: series[name][series["time"] > start].astype(float) for name in ("ux", "uy", "uz", "p")}
    samples["speed"] = np.sqrt(sum(samples[name] ** 2 for name in ("ux", "uy", "uz")))
    expected = {name: values.mean(axis=0) for name, values in samples.items()}
    gusts = {name: values - expected[name] for name, values in samples.items()}
    expected |= {name: (gusts[name[:2]] * gusts[name[2:]]).mean(axis=0) for name in STRESSES}
    expected["speed_rms"] = samples["speed"].std(axis=0)
    assert len(samples["p"]) >= 4 and np.nanmax(expected["speed_rms"]) > 0.01
    for name, values in expected.items():
        tolerance = 1e-5 * np.nanmax(abs(values))
        np.testing.assert_allclose(mean[name], values, rtol=0, atol=tolerance, err_msg=name)
    np.testing.assert_array_equal(mean["solid"], series["solid"][0])


def test_the_default_planes_pass_through_the_bodies():
    results = run(cases.NESTED)
    assert results.summary["fields"] == ["fields", "finest", "mean", "mean-xz", "mean-xy"]
    for name, normal, middle in (("mean-xz.nc", "y", 0.305), ("mean-xy.nc", "z", 0.63)):
        plane = results.fields(name)
        assert plane[normal] == pytest.approx([middle], abs=0.0625)
        assert np.diff(plane["x"]) == pytest.approx(0.125)
        assert plane["x"][0] < 2 and plane["x"][-1] > 5 and plane["solid"].any()
        assert {"speed", "speed_rms", *STRESSES} < set(plane)


STEP = 0.1 * 0.1 / 3**0.5 / 1.5
FILMED = changed(
    with_fields(cases.FLAT, mean={}, film={"every": 7 * STEP, "variables": ["p", "vorticity"]}),
    run={"steps": 100, "average_from": 0},
)


@pytest.fixture
def first_segment():
    """Its checkpoint is of step 50, and its film runs on to step 64, as if it had been killed there."""
    run(changed(FILMED, run={"steps": 50}), out="resumed.out")
    shutil.copy(run(changed(FILMED, run={"steps": 64})).folder / "film.nc", "resumed.out")
    return Path("resumed.out")


def test_a_resumed_run_trims_its_records_and_goes_on_with_its_means(first_segment):
    assert "means" not in resume(FILMED, ranks=2).stdout
    assert Results(first_segment).bits() == run(FILMED).bits()
    assert (first_segment / "film.nc").stat().st_size == pytest.approx(
        Path("result.out/film.nc").stat().st_size, abs=8
    )


def test_changed_entries_begin_again_and_lose_no_records(first_segment):
    entries = {"mean": {"cell": 0.2}, "film": {"every": 7 * STEP}}
    said = resume(with_fields(FILMED, **entries)).stdout
    assert "no sums that fit mean.nc" in said and "kept as film.until-50.nc" in said
    assert records(first_segment / "film.until-50.nc")["time"] / STEP == pytest.approx(range(0, 50, 7))
    assert records(first_segment / "film.nc")["time"] / STEP == pytest.approx([*range(56, 100, 7), 100])
    later = run(changed(with_fields(FILMED, **entries), run={"average_from": 49.5 * STEP}))
    assert variables_in(first_segment / "mean.nc")["uxuy"] == variables_in(later.folder / "mean.nc")["uxuy"]


def test_a_new_window_restarts_the_means_and_a_lost_series_begins_again(first_segment):
    (first_segment / "film.nc").write_bytes((first_segment / "film.nc").read_bytes()[:300])
    later = changed(FILMED, run={"average_from": 70 * STEP})
    assert "film.nc is damaged" in resume(later).stdout
    assert len(records(first_segment / "film.nc")["time"]) == 8
    assert variables_in(first_segment / "mean.nc") == variables_in(run(later).folder / "mean.nc")


def test_the_fields_of_a_killed_run_are_cleared(first_segment):
    (first_segment / "summary.json").unlink()
    run(with_fields(FILMED), out=first_segment)
    assert [path.name for path in first_segment.glob("*.nc")] == ["checkpoint.nc"]
