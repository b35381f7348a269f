"""Runs the case files of jobs/validation."""

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from lofts import LOFTS, write_loft
from results import Results
from shapes import write_shape

CASES = Path(__file__).resolve().parents[2] / "jobs" / "validation"

Overrides = Mapping[str, object]


class RunFailed(Exception):
    pass


def as_options(overrides: Overrides) -> list[str]:
    return [word for key, value in overrides.items() for word in ("--set", f"{key}={json.dumps(value)}")]


class Tunnel:
    """Serves one check, and remembers its runs. `settings` are KEY=VALUE, and override the check's own.
    A silent tunnel prints nothing, and a failure then carries the program's last line."""

    def __init__(
        self, folder: Path, command: Sequence[str] = (), settings: Sequence[str] = (), is_silent: bool = False
    ) -> None:
        self.folder = folder
        self.command = command
        self.settings = settings
        self.is_silent = is_silent
        self.runs: list[Results] = []

    def shape(self, name: str) -> str:
        return str((write_loft if name in LOFTS else write_shape)(name, self.folder))

    def ahmed_body(self, slant: float = 25) -> str:
        self.folder.mkdir(parents=True, exist_ok=True)
        path = str((self.folder / f"ahmed-{slant:g}.stl").resolve())
        command = [sys.executable, str(CASES.parent / "ahmed.py"), "--slant", str(slant), "--out", path]
        subprocess.run(command, check=True, capture_output=True)
        return path

    def run(self, case: str, overrides: Overrides | None = None) -> Results:
        out = self.folder / f"run-{len(self.runs) + 1}"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.execute(CASES / f"{case}.yaml", overrides or {}, out)
        self.runs.append(Results(out))
        return self.runs[-1]

    def execute(self, case: Path, overrides: Overrides, out: Path) -> None:
        command = [
            *self.command,
            str(case),
            "--out",
            str(out),
            "--overwrite",
            "--quiet",
            *as_options({"output.checkpoint": "never", **overrides}),
            *(word for setting in self.settings for word in ("--set", setting)),
        ]
        try:
            process = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=self.is_silent, text=True, check=False
            )
        except OSError as error:
            raise RunFailed(f"cannot start {command[0]}: {error.strerror}") from error
        if process.returncode != 0:
            said = (process.stderr or "").splitlines()[-1:]
            raise RunFailed(": ".join([f"{case.name} ended with status {process.returncode}", *said]))
