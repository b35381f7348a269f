"""Findings as text, for the terminal and for docs/validation.md."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from catalogue import BENCHMARKS, CHECKS, PROPERTIES, REFINEMENT, STORAGE, SURFACE, WALLS
from findings import Finding
from records import Record

HEADINGS = ["Check", "Quantity", "Value", "Reference", "Error", "Limit", "Verdict"]
TERMINAL_ROW = "{:<18} {:<50} {:>10} {:>10} {:>8} {:>9}  {}"


def cells_of(finding: Finding) -> list[str]:
    verdict = "met" if finding.is_met else "MISSED"
    if finding.error is None:
        limit = f"{'>=' if finding.is_minimum else '<='} {finding.limit:.3g}"
        return [finding.quantity, f"{finding.value:.3g}", "", "", limit, verdict]
    figures = [f"{finding.value:#.5g}", f"{finding.reference:.6g}", f"{finding.error:+.2%}"]
    return [finding.quantity, *figures, f"{100 * finding.limit:g}%", verdict]


def markdown_rows(rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def finding_rows(name: str, record: Record) -> str:
    return markdown_rows(["" if i else f"`{name}`", *cells_of(f)] for i, f in enumerate(record.findings))


def cost_row(name: str, record: Record) -> str:
    figures = [f"{record.cells:,}", f"{record.steps:,}", f"{record.seconds:.1f}"]
    return markdown_rows([[f"`{name}`", CHECKS[name].resolution, *figures, record.hardware]])


def rows_by_check(table: str) -> dict[str, str]:
    return {rows[1]: rows[0] for rows in re.finditer(r"\| `([^`]+)` .*\n(?:\|  \|.*\n)*", table)}


def rewrite_page(page: Path, records: Mapping[str, Record]) -> None:
    """Renews these checks' rows between each `<!-- begin NAME -->` and its end, and keeps the others'."""
    tables: dict[str, tuple[Iterable[str], list[str], Callable[[str, Record], str]]] = {
        "benchmarks": (BENCHMARKS, HEADINGS, finding_rows),
        "properties": (PROPERTIES, HEADINGS, finding_rows),
        "storage": (STORAGE, HEADINGS, finding_rows),
        "refinement": (REFINEMENT, HEADINGS, finding_rows),
        "walls": (WALLS, HEADINGS, finding_rows),
        "surface": (SURFACE, HEADINGS, finding_rows),
        "cost": (CHECKS, ["Check", "Resolution, cells", "Cells", "Steps", "Seconds", "Hardware"], cost_row),
    }
    text = page.read_text(encoding="utf-8") if page.exists() else ""
    for title, (names, headings, rows_of) in tables.items():
        begin, end = f"<!-- begin {title} -->\n", f"<!-- end {title} -->\n"
        old = re.search(f"{begin}.*?{end}", text, re.DOTALL)
        rows = rows_by_check(old[0] if old else "") | {name: rows_of(name, r) for name, r in records.items()}
        table = markdown_rows([headings, ["---"] * len(headings)]) + "".join(rows.get(n, "") for n in names)
        text = text.replace(old[0], begin + table + end) if old else f"{text}\n{begin}{table}{end}"
    page.write_text(text, encoding="utf-8")
