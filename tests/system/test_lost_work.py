"""Interrupts, closed pipes and folders with other files in them cost the user nothing."""

import signal
from pathlib import Path

import cases
import pytest
from harness import (
    BUILD,
    SQUALL,
    Results,
    changed,
    checkpoint_step,
    contents_of,
    finish,
    launch,
    resume,
    run,
    squall,
    the_one_message,
    wait_until,
    write_case,
)

INTERRUPTS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


def as_from_a_terminal():
    """A test that runs in the background inherits a SIGINT that is ignored."""
    for number in INTERRUPTS:
        signal.signal(number, signal.SIG_DFL)


def start(case=cases.ENDLESS, program=SQUALL, **options):
    arguments = ["run", write_case(case), "--backend=cpu", "--resume"]
    Path("case.out/case.yaml").unlink(missing_ok=True)
    process = launch(program, *arguments, preexec_fn=as_from_a_terminal, **options)
    wait_until(Path("case.out/case.yaml").exists)
    return process


@pytest.mark.parametrize("number", INTERRUPTS, ids=lambda number: number.name)
def test_an_interrupt_stops_with_a_checkpoint(number):
    process = start()
    process.send_signal(number)
    assert f"stopped by {number.name}" in the_one_message(finish(process, status=75))
    longer = changed(cases.ENDLESS, run={"steps": checkpoint_step("case.out") + 30})
    resume(longer, out="case.out")
    assert Results("case.out").bits() == run(longer).bits()


def test_a_second_interrupt_stops_at_once_and_leaves_the_last_checkpoint():
    resume(changed(cases.ENDLESS, run={"steps": 20}), out="case.out")
    saved = Path("case.out/checkpoint.nc").read_bytes()
    process = start(program=BUILD / "tests/squall-faulty", env={"FAULT_RANK": "0", "FAULT_HOLD": "sync"})
    process.send_signal(signal.SIGINT)
    wait_until(Path("held").exists)
    wait_until(lambda: process.send_signal(signal.SIGINT) or process.poll() is not None, interval=0.2)
    finish(process, status=-signal.SIGINT)
    assert Path("case.out/checkpoint.nc").read_bytes() == saved


def test_under_nohup_it_runs_on():
    process = start(prefix=["nohup"])
    process.send_signal(signal.SIGHUP)
    rows = Path("case.out/history.csv").stat().st_size
    wait_until(lambda: Path("case.out/history.csv").stat().st_size > rows + 5000)
    process.send_signal(signal.SIGTERM)
    assert "stopped by SIGTERM" in the_one_message(finish(process, status=75))


def test_a_closed_pipe_does_not_end_the_run():
    with launch(SQUALL, "run", write_case(cases.SPHERE), "--backend=cpu") as process:
        process.stdout.close()
        assert process.wait(timeout=120) == 0
    assert Results("case.out").summary["status"] == "finished"
    assert Path("case.out/report.html").exists()


def test_a_finished_run_without_a_checkpoint_is_not_replaced():
    case = changed(cases.TINY, output={"checkpoint": "never"})
    resume(case)
    before = contents_of("resumed.out")
    assert "--overwrite" in the_one_message(resume(changed(case, run={"steps": 40}), status=2))
    assert contents_of("resumed.out") == before


def test_finished_results_outlast_an_extension_that_is_killed():
    resume(changed(cases.ENDLESS, run={"steps": 20}), out="case.out")
    before = contents_of("case.out")
    with start() as process:
        process.kill()
    kept = contents_of("case.out/finished-at-step-20")
    assert all(
        kept[name] == before[name] for name in ("summary.json", "forces.csv", "fields.nc", "report.html")
    )
    resume(changed(cases.ENDLESS, run={"steps": 30}), out="case.out")
    assert not Path("case.out/finished-at-step-20").exists()


@pytest.mark.parametrize(
    "name", ["forces.csv", "history.csv", "report.html", "mean.nc", "surface.vtp", "case.yaml"]
)
def test_a_file_that_no_run_wrote_is_not_replaced(name):
    Path("resumed.out").mkdir()
    Path("resumed.out", name).write_text("my own\n")
    assert f"holds a {name} that no run wrote" in the_one_message(resume(cases.SPHERE, status=2))
    assert contents_of("resumed.out") == {name: b"my own\n"}


@pytest.mark.parametrize("name", ["compare.csv", "compare.html", "a/report.html"])
def test_report_replaces_only_its_own_files(name):
    folders = [run(cases.TINY, out=out).folder for out in "ab"][: 1 if "report" in name else 2]
    squall("report", *folders)
    squall("report", *folders)
    Path(name).write_text("my own\n")
    assert "did not write this file" in the_one_message(squall("report", *folders, status=2))
    assert Path(name).read_text() == "my own\n"


def test_a_resolved_case_of_over_a_mebibyte_resumes():
    folder = Path(*(letter * 200 for letter in "abcde"))
    folder.mkdir(parents=True)
    Path("wedge.stl").rename(folder / "a.stl")
    places = [[0.05 * (i % 40) - 1, 0.05 * (i // 40) - 0.6, 0] for i in range(1000)]
    bodies = {f"b{i}": {"mesh": "a.stl", "scale": 1e-4, "translate": at} for i, at in enumerate(places)}
    path = write_case(changed(cases.SPHERE, run={"steps": 1}) | {"bodies": bodies}, folder / "case.yaml")
    resume(path)
    assert Path("resumed.out/case.yaml").stat().st_size > 2**20
    resume(path, "--set=run.steps=2")
    assert Results("resumed.out").summary["first_step"] == 1


def test_quiet_prints_the_results_and_no_progress():
    said = squall("run", write_case(cases.SPHERE), "--backend=cpu", "--quiet").stdout
    assert f"Drag  Cd  {Results('case.out').summary['forces']['total']['cd']['mean']:.4f}" in said
    assert "MLUPS" not in said
