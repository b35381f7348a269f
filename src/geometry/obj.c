/* Wavefront OBJ: vertices, faces, and the names of groups and objects. Other statements are ignored. */
#include <inttypes.h>
#include <stdlib.h>

#include "geometry/ears.h"
#include "geometry/read.h"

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

static Status parse_face(Scanner *scanner, Mesh *mesh, Error *error)
{
    int32_t corners[FACE_MAX_CORNERS];
    int count = 0;
    Word word = scanner_word(scanner);
    for (; word.length > 0 && word.start[0] != '#'; word = scanner_word(scanner)) {
        if (count == FACE_MAX_CORNERS)
            return FAIL(error, STATUS_BAD_INPUT, "a face has more than the limit of %d corners", count);
        TRY(parse_corner(scanner, word, mesh, &corners[count++], error));
    }
    if (count < 3)
        return scanner_unexpected(scanner, word, "at least three vertex indices", error);
    return ears_add_face(mesh, corners, count, error);
}

Status obj_parse(Scanner *scanner, Mesh *mesh, Error *error)
{
    for (Word word = scanner_any_word(scanner); word.length > 0; word = scanner_any_word(scanner)) {
        if (word_is(word, "v")) {
            Vec3 vertex;
            TRY(scanner_point(scanner, &vertex, error));
            TRY(mesh_add_vertex(mesh, vertex, error));
        } else if (word_is(word, "f")) {
            TRY(parse_face(scanner, mesh, error));
        }
        const Word rest = scanner_rest(scanner);
        if (word_is(word, "g") || word_is(word, "o"))
            mesh_begin_part(mesh, rest.start, rest.length);
    }
    return STATUS_OK;
}
