"""Puts any 2D periodic flow into a checkpoint, for `start.from`. See docs/reference/checkpoint-format.md."""

import json

import netCDF4
import numpy as np
from numpy.typing import NDArray
from results import Array, Results

GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)


def checksum(words: NDArray[np.uint64]) -> np.uint64:
    bits = words + np.arange(1, words.size + 1, dtype=np.uint64) * GOLDEN_GAMMA
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.uint64(np.sum(bits ^ bits >> np.uint64(31)))


def slope(field: Array, axis: int) -> Array:
    return (np.roll(field, -1, axis) - np.roll(field, 1, axis)) / 2


def replace_flow(results: Results, density: Array, ux: Array, uy: Array) -> None:
    """The run must be uniform and in fp64. Arrays are (y, x), in m/s and in units of the fluid's density."""
    with netCDF4.Dataset(results.folder / "checkpoint.nc", "r+") as file:
        unit = json.loads(file.about)["speed_unit"]
        viscosity = float(results.case["fluid"]["kinematic_viscosity"]) / (
            unit**2 * results.figure("time_step")
        )
        u, v, zero = ux / unit, uy / unit, np.zeros_like(ux)
        strain = [slope(u, 1), slope(v, 0), zero, (slope(u, 0) + slope(v, 1)) / 2, zero, zero]
        stress = [(1 / 3 - 2 * viscosity) * component for component in strain]
        moments = np.stack([density - 1, u, v, zero, *stress], axis=-1).astype("<f8")
        file["moments"][0] = moments.view(np.uint8)
        file["moments"].checksum = checksum(moments.view("<u8").ravel())
