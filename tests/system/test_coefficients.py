"""Derived figures, the forces on parts and along the wind, and pressure coefficients in fields."""

from pathlib import Path

import meshes
import numpy as np
import pytest
from harness import Results, changed, resume, run, squall, the_one_message, write_case

COEFFICIENTS = ["cd", "cs", "cl", "cmx", "cmy", "cmz"]


def write_parts(path, **parts):
    text = "".join(
        f"g {name}\n" + Path(meshes.write(path, faces)).read_text() for name, faces in parts.items()
    )
    Path(path).write_text(text)
    return str(path)


def means(statistics, keys=COEFFICIENTS):
    return np.array([statistics[key]["mean"] for key in keys])


def run_in(folder, case, *arguments, **options):
    return run(write_case(case, folder / "case.yaml"), *arguments, out=folder / "result.out", **options)


def tandem_case(folder):
    """Two blocks that shed, in one mesh."""
    mesh = write_parts(
        folder / "tandem.obj",
        lead=meshes.box((0, -0.21, -1), (0.4, 0.19, 1)),
        trail=meshes.box((1.3, -0.02, -1), (1.7, 0.38, 1)),
    )
    return {
        "fluid": {"density": 1.3, "kinematic_viscosity": 0.008},
        "wind": {"speed": 2},
        "tunnel": {"min": [-1.5, -1.5], "max": [4.5, 1.5]},
        "grid": {"cell": 0.05},
        "bodies": {"pair": {"mesh": mesh}},
        "reference": {"length": 0.7, "area": 0.4, "centre": [0.3, 0.1], "speed": 2.5},
        "model": {"mach": 0.2},
        "run": {"time": 14, "average_from": 4},
        "output": {
            "fields": {"now": {"variables": ["cp", "cp_total"]}, "flow": {}, "mean": {}},
        },
    }


