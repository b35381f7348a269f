"""Meshes in PLY, 3MF and glTF: their triangles, units and names, and what is refused."""

import functools
import gzip
import json
import os
import shutil
import struct
import zipfile
import zlib
from pathlib import Path

import cases
import numpy as np
import pytest
import yaml
from harness import BUILD, SQUALL, changed, resume, run, squall, the_one_message, unavailable
from mesh_files import (
    WEDGE,
    WEDGE_VOLUME,
    document_gltf,
    glb,
    gltf,
    model_3mf,
    obj,
    object_3mf,
    pack_3mf,
    ply,
)

POINTS, TRIANGLES = WEDGE
LITTLE, BIG = "binary_little_endian", "binary_big_endian"
MODEL = model_3mf(object_3mf(1, "wedge", WEDGE))
CASE = changed(cases.SPHERE, run={"steps": 4}, output={"fields": {}, "checkpoint": "never"})


@functools.cache
def has_assimp():
    return "#define HAVE_ASSIMP 1" in (BUILD / "config.h").read_text()


@pytest.fixture
def assimp():
    if not has_assimp():
        unavailable("assimp", "this build has none")


def saved(contents, name="mesh"):
    Path(name).write_bytes(contents)
    return name


def describe(contents):
    return json.loads(squall("mesh", saved(contents), "--json").stdout)


def refusal(contents):
    return the_one_message(squall("mesh", saved(contents), status=2, timeout=30))


def parts_of(report):
    return {part["name"]: part["triangles"] for part in report["parts"]}


def assert_is_the_wedge(report):
    assert (report["triangles"], report["reversed_triangles"], report["watertight"]) == (4, 0, True)
    assert (report["min"], report["max"]) == ([0, 0, 0], [1, 0.75, 0.5])
    assert report["volume"] == pytest.approx(WEDGE_VOLUME, rel=1e-12)


def with_body(**body):
    return CASE | {"bodies": {"wedge": body}}


def flow_of(results):
    return results.summary["checksum"], (results.folder / "forces.csv").read_bytes()


def with_extras(form):
    """With remarks in the header, and other elements and properties among those that matter."""
    header = (
        f"ply\nformat {form} 1.0\nCreated by a scanner\nelement camera 1\nproperty list uchar short k\n"
        "element vertex 4\nproperty float x\ncomment in C:\\scans\\\nproperty float nx\nproperty double y\n"
        "property float32 z\nelement face 4\nproperty uchar flags\nproperty list uint8 int64 vertex_index\n"
        "element material 1\nproperty int red\nend_header\n"
    )
    records = [("B2h", 2, -1, 7), *(("ffdf", x, np.nan, y, z) for x, y, z in POINTS)]
    records += [*(("BB3q", 1, 3, *corners) for corners in TRIANGLES), ("i", 255)]
    if form == "ascii":
        lines = (" ".join(map(str, values)).replace("nan", "-1.#IND") for _, *values in records)
        return (header + "\n \n\n".join(lines)).encode()
    return header.encode() + b"".join(struct.pack(">" + layout, *values) for layout, *values in records)


def as_strips():
    header, body = ply(WEDGE).split(b"element face")
    points = b"".join(body.splitlines(keepends=True)[3:7])
    strips = b"element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
    return header + strips + points + b"10 0 2 1 3 -1 1 3 0 2 -1\n"


PLY_FILES = {
    "text": ply(WEDGE),
    "little-endian": ply(WEDGE, LITTLE),
    "big-endian doubles": ply(WEDGE, BIG, "double"),
    "gzipped": gzip.compress(ply(WEDGE, LITTLE)),
    "from Windows": b"\xef\xbb\xbf"
    + ply(WEDGE).replace(b"\n", b"\r\n").replace(b"0.", b"0,").replace(b"1.0 ", b"1 "),
    "UTF-16": ply(WEDGE).decode().encode("utf-16"),
    "binary from Windows": ply(WEDGE, LITTLE).replace(b"\n", b"\r\n"),
    "extras in text": with_extras("ascii"),
    "extras in binary": with_extras(BIG),
    "strips": as_strips(),
}


