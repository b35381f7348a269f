"""The wind over a site: its profile and gusts, terrain, its direction, and fields that follow the ground."""

from pathlib import Path

import cases
import netCDF4
import numpy as np
import pytest
from coarse import vtp
from harness import Results, changed, resume, run, squall, the_one_message, write_case

INLET = {
    "wind": {"speed": 10, "turbulence": {"intensity": 0.1, "length": 4}},
    "tunnel": {"min": [0, 0, 0], "max": [6, 24, 24]},
    "grid": {"cell": 1},
    "model": {"mach": 0.25},
    "run": {"time": 40, "average_from": 2},
    "output": {"fields": {"mean": {"min": [0.5, 0, 0], "max": [0.5, 24, 24]}}, "checkpoint": "never"},
}


def log_law(height, roughness, speed=5):
    return speed * np.log1p(height / roughness) / np.log1p(10 / roughness)


def rms_by_height(fields, name):
    return np.sqrt(fields[name].mean(axis=(1, 2)))


def test_gusts_have_their_intensity_and_leave_the_flow_rate_alone():
    plane = INLET["output"]["fields"]["mean"] | {"every": 0.5, "variables": ["ux"]}
    results = run(changed(INLET, output={"fields": INLET["output"]["fields"] | {"film": plane}}))
    mean = results.fields("mean.nc")
    for name in ("uxux", "uyuy", "uzuz"):
        assert rms_by_height(mean, name)[6:18].mean() == pytest.approx(1, rel=0.12), name
    with netCDF4.Dataset(results.folder / "film.nc") as film:
        rates = film["ux"][4:].mean(axis=(1, 2, 3))
    assert abs(rates - 10).max() < 0.03


def test_finer_cells_at_the_inlet_get_shorter_waves_and_the_same_intensity():
    points = {
        f"{name}-{y}": [0.2, y, z] for name, z in (("fine", 10), ("coarse", 38)) for y in range(4, 24, 4)
    }
    case = changed(
        INLET,
        tunnel={"max": [16, 24, 48]},
        grid={"levels": 2, "refine": {"low": {"min": [0, 0, 0], "max": [16, 24, 20]}}},
        run={"time": 24},
        output={"probes": points, "every": 0.05, "fields": {}},
    )
    rows = [row for row in run(case).rows("probes.csv") if float(row["time"]) > 2]
    for name, least, most in (("fine", 0.1, 0.4), ("coarse", 0, 0.03)):
        u = np.array([float(row["ux"]) for row in rows if row["probe"].startswith(name)]).reshape(-1, 5) - 10
        assert u.std() == pytest.approx(1, rel=0.2), name
        power = abs(np.fft.rfft(u * np.hanning(len(u))[:, None], axis=0)) ** 2
        is_short = np.fft.rfftfreq(len(u), float(rows[10]["time"]) - float(rows[0]["time"])) > 10 / 11
        # Of von Karman's variance in waves over 6 m long, 14% is in those under 11 m.
        assert least <= power[is_short].sum() / power.sum() < most, name


def test_bench_allows_for_the_force_that_drives_the_wind():
    squall("bench", write_case(cases.TERRACED), "--backend=cpu", "--steps=1")


def test_a_table_gives_the_mean_and_the_gusts_of_each_height():
    heights = np.array([2, 6, 12, 22])
    speeds, rms = np.array([6, 8, 9, 10]), np.array([1.4, 1.2, 0.9, 0.6])
    rows = "".join(f"{z},{u},{s}\n" for z, u, s in zip(heights, speeds, rms, strict=True))
    Path("wind.csv").write_text("z,u,u_rms\n" + rows)
    wind = {"profile": {"table": "wind.csv"}, "turbulence": {"length": 4}}
    mean = run(changed(INLET, wind=wind)).fields("mean.nc")
    rows, z = slice(4, 20), mean["z"][4:20]
    assert mean["ux"].mean(axis=(1, 2))[rows] == pytest.approx(np.interp(z, heights, speeds), rel=0.02)
    assert rms_by_height(mean, "uxux")[rows] == pytest.approx(np.interp(z, heights, rms), rel=0.2)
    assert (mean["uxuz"].mean(axis=(1, 2))[rows] < 0).all()


