"""16-bit storage beside fp32, on the same cases."""

from collections.abc import Mapping

import numpy as np
from findings import Outcome, at_most, consistency, near, within
from results import Results
from tunnel import Tunnel

DRAG_TOLERANCE, ENERGY_TOLERANCE = 0.005, 0.001
UNSTABLE_ENERGY_TOLERANCE = 0.005


def run_both(tunnel: Tunnel, case: str, overrides: Mapping[str, object] | None = None) -> list[Results]:
    return [tunnel.run(case, {**(overrides or {}), "model.precision": bits}) for bits in (16, 32)]


def steady_drag(tunnel: Tunnel, case: str) -> Outcome:
    short, single = (results.total("cd", "mean") for results in run_both(tunnel, case))
    return Outcome([consistency(within("Cd, against fp32", short, single, DRAG_TOLERANCE))])


def couette_torque(tunnel: Tunnel) -> Outcome:
    runs = run_both(tunnel, "couette", {"bodies.cup.mesh": tunnel.shape("cup.stl")})
    short, single = (results.mean_loads("rotor", "mz")[0] for results in runs)
    return Outcome([consistency(within("Torque, against fp32", short, single, DRAG_TOLERANCE))])


def taylor_green(tunnel: Tunnel) -> Outcome:
    """Late in its decay the vortex is unstable to any noise that breaks its symmetry, as the dither does. The
    third run shows how far noise at the start alone moves fp32."""
    short, single = run_both(tunnel, "taylor-green")
    noisy = tunnel.run("taylor-green", {"start": {"flow": "taylor-green", "noise": 0.005}})
    energy = single.history("kinetic_energy")
    gaps, noisy_gaps = (np.abs(run.history("kinetic_energy") - energy) / energy[0] for run in (short, noisy))
    early = gaps[single.history("time") <= 12].max()
    return Outcome(
        [
            consistency(near("Energy less fp32's / initial, to t = 12", early, 0, ENERGY_TOLERANCE)),
            at_most("Energy less fp32's / initial, to t = 20", gaps.max(), UNSTABLE_ENERGY_TOLERANCE),
            at_most(
                "The same for fp32 with 0.5% noise at the start", noisy_gaps.max(), UNSTABLE_ENERGY_TOLERANCE
            ),
        ]
    )
