"""The wall model against the log law, geometry and the no-slip wall."""

import json
import math
import sys

import cases
import numpy as np
import pytest
from coarse import CoarseTunnel, aerofoils, channels, hump, surfaces
from harness import SOURCE, Results, changed, execute, resume, run, squall, write_case


@pytest.mark.parametrize(("viscosity", "floor"), [(1e-3, 1.0), (1e-5, 0.7), (1e-5, 1.3)])
def test_flow_under_a_belt_follows_the_log_law(viscosity, floor):
    """The stress is the same at every height, and the drag of the floor gives it. With no eddies to carry a
    share of that stress, the speed comes out up to 7% above the law's."""
    case = {
        "wind": {"speed": 1},
        "fluid": {"kinematic_viscosity": viscosity / 4, "density": 1},
        "tunnel": {
            "min": [0, 0],
            "max": [4, 9],
            "faces": {"x": "periodic", "ymin": "wall", "ymax": {"moving": [2, 0]}},
        },
        "grid": {"cell": 1},
        "bodies": {"floor": {"box": {"min": [-9, -1], "max": [9, floor]}}},
        "run": {"steps": 20000},
        "output": {"every": 100},
    }
    results = run(case)
    friction = math.sqrt(results.summary["forces"]["total"]["fx"]["last"] / 4)
    mean_friction = math.sqrt(results.summary["forces"]["total"]["fx"]["mean"] / 4)
    surface = surfaces.surface_of(results)
    assert surface.y_plus == pytest.approx(mean_friction / 2 / (viscosity / 4), rel=0.05)
    assert np.sqrt(surface.cf[:, 0] / 2) == pytest.approx(mean_friction, rel=0.02)
    fields = results.fields()
    law = math.log(2 * friction / (viscosity / 4)) / 0.41 + 5.2
    assert np.interp(floor + 2, fields["y"], fields["ux"][0, :, 0]) / friction == pytest.approx(law, rel=0.08)


def test_a_channel_carries_as_much_at_any_slope():
    tunnel = CoarseTunnel({})
    level, *sloping = (channels.channel(tunnel, cells=4, slope=slope)["bulk"] for slope in (0, 0.25, 1))
    assert sloping == pytest.approx([level] * 2, rel=0.06)
    for results in tunnel.runs[1::2]:
        surface, force = surfaces.surface_of(results), results.summary["forces"]["total"]
        stress = math.hypot(force["fx"]["mean"], force["fy"]["mean"]) / surface.area.sum()
        assert surface.area @ surface.wetted > 0.95 * surface.area.sum()
        wet = surface.y_plus[surface.wetted > 0]
        assert wet == pytest.approx(2000 / 8 * math.sqrt(stress / results.density), rel=0.15)


@pytest.mark.parametrize("cell", [0.01, 0.005])
def test_it_gives_a_resolved_layer_its_no_slip_drag(cell):
    tunnel = CoarseTunnel(
        {"grid.cell": cell, "model.walls": "modelled", "run": {"time": 8, "average_from": 7}}
    )
    assert tunnel.run("turek-2d1").total("cd", "mean") == pytest.approx(5.57954, rel=0.02)


@pytest.mark.parametrize(
    ("reynolds", "cell", "walls", "y_plus"),
    [
        (1.9e5, 1 / 8, "modelled", "598"),
        (2.1e5, 1 / 8, "modelled", "654"),
        (1e4, 1 / 64, "modelled", "5.3"),
        (1e4, 1 / 72, "resolved", "4.7"),
    ],
)
def test_auto_says_what_it_chose(reynolds, cell, walls, y_plus):
    """y+ = Re sqrt(Cf / 2) cell / 2 L, with Cf = 0.0576 Re^(-1/5)."""
    case = {
        "fluid": {"reynolds": reynolds},
        "wind": {"speed": 1},
        "tunnel": {"min": [-1, -0.25], "max": [2, 0.25]},
        "grid": {"cell": cell},
        "bodies": {"plate": {"box": {"min": [0, -0.05], "max": [1, 0.08]}}},
        "reference": {"length": 1},
        "run": {"steps": 1},
        "output": {"fields": {}, "checkpoint": "never"},
    }
    said = squall("run", write_case(case), "--backend", "cpu", "--out", "out").stdout
    with open("out/summary.json", encoding="utf-8") as text:
        summary = json.load(text)
    assert f"Walls are {walls}; y+ is about {y_plus}" in said
    assert summary["walls"] == walls
    assert summary["y_plus_estimate"] == pytest.approx(float(y_plus), rel=0.01)


