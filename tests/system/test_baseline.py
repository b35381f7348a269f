"""squall report --baseline, and the envelopes that let designs share a grid."""

import csv
import json
import re
import shutil
from pathlib import Path

import meshes
import numpy as np
import pytest
import yaml
from harness import Results, changed, resume, run, squall, the_one_message, write_case
from pages import pixels_of, read_page
from test_coefficients import write_parts

LEAD = meshes.box((0, -0.2, -1), (0.4, 0.2, 1))
CASE = {
    "fluid": {"kinematic_viscosity": 0.04},
    "wind": {"speed": 2},
    "tunnel": {"min": [-1.6, -1.6], "max": [4.8, 1.6]},
    "grid": {"cell": 0.05, "levels": 2, "margin": 1.5, "wake": 2, "layers": 8},
    "reference": {"axles": [0, 1.7]},
    "model": {"mach": 0.25},
    "run": {"time": 16, "average_from": 12},
}
SHORT = ["--set", "run.time=0.05", "--set", "run.average_from=0"]


def trail(top):
    return meshes.box((1.3, -0.2, -1), (1.7, top, 1))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """B has a taller rear block, and ran from A's resolved case. C is B from a case of its own."""
    folder = tmp_path_factory.mktemp("study")
    for name, top, out in (("a", 0.2, "A.out"), ("b", 0.38, "C.out")):
        mesh = write_parts(folder / f"{name}.obj", lead=LEAD, trail=trail(top))
        run(
            write_case(CASE | {"bodies": {"pair": {"mesh": mesh}}}, folder / f"{name}.yaml"), out=folder / out
        )
    run(folder / "A.out/case.yaml", "--set", "bodies.pair.mesh=../b.obj", out=folder / "B.out")
    return folder


def compare(baseline, *designs):
    process = squall("report", "--baseline", baseline, *designs, "--out", "changes", "--quiet")
    return read_page("changes/compare.html"), process.stdout


