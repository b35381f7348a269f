"""Shells round bodies, and interfaces across them, beside the same bodies on the finest cells alone."""

from collections.abc import Sequence

import numpy as np
from findings import Finding, Outcome, at_most, consistency, near, within
from properties import top_speed
from results import Array, Results
from tunnel import Overrides, Tunnel
from vtp import Surface, surface_of

SHELLS = {"grid.levels": 3, "grid.box_level": 2}
CP_STEP = 0.02  # of the range of Cp over the body
CF_STEP = 0.1  # of Cf at the interface
BLEND = np.arange(-7, 4)  # in fine cells outwards: where values pass between levels, and two more each way


def same_drag(quantity: str, results: Results, uniform: Results, tolerance: float) -> Finding:
    drags = (run.total("cd", "mean") for run in (results, uniform))
    return consistency(within(quantity, next(drags), next(drags), tolerance))


def along_x(surface: Surface, values: Array, side: int, places: Array, cell: float) -> Array:
    """Of the side that faces up y (1) or down it (-1), by lines fitted over about a cell each way."""
    own = (side * surface.normal[:, 1] > 0) & (surface.wetted > 0)
    x, area = surface.centre[own, 0], surface.area[own]
    return np.array(
        [
            np.polyfit(x - at, values[own], 1, w=np.sqrt(area) * np.exp(-(((x - at) / cell) ** 2) / 4))[1]
            for at in places
        ]
    )


def steps(results: Results, uniform: Results, place: float, cell: float) -> tuple[float, float]:
    """How much the errors of Cp and Cf vary across an interface at this x, on the worse side. `cell` is the
    finer one, and is negative if that lies downstream."""
    surfaces, places = [surface_of(results), surface_of(uniform)], place + cell * BLEND
    cp_steps, cf_steps = [], []
    for side in {1, -1} & set(np.sign(surfaces[1].normal[:, 1].round(1))):
        cp, cp_uniform = (along_x(s, s.cp, side, places, cell) for s in surfaces)
        cf, cf_uniform = (along_x(s, np.linalg.norm(s.cf, axis=1), side, places, cell) for s in surfaces)
        cp_steps.append(np.ptp(cp - cp_uniform) / np.ptp(surfaces[1].cp))
        cf_steps.append(np.ptp(cf - cf_uniform) / cf_uniform.mean())
    return float(np.max(cp_steps)), float(np.max(cf_steps))


def crossed(
    tunnel: Tunnel,
    case: str,
    uniform: Results,
    grid: Overrides,
    boxes: Sequence[tuple[Overrides, float, int]],
) -> list[Finding]:
    """Each box of level 0 comes with the x of its face across the body, and the way that face looks."""
    runs, cp_steps = [], []
    for box, place, outward in boxes:
        runs.append(tunnel.run(case, {**grid, "grid.refine": {"part": box}}))
        cp_steps.append(steps(runs[-1], uniform, place, outward * uniform.boxes[-1]["cell"])[0])
    worst = max(runs, key=lambda run: abs(run.total("cd", "mean") - uniform.total("cd", "mean")))
    return [
        same_drag("Cd with an interface across the body, worst", worst, uniform, 0.01),
        consistency(near("Step in Cp there / its range, worst", float(np.max(cp_steps)), 0, CP_STEP)),
    ]


def turek_2d1(tunnel: Tunnel, places: Sequence[float] = (0.18, 0.195, 0.2, 0.205, 0.22)) -> Outcome:
    uniform, shells = tunnel.run("turek-2d1"), tunnel.run("turek-2d1", SHELLS)
    fronts = [({"min": [0.11, 0.11], "max": [x, 0.29]}, x, 1) for x in places]
    backs = [({"min": [x, 0.11], "max": [0.29, 0.29]}, x, -1) for x in places]
    return Outcome(
        [
            same_drag("Cd with shells, against the uniform grid", shells, uniform, 0.005),
            *crossed(tunnel, "turek-2d1", uniform, {**SHELLS, "bodies.cylinder.level": 1}, fronts + backs),
        ]
    )


def sphere_grid(cells: int, levels: int) -> dict[str, object]:
    """Boxes of level 1 keep the wake."""
    return {"grid": {"cell": 1 / cells, "levels": levels, "box_level": 1}}


def sphere_300(tunnel: Tunnel, cells: int, levels: int) -> Outcome:
    """The reference is a shell, which `sphere-300-refined` holds to the uniform grid."""
    grid = sphere_grid(cells, levels)
    fronts = [({"min": [-0.8, 0, -0.55], "max": [x, 0.8, 1.05]}, x, 1) for x in (-0.15, 0, 0.2)]
    reference = tunnel.run("sphere-300", grid)
    return Outcome(crossed(tunnel, "sphere-300", reference, {**grid, "bodies.ball.level": 1}, fronts))


def aerofoil_nose(tunnel: Tunnel, cells: int = 800) -> Outcome:
    """`cells` are for a chord at the nose. The reference has them all over."""
    coarsest = round(np.log2(0.32 * cells))
    grid = {
        "bodies.wing.mesh": tunnel.shape("naca-0012.stl"),
        "grid": {"cell": 1 / cells, "levels": coarsest + 1, "box_level": 3, "margin": 0.5},
    }
    ends = (0.12, 0.32)
    boxes = {
        f"nose-{level}": {
            "min": [-0.04, -0.08 - 0.04 * level],
            "max": [x, 0.12 + 0.04 * level],
            "level": level,
        }
        for level, x in enumerate(ends)
    }
    fine = tunnel.run("naca-0012", grid)
    nosed = tunnel.run("naca-0012", {**grid, "bodies.wing.level": 2, "grid.refine": boxes})
    cp, cf = np.max([steps(nosed, fine, x, 2**level / cells) for level, x in enumerate(ends)], axis=0)
    return Outcome(
        [
            consistency(near("Step in Cp at an interface / its range", cp, 0, CP_STEP)),
            consistency(near("Step in Cf at an interface / Cf", cf, 0, CF_STEP)),
        ]
    )


def stability(tunnel: Tunnel) -> Outcome:
    return Outcome(
        [
            at_most(
                f"Top speed anywhere, ever / wind, {walls} walls",
                top_speed(tunnel.run("crossed-walls", {"model.walls": walls})),
                4,
            )
            for walls in ("resolved", "modelled")
        ]
    )
