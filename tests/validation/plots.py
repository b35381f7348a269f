"""The figures of docs/theory/validation.md."""

from collections.abc import Callable, Mapping
from pathlib import Path

import house
import matplotlib
import numpy as np
import published
import slant
import stilts
from findings import Outcome
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from measurements import read_columns, read_rows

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


def compare_with_measured(axes: Axes, record: Outcome, name: object, points: np.ndarray) -> list[float]:
    """Plots values against height. `points` has rows of both. Gives the finest grid's errors."""
    heights, values = points.T
    axes.plot(
        values, heights, "ko", markersize=2.5, markerfacecolor="none", label="Lienhart and Becker (2003)"
    )
    for cells, style in zip(slant.GRIDS, (":", "--", "-"), strict=True):
        z, computed = record.curves[f"{cells} {name}"]
        axes.plot(computed, z, style, linewidth=1, label=f"Squall, {cells} cells")
    return list(np.interp(heights, z, computed) - values)


def draw_ahmed(folder: Path, record: Outcome, wake: Path, pressures: Path) -> None:
    """`wake` has the columns x_m, z_m and u_m_per_s; `pressures` has face, y and z in mm, and cp."""
    speeds = np.array([[row[key] for key in ("x_m", "z_m", "u_m_per_s")] for row in read_rows(wake)], float)
    taps = [row for row in read_rows(pressures) if row["face"] != "roof" and float(row["y"]) == 0]
    figure = Figure(figsize=(10, 4.4), layout="constrained")
    *panels, last = figure.subplots(
        1, len(stilts.STATIONS) + 1, sharey=True, width_ratios=[1] * len(stilts.STATIONS) + [2.5]
    )
    errors = []
    for station, axes in zip(stilts.STATIONS, panels, strict=True):
        is_taken = np.isclose(speeds[:, 0], station) & (speeds[:, 1] < stilts.PROFILE_TOP)
        errors += compare_with_measured(axes, record, station, speeds[is_taken, 1:])
        axes.set(title=f"{1000 * station:+.0f}", xticks=[0, 40], xlim=(-15, 55))
    points = np.array([[float(row["z"]) / 1000, float(row["cp"])] for row in taps])
    cp_errors = compare_with_measured(last, record, "cp", points)
    last.set(title="Cp, slant and base", xlim=(-1.5, 0.1))
    panels[0].set_ylabel("Height, m")
    panels[0].legend(loc="lower left").set_in_layout(False)
    panels[0].set_zorder(1)
    speed_rms, cp_rms = (np.sqrt(np.mean(np.square(each))) for each in (errors, cp_errors))
    figure.supxlabel(
        "Mean speed along x, m/s, at each distance from the base in mm, and Cp. "
        f"The finest grid's rms errors are {speed_rms:.1f} m/s and {cp_rms:.2f}",
        fontsize=9,
    )
    save(figure, folder / "ahmed.svg")


def draw_taps(axes: Axes, record: Outcome, name: str, is_on: np.ndarray) -> None:
    for index, cells in enumerate(house.GRIDS):
        if (key := f"{cells} {name}") in record.curves:
            points = np.array(record.curves[key])[:, is_on]
            axes.plot(*points, color=f"C{index}", linewidth=1, label=f"Squall, {cells} cells")


def draw_house(folder: Path, record: Outcome, pressures: Path) -> None:
    """A figure for each direction, with a column for each line of taps, of the grids that the record has."""
    rows = {"Mean Cp": ["cp_mean"], "rms": ["cp_rms"], "Peaks": ["cp_min", "cp_max"]}
    for angle in house.ANGLES:
        taps = house.taps_at(read_columns(pressures), angle)
        figure = Figure(figsize=(10, 6.5), layout="constrained")
        panels = figure.subplots(len(rows), house.SIDE_LINE, sharex="col", sharey="row")
        for line, column in enumerate(panels.T, 1):
            is_on = taps["line"] == line
            for axes, names in zip(column, rows.values(), strict=True):
                for name in names:
                    draw_taps(axes, record, f"{angle} {name}", is_on)
                    measured = taps["distance_m"][is_on], taps[name][is_on]
                    axes.plot(
                        *measured, "ko", markersize=2.5, markerfacecolor="none", label="Western Ontario"
                    )
            is_side = line == house.SIDE_LINE
            column[0].set_title(
                "Side wall" if is_side else f"Over the roof at y = {house.ROOF_LINES[line][0]:g} m"
            )
        for axes, label in zip(panels[:, 0], rows, strict=True):
            axes.set_ylabel(label)
        panels[0, -1].legend()
        figure.supxlabel(f"Distance along the line, m, with the wind at {angle}° to the ridge", fontsize=9)
        save(figure, folder / f"house-{angle}.svg")
