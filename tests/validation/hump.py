"""The wall-mounted hump: separation from a smooth slope, and reattachment to the floor."""

import math
from functools import partial

import numpy as np
import published
from figures import Figures, force_figures, on_grids, sign_changes
from findings import Outcome, near, within
from results import Array, Results
from tunnel import Tunnel
from vtp import surface_of

COARSEST_CELL = 0.04
SURVEY = -2.14  # where the oncoming layer was measured
TAIL = 0.97  # behind this the hump is as good as the floor


def wall_shear(results: Results, cells: int) -> tuple[Array, Array]:
    """Against x from the crest, something with the sign of the mean friction: Cf on the hump, and then, as
    the floor has no surface values, the speed in its first cells."""
    surface, edges = surface_of(results), np.arange(0.5, TAIL, 1 / cells)
    wet = surface.area * surface.wetted * (surface.centre[:, 1] > 0)
    x, friction, area = (
        np.histogram(surface.centre[:, 0], edges, weights=wet * np.nan_to_num(values))[0]
        for values in (surface.centre[:, 0], surface.cf[:, 0], np.ones_like(wet))
    )
    floor = results.fields("floor")
    speed = floor["ux"][0, 0]
    places = np.concatenate([x[area > 0] / area[area > 0], floor["x"][np.isfinite(speed)]])
    return places, np.concatenate([friction[area > 0] / area[area > 0], speed[np.isfinite(speed)]])


def bubble(x: Array, shear: Array) -> tuple[float, float]:
    """From the first reversal to the last, which passes over any eddy in the corner. NaN if there is none."""
    falls, rises = sign_changes(x, shear)
    return falls[0] if falls else math.nan, rises[-1] if rises and shear[-1] > 0 else math.nan


def momentum_thickness(results: Results) -> float:
    survey = results.fields("survey")
    speed = survey["ux"][0, :, 0] / survey["ux"][0, -1, 0]
    return float(np.sum(speed * (1 - speed)) * (survey["y"][1] - survey["y"][0]))


def hump(tunnel: Tunnel, cells: int = 100) -> Figures:
    """From 200 cells a chord, the floor ahead and behind is one level coarser. `theta` is the oncoming
    layer's momentum thickness."""
    floor_level = int(cells >= 200)
    case = {
        "grid.cell": 1 / cells,
        "grid.levels": max(round(math.log2(COARSEST_CELL * cells)), 1) + 1,
        "grid.refine.floor.level": floor_level,
        "bodies.hump.mesh": tunnel.shape("hump.obj"),
        "output.fields": {
            "floor": {"mean": True, "min": [TAIL, 0], "max": [1.6, 0]},
            "survey": {
                "mean": True,
                "min": [SURVEY, 0],
                "max": [SURVEY, 0.2],
                "cell": 2**floor_level / cells,
            },
        },
    }
    results = tunnel.run("hump", case)
    separation, reattachment = bubble(*wall_shear(results, cells))
    ends = {"separation": separation, "reattachment": reattachment}
    return {**ends, "theta": momentum_thickness(results), **force_figures(results)}


def check(tunnel: Tunnel) -> Outcome:
    """The flow reattaches at 1.10, and the limits are 1.0 to 1.3."""
    runs = {cells: hump(tunnel, cells) for cells in (200, 400, 800)}
    separation = partial(near, "Separation", reference=published.HUMP_SEPARATION, margin=0.02)
    inflow = partial(within, "Oncoming θ", reference=published.HUMP_MOMENTUM_THICKNESS, tolerance=math.inf)
    return Outcome(
        on_grids(runs, "separation", separation, 400)
        + on_grids(runs, "reattachment", partial(near, "Reattachment", reference=1.15, margin=0.15), 400)
        + on_grids(runs, "theta", inflow, 400)
    )
