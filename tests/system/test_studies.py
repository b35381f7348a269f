"""The figures of polars, and the grid uncertainty of squall sweep --grid."""

import json
import shutil
from pathlib import Path

import pytest
from harness import SOURCE, Results, changed, run, squall, write_case
from pages import read_page
from test_sweep_command import WING, case_of, rows_of, sweep

TUREK_CD = 5.57954  # Nabh (1998)
GRIDS = ("out", "medium", "shifted", "coarse")


def restate(folder, **coefficients):
    summary = Results(folder).summary
    for key, (mean, error) in coefficients.items():
        summary["forces"]["total"][key] |= {"mean": mean, "error": error}
    Path(folder, "summary.json").write_text(json.dumps(summary))


SOLID_WING = changed(
    WING,
    tunnel={"min": [-2, -2, -2], "max": [2, 2, 2]},
    grid={"cell": 0.5, "levels": 1},
    bodies={"wing": {"box": {"min": [-0.8, -0.8, -0.3], "max": [0.8, 0.8, 0.3]}}},
    run={"steps": 2},
)


@pytest.mark.parametrize(
    ("case", "setting", "moment", "sign"),
    [
        (WING, "attitude.pitch={alpha}", "cmz", -1),
        (WING, "bodies.wing.rotate=[0,0,{minus}]", "cmz", -1),
        (SOLID_WING, "bodies.wing.rotate=[0,{alpha},0]", "cmy", 1),
        (SOLID_WING, "bodies.wing.rotate=[{alpha},0,90]", "cmy", 1),
    ],
)
def test_a_polar_is_fitted_below_its_stall(case, setting, moment, sign):
    angles = [-4, 0, 2, 8, 14, 18]
    sweep(case, f"--vary={setting.split('=')[0]}=" + ",".join(
        setting.split("=")[1].format(alpha=alpha, minus=-alpha) for alpha in angles
    ))  # fmt: skip
    for row in rows_of():
        alpha = float(row["alpha"])
        lift = {14: 1.2, 18: 0.8}.get(alpha, 0.11 * (alpha + 2))
        restate(row["folder"], cl=(lift, 0), **{moment: (sign * -0.011 * (alpha - 3), 0)})
    squall("report", *Path("sweep").glob("*.out"), "--out=again")
    rows = rows_of("again")
    assert sorted(float(row["alpha"]) for row in rows) == angles
    figures = ("lift_slope", "zero_lift_angle", "moment_slope", "static_margin", "trim_angle", "trim_lift")
    assert [float(rows[0][key]) for key in figures] == pytest.approx([0.11, -2, -0.011, 0.1, 3, 0.55])
    *_, cells = read_page("again/compare.html")["curves-1"].rows().values()
    assert (cells[0], cells[7]) == ("-4 to 8°", "1.2 at 14°")


@pytest.mark.parametrize(
    ("stalled", "error", "straight"),
    [
        ({8: (0.7, 0.19), 12: (0.95, 0.17)}, 0.001, "-2 to 4°"),
        ({-2: (-0.05, 0.19)}, 0.001, "0 to 12°"),
        ({}, 0.1, "-2 to 12°"),
    ],
)
def test_a_polar_leaves_out_points_that_are_far_noisier_than_the_others(stalled, error, straight):
    sweep(WING, "--vary=attitude.pitch=-2,0,1,4,8,12")
    for row in rows_of():
        alpha = float(row["alpha"])
        restate(row["folder"], cl=stalled.get(alpha, (0.11 * alpha, error)))
    squall("report", *Path("sweep").glob("*.out"), "--out=again")
    assert float(rows_of("again")[0]["lift_slope"]) == pytest.approx(0.11)
    *_, cells = read_page("again/compare.html")["curves-1"].rows().values()
    assert cells[0] == straight


def test_a_nose_that_is_up_has_lift_and_a_moment_that_raises_it():
    sweep(changed(WING, run={"steps": 400}), "--vary=bodies.wing.rotate.z=-10,10")
    up, down = rows_of()
    assert float(up["alpha"]) == 10
    assert all(float(up[key]) > 0 > float(down[key]) for key in ("cl", "cm", "lift_over_drag"))


def test_a_vector_and_its_component_have_a_column_each():
    sweep(WING, "--vary=bodies.wing.rotate=[0,0,1]", "--vary=bodies.wing.rotate.z=3,4")
    assert list(rows_of()[0])[1:3] == ["bodies.wing.rotate", "bodies.wing.rotate.z"]


