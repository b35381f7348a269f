"""The properties of `make validate`, with the same limits on small grids."""

import pytest
from coarse import CoarseTunnel, assert_met, properties
from harness import run

# Twice the default Mach number halves the steps, and makes no property easier to keep.
HASTY = {"model.mach": 0.2}


def box(low, high):
    return {"tunnel.min": low, "tunnel.max": high}


def lasting(time, average_from):
    return {"run.time": time, "run.average_from": average_from}


def check(measure, coarsening):
    assert_met(measure(CoarseTunnel(coarsening)).findings)


def test_drag_of_a_sphere_of_20_cells_ignores_its_place_in_the_grid_and_its_source():
    """The inlet must be far enough off that moving the sphere away from it changes nothing."""
    check(
        properties.placement,
        HASTY | box([-2, -1, -1], [1.5, 1, 1]) | lasting(2.5, 2) | {"fluid.reynolds": 20},
    )


def test_mirrored_case_gives_mirrored_loads():
    check(properties.mirror, HASTY | {"grid.cell": 0.125} | lasting(4, 3))


def test_still_fluid_pushes_on_nothing():
    check(properties.still_fluid, HASTY | {"grid.cell": 0.125} | lasting(16, 12))


def test_wheel_on_a_belt_is_stable_and_makes_no_jet():
    check(
        properties.wheel, {"grid.cell": 0.04, "run.time": 0.085} | box([-0.8, -0.48, 0], [1.12, 0.48, 1.04])
    )


def test_pressure_pulse_leaves():
    check(properties.pulse, {"grid.cell": 0.125})


def test_wake_leaves_through_the_outlet():
    tunnel = box([-1.5, -1.5, -1.5], [1, 1.5, 1.5])
    check(
        properties.short_outlet,
        tunnel | {"grid.cell": 0.125, "run.time": 2, "output.probes.outlet": [1, 0, 0]},
    )


def test_start_does_not_ring():
    check(properties.gentle_start, {"grid.cell": 0.125} | box([-2, -2, -2], [4, 2, 2]))


@pytest.mark.parametrize("cell_reynolds", [50, 1e5])
def test_start_makes_no_jet_at_a_face_on_a_grid_line(cell_reynolds):
    """Round the corners of a block that fills a quarter of the tunnel, the wind about doubles."""
    case = {
        "wind": {"speed": 1},
        "fluid": {"kinematic_viscosity": 1 / cell_reynolds},
        "tunnel": {"min": [0, -60], "max": [160, 60]},
        "grid": {"cell": 1},
        "bodies": {"block": {"box": {"min": [50, -15.3], "max": [80, 15.2]}}},
        "start": {"flow": "wind", "noise": 0.01},
        "run": {"steps": 900},
        "output": {"every": 1},
    }
    assert run(case).column("history.csv", "speed_max").max() < 2.5


def test_cube_at_reynolds_1e7_runs_100_lengths():
    """The tunnel is too narrow for the drag to mean much."""
    outcome = properties.cube(CoarseTunnel({"grid.cell": 0.5} | box([-4.5, -4, -4], [7.5, 4, 4])))
    assert_met([finding for finding in outcome.findings if finding.quantity != "Cd"])


@pytest.mark.parametrize(
    ("measure", "cell"), [(properties.mass_closed, 0.08), (properties.mass_periodic, 2 / 12)]
)
def test_the_mass_of_a_box_with_no_outlet_is_restored(measure, cell):
    """On these grids every step is corrected, which hides the leak."""
    outcome = measure(CoarseTunnel(HASTY | {"grid.cell": cell}))
    assert_met([finding for finding in outcome.findings if "Uncorrected" not in finding.quantity])


def test_the_uncorrected_leak_is_that_of_the_steps_between_corrections():
    """Odd steps are not corrected."""
    tunnel = CoarseTunnel({"run.time": 8})
    leak = properties.mass_closed(tunnel).findings[1].value
    masses = tunnel.run("mass-closed", {"output.every": tunnel.runs[0].figure("time_step")}).history("mass")
    gains = (masses[1::2] - masses[:-1:2]) / masses[0]
    assert abs(leak) > 1e-8
    assert leak == pytest.approx(gains[-len(gains) // 4 :].mean(), rel=0.1)


def test_the_ramp_leaves_a_sealed_cavity_to_come_to_rest():
    """Walls that dragged its fluid along would hold its ends 40 times the wind's dynamic pressure apart."""
    sides = {
        "front": (-2, -3, 0.2, 3),
        "back": (9.7, -3, 12, 3),
        "top": (-1, 0.9, 11, 3),
        "sill": (-1, -3, 11, -0.8),
    }
    case = {
        "fluid": {"kinematic_viscosity": 1e-4, "density": 2},
        "wind": {"speed": 1},
        "tunnel": {"min": [-20, -30], "max": [40, 30]},
        "grid": {"cell": 1},
        "bodies": {name: {"box": {"min": [*at[:2]], "max": [*at[2:]]}} for name, at in sides.items()},
        "model": {"mach": 0.2, "walls": "resolved"},
        "run": {"steps": 120},
        "output": {"probes": {"upwind": [0.5, 0.5], "downwind": [9.5, 0.5]}},
    }
    probes = run(case).summary["probes"]
    assert abs(probes["downwind"]["p"]["last"] - probes["upwind"]["p"]["last"]) < 0.5
