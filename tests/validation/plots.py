"""The figures of docs/validation.md."""

from collections.abc import Callable, Mapping
from pathlib import Path

import matplotlib
import published
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from records import Record

Records = Mapping[str, Record]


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


FIGURES: dict[str, list[Callable[[Axes, Records], None]]] = {
    "benchmarks": [shedding, cavity, taylor_green, couette],
    "sound": [pulse, gentle_start],
}


def draw_all(folder: Path, records: Records) -> None:
    # Text stays text, which keeps the files small, and the same results give the same bytes.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "squall", "font.size": 9})
    folder.mkdir(parents=True, exist_ok=True)
    for name, panels in FIGURES.items():
        rows = len(panels) // 2
        figure = Figure(figsize=(9, 3.2 * rows), layout="constrained")
        for index, draw in enumerate(panels, 1):
            axes = figure.add_subplot(rows, 2, index)
            draw(axes, records)
            axes.legend()
        figure.savefig(folder / f"{name}.svg", metadata={"Date": None})
