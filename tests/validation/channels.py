"""Turbulent channels of half-height 1 and friction speed 1, at any slope to the grid."""

import math
from functools import partial

import numpy as np
import published
from figures import Figures, on_grids
from findings import Outcome, near, within
from properties import uncorrected_leak
from results import Results
from tunnel import Tunnel

KARMAN, LOG_LAW_INTERCEPT = 0.41, 5.2
SLOPES = {"along the grid": 0.0, "at 1:4": 0.25, "at 1:2": 0.5, "at 1:1": 1.0}
GRIDS = {2: (8, 16, 32), 3: (8, 16, 24)}  # by dimensions
LEAK_MARGIN = 1e-8  # of the mass in a step: below the rounding of fp32


def slab_pitch(slope: float, cells: int) -> float:
    return math.ceil((2 * cells + 2.5) * math.hypot(1, slope)) / cells


def channel_walls(
    slope: float, cells: int, dimensions: int, length: float = 5, shift: float = 0, roughness: float = 0
) -> dict[str, object]:
    """A periodic stack of slabs, at least `length` long, with a channel between each and the next."""
    angle, pitch = math.atan(slope), slab_pitch(slope, cells)
    crossings = math.ceil(length * slope / pitch)
    half = pitch * math.cos(angle) / 2 - 1
    slab = {
        "box": {"min": [-99, -half, -99][:dimensions], "max": [99, half, 99][:dimensions]},
        "rotate": [0, 0, math.degrees(angle)],
        "roughness": roughness,
    }
    return {
        "tunnel.min": [0] * dimensions,
        "tunnel.max": [crossings * pitch / slope if slope else 1.2 * length, pitch, 3][:dimensions],
        "tunnel.faces": dict.fromkeys("xyz"[:dimensions], "periodic"),
        "grid.cell": 1 / cells,
        "bodies": {
            f"slab{i}": {**slab, "translate": [0, i * pitch + shift / cells, 0]} for i in range(-crossings, 2)
        },
    }


def expected_bulk_speed(re: float, roughness: float) -> float:
    """A fully rough wall lowers the whole profile by as much as it does the log law."""
    known = published.CHANNEL_BULK_SPEED
    nearest = min(known, key=lambda other: abs(math.log(other / re)))
    loss = max(math.log(roughness * re) / KARMAN + LOG_LAW_INTERCEPT, 0) if roughness else 0
    return known[nearest] + math.log(re / nearest) / KARMAN - loss


def bulk_speed(results: Results, slope: float, cells: int, shift: float) -> float:
    """The integral of the mean profile between the true walls, since a mean over cells would depend on how
    the walls cut them. Below the first cell it takes a power of 1/7."""
    mean, pitch, secant = results.fields("mean"), slab_pitch(slope, cells), math.hypot(1, slope)
    speed = ((mean["ux"] + slope * mean["uy"]) / secant).mean(axis=0)
    across = (mean["y"][:, None] - slope * mean["x"] - shift / cells) % pitch
    depth = (1 - np.abs(across - pitch / 2) / secant).round(6)
    is_clear = np.isfinite(speed) & (depth > 0.25 / cells)
    depths, row = np.unique(depth[is_clear], return_inverse=True)
    profile = np.bincount(row, speed[is_clear]) / np.bincount(row)
    at = (np.arange(4000) + 0.5) / 4000
    return float(
        np.mean(np.interp(np.log(at), np.log(depths), profile) * np.fmin(at / depths[0], 1) ** (1 / 7))
    )


def channel(
    tunnel: Tunnel,
    cells: int = 8,
    slope: float = 0,
    re: float = 2000,
    roughness: float = 0,
    shift: float = 0,
    dimensions: int = 2,
) -> Figures:
    """`cells` are for the half-height, `re` is Re_tau, and `shift` moves the walls by part of a cell.

    A strong push first brings the flow to about the expected speed. Once it has settled, `stress` is 1."""
    expected, along = expected_bulk_speed(re, roughness), np.array([1, slope, 0]) / math.hypot(1, slope)
    length = 5 if dimensions == 3 else 8 / cells / 1.2  # eddies need room, and a steady flow does not
    case = {
        **channel_walls(slope, cells, dimensions, length, shift, roughness),
        "wind.speed": expected,
        "fluid.kinematic_viscosity": 1 / re,
        "output.checkpoint": "1h",
    }
    push = {"fluid.acceleration": (30 * along).tolist(), "run.time": expected / 30, "output.fields": {}}
    pushed = tunnel.run("channel", {**case, **push, **({"start.noise": 0} if dimensions == 2 else {})})
    results = tunnel.run(
        "channel",
        {
            **case,
            "fluid.acceleration": along.tolist(),
            "start": {"from": str(pushed.folder.resolve()), "noise": 0},
            "run.average_from": 36,
            "output.every": 251 * pushed.figure("time_step"),  # a prime, for the leak
            "output.fields": {"mean": {"mean": True, "variables": ["ux", "uy"]}},
        },
    )
    bulk, masses = bulk_speed(results, slope, cells, shift), results.history("mass")
    low, high = (np.array(results.case["tunnel"][end], dtype=float) for end in ("min", "max"))
    volume = np.prod(high - low) * 2 * math.hypot(1, slope) / slab_pitch(slope, cells)
    force = along[0] * results.total("fx", "mean") + along[1] * results.total("fy", "mean")
    return {
        "bulk": bulk,
        "error": bulk / expected - 1,
        "stress": float(force / results.density / volume),
        "leak": uncorrected_leak(results),
        "mass_change": float(np.abs(masses / masses[0] - 1).max()),
    }


def check(tunnel: Tunnel, re: int, dimensions: int, roughness: float = 0) -> Outcome:
    findings, expected = [], expected_bulk_speed(re, roughness)
    for name, slope in SLOPES.items():
        if roughness and slope not in (0, 0.5):
            continue
        runs = {n: channel(tunnel, n, slope, re, roughness, 0, dimensions) for n in GRIDS[dimensions]}
        speed = partial(within, f"Bulk speed, {name},", reference=expected, tolerance=0.03)
        leak = np.max([abs(figures["leak"]) for figures in runs.values()])
        findings += on_grids(runs, "bulk", speed, 16)
        findings.append(near(f"Uncorrected leak a step / mass, {name}", leak, 0, LEAK_MARGIN))
    return Outcome(findings)
