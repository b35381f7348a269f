"""The wall model on sharp-edged shapes, at Reynolds numbers that no grid here resolves."""

from collections.abc import Callable
from functools import partial

import published
from figures import Figures, force_figures, on_grids
from findings import Outcome, within
from tunnel import Tunnel

TOLERANCE = 0.08


def cube(tunnel: Tunnel, cells: int = 24) -> Figures:
    return force_figures(tunnel.run("sharp-cube", {"grid.cell": 1 / cells}))


def plate(tunnel: Tunnel, cells: int = 24) -> Figures:
    """A square one, facing the wind."""
    sheet = {"min": [0, -0.5, -0.5], "max": [0, 0.5, 0.5]}
    return force_figures(tunnel.run("sharp-cube", {"grid.cell": 1 / cells, "bodies.block.box": sheet}))


def square(tunnel: Tunnel, cells: int = 32) -> Figures:
    """A long bar across the wind."""
    results = tunnel.run("square", {"grid.cell": 1 / cells})
    return {**force_figures(results), "strouhal": results.total("strouhal")}


def check_drag(tunnel: Tunnel, measure: Callable[[Tunnel, int], Figures], expected: float) -> Outcome:
    runs = {cells: measure(tunnel, cells) for cells in (16, 24, 48)}
    return Outcome(on_grids(runs, "cd", partial(within, "Cd", reference=expected, tolerance=TOLERANCE), 24))


def check_cube(tunnel: Tunnel) -> Outcome:
    return check_drag(tunnel, cube, published.CUBE_CD)


def check_plate(tunnel: Tunnel) -> Outcome:
    return check_drag(tunnel, plate, published.FACING_PLATE_CD)


def check_square(tunnel: Tunnel) -> Outcome:
    runs = {cells: square(tunnel, cells) for cells in (16, 32, 48)}
    judge = partial(within, tolerance=TOLERANCE)
    return Outcome(
        on_grids(runs, "cd", partial(judge, "Cd", reference=published.SQUARE_CD), 32)
        + on_grids(runs, "strouhal", partial(judge, "St", reference=published.SQUARE_STROUHAL), 32)
    )
