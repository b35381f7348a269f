"""Flows with an exact answer, across the interfaces of a refined grid."""

from collections.abc import Callable, Sequence

import numpy as np
from findings import Finding, Outcome, at_least, near
from results import Array, Results
from tunnel import Overrides, Tunnel

ROUNDINGS = 100  # the errors of thousands of steps, adding at random
ORDER_MARGIN = 0.3
MACH_TIMES_CELLS = 1.4  # the error of compressibility must fall with the cell too

Velocity = Callable[[Results, Array, Array], tuple[Array, Array]]


def uniform_wind(tunnel: Tunnel) -> Outcome:
    """A pressure counts as the speed of the sound wave that it would make."""
    findings = []
    for bits in (32, 64):
        results = tunnel.run("uniform-wind", {"model.precision": bits})
        impedance = results.density * results.speed / float(results.case["model"]["mach"])
        speeds = np.append(results.history("speed_max"), results.figure("fluid", "speed", "min"))
        pressures = np.append(results.history("p_min"), results.history("p_max"))
        largest = np.abs(np.append(speeds - results.speed, pressures / impedance)).max() / results.speed
        rounding = float(np.finfo(f"float{bits}").eps)
        findings.append(
            near(f"Largest disturbance / wind / epsilon, fp{bits}", largest / rounding, 0, ROUNDINGS)
        )
    return Outcome([*findings, at_least("Levels", results.levels, 3)])


def closed_box(tunnel: Tunnel) -> Outcome:
    """The ball crosses both interfaces. With it the mass is corrected, so a leak would show as a sawtooth.
    The first step is left out, as that correction then removes the start's excess."""
    time_step = tunnel.run("mass-levels", {"run.steps": 1}).figure("time_step")

    def largest_change(quantity: str, walls: Overrides, first: int) -> Finding:
        masses = tunnel.run("mass-levels", {"output.every": time_step, **walls}).history("mass")[first:]
        return near(quantity, np.abs(np.diff(masses)).max() / masses[0], 0, 1e-9)

    ball = {"sphere": {"centre": [0.66, 0.53, 0.42], "diameter": 0.45}, "level": 2}
    modelled = {"model.walls": "modelled", "bodies.ball": ball}
    return Outcome(
        [
            largest_change("Largest change in a step / mass", {}, first=0),
            largest_change("With modelled walls and a ball", modelled, first=1),
        ]
    )


def velocity_error(results: Results, exact: Velocity) -> float:
    """Relative, in the L2 norm, over the cells that each of two levels owns."""
    coarse, fine = results.boxes
    error = norm = 0.0
    for box, name in ((coarse, "fields"), (fine, "finest")):
        fields = results.fields(name)
        x, y = np.meshgrid(fields["x"], fields["y"])
        is_covered = (x > fine["min"][0]) & (x < fine["max"][0]) & (y > fine["min"][1]) & (y < fine["max"][1])
        areas = box["cell"] ** 2 * (is_covered if box is fine else ~is_covered)
        ux, uy = exact(results, x, y)
        error += np.sum(areas * ((fields["ux"][0] - ux) ** 2 + (fields["uy"][0] - uy) ** 2))
        norm += np.sum(areas * (ux**2 + uy**2))
    return float(np.sqrt(error / norm))


def order_of(quantity: str, runs: list[Results], exact: Velocity) -> Finding:
    cells = [results.boxes[0]["cell"] for results in runs]
    errors = [velocity_error(results, exact) for results in runs]
    return near(quantity, np.polyfit(np.log(cells), np.log(errors), 1)[0], 2, ORDER_MARGIN)


def decaying_vortex(results: Results, x: Array, y: Array) -> tuple[Array, Array]:
    viscosity = float(results.case["fluid"]["kinematic_viscosity"])
    amplitude = results.speed * np.exp(-2 * viscosity * results.figure("time"))
    return amplitude * np.sin(x) * np.cos(y), -amplitude * np.cos(x) * np.sin(y)


def taylor_green(tunnel: Tunnel, sides: Sequence[int] = (32, 64, 128)) -> Outcome:
    """The two viscosities give the coarse level relaxation times of 0.6 and 0.51."""

    def run(viscosity: float, cells: int) -> Results:
        grid = {"grid.cells": [cells, cells], "model.mach": MACH_TIMES_CELLS / cells}
        return tunnel.run("taylor-green-box", {**grid, "fluid.kinematic_viscosity": viscosity})

    return Outcome(
        [
            order_of(
                f"Order of the velocity's error, Re {1 / nu:g}", [run(nu, n) for n in sides], decaying_vortex
            )
            for nu in (0.25, 0.025)
        ]
    )


def parabola(results: Results, x: Array, y: Array) -> tuple[Array, Array]:
    return 6 * results.speed * y * (1 - y), np.zeros_like(x)


def poiseuille(tunnel: Tunnel, heights: Sequence[int] = (16, 32, 64)) -> Outcome:
    runs = [
        tunnel.run(
            "poiseuille-box", {"grid.cells": [2 * cells, cells], "model.mach": MACH_TIMES_CELLS / (2 * cells)}
        )
        for cells in heights
    ]
    return Outcome([order_of("Order of the velocity's error", runs, parabola)])
