"""Forces against a momentum balance over a control volume, which reads nothing but the flow."""

import numpy as np
import pytest
from coarse import control_volume
from harness import changed, run

ROUND_THE_BODY = [-1.25, -1.25], [1.5, 1.25]
CYLINDER = {"cylinder": {"diameter": 1, "centre": [0.01, 0.02]}}
SQUARE = {"box": {"min": [-0.5, -0.5], "max": [0.5, 0.5]}, "translate": [0.01, 0.02]}
SLANTED = {"box": {"min": [-0.5, -0.2], "max": [0.5, 0.2]}, "rotate": [0, 0, -20]}
RESOLVED_LIMIT, MODELLED_LIMIT = 0.02, 0.03


def case_of(body, reynolds, walls, box=ROUND_THE_BODY, average_from=10, time=40):
    return {
        "fluid": {"reynolds": reynolds, "density": 3},
        "wind": {"speed": 1},
        "tunnel": {"min": [-3, -3], "max": [5, 3]},
        "grid": {"cell": 1 / 12},
        "bodies": {"body": body},
        "reference": {"length": 1},
        "model": {"mach": 0.15, "walls": walls},
        "start": {"flow": "wind", "noise": 0.01},
        "run": {"time": time, "average_from": average_from},
        "output": {"every": 0.05, "fields": control_volume.entries(*box, average_from)},
    }


def forces_of(case):
    """As reported, and from the balance."""
    results = control_volume.Results(run(case).folder)
    return results.mean_loads("body", "fx", "fy", "fz"), control_volume.balance_of(results).force


def mismatch(case):
    reported, balanced = forces_of(case)
    return np.linalg.norm(reported - balanced) / np.linalg.norm(balanced)


@pytest.mark.parametrize(
    "body",
    [CYLINDER, SLANTED, CYLINDER | {"spin": {"centre": [0.01, 0.02], "radius": 0.5}}],
    ids=["cylinder", "slanted", "spinning"],
)
def test_resolved_walls(body):
    assert mismatch(case_of(body, 40, "resolved", time=20)) < RESOLVED_LIMIT


def test_a_wake_that_is_still_growing():
    assert mismatch(case_of(CYLINDER, 100, "resolved", average_from=2, time=4)) < RESOLVED_LIMIT


def test_a_ball_in_three_dimensions_on_two_levels():
    ball = {"sphere": {"diameter": 1}, "spin": {"centre": [0, 0, 0], "axis": [0, 1, 1], "radius": 0.5}}
    case = case_of(ball, 40, "resolved", ([-1, -1, -1], [1, 1, 1]), average_from=6, time=14)
    grid = {"cell": 0.1, "levels": 2, "refine": {"near": {"min": [-1.2] * 3, "max": [1.2] * 3, "level": 0}}}
    tunnel = {"min": [-2.4, -2.4, -2.4], "max": [3.2, 2.4, 2.4]}
    assert mismatch(changed(case, grid=grid, tunnel=tunnel, model={"mach": 0.1})) < RESOLVED_LIMIT


def test_modelled_walls_along_the_grid():
    assert mismatch(case_of(SQUARE, 1e6, "modelled")) < MODELLED_LIMIT


def test_modelled_walls_across_the_grid():
    assert mismatch(case_of(SLANTED, 1e6, "modelled")) < MODELLED_LIMIT


def test_a_box_of_wake_alone_feels_nothing():
    reported, balanced = forces_of(case_of(SQUARE, 1e6, "modelled", ([1, -0.25], [3, 2])))
    assert np.linalg.norm(balanced) < RESOLVED_LIMIT * np.linalg.norm(reported)