@pytest.fixture(scope="module")
def tandem(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tandem")
    return run_in(folder, tandem_case(folder))


def car_case(folder):
    """Three parts that touch, a spinning wheel and a radiator, on two levels and in yaw."""
    mesh = write_parts(
        folder / "car.obj",
        nose=meshes.box((0, -0.3, 0.15), (0.5, 0.3, 0.45)),
        cabin=meshes.box((0.5, -0.3, 0.15), (1.4, 0.3, 0.7)),
        wing=meshes.box((1.3, -0.4, 0.7), (1.6, 0.4, 0.78)),
    )
    wheel = {"centre": [0.3, 0.55, 0.2], "axis": [0, 1, 0]}
    return {
        "wind": {"speed": 20},
        "tunnel": {
            "min": [-1.6, -1.6, 0],
            "max": [3.2, 1.6, 1.6],
            "faces": {"zmin": "wall"},
            "turntable": 12,
        },
        "grid": {"cell": 0.1, "levels": 2, "refine": {"front": {"min": [-0.4, -1, 0], "max": [0.8, 1, 1]}}},
        "bodies": {
            "car": {"mesh": mesh, "level": 1},
            "wheel": {"cylinder": wheel | {"diameter": 0.3, "length": 0.2}, "spin": wheel | {"rpm": -900}},
        },
        "regions": {
            "mesh": {"box": {"min": [-0.4, -0.2, 0.2], "max": [-0.2, 0.2, 0.5]}, "porous": {"inertial": 9}}
        },
        "attitude": {"pitch": 2, "bodies": ["car"]},
        "reference": {"length": 1.1, "area": 0.5, "centre": [0.6, 0.1, 0.3], "axles": [0.2, 1.3]},
        "start": "rest",
        "run": {"steps": 61},
        "output": {"fields": {}, "every": 0.002},
    }


@pytest.fixture(scope="module")
def car(tmp_path_factory):
    folder = tmp_path_factory.mktemp("car")
    return run_in(folder, car_case(folder))


def test_axle_loads_balance_the_force_and_moment(car):
    """A balance under each axle takes any force, and one more takes the rolling moment."""
    total = car.summary["forces"]["total"]
    centre, yaw = np.array([0.6, 0.1, 0.3]), np.radians(12)
    backwards = np.array([np.cos(yaw), np.sin(yaw), 0])
    arms = [(x - centre[0]) * backwards - [0, 0, centre[2]] for x in (0.2, 1.3)]
    columns = [[*force, *np.cross(arm, force)] for arm in arms for force in np.eye(3)] + [
        [0, 0, 0, *backwards]
    ]
    load = means(total, ["fx", "fy", "fz", "mx", "my", "mz"])
    reactions = np.linalg.lstsq(np.transpose(columns), load, rcond=None)[0] / (0.5 * 1.204 * 20**2 * 0.5)
    assert means(total, ["cl_front", "cl_rear"]) == pytest.approx(reactions[[2, 5]], rel=1e-9)
    assert abs(reactions[2] - reactions[5]) > 0.1
    assert car.summary["forces"]["ground"] == 0


def test_axle_loads_are_the_same_whether_the_car_or_the_wind_turns(tmp_path):
    case = car_case(tmp_path) | {"grid": {"cell": 0.2}, "run": {"steps": 20}}
    del case["bodies"]["car"]["level"]
    turned = run(case, out="turned").summary["forces"]["total"]
    blown = run(changed(case, tunnel={"turntable": 0}, wind={"direction": 282})).summary["forces"]["total"]
    keys = ["cl_front", "cl_rear"]
    assert means(blown, keys) == pytest.approx(means(turned, keys), rel=1e-6)


def test_drag_above_the_ground_lifts_the_front_axle():
    """A disc midway between two walls has no lift, and its drag acts at its centre."""
    case = {
        "fluid": {"kinematic_viscosity": 0.05},
        "wind": {"speed": 1},
        "tunnel": {"min": [-1, -0.25], "max": [2, 1.25], "faces": {"y": "wall"}},
        "grid": {"cell": 0.05},
        "bodies": {"disc": {"sphere": {"centre": [0.2, 0.5], "diameter": 0.3}}},
        "reference": {"centre": [0.7, 0.9], "axles": [-0.5, 1.5]},
        "run": {"steps": 400},
    }
    total = run(case).summary["forces"]["total"]
    transfer = total["cd"]["mean"] * 0.75 / 2
    assert means(total, ["cl_front", "cl_rear"]) == pytest.approx([transfer, -transfer], rel=1e-4)
    assert total["centre_of_pressure"]["mean"] is None
    assert total["front_share"]["mean"] is None


def test_areas_and_ratios(tandem):
    total = tandem.summary["forces"]["total"]
    fx, fy, mz = means(total, ["fx", "fy", "mz"])
    assert means(total, ["cda", "cla"]) == pytest.approx(np.array([fx, fy]) / (0.5 * 1.3 * 2.5**2))
    assert total["cda"]["error"] == pytest.approx(0.4 * total["cd"]["error"])
    assert total["lift_over_drag"]["mean"] == pytest.approx(fy / fx)
    assert "cl_front" not in total


def test_a_wing_has_its_centre_of_pressure_near_the_quarter_chord():
    case = {
        "fluid": {"kinematic_viscosity": 0.004},
        "wind": {"speed": 1},
        "tunnel": {"min": [-1, -2], "max": [6, 2]},
        "grid": {"cell": 0.05},
        "bodies": {"plate": {"box": {"min": [1, 0], "max": [2, 0]}}},
        "attitude": {"pitch": 7},
        "reference": {"centre": [1.5, 0], "axles": [1, 2]},
        "model": {"mach": 0.2},
        "run": {"time": 14},
    }
    total = run(case).summary["forces"]["total"]
    centre = total["centre_of_pressure"]
    assert centre["mean"] == pytest.approx(1.25, abs=0.07)
    assert centre["mean"] == pytest.approx(1.5 + total["mz"]["mean"] / total["fy"]["mean"])
    assert total["front_share"]["mean"] == pytest.approx(2 - centre["mean"])
    # Lift and moment rise and fall together, so their ratio is known better than they would suggest apart.
    apart = np.hypot(*(total[key]["error"] / total[key]["mean"] for key in ("mz", "fy")))
    assert 0 < centre["error"] < apart * (1.5 - centre["mean"])


@pytest.mark.parametrize("centre, chord", [([0, 0], 0.6), ([1.25, 0.63], 0.63)])
def test_a_wing_over_a_floor_has_its_centre_of_pressure_on_its_chord(centre, chord):
    case = {
        "fluid": {"kinematic_viscosity": 0.004},
        "wind": {"speed": 1},
        "tunnel": {"min": [-1, 0], "max": [4, 2], "faces": {"ymin": "wall"}},
        "grid": {"cell": 0.05},
        "bodies": {
            "plate": {"box": {"min": [1, 0.6], "max": [2, 0.6]}, "rotate": [0, 0, -7], "pivot": [1.5, 0.6]}
        },
        "reference": {"centre": centre},
        "model": {"mach": 0.2},
        "run": {"time": 8},
    }
    forces = run(case).summary["forces"]
    fx, fy, mz = means(forces["total"], ["fx", "fy", "mz"])
    x = forces["total"]["centre_of_pressure"]["mean"]
    assert forces["ground"] == pytest.approx(chord)
    assert (x - centre[0]) * fy - (chord - centre[1]) * fx == pytest.approx(mz)
    assert x == pytest.approx(1.25, abs=0.1)


def test_parts_have_the_forces_that_they_would_have_as_bodies(tandem, tmp_path):
    case = tandem_case(tmp_path)
    mesh = case["bodies"]["pair"]["mesh"]
    case["bodies"] = {name: {"mesh": mesh, "parts": [name]} for name in ("lead", "trail")}
    bodies = run(case).summary["forces"]["bodies"]
    forces = tandem.summary["forces"]
    parts = forces["bodies"]["pair"]["parts"]
    assert list(parts) == ["lead", "trail"]
    assert tandem.summary["means_from"]["parts"] == tandem.summary["means_from"]["forces"]
    for name, part in parts.items():
        assert means(part) == pytest.approx(means(bodies[name]), abs=1e-6)
        assert means(bodies[name]["parts"][name]) == pytest.approx(means(bodies[name]), abs=1e-12)
        for key in ("cd", "cl", "cmz"):
            assert 0.5 < part[key]["error"] / bodies[name][key]["error"] < 2
    along = forces["along"]
    for key in ("cd", "cl"):
        between = np.interp([along["x"][0], 0.8, 9], along["x"], along[key]["mean"])
        assert between == pytest.approx(
            [0, bodies["lead"][key]["mean"], forces["total"][key]["mean"]], abs=1e-6
        )


def test_parts_and_stations_add_up(car):
    forces = car.summary["forces"]
    parts = forces["bodies"]["car"]["parts"]
    assert list(parts) == ["nose", "cabin", "wing"]
    assert sum(means(part) for part in parts.values()) == pytest.approx(
        means(forces["bodies"]["car"]), abs=1e-9
    )
    assert "parts" not in forces["bodies"]["wheel"]
    for key in ("cd", "cl"):
        assert forces["along"][key]["mean"][-1] == pytest.approx(forces["total"][key]["mean"], abs=1e-9)


def test_parts_are_the_same_on_two_ranks_and_across_a_restart(car, tmp_path):
    case = changed(car_case(tmp_path), run={"average_from": car.summary["means_from"]["forces"]})
    run(changed(case, run={"steps": 43}), out="resumed.out")
    resume(case, ranks=2)
    assert Results("resumed.out").summary["forces"] == car.summary["forces"]


def test_parts_start_afresh_with_the_other_means(tmp_path):
    case = changed(tandem_case(tmp_path), fluid={"kinematic_viscosity": 0.1}, output={"fields": {}})
    summary = run(case | {"run": {"time": 30, "tolerance": 0.002}, "start": {"coarse_grids": 0}}).summary
    pair = summary["forces"]["bodies"]["pair"]
    assert summary["means_from"]["parts"] == summary["means_from"]["forces"] > 2.2  # the first guess is 2.1
    assert sum(means(part) for part in pair["parts"].values()) == pytest.approx(means(pair), abs=1e-9)


def test_a_closed_hole_is_listed_apart():
    sides = meshes.box((0, -0.4, -0.4), (0.8, 0.4, 0.4))
    case = {
        "fluid": {"kinematic_viscosity": 0.05},
        "wind": {"speed": 1},
        "tunnel": {"min": [-0.8, -0.8, -0.8], "max": [1.6, 0.8, 0.8]},
        "grid": {"cell": 0.08},
        "bodies": {"cup": {"mesh": write_parts("cup.obj", a=sides[:2], b=sides[2:5]), "holes": "close"}},
        "run": {"steps": 20},
    }
    cup = run(case).summary["forces"]["bodies"]["cup"]
    assert set(cup["parts"]) == {"a", "b", "(other)"}
    assert sum(means(part) for part in cup["parts"].values()) == pytest.approx(means(cup), abs=1e-9)


def test_pressure_coefficients(tandem):
    pressure = 0.5 * 1.3 * 2.5**2
    mean = tandem.fields("mean.nc")
    for flow, found in ((tandem.fields("flow.nc"), tandem.fields("now.nc")), (mean, mean)):
        total = flow["p"] + 0.5 * 1.3 * (flow["ux"] ** 2 + flow["uy"] ** 2)
        np.testing.assert_allclose(found["cp"], flow["p"] / pressure, atol=1e-5)
        np.testing.assert_allclose(found["cp_total"], total / pressure, atol=1e-5)
        assert np.isnan(found["cp"]).sum() == flow["solid"].sum() > 0
    # Bernoulli's law holds beside the bodies, where the speed has changed, and the wake has lost head.
    beside = mean["cp_total"][0, 2, 5:40]
    assert np.ptp(beside) < 0.1 * np.ptp(mean["cp"][0, 2, 5:40])
    assert np.nanmin(mean["cp_total"]) < 0


def test_the_default_mean_is_finer_near_the_bodies(tmp_path):
    case = {key: value for key, value in car_case(tmp_path).items() if key != "output"}
    results = run(changed(case, run={"steps": 2}))
    near, whole = results.fields("mean-near.nc"), results.fields("mean.nc")
    assert np.diff(near["x"])[0] == pytest.approx(np.diff(whole["x"])[0] / 2)
    car = results.summary["bounds"]["car"]
    assert (
        near["x"][0] < car["min"][0] and near["x"][-1] > car["max"][0] + 1 and near["z"][-1] > car["max"][2]
    )


def test_a_scalar_may_have_a_coefficients_name(tmp_path):
    case = changed(
        tandem_case(tmp_path),
        scalars={"cp": {"sources": {"vent": {"point": [-1, 0], "rate": 1}}}},
        output={"fields": {"mean": {}}},
    ) | {"run": {"steps": 40}}
    results = run(case)
    mean = results.fields("mean.nc")
    assert np.nansum(mean["cp"]) * 0.05**2 == pytest.approx(
        results.summary["time"], rel=0.05
    )  # its one sample
    assert "cp_total" in mean


@pytest.mark.parametrize(
    ("axles", "cause"),
    [
        ([1, 0], "front axle comes first"),
        ([1, 1], "front axle comes first"),
        ([0, 1, 2], "two numbers"),
        (1, "two numbers"),
    ],
)
def test_impossible_axles_are_refused(tmp_path, axles, cause):
    path = write_case(changed(tandem_case(tmp_path), reference={"axles": axles}))
    message = the_one_message(squall("run", path, status=2))
    assert "reference.axles" in message and cause in message
