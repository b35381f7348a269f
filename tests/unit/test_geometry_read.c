/* Every spelling of a mesh file gives the same triangles, and damage is refused by name and place. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

#include "base/memory.h"
#include "geometry/mesh/gzip.h"
#include "geometry/mesh/read.h"
#include "geometry/repair/inspect.h"
#include "geometry/scene/placed_body.h"
#include "geometry_tunnel.h"

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static Text text_of(const char *string)
{
    Text text = {0};
    text_append(&text, "%s", string);
    return text;
}

static Text box_file(bool binary)
{
    Soup soup = {0};
    Text text = {0};
    soup_add_box(&soup, vec3(-1, 0, 1), vec3(1, 3, 5));
    if (binary)
        soup_print_binary(&soup, &text);
    else
        soup_print_ascii(&soup, "box", &text);
    soup_free(&soup);
    return text;
}

static void append_gzipped(Text *packed, const char *bytes, int64_t count)
{
    z_stream stream = {.next_in = (const unsigned char *)bytes, .avail_in = (unsigned)count};
    assert_int_equal(deflateInit2(&stream, 6, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY), Z_OK);
    for (int result = Z_OK; result == Z_OK;) {
        unsigned char block[4096];
        stream.next_out = block;
        stream.avail_out = sizeof block;
        result = deflate(&stream, Z_FINISH);
        text_append_bytes(packed, block, sizeof block - stream.avail_out);
    }
    deflateEnd(&stream);
}

static Text replaced(Text file, const char *old, const char *new)
{
    Text changed = {0};
    const char *at = file.data;
    for (const char *found; (found = strstr(at, old)); at = found + strlen(old))
        text_append(&changed, "%.*s%s", (int)(found - at), at, new);
    assert_true(at > file.data);
    text_append(&changed, "%s", at);
    text_free(&file);
    return changed;
}

static Text joined(Text first, Text second)
{
    text_append_bytes(&first, second.data, (size_t)second.length);
    text_free(&second);
    return first;
}

static Text bytes_of(const char *bytes, size_t count)
{
    Text text = {0};
    text_append_bytes(&text, bytes, count);
    return text;
}
#define BYTES(literal) bytes_of(literal, sizeof(literal) - 1)

/* From Latin-1. */
static Text utf16_of(Text file, bool big_endian, bool marked)
{
    Text wide = text_of(!marked ? "" : big_endian ? "\xfe\xff" : "\xff\xfe");
    for (int64_t i = 0; i < file.length; i++)
        text_append_bytes(&wide, (char[]){0, file.data[i], 0} + !big_endian, 2);
    text_free(&file);
    return wide;
}

/* These free the file too. */
static void assert_read(Text file, int64_t triangles, const char *remark)
{
    Mesh mesh = {0};
    Error error;
    if (mesh_parse("my mesh", &file, &mesh, &error) != STATUS_OK)
        fail_msg("%s", error.message);
    assert_int_equal(mesh.triangle_count, triangles);
    assert_string_equal(mesh.remarks.length ? mesh.remarks.data : "", remark);
    mesh_free(&mesh);
    text_free(&file);
}

/* The caller frees the mesh. */
static MeshReport inspect(Text file, Mesh *mesh)
{
    MeshReport report = {0};
    Error error;
    if (mesh_parse("my mesh", &file, mesh, &error) != STATUS_OK ||
        mesh_inspect(mesh, &report, &error) != STATUS_OK)
        fail_msg("%s", error.message);
    text_free(&file);
    return report;
}

static void assert_is_the_box(Text file)
{
    Mesh mesh = {0};
    const MeshReport report = inspect(file, &mesh);
    assert_int_equal(mesh.triangle_count, 12);
    assert_true(report.watertight && report.volume == 24 && report.counts.shells == 1 &&
                report.counts.reversed_triangles == 0);
    assert_true(report.bounds.min.v[0] == -1 && report.bounds.max.v[2] == 5);
    mesh_free(&mesh);
}

