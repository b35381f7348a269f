"""Levels that follow surfaces: where the grid's keys put them, and what is refused."""

import json
import shutil
from pathlib import Path

import cases
import numpy as np
import pytest
import yaml
from harness import Results, changed, resume, run, squall, the_one_message, write_case
from meshes import box, loft, write
from pages import page_of, read_page

ONE_THREAD = {"OMP_NUM_THREADS": "1"}
DISC = {
    "fluid": {"kinematic_viscosity": 0.5},
    "wind": {"speed": 1},
    "tunnel": {"min": [-160, -128], "max": [224, 128]},
    "grid": {"cell": 1, "levels": 3, "box_level": 2},
    "bodies": {"disc": {"cylinder": {"centre": [0.3, 0.6], "diameter": 100}}},
    "run": {"steps": 2},
    "output": {"fields": {"all": {}}},
}


def planned(case, **options):
    return json.loads(
        squall("plan", write_case(case), "--json", "--backend=cpu", env=ONE_THREAD, **options).stdout
    )


def refusal(case, command="run"):
    return the_one_message(squall(command, write_case(case), "--backend=cpu", status=2, timeout=60))


def two_blocks(**refine):
    with open("blocks.obj", "w") as file:
        for name, x in (("front", -60), ("rear", 60)):
            file.write(f"g {name}\n" + Path(write("part.obj", box((x, -9, -1), (x + 20, 9, 1)))).read_text())
    case = changed(DISC, grid={"refine": {"some": {"body": "blocks", **refine}}})
    return case | {"bodies": {"blocks": {"mesh": "blocks.obj", "level": 1}}}


@pytest.mark.parametrize(
    ("grid", "reach"),
    [
        ({}, 12),
        ({"layers": 1}, 8),
        ({"layers": 20}, 20),
        ({"refine": {"a": {"body": "disc", "distance": 30}}}, 30),
    ],
)
def test_a_shell_is_as_thick_as_it_is_asked_to_be(grid, reach):
    """Whole bricks add up to their diagonal, and marking may add half a brick."""
    summary = run(changed(DISC, grid=grid), env=ONE_THREAD).summary
    thickness = np.sqrt(summary["level_cells"][0] / np.pi + 50**2) - 50
    assert reach < thickness < reach + 2 + 4 * np.sqrt(2)
    assert not summary["boxes"][-1]["is_box"]
    assert sum(summary["level_cells"]) == summary["fluid"]["cells"] < summary["stored_cells"]


def test_plan_and_run_have_one_grid_on_any_ranks():
    case = two_blocks(parts=["r*"], distance=15)
    alone, shared = planned(case), run(case, ranks=3, env=ONE_THREAD).summary
    for level in shared["boxes"]:
        level["split"] = [1, 1, 1]
    for key in ("cells", "level_cells", "stored_cells", "boxes"):
        assert alone[key] == shared[key], key
    # Only the rear block, from 60 to 80, has level 0.
    finest = alone["boxes"][-1]
    assert (finest["min"][0], finest["max"][0]) == pytest.approx((45 - 3, 95 + 3), abs=3)


def test_an_aerofoil_with_3200_cells_a_chord_is_small():
    x = (1 - np.cos(np.linspace(0, 2 * np.pi, 800, endpoint=False))) / 2
    half = 0.6 * (0.2969 * np.sqrt(x) - 0.126 * x - 0.3516 * x**2 + 0.2843 * x**3 - 0.1036 * x**4)
    half[400:] *= -1
    mesh = write("naca.obj", loft(*(np.stack([x, half, z + 0 * x], axis=1) for z in (-1, 1))))
    case = {
        "fluid": {"reynolds": 6e6},
        "wind": {"speed": 1},
        "tunnel": {"min": [-9.6, -9.6], "max": [12.8, 9.6]},
        "grid": {"cell": 1 / 3200, "levels": 11, "box_level": 4, "margin": 0.5},
        "bodies": {"wing": {"mesh": mesh, "rotate": [0, 0, -4]}},
        "reference": {"length": 1},
        "run": {"steps": 1},
    }
    figures = planned(case)
    assert figures["level_cells"][0] > 2 * 3200 * 12
    assert figures["cells"] < 400_000


def test_an_unknown_part_is_refused():
    message = refusal(two_blocks(parts=["front", "mirror*"]))
    assert all(words in message for words in ("case.yaml:", "grid.refine.some", "mirror*"))


def test_a_part_outside_the_tunnel_cannot_be_all_of_level_0():
    case = changed(two_blocks(parts=["rear"]), tunnel={"max": [0, 128]})
    assert "level 0 would be empty" in refusal(case)


