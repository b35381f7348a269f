"""start.coarse_grids: the wake forms on coarser grids before time 0."""

import json
from pathlib import Path

import pytest
import yaml
from harness import Results, changed, contents_of, resume, run, squall, the_one_message, write_case
from test_library import client

ROD = {
    "fluid": {"reynolds": 20},
    "wind": {"speed": 1},
    "tunnel": {"min": [-3, -3], "max": [6, 3]},
    "grid": {"cell": 1 / 24, "levels": 3},
    "bodies": {"rod": {"cylinder": {"diameter": 1}}},
    "reference": {"length": 1},
    "run": {"time": 60, "tolerance": 0.01},
    "output": {"probes": {"wake": [1.5, 0.25]}, "fields": {"mean": {}}},
}
BRIEF = changed(ROD, run={"time": 0.5, "tolerance": 0}, start={"coarse_grids": 2})
VARIANTS = {
    "refined": BRIEF,
    "uniform, with odd counts": changed(
        BRIEF, grid={"levels": 1}, tunnel={"min": [-2, -2], "max": [3.04, 2]}
    ),
    "modelled, in 16 bits": changed(BRIEF, fluid={"reynolds": 1e6}, model={"precision": 16}),
}


def stored_case(results):
    return yaml.safe_load((results.folder / "case.yaml").read_text(encoding="utf-8"))


def test_the_drag_is_that_of_a_plain_start_and_comes_sooner():
    quick, plain = run(ROD), run(changed(ROD, start={"coarse_grids": 0}), out="plain.out")
    assert stored_case(quick)["start"]["coarse_grids"] == 2
    assert any("2 coarser grids" in notice for notice in quick.summary["notices"])
    drags = [results.summary["forces"]["total"]["cd"] for results in (quick, plain)]
    assert abs(drags[0]["mean"] - drags[1]["mean"]) < drags[0]["error"] + drags[1]["error"]
    assert quick.summary["tolerance"]["reached"] and quick.summary["time"] < plain.summary["time"] / 2


@pytest.mark.parametrize("name", VARIANTS)
def test_a_run_stopped_on_each_grid_gives_the_bits_of_one_run(name, backend):
    if backend != "cpu" and name != "refined":
        pytest.skip("one variant is enough to move between backends")
    whole = run(VARIANTS[name])
    assert stored_case(whole)["start"]["coarse_grids"] == 2
    for grid, ranks in ((2, 1), (1, 2)):
        [stop] = client(f"stop-on {grid} resume case.yaml resumed.out", backend, ranks=ranks)
        assert stop["status"] == 75 and f"on coarse grid {grid}" in stop["message"]
        summary = Results("resumed.out").summary
        assert (summary["status"], summary["steps"], summary["coarse_grid"]["number"]) == ("stopped", 0, grid)
        assert Path("resumed.out/report.html").exists()
    client("resume case.yaml resumed.out", backend)  # leaves the checkpoint that ends the last coarse grid
    process = resume("case.yaml", ranks=3)
    assert "Coarse grid" not in process.stdout
    assert Results("resumed.out").bits() == whole.bits()
    assert stored_case(Results("resumed.out")) == stored_case(whole)


def test_a_stop_file_stops_a_coarse_grid_and_a_changed_case_is_refused():
    case = changed(BRIEF, output={"checkpoint": "never"})
    Path("resumed.out").mkdir()
    Path("resumed.out/STOP").touch()
    assert "on coarse grid 2" in the_one_message(resume(case, status=75))
    before = contents_of("resumed.out")
    assert "changed in grid.cell" in the_one_message(resume(changed(case, grid={"cell": 1 / 32}), status=2))
    assert contents_of("resumed.out") == before
    assert "resumed" in resume(case).stdout
    assert not Path("resumed.out/checkpoint.nc").exists()


def test_a_probe_in_a_body_is_refused_before_the_coarse_grids():
    squall("run", write_case(changed(BRIEF, output={"probes": {"inside": [0, 0]}})), status=2)
    assert not Path("case.out").exists()


def choked(half_height, coarse_grids, length=0.125):
    """A block in a duct, whose gaps the largest cells close."""
    return {
        "fluid": {"reynolds": 20},
        "wind": {"speed": 1},
        "tunnel": {"min": [-0.5, -1], "max": [1, 1], "faces": {"y": "wall"}},
        "grid": {"cell": 1 / 16},
        "bodies": {"block": {"box": {"min": [0, -half_height], "max": [length, half_height]}}},
        "reference": {"length": 1},
        "start": {"coarse_grids": coarse_grids},
        "run": {"time": 2, "average_from": "auto"},
    }


@pytest.mark.parametrize(
    ("half_height", "length", "left", "cause"),
    [(0.88, 0.125, 1, "diverged"), (0.95, 0.125, 0, "diverged"), (0.7, 0.5, 1, "choke")],
)
def test_a_coarse_grid_that_diverges_or_chokes_a_long_gap_is_left_out(half_height, length, left, cause):
    results, told = (
        run(choked(half_height, 2, length)),
        run(choked(half_height, left, length), out="told.out"),
    )
    assert results.bits() == told.bits() and stored_case(results) == stored_case(told)
    notices = results.summary["notices"]
    assert any(f"coarse grid {left + 1} is left out" in notice and cause in notice for notice in notices)


def test_a_run_that_left_out_a_grid_resumes_and_keeps_the_notice():
    whole = run(choked(0.88, 2))
    client("stop-on 1 resume case.yaml resumed.out")
    assert "forming on coarse grid 1" in Path("resumed.out/report.html").read_text(encoding="utf-8")
    assert "Coarse grid 2" not in resume("case.yaml", ranks=2).stdout
    assert Results("resumed.out").bits() == whole.bits()
    assert any("coarse grid 2 is left out" in notice for notice in Results("resumed.out").summary["notices"])
    assert "<th>Coarse grids</th>" in Path("resumed.out/report.html").read_text(encoding="utf-8")


def test_an_earlier_flow_takes_the_place_of_the_coarse_grids():
    folder = run(BRIEF).folder
    squall("run", folder / "case.yaml", "--set", "start.from=.", "--out", "on.out", "--backend", "cpu")
    assert stored_case(Results("on.out"))["start"]["coarse_grids"] == 0


def test_verify_starts_on_the_grid_itself():
    squall("verify", write_case(BRIEF), "--set", "run.steps=2", "--backend", "cpu")


def test_plan_counts_the_coarse_grids():
    plan = json.loads(squall("plan", write_case(ROD), "--json").stdout)
    assert plan["coarse_grids"] == 2 and 0 < plan["seconds"]["coarse_grids"] < plan["seconds"]["total"]
