"""Half of Weber and Brebner's swept wing."""

import math
from functools import partial

import published
from aerofoils import nose_shells
from figures import Figures, force_figures, on_grids
from findings import Outcome, within
from tunnel import Tunnel

COARSEST_CELL = 0.32
UPWASH_FACTOR = 0.125  # Glauert's, for a small wing in a closed tunnel that is round or nearly square


def swept(tunnel: Tunnel, cells: int = 50, angle: float = 4.2, nose: int = 0) -> Figures:
    """`cells` are for a chord. The tunnel's walls raise the angle, and Cl is scaled back to the given one."""
    results = tunnel.run(
        "swept-wing",
        {
            "grid.cell": 1 / cells / 2**nose,
            "grid.levels": round(math.log2(COARSEST_CELL * cells)) + nose + 1,
            "grid.box_level": nose + 3,
            "grid.refine": nose_shells(nose),
            "bodies.wing.mesh": tunnel.shape("swept-wing.obj"),
            "bodies.wing.level": nose,
            "bodies.wing.rotate": [0, angle, 0],
        },
    )
    raw, walls = force_figures(results), results.case["tunnel"]
    section = math.prod(float(walls["max"][axis]) - float(walls["min"][axis]) for axis in (1, 2))
    upwash = UPWASH_FACTOR * results.figure("reference", "area") / section * raw["cl"]
    return {**raw, "cl": raw["cl"] * (angle / (angle + math.degrees(upwash)) if angle else 1)}


def check(tunnel: Tunnel) -> Outcome:
    findings = []
    for angle, lift in published.SWEPT_WING_CL.items():
        runs = {cells: swept(tunnel, cells, angle, nose=1) for cells in (50, 100, 200)}
        findings += on_grids(
            runs, "cl", partial(within, f"CL at {angle}°", reference=lift, tolerance=0.05), 200
        )
    return Outcome(findings)
