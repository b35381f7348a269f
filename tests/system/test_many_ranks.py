"""Many real ranks give one rank's bits, and their time and memory are accounted for."""

import json

import cases
import pytest
from harness import changed, run, squall

ONE_THREAD = {"OMP_NUM_THREADS": "1"}


def block(low, high):
    return {"box": {"min": low, "max": high}}


def test_sixty_four_ranks():
    case = changed(cases.BUSY, run={"steps": 12})
    alone = run(case, env=ONE_THREAD).bits()
    together = run(case, "--split", "4x4x4", ranks=64, env=ONE_THREAD)
    assert together.summary["ranks"] == len(together.summary["devices"]) == 64
    assert together.bits() == alone


def test_a_refined_grid_on_twenty_seven_ranks():
    alone = run(cases.SHELLED, env=ONE_THREAD)
    together = run(cases.SHELLED, ranks=27, env=ONE_THREAD)
    assert together.bits() == alone.bits()
    for key in ("level_cells", "stored_cells"):
        assert together.summary[key] == alone.summary[key]


def test_cavities_that_span_ranks_and_periodic_faces():
    """The fluid upstream of the dam is sealed. The cup drains only through the periodic face."""
    case = changed(
        cases.TINY,
        tunnel={"max": [24, 12, 6], "faces": {"y": "periodic", "z": "wall", "xmin": "wall"}},
        bodies={
            "dam": block([3.2, -1, -1], [4.7, 13, 7]),
            "base": block([17.3, -1, -1], [18.8, 7.7, 7]),
            "rim": block([8.2, 6.2, -1], [18, 7.7, 7]),
            "lip": block([8.2, -1, -1], [9.8, 7, 7]),
            "ball": {"sphere": {"centre": [13.1, 3.2, 3], "diameter": 2.5}},
        },
        output={"probes": {}},
    )
    alone = run(case, env=ONE_THREAD).bits()
    squall("verify", "case.yaml", "--backend", "cpu", env=ONE_THREAD)  # the oracle finds cavities its own way
    assert run(case, "--split", "3x2x1", ranks=6, env=ONE_THREAD).bits() == alone


def assert_accounted_for(figures):
    seconds = figures["seconds"]
    parts = [seconds[name] for name in ("compute", "halo_wait", "reductions")]
    assert all(0 <= part["min"] <= part["mean"] <= part["max"] for part in parts)
    assert sum(part["min"] for part in parts) <= seconds["solve"] * (1 + 1e-9)
    assert sum(part["max"] for part in parts) >= seconds["solve"] * (1 - 1e-9)
    assert min(seconds["setup"], seconds["compute"]["min"], seconds["reductions"]["min"]) > 0
    assert (seconds["halo_wait"]["max"] > 0) == (figures["ranks"] > 1)


@pytest.mark.parametrize("ranks", [1, 2])
def test_the_parts_of_the_time_add_up(backend, ranks):
    assert_accounted_for(run(cases.TINY, backend=backend, ranks=ranks).summary)


def test_bench_accounts_for_its_repeats():
    def bench(size):
        arguments = ["--size", size, "--weak", "--steps", "1", "--backend", "cpu", "--json"]
        return json.loads(squall("bench", *arguments, ranks=2, env=ONE_THREAD).stdout)

    small, large = bench("8,8,8"), bench("64,64,64")
    assert_accounted_for(large)
    one_rank = large["bytes_per_cell"] * large["cells"] / 2
    assert 0.8 * one_rank < large["peak_host_bytes"] - small["peak_host_bytes"] < 1.6 * one_rank