@pytest.mark.parametrize("name", PLY_FILES)
def test_ply_is_read_in_every_spelling(name):
    report = describe(PLY_FILES[name])
    assert_is_the_wedge(report)
    assert (report["unit"], report["remarks"], parts_of(report)) == (None, "", {"default": 4})


@pytest.mark.parametrize("end", [b"\n", b"\r"])
def test_binary_ply_may_begin_with_a_line_feed(end):
    x = struct.unpack("<f", b"\n\0\x80\x3f")[0]
    header, data = ply((POINTS + [x, 0, 0], TRIANGLES), LITTLE).split(b"end_header\n")
    assert data[0] == ord("\n")
    report = describe((header + b"end_header\n").replace(b"\n", end) + data)
    assert report["min"] == [x, 0, 0] and report["watertight"]


def test_ply_keeps_map_coordinates_and_takes_polygons():
    corner = np.array([500000.01, 5400000.02, 100.03])
    ell = corner + [(2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0), (2, 0, 0)]
    report = describe(ply((ell, [range(6), (0, 1), (2,)]), LITTLE, "double"))
    assert (report["min"], report["triangles"], report["reversed_triangles"]) == (list(corner), 4, 0)
    assert report["remarks"] == "left out points, lines and curves, which have no area (2)"


TEXT, BINARY = ply(WEDGE), ply(WEDGE, LITTLE)
BAD_PLY = [
    (TEXT[:49], "mesh:4: expected a type of number, but the file ends; it is truncated"),
    (TEXT.split(b"end_header")[0], "expected end_header, but the file ends"),
    (TEXT[:-8], "face 4 of 4: expected a number, but the file ends; it is truncated"),
    (BINARY[:-1], "mesh: face 4 of 4: the file ends; it is truncated"),
    (BINARY.replace(b"vertex 4", b"vertex 149999999"), "vertex 9 of 149999999: the file ends"),
    (BINARY.replace(b"face 4", b"face 50000001"), "over the limit of 50000000"),
    (BINARY + BINARY, f"{len(BINARY)} bytes follow all that the header counts"),
    (
        TEXT.replace(b"3 1 2 3", b"3 1 2 4"),
        "mesh:17: face 4 of 4: a vertex index is 4, and must be from 0 to 3",
    ),
    (TEXT.replace(b"0.75", b"0.75 1"), "mesh:12: vertex 3 of 4: the line has more numbers"),
    (TEXT.replace(b"0.75", b"nan"), "vertex 3 of 4: a coordinate is not a number"),
    (TEXT.replace(b"float z", b"float height"), "does not give the vertices an x, y and z"),
    (TEXT.replace(b"element face", b"element\xc2\xa0face"), "expected a keyword, found a no-break space"),
    (ply((POINTS, [])), "no triangles found, only points or lines"),
]


@pytest.mark.parametrize(("contents", "words"), BAD_PLY, ids=[words for _, words in BAD_PLY])
def test_bad_ply_is_refused_by_place(contents, words):
    assert words in refusal(contents)


def test_every_format_gives_the_bits_of_the_same_triangles_in_obj(assimp):
    in_inches = model_3mf(object_3mf(1, "wedge", WEDGE), unit="inch")
    document, buffer = document_gltf(WEDGE)
    saved(buffer, "wedge.bin")
    expected = flow_of(run(with_body(mesh=saved(obj(wedge=WEDGE)), unit="in", scale=40)))
    for contents, unit, ranks in [
        (ply(WEDGE, BIG), {"unit": "in"}, 1),
        (pack_3mf(in_inches), {}, 1),
        (gzip.compress(glb(document, buffer)), {"unit": "in"}, 1),
        (gltf(document, buffer, "wedge.bin"), {"unit": "in"}, 2),
    ]:
        assert flow_of(run(with_body(mesh=saved(contents), scale=40, **unit), ranks=ranks)) == expected


@pytest.mark.parametrize(
    ("name", "word"),
    [(None, "mm"), ("micron", "um"), ("centimeter", "cm"), ("inch", "in"), ("foot", "ft"), ("meter", "m")],
)
def test_3mf_gives_its_unit(assimp, name, word):
    report = describe(pack_3mf(model_3mf(object_3mf(1, "wedge", WEDGE), unit=name)))
    assert_is_the_wedge(report)
    assert report["unit"] == word