def test_a_table_reads_the_same_however_it_is_saved_and_must_not_change():
    case = changed(cases.GUSTY, run={"steps": 4}, output={"fields": {}})
    plain = run(case, out="resumed.out").summary["checksum"]
    rows = "18;0,8;x;5,6\r\n\r\n2;1;x;3\r\n6;1,2;x;4,4\r\n10;1,1;x;5\r\n"
    Path("inflow.csv").write_text("\ufeffZ;K;note;U\r\n" + rows, encoding="utf-8", newline="")
    assert run(case).summary["checksum"] == plain
    Path("inflow.csv").rename("moved.csv")
    case = changed(case, wind={"profile": {"table": "moved.csv"}})
    resume(changed(case, run={"steps": 5}))
    Path("moved.csv").write_text("z,u,k\n2,3,1\n18,5.6,0.8\n")
    assert "wind.profile.table" in the_one_message(resume(changed(case, run={"steps": 6}), status=2))


@pytest.mark.parametrize(
    ("table", "is_clear"),
    [
        ('z,u\n2,3.5\n"1,200",8\n', False),
        ("z\tu\n2\t3\n1,200\t8\n", False),
        ("z;u\n2;3,5\n1.200;8\n", False),
        ("z\tu\n2\t3\n\u22121,200\t8\n", False),
        ("z;u\n2;3\n1,200;8\n", True),
        ("z\tu\n2\t3,0\n1,200\t8\n", True),
        ("z,u\n2,3\n1.200,8\n", True),
    ],
)
def test_grouped_thousands_are_not_taken_for_decimals(table, is_clear):
    case = changed(INLET, wind={"profile": {"table": "wind.csv"}}, run={"steps": 1}, output={"fields": {}})
    del case["run"]["time"]
    Path("wind.csv").write_text(table, encoding="utf-8")
    if not is_clear:
        message = the_one_message(squall("run", write_case(case), "--backend=cpu", status=2))
        assert "wind.csv:3" in message and "grouped thousands" in message
        return
    found = run(case).summary["meshes"]
    Path("wind.csv").write_text("z,u\n1.2,8\n2,3\n")
    assert found == run(case, out="plain.out").summary["meshes"]


def test_the_profile_counts_from_terrain_and_lasts_without_gusts():
    case = {
        "wind": {"speed": 5, "profile": {"roughness": 0.3, "height": 10}},
        "tunnel": {"min": [0, 0], "max": [300, 100]},
        "grid": {"cell": 2},
        "model": {"mach": 0.25},
        "bodies": {"ground": {"box": {"min": [-10, -10], "max": [200, 30]}, "terrain": True}},
        "run": {"time": 100, "average_from": 80},
        "output": {"fields": {f"at-{h}": {"above_ground": h, "mean": True} for h in (0.5, 1.5, 3, 11, 41)}},
    }
    results = run(case)
    for height in (0.5, 1.5, 3, 11, 41):
        layer = results.fields(f"at-{height}.nc")
        assert layer["ground"] == pytest.approx(30)
        assert layer["ux"] == pytest.approx(log_law(height, 0.3), rel=0.04), height
    assert results.summary["forces"]["bodies"] == {}
    assert not (results.folder / "surface.vtp").exists()