def test_a_resumed_run_keeps_its_walls():
    resolved = changed(cases.TINY, fluid={"kinematic_viscosity": 1e-5}, model={"walls": "resolved"})
    run(changed(resolved, run={"steps": 10}), out="legs")
    resume(changed(resolved, model={"walls": "auto"}), out="legs")
    resumed = Results("legs").summary
    assert resumed["y_plus_estimate"] > 10
    assert (resumed["walls"], resumed["checksum"]) == ("resolved", run(resolved).summary["checksum"])


def test_what_a_periodic_face_cuts_off_is_no_wall():
    def drag(start):
        block = {"block": {"box": {"min": [start, 7.3], "max": [5.2, 10.4]}}}
        case = changed(cases.RIBBED, grid={"levels": 1}, model={"precision": 64}) | {"bodies": block}
        return run(case, out=f"from{start}").summary["forces"]["total"]["fx"]["last"]

    assert drag(-10) == pytest.approx(drag(-3), rel=1e-6)
    assert drag(-3) == pytest.approx(drag(0), rel=0.05)


@pytest.mark.parametrize("walls", ["resolved", "modelled"])
def test_a_body_does_not_notice_where_the_periodic_faces_are(walls):
    """The first tunnel ends a fifth of a cell from the roller, so links and the layer cross its face."""

    def outcome(start):
        tunnel = {"min": [start, 0], "max": [start + 24, 40]}
        changes = {"tunnel": tunnel, "grid": {"levels": 1}, "model": {"precision": 64, "walls": walls}}
        case = changed(cases.RIBBED, **changes, start={"noise": 0}) | {"bodies": {"roller": cases.ROLLER}}
        summary = run(case, out=f"from{start}").summary
        loads = [summary["forces"]["total"][key]["last"] for key in ("fx", "fy", "mz")]
        return [*loads, summary["surface"]["bodies"]["roller"]["cd_friction"]]

    assert outcome(0) == pytest.approx(outcome(10), rel=1e-4)


def nose_drag(offset, cells=12):
    """Of a long slab with a round nose, in a duct. The offset thickens it by a share of a cell."""
    lift = offset / cells
    case = {
        "fluid": {"reynolds": 3e5},
        "wind": {"speed": 1},
        "tunnel": {"min": [-3, 0], "max": [2, 4], "faces": {"ymin": "symmetry"}},
        "grid": {"cell": 1 / cells},
        "bodies": {
            "nose": {"cylinder": {"centre": [0, lift], "diameter": 2}},
            "slab": {"box": {"min": [0, -1], "max": [9, 1 + lift - 1e-4]}},
        },
        "reference": {"length": 1, "area": 1},
        "model": {"mach": 0.17},
        "run": {"time": 16, "average_from": 12},
    }
    return run(case, out=f"nose{offset}").summary["forces"]["total"]["cd"]["mean"]


def test_drag_does_not_jump_when_a_face_passes_a_row_of_cells():
    """Suction on one more row of the staircase must not count as thrust."""
    assert nose_drag(0.52) == pytest.approx(nose_drag(0.48), rel=0.08)


