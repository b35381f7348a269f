"""The atmospheric wind over an empty site, against the law that it comes in with."""

import math
from functools import partial

import netCDF4
import numpy as np
from figures import Figures, on_grids
from findings import Finding, Outcome, guard, near, shown
from results import Array
from tunnel import Overrides, Tunnel

DEPTH, SPEED, HEIGHT = 96, 10, 10
GRIDS = (16, 24, 48)
INTENSITY_HEIGHTS = (5, 10, 20, 50)


def worst(errors: Array) -> float:
    return float(errors[np.argmax(abs(errors))])


def site(
    tunnel: Tunnel, cells: int = 24, roughness: float = 0.5, width: float = 132, periodic: int = 0
) -> Figures:
    """`cells` are in the tunnel's height. Errors are shares of the law's values."""
    results = tunnel.run(
        "empty-site",
        {
            "grid.cell": DEPTH / cells,
            "wind.profile.roughness": roughness,
            "tunnel.max.y": width,
            "tunnel.faces.y": "periodic" if periodic else "slip",
        },
    )
    there = results.fields("there")
    z, rms = there["z"], SPEED / math.log1p(HEIGHT / roughness)
    law = rms * np.log1p(z / roughness)
    speed = there["ux"].mean(axis=(1, 2))
    intensity = np.sqrt(there["uxux"].mean(axis=(1, 2))) / speed / np.minimum(rms / law, 0.4) - 1
    with netCDF4.Dataset(results.folder / "section.nc") as file:
        pressure = file["p"][:][file["time"][:] > results.case["run"]["average_from"]].mean(axis=(1, 2, 3))
    return {
        "speed": worst((speed / law - 1)[1:]),
        **{f"intensity_{height}": float(np.interp(height, z, intensity)) for height in INTENSITY_HEIGHTS},
        "pressure": float(pressure.std()) / (results.case["fluid"]["density"] * rms * rms),
    }


def head_height_speeds(tunnel: Tunnel, overrides: Overrides) -> Array:
    """Along the tunnel, as means across it."""
    return np.asarray(tunnel.run("refined-site", overrides).fields("walk")["ux"].mean(axis=(0, 1)))


def check_refined(tunnel: Tunnel) -> Outcome:
    """Both grids get the same gusts, so even short means can be compared."""
    refined, uniform = (head_height_speeds(tunnel, grid) for grid in ({}, {"grid": {"cell": 4}}))
    change = worst(refined / uniform - 1)
    return Outcome([guard(near("Worst change of speed at head height", change, 0, 0.06))])


def check(tunnel: Tunnel, roughness: float) -> Outcome:
    runs = {cells: site(tunnel, cells, roughness) for cells in GRIDS}
    findings: list[Finding] = on_grids(
        runs, "speed", partial(near, "Worst error of speed", reference=0, margin=0.06), GRIDS[1]
    )
    for height in INTENSITY_HEIGHTS:
        judge = partial(near, f"Error of intensity at {height} m", reference=0, margin=0.25)
        findings += on_grids(runs, f"intensity_{height}", judge, GRIDS[2])
    findings += on_grids(
        runs, "pressure", lambda value: shown(near("Section's rms pressure / ρ σ²", value, 0, 0)), GRIDS[0]
    )
    slot = site(tunnel, GRIDS[2], roughness, width=16, periodic=1)
    return Outcome([*findings, near("Worst error of speed without gusts", slot["speed"], 0, 0.06)])
