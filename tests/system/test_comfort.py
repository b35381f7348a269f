"""A site's report, and comfort maps against the Weibull distribution itself."""

import re
import shutil
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import yaml
from harness import changed, run, squall, the_one_message, variables_in
from pages import page_of, pixels_of, read_page

SPEED, EAST, NORTH = 4, 500_000, 5_400_000
SITE = {
    "wind": {"speed": SPEED, "direction": 270, "profile": {"roughness": 0.05, "height": 10}},
    "tunnel": {"min": [-30, -24, 0], "max": [42, 24, 24], "faces": {"zmin": "wall"}},
    "grid": {"cell": 2},
    "bodies": {"<i>&塔": {"box": {"min": [-6, 2, 0], "max": [6, 14, 12]}}},
    "reference": {"centre": [0, 0, 0]},
    "model": {"mach": 0.2},
    "run": {"time": 25, "average_from": 8},
}
HEADINGS = "direction,frequency,weibull_scale,weibull_shape"
ROSE = [(0, 0.1, 4, 1.6), (90, 0.2, 5.5, 2), (180, 0.25, 7, 2.4), (270, 0.4, 8, 1.9)]
X, Y = np.meshgrid(np.arange(40.0), np.arange(30.0))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return run(SITE, out=folder / "site.out")


def ratios(direction, x=X, y=Y):
    """The mean speed and its deviation, over the wind's. Gusts govern in the north of the map."""
    return (0.02 + x / 30) * (1 + direction / 500), (0.01 + y / 100) * (1 + x / 40)


def made_up_run(site, direction, name=None, shift=0.0, speed=SPEED, above_ground=1.5, height=10):
    """A real run's folder, with a known wind at head height. `shift` moves and widens its points."""
    folder = Path(name or f"{direction}.out")
    shutil.copytree(site.folder, folder, ignore=shutil.ignore_patterns("*.nc", "*.vtp", "*.html"))
    case = yaml.safe_load((folder / "case.yaml").read_text(encoding="utf-8"))
    case["wind"] |= {"direction": direction, "speed": speed}
    case["wind"]["profile"]["height"] = height
    case["output"]["fields"]["pedestrians"]["above_ground"] = above_ground
    (folder / "case.yaml").write_text(yaml.safe_dump(case, sort_keys=False), encoding="utf-8")
    x, y = (np.arange(-shift, count + shift) for count in (40, 30))
    with netCDF4.Dataset(folder / "pedestrians.nc", "w", format="NETCDF3_64BIT_OFFSET") as file:
        for axis, values in {"time": [25], "z": [1.5], "y": y + NORTH, "x": x + EAST}.items():
            file.createDimension(axis, None if axis == "time" else len(values))
            file.createVariable(axis, "f8", [axis])[:] = values
        for variable, values in zip(
            ("speed", "speed_rms"), ratios(direction, *np.meshgrid(x, y)), strict=True
        ):
            if direction == 0:
                values[5:8, 10:14] = np.nan
            file.createVariable(variable, "f4", ["time", "z", "y", "x"])[0, 0] = speed * values
    return folder


def write_rose(rows=ROSE, path="rose.csv"):
    Path(path).write_text("\n".join([HEADINGS, *(",".join(map(str, row)) for row in rows)]) + "\n")
    return path


def comfort(*folders, rose=ROSE, **options):
    return squall("report", *folders, "--rose", write_rose(rose), **options)


def maps():
    with netCDF4.Dataset("comfort.nc") as file:
        file.set_auto_mask(False)
        return {name: values[:] for name, values in file.variables.items()}


def exceedance(rose, speed, with_gusts):
    total = 0
    for direction, frequency, scale, shape in rose:
        mean, rms = ratios(direction)
        ratio = np.maximum(mean, (mean + 3 * rms) / 1.85) if with_gusts else mean
        total += frequency * np.exp(-((speed / (ratio * scale)) ** shape))
    return total