@pytest.mark.parametrize(
    ("shift", "thickness", "degrees"), [(0, 0, 0), (0.5, 0, 0), (0.1, 0.2, 0), (0.4, 0, 2)]
)
def test_the_ends_of_a_thin_plate_let_the_wind_past(shift, thickness, degrees):
    """At Re 2 million a turbulent plate's friction is 0.0081, and thin aerofoils lift 2 pi a radian.
    On these 32 cells, the layer is under a cell thick, which costs it up to a quarter of that friction.
    Ends that acted as a cell's thickness would double the drag."""
    plate = {"box": {"min": [0, 0], "max": [1, thickness / 32]}, "rotate": [0, 0, -degrees]}
    case = {
        "fluid": {"reynolds": 2e6},
        "wind": {"speed": 1},
        "tunnel": {"min": [-2, -2], "max": [4, 2]},
        "grid": {"cell": 1 / 32, "levels": 3},
        "bodies": {"plate": plate | {"translate": [0, shift / 32]}},
        "reference": {"length": 1, "area": 1},
        "model": {"mach": 0.2},
        "run": {"time": 16, "average_from": 14},
        "output": {"fields": {}, "checkpoint": "never"},
    }
    total = run(case).summary["forces"]["total"]
    lift = 2 * np.pi * np.radians(degrees)
    assert total["cl"]["mean"] == pytest.approx(lift, abs=0.015)
    # Without suction at its sharp nose, the lift leans back with the plate.
    assert 0.75 * 0.0081 < total["cd"]["mean"] < 1.1 * 0.0081 + lift * np.radians(degrees)


def strut(transition, body):
    """On 16 cells a metre, which is Re 50,000."""
    case = {
        "fluid": {"reynolds": 1e6},
        "wind": {"speed": 1},
        "tunnel": {"min": [-6, -8], "max": [12, 8]},
        "grid": {"cell": 1 / 16, "levels": 3},
        "bodies": {"strut": body},
        "reference": {"length": 20, "area": 1},
        "model": {"mach": 0.2, "walls": "modelled", "transition": transition},
        "start": {"flow": "wind", "noise": 0.01},
        "run": {"time": 60 if "cylinder" in body else 1},
    }
    return run(case, out=f"strut-{transition}").summary


def test_a_strut_separates_as_a_laminar_one_does():
    """Below the drag crisis a cylinder's Cd is 1.2, which two dimensions overstate; beyond it, under 0.7."""
    post = {"cylinder": {"centre": [0, 0.01], "diameter": 1}}
    assert 1.1 < strut(3e5, post)["forces"]["total"]["cd"]["mean"] < 1.7
    assert strut(0, post)["forces"]["total"]["cd"]["mean"] < 0.7


@pytest.mark.parametrize(("length", "is_turbulent"), [(8.5, True), (7, False)])
def test_a_part_is_turbulent_all_over_from_four_thirds_of_the_transition(length, is_turbulent):
    slab = {"box": {"min": [-2, 0], "max": [length - 2, 0.3]}, "rotate": [0, 0, 5]}
    assert (strut(3e5, slab)["checksum"] == strut(0, slab)["checksum"]) == is_turbulent


def test_a_sliding_floor_breeds_no_zigzag():
    case = {
        "wind": {"speed": 40},
        "tunnel": {"min": [0, 0], "max": [0.8, 0.08], "faces": {"ymin": "wall"}},
        "grid": {"cell": 0.004},
        "model": {"mach": 0.17},
        "start": {"flow": "wind", "noise": 0.01},
        "run": {"steps": 4000},
    }
    floor = run(case).fields()["ux"][0, 0, 20:-20]
    assert np.max(np.abs(np.diff(floor, 2))) < 0.04
    assert 20 < floor.min() < floor.max() < 40


@pytest.mark.parametrize("slant", [0, 25, 35])
def test_the_ahmed_body_has_its_published_size(slant):
    execute(sys.executable, SOURCE / "jobs/ahmed.py", "--slant", slant, "--out", "ahmed.stl")
    mesh = json.loads(squall("mesh", "ahmed.stl", "--json").stdout)
    wedge = 389 * 222**2 * math.sin(math.radians(2 * slant)) / 4
    at_25_degrees, buried_ends = (
        0.110909e9 + 389 * 222**2 * math.sin(math.radians(50)) / 4,
        40 * math.pi * 15**2,
    )
    assert mesh["volume"] == pytest.approx(at_25_degrees - wedge + buried_ends, rel=1e-4)


