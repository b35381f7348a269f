"""The report's pictures of the flow, and its view that turns, in Python and in a real browser."""

import shutil
from pathlib import Path

import cases
import netCDF4
import numpy as np
import pytest
from browser import CHROMIUM, Browser
from harness import changed, run, squall, unavailable, write_case
from pages import layers_of, lines_of, page_of, pixels_of
from PIL import Image

SOLID = 255
CENTRE = np.array(cases.SPHERE["bodies"]["ball"]["sphere"]["centre"])  # and its diameter is 1
BALL = changed(
    cases.SPHERE,
    fluid={"density": 2},
    tunnel={"faces": {"zmin": "moving"}},
    reference={"axles": [-0.4, 0.4]},
    start="wind",
    run={"steps": 120, "average_from": 0.2},
)
SHORT = changed(cases.SPHERE, start="wind", run={"steps": 10, "average_from": 0})


@pytest.fixture(scope="module")
def ball(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ball")
    return run(write_case(BALL, folder / "case.yaml"), out=folder / "ball.out")


def with_flow(results, flow):
    """The page of a copy of a run, whose only field is a mean with these functions of x, y and z."""
    folder = Path(shutil.copytree(results.folder, "made-up.out", ignore=shutil.ignore_patterns("*.nc")))
    with netCDF4.Dataset(shutil.copy(results.folder / "mean.nc", folder), "a") as file:
        z, y, x = np.meshgrid(*(file[axis][:] for axis in "zyx"), indexing="ij")
        file.renameVariable("cp_total", "unknown")  # as in folders from before it
        for name, values in flow(x, y, z).items():
            file[name][0] = values + 0 * x
    squall("report", folder)
    return page_of(folder)


def in_metres(layer):
    return layer["places"] + CENTRE


def test_the_body_and_the_floor_are_in_their_places(ball):
    page = page_of(ball.folder)
    assert page.all("img")[0] is page["coefficients"]["scene"].all("img")[0]
    layers = layers_of(page)
    assert list(layers) == ["Body", "Floor", "Streamlines", "Wake"]
    assert np.linalg.norm(layers["Body"]["places"], axis=1) == pytest.approx(0.5, abs=0.02)
    assert in_metres(layers["Floor"])[:, 2] == pytest.approx(-1.125, abs=0.02)


@pytest.mark.parametrize(("least", "level"), [(-0.5, 0), (0.3, 0.5)])
def test_the_wake_and_the_streamlines_follow_the_field(ball, least, level):
    """Total pressure rises as the square of the distance from a point, in a flow at an angle."""
    middle, velocity = np.array([1, 0.2, -0.1]), np.array([1.5, 0.4, -0.2])

    def flow(x, y, z):
        total = least + 2 * ((x - middle[0]) ** 2 + (y - middle[1]) ** 2 + (z - middle[2]) ** 2)
        return dict(zip(("ux", "uy", "uz"), velocity, strict=True), p=4 * total - velocity @ velocity)

    page = with_flow(ball, flow)
    layers = layers_of(page)
    assert f"total pressure is {level}{', since' if level else '.'}" in page["scene"].text
    radii = np.linalg.norm(in_metres(layers["Wake"]) - middle, axis=1)
    assert radii == pytest.approx(np.sqrt((level - least) / 2), abs=0.03)
    ends = layers["Streamlines"]["places"][layers["Streamlines"]["corners"]]
    along = (ends[:, 1] - ends[:, 0]).sum(axis=0)
    assert along / along[0] == pytest.approx(velocity / velocity[0], abs=1e-3)

    for figure in page["total-pressure"].all("figure")[3:]:
        shades = pixels_of(figure.all("img")[0])[..., 0].astype(float)
        rows, columns = np.nonzero(shades == shades.min())
        assert -1.125 + 2.25 * (columns.mean() + 0.5) / shades.shape[1] == pytest.approx(0.2, abs=0.06)
        assert 1 - 2.125 * (rows.mean() + 0.5) / shades.shape[0] == pytest.approx(-0.1, abs=0.06)


def test_a_loss_beside_the_body_alone_does_not_set_the_wake_s_level(ball):
    def flow(x, y, z):
        total = np.where((x > 0.4) & (np.hypot(y, z) < 0.4), 0.6, np.where(np.abs(x) < 0.3, 0.1, 1))
        return {"ux": 2, "uy": 0, "uz": 0, "p": 4 * total - 4}

    assert "total pressure is 0.75, since" in with_flow(ball, flow)["scene"].text


def test_a_flat_body_is_shown_in_the_fine_mean_round_it():
    wing = {"box": {"min": [-0.5, -0.5, -0.06], "max": [0.5, 0.5, 0.06]}}
    near = {"min": [-0.75, -0.625, -0.125], "max": [1.25, 0.625, 0.125], "mean": True}
    fields = {"whole": {"cell": 0.25, "mean": True}, "near": near}
    case = changed(SHORT, grid={"cell": 0.125}, output={"fields": fields}) | {"bodies": {"wing": wing}}
    assert "in near.nc" in page_of(run(case).folder)["scene"].text


def test_cross_sections_cut_the_body_where_they_say(ball):
    figures = page_of(ball.folder)["total-pressure"].all("figure")
    assert len(figures) == 6
    for figure in figures:
        x = float(figure.all("figcaption")[0].text.split()[2])
        area = 2.25 * 2.125 * np.mean(pixels_of(figure.all("img")[0]) == SOLID)
        assert area == pytest.approx(np.pi * max(0.25 - (x - CENTRE[0]) ** 2, 0), abs=0.1)


def test_cross_sections_upstream_of_the_field_are_left_out():
    """The first would lie 0.23 m ahead of the ball's centre, and the second 0.1 m behind it."""
    rear = {"min": [CENTRE[0].item() - 0.125, -1, -1], "max": [2, 1, 1], "mean": True}
    case = changed(SHORT, grid={"cell": 0.125}, output={"fields": {"rear": rear}})
    captions = page_of(run(case).folder)["total-pressure"].all("figcaption")
    places = [float(caption.text.split()[2]) - CENTRE[0] for caption in captions]
    assert len(places) == 5
    assert places[:2] == pytest.approx([0.1, 0.43], abs=0.02)


def test_friction_runs_away_from_the_nose(ball):
    figure = page_of(ball.folder)["friction"].all("figure")[0]
    assert figure.all("figcaption")[0].text == "From upstream"
    nose = np.array([0.5 - np.sqrt(2) / 4, -0.5 - np.sqrt(2) / 4 * np.sin(np.radians(21))])
    lines = lines_of(figure.all("svg")[0])
    gains = [np.linalg.norm(line[-1] - nose) - np.linalg.norm(line[0] - nose) for line in lines]
    assert len(lines) > 15
    assert np.mean(np.array(gains) > 0) > 0.9


def test_streamlines_in_two_dimensions_circle_a_vortex():
    results = run(changed(cases.FLAT, run={"steps": 4, "average_from": 0}))
    page = with_flow(results, lambda x, y, z: {"ux": 1.1 - y, "uy": x - 4})
    lines = lines_of(page["scene"].all("svg", **{"class": "lines"})[0])
    first, second = (np.concatenate([line[part] for line in lines]) for part in (np.s_[:-1], np.s_[1:]))
    chords, middles = second - first, (first + second) / 2
    centre = np.linalg.lstsq(chords, (chords * middles).sum(axis=1), rcond=None)[0]  # where the normals meet
    height = np.divide(*pixels_of(page["scene"].all("img")[0]).shape[:2])
    assert 2.3 * (1 + centre[1] / height) == pytest.approx(1.1, abs=0.02)
    assert max(np.ptp(np.linalg.norm(line - centre, axis=1)) for line in lines) < 0.005
    arms = middles - centre
    assert (arms[:, 0] * chords[:, 1] - arms[:, 1] * chords[:, 0] > 0).all()


def test_the_figures_are_the_summary_s(ball):
    facts = page_of(ball.folder)["coefficients"].all("dl")[1].all("div")
    shown = {fact.all("dt")[0].text: fact.all("dd")[0].text.split()[0] for fact in facts}
    names = {"Front lift": "cl_front", "Rear lift": "cl_rear", "Drag area": "cda", "Lift area": "cla"}
    for name, key in (names | {"Lift over drag": "lift_over_drag"}).items():
        assert float(shown[name]) == pytest.approx(ball.summary["forces"]["total"][key]["mean"], abs=5e-4)


def test_each_part_has_all_its_forces():
    corners = "v 0 0 0\nv 0.7 0 0\nv 0 0.7 0\nv 0 0 0.7\n"
    Path("parts.obj").write_text(f"{corners}g <b>\nf 1 3 2\nf 1 2 4\nf 1 4 3\ng slope\nf 2 3 4\n")
    results = run(SHORT | {"bodies": {"corner": {"mesh": "parts.obj"}}})
    rows = page_of(results.folder)["parts"].rows()
    for name in ("<b>", "slope"):
        forces = results.summary["forces"]["bodies"]["corner"]["parts"][name]
        means = [forces[key]["mean"] for key in ("cd", "cl", "cs", "cmx", "cmy", "cmz")]
        assert [float(cell.split()[0]) for cell in rows[name][1:]] == pytest.approx(means, abs=5e-5)


def test_a_half_model_s_flow_is_mirrored():
    tunnel = {"min": [-1, 0.01, -1], "max": [2, 1.01, 1], "faces": {"ymin": "symmetry"}}
    results = run(changed(BALL, tunnel=tunnel, run={"steps": 60}))
    page = page_of(results.folder)
    area = float(page["coefficients"].text.split("Drag area, whole body")[1].split()[0])
    assert area == pytest.approx(2 * results.summary["forces"]["total"]["cda"]["mean"], abs=1e-4)
    layers = layers_of(page)
    for name in ("Body", "Wake"):
        sides = np.sort(layers[name]["places"][:, 1])
        assert sides[-1] > 0.3
        assert sides == pytest.approx(-sides[::-1], abs=2e-3)
    assert np.mean(layers["Streamlines"]["places"][:, 1] < 0) == pytest.approx(0.5, abs=0.25)


def test_a_body_that_spans_the_tunnel_is_not_seen_through():
    post = {"cylinder": {"centre": [0, 0, 0], "axis": [0, 0, 1], "diameter": 1}}
    page = page_of(run(SHORT | {"bodies": {"post": post}}).folder)
    opacity = pixels_of(page["surface"].all("img", alt="From upstream")[0])[..., 3]
    middle = opacity[:, opacity.shape[1] // 2]
    assert (middle[4:-4] == 255).all()


def test_a_building_is_not_shown_from_below():
    block = {"box": {"min": [-0.5, -0.5, -1.125], "max": [0.5, 0.5, 0]}}
    page = page_of(
        run(changed(SHORT, tunnel={"faces": {"zmin": "wall"}}) | {"bodies": {"block": block}}).folder
    )
    names = [image.attributes["alt"] for image in page["surface"].all("img")]
    assert names == ["From upstream", "From downstream", "From above", "From the side"]


def sheet(turn):
    box = {"min": [-0.5, 0.01, -0.5], "max": [0.5, 0.01, 0.5]}
    return SHORT | {
        "bodies": {"sheet": {"box": box, "rotate": [0, 0, turn]}},
        "reference": {"length": 1, "area": 1},
    }


ROTOR = {"centre": [0, 0, 0.3], "axis": [0, 0, 1], "diameter": 1, "thrust": 1}
ODD_RUNS = {
    "sheet along the wind": (sheet(0), {"Body", "Streamlines"}),
    "sheet towards the eye": (sheet(62), {"Body", "Streamlines"}),
    "duct": (changed(cases.TINY, run={"average_from": 0}), {"Tunnel", "Streamlines"}),
    "still air": (
        SHORT
        | {
            "wind": {"speed": 0},
            "reference": {"speed": 2, "length": 1},
            "bodies": {},
            "rotors": {"r": ROTOR},
        },
        {"Zones", "Streamlines"},
    ),
    "oblique wind": (changed(SHORT, wind={"direction": 200}), {"Body", "Streamlines"}),
    "snapshot": (changed(SHORT, output={"fields": {"last": {}}}), {"Body", "Streamlines"}),
    "plane": (
        changed(SHORT, output={"fields": {"cut": {"min": [-1.5, 0, -1], "max": [1.5, 0, 1]}}}),
        {"Body", "Streamlines"},
    ),
    "no fields": (changed(SHORT, output={"fields": {}}), {"Body"}),
}


@pytest.mark.parametrize("name", ODD_RUNS)
def test_no_view_is_blank(name):
    case, expected = ODD_RUNS[name]
    page = page_of(run(case).folder)
    assert set(layers_of(page)) >= expected
    first, *others = map(pixels_of, page.all("img"))
    assert np.mean(first[..., :3].max(axis=2) > 120) > (0.04 if "Body" in expected else 0.005)
    for pixels in others:
        assert min(pixels.shape[:2]) > 8
        assert pixels.shape[2] == 1 or np.mean(pixels[..., 3] > 0) > 0.1
    for svg in page.all("svg", **{"class": "lines"}):
        assert lines_of(svg)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not CHROMIUM:
        unavailable("chromium", "chromium is not installed")
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


def difference(first, second):
    """Between means over 8 by 8 pixels, since thin lines alias differently at each resolution."""
    first, second = (np.asarray(Image.fromarray(pixels).reduce(8), int) for pixels in (first, second))
    return np.abs(first - second).mean()


def test_in_a_browser_it_turns_and_fetches_nothing(browser, ball):
    def seen():
        browser.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return browser.screenshot(".stage")

    def press(name):
        browser.evaluate(
            f"[...document.querySelectorAll('button')].find(b => b.textContent == '{name}').click()"
        )

    def redness(pixels):
        return np.mean(pixels[..., 0] > 1.5 * pixels[..., 2].astype(float))

    browser.call(
        "Emulation.setEmulatedMedia", features=[{"name": "prefers-reduced-motion", "value": "reduce"}]
    )
    browser.open(ball.folder / "report.html", width=375, has_script=False)
    assert browser.evaluate("document.querySelectorAll('canvas, button').length") == 0
    assert browser.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    still = browser.screenshot(".stage")

    browser.open(ball.folder / "report.html", width=375)
    browser.wait_for(".live")
    start, box = seen(), browser.box(".stage")
    assert 0 < difference(start, still) < 4
    assert browser.evaluate("document.documentElement.scrollWidth") == 375

    for kind, x in (("mousePressed", 100), ("mouseMoved", 200), ("mouseReleased", 200)):
        browser.call("Input.dispatchMouseEvent", type=kind, x=x, y=box["y"] + 50, button="left", clickCount=1)
    assert redness(seen()) > 1.3 * redness(start)  # the nose comes round
    browser.call("Input.dispatchKeyEvent", type="keyDown", key="Home")
    assert difference(seen(), start) < 1
    for kind, points in (("touchStart", [250]), ("touchMove", [200]), ("touchMove", [130]), ("touchEnd", [])):
        browser.call(
            "Input.dispatchTouchEvent", type=kind, touchPoints=[{"x": x, "y": box["y"] + 50} for x in points]
        )
    assert redness(seen()) < 0.3 * redness(start)
    press("Front")
    assert redness(seen()) > 1.3 * redness(start)
    press("Body")
    assert redness(seen()) < 0.05 * redness(start)

    assert browser.told("Runtime.exceptionThrown") == []
    assert [log for log in browser.told("Log.entryAdded") if log["entry"]["level"] == "error"] == []
    requests = [told["request"]["url"] for told in browser.told("Network.requestWillBeSent")]
    assert [url for url in requests if not url.startswith("data:")] == [
        (ball.folder / "report.html").as_uri()
    ]


def test_on_a_desktop_without_webgl_the_picture_stays_beside_the_coefficients(browser, ball):
    source = "HTMLCanvasElement.prototype.getContext = () => null"
    added = browser.call("Page.addScriptToEvaluateOnNewDocument", source=source)
    browser.open(ball.folder / "report.html")
    browser.call("Page.removeScriptToEvaluateOnNewDocument", **added)
    picture, figures = browser.box(".stage img"), browser.box(".figures")
    assert picture["right"] < figures["left"]
    assert figures["top"] < picture["bottom"] < 800
    assert browser.evaluate("document.querySelectorAll('canvas, button').length") == 0
    assert browser.told("Runtime.exceptionThrown") == []
