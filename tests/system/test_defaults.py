"""Default settings give the right answer, or say before the run why they cannot."""

import json
import math
from pathlib import Path

import cases
import pytest
import yaml
from harness import changed, run, squall, the_one_message, write_case
from meshes import box, district, rod, wing, write
from pages import page_of

QUIET = {"fields": {}, "checkpoint": "never"}
DISC = {
    "fluid": {"reynolds": 20},
    "wind": {"speed": 1},
    "tunnel": {"min": [-4, -6], "max": [8, 6]},
    "grid": {"cell": 0.125, "levels": 3},
    "bodies": {"disc": {"cylinder": {"diameter": 1}}},
    "reference": {"length": 1},
    "model": {"mach": 0.2},
    "run": {"steps": 2},
    "output": QUIET,
}
AIR = {key: value for key, value in DISC.items() if key not in ("fluid", "reference")}


def only(case, **bodies):
    return case | {"bodies": bodies}


def drag(results, body=None):
    forces = results.summary["forces"]
    return (forces["bodies"][body] if body else forces["total"])["fx"]["mean"]


def said(summary, kind, words):
    return any(words in note for note in summary[kind])


def refusal(case):
    return the_one_message(squall("run", write_case(case), "--backend=cpu", status=2))


@pytest.mark.parametrize("side", [0, 1])
def test_a_face_stays_with_the_body_that_touches_it(side):
    low, high = (0, 8.3) if side == 0 else (-7.3, 1)
    block = only(changed(DISC, run={"time": 5}), block={"box": {"min": [0, 0], "max": [1, 1]}})
    block["run"].pop("steps")
    loose = run(changed(block, tunnel={"min": [-4, low], "max": [8, high]}), out="loose")
    fitted = changed(
        block, tunnel={"min": [-4, 0 if side == 0 else -7.5], "max": [8, 8.5 if side == 0 else 1]}
    )
    assert loose.summary["forces"] == run(fitted).summary["forces"]
    moved = f"moved the tunnel's y{'min' if side else 'max'} face"
    assert said(loose.summary, "notices", moved)
    assert moved in page_of("loose")["notices"].text


def test_a_body_between_two_faces_that_cannot_fit_is_refused():
    bar = only(changed(DISC, tunnel={"max": [8, 6.3]}), bar={"box": {"min": [0, -9], "max": [0.1, 9]}})
    assert "make the tunnel 12.5 m along y" in refusal(bar)


def test_a_centred_cylinder_sheds():
    """Williamson (1996) gives a Strouhal number of 0.184 at Re 150; blockage raises it."""
    case = changed(DISC, fluid={"reynolds": 150}) | {"run": {"time": 150, "average_from": 110}}
    assert run(case).summary["forces"]["total"]["strouhal"] == pytest.approx(0.19, rel=0.08)


@pytest.mark.parametrize("speed", [0.005, 30])
def test_the_reference_changes_only_coefficients(speed):
    case = changed(AIR, wind={"speed": speed}, run={"steps": 20})
    plain = run(case)
    scaled = run(changed(case, reference={"length": 0.01 if speed > 3 else 50, "area": 7}), out="scaled")
    assert scaled.summary["checksum"] == plain.summary["checksum"]
    assert list(scaled.column("forces.csv", "fx")) == list(plain.column("forces.csv", "fx"))
    assert scaled.summary["walls"] == ("modelled" if speed > 3 else "resolved")


def test_a_distant_body_leaves_the_walls_of_another_alone():
    """Neither can reach the other in the time, so only the choice of walls could change the force."""
    wide = changed(AIR, wind={"speed": 2}, tunnel={"max": [8, 90]}, grid={"levels": 1}, start="rest")
    wide = changed(wide, run={"steps": 300}, output={"every": 0.1})
    alone = drag(run(wide))
    twin = run(changed(wide, bodies={"twin": {"cylinder": {"diameter": 1, "centre": [5, 80]}}}))
    assert drag(twin, "disc") == alone
    large = run(changed(wide, bodies={"large": {"cylinder": {"diameter": 4, "centre": [2, 80]}}}))
    assert drag(large, "disc") == pytest.approx(alone, rel=0.01)


