"""surface.vtp against exact and published flows."""

import math
from dataclasses import replace

import benchmarks
import numpy as np
import published
from channels import channel_walls
from findings import Finding, Outcome, guard, near, within
from results import Array, Results
from tunnel import Tunnel
from vtp import surface_of


def everywhere(
    quantity: str, values: Array, area: Array, exact: float, mean_limit: float, limit: float
) -> list[Finding]:
    return [
        guard(within(f"{quantity}, mean", float(np.average(values, weights=area)), exact, mean_limit)),
        guard(within(f"{quantity}, worst", values[np.argmax(np.abs(values - exact))], exact, limit)),
    ]


def integral(results: Results, tolerance: float) -> Finding:
    drag = surface_of(results).forces().sum(axis=0)[0] / results.summary["reference"]["area"]
    return within("Cd of the raw Cp and Cf, against the force", drag, results.total("cd", "mean"), tolerance)


def driven_channel(
    tunnel: Tunnel, slope: float, cells: int, case: dict[str, object]
) -> tuple[Results, Array]:
    """Its friction speed tends to 1. Gives the run, and the direction of the flow."""
    along = np.array([1, slope, 0]) / math.hypot(1, slope)
    drive = {"fluid.acceleration": along.tolist(), "start": "wind", "output.fields": {}}
    return tunnel.run("channel", {**channel_walls(slope, cells, 2), **drive, **case}), along


def poiseuille(tunnel: Tunnel, cells: int = 16, slopes: tuple[float, ...] = (0, 0.25, 1)) -> Outcome:
    """The lattice's channel is up to a cell wider or narrower than the true one, and so is its force."""
    case = {"wind.speed": 1.5, "fluid.kinematic_viscosity": 0.25, "run.time": 16, "run.average_from": 15}
    findings = []
    for slope in slopes:
        results, along = driven_channel(tunnel, slope, cells, {**case, "model.walls": "resolved"})
        surface = surface_of(results)
        stress = surface.cf @ along * results.speed**2 / 2
        findings += everywhere(
            f"Stress at a slope of {slope}", stress, surface.area, 1, 0.55 / cells, 0.8 / cells
        )
    return Outcome(findings)


def turbulent_channel(tunnel: Tunnel, cells: int = 8, slopes: tuple[float, ...] = (0, 0.25, 1)) -> Outcome:
    case = {
        "wind.speed": 23,
        "run.time": 50,
        "run.average_from": 45,
        "model.walls": "modelled",
        "output.every": 1,
    }
    findings = []
    for slope in slopes:
        surface = surface_of(driven_channel(tunnel, slope, cells, case)[0])
        findings += everywhere(
            f"y+ at a slope of {slope}", surface.y_plus, surface.area, 1000 / cells, 0.05, 0.1
        )
    return Outcome([replace(finding, kind="target") for finding in findings])


def couette(tunnel: Tunnel, cells: int = 16) -> Outcome:
    inner, outer = benchmarks.ROTOR_RADIUS, benchmarks.CUP_RADIUS
    case = {"bodies.cup.mesh": tunnel.shape("cup.stl"), "grid.cell": (outer - inner) / cells}
    results = tunnel.run("couette", {**case, "model.mach": min(0.8 / cells, 0.1)})
    surface = surface_of(results)
    x, y = surface.centre[:, 0], surface.centre[:, 1]
    turning = (x * surface.cf[:, 1] - y * surface.cf[:, 0]) / np.hypot(x, y)
    viscosity = float(results.case["fluid"]["kinematic_viscosity"])
    on_rotor = 4 * viscosity / (results.speed * inner * (1 - (inner / outer) ** 2))
    findings = []
    for body, (name, exact) in enumerate((("rotor", -on_rotor), ("cup", on_rotor * (inner / outer) ** 2))):
        own = (surface.body == body) & (surface.wetted > 0)
        findings += everywhere(f"Cf on the {name}", turning[own], surface.area[own], exact, 0.03, 0.08)
    return Outcome(findings)


def turek_2d1(tunnel: Tunnel) -> Outcome:
    results = tunnel.run("turek-2d1", {"grid.cell": 0.005})
    surface = surface_of(results)
    front, rear = (surface.cp[np.argsort(sign * surface.centre[:, 0])[:4]].mean() for sign in (1, -1))
    drop = (front - rear) * results.density * results.speed**2 / 2
    return Outcome(
        [integral(results, 0.02), within("Pressure drop, Pa", drop, published.TUREK_2D1_PRESSURE_DROP, 0.02)]
    )


def turbulent_sphere(tunnel: Tunnel) -> Outcome:
    """Well ahead of the equator the layer is thin, and the flow is a potential one."""
    results = tunnel.run("sphere-modelled")
    surface = surface_of(results)
    front = surface.normal[:, 0] < -0.5
    cp, potential = surface.cp[front], 1 - 2.25 * (1 - surface.normal[front, 0] ** 2)
    worst = np.argmax(np.abs(cp - potential))
    return Outcome(
        [
            integral(results, 0.01),
            within("Greatest Cp", surface.cp.max(), 1, 0.03),
            guard(near("Cp to 60 degrees, worst", cp[worst], potential[worst], 0.15)),
        ]
    )
