"""Keeps each check's result as NAME.json, so that the table can be built in parts."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from findings import Curve, Finding, Outcome
from results import Results


@dataclass(frozen=True)
class Record:
    findings: list[Finding]
    curves: dict[str, Curve]
    cells: int  # of the largest run
    steps: int  # in all
    seconds: float
    hardware: str


def describe_hardware(results: Results) -> str:
    summary = results.summary
    ranks = f", {summary['ranks']} ranks" if summary["ranks"] > 1 else ""
    return f"{', '.join(sorted(set(summary['devices'])))} ({summary['backend']}{ranks})"


def record_of(outcome: Outcome, runs: list[Results]) -> Record:
    return Record(
        outcome.findings,
        outcome.curves,
        cells=max(run.summary["cells"] for run in runs),
        steps=sum(run.summary["steps"] for run in runs),
        seconds=sum(run.figure("seconds", phase) for run in runs for phase in ("setup", "solve", "output")),
        hardware=describe_hardware(runs[-1]),
    )


def forget(folder: Path, name: str) -> None:
    (folder / f"{name}.json").unlink(missing_ok=True)


def keep(folder: Path, name: str, record: Record) -> None:
    (folder / f"{name}.json").write_text(json.dumps(asdict(record)), encoding="utf-8")


def recall(folder: Path, name: str) -> Record | None:
    path = folder / f"{name}.json"
    if not path.exists():
        return None
    kept = json.loads(path.read_text(encoding="utf-8"))
    return Record(**kept | {"findings": [Finding(**finding) for finding in kept["findings"]]})