def test_a_roll_is_no_polar():
    sweep(SOLID_WING, "--vary=bodies.wing.rotate=[0,0,0],[5,0,0]")
    assert "alpha" not in rows_of()[0]


@pytest.fixture(scope="module")
def channel(tmp_path_factory):
    """Schaefer and Turek's cylinder on 10 cells, between walls that the cells must fit."""
    folder = tmp_path_factory.mktemp("channel") / "sweep"
    options = [
        "--grid",
        "--set=grid.cell=0.01",
        "--set=tunnel.max.x=0.9",
        "--set=run={time: 9, average_from: 8}",
    ]
    case = SOURCE / "jobs/validation/turek-2d1.yaml"
    printed = sweep(case, *options, out=folder).stdout
    return folder, printed, lambda out, status=0: sweep(case, *options, "--resume", out=out, status=status)


def check_grids(stem):
    own, *others = (Results(f"{stem}.{grid}").summary for grid in GRIDS)
    assert sum(other["updates"] for other in others) < 0.5 * own["updates"]
    assert all(0 <= own["time"] - other["time"] < other["time_step"] for other in others)
    cases = [case_of(f"{stem}.{grid}") for grid in GRIDS]
    cells = [case["grid"]["cell"] for case in cases]
    assert 1.49 * cells[0] < cells[1] == cells[2] < cells[3] / 1.39
    assert all(case[key] == cases[0][key] for case in cases for key in ("model", "reference", "fluid"))
    return [(a - b) / cells[1] for a, b in zip(*(case["tunnel"]["min"] for case in cases[1:3]), strict=True)]


def test_the_uncertainty_holds_a_published_drag(channel):
    folder, printed, _ = channel
    (row,) = rows_of(folder)
    drag, uncertainty = float(row["cd"]), float(row["cd_grid_uncertainty"])
    assert abs(drag - TUREK_CD) < uncertainty < 0.5 * drag
    assert f"{drag:.4f} +- {uncertainty:.4f}" in printed
    assert read_page(folder / "compare.html")["uncertainty"].rows()["Cd"][1] == f"± {uncertainty:.4f}"
    assert check_grids(folder / "turek-2d1") == pytest.approx([0.5, 0])


def test_each_point_of_a_refined_grid_in_three_dimensions_has_its_own():
    ball = {"wing": {"sphere": {"diameter": 1}}}
    case = changed(SOLID_WING, bodies=ball, grid={"cell": 0.08, "levels": 2}, run={"steps": 12})
    sweep(case, "--grid", "--vary=wind.speed=1,2", ranks=2)
    assert all(float(row["cs_grid_uncertainty"]) >= 0 for row in rows_of())
    assert check_grids("sweep/case_wind.speed=2") == pytest.approx([0.5] * 3)
    assert Results("sweep/case_wind.speed=2.out").bits() == run(write_case(case), "--set=wind.speed=2").bits()


# Each gives the drag's error, from the cell over the run's own. The limit is 1.
@pytest.mark.parametrize(
    ("error_of", "interval", "trend", "most"),
    [
        (lambda h: 0.02 * h**2, 0, "converging", 0.0251),
        (lambda h: -0.02 * h**0.7, 0, "converging", 0.0251),
        (lambda h: 0.02 * h - 0.012 * h**2, 0, "faster than second order", 0.1),
        (lambda h: 0.02 * h * (-1) ** (1.5 < h < 2.2), 0, "not converging steadily", 0.3),
        (lambda h: 0.02, 0.025, "within the noise", 0.05),  # 0.02 h, which noise has levelled
    ],
)
def test_the_uncertainty_holds_the_limit_of_a_known_error(channel, error_of, interval, trend, most):
    folder, _, resume = channel
    shutil.copytree(folder, "sweep")
    for grid in GRIDS:
        cell = case_of(f"sweep/turek-2d1.{grid}")["grid"]["cell"]
        restate(f"sweep/turek-2d1.{grid}", cd=(1 + error_of(cell / 0.01), interval))
    resume("sweep")
    (row,) = rows_of()
    assert row["cd_grid_trend"] == trend
    assert abs(error_of(1)) < float(row["cd_grid_uncertainty"]) < most


