"""surface.vtp: its values against exact flows, and its triangles against the meshes'."""

import base64
import json
import shutil
from pathlib import Path

import cases
import checkpoints
import numpy as np
import pytest
from coarse import CoarseTunnel, aerofoils, assert_met, surfaces, vtp
from harness import SOURCE, Results, changed, resume, run, squall, unavailable

Surface = vtp.Surface


def test_laminar_friction_is_even_on_a_slope():
    assert_met(surfaces.poiseuille(CoarseTunnel({}), cells=8, slopes=(0.25,)).findings)


def test_friction_on_a_spinning_wall_and_round_it():
    assert_met(surfaces.couette(CoarseTunnel({"model.precision": 32}), cells=12).findings)


QUARTER_BALL = {
    "fluid": {"reynolds": 100},
    "wind": {"speed": 1},
    "tunnel": {"min": [-2, 0, 0], "max": [3, 2, 2], "faces": {"ymin": "symmetry", "zmin": "symmetry"}},
    "grid": {"cell": 1 / 14},
    "bodies": {"ball": {"sphere": {"diameter": 1}}},
    "reference": {"length": 1},
    "model": {"mach": 0.2},
    "run": {"time": 6, "average_from": 4.5},
    "output": {"fields": {}},
}


@pytest.mark.parametrize(
    ("reynolds", "precision", "friction_share", "residual"),
    [(100, 16, (0.4, 0.55), 0.05), (2e6, 32, (0, 0.2), 0.03)],
)
def test_raw_values_and_the_residual_add_up(reynolds, precision, friction_share, residual):
    results = run(changed(QUARTER_BALL, fluid={"reynolds": reynolds}, model={"precision": precision}))
    surface, figures = Surface(results.folder / "surface.vtp"), results.summary["surface"]["bodies"]["ball"]
    drag = results.summary["forces"]["total"]["cd"]["mean"]
    area = results.summary["reference"]["area"]
    raw = surface.forces().sum(axis=0) / area
    assert figures["cd_pressure"] + figures["cd_friction"] == pytest.approx(raw[0], abs=1e-5)
    for axis, key in enumerate(("cd", "cs", "cl")):
        force = results.summary["forces"]["total"][key]["mean"]
        assert figures[f"{key}_residual"] == pytest.approx(force - raw[axis], abs=1e-5)
    assert abs(figures["cd_residual"] / drag) < residual
    assert friction_share[0] < figures["cd_friction"] / drag < friction_share[1]
    assert figures["wetted_area"] == pytest.approx(np.pi / 4, rel=0.01)
    assert figures["y_plus"]["max"] == pytest.approx(surface.y_plus.max(), rel=0.01)
    assert figures["y_plus"]["mean"] == pytest.approx(np.average(surface.y_plus, weights=surface.area))


def cuboid(low, high):
    """Twelve triangles that face outwards: those at the low x first, and then the high x."""
    triangles = []
    for axis in range(3):
        for side, level in enumerate((low, high)):
            u, v = (axis + 2 - side) % 3, (axis + 1 + side) % 3
            square = np.tile(np.array(level, float), (4, 1))
            square[:, u], square[:, v] = (
                [low[u], high[u], high[u], low[u]],
                [low[v], low[v], high[v], high[v]],
            )
            triangles += [square[[0, 1, 2]], square[[0, 2, 3]]]
    return np.array(triangles)


def write_obj(path, triangles):
    with open(path, "w", encoding="utf-8") as file:
        for triangle in triangles:
            print(*(f"v {x} {y} {z}" for x, y, z in triangle), "f -3 -2 -1", sep="\n", file=file)


def surface_within_1_percent(results, name="surface.vtp"):
    surface = Surface(results.folder / name)
    drag = results.summary["forces"]["total"]["cd"]["mean"] * results.summary["reference"]["area"]
    assert surface.forces().sum(axis=0)[0] == pytest.approx(drag, rel=0.01)
    return surface