def test_maps_have_the_exact_weibull_values(site):
    """The runs differ in their speeds and their points, and one has a building."""
    folders = [made_up_run(site, 270, speed=9), made_up_run(site, 0), made_up_run(site, 90, shift=0.25)]
    name = "<b>&'風.out"
    output = comfort(*folders, made_up_run(site, 180, name, shift=3)).stdout
    assert output.count("the wind does not cross the tunnel") == 3
    assert output.count("Warning") == 4 and "cells of 2 m do not resolve a height of 1.5 m" in output
    found, page = maps(), read_page("comfort.html")
    assert (list(found["x"] - EAST), list(found["y"] - NORTH)) == (list(X[0]), list(Y[:, 0]))
    is_open = ~((X >= 10) & (X < 14) & (Y >= 5) & (Y < 8))
    for key, share in (("lawson_comfort_speed", 0.05), ("lawson_safety_speed", 0.00023)):
        assert exceedance(ROSE, found[key].astype(float), True)[is_open] == pytest.approx(share, rel=1e-4)
    for key, speed in (("nen8100_comfort_exceedance", 5), ("nen8100_safety_exceedance", 15)):
        expected = 100 * exceedance(ROSE, speed, False)
        assert found[key][is_open] == pytest.approx(expected[is_open], rel=1e-4, abs=1e-12)
    bounds = {
        "lawson_comfort_speed": [4, 6, 8, 10],
        "lawson_safety_speed": [15, 20],
        "nen8100_comfort_exceedance": [2.5, 5, 10, 20],
        "nen8100_safety_exceedance": [0.05, 0.3],
    }
    for (key, edges), figure in zip(bounds.items(), page["maps"].all("figure"), strict=True):
        classes = found[key.rsplit("_", 1)[0]]
        assert np.array_equal(classes, np.where(is_open, np.digitize(found[key], edges), -1))
        assert np.array_equal(np.isnan(found[key]), ~is_open)
        areas = [float(cells[1].strip("%")) for cells in list(figure.rows().values())[1:]]
        assert areas == pytest.approx(100 * np.bincount(classes[is_open]) / is_open.sum(), abs=0.5)
        grey = pixels_of(figure.all("img")[0])[::-1, :, 0][4::8, 4::8] == 255
        assert np.array_equal(grey, ~is_open)
    assert page["runs"].rows()[name][:2] == ["180°", "25%"]

    highest = found["lawson_comfort_speed"][-1, -1]
    assert f"x = {EAST + 39}, y = {NORTH + 29} m: over {highest:.3g} m/s" in output
    share = exceedance(ROSE[3:], highest, True)[-1, -1] / 0.05
    assert f"{share:.0%} of the faster winds there come from 270°" in page["windiest"].text
    steps = [pixels_of(image)[::-1, :, 0][4::8, 4::8] for image in page["directions"].all("img")]
    shown, exact = np.ravel(steps), np.ravel([ratios(direction)[0] for direction, *_ in ROSE])
    assert np.corrcoef(shown[shown < 255], exact[shown < 255])[0, 1] > 0.999


def test_a_sector_takes_the_nearest_run_or_half_of_each(site):
    folders = [made_up_run(site, direction) for direction in (10, 100, 200)]
    process = comfort(*folders, rose=[(350, 50, 6, 2), (55, 40, 8, 3), (200, 0, 0, 0)])
    expected = exceedance([(10, 0.5, 6, 2), (10, 0.2, 8, 3), (100, 0.2, 8, 3)], 5, False)
    assert maps()["nen8100_comfort_exceedance"] == pytest.approx(100 * expected, rel=1e-4, abs=1e-12)
    page = read_page("comfort.html")
    for warning in (
        "for 40% of the time the wind is over 22.5 degrees from any run",
        "run more directions, starting with 55",
        "200.out does not count",
    ):
        assert warning in process.stdout
        assert warning in page.text
    assert "10% of the time is calm" in page["rose"].text