def test_head_height_keeps_the_log_law_into_a_finer_level_and_out_of_it():
    case = {
        "wind": {"speed": 5, "profile": {"roughness": 0.3, "height": 10}},
        "tunnel": {"min": [0, 0], "max": [160, 64]},
        "grid": {"cell": 1, "levels": 2, "refine": {"square": {"min": [40, 0], "max": [100, 8]}}},
        "model": {"mach": 0.25},
        "run": {"time": 80, "average_from": 60},
        "output": {"fields": {"walk": {"above_ground": 1.5, "mean": True}}, "checkpoint": "never"},
    }
    speeds = run(case).fields("walk.nc")["ux"].ravel() / log_law(1.5, 0.3)
    assert speeds == pytest.approx(1, rel=0.06)
    assert abs(np.diff(speeds)).max() < 0.03


def hill(x, y):
    return 4 + 0.05 * x + 6 * np.exp(-(x * x + y * y) / 150)


def write_hill():
    """A sheet that is smaller than the tunnel, with a hole, and with triangles that face either way."""
    lines = []
    for x, y in np.ndindex(40, 30):
        corners = [(x - 20 + i, y - 15 + j) for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))]
        if not (30 <= x < 33 and 4 <= y < 7):
            lines += [f"v {a} {b} {hill(a, b)}" for a, b in corners[:: 1 if x % 3 else -1]] + [
                "f -4 -3 -2 -1"
            ]
    Path("hill.obj").write_text("\n".join(lines))


def test_terrain_is_solid_below_and_blends_to_the_faces():
    write_hill()
    case = {
        "wind": {"speed": 5, "profile": {"roughness": 0.1, "height": 10}},
        "tunnel": {"min": [-40, -30, 0], "max": [40, 30, 24]},
        "grid": {"cell": 1},
        "bodies": {
            "hill": {"mesh": "hill.obj", "terrain": True},
            "hut": {"box": {"min": [-12, 4, 0], "max": [-8, 10, 11]}},
        },
        "run": {"steps": 2},
        "output": {"fields": {"fields": {}, "walk": {"above_ground": 1.5}}, "checkpoint": "never"},
    }
    results = run(case)
    walk, cells = results.fields("walk.nc"), results.fields()
    x, y = np.meshgrid(walk["x"], walk["y"])
    ground, is_given = walk["ground"], (abs(x) < 20) & (abs(y) < 15)
    assert ground[is_given] == pytest.approx(hill(x, y)[is_given], abs=0.1)
    assert max(abs(np.diff(ground, axis=axis)).max() for axis in (0, 1)) < 0.5
    assert np.ptp(np.concatenate([ground[0], ground[-1], ground[:, 0], ground[:, -1]])) < 0.25

    is_hut = (abs(x + 10) < 2) & (abs(y - 7) < 3)
    clearance = cells["z"][:, None, None] - ground
    assert cells["solid"][clearance < -0.15].all()
    assert not cells["solid"][(clearance > 0.15) & ~is_hut].any()
    assert (walk["solid"][0] == is_hut).all()
    assert results.summary["base_loads"]["bodies"]["hut"]["base"] == pytest.approx(
        [-10, 7, hill(-10, 7)], abs=0.05
    )
    forces = results.summary["forces"]
    assert forces["bodies"] == {"hut": forces["total"]}
    assert {row["body"] for row in results.rows("forces.csv")} == {"hut", "total"}


def turned(vector, degrees):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]]) @ vector


def means_of(statistics, *names):
    return np.array([statistics[name]["mean"] for name in names])


