"""A result folder. pandas and xarray are imported when they are needed, since they take most of a second."""

from __future__ import annotations

import json
import os
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from ._case import FilePath
from ._errors import BadInputError

if TYPE_CHECKING:
    import pandas
    import xarray

_NAME_COLUMNS = "body", "probe", "region", "rotor"


def _name_in_case(name: str) -> str:
    """CSV files keep a spreadsheet from taking a name for a formula."""
    return re.sub(r"^'(?= *[-=+@\t\r\n])", "", name)


class Result:
    """The results in a folder, from Python or from the program. Tables and fields are read on first use."""

    folder: Path
    summary: dict[str, Any]
    """summary.json."""

    def __init__(self, folder: FilePath) -> None:
        self.folder = Path(os.path.abspath(folder))
        try:
            self._summary_text = (self.folder / "summary.json").read_bytes()
            self.summary = json.loads(self._summary_text)
        except FileNotFoundError:
            problem = (
                "has no summary.json, so its run has not ended" if self.folder.is_dir() else "is missing"
            )
            raise BadInputError(f"{self.folder}: the folder {problem}") from None
        except (OSError, ValueError) as error:
            raise BadInputError(f"{self.folder}: cannot read summary.json: {error}") from None

    def __repr__(self) -> str:
        return f"squall.Result({str(self.folder)!r})"

    @cached_property
    def forces(self) -> pandas.DataFrame:
        """A row for each `body` and for "total", at each `step` that has one."""
        return self._table("forces.csv")

    @cached_property
    def probes(self) -> pandas.DataFrame:
        return self._table("probes.csv")

    @cached_property
    def history(self) -> pandas.DataFrame:
        return self._table("history.csv")

    @cached_property
    def regions(self) -> pandas.DataFrame:
        return self._table("regions.csv")

    @cached_property
    def rotors(self) -> pandas.DataFrame:
        return self._table("rotors.csv")

    @property
    def field_names(self) -> list[str]:
        """The entries of `output.fields` that have a file."""
        return list(self.summary.get("fields", []))

    def field(self, name: str = "fields") -> xarray.Dataset:
        """Variables on (time, z, y, x). They stay in the file until they are used, or `.load()` is called."""
        import xarray

        if name not in self.field_names:
            others = ", ".join(self.field_names) or "none"
            raise BadInputError(f"{self.folder}: there is no field {name!r}; it has {others}")
        file = xarray.backends.CachingFileManager(self._open_field, name, mode="r")
        return xarray.open_dataset(xarray.backends.NetCDF4DataStore(file), decode_times=False)

    def _open_field(self, name: str, mode: Literal["r"]) -> object:
        """xarray closes files when it has many, and would open another run's in their place."""
        import netCDF4

        return netCDF4.Dataset(self._path(f"{name}.nc"), mode)

    def _path(self, name: str) -> Path:
        summary = self.folder / "summary.json"
        if not summary.exists() or summary.read_bytes() != self._summary_text:
            raise BadInputError(
                f"{self.folder}: these results have been replaced or removed; give each run its own `out`"
            )
        if not (self.folder / name).exists():
            raise BadInputError(f"{self.folder}: there is no {name}")
        return self.folder / name

    def _table(self, name: str) -> pandas.DataFrame:
        import pandas

        names = dict.fromkeys(_NAME_COLUMNS, _name_in_case)
        return pandas.read_csv(self._path(name), converters=names, float_precision="round_trip")