def test_a_well_resolved_body_keeps_its_no_slip_walls_beside_a_rough_one():
    wide = changed(DISC, fluid={"reynolds": 1000}, tunnel={"max": [8, 90]}, grid={"levels": 1}, start="rest")
    wide = changed(wide, run={"steps": 300}, output={"every": 0.1})
    rough = {"cylinder": {"diameter": 1, "centre": [5, 80]}, "roughness": 0.01}
    both = run(changed(wide, bodies={"rough": rough}), out="both")
    assert both.summary["walls"] == "modelled"
    assert drag(both, "disc") == pytest.approx(drag(run(wide)), rel=1e-4)


@pytest.mark.parametrize(
    ("rotate", "turntable", "length", "area"),
    [([0, 0, 90], 0, 3, 0.5), ([0, 3, -86], 0, 3, 0.5), ([0, 0, 45], 0, 1, 1.5), ([0, 0, 0], 90, 1, 1.5)]
    + [([90, 0, 0], 0, 1, 1.5), ([0, 0, 450], 30, 3, 0.5)],
)
def test_only_quarter_turns_count_in_the_reference(rotate, turntable, length, area):
    body = {"box": {"min": [-0.5, -1.5, 0], "max": [0.5, 1.5, 0.5]}, "rotate": rotate, "translate": [0, 0, 2]}
    tunnel = {"min": [-3, -3, 0], "max": [3, 3, 4], "turntable": turntable}
    case = only(AIR, body=body) | {"tunnel": tunnel, "grid": {"cell": 0.5}}
    assert run(case).summary["reference"] == {"length": length, "area": area, "speed": 1}


HALF = changed(DISC, tunnel={"min": [-4, 0], "faces": {"ymin": "symmetry"}}, run={"steps": 100})


def test_a_half_model_says_what_its_figures_cover():
    whole = run(changed(DISC, run={"steps": 100}, start="rest"), out="whole")
    process = squall("run", write_case(changed(HALF, start="rest")), "--backend=cpu", "--quiet")
    summary = json.loads(Path("case.out/summary.json").read_text())
    assert summary["forces"]["whole"] == {
        "copies": 2,
        "fx": pytest.approx(drag(whole), rel=1e-3),
        "fy": 0,
        "fz": 0,
    }
    assert "Means of the simulated half" in process.stdout
    assert "Lift  Cl    none on the whole body" in process.stdout
    assert "on the whole body" in page_of("case.out")["coefficients"].text
    assert not said(summary, "doubts", "reference.area")
    assert said(run(changed(HALF, reference={"area": 1})).summary, "doubts", "2 times too small")


def test_a_half_model_cannot_be_yawed():
    slab = {"box": {"min": [-0.5, -0.3], "max": [0.5, 0.3]}}
    assert "no mirror plane" in refusal(changed(only(HALF, slab=slab), tunnel={"turntable": 5}))
    assert "no mirror plane" in refusal(only(HALF, slab=slab | {"rotate": [0, 0, 5]}))
    diamond = {"box": {"min": [-0.5, -0.5], "max": [0.5, 0.5]}, "rotate": [0, 0, 45]}
    assert not said(run(only(HALF, diamond=diamond)).summary, "warnings", "mirror plane")


def test_plan_says_what_a_run_will():
    sunk = changed(DISC, tunnel={"min": [-4, 0.25], "max": [8.2, 6.25], "faces": {"ymin": "wall"}})
    planned = plan_of(sunk)
    summary = run(sunk).summary
    assert said(planned, "warnings", '75% of body "disc" along y')
    assert said(planned, "notices", "xmax face") and planned["notices"] == summary["notices"]
    assert said(planned, "doubts", "the cells are coarse") and set(planned["doubts"]) <= set(
        summary["doubts"]
    )


def plan_of(case):
    return json.loads(squall("plan", write_case(case), "--json", "--backend=cpu").stdout)


def in_air(mesh, low, high, cell, **faces):
    return {
        "wind": {"speed": 60},
        "tunnel": {"min": low, "max": high, "faces": faces},
        "grid": {"cell": cell},
        "bodies": {"it": {"mesh": write("it.obj", mesh)}},
        "run": {"steps": 1},
    }