@pytest.mark.parametrize("command", ["run", "plan"])
def test_an_absurd_shell_is_refused_before_it_is_marked(command):
    case = changed(cases.SPHERE, grid={"cell": 2**-14, "levels": 12, "box_level": 11})
    message = refusal(case | {"tunnel": {"min": [-2, -2, -2], "max": [2, 2, 2]}}, command)
    assert "about 1" in message
    assert "larger" in message


def test_a_run_resumes_only_with_its_own_keys():
    case = two_blocks(parts=["rear"])
    run(case, out="resumed.out", env=ONE_THREAD)
    longer = changed(case, run={"steps": 4})
    changes = ["--set=grid.refine.some.parts=front", "--set=grid.layers=9", "--set=bodies.blocks.level=2"]
    message = the_one_message(resume(longer, *changes, status=2))
    assert "grid.layers, grid.refine.some.parts, bodies.blocks.level" in message
    resume(longer, ranks=2, env=ONE_THREAD)
    assert Results("resumed.out").summary["checksum"] == run(longer, env=ONE_THREAD).summary["checksum"]


def outline_of(folder):
    """The ends of the lines on the first slice, in metres."""
    squall("report", folder)
    lines = page_of(folder)["flow"].all("figure")[0].all("line", **{"class": "level"})
    ends = [[float(line.attributes[axis + end][:-1]) for axis in "xy"] for line in lines for end in "12"]
    return np.reshape(ends, (-1, 2)) * [3.84, -2.56] + [-160, 128]


def test_slices_outline_shells_while_there_is_a_checkpoint():
    folder = run(changed(DISC, grid={"levels": 2, "box_level": 1}), env=ONE_THREAD).folder
    radii = np.hypot(*outline_of(folder).T)
    assert np.all(abs(abs(radii - 50) - 16) < 6)
    assert np.any(radii < 50) and np.any(radii > 50)
    (folder / "checkpoint.nc").unlink()
    assert outline_of(folder).size == 0


def test_a_folder_from_before_shells_has_several_boxes_on_a_level():
    corners = [([-128, -64], [-96, 0]), ([96, 32], [160, 64])]
    refine = {str(i): {"min": low, "max": high} for i, (low, high) in enumerate(corners)}
    case = DISC | {"grid": {"cell": 1, "levels": 2, "refine": refine}, "bodies": {}}
    results = run(case, env=ONE_THREAD)
    folder = Path(shutil.copytree(results.folder, "old.out", ignore=shutil.ignore_patterns("checkpoint.nc")))
    summary = {key: value for key, value in results.summary.items() if not key.endswith("_cells")}
    summary["boxes"] = summary["boxes"][:1] + [
        {"level": 0, "cell": 1, "min": [*low, -0.5], "max": [*high, 0.5], "owned": 2048}
        for low, high in corners
    ]
    (folder / "summary.json").write_text(json.dumps(summary))
    stored = yaml.safe_load((folder / "case.yaml").read_text())
    del stored["grid"]["layers"], stored["grid"]["box_level"]
    write_case(stored, folder / "case.yaml")

    assert outline_of(folder) == pytest.approx(outline_of(results.folder)) and len(outline_of(folder)) == 16
    assert page_of(folder)["setup"].rows()["0"][1] == page_of(results.folder)["setup"].rows()["0"][1]
    squall("report", folder, results.folder, "--out", "both")
    assert "grid.layers" not in read_page("both/compare.html").text


def test_memory_follows_the_cells_of_boxes_far_apart():
    specks = {str(at): {"min": [12, at, at], "max": [12, at, at]} for at in (4, 28)}
    case = {
        "wind": {"speed": 1},
        "fluid": {"kinematic_viscosity": 0.001},
        "tunnel": {"min": [0, 0, 0], "max": [24, 32, 32]},
        "grid": {"cell": 2**-7, "levels": 8, "refine": specks},
        "run": {"steps": 1},
        "output": {"fields": {}},
    }
    summary = run(case, env=ONE_THREAD).summary
    assert summary["device_bytes"] < 150 * summary["stored_cells"]


def test_refluxing_moves_no_mass_through_a_sheet():
    """Both passages keep their pressure, so nothing pushes the sheet sideways."""
    sheet = {"box": {"min": [-1, 1.02], "max": [5, 1.02]}}
    case = cases.PARTED | {
        "grid": {"cell": 0.03125, "levels": 2, "box_level": 1, "layers": 8},
        "bodies": {"sheet": sheet},
        "start": "rest",
        "run": {"time": 30},
    }
    forces = run(case, env=ONE_THREAD).summary["forces"]["total"]
    assert abs(forces["fy"]["last"]) < 1e-3 * forces["fx"]["last"]
