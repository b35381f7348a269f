"""The mean force on whatever is inside a box, from the flow alone: the momentum that crosses the box's faces,
less what it stores. It reads only field files, so it shares nothing with the momentum exchange at the walls.

The subgrid stress on the faces is left out, as are correlations with the density, of order Mach squared."""

from collections.abc import Iterator
from typing import NamedTuple

import netCDF4
import numpy as np
from results import Array, Results

AXES = "xyz"
RIM = 2  # layers of an entry outside the box, so that both layers at a face have central differences


def entries(low: list[float], high: list[float], average_from: float) -> dict[str, object]:
    """`output.fields` for a box on the finest level, whose faces must be a few cells clear of any wall."""
    box = {"min": low, "max": high}
    return {"balance-mean": {**box, "mean": True}, "balance-ends": {**box, "every": average_from}}


class Balance(NamedTuple):
    force: Array  # on the bodies, N
    outflow: float  # kg/s that leave the box and that it never held: the leak of its walls


class Flow:
    """One record of a field file, read a part at a time. Indices and arrays run (x, y, z)."""

    def __init__(self, results: Results, file: netCDF4.Dataset, record: int) -> None:
        self.results, self.file, self.record = results, file, record
        self.axes = range(len(results.case["tunnel"]["min"]))
        self.cell = float(file["x"][1] - file["x"][0])
        self.inside = [slice(RIM, -RIM) if axis in self.axes else slice(None) for axis in range(3)]

    def read(self, name: str, part: list[slice]) -> Array:
        return np.array(self.file[name][(self.record, *reversed(part))], dtype=float).T

    def velocity(self, part: list[slice]) -> Array:
        return np.array([self.read(f"u{axis}", part) for axis in AXES])

    def density(self, part: list[slice]) -> Array:
        lattice_speed = float(self.results.boxes[0]["cell"]) / self.results.figure("time_step")
        return self.results.density + 3 * self.read("p", part) / lattice_speed**2

    def contents(self) -> Array:
        """Momentum and mass in the box. Solid cells are NaN."""
        density = self.density(self.inside)
        sums = [*np.nansum(density * self.velocity(self.inside), axis=(1, 2, 3)), np.nansum(density)]
        return np.array(sums) * self.cell ** len(self.axes)

    def flux(self, axis: int, layers: slice) -> Array:
        """Momentum and mass through the face between the middle two of four layers, along the axis."""
        part = [layers if k == axis else slice(None) for k in range(3)]
        u, density = self.velocity(part), self.density(part)
        stresses = ["".join(f"u{AXES[k]}" for k in sorted((i, axis))) for i in range(3)]
        momentum = density * (u * u[axis] + np.array([self.read(name, part) for name in stresses]))
        momentum[axis] += self.read("p", part)
        viscosity = self.results.density * self.results.viscosity
        for i in self.axes:
            shear = np.gradient(u[i], self.cell, axis=axis) + np.gradient(u[axis], self.cell, axis=i)
            momentum[i] -= viscosity * shear
        face = (slice(1, 3) if k == axis else self.inside[k] for k in range(3))
        fluxes = np.array([*momentum, density * u[axis]])[(slice(None), *face)]
        return np.asarray(fluxes.sum(axis=(1, 2, 3)) / 2 * self.cell ** (len(self.axes) - 1))

    def outflows(self) -> Iterator[Array]:
        for axis in self.axes:
            yield self.flux(axis, slice(-2 * RIM, None)) - self.flux(axis, slice(2 * RIM))


def balance_of(results: Results) -> Balance:
    with (
        netCDF4.Dataset(results.folder / "balance-mean.nc") as means,
        netCDF4.Dataset(results.folder / "balance-ends.nc") as ends,
    ):
        means.set_auto_mask(False)
        ends.set_auto_mask(False)
        mean, first, last = Flow(results, means, 0), Flow(results, ends, 1), Flow(results, ends, -1)
        if not np.isclose(mean.cell, float(results.case["grid"]["cell"])):
            raise ValueError("the control volume must lie on the finest level")
        stored = (last.contents() - first.contents()) / float(ends["time"][-1] - ends["time"][1])
        gained = np.sum(list(mean.outflows()), axis=0) + stored
    if not np.isfinite(gained).all():
        raise ValueError("a wall lies within two cells of the control volume's faces")
    return Balance(-gained[:3], float(gained[3]))