def test_a_face_that_stays_is_not_said_to_have_moved():
    sunk = changed(DISC, tunnel={"min": [-4, -0.48], "max": [8, 6.3], "faces": {"ymin": "wall"}})
    planned = plan_of(sunk)
    assert said(planned, "notices", "ymax face") and not said(planned, "warnings", "moving the face")


def test_the_body_with_the_fewest_cells_is_named_beside_the_largest():
    sides = {"wing": (0, 1), "tail": (3, 3.5)}
    case = {
        "wind": {"speed": 10},
        "tunnel": {"min": [-4, -4, -4], "max": [8, 4, 4]},
        "grid": {"cell": 0.125},
        "run": {"steps": 1},
        "bodies": {
            name: {"box": {"min": [a, 0, 0], "max": [b, b - a, b - a]}} for name, (a, b) in sides.items()
        },
    }
    planned = plan_of(case)
    assert said(planned, "doubts", '"wing" is only 8 of') and said(planned, "doubts", '"tail" has only 4')


@pytest.mark.parametrize("outside", [[], box((20, 400, 0), (30, 410, 10))], ids=["alone", "one-outside"])
def test_buildings_on_a_slab_are_judged_by_their_own_size(outside):
    town = box((-30, -30, -1), (130, 130, 0.5)) + district(3, 40, 10, 15) + box((20, 20, 0), (30, 30, 110))
    case = in_air(town + outside, [-50, -50, 0], [200, 150, 200], 5, zmin="wall")
    assert said(plan_of(case), "doubts", "only 2 of them across")


def test_dihedral_does_not_hide_a_coarse_chord():
    case = in_air(wing(1.6, 0.2, rise=0.3), [-0.3, -0.9, -0.15], [0.6, 0.9, 0.45], 0.015)
    assert said(plan_of(case), "doubts", "13 of them long")


def test_a_wheel_is_not_judged_as_a_slender_body():
    case = in_air(rod((0, -0.1, 0), (0, 0.1, 0), 0.3), [-2, -1.5, -1.5], [3, 1.5, 1.5], 0.02)
    assert not said(plan_of(case), "doubts", "of them long")
    case["bodies"]["it"]["rotate"] = [90, 0, 0]  # flat, it is a wing
    assert said(plan_of(case), "doubts", "30 of them long")


@pytest.mark.parametrize(("area", "is_doubted"), [(0.4, True), (0.2, False)])
def test_a_half_wing_needs_half_the_planform(area, is_doubted):
    case = in_air(wing(2, 0.2), [-0.5, 0, -0.5], [1, 1.5, 0.5], 0.025, ymin="symmetry")
    assert (
        bool(said(plan_of(case | {"reference": {"area": area}}), "doubts", "2 times too small")) == is_doubted
    )


@pytest.mark.parametrize(("axis", "is_doubted"), [([0, 0, 1], True), ([0, 1, 0], False)])
def test_a_half_model_spins_only_about_the_normal_of_its_plane(axis, is_doubted):
    ball = {"sphere": {"diameter": 1}, "spin": {"centre": [0, 0, 0], "axis": axis, "radius": 1}}
    case = in_air([], [-2, 0, -2], [3, 2, 2], 0.25, ymin="symmetry") | {"bodies": {"ball": ball}}
    assert bool(said(plan_of(case), "doubts", "no mirror plane")) == is_doubted


@pytest.mark.parametrize(("centre", "is_round"), [([0, 0], True), ([0.3, 0], False)])
def test_a_spinning_cylinder_is_round_in_two_dimensions(centre, is_round):
    rotor = {"cylinder": {"diameter": 4}, "spin": {"centre": centre, "radius": 2, "moves": "surface"}}
    assert bool(said(plan_of(only(DISC, rotor=rotor)), "warnings", "not round")) != is_round


def test_a_planform_is_noticed_despite_dihedral():
    lying = only(DISC, wing={"mesh": write("wing.obj", wing(2, 1, rise=0.2))})
    assert said(run(lying).summary, "doubts", "planform")