def test_3mf_may_be_in_zip64_as_lib3mf_writes_it(assimp, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 0)
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 0)
    contents = pack_3mf(MODEL, "3D/wedge.model")
    assert b"PK\6\6" in contents
    assert_is_the_wedge(describe(contents))


def test_the_primitives_of_a_mesh_are_one_part(assimp):
    document, buffer = document_gltf(WEDGE, modes=(4, 4))
    document["meshes"][0]["name"] = "wing-1"
    report = describe(glb(document, buffer))
    assert (parts_of(report), report["other_names"]) == ({"wing-1": 8}, [])


def test_the_files_unit_holds_until_the_case_gives_one(assimp):
    saved(pack_3mf(model_3mf(object_3mf(1, "wedge", (100 * POINTS, TRIANGLES)), unit="centimeter")))
    case = changed(with_body(mesh="mesh"), output={"checkpoint": "1h"})
    own = run(case, out="own.out")
    assert own.summary["reference"]["area"] == pytest.approx(0.75 * 0.5 / 2, rel=0.01)
    assert any("its unit is cm, as the file says" in notice for notice in own.summary["notices"])
    assert yaml.safe_load(Path("own.out/case.yaml").read_text())["bodies"]["wedge"]["unit"] == "cm"
    resume(changed(case, run={"steps": 8}), out="own.out")

    given = run(with_body(mesh="mesh", unit="m", scale=0.01))
    assert flow_of(given) == flow_of(run(with_body(mesh="mesh")))
    assert any(
        "taken to be m, as asked, though the file says cm" in line for line in given.summary["notices"]
    )


def test_init_takes_each_files_unit(assimp):
    saved(pack_3mf(model_3mf(object_3mf(1, "a", (1000 * POINTS, TRIANGLES)))), "front.3mf")
    saved(glb(*document_gltf((POINTS + [2, 0, 0], TRIANGLES))), "rear.glb")
    text = squall(
        "init", "front.3mf", "rear.glb", "--speed", "10", "--backend", "cpu", "--budget", "1s"
    ).stdout
    assert {name: body["unit"] for name, body in yaml.safe_load(text)["bodies"].items()} == {
        "front": "mm",
        "rear": "m",
    }
    assert "a mesh of 3 x 0.75 x 0.5 m" in text


def wings_3mf():
    pair = (
        '<object id="3" name="wings"><components>'
        '<component objectid="1" transform="1 0 0 0 1 0 0 0 1 0 1 0"/>'
        '<component objectid="2" transform="1 0 0 0 -1 0 0 0 1 0 -1 0"/></components></object>'
    )
    objects = object_3mf(1, "right", WEDGE) + object_3mf(2, "left &amp; é", WEDGE) + pair
    items = '<item objectid="3" transform="0 2 0 -2 0 0 0 0 2 10 0 0"/><item objectid="4"/>'
    return pack_3mf(model_3mf(objects + object_3mf(4, "nose", WEDGE), items, "meter"))


def wings_gltf():
    nodes = [
        {"name": "right", "mesh": 0, "translation": [0, 0, -1]},
        {"name": "left & é", "mesh": 0, "translation": [0, 0, 1], "scale": [1, 1, -1]},
        {"name": "wings", "children": [0, 1], "matrix": [0, 0, -2, 0, 0, 2, 0, 0, 2, 0, 0, 0, 10, 0, 0, 1]},
        {"name": "nose", "mesh": 0},
        {"name": "in no scene", "mesh": 0},
    ]
    return gltf(*document_gltf(WEDGE, nodes, roots=(2, 3)))


@pytest.mark.parametrize("contents", [wings_3mf(), wings_gltf()], ids=["3MF", "glTF"])
def test_instances_are_placed_named_and_stay_outside_out(assimp, contents):
    """Two mirror images, turned a quarter about z, doubled and moved to x = 10; and a third at the origin."""
    report = describe(contents)
    assert (report["min"], report["max"]) == ([0, 0, 0], [13.5, 2, 1])
    assert report["volume"] == pytest.approx(17 * WEDGE_VOLUME, rel=1e-12)
    assert (report["shells"], report["reversed_triangles"]) == (3, 0)
    assert parts_of(report) == {"right": 4, "left & é": 4, "nose": 4}
    assert report["other_names"] == ["wings"]

    bodies = {"wings": {"mesh": "mesh", "scale": 0.1, "parts": ["wings"]}}
    results = run(CASE | {"bodies": bodies, "reference": {}, "fluid": {"kinematic_viscosity": 0.02}})
    assert results.summary["reference"]["length"] == pytest.approx(0.7, rel=1e-6)


