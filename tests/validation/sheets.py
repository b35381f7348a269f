"""A sheet along the wind, however it lies in the grid. It is one of an endless stack, and has no tips."""

import math
from functools import partial

import published
from figures import Figures, force_figures, on_grids, spread
from findings import Outcome, below, consistency, within
from tunnel import Tunnel

RUNS = {14: 4, 27: 2, 45: 1}  # by the roll in degrees, the run for a rise of 1
SHAPE_FACTOR = 1.35  # a turbulent layer's displacement thickness over its momentum thickness
PLACES = {
    "on cell centres": (0, 0.5),
    "between them": (0, 0.0),
    **{f"rolled by {roll}°": (roll, 0.0) for roll in RUNS},
}


def stack(cells: int, roll: int, shift: float) -> tuple[dict[str, object], float]:
    """One period, and the distance between its sheets. A rolled one crosses it in two pieces."""
    if roll and roll not in RUNS:
        raise ValueError(f"the roll must be 0 or one of {list(RUNS)}")
    angle = math.atan(1 / RUNS[roll]) if roll else 0
    pitch = 4 * math.ceil(max(cells / 4, 16) / math.cos(angle) / 4) / cells
    span, dimensions = (pitch * RUNS[roll], 3) if roll else (1, 2)
    piece = {"box": {"min": [0, 0, -2 * span][:dimensions], "max": [1, 0, 2 * span][:dimensions]}}
    ramp = 0.7 * (span if roll else pitch)
    case = {
        "tunnel.min": [-0.5, 0, 0][:dimensions],
        "tunnel.max": [1.75, pitch, span][:dimensions],
        "tunnel.faces": dict.fromkeys("yz"[: dimensions - 1], "periodic"),
        "grid.cell": 1 / cells,
        "bodies": {
            f"sheet{i}": {
                **piece,
                "rotate": [-math.degrees(angle), 0, 0],
                "translate": [0, (0.5 - i) * pitch + shift / cells, 0],
            }
            for i in range(2 if roll else 1)
        },
        "reference.area": span / math.cos(angle),
        "run": {"time": ramp + 4.5, "average_from": ramp + 3.5},
    }
    return case, pitch * math.cos(angle)


def sheet(tunnel: Tunnel, cells: int = 128, roll: int = 0, shift: float = 0) -> Figures:
    """Cd is of both sides, on the area of one. `shift` is in cells, from between their centres.

    The layers speed up the wind between the sheets. Cd is referred to its speed at mid-chord, where the
    momentum thickness of the two together is a quarter of Cd."""
    case, gap = stack(cells, roll, shift)
    raw = force_figures(tunnel.run("sheet", case))
    speed = 1 + SHAPE_FACTOR * raw["cd"] / 4 / gap
    return {**raw, **{name: raw[name] / speed**2 for name in ("cd", "pressure", "friction")}}


def check(tunnel: Tunnel) -> Outcome:
    grids = (32, 64, 128)
    runs = {name: {n: sheet(tunnel, n, roll, shift) for n in grids} for name, (roll, shift) in PLACES.items()}
    findings = []
    for name, own in runs.items():
        drag = partial(within, f"Cd, {name},", reference=published.SHEET_CD, tolerance=0.08)
        findings += on_grids(own, "cd", drag, 128)
    spreads = {n: {"cd": spread([own[n]["cd"] for own in runs.values()])} for n in grids}
    return Outcome(findings + on_grids(spreads, "cd", lambda s: consistency(below("Spread", s, 0.04)), 128))