static void assert_unreadable(Text file, const char *words)
{
    Mesh mesh = {0};
    Error error;
    assert_int_equal(mesh_parse("my mesh", &file, &mesh, &error), STATUS_BAD_INPUT);
    assert_contains(error.message, "my mesh:");
    assert_contains(error.message, words);
    mesh_free(&mesh);
    text_free(&file);
}

static void stl_is_read_in_every_spelling(void **state)
{
    (void)state;
    Text plain = box_file(false), binary = box_file(true), members = {0};
    const char *const line_ends[] = {"\r\n", "\r", " \t\n\n  "};
    for (int i = 0; i < COUNT_OF(line_ends); i++) {
        Text shouted = text_of("\xef\xbb\xbf ");
        for (int64_t at = 0; at < plain.length; at++)
            text_append(&shouted, "%s",
                        plain.data[at] == '\n' ? line_ends[i] : (char[]){(char)toupper(plain.data[at]), 0});
        assert_is_the_box(shouted);
    }
    append_gzipped(&members, binary.data, 100);
    append_gzipped(&members, binary.data + 100, binary.length - 100);
    assert_is_the_box(members);
    text_append(&binary, "\n");
    assert_is_the_box(binary);
    assert_is_the_box(plain);
}

static void obj_is_read_in_every_spelling(void **state)
{
    (void)state;
    assert_is_the_box(
        text_of("# a box\r\nmtllib a.mtl\nv -1 0 1\nv 1 0 1 1.0\nV +1 3e0 1 # note\nv -1 3 1 0.5 0.5 0.5\n"
                "f -1 -2 -3 -4\nv -1 0 5\nv 1 0 5\nv 1 3 5\nv -1 3 5\nvt 0 0\nvn 0 0 1\ns off\nl 1 2\n"
                "f 5/1 6/1 7/1 8/1\nf 1//1 2//1 6//1 5//1 # note\nF 2/1/1 3/1/1 \\\n 7/1/1 6/1/1\n"
                "f 3 4 8 7\nf 4 1 5 8"));
}

static void quirks_of_ascii_stl_are_read(void **state)
{
    (void)state;
    const char *const edits[][2] = {
        {"solid box\nfacet", "solid box\n  color 0.8 0.2 0.2\nfacet"},
        {"solid box\nfacet", "# by a script in C:\\\nsolidbox\nfacet"},
        {"solid box\nfacet", "facet"},
        {"endsolid box\n", ""},
        {"endloop", "end loop"},
        {"endfacet", "end facet"},
        {"outer loop", "outerloop"},
        {"\n", " "},
        {" 5", " 0.5D+01"},
        {" 5", " 5,000000e+00"},
    };
    for (int i = 0; i < COUNT_OF(edits); i++)
        assert_is_the_box(replaced(box_file(false), edits[i][0], edits[i][1]));
    assert_is_the_box(
        joined(BYTES("solid a\0\0\0\0"), replaced(box_file(false), "solid box\nfacet", "\nfacet")));
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        assert_is_the_box(utf16_of(box_file(false), big_endian, true));
        assert_unreadable(utf16_of(box_file(false), big_endian, false), "UTF-16 without a byte-order mark");
    }
    assert_read(replaced(box_file(false), "endsolid box\n", ""), 12,
                "there is no final endsolid, so the file may be truncated");
    assert_read(text_of("solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 1 1 0\n"
                        "vertex 0 1 0\nendloop\nendfacet\nendsolid"),
                2, "");
}

static void no_break_spaces_round_a_name_are_not_part_of_it(void **state)
{
    (void)state;
    const Text files[] = {replaced(box_file(false), "solid box", "solid\u00a0wing"),
                          replaced(box_file(false), "solid box", "solid \u00a0 wing\u00a0 \u00a0"),
                          text_of("o \u00a0wing\u00a0\n" TRIANGLE "f 1 2 3\n")};
    for (int i = 0; i < COUNT_OF(files); i++) {
        Mesh mesh = {0};
        inspect(files[i], &mesh);
        assert_string_equal(mesh.parts ? mesh_part_name(&mesh, 0) : "", "wing");
        mesh_free(&mesh);
    }
}