def test_gltf_is_stood_up_and_its_lines_left_out(assimp):
    document, buffer = document_gltf(WEDGE, modes=(4, 1, 0))
    report = describe(b"\xef\xbb\xbf" + gltf(document, buffer))
    assert_is_the_wedge(report)
    assert report["unit"] == "m" and "turned to have z upwards" in report["remarks"]
    assert "left out points, lines and curves, which have no area (18)" in report["remarks"]


def test_names_that_are_not_utf8_are_read_as_latin1(assimp):
    in_gltf = gltf(*document_gltf(WEDGE, [{"name": "côté", "mesh": 0}])).decode().encode("latin-1")
    in_3mf = model_3mf(object_3mf(1, "côté", WEDGE)).encode("latin-1")
    for contents in in_gltf, pack_3mf(in_3mf.replace(b"UTF-8", b"ISO-8859-1")):
        assert parts_of(describe(contents)) == {"côté": 4}
    assert "3D/3dmodel.model:4: the XML is damaged" in refusal(pack_3mf(in_3mf))  # which says it is UTF-8


def test_a_gltf_files_buffer_is_found_beside_it_and_is_in_its_crc(assimp):
    document, buffer = document_gltf(WEDGE)
    Path("models").mkdir()
    text = gltf(document, buffer, "my%20wedge.bin")
    case = changed(with_body(mesh=saved(text, "models/wedge.gltf")), output={"checkpoint": "1h"})
    missing = squall("mesh", "models/wedge.gltf", status=2)
    assert "its buffer models/my wedge.bin: cannot open" in the_one_message(missing)

    saved(buffer, "models/my wedge.bin")
    assert int(run(case, out="a.out").summary["meshes"]["wedge"]) == zlib.crc32(text + buffer)
    saved(document_gltf((POINTS * [1, 0.99, 1], TRIANGLES))[1], "models/my wedge.bin")
    assert "wedge" in the_one_message(resume(changed(case, run={"steps": 8}), out="a.out", status=2))


def test_single_precision_is_told_of_where_it_matters(assimp):
    moved = document_gltf((100 * POINTS, TRIANGLES), [{"mesh": 0, "translation": [5e5, 0, -5.4e6]}])
    report = describe(glb(*moved))
    assert report["min"] == [5e5, 5.4e6, 0] and report["volume"] == pytest.approx(1e6 * WEDGE_VOLUME)
    assert "single precision moves its points by up to 0.32 m" in report["remarks"]


def nested_3mf(depth, copies):
    objects = object_3mf(1, "wedge", WEDGE)
    for i in range(1, depth):
        objects += f'<object id="{i + 1}"><components>' + copies * f'<component objectid="{i}"/>'
        objects += "</components></object>"
    return pack_3mf(model_3mf(objects, f'<item objectid="{depth}"/>'))


def gltf_with(shape=WEDGE, **members):
    document, buffer = document_gltf(shape)
    return glb(document | members, buffer)


def with_flipped_byte(contents, offset):
    return contents[:offset] + bytes([contents[offset] ^ 0x10]) + contents[offset + 1 :]


