"""Keeps each check's outcome as NAME.json, so that the table can be built in parts."""

import json
from dataclasses import asdict
from pathlib import Path

from findings import Finding, Outcome


def forget(folder: Path, name: str) -> None:
    (folder / f"{name}.json").unlink(missing_ok=True)


def keep(folder: Path, name: str, outcome: Outcome) -> None:
    (folder / f"{name}.json").write_text(json.dumps(asdict(outcome)), encoding="utf-8")


def recall(folder: Path, name: str) -> Outcome | None:
    path = folder / f"{name}.json"
    if not path.exists():
        return None
    kept = json.loads(path.read_text(encoding="utf-8"))
    return Outcome([Finding(**finding) for finding in kept["findings"]], kept["curves"])
