"""Aerofoils in two dimensions, between slip walls eight chords apart."""

import math
from functools import partial

import numpy as np
import published
from figures import Figures, force_figures, on_grids, spread
from findings import Finding, Outcome, at_most, below, consistency, near, shown, within
from results import Results
from tunnel import Overrides, Tunnel

COARSEST_CELL = 0.16
SHELL_DEPTH = 0.02  # a turbulent layer's at the trailing edge
GRIDS = (400, 800, 1600)

# Allen and Vincenti's factor for the section's shape: about 8 (1 + thickness) / pi times its area.
SHAPE_FACTORS = {"naca-0012": 0.23, "eppler-387": 0.16}


def nose_shells(nose: int) -> dict[str, object]:
    """The first tenth of the chord is one level finer than the rest, and the first 3% `nose` levels."""
    shells = {"nose": (["tip", "nose"], nose - 1), "tip": (["tip"], 0)}
    return {
        name: {"body": "wing", "parts": parts, "level": level}
        for name, (parts, level) in list(shells.items())[:nose]
    }


def section_case(tunnel: Tunnel, shape: str, cells: int, angle: float, nose: int = 0) -> dict[str, object]:
    """Shells keep their depth in chords as the cells shrink, so that the whole grid is refined."""
    return {
        "grid.cell": 1 / cells / 2**nose,
        "grid.levels": round(math.log2(COARSEST_CELL * cells)) + nose + 1,
        "grid.layers": max(12, round(SHELL_DEPTH * cells)),
        "grid.box_level": nose + 2,
        "grid.refine": nose_shells(nose),
        "bodies.wing.mesh": tunnel.shape(f"{shape}.obj"),
        "bodies.wing.level": nose,
        "bodies.wing.rotate": [0, 0, -angle],
        "bodies.wing.translate": [0, 0.3 / cells],  # or at 0 degrees, symmetry would hide any instability
    }


def in_free_air(results: Results, shape: str, angle: float) -> Figures:
    """With Allen and Vincenti's (1944) corrections for a closed tunnel, without compressibility."""
    raw, tunnel = force_figures(results), results.case["tunnel"]
    height = float(tunnel["max"][1]) - float(tunnel["min"][1])
    curvature = math.pi**2 / 48 / height**2
    solid, wake = SHAPE_FACTORS[shape] * curvature, raw["cd"] / (4 * height)
    pitching = -results.total("cmz", "mean")
    return {
        **raw,
        **{name: raw[name] * (1 - 3 * solid - 2 * wake) for name in ("cd", "pressure", "friction")},
        "cl": raw["cl"] * (1 - curvature - 2 * solid - 2 * wake),
        "angle": angle + math.degrees(curvature * (raw["cl"] + 4 * pitching) / (2 * math.pi)),
    }


def section(tunnel: Tunnel, shape: str, cells: int, angle: float, nose: int, more: Overrides) -> Figures:
    results = tunnel.run("aerofoil", {**section_case(tunnel, shape, cells, angle, nose), **more})
    return in_free_air(results, shape, angle)


def naca(tunnel: Tunnel, cells: int = 200, angle: float = 0, nose: int = 0, re: float = 6e6) -> Figures:
    """Tripped. `nose` is the number of levels by which the nose is finer."""
    return section(tunnel, "naca-0012", cells, angle, nose, {"fluid.reynolds": re, "model.transition": 0})


def frictionless(tunnel: Tunnel, cells: int = 200, angle: float = 0, nose: int = 0) -> Figures:
    """The same section, whose drag should be 0."""
    return section(tunnel, "naca-0012", cells, angle, nose, {"model.walls": "frictionless"})


def stalling(tunnel: Tunnel, cells: int = 200, angle: float = 17, nose: int = 1) -> Figures:
    """As `naca`, but longer, and with steps short enough for nearly four times the wind round the nose."""
    slower = {"model.transition": 0, "model.mach": 0.1, "run": {"time": 30, "average_from": 20}}
    return section(tunnel, "naca-0012", cells, angle, nose, slower)


