/* Wavefront OBJ: vertices, faces, and the names of groups and objects. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/sizes.h"
#include "geometry/mesh/read.h"
#include "geometry/mesh/triangulate.h"

typedef enum { GROUP, OBJECT } NameKind;

typedef struct {
    int64_t count, first_line;
} LineCount;

typedef struct {
    Scanner *scanner;
    Mesh *mesh;
    Error *error;

    int64_t names[2]; /* the lists in force, by kind; the list at 0 is empty */
    bool is_fresh[2]; /* no face has followed its line */
    NameKind inner;   /* which lies within the other: Rhino puts objects in groups, others the reverse */

    /* The latest run of vertices, and the range of those that faces have used since. */
    int64_t run_start, least_used, most_used, first_face_line;

    LineCount without_area, unknown;
} Parser;

/* Statements that add no surface. */
static const char *const ignored[] = {
    "vt",    "vn",       "vp",       "s",          "usemtl",    "mtllib", "mg",  "usemap", "maplib", "lod",
    "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "cstype", "deg", "bmat",   "step",   "curv2",
    "parm",  "trim",     "hole",     "scrv",       "sp",        "end",    "con", "ctech",  "stech"};

static void count_line(const Parser *parser, LineCount *lines)
{
    if (lines->count++ == 0)
        lines->first_line = parser->scanner->line;
}

/* "vertex/texture/normal", counted from 1, or backwards from the latest vertex if negative. */
static Status parse_corner(const Scanner *scanner, Word word, const Mesh *mesh, int32_t *vertex, Error *error)
{
    char *end;
    const int64_t index = strtoll(word.start, &end, 10);
    if (end == word.start || (end != word.start + word.length && *end != '/'))
        return scanner_unexpected(scanner, word, "a vertex index", error);
    if (index == 0 || index > mesh->vertex_count || index < -mesh->vertex_count)
        return FAIL(error, STATUS_BAD_INPUT,
                    "the vertex index %" PRId64 " is out of range; %" PRId64 " vertices come before it",
                    index, mesh->vertex_count);
    *vertex = (int32_t)(index > 0 ? index - 1 : mesh->vertex_count + index);
    return STATUS_OK;
}

static Status extend_span(Parser *parser, int64_t triangle_count)
{
    Mesh *mesh = parser->mesh;
    if (mesh->span_count == 0 || parser->is_fresh[GROUP] || parser->is_fresh[OBJECT]) {
        TRY(RESERVE(mesh->spans, mesh->span_capacity, mesh->span_count + 1, parser->error));
        mesh->spans[mesh->span_count++] = (Span){parser->names[GROUP], parser->names[OBJECT], 0};
    }
    mesh->spans[mesh->span_count - 1].triangle_count += triangle_count;
    parser->is_fresh[GROUP] = parser->is_fresh[OBJECT] = false;
    return STATUS_OK;
}

static void note_use(Parser *parser, int64_t vertex)
{
    if (!parser->first_face_line) {
        parser->first_face_line = parser->scanner->line;
        parser->least_used = parser->most_used = vertex;
    }
    parser->least_used = size_min(parser->least_used, vertex);
    parser->most_used = size_max(parser->most_used, vertex);
}

static Status parse_face(Parser *parser)
{
    Scanner *scanner = parser->scanner;
    int32_t corners[FACE_MAX_CORNERS];
    int count = 0;
    Word word = scanner_word(scanner);
    for (; word.length > 0 && word.start[0] != '#'; word = scanner_word(scanner)) {
        if (count == FACE_MAX_CORNERS)
            return FAIL(parser->error, STATUS_BAD_INPUT, "a face has more than the limit of %d corners",
                        count);
        corners[count] = 0;
        TRY(parse_corner(scanner, word, parser->mesh, &corners[count], parser->error));
        note_use(parser, corners[count++]);
    }
    if (count < 3 && scanner->at == scanner->end)
        return scanner_unexpected(scanner, word, "at least three vertex indices", parser->error);
    if (count < 3) {
        count_line(parser, &parser->without_area);
        return STATUS_OK;
    }
    TRY(triangulate_add_face(parser->mesh, corners, count, parser->error));
    return extend_span(parser, count - 2);
}

/* The faces of a file that was joined on would take the first file's vertices in place of their own. */
static Status end_run_of_vertices(Parser *parser)
{
    const int64_t count = parser->mesh->vertex_count - parser->run_start;
    if (parser->first_face_line && parser->run_start > 0 && parser->least_used == 0 &&
        parser->most_used == count - 1) {
        parser->scanner->line = parser->first_face_line;
        return FAIL(parser->error, STATUS_BAD_INPUT,
                    "the faces from here on count their vertices from 1 again, as when OBJ files are joined; "
                    "give each file as a body");
    }
    parser->run_start = parser->mesh->vertex_count;
    parser->first_face_line = 0;
    return STATUS_OK;
}

