"""The wall model on simple shapes, at Reynolds numbers that no grid here resolves."""

import math

import numpy as np
import published
from findings import Outcome, at_most, within
from tunnel import Overrides, Tunnel

CHANNEL_SLOPES = {"along the grid": 0.0, "at 1:4": 0.25, "at 1:1": 1.0}


def channel_walls(slope: float, cells: int, dimensions: int) -> dict[str, object]:
    """A periodic stack of slabs, with a channel of height 2 between each and the next."""
    angle, cell = math.atan(slope), 1 / cells
    pitch = math.ceil((2 * cells + 2.5) / math.cos(angle)) * cell
    crossings = 0 if slope == 0 else math.ceil(5 * slope / pitch)
    half = pitch * math.cos(angle) / 2 - 1
    slab = {"min": [-99, -half, -99][:dimensions], "max": [99, half, 99][:dimensions]}
    return {
        "tunnel.min": [0] * dimensions,
        "tunnel.max": [crossings * pitch / slope if slope else 6, pitch, 3][:dimensions],
        "tunnel.faces": dict.fromkeys("xyz"[:dimensions], "periodic"),
        "grid.cell": cell,
        "bodies": {
            f"slab{i}": {"box": slab, "rotate": [0, 0, math.degrees(angle)], "translate": [0, i * pitch, 0]}
            for i in range(-crossings, 2)
        },
    }


def bulk_speed(
    tunnel: Tunnel, slope: float, friction_reynolds: float, guess: float, cells: int = 16, dimensions: int = 3
) -> float:
    """The friction speed is 1. A strong push first brings the flow to about the guess."""
    along = np.array([1, slope, 0]) / math.hypot(1, slope)
    case = {
        **channel_walls(slope, cells, dimensions),
        "wind.speed": guess,
        "fluid.kinematic_viscosity": 1 / friction_reynolds,
    }
    push = {"fluid.acceleration": (30 * along).tolist(), "run.time": guess / 30, "output.checkpoint": "1h"}
    start = {"from": str(tunnel.run("channel", {**case, **push}).folder.resolve()), "noise": 0}
    results = tunnel.run("channel", {**case, "fluid.acceleration": along.tolist(), "start": start})
    fields, energy = results.fields(), results.history("kinetic_energy")
    at_end = np.nanmean(along[0] * fields["ux"] + along[1] * fields["uy"])
    return float(at_end * np.mean(np.sqrt(energy[-len(energy) // 4 :] / energy[-1])))


def channel(tunnel: Tunnel, friction_reynolds: int) -> Outcome:
    expected = published.CHANNEL_BULK_SPEED[friction_reynolds]
    return Outcome(
        [
            within(
                f"Bulk speed, walls {name}",
                bulk_speed(tunnel, slope, friction_reynolds, expected),
                expected,
                0.06,
            )
            for name, slope in CHANNEL_SLOPES.items()
        ]
    )


def sharp_body(tunnel: Tunnel, shape: Overrides, expected: float) -> Outcome:
    runs = {cells: tunnel.run("sharp-cube", {**shape, "grid.cell": 1 / cells}) for cells in (24, 48)}
    return Outcome(
        [within(f"Cd on {n} cells", run.total("cd", "mean"), expected, 0.12) for n, run in runs.items()]
    )


def cube(tunnel: Tunnel) -> Outcome:
    return sharp_body(tunnel, {}, published.CUBE_CD)


def plate(tunnel: Tunnel) -> Outcome:
    return sharp_body(
        tunnel,
        {"bodies.block.box": {"min": [0, -0.5, -0.5], "max": [0, 0.5, 0.5]}},
        published.FACING_PLATE_CD,
    )


def square_cylinder(tunnel: Tunnel) -> Outcome:
    runs = {cells: tunnel.run("square", {"grid.cell": 1 / cells}) for cells in (32, 48)}
    return Outcome(
        [
            finding
            for cells, results in runs.items()
            for finding in (
                within(f"Cd on {cells} cells", results.total("cd", "mean"), published.SQUARE_CD, 0.08),
                within(f"St on {cells} cells", results.total("strouhal"), published.SQUARE_STROUHAL, 0.08),
            )
        ]
    )


def aerofoil(tunnel: Tunnel) -> Outcome:
    results = tunnel.run("naca-0012", {"bodies.wing.mesh": tunnel.shape("naca-0012.stl")})
    return Outcome(
        [
            within("Cl", results.total("cl", "mean"), published.NACA_0012_CL, 0.06),
            within("Cd", results.total("cd", "mean"), published.NACA_0012_CD, 0.1),
            at_most("Cd", results.total("cd", "mean"), 0.012),
        ]
    )
