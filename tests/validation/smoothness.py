"""Forces just either side of each threshold of the `auto` settings."""

from functools import partial

import numpy as np
from aerofoils import drone
from figures import Figures, on_grids, spread
from findings import Outcome, below, consistency
from round_bodies import cylinder
from tunnel import Tunnel

EITHER_SIDE = (0.99, 1.01)
SUBGRID_CELL_REYNOLDS = 50
# Where transition begins, and its middle and end.
THRESHOLDS = (2e5, 3e5, 4e5)
AEROFOIL_STEP, CYLINDER_STEP = 0.04, 0.1  # a shedding cylinder's mean is only good to some per cent


def steps_between(runs: list[Figures], *keys: str) -> Figures:
    steps = {f"{key}_step": spread([figures[key] for figures in runs]) for key in keys}
    return {"step": float(np.max(list(steps.values()))), **steps, **{key: runs[0][key] for key in keys}}


def aerofoil_step(tunnel: Tunnel, cells: int = 100, re: float = 2e5) -> Figures:
    """The relative changes for 2% more speed, at 4 degrees."""
    return steps_between([drone(tunnel, cells, re=re * side) for side in EITHER_SIDE], "cd", "cl")


def cylinder_step(tunnel: Tunnel, cells: int = 20, re: float = 2e5) -> Figures:
    """The relative change for 2% more speed."""
    return steps_between([cylinder(tunnel, cells, re=re * side) for side in EITHER_SIDE], "cd")


def cell_step(tunnel: Tunnel, cells: int = 1000, re: float = 2e5) -> Figures:
    """The relative changes for 2% more cells. The defaults lie at a y+ of 5."""
    return steps_between([drone(tunnel, round(cells * side), re=re) for side in EITHER_SIDE], "cd", "cl")


def check(tunnel: Tunnel) -> Outcome:
    grids, findings = (100, 200, 400), []
    for re in THRESHOLDS:
        runs = {cells: aerofoil_step(tunnel, cells, re) for cells in grids}
        findings += on_grids(
            runs, "step", partial(below, f"Aerofoil at Re {re:,.0f}", limit=AEROFOIL_STEP), 0
        )
    runs = {cells: aerofoil_step(tunnel, cells, SUBGRID_CELL_REYNOLDS * cells) for cells in grids}
    findings += on_grids(
        runs, "step", partial(below, "Aerofoil at a cell's Re of 50", limit=AEROFOIL_STEP), 0
    )
    runs = {cells: cylinder_step(tunnel, cells) for cells in (20, 40, 80)}
    findings += on_grids(runs, "step", partial(below, "Cylinder at Re 200,000", limit=CYLINDER_STEP), 0)
    findings.append(below("Aerofoil at a y+ of 5", cell_step(tunnel)["step"], AEROFOIL_STEP))
    return Outcome([consistency(finding) for finding in findings])