def test_a_direction_is_the_turntables_flow_in_the_sites_map_coordinates():
    centre = np.array([512000, 5403000, 0])

    def at(*offset):
        return (centre + offset).tolist()

    spot = np.array([7.3, 5.1, 3.4])
    variables = ["ux", "uy", "uz", "p", "uxux", "uyuy", "uxuy", "speed"]
    site = {
        "wind": {"speed": 5, "direction": 220, "profile": {"roughness": 0.1, "height": 10}},
        "tunnel": {"min": at(-16, -14, 0), "max": at(24, 14, 16)},
        "grid": {"cell": 1},
        "bodies": {"house": {"box": {"min": at(1, -2, -1), "max": at(6, 2, 5)}}},
        "rotors": {
            "fan": {"centre": at(-5, 3, 9), "axis": [1, 0.2, 0], "diameter": 5, "thrust": 40, "torque": 9}
        },
        "reference": {"centre": at(0, 0, 0)},
        "start": "rest",
        "run": {"steps": 120, "average_from": 0},
        "output": {
            "probes": {"spot": at(*spot)},
            "fields": {
                "now": {"min": at(*spot), "max": at(*spot)},
                "mean": {
                    "min": at(-30, -30, 3.5),
                    "max": at(30, 30, 3.5),
                    "cell": 0.5,
                    "variables": variables,
                },
            },
        },
    }
    ours = run(site)
    table = changed(site, tunnel={"turntable": -50}, output={"probes": {"spot": at(*turned(spot, -50))}})
    del table["wind"]["direction"]
    table["output"]["fields"] = {"mean": {"min": at(-16, -14, 3.5), "max": at(24, 14, 3.5)}}
    theirs = run(table, out="table.out")
    assert ours.summary["checksum"] == theirs.summary["checksum"]

    total, other = (results.summary["forces"]["total"] for results in (ours, theirs))
    assert total["cd"]["mean"] == other["cd"]["mean"]
    for names in (("fx", "fy", "fz"), ("mx", "my", "mz")):
        assert means_of(total, *names) == pytest.approx(turned(means_of(other, *names), 50))
    probe, other = (
        means_of(results.summary["probes"]["spot"], "ux", "uy", "uz") for results in (ours, theirs)
    )
    assert probe == pytest.approx(turned(other, 50))

    fan, other = (
        means_of(results.summary["rotors"]["fan"], "thrust", "torque") for results in (ours, theirs)
    )
    assert fan == pytest.approx(other)

    now, last = ours.fields("now.nc"), ours.rows("probes.csv")[-1]
    assert [now[axis].item() for axis in "xyz"] == pytest.approx(at(*spot), abs=1e-6)
    for name in ("ux", "uy", "uz", "p"):
        assert now[name].item() == pytest.approx(float(last[name]), rel=1e-5)

    points = vtp.Surface(ours.folder / "surface.vtp").corners.reshape(-1, 3) - centre
    assert (points.min(axis=0)[:2], points.max(axis=0)) == (pytest.approx([1, -2]), pytest.approx([6, 2, 5]))

    mean, along = ours.fields("mean.nc"), theirs.fields("mean.nc")
    x, y = np.meshgrid(mean["x"] - centre[0], mean["y"] - centre[1])
    down, across, _ = turned(np.stack([x.ravel(), y.ravel(), 0 * x.ravel()]), -50).reshape(3, *x.shape)
    is_inside, is_house = (abs(down - 4) < 20) & (abs(across) < 14), (abs(x - 3.5) < 3.3) & (abs(y) < 2.8)
    assert (np.isfinite(mean["ux"][0]) == is_inside)[~is_house].all()
    cosine, sine = np.cos(np.radians(50)), np.sin(np.radians(50))
    variance = cosine**2 * mean["uxux"] + 2 * cosine * sine * mean["uxuy"] + sine**2 * mean["uyuy"]
    assert np.nanmean(variance) == pytest.approx(np.nanmean(along["uxux"]), rel=0.01)


