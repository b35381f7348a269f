"""One answer, bit for bit, on any backend, rank count, split, thread count, vector width and tile."""

import contextlib
import json
import os
import platform
from pathlib import Path

import cases
import pytest
from harness import CORES, devices, on_cores, require_backend, run, squall, unavailable, write_case

CPU_PATHS = {"avx512": "avx512f", "avx2": "avx2", "portable": ""}
CASES = cases.ALL | {
    "tiny": cases.filmed(cases.TINY, 0.6, 1),
    "paired": cases.filmed(cases.ALL["paired"], 0.4, 0.5),
    "grazing": cases.changed(
        cases.SPHERE,
        bodies={"ball": {"sphere": {"centre": [0.33, 0.34, 0.2], "diameter": 1}}},
        run={"steps": 30},
    ),
    "busy64": cases.double(cases.BUSY),
    "flat64": cases.double(cases.FLAT),
    "busy16": cases.short(cases.BUSY),
    "turbulent16": cases.filmed(cases.short(cases.ALL["turbulent"]), 0.1, 0.125),
    "ribbed64": cases.double(cases.RIBBED),
    "closed16": cases.filmed(cases.short(cases.CLOSED), 0.15, 0.375),
    "open16": cases.short(cases.OPEN),
    "flat16": cases.short(cases.FLAT),
    "nested16": cases.filmed(cases.short(cases.NESTED), 0.06, 0.125),
    "paired16": cases.short(cases.PAIRED),
    "striped64": cases.filmed(cases.double(cases.STRIPED), 0.1, 0.4),
    "ringed16": cases.filmed(cases.short(cases.RINGED), 0.1, 0.2),
    "slippery16": cases.short(cases.SLIPPERY),
    "zoned16": cases.filmed(cases.short(cases.ZONED), 0.03, 0.125),
    "hovering64": cases.filmed(cases.double(cases.HOVERING), 0.1, 0.2),
    "paddled16": cases.short(cases.PADDLED),
    "terraced16": cases.short(cases.TERRACED),
    "sheet16": cases.short(cases.SHEET),
    "sheet64": cases.double(cases.SHEET),
    "wide": cases.changed(
        cases.TINY,
        tunnel={"max": [180, 160, 2], "faces": {"zmin": "periodic", "zmax": "periodic"}},
        run={"steps": 3},
    ),
    "filled": cases.changed(
        cases.TINY,
        tunnel={"max": [101, 19, 12]},
        bodies={"block": {"box": {"min": [4.2, -1, 1.3], "max": [120, 15.7, 9.8]}, "rotate": [0, 1, 2]}},
        run={"steps": 5},
        output={"probes": {}},
    ),
    "long": cases.changed(cases.TINY, tunnel={"max": [603, 37, 11]}, run={"steps": 4}),
}


@pytest.fixture(scope="module")
def check():
    plain = {}

    def compare(name, *arguments, **options):
        if name not in plain:
            plain[name] = run(CASES[name], env={"OMP_NUM_THREADS": "1"}).bits()
        if (
            options.get("ranks", 1) > 1
            and options.get("backend", "cpu") != "cpu"
            and devices()["cuda"]["available"]
        ):
            # Or every rank would compile the GPU's kernels, all on this worker's share of the cores.
            squall(
                "bench", write_case(CASES[name]), "--steps=1", "--backend", options["backend"], status=None
            )
        # A single rank gets every core, so that its threads can race.
        with on_cores(CORES) if options.get("ranks", 1) == 1 else contextlib.nullcontext():
            results = run(CASES[name], *arguments, **options)
        found = results.bits()
        assert found.keys() == plain[name].keys() >= {"forces.csv", "probes.csv", "history.csv", "fields.nc"}
        assert [key for key in found if found[key] != plain[name][key]] == []
        return results.summary

    return compare


@pytest.mark.parametrize("ranks", [1, 2, 3, 5, 8])
def test_a_body_across_the_corner_where_ranks_meet(check, backend, ranks):
    summary = check("busy", *(["--split", "2x2x2"] if ranks == 8 else []), backend=backend, ranks=ranks)
    assert (summary["backend"], summary["ranks"]) == (backend, ranks)


@pytest.mark.parametrize(
    ("name", "split"),
    [
        ("closed", (2, 2, 1)),  # a rank meets one neighbour on several sides
        ("grazing", (2, 2, 2)),  # wall cells meet across the corner
        ("open", (1, 2, 2)),
        ("car", (3, 2, 1)),  # a cavity across two blocks, and a flood fill from rank to rank
        ("flat", (2, 2, 1)),
        ("flat64", (1, 1, 2)),  # an empty rank
        ("busy64", (1, 3, 1)),
        ("tiny", (1, 4, 1)),  # boxes one cell thick, and an empty one
        ("long", (3, 1, 1)),  # a shell and an interior along x
        ("long", (1, 2, 1)),
        ("wide", (1, 1, 2)),  # a halo of several parcels
        ("busy16", (2, 1, 2)),
        ("closed16", (1, 3, 1)),
        ("open16", (2, 2, 1)),
        ("flat16", (2, 1, 1)),
        ("turbulent", (2, 2, 1)),
        ("turbulent16", (1, 1, 2)),
        ("ducted", (2, 2, 1)),
        ("zoned", (2, 1, 1)),
        ("zoned16", (1, 1, 2)),
        ("whirled", (2, 1, 2)),
        ("gusty", (1, 2, 2)),
    ],
)
def test_other_features_and_splits(check, backend, name, split):
    summary = check(
        name, "--split", "x".join(map(str, split)), backend=backend, ranks=split[0] * split[1] * split[2]
    )
    assert summary["split"] == list(split)


