"""squall sweep: its points, their starts, and what happens when it stops or a point fails."""

import csv
import os
import shutil
import signal
from pathlib import Path

import pytest
import stubs
import yaml
from harness import (
    SQUALL,
    Results,
    changed,
    finish,
    launch,
    run,
    squall,
    the_one_message,
    wait_until,
    write_case,
)
from meshes import box, write
from pages import read_page

WING = {
    "fluid": {"kinematic_viscosity": 0.05},
    "wind": {"speed": 1},
    "tunnel": {"min": [-3.2, -3.2], "max": [6.4, 3.2]},
    "grid": {"cell": 0.1, "levels": 2, "layers": 8},
    "bodies": {"wing": {"box": {"min": [-0.8, -0.15], "max": [0.8, 0.15]}}},
    "run": {"steps": 30},
    "output": {"fields": {}},
}
POST = {
    "fluid": {"kinematic_viscosity": 0.1},
    "wind": {"speed": 1},
    "tunnel": {"min": [-2, -1.5], "max": [3, 1.5]},
    "grid": {"cell": 0.125},
    "bodies": {"post": {"cylinder": {"centre": [0, 0.03], "diameter": 0.8}}},
    "model": {"mach": 0.2},
    "run": {"time": 60, "tolerance": 0.02},
    "output": {"fields": {}},
}
PITCHES = "--vary=attitude.pitch=0,10,20"
SPEEDS = "--vary=wind.speed=1,1.2,1.4,3"


def arguments_for(case, *options, out="sweep"):
    path = write_case(case) if isinstance(case, dict) else case
    return ["sweep", path, "--out", out, "--backend=cpu", *options]


def sweep(case, *options, out="sweep", threads=1, **more):
    return squall(*arguments_for(case, *options, out=out), env={"OMP_NUM_THREADS": str(threads)}, **more)


