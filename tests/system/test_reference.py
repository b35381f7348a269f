"""--help, the manual page and the schema say what the program does."""

import json
import re
import shlex

import cases
import pytest
import yaml
from harness import BUILD, SOURCE, changed, execute, run, squall, unavailable

MANUAL, SCHEMA = SOURCE / "docs/squall.1", SOURCE / "docs/case.schema.json"


@pytest.mark.parametrize(("what", "path"), [("manual", MANUAL), ("schema", SCHEMA)])
def test_the_kept_copy_is_what_the_tables_give(what, path):
    is_current = execute(BUILD / "tests/describe", what).stdout == path.read_text(encoding="utf-8")
    assert is_current, "run `make update-docs`"


def test_the_manual_holds_the_table_of_keys():
    table = execute(BUILD / "tests/describe", "keys").stdout
    page = (SOURCE / "docs/reference/case.md").read_text(encoding="utf-8")
    is_current = f"<!-- begin keys -->\n{table}<!-- end keys -->" in page
    assert is_current, "run `make update-docs`"


def test_help_and_the_docs_have_every_command_and_option():
    overview = squall("--help").stdout
    commands = re.findall(r"^  ([a-z]+) ", overview.split("Commands:")[1].split("Examples:")[0], re.MULTILINE)
    page = (SOURCE / "docs/reference/commands.md").read_text(encoding="utf-8")
    assert len(commands) == 10
    for word in commands + re.findall(r"^  (--[a-z-]+)", overview, re.MULTILINE):
        assert f"`{word}" in page, word
    for command in commands:
        options, examples = squall(command, "--help").stdout.split("Examples:")
        lines = re.findall(rf"squall {command}\b(.*)", examples)
        assert lines, command
        for word in shlex.split(" ".join(lines)):
            assert not word.startswith("--") or f"\n  {word} " in options, f"{command} {word}"


@pytest.fixture(scope="module")
def validator():
    try:
        import jsonschema
    except ImportError:
        unavailable("jsonschema", "Python has no jsonschema module")
    schema = json.loads(SCHEMA.read_bytes())
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_the_schema_takes_good_cases(validator):
    resolved = run(changed(cases.TURBULENT, run={"steps": 1})).folder / "case.yaml"
    paths = [resolved, *(SOURCE / "jobs").rglob("*.yaml")]
    tested = [case for name, case in vars(cases).items() if isinstance(case, dict) and "wind" in case]
    tested.append(changed(cases.ALL["turbulent"], output={"fields": {"cut": {"variables": ["p", "smoke"]}}}))
    assert len(paths) > 30 and len(tested) > 5
    for case in [yaml.safe_load(path.read_bytes()) for path in paths] + tested:
        validator.validate(case)


@pytest.mark.parametrize(
    "changes",
    [
        {"wnid": {}},
        {"wind": {"sped": 3}},
        {"wind": {"speed": -3}},
        {"wind": {"speed": "3 m/s"}},
        {"wind": {"profile": {"power": 0.2}}},
        {"wind": None},
        {"tunnel": {"faces": {"zmin": "floor"}}},
        {"tunnel": {"min": [0]}},
        {"grid": {"cells": [8, 8, 8]}},
        {"fluid": {"kinematic_viscosity": 1}},
        {"bodies": {"car": {}}},
        {"bodies": {"car": {"mesh": "car.stl", "unit": "km"}}},
        {"bodies": {"car": {"sphere": {"diameter": 1}, "unit": "mm"}}},
        {"model": {"precision": 8}},
        {"start": "stil"},
        {"output": {"checkpoint": 30}},
        {"output": {"fields": {"cut": {"variables": ["pressure"]}}}},
    ],
)
def test_the_schema_refuses_a_slip(validator, changes):
    assert not validator.is_valid(changed(cases.SPHERE, **changes))