def test_a_section_drawn_along_y_can_be_stood_up():
    lying = only(DISC, wing={"mesh": write("wing.obj", wing(2, 1))})
    assert said(run(lying).summary, "doubts", "planform")
    lying["bodies"]["wing"]["rotate"] = [-90, 0, -4]
    summary = run(lying).summary
    assert not said(summary, "warnings", "planform")
    assert summary["reference"]["area"] == pytest.approx(0.12, rel=0.01)


NACELLE = rod((0, 0, 0), (3, 0, 0), 0.45, 0.6, 0.55, 0.4, caps=False)


@pytest.mark.parametrize(
    ("mesh", "holes", "turntable", "is_open"),
    [
        (NACELLE, "auto", 0, True),
        (NACELLE, "auto", 70, True),
        (NACELLE, "close", 0, False),
        (rod((0, 0, 0), (3, 0, 0), 0.03, 0.6, 0.55, 0.4, caps=False), "auto", 0, False),
        (rod((0, 0, 0), (3, 0, 0), 0.03, 0.6, 0.55, 0.4, caps=False), "open", 0, True),
        (rod((1.5, -1.5, 0), (1.5, 1.5, 0), 0.5, caps=False), "auto", 50, False),
    ],
    ids=["nacelle", "yawed", "closed", "fuselage", "opened", "across"],
)
def test_a_tube_along_the_wind_is_open(mesh, holes, turntable, is_open):
    path = write("tube.obj", mesh)
    tunnel = {"min": [-1, -2, -1], "max": [4, 2, 1], "turntable": turntable}
    case = changed(only(cases.SPHERE, tube={"mesh": path, "holes": holes}), tunnel=tunnel, run={"steps": 1})
    summary = run(changed(case, reference={"centre": [1.5, 0, 0]}, output=QUIET)).summary
    assert (summary["fluid"]["cells"] == summary["cells"]) == is_open
    assert said(summary, "notices", "thin wall") == is_open
    if holes == "auto":
        assert json.loads(squall("mesh", path, "--json").stdout)["sheets"] == is_open


def test_mesh_says_which_sheets_a_floor_would_close():
    path = write("shed.obj", box((0, -0.6, 0), (1.2, 0.6, 0.3))[:4] + box((0, -0.6, 0), (1.2, 0.6, 0.3))[5:])
    report = json.loads(squall("mesh", path, "--json").stdout)
    assert report["sheets"] == report["closable_sheets"] == 1
    case = changed(only(cases.SPHERE, shed={"mesh": path}), run={"steps": 1})
    assert said(run(case).summary, "notices", "thin wall")
    assert not said(run(changed(case, tunnel={"min": [-1.75, -1.125, 0]})).summary, "notices", "thin wall")


@pytest.mark.parametrize(
    ("shape", "is_round"),
    [
        ({"mesh": "wheel.obj"}, True),
        ({"cylinder": {"diameter": 1.4, "axis": [1, 0, 0]}}, True),
        ({"sphere": {"diameter": 1}}, True),
        ({"mesh": "blades.obj"}, False),
        ({"box": {"min": [-0.5] * 3, "max": [0.5] * 3}}, False),
        ({"cylinder": {"diameter": 0.3, "length": 1.6}}, False),
        ({"sphere": {"diameter": 1, "centre": [0, 0.2, 0]}}, False),
    ],
)
def test_spin_turns_what_is_not_round(shape, is_round):
    write("wheel.obj", rod((0, 0, 0), (0.4, 0, 0), 0.7, 0.8, 0.7))
    write("blades.obj", box((0, -0.8, -0.1), (0.05, 0.8, 0.1)), box((0, -0.1, -0.8), (0.05, 0.1, 0.8)))
    spin = {"centre": [0, 0, 0], "axis": [1, 0, 0], "radius": 0.8}
    case = changed(only(cases.SPHERE, a=shape | {"spin": spin}), run={"steps": 1}, output=QUIET)
    results = run(case)
    assert f"moves: {'surface' if is_round else 'body'}" in (results.folder / "case.yaml").read_text()
    assert not said(results.summary, "doubts", "not round")
    summary = run(case, "--set=bodies.a.spin.moves=surface").summary
    assert said(summary, "doubts", "their forces are wrong") != is_round


