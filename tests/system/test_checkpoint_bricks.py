"""The checkpoint of a refined grid: its format, its refusal when spoilt, and starts from it."""

import json
from pathlib import Path

import cases
import checkpoints
import numpy as np
import pytest
from harness import changed, contents_of, resume, run, the_one_message, variables_in

FINEST = {"fields": {"all": {"cell": 0.125}}}


def morton(brick):
    return sum((int(at) >> bit & 1) << 3 * bit + axis for axis, at in enumerate(brick) for bit in range(22))


def test_the_format_is_as_documented_on_any_ranks():
    case = changed(cases.SHELLED, output=FINEST)
    results = run(case, ranks=3)
    path = results.folder / "checkpoint.nc"
    assert variables_in(path) == variables_in(run(case, out="one.out").folder / "checkpoint.nc")
    attributes, arrays = checkpoints.load(path)
    assert attributes["squall_checkpoint"] == 2

    fields = results.fields("all.nc")
    bricks = arrays["moments_bricks"].view("<i4").reshape(-1, 3)
    last = (np.array(fields["ux"].shape[::-1]) - 1) // 4
    order = [(morton(np.clip(brick, 0, last)), *brick[::-1]) for brick in bricks]
    assert order == sorted(set(order)) and bricks.min() == -1

    ux = np.zeros(4 * (last[::-1] + 3))
    for (x, y, z), cells in zip(4 * bricks + 4, arrays["moments"][0].view("<f4"), strict=True):
        ux[z : z + 4, y : y + 4, x : x + 4] = cells[:, 1].reshape(4, 4, 4)
    ux = ux[4:, 4:, 4:] * 2 * case["grid"]["cell"] / results.summary["time_step"]
    fluid = 0
    for x0, y0, z0, x1, y1, z1 in arrays["extent"].view("<i8").reshape(-1, 6):
        box = np.s_[z0:z1, y0:y1, x0:x1]
        assert ux[box] == pytest.approx(np.nan_to_num(fields["ux"][box]), rel=1e-6)
        fluid += (fields["solid"][box] == 0).sum()
    assert fluid == results.summary["level_cells"][0]


def test_sums_that_take_several_pieces_resume_on_other_ranks():
    ring = {"mean": True, "cell": 0.0025, "min": [3.2, 0.8], "max": [5.1, 2.7], "variables": ["ux"]}
    case = changed(cases.RINGED, tunnel={"max": [8, 4]}, grid={"cell": 0.0025, "levels": 5, "box_level": 4})
    case = changed(case, output={"every": 1e-9, "fields": {"ring": ring}}, run={"average_from": 0})
    resume(changed(case, run={"steps": 21}), ranks=3)
    assert len(variables_in("resumed.out/checkpoint.nc")["field_sums_0"]) > 2**24
    resume(case, ranks=2)
    assert variables_in("resumed.out/ring.nc") == variables_in(run(case).folder / "ring.nc")


def spoiling(name, index, value):
    def spoil(arrays):
        numbers = arrays[name].view("<i8" if name.startswith("extent") else "<i4")[0, 0]
        numbers[index] = value(numbers) if callable(value) else value

    return spoil


SPOILT = [
    (spoiling("extent", (0, 3), 2**62), "in 'extent'"),
    (spoiling("extent@1", (0, 0), -1), "in 'extent@1'"),
    (spoiling("extent", 1, lambda boxes: boxes[0]), "in 'extent'"),
    (spoiling("extent", (0, 0), lambda boxes: boxes[0, 0] + 1), "level 0 do not fit"),
    (lambda arrays: arrays.pop("extent@1"), "level 1 do not fit"),
    (lambda arrays: arrays.update(extent=arrays["extent"][..., :24]), "in 'extent'"),
    (spoiling("moments_bricks", 5, lambda bricks: bricks[4]), "in 'moments_bricks'"),
    (spoiling("moments_bricks@1", (-1, 1), 2**31 - 1), "in 'moments_bricks@1'"),
    (lambda arrays: arrays.update(moments=arrays["moments"][:, 1:]), "in 'moments'"),
    (lambda arrays: arrays.pop("moments_bricks@2"), "in 'moments@2'"),
]