def table(name):
    with open(Path("changes", name), newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def points_of(figure):
    """The values at a chart's circles, from the places of two of its labels."""
    labels = figure.all("text", **{"class": "y"})[:2]
    places, values = (
        [float(text) for text in column]
        for column in zip(*[(label.attributes["y"][:-1], label.text) for label in labels], strict=True)
    )
    return np.polyval(
        np.polyfit(places, values, 1), [float(dot.attributes["cy"][:-1]) for dot in figure.all("circle")]
    )


def edited(source, target, edit):
    shutil.copytree(source, target)
    summary = json.loads(Path(target, "summary.json").read_text())
    edit(summary)
    Path(target, "summary.json").write_text(json.dumps(summary))
    return target


def test_a_design_run_from_the_baselines_case_shares_its_grid(study):
    a, b, c = (Results(study / f"{name}.out") for name in "ABC")
    corners = [[(box["min"], box["max"]) for box in each.summary["boxes"]] for each in (a, b, c)]
    assert corners[0] == corners[1] != corners[2]
    assert a.summary["reference"] == b.summary["reference"] != c.summary["reference"]
    assert np.array_equal(a.fields("mean-xy.nc")["y"], b.fields("mean-xy.nc")["y"])


def test_changes_in_total_by_part_and_along_the_body(study):
    page, digest = compare(study / "A.out", study / "B.out")
    before, after = (Results(study / name).summary["forces"] for name in ("A.out", "B.out"))
    baseline, design = table("compare.csv")
    assert baseline["cd_change"] == ""
    for key in ("cd", "cl", "cmz", "cl_front", "cl_rear", "cda", "lift_over_drag"):
        a, b = before["total"][key], after["total"][key]
        assert float(design[f"{key}_change"]) == pytest.approx(b["mean"] - a["mean"])
        assert float(design[f"{key}_change_error"]) == pytest.approx(np.hypot(a["error"], b["error"]))
    assert (design["cd_verdict"], design["cd_caveat"], design["cs_verdict"]) == ("real", "", "noise")
    change = float(design["cd_change"])
    assert digest.startswith(f"B.out: cd {change:+.4f}") and "(real)" in digest
    assert f"; cl_rear {float(design['cl_rear_change']):+.4f}" in digest
    newtons = re.search(r"from (\S+) to (\S+) N/m", page["coefficients"].text).groups()
    assert list(map(float, newtons)) == pytest.approx(
        [forces["total"]["fx"]["mean"] for forces in (before, after)], rel=1e-3
    )
    assert page.all("h1")[0].text == "B.out against A.out"
    assert "different grids" not in page.text and "CRC" not in page.text
    assert page["differences"].rows()["bodies.pair.mesh"] == ["a.obj", "b.obj", "design"]

    parts = table("compare-parts.csv")
    assert [row["part"] for row in parts] == ["trail", "lead"]
    assert sum(float(row["cd_change"]) for row in parts) == pytest.approx(change)
    along = points_of(page["along"].all("figure")[0])
    assert along[[0, len(along) // 2, -1]] == pytest.approx(
        [0, float(parts[1]["cd_change"]), change], abs=2e-3
    )


def test_other_grids_and_areas_are_named_and_the_envelopes_mend_the_grid(study):
    page, digest = compare(study / "A.out", study / "C.out")
    design = table("compare.csv")[1]
    assert (design["cd_caveat"], design["cda_caveat"]) == ("reference", "grid")
    assert digest.startswith("C.out: cda +") and "unless due to the grid" in digest
    assert "different grids" in page.text and "own reference area" in page.text
    total = sum(float(row["cd_change"]) for row in table("compare-parts.csv"))
    assert total * 0.4 == pytest.approx(float(design["cda_change"]), rel=1e-3)

    envelope = yaml.safe_load(page.all("pre")[0].text)["pair"]["envelope"]
    for name in "ab":
        run(study / f"{name}.yaml", "--set", f"bodies.pair.envelope={envelope}", *SHORT, out=name)
    page, _ = compare("a", "b")
    assert "different grids" not in page.text
    assert table("compare.csv")[1]["cda_verdict"] != "real"  # they are far too short


def test_other_conditions_are_named(study):
    run(study / "A.out/case.yaml", "--set", "tunnel.faces.ymin=wall", *SHORT, out="floor")
    page, _ = compare(study / "A.out", "floor")
    assert table("compare.csv")[1]["cd_caveat"] == "conditions"
    assert "could explain the changes: tunnel.faces.ymin" in page.text


def test_a_half_model_is_compared_as_a_whole_body():
    whole = CASE | {
        "grid": {"cell": 0.1},
        "bodies": {"block": {"box": {"min": [0, -0.3], "max": [0.4, 0.3]}}},
        "start": {"flow": "rest", "noise": 0},
        "run": {"steps": 200},
    }
    run(whole, out="whole")
    half = run(changed(whole, tunnel={"min": [-1.6, 0], "faces": {"ymin": "symmetry"}}), out="half")
    assert abs(half.summary["forces"]["total"]["cl"]["mean"]) > 0.1
    compare("whole", "half")
    baseline, design = table("compare.csv")
    assert float(design["cda"]) == pytest.approx(float(baseline["cda"]), rel=0.05)
    assert [float(design[key]) for key in ("cl", "cla", "cmz", "cl_front")] == [0] * 4
    shutil.copytree("half", "running", ignore=shutil.ignore_patterns("summary.json"))
    compare("half", "running")
    design = table("compare.csv")[1]
    assert [float(design[f"{key}_change"]) for key in ("cda", "cl")] == pytest.approx([0, 0], abs=1e-6)


def test_a_half_model_keeps_its_lift_under_a_roof_of_symmetry():
    faces = {"ymin": "symmetry", "zmin": "wall", "zmax": "symmetry"}
    case = CASE | {
        "tunnel": {"min": [-1, 0, 0], "max": [2, 1, 1], "faces": faces},
        "grid": {"cell": 0.1},
        "bodies": {"block": {"box": {"min": [0, -0.3, 0.1], "max": [0.4, 0.3, 0.4]}}},
        "run": {"steps": 20},
    }
    total = run(case, out="half").summary["forces"]["total"]
    compare("half", "half")
    row = table("compare.csv")[0]
    for key in ("cl", "cmy", "cl_front"):
        assert float(row[key]) == total[key]["mean"] != 0
    assert [float(row[key]) for key in ("cs", "cmx", "cmz")] == [0] * 3


def test_a_ripple_in_the_drag_does_not_hide_the_lifts_drift_from_their_ratio(study):
    shutil.copytree(study / "A.out", "running", ignore=shutil.ignore_patterns("summary.json"))
    rows = Results(study / "A.out").rows("forces.csv")
    for row in rows:
        time = float(row["time"])
        row.update(cd=1 + 0.02 * np.sin(10 * np.pi * time), cl=4 + 0.02 * (time - 14))
    with open("running/forces.csv", "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    compare(study / "A.out", "running")
    row = table("compare.csv")[1]
    assert float(row["cd_error"]) < 0.1 * float(row["cl_error"]) / 4
    assert float(row["lift_over_drag_error"]) == pytest.approx(float(row["cl_error"]), rel=0.1)


def test_a_mistaken_name_in_an_override_is_pointed_out(study):
    for name, is_new in (("pair", False), ("car", True)):
        plan = squall("plan", study / "A.out/case.yaml", "--set", f"bodies.{name}.mesh=../b.obj")
        assert ('adds "car" to the bodies, which also have "pair"' in plan.stdout + plan.stderr) == is_new


def test_a_body_far_from_its_envelope_gets_boxes_of_its_own(study):
    moved = ["--set", "bodies.pair.translate=[1.2, 0]", *SHORT]
    results = run(study / "A.out/case.yaml", *moved)
    assert any("far beyond its envelope" in text for text in results.summary["notices"])
    resume(study / "A.out/case.yaml", *moved, "--set", "run.time=0.1", out=results.folder)
    assert results.summary["boxes"] == run(study / "a.yaml", *moved, out="own").summary["boxes"]


def test_a_larger_body_keeps_its_wake_and_margin_in_an_old_envelope(study):
    """It is twice as wide, and still within half a width of the envelope."""
    mesh = meshes.write("wide.obj", meshes.box((0, -0.4, -1), (1.9, 0.4, 1)))
    changes = [f"bodies.pair.mesh={Path(mesh).resolve()}", "tunnel.max.y=3.2"]
    results = run(study / "A.out/case.yaml", *(f"--set={change}" for change in changes), *SHORT)
    assert not any("envelope" in text for text in results.summary["notices"])
    finest = results.summary["boxes"][-1]
    assert finest["max"][0] == pytest.approx(1.9 + 2 / 3 * 2 * 0.8, abs=0.1)
    assert finest["max"][1] == pytest.approx(0.4 + 1 / 2 * 1.5 * 0.8, abs=0.01)


def test_an_envelope_needs_its_corners_in_order(study):
    process = squall("plan", study / "A.out/case.yaml", "--set", "bodies.pair.envelope.min.y=1", status=2)
    assert "bodies.pair.envelope: min is above max along y" in the_one_message(process)


@pytest.mark.parametrize(("intervals", "verdict"), [(0.95, "noise"), (1.05, "real")])
def test_a_change_is_real_beyond_its_interval(study, intervals, verdict):
    def set_drag(mean, error):
        return lambda summary: summary["forces"]["total"]["cd"].update(mean=mean, error=error)

    compare(
        edited(study / "A.out", "a", set_drag(2, 0.03)),
        edited(study / "A.out", "b", set_drag(2 - 0.05 * intervals, 0.04)),
    )
    assert table("compare.csv")[1]["cd_verdict"] == verdict


@pytest.mark.parametrize(("intervals", "verdict"), [(4.8, "unsettled"), (5.2, "real")])
def test_a_change_must_stand_out_from_a_drift(study, intervals, verdict):
    run(
        study / "A.out/case.yaml",
        "--set",
        "run.time=1.5",
        "--set",
        "run.average_from=0.3",
        "--set",
        "start=rest",
        out="a",
    )

    def shift_drag(summary):
        drag = summary["forces"]["total"]["cd"]
        drag["mean"] += intervals * np.sqrt(2) * drag["error"]

    compare("a", edited("a", "b", shift_drag))
    design = table("compare.csv")[1]
    assert (design["verdict"], design["cd_verdict"]) == ("drifting", verdict)


def test_the_change_in_cp_finds_a_moved_body_and_other_triangles():
    """Between periodic sides the flow moves with the body, so only the pressure's zero changes."""
    disc = {"mesh": meshes.write("coarse.obj", meshes.rod((0, 0, -1), (0, 0, 1), 0.3, sides=96))}
    case = {
        "fluid": {"kinematic_viscosity": 0.05},
        "wind": {"speed": 1},
        "tunnel": {"min": [-1, -1], "max": [2, 1], "faces": {"y": "periodic"}},
        "grid": {"cell": 0.05},
        "bodies": {"disc": disc},
        "run": {"steps": 1000},
        "output": {"probes": {"tap": [-0.8, 0.5]}},
    }
    shift = -run(case, out="a").summary["probes"]["tap"]["p"]["mean"] / (0.5 * 1.204)
    run(
        changed(case, bodies={"disc": disc | {"translate": [0, 0.4]}}, reference={"pressure": [-0.8, 0.9]}),
        out="moved",
    )
    fine = {"mesh": meshes.write("fine.obj", meshes.rod((0, 0, -1), (0, 0, 1), 0.3, sides=131))}
    run(changed(case, bodies={"disc": fine}, reference={"pressure": [-0.8, 0.5]}), out="other")
    for design, tolerance in (("moved", 0.01), ("other", 0.1)):
        change, own = compare("a", design)[0]["surface"].all("figure")
        assert len(points_of(change)) > 90 and np.ptp(points_of(own)) > 2
        assert points_of(change) == pytest.approx(shift, abs=tolerance)


def test_pictures_share_planes_and_scales_and_show_what_is_new():
    body = meshes.box((0, -0.3, -0.2), (0.6, 0.3, 0.2))
    case = {
        "fluid": {"kinematic_viscosity": 0.05},
        "wind": {"speed": 1},
        "tunnel": {"min": [-0.8, -0.8, -0.8], "max": [1.6, 0.8, 1.2]},
        "grid": {"cell": 0.1},
        "reference": {"area": 1},
        "run": {"steps": 60},
    }
    hostile = "<b>&=b"
    run(case | {"bodies": {"car": {"mesh": write_parts("a.obj", body=body)}}}, out="a")
    mesh = write_parts("b.obj", **{"body": body, "<i>wing": meshes.box((0.3, -0.3, 0.6), (0.6, 0.3, 0.8))})
    run(case | {"bodies": {"car": {"mesh": mesh}}}, out=hostile)
    shutil.copytree("a", "twin")
    page, _ = compare("a", "a", hostile, "twin")
    assert list(page["overview"].rows()) == ["Design", hostile, "twin"]
    assert page["parts"].rows()["<i>wing added"]

    def colourful(image):
        pixels = pixels_of(image).astype(int)
        return (np.ptp(pixels[pixels[..., 3] == 255][:, :3], axis=1) > 25).mean()

    def charcoal(image):
        pixels = pixels_of(image).astype(int)
        return (pixels[pixels[..., 3] == 255][:, :3].max(axis=1) < 100).mean()

    design, twin = page["surface"].all("img", alt="From above")
    assert charcoal(design) == pytest.approx(0.5, abs=0.05) and colourful(design) > 0.1
    assert charcoal(twin) == colourful(twin) == 0
    figures = page["flow"].all("figure")
    assert len(figures) == 2 * (3 + 2 + 2)
    assert len({figure.all("small")[0].text for figure in figures}) == 2
    assert (
        len(
            {
                (figure.all("small")[0].text, figure.all("div", **{"class": "scale"})[0].text)
                for figure in figures
            }
        )
        == 6
    )


def test_an_earlier_releases_folder_and_a_running_one_are_compared_whole(study):
    def strip(summary):
        del summary["bounds"], summary["forces"]["along"], summary["forces"]["bodies"]["pair"]["parts"]
        for key in (
            "cda",
            "cla",
            "lift_over_drag",
            "centre_of_pressure",
            "cl_front",
            "cl_rear",
            "front_share",
        ):
            del summary["forces"]["total"][key]

    shutil.copytree(study / "B.out", "running", ignore=shutil.ignore_patterns("summary.json"))
    shutil.copytree(study / "C.out", "elsewhere", ignore=shutil.ignore_patterns("summary.json"))
    compare(study / "A.out", "running", "elsewhere")
    assert [row["cda_caveat"] for row in table("compare.csv")[1:]] == ["", "grid"]
    page, _ = compare(edited(study / "A.out", "old", strip), study / "B.out", "running")
    assert "no forces by part" in page.text and not page.all(id="along")
    before, after = (Results(study / name).summary["forces"]["total"] for name in ("A.out", "B.out"))
    for row in table("compare.csv")[1:]:
        for key in ("cda", "lift_over_drag"):
            assert float(row[f"{key}_change"]) == pytest.approx(
                after[key]["mean"] - before[key]["mean"], rel=1e-3
            )
    assert [(row["body"], row["part"]) for row in table("compare-parts.csv")] == [("pair", "")] * 2


def test_a_diverged_design_is_listed_but_cannot_be_the_baseline(study):
    broken = edited(study / "B.out", "broken", lambda summary: summary.update(status="diverged"))
    page, digest = compare(study / "A.out", broken)
    assert "broken diverged" in page.text and digest.startswith("broken: diverged")
    assert table("compare.csv")[1]["cd_change"] == ""
    process = squall("report", "--baseline", broken, study / "A.out", status=2)
    assert "cannot be the baseline" in the_one_message(process)


def test_rotors_alone_are_compared_by_thrust_and_power():
    case = {key: CASE[key] for key in ("fluid", "wind", "tunnel")}
    case |= {"grid": {"cell": 0.1}, "run": {"time": 8, "average_from": 6}}
    powers = []
    for name, thrust in (("A", 0.5), ("B", 0.75)):
        fan = {"centre": [0, 0], "axis": [-1, 0], "diameter": 1, "thrust": thrust}
        powers.append(
            run(case | {"rotors": {"fan": fan}}, out=name).summary["rotors"]["fan"]["power"]["mean"]
        )
    page, printed = compare("A", "B")
    row = table("compare.csv")[1]
    assert float(row["thrust_change"]) == pytest.approx(0.25, rel=1e-4) and row["cd"] == ""
    assert float(row["power_change"]) == pytest.approx(powers[1] - powers[0])
    assert printed.startswith("B: thrust +0.2500") and "Power of the rotors" in page.text


def test_a_plain_comparison_removes_only_our_table_of_parts(study):
    compare(study / "A.out", study / "B.out")
    plain = ["report", study / "A.out", study / "B.out", "--out", "changes"]
    squall(*plain)
    assert sorted(path.name for path in Path("changes").iterdir()) == ["compare.csv", "compare.html"]
    Path("changes/compare-parts.csv").write_text("mine\n")
    squall(*plain)
    assert Path("changes/compare-parts.csv").read_text() == "mine\n"


def test_refusals_write_nothing(study):
    run(
        {key: CASE[key] for key in ("wind", "tunnel")} | {"grid": {"cell": 0.4}, "run": {"steps": 1}},
        out="empty",
    )
    Path("compare-parts.csv").write_text("mine\n")
    for arguments, cause in (
        (["missing", study / "B.out", "--out", "changes"], "missing: cannot open"),
        ([study / "A.out", "empty", "--out", "changes"], "no bodies"),
        ([study / "A.out", study / "B.out", "--rose", "rose.csv"], "give one of them"),
        ([study / "A.out", study / "B.out"], "Squall did not write this file"),
    ):
        assert cause in the_one_message(squall("report", "--baseline", *arguments, status=2))
    assert not Path("changes").exists() and not Path("compare.html").exists()
    assert Path("compare-parts.csv").read_text() == "mine\n"
