"""Flows with a published or an exact answer."""

from collections.abc import Sequence

import numpy as np
import published
from findings import Finding, Outcome, curve, near, within
from results import Array, Results
from tunnel import Tunnel


def turek_2d1(tunnel: Tunnel) -> Outcome:
    results = tunnel.run("turek-2d1")
    front, back = (results.figure("probes", probe, "p", "mean") for probe in ("front", "back"))
    return Outcome(
        [
            within("Cd", results.total("cd", "mean"), published.TUREK_2D1_CD, 0.01),
            within("Pressure difference, Pa", front - back, published.TUREK_2D1_PRESSURE_DROP, 0.03),
        ]
    )


def shedding_cylinder(results: Results) -> Outcome:
    return Outcome(
        [
            within("Peak Cd", results.total("cd", "max"), published.TUREK_2D2_PEAK_CD, 0.02),
            within("Peak Cl", results.total("cl", "max"), published.TUREK_2D2_PEAK_CL, 0.02),
            within("St", results.total("strouhal"), published.TUREK_2D2_STROUHAL, 0.01),
        ],
        {"cl": curve(*results.averaged_rows("cl"))},
    )


def turek_2d2(tunnel: Tunnel) -> Outcome:
    return shedding_cylinder(tunnel.run("turek-2d2"))


def turek_2d2_fine(tunnel: Tunnel) -> Outcome:
    return shedding_cylinder(tunnel.run("turek-2d2", {"grid.cell": 0.00125}))


def turek_3d1z(tunnel: Tunnel) -> Outcome:
    return Outcome(
        [within("Cd", tunnel.run("turek-3d1z").total("cd", "mean"), published.TUREK_3D1Z_CD, 0.015)]
    )


def worst_point(quantity: str, x: Array, y: Array, points: dict[float, float], margin: float) -> Finding:
    values, references = np.interp(list(points), x, y), np.array(list(points.values()))
    worst = np.argmax(np.abs(values - references))
    return near(quantity, values[worst], references[worst], margin)


def centreline(field: Array) -> Array:
    """Half-way along the last axis, whether that falls on a cell or between two."""
    count = field.shape[-1]
    return (field[..., (count - 1) // 2] + field[..., count // 2]) / 2


def cavity(tunnel: Tunnel) -> Outcome:
    fields = tunnel.run("cavity").fields()
    u, v = centreline(fields["ux"][0]), centreline(fields["uy"][0].T)
    return Outcome(
        [
            worst_point("u / lid speed, at the worst point", fields["y"], u, published.CAVITY_U, 0.01),
            worst_point("v / lid speed, at the worst point", fields["x"], v, published.CAVITY_V, 0.01),
        ],
        {"u": curve(fields["y"], u), "v": curve(fields["x"], v)},
    )


def sphere_100(tunnel: Tunnel) -> Outcome:
    return Outcome(
        [within("Cd", tunnel.run("sphere-100").total("cd", "mean"), published.SPHERE_100_CD, 0.03)]
    )


def drag_and_shedding(results: Results, cd: tuple[float, float], strouhal: tuple[float, float]) -> Outcome:
    """Each pair is a published value and its tolerance."""
    return Outcome(
        [within("Cd", results.total("cd", "mean"), *cd), within("St", results.total("strouhal"), *strouhal)]
    )


def sphere_300(tunnel: Tunnel) -> Outcome:
    return drag_and_shedding(
        tunnel.run("sphere-300"), (published.SPHERE_300_CD, 0.03), (published.SPHERE_300_STROUHAL, 0.05)
    )


def taylor_green(tunnel: Tunnel) -> Outcome:
    results = tunnel.run("taylor-green")
    times, energies = results.history("time"), results.history("kinetic_energy")
    initial = published.TAYLOR_GREEN_ENERGY[0]
    shares = {time: energy / initial for time, energy in published.TAYLOR_GREEN_ENERGY.items()}
    return Outcome(
        [worst_point("Energy / initial, at the worst time", times, energies / initial, shares, 0.015)],
        {"energy": curve(times, energies)},
    )


ROTOR_RADIUS, CUP_RADIUS = 0.01, 0.02


def couette_velocity_error(results: Results) -> float:
    """Root mean square over every fluid cell between the cylinders, in units of the rotor's speed."""
    fields = results.fields()
    x, y = np.meshgrid(fields["x"], fields["y"])
    is_fluid = fields["solid"][0] == 0
    x, y, ux, uy = x[is_fluid], y[is_fluid], fields["ux"][0][is_fluid], fields["uy"][0][is_fluid]
    spin = (
        results.speed
        * ROTOR_RADIUS
        * (CUP_RADIUS**2 / (x * x + y * y) - 1)
        / (CUP_RADIUS**2 - ROTOR_RADIUS**2)
    )
    return float(np.sqrt(np.mean((ux + spin * y) ** 2 + (uy - spin * x) ** 2))) / results.speed


def couette(tunnel: Tunnel, cells_across_gap: Sequence[int] = (8, 16, 32)) -> Outcome:
    cup, gap = tunnel.shape("cup.stl"), CUP_RADIUS - ROTOR_RADIUS
    runs = [
        tunnel.run("couette", {"bodies.cup.mesh": cup, "grid.cell": gap / cells, "model.mach": 0.8 / cells})
        for cells in cells_across_gap
    ]
    counts, errors = (
        np.array(cells_across_gap, dtype=float),
        np.array([couette_velocity_error(r) for r in runs]),
    )
    finest = runs[-1]
    viscosity = finest.density * finest.viscosity
    torque = 4 * np.pi * viscosity * finest.speed * ROTOR_RADIUS / (1 - (ROTOR_RADIUS / CUP_RADIUS) ** 2)
    return Outcome(
        [
            near("Order of the velocity's error", -np.polyfit(np.log(counts), np.log(errors), 1)[0], 2, 0.2),
            within("Torque on the rotor, N m/m", finest.mean_loads("rotor", "mz")[0], -torque, 0.01),
            within("Torque on the cup, N m/m", finest.mean_loads("cup", "mz")[0], torque, 0.01),
        ],
        {"error": curve(counts, errors)},
    )
