"""Cylinders and spheres, which have no edge to tell the flow where to separate."""

import math
from functools import partial

import numpy as np
import published
from figures import Figures, force_figures, on_grids, sign_changes
from findings import Outcome, below, near, within
from tunnel import Tunnel
from vtp import surface_of

PLACES = [(0, 0), (0.5, 0.25), (0.2, 0.4), (0.3, 0.85)]  # of the centre, in cells from a corner
NO_FORCE = 1e-6


def grid_of(cells: int) -> dict[str, object]:
    return {"grid.cell": 1 / cells, "grid.levels": round(math.log2(0.4 * cells)) + 1}


def cylinder(tunnel: Tunnel, cells: int = 40, place: int = 1, re: float = 1e6) -> Figures:
    """`place` is 0 to 3. The mean lift should be 0 in each."""
    centre = [offset / cells for offset in PLACES[place]]
    case = {**grid_of(cells), "fluid.reynolds": re, "bodies.post.cylinder.centre": centre}
    return force_figures(tunnel.run("cylinder-modelled", case))


def mirrored(tunnel: Tunnel, cells: int = 20) -> Figures:
    """The cylinder on the grid's line of symmetry, without noise. `side` is the greatest at any time."""
    short = {"start.noise": 0, "run": {"time": 25, "average_from": 15}}
    results = tunnel.run("cylinder-modelled", {**grid_of(cells), **short})
    return {**force_figures(results), "side": float(np.abs(results.column("forces.csv", "cl")).max())}


def wheel(tunnel: Tunnel, cells: int = 8) -> Figures:
    """The same in three dimensions, for a wheel that rolls on a belt."""
    results = tunnel.run("centred-wheel", {"grid.cell": 1 / cells})
    return {**force_figures(results), "side": float(np.abs(results.column("forces.csv", "cs")).max())}


def sphere(tunnel: Tunnel, cells: int = 20, re: float = 1e5) -> Figures:
    """`separation` is the angle from the nose at which the mean friction first turns upstream."""
    results = tunnel.run("sphere-subcritical", {**grid_of(cells), "fluid.reynolds": re})
    surface, edges = surface_of(results), np.arange(30, 181, 5)
    polar = np.degrees(np.arccos(np.clip(-surface.normal[:, 0], -1, 1)))
    friction, area = (np.histogram(polar, edges, weights=surface.area * w)[0] for w in (surface.cf[:, 0], 1))
    middles = (edges[1:] + edges[:-1])[area > 0] / 2
    falls = sign_changes(middles, friction[area > 0] / area[area > 0])[0]
    return {**force_figures(results), "separation": falls[0] if falls else 180}


def check_cylinder(tunnel: Tunnel) -> Outcome:
    findings = []
    for place in range(len(PLACES)):
        runs = {cells: cylinder(tunnel, cells, place) for cells in (20, 40, 80)}
        findings += on_grids(runs, "cl", partial(near, f"Cl in place {place}", reference=0, margin=0.05), 40)
    return Outcome(findings)


def check_symmetry(tunnel: Tunnel) -> Outcome:
    side = partial(near, reference=0, margin=NO_FORCE)
    return Outcome(
        on_grids({n: mirrored(tunnel, n) for n in (20, 40, 80)}, "side", partial(side, "Cylinder's Cl"), 0)
        + on_grids({n: wheel(tunnel, n) for n in (8, 16, 32)}, "side", partial(side, "Wheel's Cs"), 0)
    )


def check_sphere(tunnel: Tunnel) -> Outcome:
    """A laminar layer leaves at about 82 degrees and a turbulent one at 120, so the limit lies between."""
    runs = {cells: sphere(tunnel, cells) for cells in (20, 40, 80)}
    drag = partial(within, "Cd", reference=published.SPHERE_SUBCRITICAL_CD, tolerance=0.25)
    return Outcome(
        on_grids(runs, "separation", partial(below, "Angle of separation", limit=100), 40)
        + on_grids(runs, "cd", drag, 40)
    )