def test_frictionless_drag_falls_faster_than_the_cell():
    tunnel = CoarseTunnel({"run.time": 12, "run.average_from": 10})
    coarse, fine = (aerofoils.frictionless(tunnel, cells)["cd"] for cells in (50, 100))
    assert 0 < fine < min(coarse / 2.5, 0.003)


def test_a_slender_laminar_wing_keeps_its_lift():
    """Thin-aerofoil theory gives 0.44. With no-slip walls it has half of that, and four times the drag."""
    figures = aerofoils.drone(CoarseTunnel({"run.time": 14, "run.average_from": 12}), cells=100)
    assert figures["cl"] == pytest.approx(0.44, rel=0.12)
    assert figures["cd"] < 0.025


def test_a_layer_leaves_the_hump_on_a_coarse_grid():
    """It separates at 0.665, and reattaches at 1.10. These cells need the separation stress for that."""
    figures = hump.hump(CoarseTunnel({"run.time": 10, "run.average_from": 9}), cells=100)
    assert figures["separation"] == pytest.approx(0.665, abs=0.06)
    assert 1 < figures["reattachment"] < 1.3


def test_half_a_wedge_has_half_the_drag_with_its_tip_on_a_cell_corner():
    """The tip's thickness is measured across the plane of symmetry."""
    rim = [(0, 0), (0.5, -0.03), (1, 0), (0.5, 0.03)]
    faces = ["1 2 6 5", "2 3 7 6", "3 4 8 7", "4 1 5 8", "4 3 2 1", "5 6 7 8"]
    with open("diamond.obj", "w", encoding="utf-8") as mesh:
        mesh.writelines([f"v {x} {y} {z}\n" for z in (-1, 1) for x, y in rim] + [f"f {f}\n" for f in faces])
    whole = {
        "fluid": {"reynolds": 2e6},
        "wind": {"speed": 1},
        "tunnel": {"min": [-1, -1], "max": [2, 1]},
        "grid": {"cell": 1 / 32},
        "bodies": {"wedge": {"mesh": "diamond.obj"}},
        "reference": {"length": 1, "area": 1},
        "start": {"noise": 0},
        "run": {"time": 4},
        "output": {"fields": {}, "checkpoint": "never"},
    }
    half = changed(whole, tunnel={"min": [-1, 0], "faces": {"ymin": "symmetry"}})
    drags = [run(case).summary["forces"]["total"]["fx"]["mean"] for case in (whole, half)]
    assert drags[1] == pytest.approx(drags[0] / 2, rel=0.005)


def test_a_spinning_wall_without_friction_leaves_the_air_unturned():
    """Its facets pass a little fluid in and out, which must not bring the surface's speed along."""
    spin = {"centre": [0.01, 0.02], "radius": 0.5, "surface_speed": 1}
    case = {
        "fluid": {"kinematic_viscosity": 1e-6},
        "wind": {"speed": 1},
        "tunnel": {"min": [-2, -2], "max": [2, 2], "faces": {"x": "periodic", "y": "periodic"}},
        "grid": {"cell": 1 / 20},
        "bodies": {"rotor": {"cylinder": {"centre": spin["centre"], "diameter": 1}, "spin": spin}},
        "start": {"flow": "rest", "noise": 0},
        "run": {"time": 4},
        "output": {"checkpoint": "never"},
    }
    swirls = []
    for walls in ("frictionless", "modelled"):
        fields = run(changed(case, model={"walls": walls})).fields()
        swirls.append(np.nansum(fields["x"] * fields["uy"][0] - fields["y"][:, None] * fields["ux"][0]))
    assert abs(swirls[0]) < 0.1 * swirls[1]
