"""Bodies on refined grids, beside uniform grids and published values."""

import numpy as np
import published
from benchmarks import drag_and_shedding
from crossings import same_drag, sphere_grid
from findings import Outcome, at_most, consistency, within
from results import Array
from tunnel import Overrides, Tunnel


def beside_uniform(tunnel: Tunnel, case: str, finest: Overrides, levels: int) -> Outcome:
    uniform, refined = (tunnel.run(case, {**finest, "grid.levels": count}) for count in (1, levels))
    drag, uniform_drag = (results.total("cd", "mean") for results in (refined, uniform))
    return Outcome(
        [
            consistency(within("Cd, against the uniform grid", drag, uniform_drag, 0.005)),
            at_most(
                "Updates / the uniform grid's", refined.figure("updates") / uniform.figure("updates"), 1 / 3
            ),
        ]
    )


def turek_2d1(tunnel: Tunnel) -> Outcome:
    return beside_uniform(tunnel, "turek-2d1", {}, levels=3)


def sphere_300(tunnel: Tunnel) -> Outcome:
    boxes = beside_uniform(tunnel, "sphere-300", {"grid.cell": 0.025}, levels=3)
    uniform, shell = tunnel.runs[0], tunnel.run("sphere-300", sphere_grid(40, 3))
    with_shell = same_drag("Cd with a shell, against the uniform grid", shell, uniform, 0.005)
    return Outcome([*boxes.findings, with_shell])


def cylinder_100(tunnel: Tunnel) -> Outcome:
    return drag_and_shedding(
        tunnel.run("cylinder-100"), (published.CYLINDER_100_CD, 0.02), (published.CYLINDER_100_STROUHAL, 0.02)
    )


def main_frequency(signals: Array, interval: float) -> float:
    """Of signals in columns. A turbulent wake's peak is broad and ragged, so this averages the spectra of
    overlapping quarters of them all (Welch's method), and takes the centroid of the peak's upper half."""
    length = len(signals) // 4
    pieces = np.lib.stride_tricks.sliding_window_view(signals, length, axis=0)[:: length // 4]
    tapered = (pieces - pieces.mean(axis=-1, keepdims=True)) * np.hanning(length)
    power = np.mean(np.abs(np.fft.rfft(tapered, 8 * length)) ** 2, axis=(0, 1))
    excess = np.maximum(power - power.max() / 2, 0)
    return float(np.sum(excess * np.fft.rfftfreq(8 * length, interval)) / np.sum(excess))


def sphere_3700(tunnel: Tunnel) -> Outcome:
    results = tunnel.run("sphere-3700")
    (times, uy), (_, uz) = results.probe_rows("uy"), results.probe_rows("uz")
    is_averaged = times > float(results.case["run"]["average_from"])
    frequency = main_frequency(np.hstack([uy, uz])[is_averaged], float(np.median(np.diff(times))))
    strouhal = frequency * results.figure("reference", "length") / results.speed
    return Outcome(
        [
            within("Cd", results.total("cd", "mean"), published.SPHERE_3700_CD, 0.06),
            within("St, from probes in the wake", strouhal, published.SPHERE_3700_STROUHAL, 0.07),
        ]
    )
