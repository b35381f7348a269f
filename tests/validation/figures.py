"""The numbers of one configuration, and findings from the same on several grids."""

from collections.abc import Callable, Mapping

import numpy as np
from findings import Finding, shown
from results import Array, Results

Figures = dict[str, float]


def force_figures(results: Results) -> Figures:
    """The parts of Cd are raw integrals over the surface. Each `rms` is about the mean, in the window."""
    bodies = results.summary["surface"]["bodies"]
    parts = {
        part: sum(results.figure("surface", "bodies", body, f"cd_{part}") for body in bodies)
        for part in ("pressure", "friction")
    }
    return {
        "cd": results.total("cd", "mean"),
        **parts,
        "cl": results.total("cl", "mean"),
        **{f"{name}_rms": float(np.std(results.averaged_rows(name)[1])) for name in ("cd", "cl")},
    }


def on_grids(
    runs: Mapping[int, Figures], key: str, judge: Callable[[float], Finding], judged_from: int
) -> list[Finding]:
    """A row for each number of cells. The limit holds from `judged_from` cells, and coarser are shown."""
    findings = {cells: judge(figures[key]).named(f"on {cells} cells") for cells, figures in runs.items()}
    return [finding if cells >= judged_from else shown(finding) for cells, finding in findings.items()]


def spread(values: list[float]) -> float:
    """Of the greatest over the least, or NaN unless all are positive."""
    return float(np.max(values) / np.min(values) - 1) if np.min(values) > 0 else np.nan


def sign_changes(x: Array, y: Array) -> tuple[list[float], list[float]]:
    """Where y falls through 0, and where it rises."""
    i = np.flatnonzero((y[:-1] > 0) != (y[1:] > 0))
    roots = x[i] + (x[i + 1] - x[i]) * y[i] / (y[i] - y[i + 1])
    return roots[y[i] > 0].tolist(), roots[y[i] <= 0].tolist()