def test_the_shift_alone_gives_an_uncertainty_and_a_lost_grid_leaves_one(channel):
    folder, _, resume = channel
    shutil.copytree(folder, "sweep")
    for grid, drag in zip(GRIDS, (1, 0.99, 1.01, 1), strict=True):
        restate(f"sweep/turek-2d1.{grid}", cd=(drag, 0))
    resume("sweep")
    assert 0.01 < float(rows_of()[0]["cd_grid_uncertainty"]) < 0.04
    lost = Path("sweep/turek-2d1.coarse/summary.json")
    lost.write_text(lost.read_text().replace('"finished"', '"diverged"'))
    resume("sweep", status=3)
    assert rows_of()[0]["cd_grid_trend"] == "from two cell sizes only"


def test_a_grid_study_stays_one_when_it_is_resumed():
    options = ["--vary=wind.speed=1", "--resume"]
    sweep(WING, "--vary=wind.speed=1", "--grid")
    before = rows_of()
    assert float(before[0]["cd_grid_uncertainty"]) > 0
    Path("sweep/compare.csv").unlink()  # as after a kill
    sweep(WING, *options, ranks=2)
    assert rows_of() == before
    sweep(WING, "--vary=wind.speed=2", "--resume")
    assert float(rows_of()[0]["cd_grid_uncertainty"]) > 0
    sweep(WING, "--vary=wind.speed=1", "--overwrite")
    sweep(WING, *options)
    assert "cd_grid_uncertainty" not in rows_of()[0]


def test_each_body_and_rotor_has_its_columns():
    rotors = {
        name: {"centre": [2, y], "axis": [-1, 0], "diameter": 1, "thrust": 0.1}
        for name, y in (("a", 1), ("b,", -1))
    }
    case = changed(WING, bodies={"tail": {"box": {"min": [1.5, -0.2], "max": [2, 0.2]}}}, rotors=rotors)
    sweep(case | {"run": {"steps": 400}}, "--vary=rotors.a.thrust=0.2,0.3")
    for row, thrust in zip(rows_of(), (0.2, 0.3), strict=True):
        assert [float(row[key]) for key in ("thrust", "thrust.a", "thrust.b,")] == pytest.approx(
            [thrust + 0.1, thrust, 0.1], rel=1e-3
        )
        assert float(row["cd.wing"]) + float(row["cd.tail"]) == pytest.approx(float(row["cd"]))


def test_a_half_model_is_compared_as_the_whole_body():
    half = changed(SOLID_WING, tunnel={"min": [-2, 0, -2], "faces": {"ymin": "symmetry"}})
    sweep(half, "--vary=attitude.pitch=0,5")
    row = rows_of()[1]
    total = Results(row["folder"]).summary["forces"]["total"]
    assert [float(row[key]) for key in ("cs", "cmx", "cm")] == [
        total[key]["mean"] for key in ("cs", "cmx", "cmy")
    ]
    assert float(row["cda"]) == 2 * total["cda"]["mean"]
    assert "Side force" not in read_page("sweep/compare.html").text


def test_a_half_model_s_side_force_has_an_order_in_the_table_alone():
    tunnel = {"min": [-2, 0, -2], "faces": {"ymin": "symmetry"}}
    sweep(changed(SOLID_WING, tunnel=tunnel, grid={"cell": 0.125}), "--grid")
    for grid in GRIDS:
        cell = case_of(f"sweep/case.{grid}")["grid"]["cell"]
        restate(f"sweep/case.{grid}", cs=(1 + cell**1.5, 0))
    sweep("case.yaml", "--grid", "--resume")
    squall("report", "sweep/case.out", "sweep/case.medium", "sweep/case.coarse", "--out=again")
    for out, section in (("sweep", "uncertainty"), ("again", "grids")):
        row = rows_of(out)[0]
        assert (float(row["cs_order"]), float(row["cs_extrapolated"])) == pytest.approx((1.5, 1))
        assert {"Cd", "Cs", "Cmx", "Cmz"} & set(read_page(f"{out}/compare.html")[section].rows()) == {"Cd"}


def test_a_run_prints_its_balance():
    case = changed(WING, attitude={"pitch": 10})
    printed = squall("run", write_case(case), "--backend=cpu").stdout
    assert f"Pitch Cm {-Results('case.out').summary['forces']['total']['cmz']['mean']:7.4f}" in printed
    printed = squall(
        "run", "case.yaml", "--backend=cpu", "--overwrite", "--out=case.out", "--set=reference.axles=[-1,1]"
    ).stdout
    assert f"Rear  Cl {Results('case.out').summary['forces']['total']['cl_rear']['mean']:7.4f}" in printed
