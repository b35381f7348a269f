"""The figures of docs/theory/validation.md."""

import csv
from collections.abc import Callable, Mapping
from pathlib import Path

import car
import matplotlib
import numpy as np
import published
from findings import Outcome
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Records = Mapping[str, Outcome]


def mark_published(axes: Axes, points: dict[float, float], label: str | None) -> None:
    axes.plot(list(points), list(points.values()), "ko", markersize=4, markerfacecolor="none", label=label)


def shedding(axes: Axes, records: Records) -> None:
    for name, label in (("turek-2d2", "40 cells"), ("turek-2d2-fine", "80 cells")):
        times, lifts = records[name].curves["cl"]
        last_cycle = [i for i, time in enumerate(times) if times[-1] - 0.9 < time < times[-1] - 0.55]
        peak = times[max(last_cycle, key=lifts.__getitem__)]
        axes.plot([time - peak for time in times], lifts, label=label)
    axes.axhline(published.TUREK_2D2_PEAK_CL, color="k", linestyle=":", label="FeatFlow's peak")
    axes.set(title="Schäfer-Turek 2D-2", xlabel="Time from a peak, s", ylabel="Cl", xlim=(-0.1, 0.45))


def cavity(axes: Axes, records: Records) -> None:
    axes.plot(*records["cavity"].curves["u"], label="u against y")
    axes.plot(*records["cavity"].curves["v"], label="v against x")
    mark_published(axes, published.CAVITY_U, "Botella and Peyret")
    mark_published(axes, published.CAVITY_V, None)
    axes.set(title="Cavity, Re 1000", xlabel="Position on the centreline", ylabel="Velocity / lid speed")


def taylor_green(axes: Axes, records: Records) -> None:
    axes.plot(*records["taylor-green"].curves["energy"], label="256³")
    mark_published(axes, published.TAYLOR_GREEN_ENERGY, "Spectral, 512³")
    axes.set(title="Taylor-Green, Re 1600", xlabel="Time, s", ylabel="Kinetic energy, m²/s²")


def couette(axes: Axes, records: Records) -> None:
    cells, errors = records["couette"].curves["error"]
    axes.loglog(cells, errors, "o-", label="Measured")
    axes.loglog(cells, [errors[0] * (cells[0] / count) ** 2 for count in cells], "k:", label="Second order")
    axes.set_xticks([], minor=True)
    axes.set_xticks(cells, [f"{count:g}" for count in cells])
    axes.set(title="Flow between cylinders", xlabel="Cells across the gap", ylabel="rms error / rotor speed")


def pulse(axes: Axes, records: Records) -> None:
    axes.plot(*records["pulse"].curves["pressure"], label="Largest in the tunnel")
    axes.set(title="A pulse leaves", xlabel="Sound crossings of the tunnel", ylabel="|p| / peak")


def gentle_start(axes: Axes, records: Records) -> None:
    axes.plot(*records["gentle-start"].curves["cd"], label="Sphere, Re 100")
    axes.set(title="The start does not ring", xlabel="Diameters travelled", ylabel="Cd")


# Each figure's panels, and the checks that they draw on.
FIGURES: dict[str, tuple[list[Callable[[Axes, Records], None]], set[str]]] = {
    "benchmarks": (
        [shedding, cavity, taylor_green, couette],
        {"turek-2d2", "turek-2d2-fine", "cavity", "taylor-green", "couette"},
    ),
    "sound": ([pulse, gentle_start], {"pulse", "gentle-start"}),
}

# Text stays text, which keeps the files small, and the same results give the same bytes.
matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "squall", "font.size": 9})


def save(figure: Figure, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, metadata={"Date": None})


def draw_all(folder: Path, records: Records) -> None:
    for name, (panels, checks) in FIGURES.items():
        if not checks <= records.keys():
            continue
        rows = len(panels) // 2
        figure = Figure(figsize=(9, 3.2 * rows), layout="constrained")
        for index, draw in enumerate(panels, 1):
            axes = figure.add_subplot(rows, 2, index)
            draw(axes, records)
            axes.legend()
        save(figure, folder / f"{name}.svg")


def draw_wake(folder: Path, record: Outcome, measured: Path) -> None:
    """`measured` has rows of x from the base, z and the speed along x, in SI units."""
    with open(measured, newline="", encoding="utf-8-sig") as text:
        points = np.array(
            [row for row in csv.reader(text) if row and row[0][-1:].isdigit() and "#" not in row[0]],
            dtype=float,
        )
    figure = Figure(figsize=(9, 4.2), layout="constrained")
    errors = []
    for station, axes in zip(
        car.STATIONS, figure.subplots(1, len(car.STATIONS), sharex=True, sharey=True), strict=True
    ):
        _, heights, speeds = points[np.isclose(points[:, 0], station) & (points[:, 1] < car.PROFILE_TOP)].T
        axes.plot(
            speeds, heights, "ko", markersize=2.5, markerfacecolor="none", label="Lienhart and Becker (2003)"
        )
        for label, style in (("3 mm", ":"), ("2 mm", "-")):
            z, u = record.curves[f"{label} at {station}"]
            axes.plot(u, z, style, label=f"Squall, {label}")
        errors += list(np.interp(heights, z, u) - speeds)
        axes.set(title=f"{1000 * station:+.0f} mm", xticks=[0, 40])
    figure.axes[0].set_ylabel("Height, m")
    figure.axes[0].legend(loc="lower left").set_in_layout(False)
    figure.axes[0].set_zorder(1)
    rms = np.sqrt(np.mean(np.square(errors)))
    figure.supxlabel(
        f"Mean speed along x, m/s, at each distance from the base. The rms error at 2 mm is {rms:.1f} m/s",
        fontsize=9,
    )
    save(figure, folder / "ahmed.svg")
