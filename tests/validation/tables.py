"""Findings as text, for the terminal and for docs/theory/validation.md."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from catalogue import BENCHMARKS, CHECKS, MOMENTUM, PROPERTIES, REFINEMENT, SURFACE, WALLS
from findings import Finding, Kind, Outcome

HEADINGS = ["Check", "Quantity", "Value", "Reference", "Error", "Limit", "Verdict"]
TERMINAL_ROW = "{:<23} {:<50} {:>10} {:>10} {:>9} {:>9}  {:<7}  {}"

# Each table of the page: its checks, and which of their findings it takes.
TABLES: dict[str, tuple[Iterable[str], Kind]] = {
    "benchmarks": (BENCHMARKS, "target"),
    "refinement": (REFINEMENT, "target"),
    "walls": (WALLS, "target"),
    "momentum": (MOMENTUM, "target"),
    "properties": (PROPERTIES, "target"),
    "surface": (SURFACE, "target"),
    "consistency": (CHECKS, "consistency"),
    "guards": (CHECKS, "guard"),
}


def cells_of(finding: Finding) -> list[str]:
    if finding.error is None:
        figures = [
            f"{finding.value:.3g}",
            "",
            "",
            f"{'>=' if finding.is_minimum else '<='} {finding.limit:.3g}",
        ]
    elif finding.is_absolute:
        value = f"{finding.value:.{5 if finding.reference else 3}g}"
        figures = [value, f"{finding.reference:.5g}", f"{finding.error:+.3g}", f"{finding.limit:g}"]
    else:
        error, limit = f"{finding.error:+.2%}", f"{100 * finding.limit:g}%"
        figures = [f"{finding.value:#.5g}", f"{finding.reference:.6g}", error, limit]
    if math.isinf(finding.limit):
        return [finding.quantity, *figures[:3], "", ""]
    return [finding.quantity, *figures, "met" if finding.is_met else "MISSED"]


def markdown_rows(rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def finding_rows(name: str, outcome: Outcome, kind: Kind) -> str:
    findings = (finding for finding in outcome.findings if finding.kind == kind)
    return markdown_rows(["" if i else f"`{name}`", *cells_of(f)] for i, f in enumerate(findings))


def rows_by_check(table: str) -> dict[str, str]:
    return {rows[1]: rows[0] for rows in re.finditer(r"\| `([^`]+)` .*\n(?:\|  \|.*\n)*", table)}


def rewrite_page(page: Path, outcomes: Mapping[str, Outcome]) -> None:
    """Renews these checks' rows between each `<!-- begin NAME -->` and its end, and keeps the others'."""
    text = page.read_text(encoding="utf-8") if page.exists() else ""
    for title, (names, kind) in TABLES.items():
        begin, end = f"<!-- begin {title} -->\n", f"<!-- end {title} -->\n"
        old = re.search(f"{begin}.*?{end}", text, re.DOTALL)
        rows = rows_by_check(old[0] if old else "")
        rows |= {name: finding_rows(name, outcome, kind) for name, outcome in outcomes.items()}
        table = markdown_rows([HEADINGS, ["---"] * len(HEADINGS)]) + "".join(rows.get(n, "") for n in names)
        text = text.replace(old[0], begin + table + end) if old else f"{text}\n{begin}{table}{end}"
    page.write_text(text, encoding="utf-8")