def test_a_rose_reads_the_same_however_it_was_saved(site):
    folders = [made_up_run(site, direction) for direction, *_ in ROSE]
    comfort(*folders)
    expected, plain = variables_in("comfort.nc"), Path("rose.csv").read_text()
    percentages = [(direction, round(100 * share), *rest) for direction, share, *rest in ROSE]
    shown = [(direction, f"{share}.0 %", *rest) for direction, share, *rest in percentages]
    for spelling in (
        Path(write_rose(shown)).read_bytes(),
        ("\ufeff" + plain.upper().replace(",", ";").replace(".", ",").replace("\n", "\r\n;;;\r\n")).encode(),
        plain.replace(",", "\t").replace("_", " ").encode("utf-16"),
        Path(write_rose([(360, *percentages[0][1:]), *percentages[::-1]])).read_bytes(),
    ):
        Path("saved.csv").write_bytes(spelling)
        squall("report", *folders, "--rose", "saved.csv")
        assert variables_in("comfort.nc") == expected


def test_bad_input_gets_one_message_and_writes_nothing(site):
    def refusal(*folders, **options):
        message = the_one_message(comfort(*folders, status=2, **options))
        assert not list(Path().glob("comfort.*"))
        return message

    west, pair = made_up_run(site, 270), [(260, 0.5, 5, 2), (280, 0.5, 5, 2)]
    assert "rose.csv: no run is within 45 degrees of its direction 0" in refusal(west)
    assert "add up to 20;" in refusal(west, rose=[(260, 10, 5, 2), (280, 10, 5, 2)])
    assert "rose.csv:3: weibull_shape is 0" in refusal(west, rose=[pair[0], (280, 0.5, 5, 0)])
    assert 'rose.csv:2: expected a number for direction, not "NW"' in refusal(west, rose=[("NW", 1, 5, 2)])
    assert "for the north too" in refusal(west, rose=[(0, 0.5, 5, 2), (360, 0.5, 6, 2)])
    assert "both have wind.direction 270" in refusal(west, west, rose=pair)
    assert "the same above_ground" in refusal(west, made_up_run(site, 260, above_ground=2), rose=pair)
    assert "height of the rose's speeds" in refusal(west, made_up_run(site, 280, height=30), rose=pair)
    Path("comfort.nc").write_text("mine")
    assert "did not write" in the_one_message(comfort(west, rose=pair, status=2))
    Path("comfort.nc").unlink()
    (west / "pedestrians.nc").write_bytes((west / "pedestrians.nc").read_bytes()[:-500])
    assert "cut short" in refusal(west, rose=pair)
    (west / "pedestrians.nc").unlink()
    assert "no mean speed" in refusal(west, rose=pair)


def footprint(section, points):
    """The least and the greatest x and y of the outlines on the first map, which has those points."""
    path = section.all("path", **{"class": "footprints"})[0].attributes["d"]
    corners = np.cumsum(np.reshape(re.findall(r"-?\d+", path), (-1, 2, 2)).astype(float), axis=1).reshape(
        -1, 2
    )
    x, y, cell = points["x"], points["y"], points["x"][1] - points["x"][0]
    places = [x[0] - cell / 2, y[-1] + cell / 2] + corners / 1000 * cell * [len(x), -len(y)]
    return [*places.min(axis=0), *places.max(axis=0)]


