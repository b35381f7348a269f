"""The Ahmed body on its stilts, in the tunnel where its forces, wake and pressures were measured."""

import math
from functools import partial

import numpy as np
import published
import slant
from figures import Figures, on_grids
from findings import Curve, Outcome, curve, shown, within
from results import Results
from tunnel import Overrides, Tunnel
from vtp import Surface

ROOF, SLANT_EDGE, SLANT_SLOPE = 0.338, -0.2012, math.tan(math.radians(25))
OPEN_TUNNEL = {"tunnel.min": [-1.536, -2.688, 0], "tunnel.max": [4.608, 2.688, 3.072]}  # 0.7% blockage

# Where Lienhart and Becker (2003) measured, from the base.
STATIONS = (-0.162, -0.112, -0.062, -0.012, 0.038, 0.088, 0.138, 0.188, 0.238, 0.288)
PROFILE_TOP = 0.42


def heights_at(station: float) -> list[float]:
    surface = ROOF - SLANT_SLOPE * (station - SLANT_EDGE) if station < 0 else 0
    return [float(z) for z in np.arange(surface + 0.004, PROFILE_TOP, 0.008).round(4)]


def run_body(tunnel: Tunnel, cells: int, overrides: Overrides | None = None) -> Results:
    mesh = tunnel.ahmed_body()
    probes = {f"{x} {z}": [slant.LENGTH + x, 0, z] for x in STATIONS for z in heights_at(x)}
    case = {"bodies.car.mesh": mesh, "bodies.stilts.mesh": mesh, "output.probes": probes}
    return tunnel.run("ahmed-drag", {**slant.grid_of(cells), **case, **(overrides or {})})


def figures_of(results: Results) -> Figures:
    return {
        **{name: results.total(name, "mean") for name in ("cd", "cl")},
        "stilts": results.mean_loads("stilts", "cd")[0],
    }


def profile(results: Results, station: float) -> Curve:
    heights = heights_at(station)
    return [heights, [results.figure("probes", f"{station} {z}", "ux", "mean") for z in heights]]


def rear_pressure(results: Results) -> Curve:
    """Cp against height, down the middle of the slant and the base."""
    surface = Surface(results.folder / "surface-fine.vtp")
    x, y, z = surface.centre.T
    is_taken = (x > slant.LENGTH + SLANT_EDGE) & (np.abs(y) < 0.02) & (surface.normal[:, 0] > 0.1)
    is_taken &= surface.wetted > 0
    area, edges = np.histogram(z[is_taken], 48, weights=surface.area[is_taken])
    force = np.histogram(z[is_taken], edges, weights=(surface.area * surface.cp)[is_taken])[0]
    return curve((edges[1:] + edges[:-1])[area > 0] / 2, force[area > 0] / area[area > 0])


def check(tunnel: Tunnel) -> Outcome:
    medium = slant.GRIDS[1]
    runs = {cells: run_body(tunnel, cells) for cells in slant.GRIDS}
    figures = {cells: figures_of(results) for cells, results in runs.items()}
    unblocked = figures_of(run_body(tunnel, medium, OPEN_TUNNEL))
    drag, lift = (
        partial(within, name, reference=reference, tolerance=0.12)
        for name, reference in (("Cd", published.AHMED_CD), ("Cl", published.AHMED_CL))
    )
    return Outcome(
        [
            *on_grids(figures, "cd", drag, medium),
            *on_grids(figures, "cl", lift, medium),
            shown(drag(figures[medium]["cd"] - figures[medium]["stilts"]).named("less the stilts'")),
            shown(drag(unblocked["cd"]).named("with 0.7% blockage, not 4.2%")),
        ],
        {
            f"{cells} {name}": line
            for cells, results in runs.items()
            for name, line in [("cp", rear_pressure(results)), *((x, profile(results, x)) for x in STATIONS)]
        },
    )
