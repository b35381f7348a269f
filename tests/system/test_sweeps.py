"""compare.html and compare.csv."""

import csv
import json
import shutil
from pathlib import Path

import cases
import pytest
from harness import Results, changed, run, squall, the_one_message, write_case
from pages import read_page

# The tunnel is fitted to each cell.
PLATE = {
    "fluid": {"kinematic_viscosity": 0.1},
    "wind": {"speed": 1},
    "tunnel": {"min": [-1.51, -1.01], "max": [2.01, 1.01]},
    "grid": {"cell": 0.2},
    "bodies": {"a<b>": {"box": {"min": [-0.5, -0.2], "max": [0.5, 0.2]}}},
    "run": {"time": 0.5},
    "output": {"checkpoint": "never", "fields": {}},
}
CELLS = (0.1, 0.13, 0.2)


@pytest.fixture(scope="module")
def grids(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grids")
    case = write_case(PLATE, folder / "case.yaml")
    return [run(case, "--set", f"grid.cell={cell}", out=folder / f"{cell}.out").folder for cell in CELLS]


def compare(*folders):
    squall("report", *folders, "--out", "new/sweep")
    with open("new/sweep/compare.csv", newline="", encoding="utf-8") as file:
        return read_page("new/sweep/compare.html"), list(csv.DictReader(file))


def headings(page):
    return [heading.text for heading in page.all("h2")]


def restated(folder, name, drag=None, error=0, **figures):
    """A copy of a run whose summary says something else."""
    summary = Results(shutil.copytree(folder, name)).summary | figures
    if drag is not None:
        summary["forces"]["total"]["cd"] |= {"mean": drag, "error": error}
    Path(name, "summary.json").write_text(json.dumps(summary))
    return name


def test_two_swept_keys_give_families(grids):
    case = write_case(PLATE)
    turned = [
        run(
            case, f"--set=grid.cell={cell}", f"--set=bodies.a<b>.rotate=[0,0,{angle}]", out=f"{cell}{angle}"
        ).folder
        for cell, angle in ((0.2, 10), (0.2, -5), (0.1, 10))
    ]
    page, rows = compare(*turned, grids[0], grids[2])
    key = "bodies.a<b>.rotate.z"
    assert list(rows[0])[:4] == ["folder", key, "grid.cell", "status"]
    assert [(row["grid.cell"], row[key]) for row in rows] == [
        *(("0.1", "0"), ("0.1", "10"), ("0.2", "-5"), ("0.2", "0"), ("0.2", "10"))
    ]
    for row in rows:
        lift = Results(row["folder"]).summary["forces"]["total"]["cl"]
        assert (float(row["cl"]), float(row["cl_error"])) == (lift["mean"], lift["error"])
    assert headings(page) == ["Incidence polar", "Grid convergence", "The runs", "Warnings"]
    given = {warning for row in rows for warning in Results(row["folder"]).summary["warnings"]}
    listed = [
        entry.text.removesuffix(entry.all("small")[0].text).strip() for entry in page["warnings"].all("p")
    ]
    assert sorted(listed) == sorted(given)
    curves = page.all("figure")[0].all("polyline")
    assert [len(curve.attributes["points"].split()) for curve in curves] == [2, 3]


def test_other_bodies_on_other_cells_are_no_grid_study(grids):
    disc = {"disc": {"cylinder": {"centre": [0, 0], "diameter": 0.8}}}
    page, rows = compare(grids[0], run(PLATE | {"bodies": disc}).folder)
    assert headings(page) == ["The runs", "Warnings"]
    assert [list(row.items())[1:3] for row in rows] == [
        [("bodies", name), ("status", "finished")] for name in ("a<b>", "disc")
    ]


def test_a_sweep_across_the_choice_of_walls_is_one_curve():
    case = write_case(changed(PLATE, fluid={"kinematic_viscosity": 4e-3}, run={"time": 0.05}))
    page, rows = compare(*(run(case, f"--set=wind.speed={u}", out=f"{u}").folder for u in (1, 8, 16)))
    assert [float(row["model.transition"]) > 0 for row in rows] == [False, True, True]
    assert list(rows[0])[:3] == ["folder", "wind.speed", "status"]
    assert [len(curve.attributes["points"].split()) for curve in page.all("figure")[0].all("polyline")] == [3]


def test_the_observed_order_of_unequal_ratios(grids):
    folders = [restated(grid, f"={cell}", 1 + 3 * cell**1.7) for grid, cell in zip(grids, CELLS, strict=True)]
    page, rows = compare(*reversed(folders))
    assert headings(page) == ["Grid convergence", "The runs", "Warnings"]
    assert list(rows[0])[:3] == ["folder", "grid.cell", "status"]
    assert "tunnel.max.x" in rows[0]
    assert rows[0]["folder"] == "'=0.1"
    assert (float(rows[0]["cd_order"]), float(rows[0]["cd_extrapolated"])) == pytest.approx((1.7, 1))
    assert page["grids"].rows()["Cd"][1:3] == ["1.70", "1.0000"]


@pytest.mark.parametrize(("limit", "is_too_coarse"), [(0.01, True), (1, False)])
def test_a_limit_far_from_the_finest_grid_is_doubted(grids, limit, is_too_coarse):
    page, _ = compare(
        *(restated(grid, f"{cell}", limit + cell) for grid, cell in zip(grids, CELLS, strict=True))
    )
    order, *_, reading = page["grids"].rows()["Cd"][1:]
    assert order == "1.00"
    assert ("too coarse" in reading) == is_too_coarse


@pytest.mark.parametrize(("error", "words"), [(0.01, "Not monotone"), (0.1, "Within the noise")])
def test_grids_without_an_order(grids, error, words):
    page, rows = compare(
        *(restated(grid, str(drag), drag, error) for grid, drag in zip(grids, (1, 1.1, 0.9), strict=True))
    )
    assert rows[0]["cd_order"] == ""
    assert words in page["grids"].rows()["Cd"][-1]


def test_strong_scaling(grids):
    speeds = {1: 100, 2: 190, 8: 600}
    page, rows = compare(*(restated(grids[0], f"{n}", ranks=n, mlups=speed) for n, speed in speeds.items()))
    assert headings(page) == ["Strong scaling", "The runs", "Warnings"]
    assert [float(row["efficiency"]) for row in rows] == pytest.approx([1, 0.95, 0.75])


def test_weak_scaling_of_real_runs():
    long = changed(cases.TINY, tunnel={"max": [14, 3, 2]})
    runs = [run(cases.TINY, out="one"), run(long, out="two", ranks=2)]
    page, rows = compare("two", "one")
    assert headings(page) == ["Weak scaling", "The runs", "Warnings"]
    assert float(rows[1]["efficiency"]) == pytest.approx(
        runs[1].summary["mlups"] / runs[0].summary["mlups"] / 2
    )


def test_more_ranks_for_a_finer_grid_are_no_scaling_study(grids):
    page, _ = compare(restated(grids[0], "fine", ranks=16), grids[2])
    assert headings(page) == ["Grid convergence", "The runs", "Warnings"]


def test_unfinished_and_diverged_runs_are_marked(grids):
    Path(restated(grids[1], "going"), "summary.json").unlink()
    page, rows = compare(grids[0], "going", restated(grids[2], "lost", status="diverged"))
    assert [(row["status"], row["cd"] != "") for row in rows] == [
        ("finished", True),
        ("unfinished", True),
        ("diverged", False),
    ]
    assert "ranks" not in rows[0]
    assert "An order needs three grids" in page["grids"].text


def test_one_bad_folder_is_named_and_nothing_is_written(grids):
    assert "nowhere" in the_one_message(squall("report", *grids, "nowhere", status=2))
    assert not list(Path().glob("compare*"))