PACKED, GLB = pack_3mf(MODEL), gltf_with()
MANY = (POINTS, np.tile(TRIANGLES, (5000, 1)))
BAD_FILES = {
    "3MF cut short": (PACKED[:-30], "zip archive is truncated or damaged"),
    "3MF with a flipped bit": (with_flipped_byte(PACKED, PACKED.find(b"3D/3dmodel.model") + 150), "damaged"),
    "model cut short": (pack_3mf(MODEL[:-30]), "3D/3dmodel.model:6: the XML is damaged"),
    "unknown unit": (pack_3mf(MODEL.replace("<model", '<model unit="mile"')), '"mile" is not a unit of 3MF'),
    "no coordinate": (pack_3mf(MODEL.replace(' y="0.75"', "")), 'expected a number for y, found ""'),
    "short transform": (pack_3mf(MODEL.replace("<item", '<item transform="1 0 0"')), "needs 12 numbers"),
    "triangle that Assimp passes over": (
        pack_3mf(MODEL.replace("</mesh>", '</mesh><a><triangle v1="0" v2="1" v3="2"/></a>')),
        "Assimp found 4 triangles, but it has 5",
    ),
    "3MF index": (pack_3mf(MODEL.replace('v3="3"', 'v3="4"')), "a vertex index is out of range"),
    "no such object": (pack_3mf(MODEL.replace("</build>", '<item objectid="7"/></build>')), "uses object 7"),
    "slicer's project": (pack_3mf(MODEL.replace("<item", '<item p:path="/3D/a.model"')), "a plain 3MF"),
    "empty build": (pack_3mf(model_3mf(object_3mf(1, "a", WEDGE), "")), "its scene has no mesh"),
    "3MF that swells": (pack_3mf(MODEL + " " * 2**24), "unpacks to more than 16777216 bytes"),
    "2^40 components": (nested_3mf(40, 2), "the limit of 1000000 instances"),
    "deep components": (nested_3mf(102, 1), "nested 100 deep"),
    "map coordinates": (
        pack_3mf(model_3mf(object_3mf(1, "a", (POINTS * 100 + 5e6, TRIANGLES)), unit="meter")),
        "export it nearer the origin",
    ),
    "GLB cut short": (GLB[:-4], "it is truncated"),
    "GLBs joined": (GLB + GLB, "give each as a body"),
    "glTF cut short": (gltf(*document_gltf(WEDGE))[:-9], "truncated or damaged"),
    "short buffer": (gltf(document_gltf(WEDGE)[0], bytes(60)), "Assimp cannot read it"),
    "remote buffer": (gltf(*document_gltf(WEDGE), "https://example.invalid/a.bin"), "is not fetched"),
    "glTF index": (gltf_with((POINTS, TRIANGLES + (TRIANGLES == 3))), "a vertex index is out of range"),
    "glTF NaN": (GLB.replace(struct.pack("<f", 0.5), struct.pack("<f", np.nan)), "not a number"),
    "node in itself": (gltf_with(nodes=[{"mesh": 0, "children": [0]}]), "Assimp cannot read it"),
    "deep nodes": (
        gltf_with(nodes=[*({"children": [i + 1]} for i in range(101)), {"mesh": 0}]),
        "limit of 100",
    ),
    "many instances": (
        gltf_with(MANY, nodes=[{"children": list(range(1, 2502))}, *[{"mesh": 0}] * 2501]),
        "more than the limit of 50000000 triangles",
    ),
    "GPU instances": (gltf_with(extensionsUsed=["EXT_mesh_gpu_instancing"]), "export it without that"),
    "only lines": (glb(*document_gltf(WEDGE, modes=(1,))), "no triangles found, only points or lines"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_3mf_and_gltf_are_refused(assimp, name):
    contents, words = BAD_FILES[name]
    assert words in refusal(contents)


@pytest.mark.parametrize(
    ("script", "status", "words"),
    [
        ("kill -SEGV $$", 2, "Assimp failed on it (Segmentation fault)"),
        ("kill -XCPU $$", 2, "did not read it within its time"),
        (
            "echo libassimp.so.5: not found >&2; exit 127",
            4,
            "squall-import failed: libassimp.so.5: not found",
        ),
    ],
)
def test_a_reader_that_fails_gives_one_message(assimp, script, status, words):
    """The program takes the squall-import that lies beside it."""
    program = shutil.copy(SQUALL, ".")
    Path("squall-import").write_text(f"#!/bin/sh\nulimit -c 0\n{script}\n")
    os.chmod("squall-import", 0o755)
    assert words in the_one_message(squall("mesh", saved(GLB), program=program, status=status))


def test_a_build_without_assimp_says_so():
    if has_assimp():
        pytest.skip("this build has Assimp")
    for contents, name in (PACKED, "3MF"), (GLB, "glTF"):
        assert f"this is a {name} file, and Squall was built without Assimp" in refusal(contents)
