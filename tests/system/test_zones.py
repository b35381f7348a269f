"""Porous regions, canopies and rotors."""

import math
from pathlib import Path

import cases
import meshes
import numpy as np
import pytest
from coarse import CoarseTunnel, zones
from harness import changed, resume, run, squall, the_one_message, write_case

DUCT = {
    "fluid": {"density": 2, "kinematic_viscosity": 0.01},
    "wind": {"speed": 3},
    "tunnel": {"min": [-1, 0, 0], "max": [1, 0.3, 0.2]},
    "grid": {"cell": 0.1},
    "start": {"noise": 0},
    "run": {"time": 6, "average_from": 5},
    "output": {
        "probes": {"before": [-0.7, 0.1, 0.1], "within": [0, 0.1, 0.1], "behind": [0.7, 0.1, 0.1]},
        "fields": {},
    },
}
SLAB = {"box": {"min": [-0.13, -1, -1], "max": [0.12, 1, 1]}}
ROOM = changed(cases.SPHERE, start={"flow": "rest", "noise": 0}, run={"steps": 3}, output={"fields": {}})
del ROOM["bodies"]
FAN = {"centre": [0, 0, 0], "axis": [-1, 0, 0], "diameter": 1.6, "thrust": 2, "torque": 0.3}
PROP = cases.PROPELLER | {"centre": [0, 0, 0], "axis": [-1, 0, 0]}


def means(results, *path):
    figures = results.summary
    for key in path:
        figures = figures[key]
    return {
        name: value["mean"] for name, value in figures.items() if isinstance(value, dict) and "mean" in value
    }


@pytest.mark.parametrize(
    ("law", "gradient"),
    [
        ({"porous": {"viscous": 20}}, 2 * 20 * 3),
        ({"porous": {"inertial": 4000, "axis": [-1, 0, 0]}}, 2 * 4000 * 9 / 2),
        ({"canopy": {"leaf_area_density": 5, "cd": 0.8}}, 2 * 0.8 * 5 * 9),
    ],
)
def test_a_plug_obeys_its_law(law, gradient):
    results = run(changed(DUCT, regions={"plug": SLAB | law}))
    drop = 0.25 * gradient
    assert means(results, "probes", "before")["p"] - means(results, "probes", "behind")["p"] == pytest.approx(
        drop, rel=0.02
    )
    assert means(results, "probes", "within")["ux"] == pytest.approx(3, rel=0.03)
    expected = {"force": 0.06 * drop, "flow_rate": 0.06 * 3, "pressure_drop": drop}
    assert means(results, "regions", "plug") == pytest.approx(expected, rel=0.002)
    assert means(results, "forces", "total")["fx"] == pytest.approx(0.06 * drop, rel=0.002)
    assert "Flow through the regions" in Path("result.out/report.html").read_text(encoding="utf-8")


def test_a_thin_plug_at_30_degrees():
    figures = zones.plug(
        CoarseTunnel({"run": {"time": 8, "average_from": 6}}), 26, 2 / 26, is_tilted=True, has_axis=True
    )
    assert figures == pytest.approx(dict.fromkeys(figures, 1), rel=0.02)


@pytest.mark.parametrize("end", [0.1, 0.13])
def test_air_passes_only_along_the_axis(end):
    """Between periodic faces it leaves at the axis's angle, after an even or an odd number of cells."""
    vanes = {"box": {"min": [-0.1, -1, -1], "max": [end, 1, 1]}, "porous": {"viscous": 4, "axis": [2, 1, 0]}}
    results = run(changed(DUCT, tunnel={"faces": {"y": "periodic"}}, regions={"vanes": vanes}))
    for name in ("within", "behind"):
        assert means(results, "probes", name)["uy"] == pytest.approx(1.5, rel=0.02)
    figures = means(results, "regions", "vanes")
    assert figures["flow_rate"] == pytest.approx(0.06 * 3, rel=0.01)
    assert figures["pressure_drop"] == pytest.approx(2 * 4 * 3 * 1.25 * (end + 0.1), rel=0.01)


@pytest.mark.parametrize("porous", [{"inertial": 1e15}, {"viscous": 1e15}, {"viscous": 1e4, "axis": [1, 1]}])
def test_any_resistance_is_stable(porous):
    case = {
        "wind": {"speed": 10},
        "tunnel": {"min": [-2, -2], "max": [4, 2]},
        "grid": {"cell": 0.1},
        "regions": {"block": {"box": {"min": [0, -0.5], "max": [0.23, 0.5]}, "porous": porous}},
        "run": {"time": 2},
        "output": {"fields": {}},
    }
    results = run(case)
    assert results.summary["fluid"]["speed"]["max"] < 40
    assert means(results, "regions", "block")["flow_rate"] < 0.5
    assert 1.5 < means(results, "forces", "total")["cd"] < 7