static void quirks_of_binary_stl_are_read(void **state)
{
    (void)state;
    Text file = box_file(true);
    file.data[80] = 0;
    assert_is_the_box(file);
    file = box_file(true);
    memcpy(file.data, "ply\nCOLOR=\xff\xff\xff\xff\nfacet ", 21);
    assert_is_the_box(file);
    assert_read(joined(box_file(true), bytes_of((char[500]){0}, 500)), 12, "");
    assert_read(joined(box_file(true), text_of("endsolid")), 12,
                "ignored the 8 bytes after the last triangle");
}

static void quirks_of_obj_are_read(void **state)
{
    (void)state;
    assert_read(joined(BYTES("o name\0\0\0\n"), text_of(TRIANGLE "f 1 2 3\n")), 1, "");
    assert_read(text_of("#C:\\models\\\n" TRIANGLE "# \\\nf 1 2\\\n3\n"), 1, "");
    assert_read(text_of(TRIANGLE "f 1 2 3\n\xef\xbb\xbfv 1 1 0\nf 2 4 3\n"), 2, "");
    assert_read(text_of(TRIANGLE "f 1 2\nf 1 2 3\nl 1 \\\n 2\ncstype bspline\ndeg 1\ncurv 0 1 1 2\nend\n"), 1,
                "left out points, lines and curves, which have no area (3, from line 4)");
    assert_read(text_of(TRIANGLE "f 1 2 3\nface 3 2 1\n"), 1,
                "left out statements that are not OBJ (1, from line 5)");
    Mesh mesh = {0};
    const MeshReport report = inspect(
        utf16_of(text_of("v 0 0 0\nv 1,250 0 0\nv 0 -0,5 0\ng caf\xe9\nf 1 2 3\n"), false, true), &mesh);
    assert_true(report.bounds.max.v[0] == 1.25 && report.bounds.min.v[1] == -0.5);
    assert_string_equal(mesh.parts ? mesh_part_name(&mesh, 0) : "", "caf\xc3\xa9");
    mesh_free(&mesh);
}

static void joined_files_are_read_whole_or_refused(void **state)
{
    (void)state;
    Text many = {0}, packed = {0}, plain = box_file(false), cut = box_file(true);
    for (int i = 0; i < 26; i++) /* so many that their headers add up to whole records */
        many = joined(many, box_file(true));
    assert_read(many, 26 * INT64_C(12), "");
    assert_read(joined(joined(box_file(true), bytes_of((char[84]){0}, 84)), box_file(true)), 24, "");
    assert_read(joined(replaced(box_file(false), "endsolid box\n", "endsolid box"), box_file(false)), 24, "");
    assert_read(joined(replaced(box_file(false), "endsolid box\n", "\xef\xbb\xbf"), box_file(false)), 24, "");

    cut.length -= 20;
    assert_unreadable(joined(box_file(true), cut), "byte 684: the counted triangles end, and the 664 bytes");
    assert_unreadable(joined(box_file(true), box_file(false)), "byte 684: the counted triangles end");
    assert_unreadable(joined(box_file(false), box_file(true)), "binary data follows the text");
    assert_unreadable(text_of(TRIANGLE "f 1 2 3\n" TRIANGLE "f 1 2 3\n"), ":8: the faces from here on count");
    assert_unreadable(joined(text_of(TRIANGLE "f 1 2 3\n"), box_file(false)), ":6: this is a facet of STL");
    append_gzipped(&packed, plain.data, plain.length);
    assert_unreadable(joined(packed, plain), "the gzip data ends, and");
}