def eppler(tunnel: Tunnel, cells: int = 200, angle: float = 4, nose: int = 0, re: float = 2e5) -> Figures:
    """With the default walls and transition."""
    return section(tunnel, "eppler-387", cells, angle, nose, {"fluid.reynolds": re})


def drone(tunnel: Tunnel, cells: int = 111, angle: float = 4, nose: int = 0, re: float = 1.85e5) -> Figures:
    """A NACA 0012 of chord 0.2 m at 14 m/s, with the default walls, on the cells that `init` gives it."""
    return section(tunnel, "naca-0012", cells, angle, nose, {"fluid.reynolds": re})


def check_frictionless(tunnel: Tunnel) -> Outcome:
    runs = {cells: frictionless(tunnel, cells) for cells in GRIDS}
    drag = partial(near, "Cd", reference=0, margin=0.0004)
    nosed = drag(frictionless(tunnel, 400, nose=2)["cd"]).named("on 400 cells, and 1600 at the nose")
    return Outcome([*on_grids(runs, "cd", drag, 1600), shown(nosed)])


def against_ladson(runs: dict[int, Figures], key: str, angle: int, tolerance: float) -> list[Finding]:
    """The measurement is interpolated to the corrected angle."""
    angles, *columns = np.array(published.NACA_0012_POLAR).T
    measured = np.interp(runs[GRIDS[-1]]["angle"], angles, columns[("cl", "cd").index(key)])
    name = f"{key.title()} at {angle}°"
    change = spread([runs[cells][key] for cells in GRIDS[-2:]])
    return [
        *on_grids(runs, key, partial(within, name, reference=measured, tolerance=tolerance), GRIDS[-1]),
        consistency(below(f"{name}, between the two finest grids", change, 0.04)),
    ]


def check_naca(tunnel: Tunnel, nose: int) -> Outcome:
    level, lifting = ({cells: naca(tunnel, cells, angle, nose) for cells in GRIDS} for angle in (0, 10))
    return Outcome(
        against_ladson(level, "cd", 0, 0.05)
        + against_ladson(lifting, "cd", 10, 0.15)
        + against_ladson(lifting, "cl", 10, 0.03)
    )


def greatest_lift(tunnel: Tunnel, cells: int, nose: int) -> Figures:
    lifts = {angle: stalling(tunnel, cells, angle, nose)["cl"] for angle in range(14, 21)}
    angle = max(lifts, key=lifts.__getitem__)
    return {"cl": lifts[angle], "angle": angle}


def check_stall(tunnel: Tunnel, nose: int) -> Outcome:
    """Ladson's lift peaks at 1.61, at 17.1 degrees. The limits are 1.5 to 1.75, and 15.5 to 19."""
    runs = {cells: greatest_lift(tunnel, cells, nose) for cells in (200, 400, 800)}
    return Outcome(
        on_grids(runs, "cl", partial(near, "Greatest Cl", reference=1.625, margin=0.125), 800)
        + on_grids(runs, "angle", partial(near, "Its angle", reference=17.25, margin=1.75), 800)
    )


def check_eppler(tunnel: Tunnel) -> Outcome:
    runs = {cells: eppler(tunnel, cells) for cells in (200, 400, 800)}
    lift, drag = published.EPPLER_387_CL, published.EPPLER_387_CD
    return Outcome(
        on_grids(runs, "cl", partial(within, "Cl", reference=lift, tolerance=0.12), 400)
        + on_grids(runs, "cd", partial(within, "Cd", reference=drag, tolerance=math.inf), 400)
        + on_grids(runs, "cd", lambda cd: below("Factor of Cd's error", 1 + spread([cd, drag]), 1.6), 400)
    )


def check_drone(tunnel: Tunnel) -> Outcome:
    """The lift's reference is thin-aerofoil theory."""
    runs = {cells: drone(tunnel, cells) for cells in (111, 222, 444)}
    return Outcome(
        on_grids(runs, "cl", partial(within, "Cl", reference=0.44, tolerance=0.12), 111)
        + on_grids(runs, "cd", partial(at_most, "Cd", limit=0.025), 111)
    )
