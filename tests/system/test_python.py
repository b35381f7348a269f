"""The Python package, on the built library. MPI starts only once, so each script is a process."""

import importlib.util
import json
import re
import signal
import sys
import textwrap
from pathlib import Path

import cases
import netCDF4
import numpy as np
import pytest
from harness import (
    BUILD,
    SOURCE,
    Results,
    changed,
    checkpoint_step,
    contents_of,
    execute,
    finish,
    launch,
    run,
    unavailable,
)

PACKAGE = SOURCE / "src/python"
ENVIRONMENT = {
    "PYTHONPATH": str(PACKAGE),
    "SQUALL_LIBRARY": str(BUILD / "libsquall.so.1"),
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
CASE = changed(cases.FLAT, reference={"axles": [3, 3.6]}, output={"every": 0.05})
PRELUDE = f"""
import json, os, signal, subprocess, sys
import squall
CASE, TINY, ENDLESS = {CASE!r}, {cases.TINY!r}, {cases.ENDLESS!r}

def raised(function, *arguments, **options):
    try:
        function(*arguments, **options)
    except BaseException as error:
        return f"{{type(error).__name__}}: {{error}}"

def answer(value):
    with open(f"answer-{{squall.rank()}}.json", "w") as file:
        json.dump(value, file)
"""


@pytest.fixture(autouse=True)
def modules():
    for name in "pandas", "xarray", "mpi4py":
        if not importlib.util.find_spec(name):
            unavailable("python", f"there is no {name}")


def start(script, env=None, **options):
    Path("script.py").write_text(PRELUDE + textwrap.dedent(script), encoding="utf-8")
    return launch(sys.executable, "-B", "script.py", env=ENVIRONMENT | (env or {}), **options)


def answer_of(script, ranks=1, **options):
    finish(start(script, ranks=ranks, **options), timeout=60)
    answers = [json.loads(Path(f"answer-{rank}.json").read_text()) for rank in range(ranks)]
    assert answers == answers[:1] * ranks
    return answers[0]


def test_a_dict_gives_the_programs_results_as_pandas_and_xarray():
    names = ["=1+1", " -1", "NA", '007, "é"\N{CYCLONE}']
    probes = {name: [1 + i, 1] for i, name in enumerate(names)}
    expected = run(
        changed(
            CASE,
            output={"probes": probes},
            bodies={"wedge": {"mesh": "wedge.stl", "unit": "mm", "translate": [1, 1.4]}},
        )
    )
    found = answer_of(f"""
        import collections, pathlib, numpy as np
        case = CASE | {{
            "tunnel": CASE["tunnel"] | {{"min": np.zeros(2, np.float32), "max": (6.7, np.float64(2.3))}},
            "run": collections.UserDict(steps=np.int64(90)),
            "bodies": CASE["bodies"] | {{"wedge": {{"mesh": pathlib.Path("wedge.stl"), "unit": "mm"}}}},
        }}
        overrides = {{"output.probes": {probes!r}, "bodies.wedge.translate": np.array([1, 1.4])}}
        result = squall.run(case, out=pathlib.Path("a.out"), backend="cpu", overrides=overrides)
        os.chdir("/")
        forces, mean = result.forces, result.field("mean")
        found = {{
            "summary": result.summary,
            "cd": list(forces[forces.body == "disc"].cd),
            "probes": list(result.probes.probe[:4]),
            "ux": [mean.ux.dims, mean.ux.fillna(-9).values.ravel().tolist()],
            "stored": list(squall.Result({str(expected.folder.resolve())!r}).history.mass),
            "missing": [raised(result.field, "wake"), raised(getattr, result, "rotors")],
        }}
        os.chdir(result.folder.parent)
        answer(found)
    """)
    assert Results("a.out").bits() == expected.bits()
    assert found["summary"] == Results("a.out").summary
    assert found["cd"] == list(expected.column("forces.csv", "cd", body="disc"))
    assert found["probes"] == names
    assert found["ux"][0] == ["time", "z", "y", "x"]
    assert found["ux"][1] == list(np.nan_to_num(expected.fields("mean.nc")["ux"], nan=-9).ravel())
    assert found["stored"] == list(expected.column("history.csv", "mass"))
    assert re.match("BadInputError: .* no field 'wake'; it has .*mean", found["missing"][0])
    assert found["missing"][1].endswith("there is no rotors.csv")


def test_a_simulation_steps_and_samples_on_two_ranks_without_mpi4py():
    expected = run(CASE)
    row = int(expected.column("forces.csv", "step")[0])
    found = answer_of(
        f"""
        with squall.Simulation("case.yaml", backend="cpu", split=[2, 1, 1]) as simulation:
            found = {{"unstarted": raised(simulation.forces), "early": []}}
            for steps in {row - 1}, 1:
                simulation.advance(steps)
                found["early"].append([simulation.step, simulation.forces()["total"]["cd"]])
            found["outside"] = raised(simulation.sample, [99, 1])
            status = simulation.finish().summary["status"]
            found["end"] = [status, simulation.finished, simulation.step, simulation.steps, simulation.time]
            found["forces"] = simulation.forces()
            found["flow"] = simulation.sample([(1, 1), (2.9, 1.1)]).iloc[1].to_dict()
        answer(found | {{"closed": raised(simulation.advance), "mpi4py": "mpi4py" in sys.modules}})
        """,
        ranks=2,
    )
    results = Results("case.out")
    assert results.bits() == expected.bits() and results.summary["split"] == [2, 1, 1]
    assert "no forces until a step has been taken" in found["unstarted"]
    assert "outside the tunnel" in found["outside"] and "is closed" in found["closed"] and not found["mpi4py"]
    assert found["end"] == ["finished", True, 90, 90, expected.summary["time"]]
    shorter = run(changed(CASE, run={"steps": row - 1}), out="shorter.out")
    cds = [results.column("forces.csv", "cd", body="total")[0] for results in (shorter, expected)]
    assert found["early"] == [[row - 1, cds[0]], [row, cds[1]]]
    last = expected.summary["forces"]["total"]
    assert len(found["forces"]["total"]) == 14 and list(found["forces"]["bodies"]) == ["disc"]
    assert found["forces"]["total"] == {
        key: pytest.approx(last[key]["last"], rel=1e-12) for key in found["forces"]["total"]
    }
    assert found["flow"] == {key: expected.column("probes.csv", key)[-1] for key in ("ux", "uy", "uz", "p")}


def test_each_status_has_its_exception_and_the_process_goes_on():
    Path("empty").mkdir()
    Path("file").touch()
    found = answer_of("""
        import pickle
        wild = CASE | {"model": {"smagorinsky": 0, "mach": 0.5, "walls": "resolved"}}
        wild |= {"fluid": {"reynolds": 1e7}, "run": {"steps": 9000}, "start": {"flow": "wind", "noise": 1}}
        first = squall.run(TINY, "a", backend="cpu")
        def run(case, *out, **options):
            return raised(squall.run, case, *out, **{"backend": "cpu"} | options)
        found = [
            run(TINY | {"wind": {"sped": 1}}),
            run(TINY | {"wind": {"speed": {1}}}),
            run(TINY | {"wind": {"speed": float("nan")}}),
            run("none.yaml"),
            run(TINY, "a"),
            run(TINY, backend="abacus"),
            run(TINY, devices=[-1]),
            run(TINY, overwite=True),
            run(TINY, comm=0),
            run(wild, "wild"),
            run(TINY, "file/b"),
            run(ENDLESS, "endless", wall_time=0.01),
            raised(squall.Result, "empty"),
            run(TINY | {"run": {"steps": 5}}, "a", overwrite=True) or raised(getattr, first, "history"),
            repr(pickle.loads(pickle.dumps(squall.DivergedError("as from a pool")))),
        ]
        answer(found)
    """)
    patterns = [
        "BadInputError: wind.*sped.*speed",
        "BadInputError: the case: a set is not a number",
        "BadInputError: wind.speed: .*NaN",
        "BadInputError: .*none.yaml: cannot open",
        "BadInputError: .*/a: already holds results; add resume=True or overwrite=True",
        "BadInputError: the backend is auto, cpu, opencl or cuda",
        "BadInputError: .*devices.* out of range",
        "TypeError: there is no option 'overwite'",
        "BadInputError: comm must be",
        "DivergedError: the flow diverged",
        "FaultError: .*file/b: cannot make the folder",
        "StoppedError: .*stopped by `wall_time`.*with a checkpoint",
        "BadInputError: .*has no summary.json",
        "BadInputError: .*have been replaced",
        r"DivergedError\('as from a pool'\)",
    ]
    for said, pattern in zip(found, patterns, strict=True):
        assert re.match(pattern, said)
    assert Results("wild").summary["status"] == "diverged" and not list(Path().glob("case*.out"))


def test_a_field_never_gives_the_values_of_a_run_that_replaced_it():
    """xarray keeps only so many files open, and opens the others again by name."""
    said, speed = answer_of("""
        import xarray
        xarray.set_options(file_cache_maxsize=1)
        slow, fast = (
            squall.run(TINY, "a", overwrite=True, backend="cpu", overrides={"wind.speed": speed}).field()
            for speed in (1, 5)
        )
        answer([raised(slow.load), float(fast.ux.mean())])
    """)
    assert re.match("BadInputError: .*have been replaced", said)
    assert speed == pytest.approx(5, rel=0.2)


def test_many_runs_share_a_process_and_leave_it_as_it_was(tmp_path):
    Path("temporary").mkdir()
    found = answer_of(
        """
        import multiprocessing
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
        def held():
            return len(os.listdir("/proc/self/fd")), signal.getsignal(signal.SIGINT).__name__
        def environment():
            return set(subprocess.check_output(["env", "-0"], text=True).split("\\0"))
        before = environment()
        folders = [squall.run(TINY, backend="cpu").folder.name]
        first = held()
        folders += [squall.run(TINY, backend="cpu").folder.name for _ in range(9)]
        for _ in range(3):  # never closed
            squall.Simulation(TINY, "dropped", overwrite=True, backend="cpu").advance(3)
        last = held()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            forked = raised(pool.apply, squall.run, [TINY])
        left_open = squall.Simulation(TINY, "open", backend="cpu")
        answer([folders, first, last, sorted(environment() - before), forked])
        """,
        env={"TMPDIR": str(tmp_path / "temporary")},
    )
    folders, first, last, variables, forked = found
    assert folders == ["case.out", *(f"case-{i}.out" for i in range(2, 11))]
    assert Results("case-10.out").bits() == Results("case.out").bits()
    assert first == last and last[1] == "default_int_handler"
    assert all(variable.startswith("OMPI_MCA_sharedfp") for variable in variables)
    assert re.match('FaultError: .*"spawn"', forked)
    assert not list(Path("temporary").iterdir())


def test_interrupts_save_the_run_and_then_act():
    script = """
        import threading, time
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def interrupt(folder, number):
            rows = folder + "/forces.csv"
            while not os.path.exists(rows) or os.path.getsize(rows) < 999:
                time.sleep(0.005)
            os.kill(os.getpid(), number)
        def interrupted(folder, number):
            threading.Thread(target=interrupt, args=(folder, number)).start()
            return raised(squall.run, ENDLESS, folder, backend="cpu")
        def between_calls():
            with squall.Simulation(ENDLESS, "between", backend="cpu") as simulation:
                simulation.advance(7)
                signal.raise_signal(signal.SIGINT)
        answer([interrupted("int", signal.SIGINT), interrupted("usr", signal.SIGUSR1), raised(between_calls)])
        interrupted("term", signal.SIGTERM)
    """
    finish(start(script), status=-signal.SIGTERM, timeout=60)
    by_key, by_warning, between = json.loads(Path("answer-0.json").read_text())
    assert re.match("KeyboardInterrupt: .*with a checkpoint; run again with resume=True", by_key)
    assert re.match("StoppedError: .*SIGUSR1", by_warning) and between.startswith("KeyboardInterrupt")
    for folder, name in ("int", "SIGINT"), ("usr", "SIGUSR1"), ("term", "SIGTERM"):
        summary = Results(folder).summary
        assert summary["stopped_by"] == name and checkpoint_step(folder) == summary["steps"] > 0
    assert checkpoint_step("between") == 7


def test_an_interrupt_during_the_set_up_keeps_what_would_be_overwritten():
    """The mesh comes through a pipe, so the set-up waits for the interrupt."""
    before = contents_of(run(cases.TINY).folder)
    said = answer_of("""
        import threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        os.mkfifo("slow.stl")
        def interrupt():
            with open("slow.stl", "wb") as pipe, open("wedge.stl", "rb") as mesh:
                os.kill(os.getpid(), signal.SIGINT)
                pipe.write(mesh.read())
        threading.Thread(target=interrupt).start()
        case = CASE | {"bodies": {"wedge": {"mesh": "slow.stl", "unit": "mm", "translate": [1, 1]}}}
        answer(raised(squall.run, case, "result.out", overwrite=True, backend="cpu"))
    """)
    assert re.match("KeyboardInterrupt: .*before its results were replaced", said)
    assert contents_of("result.out") == before


@pytest.mark.parametrize("is_first", [True, False], ids=["mpi4py first", "squall first"])
def test_mpi4py_shares_out_the_ranks(is_first):
    found = answer_of(
        f"""
        if {is_first}:
            from mpi4py import MPI
        whole = squall.run(TINY, "whole", backend="cpu")
        from mpi4py import MPI
        world = MPI.COMM_WORLD
        own = squall.run(TINY, comm=world.Split(world.rank), backend="cpu")

        signal.signal(signal.SIGINT, signal.default_int_handler)
        with squall.Simulation(ENDLESS, "endless", comm=world, backend="cpu") as simulation:
            if world.rank == 1:
                signal.signal(signal.SIGALRM, lambda *_: signal.raise_signal(signal.SIGINT))
                signal.setitimer(signal.ITIMER_REAL, 0.2)
            stop = raised(simulation.advance)
        answer([whole.summary["ranks"], own.summary["ranks"], sorted(world.allgather(own.folder.name)), stop])
        """,
        ranks=2,
    )
    assert found[:3] == [2, 1, ["case-2.out", "case.out"]]
    assert found[3].startswith("KeyboardInterrupt") and checkpoint_step("endless") > 0
    assert Results("whole").bits() == Results("case.out").bits() == Results("case-2.out").bits()


@pytest.mark.parametrize(
    ("first", "failure"),
    [("", "1 / 0"), ("from mpi4py import MPI", "sys.exit('by zero')")],
    ids=["error", "exit"],
)
def test_a_rank_that_fails_alone_ends_the_job(first, failure):
    script = f"""
        {first}
        with squall.Simulation(ENDLESS, backend="cpu") as simulation:
            simulation.advance(9)
            if squall.rank() == 1:
                {failure}
            simulation.advance()
    """
    assert "by zero" in finish(start(script, ranks=2), status=1, timeout=60).stderr


def test_results_need_no_library_and_a_run_says_that_it_is_missing():
    run(cases.TINY)
    script = "print(squall.Result('result.out').summary['steps'], raised(squall.run, TINY))"
    said = finish(start(script, env={"SQUALL_LIBRARY": "/none/libsquall.so.1"})).stdout
    assert said.startswith("20 FaultError: cannot load libsquall: /none/libsquall.so.1")


def test_its_structures_are_the_headers():
    pairs = {
        "Failure": "error",
        "Callbacks": "callbacks",
        "Options": "options",
        "State": "state",
        "Mpi": "mpi",
    }
    layouts = answer_of(f"""
        import ctypes
        kinds = {{name: getattr(squall._library, kind) for kind, name in {pairs!r}.items()}}
        layouts = {{f"sizeof(squall_{{name}})": ctypes.sizeof(kind) for name, kind in kinds.items()}}
        for name, kind in kinds.items():
            for key, _ in kind._fields_:
                layouts[f"offsetof(squall_{{name}}, {{key}})"] = getattr(kind, key).offset
        layouts["sizeof(squall_forces)"] = ctypes.sizeof(squall._library.Forces)
        answer(layouts | {{"SQUALL_MAX_SAMPLES": squall._library.MAX_SAMPLES}})
    """)
    checks = "".join(f'_Static_assert({size} == {value}, "{size}");\n' for size, value in layouts.items())
    Path("layout.c").write_text(f'#include <stddef.h>\n#include "{SOURCE}/src/api/squall.h"\n{checks}')
    flags = re.search("^MPI_CFLAGS =(.*)", (BUILD / "Makefile").read_text(), re.MULTILINE)[1].split()
    execute("cc", *flags, "-fsyntax-only", "layout.c")
    # Callers allocate them, so a program that was built for other sizes must not load this library.
    soname = re.search(r"SONAME +(\S+)", execute("objdump", "-p", ENVIRONMENT["SQUALL_LIBRARY"]).stdout)[1]
    sizes = [layouts[f"sizeof(squall_{name})"] for name in ("options", "forces", "state", "error")]
    assert sizes == {"libsquall.so.1": [152, 112, 64, 2048]}[soname]


def example(name, *arguments):
    return execute(sys.executable, "-B", SOURCE / "jobs" / name, *arguments, env=ENVIRONMENT).stdout


def test_the_example_finds_the_best_angle_of_those_it_tries():
    said = example("best_angle.py", 16)
    best, low, high = map(float, re.findall(r"[\d.]+", said.splitlines()[-1]))
    ratios = {}
    for folder in Path("best-angle.out").glob("*/summary.json"):
        total = Results(folder.parent).summary["forces"]["total"]
        ratios[float(folder.parent.name)] = total["cl"]["mean"] / total["cd"]["mean"]
    assert len(ratios) >= 5 and min(ratios.values()) > 0
    assert best == pytest.approx(max(ratios, key=ratios.get), abs=0.06)
    assert 4 < low < best < high < 32 and high - low < 3.1


def test_the_example_makes_a_training_set_of_one_shape():
    example("training_set.py", 2, 8)
    with netCDF4.Dataset("training-set.nc") as file:
        file.set_auto_mask(False)
        assert {file[name].shape for name in ("ux", "uy", "cp", "solid")} == {(2, 32, 64)}
        areas = file["solid"][:].sum(axis=(1, 2)) * 0.125**2
        assert areas == pytest.approx(file["length"][:] * file["height"][:], rel=0.15)
        for i in range(2):
            results = Results(f"training-set.out/{i}")
            assert file["cd"][i] == results.summary["forces"]["total"]["cd"]["mean"]
            np.testing.assert_array_equal(file["ux"][i], results.fields("window.nc")["ux"][0])