static Status parse_vertex(Parser *parser)
{
    if (parser->first_face_line)
        TRY(end_run_of_vertices(parser));
    Vec3 vertex;
    TRY(scanner_point(parser->scanner, &vertex, parser->error));
    return mesh_add_vertex(parser->mesh, vertex, parser->error);
}

/* By the format each word names a group. Some exporters mean one name with spaces, so that counts too. */
static Status add_words(Parser *parser, Word line, int *count)
{
    const char *end = line.start + line.length;
    Scanner words = {.at = line.start, .end = parser->scanner->end};
    for (Word word = scanner_word(&words); word.length > 0 && word.start < end && word.start[0] != '#';
         word = scanner_word(&words)) {
        if (++*count > MESH_MAX_GROUPS)
            return FAIL(parser->error, STATUS_BAD_INPUT, "a line names more than the limit of %d groups",
                        MESH_MAX_GROUPS);
        mesh_add_other_name(parser->mesh, word.start, word.length);
    }
    return STATUS_OK;
}

static Status parse_names(Parser *parser, NameKind kind)
{
    const NameKind other = kind == GROUP ? OBJECT : GROUP;
    if (parser->is_fresh[other])
        parser->inner = kind;
    else if (parser->inner == other)
        parser->names[other] = 0;
    parser->is_fresh[kind] = true;
    parser->names[kind] = parser->mesh->other_names.length;

    Word line = scanner_rest(parser->scanner);
    mesh_begin_part(parser->mesh, line.start, line.length);
    if (line.length > 0)
        mesh_add_other_name(parser->mesh, line.start, line.length);
    int count = 0;
    for (bool more = kind == GROUP; more;) {
        TRY(add_words(parser, line, &count));
        more = scanner_continues(parser->scanner, line);
        line = scanner_rest(parser->scanner);
    }
    mesh_add_other_name(parser->mesh, "", 0);
    return STATUS_OK;
}

static Status check_other_statement(Parser *parser, Word word)
{
    for (int i = 0; i < COUNT_OF(ignored); i++)
        if (word_is(word, ignored[i]))
            return STATUS_OK;
    if (word_is(word, "surf") || word_is(word, "bsp") || word_is(word, "bzp") || word_is(word, "cdp"))
        return FAIL(parser->error, STATUS_BAD_INPUT,
                    "this is a free-form (NURBS) surface, and only polygons are read; export everything as a "
                    "polygon mesh");
    if (word_is(word, "call"))
        return FAIL(parser->error, STATUS_BAD_INPUT,
                    "`call` takes in another file, which is not read; give that file as a body");
    if (word_is(word, "facet"))
        return FAIL(
            parser->error, STATUS_BAD_INPUT,
            "this is a facet of STL, but the file does not begin with solid; remove what comes before that");
    /* A vertex that was passed over would shift the indices of all after it. */
    if ((word_starts_with(word, "v") || word_starts_with(word, "f")) &&
        !isalpha((unsigned char)word.start[1]))
        return scanner_unexpected(parser->scanner, word, "a space after v or f", parser->error);
    const bool is_line = word_is(word, "l") || word_is(word, "p") || word_is(word, "curv");
    count_line(parser, is_line ? &parser->without_area : &parser->unknown);
    return STATUS_OK;
}

static Status parse_statement(Parser *parser, Word word)
{
    if (word_is(word, "v"))
        return parse_vertex(parser);
    if (word_is(word, "f") || word_is(word, "fo"))
        return parse_face(parser);
    if (word_is(word, "g") || word_is(word, "o"))
        return parse_names(parser, word_is(word, "g") ? GROUP : OBJECT);
    if (word.start[0] == '#') {
        scanner_pass_comment(parser->scanner, word);
        return STATUS_OK;
    }
    TRY(check_other_statement(parser, word));
    while (scanner_continues(parser->scanner, scanner_rest(parser->scanner)))
        continue;
    return STATUS_OK;
}

static void remark_on(Mesh *mesh, LineCount lines, const char *what)
{
    if (lines.count > 0)
        text_append(mesh_next_remark(mesh), "%s (%" PRId64 ", from line %" PRId64 ")", what, lines.count,
                    lines.first_line);
}

Status obj_parse(Scanner *scanner, Mesh *mesh, Error *error)
{
    Parser parser = {.scanner = scanner, .mesh = mesh, .error = error, .inner = GROUP};
    mesh_add_other_name(mesh, "", 0);
    for (Word word = scanner_any_word(scanner); word.length > 0; word = scanner_any_word(scanner)) {
        TRY(parse_statement(&parser, word));
        scanner_rest(scanner);
    }
    TRY(end_run_of_vertices(&parser));
    remark_on(mesh, parser.without_area, MESH_WITHOUT_AREA);
    remark_on(mesh, parser.unknown, "left out statements that are not OBJ");
    return text_check(&mesh->other_names, error);
}
