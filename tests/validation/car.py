"""The Ahmed body's forces and wake, and how they change with the grid."""

import math

import numpy as np
import published
from findings import Curve, Outcome, consistency, guard, within
from results import Results
from tunnel import Tunnel

PARTS = ("nose", "sides", "slant", "base", "stilts")
LENGTH, ROOF, SLANT_EDGE, SLANT_SLOPE = 1.044, 0.338, -0.2012, math.tan(math.radians(25))

# Where Lienhart and Becker (2003) measured, from the base.
STATIONS = (-0.162, -0.112, -0.062, -0.012, 0.038, 0.088, 0.138, 0.188, 0.238, 0.288)
PROFILE_TOP = 0.42


def heights_at(station: float) -> list[float]:
    surface = ROOF - SLANT_SLOPE * (station - SLANT_EDGE) if station < 0 else 0
    return [float(z) for z in np.arange(surface + 0.004, PROFILE_TOP, 0.008).round(4)]


def run_body(tunnel: Tunnel, cell: float, shift: float = 0) -> Results:
    placed = {"mesh": tunnel.ahmed_body(), "unit": "mm", "translate": [shift] * 3}
    overrides = {
        "grid.cell": cell,
        "bodies": {part: {**placed, "parts": part} for part in PARTS},
        "output.probes": {f"{x} {z}": [LENGTH + x, 0, z] for x in STATIONS for z in heights_at(x)},
    }
    return tunnel.run("ahmed-drag", overrides)


def profile(results: Results, station: float) -> Curve:
    heights = heights_at(station)
    return [heights, [results.figure("probes", f"{station} {z}", "ux", "mean") for z in heights]]


def drag(tunnel: Tunnel) -> Outcome:
    fine, coarse, moved = run_body(tunnel, 0.002), run_body(tunnel, 0.003), run_body(tunnel, 0.002, 0.001)
    cd, cl = fine.total("cd", "mean"), fine.total("cl", "mean")
    return Outcome(
        [
            within("Cd at 2 mm", cd, published.AHMED_CD, 0.1),
            within("Cl at 2 mm", cl, published.AHMED_CL, 0.1),
            guard(within("Cl at 2 mm", cl, published.AHMED_CL, 0.25)),
            consistency(within("Cd at 3 mm, against 2 mm", coarse.total("cd", "mean"), cd, 0.08)),
            consistency(
                within("Cd moved by half a cell, against unmoved", moved.total("cd", "mean"), cd, 0.04)
            ),
        ],
        {
            f"{name} at {x}": profile(run, x)
            for name, run in (("2 mm", fine), ("3 mm", coarse))
            for x in STATIONS
        },
    )