@pytest.mark.parametrize(
    ("shape", "volume"),
    [
        ({"sphere": {"centre": [0.03, 0, 0], "diameter": 0.9}}, math.pi / 6 * 0.9**3),
        ({"sphere": {"centre": [0, 0, 1], "diameter": 0.9}}, math.pi / 12 * 0.9**3),
        ({"cylinder": {"axis": [1, 2, 3], "diameter": 1, "length": 0.03}}, math.pi / 4 * 0.03),
        ({"cylinder": {"axis": [0, 1, 0], "diameter": 0.5}}, math.pi / 16 * 2.25),
        ({"box": {"min": [0, 0, 0], "max": [0.3, 0.5, 0.7]}, "rotate": [10, 20, 30]}, 0.105),
        ({"mesh": "wedge.stl", "unit": "mm", "rotate": [10, 20, 30]}, 0.07),
    ],
)
def test_a_region_has_its_shapes_volume(shape, volume):
    """A faint drag, on a wind that nothing else disturbs."""
    region = shape | {"porous": {"viscous": 1e-4}}
    case = changed(
        ROOM, tunnel={"faces": {"x": "periodic"}}, start={"flow": "wind"}, regions={"mist": region}
    )
    assert means(run(case), "regions", "mist")["force"] == pytest.approx(1.204 * 1e-4 * 2 * volume, rel=2e-4)


def test_a_region_takes_a_part_from_a_bodys_mesh():
    boxes = {name: meshes.box((x, 0, 0), (x + 0.5, 0.5, 0.5)) for name, x in (("shell", 0), ("core", -1))}
    groups = [f"g {name}\n" + Path(meshes.write("part.obj", box)).read_text() for name, box in boxes.items()]
    Path("car.obj").write_text("".join(groups))
    core = {"mesh": "car.obj", "parts": ["core"], "porous": {"inertial": 1}}
    case = changed(ROOM, bodies={"car": {"mesh": "car.obj"}}, regions={"core": core}, start={"flow": "wind"})
    results = run(changed(case, tunnel={"faces": {"x": "periodic"}}))
    assert results.summary["fluid"]["cells"] == results.summary["cells"] - 4**3
    assert means(results, "regions", "core")["flow_rate"] == pytest.approx(2 * 0.25, rel=0.1)
    parts = [means(results, "forces", *path)["fx"] for path in (("bodies", "car"), ("regions", "core"))]
    assert min(parts) > 0
    assert means(results, "forces", "total")["fx"] == pytest.approx(sum(parts))


def test_a_disc_keeps_its_thrust_and_torque_round_a_hub_and_on_a_turntable():
    hub = {"sphere": {"diameter": 0.6}}
    results = run(changed(ROOM, bodies={"hub": hub}, rotors={"fan": FAN}, tunnel={"turntable": 30}))
    fan = means(results, "rotors", "fan")
    assert (fan["thrust"], fan["torque"]) == pytest.approx((2, 0.3), rel=1e-5)
    assert (fan["fx"], fan["fy"]) == pytest.approx((-math.sqrt(3), -1), rel=1e-3)
    assert means(results, "forces", "total") == means(results, "forces", "bodies", "hub")


def test_the_air_gains_what_a_disc_gives():
    closed = {"min": [-2, -2, -2], "max": [2, 2, 2], "faces": dict.fromkeys("xyz", "periodic")}
    results = run(
        changed(
            ROOM, tunnel=closed, rotors={"fan": FAN}, run={"steps": 60}, output={"fields": {"fields": {}}}
        )
    )
    fields, time = results.fields(), results.summary["time"]
    mass = 1.204 * 0.125**3
    z, y = np.meshgrid(fields["z"], fields["y"], indexing="ij")
    turning = y[..., None] * fields["uz"] - z[..., None] * fields["uy"]
    assert mass * fields["ux"].sum() == pytest.approx(2 * time, rel=0.01)
    assert mass * turning.sum() == pytest.approx(-0.3 * time, rel=0.01)


def test_mirrored_blades_give_the_same_thrust():
    case = changed(ROOM, tunnel={"max": [1.875, 1.125, 1.125]}, run={"steps": 20})
    right, left = (
        means(run(changed(case, rotors={"p": PROP | {"rpm": n}})), "rotors", "p") for n in (60, -60)
    )
    assert min(right["thrust"], right["torque"]) > 0
    assert right["power"] == pytest.approx(2 * math.pi * right["torque"])
    assert [left[key] for key in ("thrust", "torque", "power")] == pytest.approx(
        [right["thrust"], -right["torque"], right["power"]], rel=1e-4
    )


def test_a_rotor_refines_its_slipstream():
    rotor = {"centre": [0, 0, 0], "axis": [0, 0, 1], "diameter": 1, "thrust": 100}
    tunnel = {"min": [-4, -4, -4], "max": [4, 4, 4]}
    case = changed(ROOM, tunnel=tunnel, grid={"levels": 3, "layers": 1, "wake": 2}, rotors={"lift": rotor})
    finest = run(changed(case, run={"steps": 1})).summary["boxes"][-1]
    assert finest["min"][2] < -2 and 0.5 < finest["max"][2] < 1.5


