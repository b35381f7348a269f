"""Modelled walls must bear any geometry: gaps, wedges, sheets and corners, wherever they lie in the grid."""

import math

import numpy as np
import pytest
from harness import run

QUIET = {"fields": {}, "checkpoint": "never"}


def clutter(seed):
    """Boxes, sheets and rolling cylinders that overlap each other and the floor."""
    random = np.random.default_rng(seed)
    bodies = {}
    for i in range(14):
        half = random.uniform(1, 4, 3) * [1, 1, random.choice([0, 0.1, 1])]
        place = random.uniform([14, 6, 0], [30, 22, 10]).tolist()
        box = {"min": (-half).tolist(), "max": half.tolist()}
        bodies[f"box{i}"] = {"box": box, "rotate": random.uniform(0, 90, 3).tolist(), "translate": place}
    for i in range(2):
        radius = random.uniform(3, 6)
        centre = [random.uniform(14, 30), 8 + 12 * i, radius + random.uniform(-0.5, 1)]
        axle = {"centre": centre, "axis": [0, -1, 0]}
        bodies[f"wheel{i}"] = {
            "cylinder": axle | {"diameter": 2 * radius, "length": 5},
            "spin": axle | {"radius": radius},
        }
    return bodies


@pytest.mark.parametrize("seed", [0, 26, 40])
def test_clutter_on_a_belt_stays_bounded(seed):
    case = {
        "wind": {"speed": 1},
        "fluid": {"kinematic_viscosity": 1e-5, "density": 2},
        "tunnel": {"min": [0, 0, 0], "max": [48, 28, 24], "faces": {"zmin": "moving"}},
        "grid": {"cell": 1},
        "bodies": clutter(seed),
        "model": {"mach": 0.15, "walls": "modelled", "transition": 3e5 * (seed % 2)},
        "run": {"steps": 1200},
        "output": QUIET,
    }
    assert run(case).column("history.csv", "speed_max").max() < 3.5


@pytest.mark.parametrize(("gap", "degrees"), [(1.9, 0), (2.9, 0), (1.3, 45), (2.05, 45), (5.6, 45)])
def test_sound_dies_away_between_walls(gap, degrees):
    """A stack of slabs, with one channel in each period. Explicit steps alone would amplify it."""
    angle = math.radians(degrees)
    half = (12 * math.cos(angle) - gap) / 2
    slab = {"box": {"min": [-99, -half], "max": [99, half]}, "rotate": [0, 0, degrees]}
    shift = 0.5 * (gap < 2 and degrees == 0) + 0.02
    case = {
        "wind": {"speed": 1},
        "fluid": {"kinematic_viscosity": 1e-4},
        "tunnel": {"min": [0, 0], "max": [12, 12], "faces": {"x": "periodic", "y": "periodic"}},
        "grid": {"cell": 1},
        "bodies": {f"slab{i}": slab | {"translate": [0, 12 * i + shift]} for i in range(-(degrees > 0), 2)},
        "model": {"mach": 0.25, "walls": "frictionless", "smagorinsky": 0},
        "start": {"flow": "rest", "noise": 0.01},
        "run": {"steps": 3000},
        "output": QUIET,
    }
    energy = run(case).column("history.csv", "kinetic_energy")
    assert energy[-1] < energy[0]


def test_the_ramp_pumps_no_pocket():
    """Cells that join the wind only along diagonal links count as sealed. If their walls stood still while
    all others moved with the wind, it would ram them to many times its dynamic pressure."""
    bodies = {name: body for name, body in clutter(26).items() if "box" in body}
    walls = {"front": (4, 20, 4.4, 26), "back": (9.6, 20, 10, 26), "sill": (4, 20, 10, 20.4)}
    for name, (x0, y0, x1, y1) in (walls | {"top": (4, 25.6, 10, 26)}).items():
        bodies[name] = {"box": {"min": [x0, y0, -1], "max": [x1, y1, 25]}}
    case = {
        "wind": {"speed": 1},
        "fluid": {"kinematic_viscosity": 1e-5, "density": 2},
        "tunnel": {"min": [0, 0, 0], "max": [48, 28, 24]},
        "grid": {"cell": 1},
        "bodies": bodies,
        "model": {"mach": 0.3},
        "start": {"noise": 0},
        "run": {"steps": 6},
        "output": {"checkpoint": "never"},
    }
    assert np.nanmax(np.abs(run(case).fields()["p"])) < 0.1