def test_a_sites_report_leads_with_the_wind_at_head_height(site):
    page, wind = page_of(site.folder), site.fields("pedestrians.nc")
    sections = [section.attributes["id"] for section in page.all("section")]
    assert sections[:4] == ["pedestrians", "base-loads", "peaks", "coefficients"]
    highest = [float(figure.text) for figure in page["pedestrians"].all("b")[:2]]
    gusts = wind["speed"] + 3 * wind["speed_rms"]
    assert highest == pytest.approx([np.nanmax(wind["speed"]), np.nanmax(gusts)], rel=0.005)
    for image, values in zip(page["pedestrians"].all("img"), (wind["speed"][0], gusts[0]), strict=True):
        steps = pixels_of(image)[::-1, :, 0]
        zoom = len(steps) // len(values)
        steps = steps[zoom // 2 :: zoom, zoom // 2 :: zoom]
        assert np.array_equal(steps == 255, np.isnan(values))
        assert np.corrcoef(steps[steps < 255], values[steps < 255])[0, 1] > 0.98
    approaching = SPEED * np.log1p(1.5 / 0.05) / np.log1p(10 / 0.05)
    assert f"{approaching:.3g} m/s at 1.5 m" in page["pedestrians"].text
    assert f"{np.nanmax(wind['speed']) / approaching:.2f} times" in page["pedestrians"].text
    assert footprint(page["pedestrians"], wind) == pytest.approx([-6, 2, 6, 14], abs=0.1)
    shear = site.summary["base_loads"]["bodies"]["<i>&塔"]["fx"]
    cell = page["base-loads"].rows()["<i>&塔"][1]
    assert [float(word) for word in cell.split()] == pytest.approx(
        [shear["mean"] / 1e3, shear["max"] / 1e3], rel=0.005
    )


def test_outlines_follow_the_terrain_and_names_stay_text():
    """A hut stands on a slope, and its walls begin above head height over the tunnel's floor."""
    Path("slope.obj").write_text("v -50 -40 2\nv 60 -40 6\nv 60 40 6\nv -50 40 2\nf 1 2 3 4\n")
    bodies = {"slope": {"mesh": "slope.obj", "terrain": True}}
    bodies["</text><script>"] = {"box": {"min": [-10, -12, 3], "max": [-7, -4, 9]}}
    bodies["shed, whose name would overlap"] = {"box": {"min": [-4.5, -9.5, 3], "max": [-1.5, -6.5, 6.5]}}
    results = run(changed(SITE, bodies=bodies, run={"time": 1, "average_from": 0}))
    section = page_of(results.folder)["pedestrians"]
    assert footprint(section, results.fields("pedestrians.nc")) == pytest.approx([-10, -12, 6, 14], abs=0.1)
    assert {name.text for name in section.all("text", **{"class": "building"})} == {
        "</text><script>",
        "<i>&塔",
    }
    output = comfort(results.folder, rose=[(260, 0.5, 5, 2), (280, 0.5, 5, 2)]).stdout
    found = maps()
    x, y = np.meshgrid(found["x"], found["y"])
    speeds = np.where((x > -10) & (x < 6) & (y > -12) & (y < 14), found["lawson_comfort_speed"], np.nan)
    most = np.nanargmax(speeds)
    assert f"among the buildings is at x = {x.flat[most]:g}, y = {y.flat[most]:g} m" in output


def test_a_building_stays_in_its_place_as_the_wind_turns(site):
    turned = run(changed(SITE, wind={"direction": 225}))
    comfort(site.folder, turned.folder, rose=[(225, 0.5, 5, 2), (270, 0.5, 5, 2)])
    found = maps()
    x, y = np.meshgrid(found["x"], found["y"])
    outside = np.maximum(np.abs(x), np.abs(y - 8)) - 6
    assert np.all(found["lawson_comfort"][outside < -2] == -1) and np.any(outside < -2)
    assert np.all(found["lawson_comfort"][(outside > 2) & (np.hypot(x, y) < 20)] >= 0)
    assert footprint(read_page("comfort.html"), found) == pytest.approx([-6, 2, 6, 14], abs=0.1)
    for image in page_of(turned.folder)["peaks"].all("img"):  # face-on, a cube would fill its picture
        assert np.mean(pixels_of(image)[2:-2, 2:-2, 3] > 0) < 0.92
    loads = [results.summary["base_loads"]["bodies"]["<i>&塔"] for results in (site, turned)]
    assert loads[1]["base"] == pytest.approx([0, 8, 0], abs=1e-6)
    assert np.degrees(np.arctan2(loads[1]["fy"]["mean"], loads[1]["fx"]["mean"])) == pytest.approx(45, abs=15)
    assert 0 < loads[1]["my"]["mean"] / loads[1]["fx"]["mean"] < 12