def test_the_default_map_follows_the_buildings_wherever_the_tunnel_turns():
    write_hill()
    case = {
        "wind": {"speed": 5, "direction": 10},
        "tunnel": {"min": [-20, -16, 0], "max": [60, 16, 24]},
        "grid": {"cell": 2},
        "bodies": {
            "hill": {"mesh": "hill.obj", "terrain": True},
            "hut": {"box": {"min": [-8, -36, 0], "max": [0, -28, 14]}},
        },
        "run": {"steps": 2},
    }
    process = squall("run", write_case(case), "--backend", "cpu")
    results = Results("case.out")
    heads = results.fields("pedestrians.nc")
    assert (heads["y"].min(), heads["y"].max()) == (-49, -15)
    drag = float(process.stdout.split(" N\n")[0].split()[-1])
    assert drag == pytest.approx(
        -turned(means_of(results.summary["forces"]["total"], "fx", "fy", "fz"), 10)[1], rel=1e-3
    )

    walk = {"above_ground": 0.5, "cell": 0.5, "min": [-10, -10, 0], "max": [10, 10, 0]}
    assert not run(changed(case, output={"fields": {"walk": walk}})).fields("walk.nc")["solid"].any()


def test_an_oblique_box_is_refined_where_it_lies_and_little_further():
    def fine_cells(direction):
        case = {
            "wind": {"speed": 5, "direction": direction},
            "tunnel": {"min": [-170, -170, 0], "max": [170, 170, 20]},
            "grid": {
                "cell": 1,
                "levels": 2,
                "refine": {"street": {"min": [-150, 0, 0], "max": [150, 50, 8]}},
            },
            "run": {"steps": 1},
            "output": {"fields": {}, "checkpoint": "never"},
        }
        process = squall("run", write_case(case), "--overwrite", "--backend", "cpu")
        return int((process.stdout + process.stderr).split("Level 0: ")[1].split()[0])

    assert 1 < fine_cells(225) / fine_cells(270) < 1.5


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("tunnel.turntable=5", "keep one of them"),
        ("reference.centre=[99,0,0]", "turns about reference.centre"),
        ("output.probes.roof=[20,-13,9]", "as that turns for a wind from 235 degrees"),
        ("output.fields.top.above_ground=30", "above the tunnel"),
        ("bodies.house.terrain=true", "only one body"),
        ("bodies.slope.translate=[0,0,30]", "raise tunnel.max"),
        ("bodies.slope.translate=[900,0,0]", "terrain lies outside"),
        ("tunnel.faces.zmin=slip", "terrain lies on the floor"),
        ("wind.profile={table: polar.csv}", "no line has the headings z,u"),
        ("wind.profile={table: backwards.csv}", "backwards.csv:3: u must be from 0"),
        ("wind.profile={table: broken.csv}", 'broken.csv:2: expected a number for z, not "#REF!"'),
        ("wind.profile={table: elevations.csv}", "give heights above the ground"),
    ],
)
def test_refusals(setting, cause):
    Path("backwards.csv").write_text("z,u\n1,2\n2,-3\n")
    Path("broken.csv").write_text("z,u\n#REF!,1\n# a comment\n1,2\n2,3\n")
    Path("elevations.csv").write_text("z,u\n341,2\n352,3\n")
    process = squall("run", write_case(cases.GUSTY), "--set", setting, "--backend", "cpu", status=2)
    assert cause in the_one_message(process)


@pytest.mark.parametrize(
    ("setting", "warning"),
    [
        ("bodies.house.box.max.z=1", "lies under the terrain"),
        ("tunnel.faces.y=periodic", "has a cliff there"),
        ("tunnel.min.z=4", "so the floor at 4 m fills it in"),
        ("tunnel.max.z=80", "too narrow for the atmosphere's eddies"),
    ],
)
def test_warnings(setting, warning):
    case = changed(cases.GUSTY, run={"steps": 1}, output={"fields": {}, "probes": {}})
    assert any(warning in text for text in run(case, "--set", setting).summary["warnings"])


def test_a_table_without_gusts_suits_a_narrow_tunnel():
    Path("inflow.csv").write_text("z,u\n2,3\n10,5\n")
    case = changed(cases.GUSTY, run={"steps": 1}, output={"fields": {}, "probes": {}})
    assert not any("narrow" in text for text in run(case, "--set", "tunnel.max.z=80").summary["warnings"])