def test_blades_agree_with_blade_element_momentum_theory():
    """That gives these figures from the same tables, with Prandtl's tip loss."""
    tunnel = {"min": [-0.4, -0.42, -0.42], "max": [0.6, 0.42, 0.42]}
    coarse = CoarseTunnel({"tunnel": tunnel, "grid.levels": 2, "run": {"time": 0.12, "average_from": 0.09}})
    assert zones.propeller(coarse, 12, 0.397) == pytest.approx({"CT": 0.1158, "CP": 0.0757}, rel=0.03)


@pytest.mark.parametrize(
    "table",
    [
        "\ufeffTwist;R;CHORD;note\r\n\r\n50;0,1;0,12;root\r\n;;;\r\n22;0,6;0,08;\r\n32;0,35;0,15;\r\n".encode(),
        "r\tchord\ttwist\n0.1\t0.12\t50\n0.35\t0.15\t32\n0.6\t0.08\t22".encode("utf-16"),
        b'"r", "chord", "twist"\r"0.1", "0.12", "50",\r# middle\r.35, 1.5e-1, +32\r0.6, 0.08, 22\r,,\r',
        b"Blade 7\n\n  r  chord  twist\n ---- ----- ---\n 0.1  0.12  50\n 0.35 0.15 32\n 0.6 0.08 22\n",
    ],
)
def test_a_table_reads_the_same_however_it_is_written(table):
    case = changed(ROOM, rotors={"prop": PROP})
    expected = run(case)
    Path("blade.csv").write_bytes(table)
    found = run(case, out="other.out")
    assert (found.bits(), found.summary["meshes"]) == (expected.bits(), expected.summary["meshes"])


def test_a_polar_may_have_typeset_minus_signs():
    case = changed(ROOM, rotors={"prop": PROP})
    expected, polar = run(case).summary["meshes"], Path("polar.csv").read_text()
    assert "-" in polar
    Path("polar.csv").write_text(polar.replace("-", "\u2212"), encoding="utf-8")
    assert run(case, out="other.out").summary["meshes"] == expected


def test_a_run_does_not_resume_with_other_blades():
    case = changed(ROOM, rotors={"prop": PROP})
    resume(case)
    Path("polar.csv").write_text(Path("polar.csv").read_text().replace("1.2", "1.3"))
    assert "rotors.prop" in the_one_message(resume(changed(case, run={"steps": 5}), status=2))


def refusal(case):
    return the_one_message(squall("run", write_case(case), "--backend=cpu", status=2))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"regions": {"a": SLAB}}, "'porous' or 'canopy' is required"),
        ({"regions": {"a": SLAB | {"porous": {}}}}, "'viscous' or 'inertial' is required"),
        ({"regions": {"a": SLAB | {"porous": {"inertial": -1}}}}, "regions.a.porous.inertial"),
        ({"regions": {"a": SLAB | {"porous": {"viscous": 1, "axis": [0, 0, 0]}}}}, "cannot be zero"),
        (
            {"regions": {"a": SLAB | {"porous": {"viscous": 1}, "translate": [9, 0, 0]}}},
            'region "a": it lies outside',
        ),
        ({"regions": {"a": {"mesh": "sheet.obj", "porous": {"viscous": 1}}}}, "closed mesh"),
        ({"rotors": {"a": FAN | {"rpm": 3}}}, "keep one of them"),
        ({"rotors": {"a": PROP | {"torque": 1}}}, "only with 'thrust'"),
        ({"rotors": {"a": PROP | {"polar": "none.csv"}}}, "none.csv: cannot open"),
        ({"rotors": {"a": FAN}, "bodies": {"a": {"sphere": {"diameter": 1}}}}, "a body has this name too"),
        ({"rotors": {"a": FAN}, "bodies": {"b": {"sphere": {"diameter": 1.9}}}}, "inside a body"),
    ],
)
def test_a_bad_zone(changes, words):
    Path("sheet.obj").write_text("v 0 0 0\nv 0 1 0\nv 0.2 0 0.7\nf 1 2 3\n")
    assert words in refusal(changed(ROOM, **changes))


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("", "no line has the headings r,chord,twist"),
        ("r,chord,twist\n0.6,0.1,5\n", "at least two rows"),
        ("r,chord,twist\n0.1,0.1,5\n0.6,nan,5\n", 'blade.csv:3: expected a number for chord, not "nan"'),
        ("r,chord,twist\n0,1,0,1,5\n", "blade.csv:2: the row has more fields"),
        ("r,chord,twist\n100,50,5\n600,50,5\n", "in metres"),
        ("r,chord,twist\n0.1,-0.1,5\n0.6,0.1,5\n", "blade.csv:2: chord is -0.1"),
        ("r,chord,twist\n0.6,0.1,5\n0.1,0.1,5\n0.6,0.1,6\n", "blade.csv:4: line 2 has this r too"),
    ],
)
def test_a_bad_table(table, words):
    Path("blade.csv").write_text(table)
    assert words in refusal(changed(ROOM, rotors={"prop": PROP}))