MODELLED = changed(QUARTER_BALL, fluid={"reynolds": 2e6}, grid={"cell": 1 / 24, "levels": 2})


def test_a_modelled_sphere_carries_its_drag_and_is_smooth():
    surface = surface_within_1_percent(run(MODELLED))
    front = surface.normal[:, 0] < -0.1
    x, cp = surface.normal[front, 0], surface.cp[front]
    assert np.std(cp - np.polyval(np.polyfit(x, cp, 5), x)) < 0.025


def test_a_mirrored_modelled_surface_is_the_same_on_any_ranks():
    case = changed(MODELLED, grid={"cell": 1 / 12}) | {"run": {"steps": 20, "average_from": 0}}
    one, three = (run(case, out=f"{ranks}.out", ranks=ranks).folder / "surface.vtp" for ranks in (1, 3))
    assert one.read_bytes() == three.read_bytes()


@pytest.mark.parametrize("half", [0.513, 0.53])
def test_a_modelled_cube_carries_its_drag_and_keeps_its_edges(half):
    """The sizes put its edges on either side of a row of cell centres."""
    write_obj("cube.obj", cuboid([-half] * 3, [half] * 3))
    results = run(MODELLED | {"bodies": {"cube": {"mesh": "cube.obj"}}})
    surface = surface_within_1_percent(results, "surface-fine.vtp")
    x, y, z = surface.centre.T
    edge = (x < 1 / 24 - half) & (y > half - 1 / 24) & (z < 0.3)
    front, side = (surface.cp[edge & (np.abs(surface.normal[:, axis]) > 0.9)] for axis in (0, 1))
    assert front.min() - side.max() > 1


def test_a_modelled_aerofoil_carries_its_drag_and_lift():
    """Its drag is a small difference between the suction on its nose and the pressure elsewhere."""
    tunnel = CoarseTunnel({"run.time": 7, "run.average_from": 6})
    results = tunnel.run("aerofoil", aerofoils.section_case(tunnel, "naca-0012", cells=200, angle=4))
    lift = surface_within_1_percent(results).forces().sum(axis=0)[1]
    assert lift == pytest.approx(results.total("cl", "mean"), rel=0.01)


TANK = cuboid([4.3, 4.2, 4.6], [15.4, 14.7, 15.3])
PARTS = {
    "<tank>&é": np.concatenate([TANK[:-1], TANK[-1:, ::-1], TANK[:1]]),  # one is reversed, and one repeated
    "buried": cuboid([4.7, 6, 6], [9, 9, 9]),
    "stub": cuboid([12, 8, 8], [18.8, 12.3, 12.3]),
    "doubled": np.array([[[2, 4, 4], [2.4, 9, 4], [2.4, 9, 9]], [[2, 4, 4], [2.4, 9, 9], [2.4, 9, 4]]]),
    "outside": cuboid([5, 5, 30], [6, 6, 31]),
    "sheet": np.array([[[22.2, 4, 4], [22.9, 15, 4], [22.9, 15, 15]]]),
}