@pytest.mark.parametrize(
    ("cell", "others", "headline"),
    [
        (0.05, {}, "Converged"),
        (0.1, {}, "Settled, but unreliable"),
        (0.05, {"post": {"cylinder": {"diameter": 0.4, "centre": [0, 1.2]}}}, "Settled, but unreliable"),
    ],
)
def test_the_verdict_covers_the_cells(cell, others, headline):
    case = changed(
        DISC, tunnel={"min": [-2, -2], "max": [3, 2]}, grid={"cell": cell, "levels": 1}, bodies=others
    )
    case = changed(case, fluid={"reynolds": 10}) | {"run": {"time": 24, "average_from": 18}}
    assert f"\n{headline}: see" in squall("run", write_case(case), "--backend=cpu", "--quiet").stdout
    assert page_of("case.out")["verdict"].all("h2")[0].text == headline


@pytest.mark.parametrize(
    ("speed", "across", "cells"),
    [(0.3, 32, 5 * 32 / math.sqrt(0.3 * 0.2 / 1.516e-5)), (1, 100, None), (14, 100, None)],
)
def test_a_laminar_layer_needs_cells_of_its_own(speed, across, cells):
    """At 14 m/s the wall model supplies it."""
    section = {"mesh": write("wing.obj", wing(1, 0.2)), "rotate": [-90, 0, -4]}
    case = only(changed(AIR, wind={"speed": speed}, grid={"cell": 0.2 / across, "levels": 7}), wing=section)
    doubts = [doubt for doubt in run(case).summary["doubts"] if "boundary layer" in doubt]
    assert [f"it is {cells:.2g} of them thick" in doubt for doubt in doubts] == ([True] if cells else [])


def test_two_designs_are_named_by_folder_and_brought_onto_one_grid():
    def compare(grid):
        for name, length in (("short", 1), ("long", 3)):
            body = {"mesh": write(f"{name}.obj", box((0, -0.5, 0), (length, 0.5, 1)))}
            run(
                changed(only(DISC, car=body), tunnel={"min": [-16, -16], "max": [24, 16]}, grid=grid),
                out=name,
            )
        squall("report", "short", "long")
        return Path("compare.html").read_text(encoding="utf-8")

    page = compare({})
    assert "CRC" not in page + Path("compare.csv").read_text() and "different grids" in page
    assert "different grids" not in compare(yaml.safe_load(page.split("<pre>")[1].split("</pre>")[0]))


def disc_with(keys):
    return {"disc": DISC["bodies"]["disc"] | keys}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"bodies": disc_with({"roughness": 1e-3}), "model": {"walls": "resolved"}}, "cannot be rough"),
        ({"bodies": disc_with({"roughness": 1e-3}), "model": {"walls": "frictionless"}}, "cannot be rough"),
        ({"bodies": disc_with({"roughness": 1e-3, "transition": 1e5})}, "no laminar part"),
        ({"bodies": disc_with({"roughness": -1e-3})}, "bodies.disc.roughness"),
        ({"bodies": disc_with({"roughness": 3})}, "a tenth of the body's length"),
        ({"tunnel": {"roughness": 1e-3}}, "no floor"),
        ({"tunnel": {"roughness": 50, "faces": {"ymin": "wall"}}}, "a tenth of the tunnel's height"),
    ],
)
def test_roughness_that_makes_no_sense_is_refused(changes, words):
    assert words in refusal(changed(DISC, **changes))


def test_the_summary_tells_of_rough_and_frictionless_walls():
    short = changed(AIR, wind={"speed": 2}, run={"steps": 2})
    rough = run(changed(short, bodies=disc_with({"roughness": 1e-3}))).summary
    assert (rough["walls"], rough["roughness"]) == ("modelled", {"floor": 0, "bodies": {"disc": 1e-3}})
    assert run(changed(short, model={"walls": "frictionless"}), out="free").summary["walls"] == "frictionless"
