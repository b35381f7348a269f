"""Meshes and case files as people really bring them, all the way through a run."""

import gzip
import json
import os
import shutil
import subprocess
from pathlib import Path

import cases
import numpy as np
import pytest
from harness import changed, run, squall, the_one_message, unavailable

# Fluid pushed round a ring-shaped duct. A wall across it must stop the flow, and then bears all the push.
RING = {
    "wind": {"speed": 1},
    "fluid": {"density": 1, "kinematic_viscosity": 2, "acceleration": [0.01, 0, 0]},
    "tunnel": {"min": [-12, -5, -4], "max": [12, 5, 4], "faces": {"x": "periodic"}},
    "grid": {"cell": 1},
    "start": "rest",
    "run": {"steps": 1200},
}


def write_obj(path, vertices, faces):
    lines = [f"v {x!r} {y!r} {z!r}" for x, y, z in vertices] + [
        "f " + " ".join(map(str, face)) for face in faces
    ]
    Path(path).write_text("\n".join(lines) + "\n")
    return path


def write_block(path, low, high):
    vertices = [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
    faces = [(1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)]
    return write_obj(path, vertices, faces)


@pytest.mark.parametrize("thickness", [0, 0.3])
@pytest.mark.parametrize("rotate", [[0, 0, 0], [0, 0, 45], [10, 23, -37]], ids=str)
def test_a_thin_wall_blocks_the_flow_and_feels_its_force(thickness, rotate):
    if thickness:
        write_block("wall.obj", (0.1, -20, -20), (0.1 + thickness, 20, 20))
    else:
        write_obj(
            "wall.obj", [(0.1, -20, -20), (0.1, 20, -20), (0.1, 20, 20), (0.1, -20, 20)], [(1, 2, 3, 4)]
        )
    summary = run(changed(RING, bodies={"wall": {"mesh": "wall.obj", "rotate": rotate}})).summary
    unblocked_speed = 0.01 * summary["time"]
    assert summary["fluid"]["speed"]["max"] < 0.01 * unblocked_speed
    assert summary["forces"]["total"]["fx"]["mean"] == pytest.approx(
        0.01 * summary["fluid"]["volume"], rel=0.01
    )


def test_faces_on_cell_centres_and_on_the_seams_between_ranks():
    mesh = write_block("block.obj", (-2.5, -1.5, 0), (0, 2.5, 2.5))
    case = changed(RING, bodies={"block": {"mesh": mesh}}, run={"steps": 30})
    alone = run(case)
    assert alone.fields()["solid"].sum() == 3 * 5 * 3
    bits = alone.bits()
    assert run(case, "--split", "2x2x2", ranks=8).bits() == bits


def test_a_mesh_a_kilometre_from_the_origin():
    def forces(shift):
        low, high = np.array([-0.31, -0.22, -0.27]) + shift, np.array([0.23, 0.34, 0.19]) + shift
        case = {
            **cases.SPHERE,
            "tunnel": {
                key: [value + shift for value in corner] for key, corner in cases.SPHERE["tunnel"].items()
            },
            "bodies": {"block": {"mesh": write_block("block.obj", low.tolist(), high.tolist())}},
            "reference": {"length": 1, "centre": [shift] * 3},
        }
        total = run(case).summary["forces"]["total"]
        return [total[key]["last"] for key in ("cd", "cs", "cl", "cmx", "cmy", "cmz")]

    assert forces(1000) == pytest.approx(forces(0), abs=1e-6)


def test_parts_of_one_file_have_forces_of_their_own():
    front, rear = ((-0.9, -0.3, -0.3), (-0.4, 0.3, 0.3)), ((0.4, -0.2, -0.3), (0.7, 0.4, 0.2))
    first, second = (Path(write_block("part.obj", *corners)).read_text() for corners in (front, rear))
    relative = "".join(
        "f " + " ".join(str(int(index) - 9) for index in line.split()[1:]) + "\n" if line[0] == "f" else line
        for line in second.splitlines(keepends=True)
    )
    Path("Two Parts.OBJ.GZ").write_bytes(gzip.compress(f"g front-wheel\n{first}g body\n{relative}".encode()))
    meshes = {
        "wheel": {"mesh": "Two Parts.OBJ.GZ", "parts": ["front-*"]},
        "rest": {"mesh": "Two Parts.OBJ.GZ"},
    }
    boxes = {
        name: {"box": {"min": list(box[0]), "max": list(box[1])}}
        for name, box in (("wheel", front), ("rest", rear))
    }
    found, expected = (
        run({**cases.SPHERE, "bodies": bodies}).summary["forces"]["bodies"] for bodies in (meshes, boxes)
    )
    for name in boxes:
        assert found[name]["fx"]["mean"] == pytest.approx(expected[name]["fx"]["mean"], rel=2e-3)


CLEAN = """\
wind: {speed: 2.5}
fluid: {kinematic_viscosity: 0.01}
tunnel: {min: [-1, -1, -1], max: [2, 1, 1]}
grid: {cell: 0.25}
bodies:
  aile arrière: {mesh: modèles 3D/wedge.stl, unit: mm}
run: {steps: 10}
"""


@pytest.fixture
def typed():
    Path("mes cas/modèles 3D").mkdir(parents=True)
    shutil.move("wedge.stl", "mes cas/modèles 3D")

    def write(text, encoding="utf-8"):
        Path("mes cas/essai n°1.yaml").write_bytes(text.encode(encoding))
        return "mes cas/essai n°1.yaml"

    return write


def test_a_case_as_people_save_it(typed):
    expected = run(typed(CLEAN)).bits()
    for encoding in ("utf-8-sig", "utf-16"):
        assert run(typed(CLEAN.replace("\n", "\r\n"), encoding)).bits() == expected
    assert (
        run(typed(CLEAN.replace("2.5", '"2.5"').replace("0.01", "1e-2").replace("10}", "1e1}"))).bits()
        == expected
    )


def test_a_locale_with_a_decimal_comma(typed):
    if subprocess.run(
        ["sh", "-c", "localedef -i de_DE -f UTF-8 ./de_DE.UTF-8"], capture_output=True
    ).returncode:
        unavailable("locales", "localedef cannot make de_DE")
    german = {"LOCPATH": os.getcwd(), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.run(["/usr/bin/printf", "%.1f", "1"], env=german, capture_output=True).stdout == b"1,0"
    expected = run(typed(CLEAN), env={"LC_ALL": "C"}).bits()
    assert run(typed(CLEAN), env=german).bits() == expected


@pytest.mark.parametrize(
    ("clean", "typo", "words"),
    [
        ("2.5", "2,5", [":1:", "comma"]),
        ("2.5", "40 m/s", [":1:", "40 m/s"]),
        ("  aile", "\taile", [":6:", "tab"]),
        ("run:", "grid: {cell: 1}\nrun:", [":7:", "grid"]),
    ],
)
def test_a_slip_is_named_by_line_and_cause(typed, clean, typo, words):
    message = the_one_message(squall("run", typed(CLEAN.replace(clean, typo)), status=2))
    assert all(word in message for word in words), message


def test_the_ahmed_body():
    """Ahmed, Ramm and Faltin's dimensions give a volume of 0.110909 m3, and an area of 0.11503 m2."""
    if "SQUALL_MESHES" not in os.environ:
        unavailable("meshes", "SQUALL_MESHES is not set")
    mesh = Path(os.environ["SQUALL_MESHES"]) / "ahmed_25deg_mm.stl"
    assert json.loads(squall("mesh", mesh, "--json").stdout)["volume"] == pytest.approx(1.10909e8, rel=1e-4)
    case = {
        "wind": {"speed": 40},
        "tunnel": {"min": [-0.4, -0.4, 0], "max": [1.4, 0.4, 0.6], "faces": {"zmin": "wall"}},
        "grid": {"cell": 0.0125},
        "bodies": {"car": {"mesh": str(mesh), "unit": "mm"}},
        "run": {"steps": 5},
    }
    summary = run(case, ranks=2).summary
    assert summary["reference"] == pytest.approx({"length": 1.044, "area": 0.11503, "speed": 40}, rel=1e-3)
    assert 1.8 * 0.8 * 0.6 - summary["fluid"]["volume"] == pytest.approx(0.110909, rel=0.04)


def test_a_sealed_cavity_keeps_its_pressure():
    """Its mass is fixed, so its mean pressure is the one it started with."""
    fields = run(changed(cases.CAR, run={"steps": 3000})).fields()
    x, y = np.meshgrid(fields["x"], fields["y"])
    cavity = fields["p"][0][(x > 0) & (x < 2.03) & (y < 0.62)]
    assert np.isfinite(cavity).sum() > 60
    assert np.nanmax(abs(cavity)) > 0.1
    assert abs(np.nanmean(cavity)) < 1e-3


@pytest.mark.parametrize("angle", [0, 30])
def test_a_probe_reads_its_own_side_of_a_sheet(angle):
    """At rest, the ring's pressure rises steadily from behind the wall round to its front."""
    normal = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle)), 0])
    probes = {
        "front": (-0.05 * normal + [0, 0, 0.2]).tolist(),
        "back": (0.05 * normal + [0, 0, 0.2]).tolist(),
    }
    sheet = {"box": {"min": [0, -20, -20], "max": [0, 20, 20]}, "rotate": [0, 0, angle]}
    found = run(changed(RING, bodies={"sheet": sheet}, output={"probes": probes})).summary["probes"]
    assert [found[side]["p"]["mean"] for side in probes] == pytest.approx([0.12, -0.12], abs=0.01)


