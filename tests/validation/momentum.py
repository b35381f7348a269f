"""The forces of forces.csv against a momentum balance over a control volume round the bodies."""

import control_volume
import numpy as np
from findings import Outcome, near, within
from results import Results
from tunnel import Overrides, Tunnel

Corners = tuple[list[float], list[float]]

# A turbulent flow's means are samples, and have a subgrid stress that the balance leaves out.
LAMINAR_TOLERANCE, TURBULENT_TOLERANCE = 0.01, 0.03
LEAK_MARGIN = 0.005  # air that appears at the wind's speed is worth twice this in Cd


def compare(results: Results, tolerance: float, has_lift: bool) -> Outcome:
    balance = control_volume.balance_of(results)
    stream = results.density * results.speed * results.figure("reference", "area")
    coefficients = balance.force / (stream * results.speed / 2)
    direction = np.array(results.case["reference"]["lift"], dtype=float)
    lift = np.dot(coefficients[: len(direction)], direction)
    return Outcome(
        [
            within("Cd", results.total("cd", "mean"), coefficients[0], tolerance),
            *([within("Cl", results.total("cl", "mean"), lift, tolerance)] if has_lift else []),
            near("Leak of the walls / ρ U A", balance.outflow / stream, 0, LEAK_MARGIN),
        ]
    )


def run_with_box(tunnel: Tunnel, case: str, box: Corners, average_from: float, more: Overrides) -> Results:
    fields = control_volume.entries(*box, average_from)
    return tunnel.run(case, {**more, "run.average_from": average_from, "output.fields": fields})


def cylinder(tunnel: Tunnel) -> Outcome:
    results = run_with_box(tunnel, "cylinder-100", ([-0.9, -0.9], [1.2, 0.9]), 160, {})
    return compare(results, LAMINAR_TOLERANCE, has_lift=False)


def sphere(tunnel: Tunnel) -> Outcome:
    results = run_with_box(tunnel, "sphere-placed", ([-1, -1, -1], [1.5, 1, 1]), 15, {})
    return compare(results, LAMINAR_TOLERANCE, has_lift=False)


def cube(tunnel: Tunnel) -> Outcome:
    results = run_with_box(tunnel, "sharp-cube", ([-0.9, -0.9, -0.9], [1.2, 0.9, 0.9]), 20, {})
    return compare(results, TURBULENT_TOLERANCE, has_lift=False)


def turbulent_sphere(tunnel: Tunnel) -> Outcome:
    whole = {
        "tunnel": {"min": [-4, -4, -4], "max": [6, 4, 4]},
        "start": {"flow": "wind", "noise": 0.01},
        "run.time": 90,
    }
    results = run_with_box(tunnel, "sphere-modelled", ([-0.8, -0.8, -0.8], [1.2, 0.8, 0.8]), 20, whole)
    return compare(results, TURBULENT_TOLERANCE, has_lift=False)


def aerofoil(tunnel: Tunnel) -> Outcome:
    mesh = {"bodies.wing.mesh": tunnel.shape("naca-0012.stl")}
    results = run_with_box(tunnel, "naca-0012", ([-0.05, -0.12], [1.08, 0.1]), 25, mesh)
    return compare(results, TURBULENT_TOLERANCE, has_lift=True)


def ahmed_body(tunnel: Tunnel) -> Outcome:
    """It has no stilts, so that the box can pass between it and the floor, whose force is not known."""
    car = {"mesh": tunnel.ahmed_body(), "unit": "mm", "parts": ["nose", "sides", "slant", "base"]}
    box = ([-0.045, -0.24, 0.018], [1.2, 0.24, 0.38])
    results = run_with_box(tunnel, "ahmed-drag", box, 0.12, {"bodies.car": car, "grid.cell": 0.003})
    return compare(results, TURBULENT_TOLERANCE, has_lift=True)