@pytest.fixture(scope="module")
def submerged(tmp_path_factory):
    """Still fluid under gravity, whose Cp falls by 0.01 for each metre of height."""
    folder = tmp_path_factory.mktemp("submerged")
    with open(folder / "parts.obj", "w", encoding="utf-8") as file:
        for name, triangles in PARTS.items():
            print("g", name, file=file)
            for triangle in triangles:
                print(*(f"v {x} {y} {z}" for x, y, z in triangle), "f -3 -2 -1", sep="\n", file=file)
    case = {
        "fluid": {"kinematic_viscosity": 3, "acceleration": [0, 0, -0.005]},
        "wind": {"speed": 1},
        "tunnel": {"min": [0, 0, 0], "max": [27, 19, 20], "faces": dict.fromkeys("xyz", "wall")},
        "grid": {"cell": 1},
        "bodies": {"fin": {"mesh": "parts.obj", "parts": ["sheet"]}, "rest": {"mesh": "parts.obj"}},
        "start": "rest",
        "run": {"steps": 700, "average_from": 25},
        "output": {"fields": {}},
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return run(case, out=folder / "out").folder


def test_the_triangles_are_the_files_own(submerged):
    surface, given = Surface(submerged / "surface.vtp"), np.concatenate(list(PARTS.values()))
    assert len(surface.cp) == len(given) + 1
    moved = np.abs(np.sort(surface.corners[:-1], axis=1) - np.sort(given, axis=1)).max(axis=(1, 2))
    assert list(np.flatnonzero(moved)) == [12, 38] and moved.max() < 0.021  # the two repeats
    assert np.array_equal(np.sort(surface.normal[10:12], axis=0), [[0, 0, 1]] * 2)
    assert surface.normal[-1] == pytest.approx(-surface.normal[-2])
    parts = np.array(surface.names["part_names"])[surface.part]
    assert list(parts) == [name for name, triangles in PARTS.items() for _ in triangles] + ["sheet"]
    assert [surface.names["body_names"][i] for i in surface.body] == ["rest"] * (len(given) - 1) + ["fin"] * 2

    wet = {name: (surface.area * surface.wetted)[parts == name].sum() for name in PARTS}
    whole_tank, section = surface.area[:12].sum(), 4.3**2
    assert (wet["buried"], wet["outside"], surface.wetted[12]) == (0, 0, 0)
    assert wet["<tank>&é"] == pytest.approx(whole_tank - section, abs=0.3 * section)
    assert wet["stub"] == pytest.approx(section + 4 * 4.3 * 3.4, rel=0.1)
    assert wet["sheet"] == pytest.approx(2 * surface.area[-1])
    assert list(surface.wetted[parts == "doubled"]) == [1, 1]
    assert not surface.cp[surface.wetted == 0].any()


def test_large_triangles_get_a_finer_copy(submerged):
    own, fine = (Surface(submerged / name) for name in ("surface.vtp", "surface-fine.vtp"))
    assert np.ptp(fine.corners, axis=1).max() <= 2
    assert fine.forces().sum(axis=0) == pytest.approx(own.forces().sum(axis=0), abs=1e-4)
    is_wet = fine.wetted > 0
    errors = (fine.cp + 0.01 * (fine.centre[:, 2] - 10))[is_wet]
    assert np.abs(errors).max() < 0.015
    assert np.sqrt(np.average(errors**2, weights=fine.area[is_wet])) < 0.005
    assert not fine.cp[~is_wet].any()
    buried = fine.part == fine.names["part_names"].index("buried")
    assert fine.area[buried & ~is_wet].sum() == pytest.approx(2 * (3 * 3 + 2 * 4.3 * 3))


def test_vtk_reads_it(submerged):
    try:
        from vtkmodules.vtkIOXML import vtkXMLPolyDataReader
    except ImportError:
        unavailable("readers", "Python has no VTK")
    reader = vtkXMLPolyDataReader()
    reader.SetFileName(str(submerged / "surface.vtp"))
    reader.Update()
    data, surface = reader.GetOutput(), Surface(submerged / "surface.vtp")
    assert data.GetNumberOfPolys() == len(surface.cp)
    assert np.array_equal(memoryview(data.GetCellData().GetArray("cp")), surface.cp)
    assert data.GetFieldData().GetAbstractArray("part_names").GetValue(1) == "<tank>&é"


def test_ends_on_the_tunnels_faces_are_dry():
    write_obj("bar.obj", cuboid([3.2, 0, 0], [6.4, 4, 3.3]))
    tunnel = {"max": [12, 4, 8], "faces": {"y": "periodic", "zmin": "symmetry"}}
    case = changed(cases.TINY, tunnel=tunnel, bodies={"bar": {"mesh": "bar.obj"}}, output={"probes": {}})
    assert list(Surface(run(case).folder / "surface.vtp").wetted[::2]) == [1, 1, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("reynolds", "walls", "is_warned"),
    [(20, "resolved", False), (1e3, "resolved", True), (1e6, "modelled", False)],
)
def test_the_edge_of_a_plate_is_not_given_its_drag(reynolds, walls, is_warned):
    """With no slip on 8 cells, only at a low Reynolds number does friction outweigh the edge."""
    plate = {"plate": {"box": {"min": [-0.5, -0.5, 0.01], "max": [0.5, 0.5, 0.01]}}}
    case = changed(cases.SPHERE, reference={"area": 1}, output={"fields": {}}) | {"bodies": plate}
    results = run(changed(case, fluid={"reynolds": reynolds}, model={"walls": walls}))
    assert np.abs(Surface(results.folder / "surface.vtp").cp).max() < 1.5
    assert any("its surface carries" in warning for warning in results.summary["warnings"]) == is_warned


def test_a_mesh_in_two_dimensions_gives_a_ribbon():
    wedge = {"wedge": {"mesh": "wedge.stl", "unit": "mm", "scale": 2, "translate": [2.5, 0.8]}}
    results = run(cases.FLAT | {"bodies": wedge, "output": {"fields": {}}})
    surface = Surface(results.folder / "surface.vtp")
    assert surface.corners[..., 2].min() == pytest.approx(-0.5)
    assert surface.area @ surface.wetted == pytest.approx(1 + 0.7 + np.hypot(1, 0.7))
    assert surface.area @ (surface.normal * surface.centre) == pytest.approx([0.35, 0.35, 0])


def assert_residuals_add_up(results, lift_axis):
    surface = Surface(results.folder / "surface.vtp")
    for body, name in enumerate(surface.names["body_names"]):
        raw = surface.forces()[surface.body == body].sum(axis=0) / results.summary["reference"]["area"]
        for key, axis in (("cd", 0), ("cl", lift_axis)):
            force = results.summary["forces"]["bodies"][name][key]["mean"]
            residual = results.summary["surface"]["bodies"][name][f"{key}_residual"]
            assert residual == pytest.approx(force - raw[axis], abs=1e-4)


WEDGE = {"mesh": "wedge.stl", "unit": "mm", "translate": [4.2, 0.8, -0.1]}
TWO_BODIES = changed(cases.FLAT, tunnel={"max": [12, 2.4]}, bodies={"wedge": WEDGE})

# Meshes are rounded, and shapes padded, by a fraction of the finest cell. On these, that moves no hit.
EXACT_BODIES = changed(
    cases.SPHERE,
    tunnel={"max": [10, 1.125, 1], "faces": {"ymin": "symmetry"}},
    bodies={
        "ball": {
            "sphere": {"centre": [-0.75, -1, 1 / 32], "diameter": 1},
            "spin": {"centre": [-0.75, -1, 1 / 32], "axis": [0, 1, 0], "radius": 0.5},
        },
        "wedge": WEDGE | {"scale": 1.25, "translate": [1 / 32, 3 / 32, -7 / 32]},
    },
)


@pytest.mark.parametrize(
    "case",
    [
        TWO_BODIES,
        changed(TWO_BODIES, fluid={"reynolds": 1e5}, model={"walls": "modelled"}),
        EXACT_BODIES,
    ],
    ids=["resolved", "modelled", "3d"],
)
def test_a_coarser_level_gives_the_surface_of_a_doubled_cell(case):
    """Level 0 is at the outlet, and the run ends before the bodies can feel it."""
    case = changed(
        cases.double(case), start={"noise": 0}, run={"steps": 30}, output={"probes": {}, "fields": {}}
    )
    plain = run(case, out="plain.out")
    low, high = case["tunnel"]["min"], case["tunnel"]["max"]
    far = {"min": [high[0] - 1, *low[1:]], "max": high}
    grid = {"cell": case["grid"]["cell"] / 2, "levels": 2, "refine": {"far": far}}
    bodies = {name: body | {"level": 1} for name, body in case["bodies"].items()}
    refined = run(changed(case, grid=grid, bodies=bodies))
    names = sorted(path.name for path in plain.folder.glob("*.vtp"))
    assert names == sorted(path.name for path in refined.folder.glob("*.vtp"))
    for name in names:
        expected, found = Surface(plain.folder / name), Surface(refined.folder / name)
        for array in ("corners", "wetted", "cp", "cf", "y_plus"):
            assert getattr(found, array) == pytest.approx(getattr(expected, array), rel=1e-5, abs=1e-5), array
    assert_residuals_add_up(refined, lift_axis=len(high) - 1)


FINE_DISC = {
    "fluid": {"reynolds": 20},
    "wind": {"speed": 1},
    "tunnel": {"min": [-2, -2], "max": [4, 2]},
    "grid": {"cell": 1 / 32},
    "bodies": {"disc": {"cylinder": {"centre": [0.01, 0.02], "diameter": 1}}},
    "reference": {"length": 1},
    "model": {"mach": 0.15},
    "run": {"time": 14, "average_from": 11},
    "output": {"fields": {}},
}
CROSSED_DISC = changed(
    FINE_DISC,
    grid={"levels": 2, "refine": {"front": {"min": [-1, -1], "max": [0, 1]}}},
    bodies={"disc": FINE_DISC["bodies"]["disc"] | {"level": 1}},
)


def round_the_disc(surface, values):
    """At every fine cell of its outline."""
    angle = np.arctan2(surface.centre[:, 1], surface.centre[:, 0])
    return np.interp(np.linspace(0, 2 * np.pi, 101), angle, values, period=2 * np.pi)


def test_nothing_steps_where_an_interface_crosses_a_body():
    results = run(CROSSED_DISC)
    fine, crossed = (Surface(r.folder / "surface.vtp") for r in (run(FINE_DISC, out="fine.out"), results))
    assert crossed.wetted == pytest.approx(1)
    error = (round_the_disc(crossed, crossed.cp) - round_the_disc(fine, fine.cp)) / np.ptp(fine.cp)
    assert np.abs(error).max() < 0.03
    assert np.abs(np.diff(error)).max() < 0.01

    friction_speed = np.sqrt(np.linalg.norm(crossed.cf, axis=1) / 2)
    cell = 32 * 2 * crossed.y_plus / (20 * friction_speed)
    front, rear = crossed.centre[:, 0] < -0.17, crossed.centre[:, 0] > 0.05
    assert cell[front] == pytest.approx(1, rel=1e-4) and cell[rear] == pytest.approx(2, rel=1e-4)
    assert np.abs(np.diff(round_the_disc(crossed, cell))).max() < 0.25
    assert crossed.area[rear].mean() == pytest.approx(2 * crossed.area[front].mean(), rel=0.1)

    assert_residuals_add_up(results, lift_axis=1)
    drag = results.summary["forces"]["total"]["cd"]["mean"] * results.summary["reference"]["area"]
    assert crossed.forces().sum(axis=0)[0] == pytest.approx(drag, rel=0.04)


@pytest.mark.parametrize(("reynolds", "walls"), [(20, "resolved"), (1e5, "modelled")])
def test_a_crossed_surface_is_the_same_on_any_ranks_and_across_a_restart(reynolds, walls):
    case = changed(CROSSED_DISC, fluid={"reynolds": reynolds}, model={"walls": walls}, output={"every": 0.02})
    case["run"] = {"steps": 60, "average_from": 0}
    whole = run(case)
    run(changed(case, run={"steps": 32}), out="resumed.out", ranks=3)
    assert "no sums" not in resume(case, ranks=2).stdout
    assert Path("resumed.out/surface.vtp").read_bytes() == (whole.folder / "surface.vtp").read_bytes()
    assert Results("resumed.out").summary["surface"] == whole.summary["surface"]


def test_a_checkpoint_without_sums_starts_them():
    data = SOURCE / "tests/system/data"
    Path("resumed.out").mkdir()
    shutil.copyfile(data / "format-1-modelled.nc", "resumed.out/checkpoint.nc")
    assert "no sums for the surface" in resume(data / "format-1-modelled.yaml", "--set=run.steps=130").stdout
    summary = Results("resumed.out").summary
    assert summary["means_from"]["surface"] == pytest.approx(90 * summary["time_step"])
    assert all(np.isfinite(body["cd_residual"]) for body in summary["surface"]["bodies"].values())
    assert "no sums" not in resume(data / "format-1-modelled.yaml", "--set=run.steps=140").stdout
    assert Results("resumed.out").summary["means_from"]["surface"] == summary["means_from"]["surface"]


def test_sums_from_a_staircase_wall_give_their_sampled_pressure():
    """Such a checkpoint has a digest that is 1 less, and forces that are not pressure times area.
    Between walls the force has more than the cell's pressure, so the body stands alone."""
    case = changed(TWO_BODIES, fluid={"reynolds": 1e5}, model={"walls": "modelled"})
    case["bodies"] = dict([next(iter(case["bodies"].items()))])
    case["run"] = {"steps": 4000, "average_from": 0}
    expected = Surface(run(case).folder / "surface.vtp")
    run(changed(case, run={"steps": 3800}), out="resumed.out")
    attributes, arrays = checkpoints.load("resumed.out/checkpoint.nc")
    arrays["wall_clock"].reshape(-1).view("<i8")[2] -= 1
    arrays["wall_sums"][..., :48] = 0
    checkpoints.save("resumed.out/checkpoint.nc", attributes, arrays)
    for steps in (3900, 4000):
        assert "no sums" not in resume(changed(case, run={"steps": steps})).stdout
    found = Surface(Path("resumed.out/surface.vtp"))
    assert found.cp == pytest.approx(expected.cp, abs=0.02 * np.ptp(expected.cp))
    assert np.array_equal(found.cf, expected.cf)


def set_format(path, version, more_arrays=""):
    xml = path.read_text(encoding="utf-8")
    assert xml.count('"ascii">3<') == 1
    xml = xml.replace('"ascii">3<', f'"ascii">{version}<').replace("</CellData>", f"{more_arrays}</CellData>")
    path.write_text(xml, encoding="utf-8")


def test_a_surface_of_format_2_is_reported_without_its_corrections():
    folder = run(changed(cases.SPHERE, output={"fields": {}})).folder
    squall("report", folder)
    page = (folder / "report.html").read_text(encoding="utf-8")
    count, corrections = len(Surface(folder / "surface.vtp").cp), ""
    for name, width in (("cp_correction", 1), ("cf_correction", 3)):
        values = np.ones(count * width, "<f4").tobytes()
        block = base64.b64encode(len(values).to_bytes(8, "little") + values).decode()
        corrections += (
            f'<DataArray type="Float32" Name="{name}" NumberOfComponents="{width}" format="binary">'
        )
        corrections += f"{block}</DataArray>\n"
    set_format(folder / "surface.vtp", 2, corrections)
    (folder / "report.html").unlink()
    squall("report", folder)
    assert (folder / "report.html").read_text(encoding="utf-8") == page


def test_a_surface_of_format_1_is_reported_as_corrected():
    folder = run(changed(cases.SPHERE, output={"fields": {}})).folder
    assert "with no correction" in (folder / "report.html").read_text(encoding="utf-8")
    set_format(folder / "surface.vtp", 1)
    summary = Results(folder).summary
    for figures in summary["surface"]["bodies"].values():
        del figures["cd_residual"], figures["cs_residual"], figures["cl_residual"]
    (folder / "summary.json").write_text(json.dumps(summary), encoding="utf-8")
    squall("report", folder)
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "corrected to carry the measured force" in page
    assert "Residual" not in page


def test_an_earlier_surface_does_not_pass_for_this_runs():
    assert len(list(run(changed(cases.BUSY, run={"steps": 2})).folder.glob("*.vtp"))) == 2
    assert not list(run(cases.TINY).folder.glob("*.vtp"))