def test_a_flow_that_nears_the_speed_of_sound_is_warned_of():
    (warning,) = run(changed(RING, fluid={"acceleration": [0.06, 0, 0]})).summary["warnings"]
    assert "reached 4.16 times wind.speed" in warning
    assert run(RING).summary["warnings"] == []


def test_the_vortex_of_a_tall_tunnel_is_no_faster_than_the_wind():
    tunnel = {"min": [0, 0], "max": [16, 80], "faces": {"x": "periodic", "y": "periodic"}}
    case = {
        "wind": {"speed": 1},
        "tunnel": tunnel,
        "grid": {"cell": 1},
        "start": "taylor-green",
        "run": {"steps": 1},
    }
    assert run(case).column("history.csv", "speed_max")[0] == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize(
    ("reynolds", "noise", "is_doubted"), [(100, 0, True), (100, 0.01, False), (20, 0, False)]
)
def test_a_wake_that_nothing_upsets_is_warned_of(reynolds, noise, is_doubted):
    case = changed(cases.FLAT, fluid={"reynolds": reynolds}, start={"noise": noise}, run={"steps": 500})
    case["bodies"] = {"disc": {"cylinder": {"centre": [2, 1.15], "diameter": 0.8}}}
    assert any("start.noise" in warning for warning in run(case).summary["warnings"]) == is_doubted
