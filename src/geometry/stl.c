/* STL. Stored normals are ignored, since exporters leave them zero, stale or NaN. */
#include <string.h>

#include "base/memory.h"
#include "base/sizes.h"
#include "geometry/read.h"

enum { COUNT_OFFSET = 80, HEADER_BYTES = 84, RECORD_BYTES = 50, POINT_BYTES = 12 };

static uint32_t little_endian(const char *bytes)
{
    uint32_t value = 0;
    for (int i = 3; i >= 0; i--)
        value = value << 8 | (unsigned char)bytes[i];
    return value;
}

static Vec3 binary_point(const char *bytes)
{
    Vec3 point;
    for (int axis = 0; axis < 3; axis++, bytes += sizeof(float)) {
        const uint32_t bits = little_endian(bytes);
        float value;
        memcpy(&value, &bits, sizeof value);
        point.v[axis] = (double)value;
    }
    return point;
}

/* "solid" proves nothing, for binary headers often start with it. But text has no bytes below a tab, and
 * the top byte of any count within the limit is one. */
bool stl_is_binary(const Text *contents)
{
    for (int64_t i = 0; i < size_min(contents->length, HEADER_BYTES + RECORD_BYTES); i++)
        if ((unsigned char)contents->data[i] < '\t')
            return true;
    return false;
}

static Status add_last_triangle(Mesh *mesh, Error *error)
{
    const int32_t end = (int32_t)mesh->vertex_count;
    return mesh_add_triangle(mesh, end - 3, end - 2, end - 1, error);
}

static Status parse_record(const char *record, Mesh *mesh, Error *error)
{
    for (size_t corner = 1; corner <= 3; corner++)
        TRY(mesh_add_vertex(mesh, binary_point(record + corner * POINT_BYTES), error));
    return add_last_triangle(mesh, error);
}

/* Spare bytes at the end are common and harmless, but whole spare records mean a wrong count. */
static Status check_count(int64_t count, int64_t length, Error *error)
{
    const int64_t room = (length - HEADER_BYTES) / RECORD_BYTES;
    if (count > room || (count < room && (length - HEADER_BYTES) % RECORD_BYTES == 0))
        return FAIL(error, STATUS_BAD_INPUT,
                    "byte %d: the header counts %" PRId64 " triangles, but the file's %" PRId64
                    " bytes hold %" PRId64 "; it is truncated, damaged or not a binary STL",
                    COUNT_OFFSET, count, length, room);
    if (count > MESH_MAX_TRIANGLES)
        return FAIL(error, STATUS_BAD_INPUT, "byte %d: %" PRId64 " triangles are over the limit of %d",
                    COUNT_OFFSET, count, MESH_MAX_TRIANGLES);
    return STATUS_OK;
}

Status stl_parse_binary(const Text *contents, Mesh *mesh, Error *error)
{
    if (contents->length < HEADER_BYTES)
        return FAIL(error, STATUS_BAD_INPUT,
                    "byte %" PRId64 ": the file ends within the header of a binary STL; it is truncated",
                    contents->length);
    const int64_t count = little_endian(contents->data + COUNT_OFFSET);
    TRY(check_count(count, contents->length, error));
    TRY(RESERVE(mesh->vertices, mesh->vertex_capacity, 3 * count, error));
    TRY(RESERVE(mesh->triangles, mesh->triangle_capacity, count, error));
    for (int64_t triangle = 0; triangle < count; triangle++) {
        const int64_t offset = HEADER_BYTES + triangle * RECORD_BYTES;
        const Status status = parse_record(contents->data + offset, mesh, error);
        if (status != STATUS_OK) {
            error_prefix(error, "triangle %" PRId64 ", at byte %" PRId64 ": ", triangle + 1, offset);
            return status;
        }
    }
    return STATUS_OK;
}

static Status expect(Scanner *scanner, const char *keyword, Error *error)
{
    const Word word = scanner_any_word(scanner);
    return word_is(word, keyword) ? STATUS_OK : scanner_unexpected(scanner, word, keyword, error);
}

static Status parse_facet(Scanner *scanner, Mesh *mesh, Error *error)
{
    enum { NORMAL_WORDS = 4 };
    Word word = scanner_any_word(scanner);
    for (int skipped = 0; skipped < NORMAL_WORDS && !word_is(word, "outer"); skipped++)
        word = scanner_any_word(scanner);
    if (!word_is(word, "outer"))
        return scanner_unexpected(scanner, word, "outer loop", error);
    TRY(expect(scanner, "loop", error));
    for (int corner = 0; corner < 3; corner++) {
        Vec3 vertex;
        TRY(expect(scanner, "vertex", error));
        TRY(scanner_point(scanner, &vertex, error));
        TRY(mesh_add_vertex(mesh, vertex, error));
    }
    TRY(expect(scanner, "endloop", error));
    TRY(expect(scanner, "endfacet", error));
    return add_last_triangle(mesh, error);
}

static Status parse_solid(Scanner *scanner, Mesh *mesh, Error *error)
{
    const Word name = scanner_rest(scanner);
    mesh_begin_part(mesh, name.start, name.length);
    Word word = scanner_any_word(scanner);
    for (; word_is(word, "facet"); word = scanner_any_word(scanner))
        TRY(parse_facet(scanner, mesh, error));
    if (!word_is(word, "endsolid") && !(word_is(word, "end") && word_is(scanner_word(scanner), "solid")))
        return scanner_unexpected(scanner, word, "facet or endsolid", error);
    scanner_rest(scanner);
    return STATUS_OK;
}

Status stl_parse_ascii(Scanner *scanner, Mesh *mesh, Error *error)
{
    for (Word word = scanner_any_word(scanner); word.length > 0; word = scanner_any_word(scanner)) {
        if (!word_is(word, "solid"))
            return scanner_unexpected(scanner, word, "solid", error);
        TRY(parse_solid(scanner, mesh, error));
    }
    return STATUS_OK;
}
