"""Coarse versions of the benchmarks of `make validate`, and the script that runs them."""

import dataclasses
import re
import sys
from pathlib import Path

import harness
from coarse import CoarseTunnel, assert_met, benchmarks, findings, tables

SCRIPT = harness.SOURCE / "tests" / "validation" / "validate.py"


def assert_within(outcome, limits):
    """Judges the named quantities against the same references, with limits that suit the coarse grid."""
    named = {finding.quantity: finding for finding in outcome.findings}
    assert_met([dataclasses.replace(named[quantity], limit=limit) for quantity, limit in limits.items()])


def test_steady_cylinder_on_10_cells():
    tunnel = CoarseTunnel({"grid.cell": 0.01, "run.time": 10, "run.average_from": 9})
    assert_within(benchmarks.turek_2d1(tunnel), {"Cd": 0.04, "Pressure difference, Pa": 0.12})


def test_shedding_cylinder_on_10_cells():
    tunnel = CoarseTunnel(
        {"grid.cell": 0.01, "tunnel.max": [1.2, 0.41], "run.time": 7, "run.average_from": 5}
    )
    assert_within(benchmarks.turek_2d2(tunnel), {"Peak Cd": 0.08, "St": 0.04})


def test_cavity_on_64_cells():
    outcome = benchmarks.cavity(CoarseTunnel({"grid.cells": [64, 64], "model.mach": 0.2, "run.time": 40}))
    assert_within(outcome, {finding.quantity: 0.02 for finding in outcome.findings})


def test_flow_between_cylinders_is_second_order_and_gives_the_torque():
    assert_met(benchmarks.couette(CoarseTunnel({}), cells_across_gap=(8, 16)).findings)


def validate(*arguments, **options):
    return harness.execute(sys.executable, SCRIPT, "--results", "kept", *arguments, **options)


def write_coarsening_launcher(*overrides):
    with open("launcher.sh", "w", encoding="utf-8") as script:
        script.write('exec "$@" --set ' + " --set ".join(overrides))
    return ["--launcher", "sh launcher.sh", "--squall", harness.SQUALL, "--backend", "cpu"]


def test_script_keeps_a_result_until_a_run_fails():
    assert " met" in validate(*write_coarsening_launcher("grid.cell=0.25"), "pulse").stdout
    validate("--kept", "pulse")
    assert "cavity" in validate("--kept", "pulse", "cavity", status=1).stdout.splitlines()[-1]
    assert "cannot start" in validate("--squall", "./absent", "pulse", status=1).stderr
    validate("--kept", "pulse", status=1)


def test_script_fails_on_a_miss():
    process = validate(*write_coarsening_launcher("grid.cell=0.01", "run.steps=10"), "turek-2d1", status=1)
    assert "5.57954" in process.stdout
    assert "MISSED" in process.stdout
    assert process.stdout.splitlines()[-1] == "Missed: turek-2d1"


def test_the_page_keeps_guards_apart_from_targets():
    drag = findings.within("Drag", 0.011, 0.008, 0.1)
    Path("page.md").write_text("", encoding="utf-8")
    for bound in (0.013, 0.012):
        outcome = findings.Outcome([drag, findings.at_most("Bound", 0.011, bound)])
        tables.rewrite_page(Path("page.md"), {"naca-0012": outcome})
    page = Path("page.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"begin (\w+) -->\n.*\n.*\n(\| `.*)\n<!-- end", page))
    assert rows == {
        "walls": "| `naca-0012` | Drag | 0.011000 | 0.008 | +37.50% | 10% | MISSED |",
        "guards": "| `naca-0012` | Bound | 0.011 |  |  | <= 0.012 | met |",
    }