static void other_formats_are_named(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"PK\3\4....car.stl", "a zip archive; unpack it"},
        {"ISO-10303-21;\nHEADER;\n", "a STEP file, which holds CAD surfaces; export it"},
        {"Kaydara FBX Binary  ", "an FBX file"},
        {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {"\n\n<!DOCTYPE html>\n<title>car.stl</title>", "an HTML page"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_unreadable(text_of(cases[i][0]), cases[i][1]);
    Text iges = {0};
    text_append(&iges, "%72sS      1\n", "");
    assert_unreadable(iges, "an IGES file");

    Text part = text_of("\1\2\3");
    Mesh mesh = {0};
    Error error;
    assert_int_equal(mesh_parse("wing.SLDPRT", &part, &mesh, &error), STATUS_BAD_INPUT);
    assert_contains(error.message, "wing.SLDPRT: by its name this is a SolidWorks part; export");
    text_free(&part);
}

/* Each F in `lines` is a triangle. A body takes each of the patterns, and a last one takes the rest.
 * `expected` has the digit of each triangle's body. */
static void assert_picks(const char *lines, char *first, char *second, const char *expected)
{
    Tunnel *tunnel = tunnel_create(4, 4, 4);
    Text file = joined(text_of(TRIANGLE), replaced(text_of(lines), "F", "f 1 2 3\n"));
    char *path = tunnel_add_text(tunnel, &file)->mesh, *patterns[] = {first, second};
    for (int i = 0; i < 2 && patterns[i]; i++) {
        tunnel->bodies[i].parts = &patterns[i];
        tunnel->bodies[i].part_count = 1;
        if (strchr(expected, '1' + i))
            tunnel_add_file(tunnel, path);
    }
    PlacedBodies models;
    if (placed_bodies_create(&tunnel->spec, &models, &tunnel->notes, &tunnel->error) != STATUS_OK)
        fail_msg("%s", tunnel->error.message);
    Text found = {0};
    for (int64_t i = 0; i < models.meshes->triangle_count; i++)
        for (int body = 0; body < models.count; body++)
            if (models.items[body].takes_part[models.meshes->triangles[i].part])
                text_append(&found, "%d", body);
    assert_string_equal(found.data, expected);
    text_free(&found);
    placed_bodies_free(&models);
    tunnel_destroy(tunnel);
}

static void every_name_of_a_group_or_object_picks(void **state)
{
    (void)state;
    const char *maya = "g default\ng car wheels\nFFg car body\nFg wheels\nF";
    assert_picks(maya, "wheels", NULL, "0010");
    assert_picks(maya, "car", NULL, "0001");
    assert_picks(maya, "body", "*", "1101");
    const char *blender = "o Body\ng Paint\nFg Glass\nFo Wing\ng Paint\nFo Wheel\nF";
    assert_picks(blender, "Body", "Wing", "0012");
    assert_picks(blender, "Paint", NULL, "0101");
    const char *rhino = "g Layer wheels\no one\nFo two\nFg body\nFg wing \\\n flap\no three\nF";
    assert_picks(rhino, "wheels", "flap", "0021");
    assert_picks(rhino, "two", NULL, "1011");
    assert_picks("o car\ng body\nFg wheel\nF", "car", NULL, "00");
}

static void the_name_of_a_part_comes_before_other_names(void **state)
{
    (void)state;
    assert_picks("g wing\nFg front wing\nF", "wing", "front wing", "01");
    assert_picks("o car\ng car_body\nFg wheel\nF", "car*", NULL, "01");
}

/* A fan from any corner of this U would cover the gap. */
static void faces_need_not_be_convex(void **state)
{
    (void)state;
    for (int first = 0; first < 9; first++) {
        Text file =
            text_of("v 0 0 0\nv 0 1.5 0\nv 0 3 0\nv 0 3 3\nv 0 2 3\nv 0 2 1\nv 0 1 1\nv 0 1 3\nv 0 0 3\nf");
        for (int i = 0; i < 9; i++)
            text_append(&file, " %d", 1 + (first + i) % 9);
        Tunnel *tunnel = tunnel_create(4, 10, 10);
        tunnel_add_text(tunnel, &file)->scale = 0.1;
        tunnel_build(tunnel);
        assert_near(scene_measures(tunnel->scene).frontal_area, 0.07, 1e-12);
        tunnel_destroy(tunnel);
    }
}

static void part_names_become_valid_text(void **state)
{
    (void)state;
    Text file = text_of(TRIANGLE "f 1 2 3\ng unused\ng  aile avanc\xc3\xa9 \nf 1 2 3\no caf\xe9\nf 1 2 3\n"
                                 "g \xed\xa0\x80\x1b.\nf 1 2 3\ng aile avanc\xc3\xa9\nf 1 2 3\ng ");
    for (int i = 0; i < 200; i++)
        text_append(&file, "\xc3\xa9");
    text_append(&file, "\nf 1 2 3\n");
    Mesh mesh = {0};
    inspect(file, &mesh);
    const char *const names[] = {"default", "aile avanc\xc3\xa9", "caf\xc3\xa9", "\xc3\xad\xc2\xa0??."};
    assert_int_equal(mesh.part_count, COUNT_OF(names) + 1);
    for (int i = 0; i < mesh.part_count; i++) {
        if (i < COUNT_OF(names))
            assert_string_equal(mesh_part_name(&mesh, i), names[i]);
        else
            assert_int_equal(strlen(mesh_part_name(&mesh, i)), 254);
        assert_int_equal(mesh.parts[i].triangle_count, i == 1 ? 2 : 1);
    }
    mesh_free(&mesh);
}

static void the_report_counts_what_is_wrong(void **state)
{
    (void)state;
    Soup soup = {0};
    Text file = {0};
    soup_add_box(&soup, vec3(0, 0, 0), vec3(1, 1, 1));
    const SoupTriangle first = soup.triangles[0];
    soup_reverse(&soup, 5);
    soup_remove(&soup, 11);
    soup_add(&soup, first.corner[0], first.corner[1], first.corner[2]);
    soup_add(&soup, first.corner[0], first.corner[1], first.corner[1]);
    soup_add(&soup, vec3(0, 0, 0), vec3(1, 0, 0), vec3(0, -1, -1));
    soup_print_ascii(&soup, "", &file);
    soup_free(&soup);
    Mesh mesh = {0};
    const MeshReport report = inspect(file, &mesh);
    assert_false(report.watertight);
    assert_near(report.volume, 1, 1e-12);
    assert_int_equal(report.counts.open_edges, 5);
    assert_int_equal(report.counts.non_manifold_edges, 1);
    assert_int_equal(report.counts.duplicate_triangles, 1);
    assert_int_equal(report.counts.degenerate_triangles, 1);
    assert_int_equal(report.counts.reversed_triangles, 1);
    assert_true(report.counts.shells == 1 && report.counts.sheets == 1);
    mesh_free(&mesh);
}

static void bad_text_is_refused_by_line(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"", "the file is empty"},
        {"a letter\n", "no triangles found"},
        {TRIANGLE "l 1 2\n", "only points or lines"},
        {TRIANGLE "f 1 2 3\ncstype bspline\nsurf 0 1 0 1 1 2 3 3\n",
         ":6: this is a free-form (NURBS) surface"},
        {TRIANGLE "f 1 2 3\ncall wheel.obj\n", ":5: `call` takes in another file"},
        {"v\u00a00 0 0\n", ":1: expected a space after v or f, found a no-break space"},
        {"solid\nendsolid\n", "no triangles found"},
        {"v 0 0 0\r\nv 0 nan 0\r\n", ":2: a coordinate is not a number"},
        {"v 0 1e999 0\n", ":1: the coordinate inf is beyond the limit"},
        {"v 0 1,250.5 0\n", ":1: expected a coordinate, found \"1,250.5\""},
        {"v 0 0.5 0\nv 0 1,250 0\n", ":2: some numbers have a decimal point, and some a comma"},
        {"v 0 0 0\nv 1,250 0 0\nv 0 500 0\nf 1 2 3\n", "a decimal comma or grouped thousands"},
        {"v 0 1\nv 0 0 0\n", ":1: expected a coordinate, but the line ends"},
        {TRIANGLE "f 1 2 4\n", ":4: the vertex index 4 is out of range"},
        {TRIANGLE "f 0 1 2\n", ":4: the vertex index 0 is out of range"},
        {TRIANGLE "f 1 2 -4\n", ":4: the vertex index -4 is out of range"},
        {TRIANGLE "f 1 2 99999999999999999999\n", "out of range"},
        {TRIANGLE "f 1 2 3x\n", ":4: expected a vertex index"},
        {TRIANGLE "f 1 2 3\nf 1 2", ":5: expected at least three vertex indices, but the file ends"},
        {"solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nendloop\n", ":5: expected vertex"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_unreadable(text_of(cases[i][0]), cases[i][1]);
    Text many = text_of(TRIANGLE "f");
    for (int i = 0; i < 5000; i++)
        text_append(&many, " 1");
    assert_unreadable(many, "limit of 4096 corners");
}

static void bad_binary_is_refused_by_place(void **state)
{
    (void)state;
    Text file = box_file(true);
    memset(&file.data[84 + 2 * 50 + 16], 0xff, 4);
    assert_unreadable(file, "triangle 3, at byte 184: a coordinate is not a number");
    file = box_file(true);
    memset(&file.data[80], 0xff, 4);
    assert_unreadable(file, "counts 4294967295 triangles, but the file's 684 bytes hold 12");
    file = box_file(true);
    file.data[80] = 11;
    assert_unreadable(file, "counts 11 triangles");
}

static void truncation_anywhere_is_told(void **state)
{
    (void)state;
    Text files[3] = {box_file(false), box_file(true), {0}};
    append_gzipped(&files[2], files[0].data, files[0].length);
    files[0].length -= (int64_t)strlen(" box\n");
    int whole_facets = 1; /* counted twice: before and after the line's end */
    for (int i = 0; i < COUNT_OF(files); i++) {
        for (int64_t length = 1; length < files[i].length; length++) {
            Text start = {0};
            text_append_bytes(&start, files[i].data, (size_t)length);
            if (i == 0 && length > 9 && strstr(start.data + length - 9, "endfacet"))
                assert_read(start, ++whole_facets / 2,
                            "there is no final endsolid, so the file may be truncated");
            else
                assert_unreadable(start, length > 5 ? "truncated" : "");
        }
        text_free(&files[i]);
    }
}

static void bad_gzip_is_refused(void **state)
{
    (void)state;
    Text plain = box_file(false), damaged = {0}, bomb = {0};
    append_gzipped(&damaged, plain.data, plain.length);
    damaged.data[damaged.length - 6] ^= 1;
    assert_unreadable(damaged, "the gzip data is damaged");
    text_free(&plain);
    text_append(&plain, "%*s", GZIP_FREE_BYTES + 1, "");
    append_gzipped(&bomb, plain.data, plain.length);
    assert_unreadable(bomb, "unpacks to more than 16777216 bytes");
    text_free(&plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stl_is_read_in_every_spelling),
        cmocka_unit_test(obj_is_read_in_every_spelling),
        cmocka_unit_test(quirks_of_ascii_stl_are_read),
        cmocka_unit_test(no_break_spaces_round_a_name_are_not_part_of_it),
        cmocka_unit_test(quirks_of_binary_stl_are_read),
        cmocka_unit_test(quirks_of_obj_are_read),
        cmocka_unit_test(joined_files_are_read_whole_or_refused),
        cmocka_unit_test(other_formats_are_named),
        cmocka_unit_test(every_name_of_a_group_or_object_picks),
        cmocka_unit_test(the_name_of_a_part_comes_before_other_names),
        cmocka_unit_test(faces_need_not_be_convex),
        cmocka_unit_test(part_names_become_valid_text),
        cmocka_unit_test(the_report_counts_what_is_wrong),
        cmocka_unit_test(bad_text_is_refused_by_line),
        cmocka_unit_test(bad_binary_is_refused_by_place),
        cmocka_unit_test(truncation_anywhere_is_told),
        cmocka_unit_test(bad_gzip_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