@pytest.mark.parametrize(
    ("name", "ranks"),
    [
        ("ribbed", 2),
        ("banded", 5),
        ("nested", 1),
        ("nested", 8),
        ("nested16", 7),
        ("paired", 6),  # coarse-fine buffers and restriction layers in periodic halos
        ("paired16", 1),
        ("striped64", 3),
        ("sheet", 6),
        ("shelled", 3),
        ("ringed16", 4),
        ("crossed", 5),
        ("slippery16", 2),
        ("pierced", 3),  # a cavity across levels and ranks
        ("parted", 2),
        ("cornered", 2),
        ("hedged", 2),
        ("hovering64", 2),
        ("paddled16", 3),
        ("terraced16", 3),
        ("built-up", 2),
        ("ridged", 2),
    ],
)
def test_refined_grids(check, backend, name, ranks):
    assert check(name, backend=backend, ranks=ranks)["ranks"] == ranks


def require_path(path):
    flag = CPU_PATHS[path]
    if flag and (platform.machine() != "x86_64" or flag not in Path("/proc/cpuinfo").read_text().split()):
        unavailable(path, "this processor lacks it")


@pytest.mark.parametrize("path", CPU_PATHS)
def test_every_cpu_path(check, path):
    require_path(path)
    for name in (
        "busy",
        "closed",
        "flat",
        "busy64",
        "long",
        "open16",
        "flat16",
        "nested16",
        "paired",
        "striped64",
        "turbulent",
        "ribbed64",
        "ducted",
        "skimmed",
        "zoned",
        "pierced",
        "cornered",
        "whirled",
        "gusty",
    ):
        summary = check(name, env={"SQUALL_CPU_PATH": path, "OMP_NUM_THREADS": "3"})
        assert summary["devices"][0].endswith(path)


@pytest.mark.parametrize(("name", "tile"), [("busy", "3x2"), ("busy", "6x5"), ("busy16", "7x3")])
def test_one_two_and_three_cells_a_thread(check, backend, name, tile):
    check(name, backend=backend, env={"SQUALL_TILE": tile})


@pytest.mark.parametrize("split", ["1x1x1", "2x1x1"])
def test_tiles_that_lie_within_a_body_are_left_out(check, backend, split):
    check("filled", "--split", split, backend=backend, ranks=int(split[0]), env={"SQUALL_TILE": "3x2"})


def bench(*arguments, **options):
    return json.loads(
        squall("bench", "--size", "37,19,11", "--steps", "3", "--json", *arguments, **options).stdout
    )


def test_a_trial_is_kept_and_changes_nothing(backend, tmp_path):
    env = {"SQUALL_TILE": "trial", "SQUALL_CACHE_DIR": str(tmp_path / "cache")}
    plain = bench("--backend", "cpu")
    tried, recalled = (bench("--backend", backend, env=env) for _ in range(2))
    assert [result["tile"].pop("chosen_by") for result in (plain, tried, recalled)] == [
        "rule",
        "trial",
        "cache",
    ]
    assert tried["tile"] == recalled["tile"]
    assert plain["checksum"] == tried["checksum"] == recalled["checksum"]


def test_faces_that_loop_back_through_mpi(backend):
    plain = bench("--backend", "cpu")
    for axes in ("z", "xyz"):
        looped = bench("--backend", backend, "--loopback", axes)
        assert (looped["checksum"], looped["loopback"]) == (plain["checksum"], axes)
        assert looped["seconds"]["halo_wait"]["max"] > 0 == plain["seconds"]["halo_wait"]["max"]


def test_halos_straight_from_the_device(check):
    require_backend("cuda")
    trial = squall("bench", "--size", "8,8,8", "--steps", "1", "--halo", "device", status=None)
    if trial.returncode == 2:
        unavailable("cuda-aware", "this MPI does not take device addresses")
    for name, split in (
        ("busy", "2x2x1"),
        ("closed", "1x2x2"),
        ("open16", "2x2x1"),
        ("nested", "2x1x2"),
        ("paired", "1x4x1"),
        ("skimmed", "4x1x1"),
    ):
        assert check(name, "--halo", "device", "--split", split, backend="cuda", ranks=4)["halo"] == "device"


def test_the_checksum_notices_the_least_change():
    nudged = cases.changed(cases.TINY, fluid={"acceleration": [0, 0, 1e-7]})
    assert run(cases.TINY).summary["checksum"] != run(nudged).summary["checksum"]


@pytest.mark.parametrize("build", os.environ.get("SQUALL_OTHER_BUILDS", "").split(":"), ids=os.path.basename)
@pytest.mark.parametrize("path", CPU_PATHS)
def test_other_builds(check, build, path):
    if not build:
        pytest.skip("make check-builds compares other compilers and optimisers")
    require_path(path)
    # For the other precisions, it links the main build's kernels.
    names = [
        name
        for name in ("busy", "closed", "flat64", "open16", "sheet", "sheet64", "sheet16", "ribbed")
        if any(Path(build).glob(f"lib{path}*{CASES[name].get('model', {}).get('precision', 32)}.a"))
    ]
    assert names, "no case has a precision that this build compiled"
    for name in names:
        check(name, program=Path(build) / "squall", env={"SQUALL_CPU_PATH": path})
