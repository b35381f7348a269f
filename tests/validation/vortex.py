"""The sound that a vortex makes as it crosses into a finer box and out again."""

import numpy as np
from findings import Outcome, at_least, consistency, near
from starts import replace_flow
from tunnel import Tunnel

# Lengths are in the vortex's radii, as in its case file.
START_X, TUNNEL_LENGTH, REACH = 6, 36, 6
SWIRL = 0.5  # at its fastest, over the wind
UNREFINED = {"grid.levels": 1, "grid.refine": {}}
PROBES = [[0.75 + 1.5 * i, -11.25 + 1.5 * j] for i in range(24) for j in range(16)]


def write_start(tunnel: Tunnel) -> str:
    """A Gaussian vortex in balance with its pressure. On the coarse cells, it needs no interpolation."""
    blank = {
        "run.steps": 1,
        "model.precision": 64,
        "output.checkpoint": "1h",
        "output.fields": {"fields": {}},
    }
    source = tunnel.run("vortex", {**UNREFINED, **blank})
    fields = source.fields()
    x, y = np.meshgrid(fields["x"] - START_X, fields["y"])
    spin = SWIRL * np.exp((1 - x * x - y * y) / 2)
    density = np.exp(-((spin * float(source.case["model"]["mach"])) ** 2) / 2)
    # Only the refined run restores its mass, so there must be none to restore.
    replace_flow(source, density / density.mean(), source.speed * (1 - spin * y), source.speed * spin * x)
    return str(source.folder.resolve())


def crossing(tunnel: Tunnel) -> Outcome:
    """The unrefined run has the same sound from the start, so what differs comes from the interfaces."""
    probes = {f"p{index}": point for index, point in enumerate(PROBES)}
    setting = {"start": {"from": write_start(tunnel)}, "output.probes": probes}
    plain, refined = tunnel.run("vortex", {**setting, **UNREFINED}), tunnel.run("vortex", setting)
    times, pressures = refined.probe_rows("p")
    x, y = np.array(PROBES).T
    ahead = (
        x - START_X - refined.speed * times[:, None] + TUNNEL_LENGTH / 2
    ) % TUNNEL_LENGTH - TUNNEL_LENGTH / 2
    spurious = np.abs(pressures - plain.probe_rows("p")[1])[np.hypot(ahead, y) > REACH].max()
    dips = -refined.history("p_min")
    return Outcome(
        [
            consistency(
                near("Pressure less the unrefined grid's / vortex's dip", spurious / dips[0], 0, 0.005)
            ),
            at_least("Dip after both interfaces / before", dips[-1] / dips[0], 0.9),
        ]
    )
