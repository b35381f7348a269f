"""Reads a result folder."""

import csv
import json
from pathlib import Path
from typing import Any, TypeAlias

import netCDF4
import numpy as np
import yaml
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Box: TypeAlias = dict[str, Any]  # an entry of the summary's `boxes`


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.summary: dict[str, Any] = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
        self.case: dict[str, Any] = yaml.safe_load((folder / "case.yaml").read_text(encoding="utf-8"))
        self.speed = float(self.case["wind"]["speed"])
        self.density = float(self.case["fluid"]["density"])

    @property
    def viscosity(self) -> float:
        """Kinematic, whichever way the case gives it."""
        return self.speed * self.figure("reference", "length") / self.figure("reynolds")

    @property
    def boxes(self) -> list[Box]:
        return list(self.summary["boxes"])

    @property
    def levels(self) -> int:
        return len({box["level"] for box in self.boxes})

    def figure(self, *path: str) -> float:
        """A number in the summary; NaN where that has none to give."""
        value: Any = self.summary
        for key in path:
            value = value[key]
        return float("nan" if value is None else value)

    def total(self, *path: str) -> float:
        return self.figure("forces", "total", *path)

    def mean_loads(self, body: str, *columns: str) -> Array:
        return np.array([self.figure("forces", "bodies", body, column, "mean") for column in columns])

    def column(self, file: str, name: str, **where: str) -> Array:
        with open(self.folder / file, newline="", encoding="utf-8") as text:
            return np.array(
                [float(row[name]) for row in csv.DictReader(text) if where.items() <= row.items()]
            )

    def history(self, name: str) -> Array:
        return self.column("history.csv", name)

    def averaged_rows(self, name: str) -> tuple[Array, Array]:
        """Times and values of a column of the total force, within the averaging window."""
        times, values = (self.column("forces.csv", column, body="total") for column in ("time", name))
        is_averaged = times > float(self.case["run"]["average_from"])
        return times[is_averaged], values[is_averaged]

    def probe_rows(self, name: str) -> tuple[Array, Array]:
        """Times, and a column of probes.csv as (time, probe)."""
        times = np.unique(self.column("probes.csv", "time"))
        return times, self.column("probes.csv", name).reshape(len(times), -1)

    def fields(self, entry: str = "fields") -> dict[str, Array]:
        """Coordinates, and each variable at the end as (z, y, x)."""
        with netCDF4.Dataset(self.folder / f"{entry}.nc") as file:
            file.set_auto_mask(False)
            return {
                name: np.array(variable[-1] if variable.ndim == 4 else variable[:], dtype=float)
                for name, variable in file.variables.items()
            }
