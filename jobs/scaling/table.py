"""A study's figures: read from its points' folders, and written as CSV and as text."""

from __future__ import annotations

import csv
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .study import Point, Study

PHASES = ("compute", "halo_wait", "reductions", "output")

# Each column's name in the CSV file, its printed heading and its printed format.
COLUMNS = [
    ("ranks", "Ranks", "d"),
    ("nodes", "Nodes", "d"),
    ("split", "Split", "s"),
    ("cells_per_rank", "Cells/rank", ",d"),
    ("mlups", "MLUPS", ",.1f"),
    ("efficiency", "Efficiency", ".1%"),
    ("copies_mlups", "Copies", ",.1f"),
    ("share_of_copies", "Of copies", ".1%"),
    ("compute_ms", "Compute", ".3f"),
    ("halo_wait_ms", "Halo wait", ".3f"),
    ("reductions_ms", "Reductions", ".3f"),
    ("output_ms", "Output", ".3f"),
    ("setup_s", "Set-up s", ".2f"),
    ("peak_host_mb", "Host MB/rank", ",.0f"),
]


class Failure(Exception):
    pass


@dataclass
class Row:
    ranks: int
    figures: dict[str, Any] = field(default_factory=dict)  # by column; those not known are absent
    hardware: str = ""
    failure: str = ""


def legible(text: str) -> str:
    """Control characters, and bytes that are not UTF-8, can be neither shown nor held in XML."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def lines_of(path: Path) -> list[str]:
    text = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
    return [line for line in text.splitlines() if any(letter.isalnum() for letter in line)]


def cause_of_failure(folder: Path) -> str | None:
    status = "".join(lines_of(folder / "status"))
    log, slurm_log = lines_of(folder / "log"), lines_of(folder / "slurm.log")
    if status == "124" or any("TIME LIMIT" in line for line in slurm_log):
        return "it ran out of time; raise --timeout"
    if status == "0":
        return None
    if status:
        messages = [line for line in log if line.startswith("squall: ")] or log
        return f"status {status}: {messages[0] if messages else 'no message'}"
    return ": ".join(["no result", *(lines_of(folder / "sbatch.log") + slurm_log)[-1:]])


def figures_of(summary: Any) -> dict[str, Any]:
    seconds, steps = summary["seconds"], summary["steps"] * summary.get("repeats", 1)
    means = {phase: seconds[phase] if phase == "output" else seconds[phase]["mean"] for phase in PHASES}
    return {
        "ranks": summary["ranks"],
        "nodes": summary["nodes"],
        "split": "x".join(map(str, summary["split"])),
        "cells_per_rank": round(summary["cells"] / summary["ranks"]),
        "mlups": float(summary["mlups"]),
        **{f"{phase}_ms": 1e3 * mean / steps for phase, mean in means.items()},
        "setup_s": seconds["setup"],
        "peak_host_mb": 1e-6 * summary["peak_host_bytes"],
        "hardware": f"{summary['backend']} on {summary['devices'][0]}, {summary['precision']}-bit",
    }


def read_point(point: Point, study_folder: Path) -> list[dict[str, Any]]:
    """The figures of each of its jobs."""
    if cause := cause_of_failure(study_folder / point.name):
        raise Failure(f"{point.name}: {cause}")
    paths = [folder / "summary.json" for folder in point.result_folders(study_folder)]
    try:
        jobs = [figures_of(json.loads(path.read_bytes())) for path in paths]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise Failure(f"{point.name}: its figures cannot be read: {error!r}") from error
    if (ranks := sum(job["ranks"] for job in jobs)) != point.ranks:
        raise Failure(f"{point.name}: MPI saw {ranks} in all; check --launcher")
    return jobs


def read_row(study: Study, ranks: int, study_folder: Path) -> Row:
    row = Row(ranks, {"ranks": ranks})
    try:
        (row.figures,) = read_point(Point(ranks), study_folder)
        row.hardware = row.figures.pop("hardware")
        if study.has_copies:
            copies = sum(job["mlups"] for job in read_point(Point(ranks, is_copies=ranks > 1), study_folder))
            row.figures.update(copies_mlups=copies, share_of_copies=row.figures["mlups"] / copies)
    except Failure as failure:
        row.failure = legible(str(failure))
    return row


def read_rows(study: Study, study_folder: Path) -> list[Row]:
    """Efficiency is the speed of a rank, over that at the first point that ran."""
    rows = [read_row(study, ranks, study_folder) for ranks in study.ranks]
    measured = [row for row in rows if "mlups" in row.figures]
    for row in measured:
        base = measured[0].figures["mlups"] / measured[0].ranks
        row.figures["efficiency"] = row.figures["mlups"] / row.ranks / base
    return rows


def title(study: Study, rows: list[Row]) -> str:
    subject = Path(study.case).name if study.case else "the periodic box"
    hardware = [row.hardware for row in rows if row.hardware][:1]
    return legible(": ".join([f"{study.kind.capitalize()} scaling of {subject}", *hardware]))


def write_csv(rows: list[Row], path: Path) -> None:
    """A failure starts with its point's name, so that no spreadsheet takes it for a formula."""
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, [name for name, _, _ in COLUMNS] + ["failure"], lineterminator="\n")
        writer.writeheader()
        for row in rows:
            rounded = {
                name: f"{value:.6g}" for name, value in row.figures.items() if isinstance(value, float)
            }
            writer.writerow({**row.figures, **rounded, "failure": row.failure})


def aligned(lines: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines)]
    return "\n".join(
        "  ".join(cell.rjust(width) for cell, width in zip(line, widths)).rstrip() for line in lines
    )


def as_text(rows: list[Row]) -> str:
    columns = [column for column in COLUMNS if any(column[0] in row.figures for row in rows)]
    lines = [[heading for _, heading, _ in columns]] + [
        [format(row.figures[name], form) if name in row.figures else "-" for name, _, form in columns]
        for row in rows
    ]
    units = "Compute, halo wait, reductions and output are in milliseconds a step."
    return "\n".join([aligned(lines), units, *(row.failure for row in rows if row.failure)])