def rows_of(out="sweep"):
    with open(Path(out, "compare.csv"), newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def bits_of(out):
    return {folder.name: Results(folder).bits() for folder in Path(out).glob("*.out")}


def case_of(folder):
    return yaml.safe_load(Path(folder, "case.yaml").read_text("utf-8"))


def times_written(out):
    return {path: path.stat().st_mtime_ns for path in Path(out).glob("*/*")}


@pytest.fixture(scope="module")
def speeds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("speeds")
    sweep(write_case(POST, folder / "case.yaml"), SPEEDS, out=folder / "sweep")
    return folder / "sweep"


def test_points_share_a_grid_and_planes_on_any_ranks_or_cores():
    case = {key: value for key, value in WING.items() if key != "output"}
    sweep(case, PITCHES)
    rows = rows_of()
    assert [(row["attitude.pitch"], row["alpha"]) for row in rows] == [(a, a) for a in ("0", "10", "20")]
    runs = [Results(row["folder"]) for row in rows]
    assert [float(row["cl"]) for row in rows] == [r.summary["forces"]["total"]["cl"]["mean"] for r in runs]
    assert all(r.summary["boxes"] == runs[0].summary["boxes"] for r in runs)
    assert all(case_of(r.folder)["output"] == case_of(runs[0].folder)["output"] for r in runs)
    assert run(case).summary["boxes"] != runs[0].summary["boxes"]
    assert run(runs[1].folder / "case.yaml").bits() == runs[1].bits()
    pictures = read_page("sweep/compare.html")["flow"]
    assert (len(pictures.all("img")), len(pictures.all(**{"class": "scale"}))) == (3, 1)

    sweep(case, PITCHES, out="ranks", ranks=2)
    assert sorted(Results(row["folder"]).summary["ranks"] for row in rows_of("ranks")) == [1, 1, 2]
    assert sweep(case, PITCHES, out="cores", threads=2).stdout.count("started on 1 thread") == 2
    assert bits_of("ranks") == bits_of("sweep") == bits_of("cores")
    assert not [*Path("ranks").glob(".*"), *Path("cores").glob(".*")]


def test_added_points_take_the_grid_of_those_that_have_run():
    sweep(WING, "--vary=attitude.pitch=0,20")
    before = times_written("sweep")
    assert "add --resume or --overwrite" in the_one_message(sweep(WING, PITCHES, status=2))
    assert "holds a comparison" in the_one_message(sweep(WING, "--vary=wind.speed=1,2", status=2))
    changed_case = sweep(WING, PITCHES, "--resume", "--set=wind.speed=2", status=2)
    assert "has changed in wind.speed" in the_one_message(changed_case)
    assert "different boxes" not in sweep(WING, "--vary=attitude.pitch=-5,0,20", "--resume").stdout
    assert before.items() < times_written("sweep").items()
    assert len({str(Results(row["folder"]).summary["boxes"]) for row in rows_of()}) == 1
    assert "different boxes" in sweep(WING, "--vary=attitude.pitch=0,60", "--resume").stdout


def test_a_shell_that_reaches_out_of_the_shared_box_is_no_other_grid():
    shell = {"skin": {"level": 0, "body": "wing", "distance": 0.9}}
    case = changed(WING, grid={"cell": 0.05, "levels": 3, "box_level": 1, "layers": 4, "refine": shell})
    printed = sweep(case, "--vary=attitude.pitch=0,20").stdout
    folders = [row["folder"] for row in rows_of()]
    level, pitched = (Results(folder).summary["boxes"][1] for folder in folders)
    assert level["max"] != pitched["max"]
    assert "different boxes" not in printed and "different grids" not in read_page("sweep/compare.html").text
    squall("report", "--baseline", *folders, "--out", "changes")
    assert "different grids" not in read_page("changes/compare.html").text


def test_rotors_in_one_envelope_may_still_have_different_boxes():
    fan = {"centre": [0, 0], "axis": [-1, 0], "diameter": 1, "thrust": 0.2}
    case = WING | {"bodies": {}, "rotors": {"fan": fan}}
    assert "different boxes" in sweep(case, "--vary=rotors.fan.diameter=1,1.4").stdout
    small, large = (case_of(row["folder"])["rotors"]["fan"]["envelope"] for row in rows_of())
    assert small == large


def test_points_that_reach_beyond_a_given_envelope_share_a_larger_one():
    sweep(str(run(WING).folder / "case.yaml"), "--vary=attitude.heave=0,0.15")
    low, high = (case_of(row["folder"])["bodies"]["wing"]["envelope"] for row in rows_of())
    assert low == high and (low["min"][1], low["max"][1]) == pytest.approx((-0.15, 0.3))


def test_lists_and_file_names_make_a_map():
    Path("cases").mkdir()
    for name, depth in (("a,b.stl", 0.3), ("bob's <b>.stl", 0.4)):
        write(Path("cases", name), box([-0.8, 0, -1], [0.8, depth, 1]))
    case = write_case(changed(WING, bodies={"wing": {"mesh": "absent.stl"}}), "cases/wing.yaml")
    meshes = """--vary=bodies.wing.mesh="a,b.stl", bob's <b>.stl"""
    printed = sweep(case, "--vary=bodies.wing.rotate=[0,0,-4],[0,0,2]", meshes, threads=2).stdout
    rows = rows_of()
    assert [(row["bodies.wing.rotate.z"], row["alpha"]) for row in rows] == [("-4", "4"), ("2", "-2")] * 2
    assert [row["bodies.wing.mesh"] for row in rows[::2]] == ['"a,b.stl"', "bob's <b>.stl"]
    assert [case_of(row["folder"])["bodies"]["wing"]["rotate"] for row in rows[:2]] == [[0, 0, -4], [0, 0, 2]]
    drag = read_page("sweep/compare.html")["map"].all("table")[0].rows()
    assert drag["bob's <b>.stl"] == [f"{float(row['cd']):.4f}" for row in rows[2:]]
    assert "refer to different areas" in printed


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "needs --vary"),
        (["--vary=wind.speed=1,,2"], "value 2 is empty"),
        (["--vary=wind.speed=1,2,1.0"], "1 is given twice"),
        (["--vary=bodies.wing.mesh=a,b,a"], "a is given twice"),
        (["--vary=wind.speed=1", "--vary=wind.speed=2"], "names wind.speed twice"),
        (["--vary=wind.speed=1,fast"], "at wind.speed=fast"),
        (
            [
                "--vary=bodies.wing.mesh=wedge.stl,none.stl",
                "--set=bodies.wing.mesh=x",
                "--set=bodies.wing.unit=mm",
            ],
            "none.stl: cannot open",
        ),
        (["--vary=output.probes.p=[2,2],[0,0]"], "at output.probes.p=[0,0]"),
        (["--vary=grid.cell=0.1,0.00001", "--set=grid.levels=1"], "too large for memory"),
        (
            [f"--vary={key}={','.join(map(str, range(1, 33)))}" for key in ("wind.speed", "start.seed")],
            "of 1000",
        ),
        (["--grid", "--set=bodies={}", "--set=grid.levels=1"], "has no body"),
    ],
)
def test_every_point_is_checked_before_any_runs(options, words):
    assert words in the_one_message(sweep(WING, *options, status=2))
    assert not Path("sweep").exists()


def test_only_a_like_flow_is_started_from(speeds):
    starts = {row["wind.speed"]: case_of(row["folder"])["start"].get("from") for row in rows_of(speeds)}
    source = str(speeds / "case_wind.speed=1.4.out")
    assert starts == {"1": source, "1.2": source, "1.4": None, "3": None}
    warm, cold = Results(speeds / "case_wind.speed=1.out").summary, run(POST).summary
    assert warm["forces"]["total"]["cd"]["mean"] == pytest.approx(
        cold["forces"]["total"]["cd"]["mean"], rel=0.02
    )
    assert warm["steps"] < cold["steps"]
    sweep(POST, "--vary=attitude.heave=0.1,0.11")
    assert not any("from" in case_of(row["folder"])["start"] for row in rows_of())


def test_an_added_point_never_starts_from_one_that_did_not_start_afresh(speeds):
    shutil.copytree(speeds, "sweep")
    sweep(POST, "--vary=wind.speed=0.9,1", "--resume")
    assert "from" not in case_of("sweep/case_wind.speed=0.9.out")["start"]