def test_a_spoilt_list_of_boxes_or_bricks_is_refused_though_its_checksums_are_right():
    original = run(changed(cases.RINGED, run={"steps": 2})).folder / "checkpoint.nc"
    Path("resumed.out").mkdir()
    for i, (spoil, words) in enumerate(SPOILT):
        attributes, arrays = checkpoints.load(original)
        spoil(arrays)
        checkpoints.save("resumed.out/checkpoint.nc", attributes, arrays)
        before = contents_of("resumed.out")
        message = the_one_message(resume(cases.RINGED, status=2, ranks=2 if i in (0, 6) else 1))
        assert "resumed.out/checkpoint.nc: the checkpoint is damaged" in message and words in message
        assert contents_of("resumed.out") == before
    started = cases.RINGED | {"start": {"from": "resumed.out"}}
    assert "in 'moments@2'" in the_one_message(resume(started, out="new.out", status=2))
    checkpoints.save("resumed.out/checkpoint.nc", *checkpoints.load(original))
    resume(cases.RINGED)


@pytest.mark.parametrize("box", [[0, 0, [0, 0, 0], [2**62, 8, 1]], [7, 0, [0, 0, 0], [8, 8, 1]], "box"])
def test_a_spoilt_box_of_the_first_format_is_refused(box):
    data = Path(__file__).parent / "data"
    attributes, arrays = checkpoints.load(data / "format-1-boxes.nc")
    about = json.loads(attributes["about"])
    about["boxes"][1] = box
    Path("resumed.out").mkdir()
    checkpoints.save("resumed.out/checkpoint.nc", attributes | {"about": json.dumps(about)}, arrays)
    assert "damaged, in 'about'" in the_one_message(resume(data / "format-1-boxes.yaml", status=2))


def test_start_from_the_same_shells_copies_the_flow():
    """The inlet and the outlet begin anew, so the cells near them are left out."""
    case = changed(cases.RINGED, model={"precision": 64}, start={"flow": "taylor-green"})
    case = changed(case, output={"fields": {"all": {"cell": 0.05}}})
    run(changed(case, run={"steps": 10}), out="earlier.out")
    found = run(case | {"start": {"from": "earlier.out", "noise": 0}, "run": {"steps": 1}}, ranks=3).fields(
        "all.nc"
    )
    expected = run(changed(case, run={"steps": 11}), out="whole.out").fields("all.nc")
    inside = np.s_[..., 40:-40]
    np.testing.assert_allclose(found["ux"][inside], expected["ux"][inside], rtol=0, atol=1e-9)


GRIDS = {
    "uniform": {"cell": 0.1},
    "shells": cases.RINGED["grid"],
    "crossed": {"cell": 0.06, "levels": 2, "refine": {"nose": {"min": [2, 0.6], "max": [4.1, 3]}}},
}


@pytest.mark.parametrize(
    ("source", "target"),
    [("shells", "uniform"), ("uniform", "shells"), ("shells", "crossed"), ("crossed", "shells")],
)
def test_start_from_carries_the_flow_between_any_grids(source, target):
    """A cell that took nothing would be at rest, where the wind is 1 m/s."""

    def on(grid):
        bodies = {"disc": cases.RINGED["bodies"]["disc"] | ({"level": 1} if grid == "crossed" else {})}
        tunnel = {"max": [9.6, 7.2]}
        case = changed(cases.RINGED, tunnel=tunnel, bodies=bodies, start={"noise": 0}, run={"steps": 150})
        probes = {
            f"{i}-{k}": [4.13 + radius * float(np.cos(k)), (1.72 + radius * float(np.sin(k))) % 7.2]
            for i, radius in enumerate((1.1, 1.25, 1.4, 1.7, 2.1, 3))
            for k in range(12)
        }
        return case | {"grid": GRIDS[grid], "output": {"probes": probes, "fields": {}}}

    def speeds(results):
        return np.array([probe["ux"]["last"] for probe in results.summary["probes"].values()])

    earlier = run(on(source), out="earlier.out")
    later = on(target) | {"start": {"from": "earlier.out", "noise": 0}, "run": {"steps": 1}}
    found = run(later, ranks=3)
    assert speeds(found) == pytest.approx(speeds(earlier), abs=0.03 * speeds(earlier).max())
    assert found.bits() == run(later, out="one.out").bits()
