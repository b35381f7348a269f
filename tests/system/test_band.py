"""The Spalart-Allmaras band against the log law, and how it passes between levels and runs."""

import math

import checkpoints
import numpy as np
import pytest
from harness import changed, run

KARMAN = 0.41
FRICTION_REYNOLDS = 2000

# The half-height and the friction speed are 1.
CHANNEL = {
    "wind": {"speed": 22},
    "fluid": {"kinematic_viscosity": 1 / FRICTION_REYNOLDS, "acceleration": [1, 0]},
    "tunnel": {"min": [0, 0], "max": [0.25, 2], "faces": {"x": "periodic", "y": "wall"}},
    "grid": {"cell": 1 / 16},
    "model": {"walls": "modelled", "smagorinsky": 0, "mach": 0.15},
    "start": {"flow": "wind", "noise": 0},
    "run": {"time": 30},
    "output": {"every": 3, "checkpoint": "1h"},
}

PLATE = {
    "wind": {"speed": 1},
    "fluid": {"kinematic_viscosity": 1e-6},
    "tunnel": {"min": [-1, -1], "max": [2, 1.5]},
    "grid": {"cell": 1 / 32},
    "bodies": {"plate": {"box": {"min": [0, -0.04], "max": [1, 0.04]}}},
    "model": {"walls": "modelled", "transition": 0},
    "start": {"flow": "wind", "noise": 0},
    "run": {"steps": 1200},
    "output": {"checkpoint": "1h"},
}


def nu_tilde_of(results, level=0):
    """In lattice units, as (z, y, x), or on a refined grid as (1, brick, cell). Solids are zero."""
    arrays = checkpoints.load(results.folder / "checkpoint.nc")[1]
    return arrays[f"nu_tilde@{level}" if level else "nu_tilde"].view("<f4")[..., 0]


def lattice_viscosity(case, results):
    return case["fluid"]["kinematic_viscosity"] * results.summary["time_step"] / case["grid"]["cell"] ** 2


def model_nu_tilde_at(heights, nodes=32):
    """The published model's steady state in the channel, without its viscous terms, on a finer grid."""
    cb1, cb2, sigma, cw2, cw3 = 0.1355, 0.622, 2 / 3, 0.3, 2
    y = np.linspace(0, 1, nodes + 1)
    step, distance, nu_tilde = y[1], y[1:], KARMAN * y * (1 - y / 2) / 2
    for _ in range(4000):
        below, own, above = nu_tilde[:-1], nu_tilde[1:], np.append(nu_tilde[2:], nu_tilde[-2])
        shear = (1 - distance) / own + 1e-9
        r = np.minimum(own / (shear * (KARMAN * distance) ** 2), 10)
        g = r + cw2 * (r**6 - r)
        fw = g * ((1 + cw3**6) / (g**6 + cw3**6)) ** (1 / 6)
        decay = (cb1 / KARMAN**2 + (1 + cb2) / sigma) * fw * own / distance**2
        spread = own * (above - 2 * own + below) + (1 + cb2) * (above - below) ** 2 / 4
        change = (cb1 * shear - decay) * own + spread / (sigma * step**2)
        nu_tilde[1:] += change / (4 * own / step**2 + 8 * decay)
    return np.interp(heights, y, nu_tilde)


def test_a_channel_follows_the_log_law():
    results = run(CHANNEL)
    fields, cell = results.fields(), CHANNEL["grid"]["cell"]
    height, speed = fields["y"][:16], fields["ux"][0, :16, 0].astype(float)
    assert speed.mean() == pytest.approx((math.log(FRICTION_REYNOLDS) - 1) / KARMAN + 5.2, rel=0.04)

    eddy = nu_tilde_of(results)[0, 1:17, 0] * cell**2 / results.summary["time_step"]
    assert eddy[0] == pytest.approx(KARMAN * height[0] * (1 - height[0]), rel=0.1)
    assert eddy[1:] == pytest.approx(model_nu_tilde_at(height[1:]), rel=0.05)

    # The flow must feel it: with the molecular viscosity it carries that stress.
    viscosity = (eddy[1:] + eddy[:-1]) / 2 + 1 / FRICTION_REYNOLDS
    stress = viscosity * np.diff(speed) / cell
    assert stress[3:12] == pytest.approx(1 - (height[3:12] + cell / 2), rel=0.03)


def test_the_ambient_value_crosses_interfaces_to_the_last_bit():
    """The band stays within the finest level. The stencils at the tunnel's faces are fitted ones."""
    grid = {"levels": 3, "margin": 2, "wake": 3}
    results = run(changed(PLATE, grid=grid, tunnel={"min": [-6, -3], "max": [9, 8]}))
    ambient = np.float32(3 * lattice_viscosity(PLATE, results) / 16)
    for level in range(3):
        values = nu_tilde_of(results, level)
        values = values[values > 0]
        assert np.median(values) == pytest.approx(ambient * 2 ** (2 - level), rel=1e-6)
        assert (values.min() == values.max()) == (level > 0)


def test_another_run_takes_the_band_over():
    """On cells of half the size and at twice the speed, so that nu_tilde doubles in lattice units."""
    first = run(PLATE, out="first.out")
    later = changed(PLATE, wind={"speed": 2}, grid={"cell": 1 / 64}, run={"steps": 1})
    later["start"] = {"from": str(first.folder.resolve()), "noise": 0}
    before, after = nu_tilde_of(first), nu_tilde_of(run(later, ranks=2))
    assert before.max() > 10 * before[0, 0, 0]
    excess = [np.maximum(values - values[0, 0, 0], 0).sum() for values in (before, after)]
    assert excess[1] / 4 == pytest.approx(2 * excess[0], rel=0.15)


def test_what_is_taken_over_stays_within_the_new_band():
    first = run(PLATE, out="first.out")
    later = changed(PLATE, bodies={"plate": {"box": {"min": [0, 0.6], "max": [1, 0.7]}}}, run={"steps": 1})
    later["start"] = {"from": str(first.folder.resolve()), "noise": 0}
    below = nu_tilde_of(run(later))[0, :40]
    assert below.min() == below.max() < nu_tilde_of(first)[0, :40].max() / 10
