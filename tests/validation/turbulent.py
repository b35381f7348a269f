"""The wall model on sharp-edged shapes, at Reynolds numbers that no grid here resolves."""

import published
from findings import Outcome, within
from tunnel import Overrides, Tunnel


def sharp_body(tunnel: Tunnel, shape: Overrides, expected: float) -> Outcome:
    runs = {cells: tunnel.run("sharp-cube", {**shape, "grid.cell": 1 / cells}) for cells in (24, 48)}
    return Outcome(
        [within(f"Cd on {n} cells", run.total("cd", "mean"), expected, 0.12) for n, run in runs.items()]
    )


def cube(tunnel: Tunnel) -> Outcome:
    return sharp_body(tunnel, {}, published.CUBE_CD)


def plate(tunnel: Tunnel) -> Outcome:
    return sharp_body(
        tunnel,
        {"bodies.block.box": {"min": [0, -0.5, -0.5], "max": [0, 0.5, 0.5]}},
        published.FACING_PLATE_CD,
    )


def square_cylinder(tunnel: Tunnel) -> Outcome:
    runs = {cells: tunnel.run("square", {"grid.cell": 1 / cells}) for cells in (32, 48)}
    return Outcome(
        [
            finding
            for cells, results in runs.items()
            for finding in (
                within(f"Cd on {cells} cells", results.total("cd", "mean"), published.SQUARE_CD, 0.08),
                within(f"St on {cells} cells", results.total("strouhal"), published.SQUARE_STROUHAL, 0.08),
            )
        ]
    )