def test_a_stopped_sweep_resumes_to_the_same_bits_on_other_ranks(speeds):
    Path("sweep/case_wind.speed=1.2.out").mkdir(parents=True)
    Path("sweep/case_wind.speed=1.2.out/STOP").touch()
    assert "run again with --resume" in the_one_message(sweep(POST, SPEEDS, status=75))
    assert {row["wind.speed"]: row["status"] for row in rows_of()}.items() >= {"1.2": "stopped"}.items()
    sweep(POST, SPEEDS, "--resume", ranks=2)
    assert bits_of("sweep") == bits_of(speeds)


@pytest.mark.parametrize(
    ("ranks", "threads", "how"), [(2, 1, "STOP"), (1, 2, "SIGTERM"), (1, 1, "--wall-time"), (1, 2, "SIGKILL")]
)
def test_every_run_stops_with_the_sweep(ranks, threads, how):
    case = changed(WING, run={"steps": 10**9})
    more = ["--wall-time=0.5s"] if how == "--wall-time" else []
    options = arguments_for(case, "--vary=wind.speed=1,2,3,4", *more)
    process = launch(SQUALL, *options, ranks=ranks, env={"OMP_NUM_THREADS": str(threads)})
    wait_until(lambda: len([*Path("sweep").glob("*/case.yaml")]) == ranks * threads)
    if how == "STOP":
        assert "another run is writing" in the_one_message(sweep(case, "--vary=wind.speed=9", status=2))
        Path("sweep/STOP").touch()
    elif how.startswith("SIG"):
        os.kill(process.pid, getattr(signal, how))
    if how == "SIGKILL":
        finish(process, -signal.SIGKILL)
        sweep(case, "--vary=wind.speed=1,2,3,4", "--resume", "--set=run.steps=5")
        assert [row["steps"] for row in rows_of()] == ["5"] * 4
        return
    assert f"stopped by {how} with 4 of 4 runs to go" in the_one_message(finish(process, 75))
    assert [row["status"] for row in rows_of()] == ["stopped"] * ranks * threads
    assert len([*Path("sweep").glob("*/checkpoint.nc")]) == ranks * threads
    assert "have no results yet" in read_page("sweep/compare.html").text
    assert not Path("sweep/STOP").exists()


def test_overwriting_leaves_nothing_old_to_resume(speeds):
    shutil.copytree(speeds, "sweep")
    Path("sweep/STOP").touch()
    sweep(POST, SPEEDS, "--overwrite", status=75)
    assert not times_written("sweep") and not Path("sweep/compare.csv").exists()


@pytest.mark.parametrize("threads", [1, 2])
def test_a_point_that_diverges_is_marked_and_not_run_again(threads):
    case = changed(POST, tunnel={"faces": {"x": "periodic"}}) | {"run": {"steps": 300}}
    options = ["--vary=fluid.acceleration.x=900,0"]
    process = sweep(case, *options, status=3, threads=threads)
    assert "1 of 2 runs diverged" in the_one_message(process)
    assert "x=900: the flow diverged by step" in process.stdout
    assert [(row["status"], row["cd"] != "") for row in rows_of()] == [
        ("finished", True),
        ("diverged", False),
    ]
    before = times_written("sweep")
    sweep(case, *options, "--resume", status=3)
    assert times_written("sweep") == before


def test_a_diverged_point_runs_again_if_the_contents_of_a_file_have_changed():
    case = changed(POST, tunnel={"faces": {"x": "periodic"}}) | {"run": {"steps": 300}}
    case["bodies"] = {"post": {"mesh": "post.obj"}}
    options, digests = ["--vary=fluid.acceleration.x=900", "--resume"], set()
    for gap in (0.01, 0.2):  # which leaves the bounds, and so the resolved case, the same
        write("post.obj", box((0, -0.3, -1), (0.4 - gap, 0.3, 1)), box((0.4, -0.3, -1), (0.8, 0.3, 1)))
        sweep(case, *options, status=3)
        digests.add(Results(rows_of()[0]["folder"]).summary["meshes"]["post"])
    assert len(digests) == 2


@pytest.mark.parametrize(("ranks", "size", "team"), [(1, 16, 1), (2, 16, 1), (2, 216, 2)])
def test_each_gpu_takes_a_point_if_that_fits(ranks, size, team):
    """A GPU has 1.07 GB, and the larger cube takes 0.8 GB."""
    cube = {"min": [0, 0, 0], "max": [size] * 3, "faces": dict.fromkeys("xyz", "periodic")}
    case = {"wind": {"speed": 1}, "tunnel": cube, "grid": {"cell": 1}, "run": {"steps": 2}}
    case["output"] = {"fields": {}, "checkpoint": "never"}
    options = arguments_for(case, "--vary=wind.speed=1,2", "--backend=cuda")
    printed = squall(*options, ranks=ranks, env=stubs.cuda(gpus="90,90")).stdout
    assert [Results(row["folder"]).summary["ranks"] for row in rows_of()] == [team] * 2
    assert ranks > 1 or ("on GPU 0" in printed and "on GPU 1" in printed)
