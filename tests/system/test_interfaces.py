"""The refined checks of `make validate`, with the same limits on small grids, and their measures."""

import numpy as np
import pytest
from coarse import CoarseTunnel, ahmed, assert_met, crossings, interfaces, refined, vortex


def test_uniform_wind_stays_uniform_through_three_levels():
    assert_met(interfaces.uniform_wind(CoarseTunnel({"run.steps": 100})).findings)


def test_taylor_green_converges_across_a_box():
    assert_met(interfaces.taylor_green(CoarseTunnel({}), sides=(32, 64)).findings)


def test_poiseuille_flow_converges_across_a_box_on_the_floor():
    assert_met(interfaces.poiseuille(CoarseTunnel({}), heights=(16, 32)).findings)


def test_vortex_crosses_interfaces_quietly():
    assert_met(vortex.crossing(CoarseTunnel({})).findings)


def test_a_closed_box_keeps_its_mass_without_correction():
    assert_met(interfaces.closed_box(CoarseTunnel({"run.steps": 40})).findings)


def test_a_cylinder_keeps_its_drag_with_shells_and_across_an_interface():
    short = CoarseTunnel({"tunnel.max": [0.6, 0.41], "run": {"time": 5, "average_from": 4}})
    assert_met(crossings.turek_2d1(short, places=(0.195,)).findings)


def test_an_aerofoil_has_no_step_behind_a_finer_nose():
    short = CoarseTunnel(
        {"tunnel": {"min": [-1.92, -1.92], "max": [3.2, 1.92]}, "run": {"time": 4, "average_from": 3}}
    )
    assert_met(crossings.aerofoil_nose(short, cells=400).findings)


def test_walls_across_interfaces_are_stable():
    assert_met(crossings.stability(CoarseTunnel({"run.time": 20})).findings)


def test_shedding_frequency_is_found_despite_a_wandering_phase_and_noise():
    random, times = np.random.default_rng(1), np.arange(2000) * 0.1
    phases = 2 * np.pi * 0.19 * times + np.cumsum(random.normal(0, 0.05, times.size))
    signals = 3 + np.stack([np.sin(phases), np.cos(phases)], axis=1) + random.normal(0, 1, (times.size, 2))
    assert refined.main_frequency(signals, 0.1) == pytest.approx(0.19, rel=0.02)


def test_noise_that_grows_at_one_probe_is_seen_beneath_a_slow_flow():
    rows = np.arange(2000)
    pressures = 100 * np.sin(rows / 50)[:, None] + np.random.default_rng(1).normal(0, 1, (rows.size, 8))
    assert ahmed.noise_growth(pressures) < ahmed.NOISE_FACTOR
    pressures[:, 3] += (-1) ** rows * 4 * np.exp(rows / 500 - 4)
    assert ahmed.noise_growth(pressures) > ahmed.NOISE_FACTOR


@pytest.mark.parametrize(("side", "layer"), [(-1, 29), (1, 30)])
def test_a_chequered_layer_is_seen_on_its_own_side_of_an_interface(side, layer):
    centres = (np.arange(40) + 0.5) / 40
    z, y, x = np.meshgrid(centres, centres, centres, indexing="ij")
    fields = {"x": centres, "y": centres, "z": centres, "p": x * x + y * z}
    fields["p"][layer] += 0.01 * (-1) ** np.add.outer(np.arange(40), np.arange(40))
    top = ahmed.Interface({"min": [0.25, 0.25, 0], "max": [0.75, 0.75, 0.75]}, axis=2, outward=1)
    assert ahmed.seam_ripple(fields, top, side) == pytest.approx(0.01, rel=0.01)
    assert ahmed.seam_ripple(fields, top, -side) < 0.0004
