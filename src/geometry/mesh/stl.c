/* Reads binary and ASCII STL. Stored normals are ignored, since exporters leave them zero, stale or NaN. */
#include <string.h>

#include "base/memory.h"
#include "base/sizes.h"
#include "geometry/mesh/read.h"
#include "geometry/mesh/triangulate.h"

enum { COUNT_OFFSET = 80, HEADER_BYTES = 84, RECORD_BYTES = 50, NORMAL_BYTES = 12 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a binary STL's numbers are read as they lie");

static int64_t count_in_header(const char *header)
{
    uint32_t count;
    memcpy(&count, header + COUNT_OFFSET, sizeof count);
    return count;
}

/* Text has no bytes below a tab. */
static bool has_binary_bytes(const char *bytes, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        if ((unsigned char)bytes[i] < '\t')
            return true;
    return false;
}

/* How many bytes a binary STL takes by its own count, or 0 if there are not that many. */
static int64_t counted_length(const char *start, int64_t length)
{
    if (length < HEADER_BYTES)
        return 0;
    const int64_t counted = HEADER_BYTES + RECORD_BYTES * count_in_header(start);
    return counted <= length ? counted : 0;
}

bool stl_fills(const Text *contents)
{
    const int64_t counted = counted_length(contents->data, contents->length);
    return counted > HEADER_BYTES && contents->length - counted < RECORD_BYTES;
}

/* Whether a line that starts before `limit` is a facet of STL or a vertex of OBJ. */
static bool has_line_of_mesh(Scanner scanner, const char *limit)
{
    for (; scanner.at < limit; scanner_rest(&scanner)) {
        const Word word = scanner_any_word(&scanner);
        Vec3 point;
        Error unused;
        if (word_is(word, "facet") ||
            (word_is(word, "v") && scanner_point(&scanner, &point, &unused) == STATUS_OK))
            return true;
    }
    return false;
}

/* "solid" proves nothing, for binary headers often start with it. The top byte of any count within the limit
 * is below a tab, but so are the zeros with which some exporters pad a name in text. */
bool stl_is_binary(const Text *contents)
{
    return counted_length(contents->data, contents->length) > HEADER_BYTES ||
           (has_binary_bytes(contents->data, size_min(contents->length, HEADER_BYTES + RECORD_BYTES)) &&
            !has_line_of_mesh(scanner_start(contents), contents->data + size_min(contents->length, 1 << 16)));
}

static Status parse_record(const char *record, Mesh *mesh, Error *error)
{
    float corners[3][3];
    memcpy(corners, record + NORMAL_BYTES, sizeof corners);
    for (int corner = 0; corner < 3; corner++)
        TRY(mesh_add_vertex(mesh, vec3_of_floats(corners[corner]), error));
    const int32_t end = (int32_t)mesh->vertex_count;
    return mesh_add_triangle(mesh, end - 3, end - 2, end - 1, error);
}

/* Reads the records after the header at byte `start`. */
static Status parse_records(const Text *contents, int64_t start, int64_t count, Mesh *mesh, Error *error)
{
    if (mesh->triangle_count + count > MESH_MAX_TRIANGLES)
        return FAIL(error, STATUS_BAD_INPUT,
                    "byte %" PRId64 ": %" PRId64 " triangles are over the limit of %d", start + COUNT_OFFSET,
                    mesh->triangle_count + count, MESH_MAX_TRIANGLES);
    TRY(RESERVE(mesh->vertices, mesh->vertex_capacity, mesh->vertex_count + 3 * count, error));
    TRY(RESERVE(mesh->triangles, mesh->triangle_capacity, mesh->triangle_count + count, error));
    for (int64_t triangle = 0; triangle < count; triangle++) {
        const int64_t offset = start + HEADER_BYTES + triangle * RECORD_BYTES;
        const Status status = parse_record(contents->data + offset, mesh, error);
        if (status != STATUS_OK) {
            error_prefix(error, "triangle %" PRId64 ", at byte %" PRId64 ": ", mesh->triangle_count + 1,
                         offset);
            return status;
        }
    }
    return STATUS_OK;
}

/* Whether the bytes from `start` on cannot hold a triangle: they are too few, or padding, or other text. */
static bool is_trailer(const Text *contents, int64_t start)
{
    Scanner scanner = scanner_start(contents);
    scanner.at += start;
    int64_t length = contents->length - start;
    if (length < RECORD_BYTES)
        return true;
    while (length > 0 && is_padding(scanner.at + length - 1, 1))
        length--;
    return !has_binary_bytes(scanner.at, length) && !has_line_of_mesh(scanner, scanner.at + length);
}

/* Where the binary STLs end that follow each other from the file's start, as `cat` joins them. Any zeros
 * would pass for an empty one, so that counts only before another, or at the very end. */
static int64_t end_of_joined(const Text *contents)
{
    int64_t end = 0;
    for (int64_t at = 0, counted;
         (counted = counted_length(contents->data + at, contents->length - at)) > 0;) {
        at += counted;
        if (counted > HEADER_BYTES || at == contents->length)
            end = at;
        if (end == at && is_trailer(contents, end))
            break;
    }
    return end;
}

static Status refuse_count(const Text *contents, int64_t end, Error *error)
{
    const int64_t count = count_in_header(contents->data), bytes = contents->length - HEADER_BYTES;
    if (count == 0 || end == 0 || bytes % RECORD_BYTES == 0)
        return FAIL(error, STATUS_BAD_INPUT,
                    "byte %d: the header counts %" PRId64 " triangles, but the file's %" PRId64
                    " bytes hold %" PRId64 "; it is truncated, damaged or not a binary STL",
                    COUNT_OFFSET, count, contents->length, bytes / RECORD_BYTES);
    return FAIL(
        error, STATUS_BAD_INPUT,
        "byte %" PRId64 ": the counted triangles end, and the %" PRId64
        " bytes that follow are no whole binary STL; the count is wrong, or a file that was joined on is "
        "truncated or of another format",
        end, contents->length - end);
}

Status stl_parse_binary(const Text *contents, Mesh *mesh, Error *error)
{
    if (contents->length < HEADER_BYTES)
        return FAIL(error, STATUS_BAD_INPUT,
                    "byte %" PRId64 ": the file ends within the header of a binary STL; it is truncated",
                    contents->length);
    /* An exporter that writes to a stream cannot go back to fill in the count. */
    const int64_t bytes = contents->length - HEADER_BYTES, spare = bytes % RECORD_BYTES;
    if (count_in_header(contents->data) == 0 && spare <= 2 &&
        strspn(contents->data + contents->length - spare, "\r\n") == (size_t)spare &&
        !is_padding(contents->data + HEADER_BYTES, bytes))
        return parse_records(contents, 0, bytes / RECORD_BYTES, mesh, error);
    const int64_t end = end_of_joined(contents);
    if (end == 0 || !is_trailer(contents, end))
        return refuse_count(contents, end, error);
    for (int64_t start = 0; start < end; start += counted_length(contents->data + start, end - start))
        TRY(parse_records(contents, start, count_in_header(contents->data + start), mesh, error));
    if (!is_padding(contents->data + end, contents->length - end))
        text_append(mesh_next_remark(mesh), "ignored the %" PRId64 " bytes after the last triangle",
                    contents->length - end);
    return STATUS_OK;
}

/* Passes comments, and the colours that ANSA writes. */
static Word next_keyword(Scanner *scanner)
{
    Word word = scanner_any_word(scanner);
    for (; word_starts_with(word, "#") || word_is(word, "color"); word = scanner_any_word(scanner))
        scanner_pass_comment(scanner, word);
    return word;
}

bool stl_is_ascii(Scanner scanner)
{
    const Word word = next_keyword(&scanner);
    return word_starts_with(word, "solid") || word_is(word, "facet");
}

/* Takes "endloop" and "end loop" alike. `word` is the one that the scanner has just passed. */
static bool is_phrase(Scanner *scanner, Word word, const char *first, const char *second)
{
    if (!word_starts_with(word, first))
        return false;
    Scanner ahead = *scanner;
    const Word rest = {word.start + strlen(first), word.length - strlen(first)};
    if (!word_is(rest.length ? rest : scanner_any_word(&ahead), second))
        return false;
    *scanner = ahead;
    return true;
}

static Status parse_facet(Scanner *scanner, Mesh *mesh, Error *error)
{
    enum { NORMAL_WORDS = 4 };
    Word word = next_keyword(scanner);
    for (int skipped = 0; !is_phrase(scanner, word, "outer", "loop"); skipped++, word = next_keyword(scanner))
        if (skipped > NORMAL_WORDS)
            return scanner_unexpected(scanner, word, "outer loop", error);
    int32_t corners[FACE_MAX_CORNERS];
    int count = 0;
    for (word = next_keyword(scanner); word_is(word, "vertex") && count < FACE_MAX_CORNERS;
         word = next_keyword(scanner)) {
        Vec3 vertex;
        corners[count++] = (int32_t)mesh->vertex_count;
        TRY(scanner_point(scanner, &vertex, error));
        TRY(mesh_add_vertex(mesh, vertex, error));
    }
    if (count < 3)
        return scanner_unexpected(scanner, word, "vertex", error);
    if (!is_phrase(scanner, word, "end", "loop"))
        return scanner_unexpected(scanner, word, "endloop", error);
    word = next_keyword(scanner);
    if (!is_phrase(scanner, word, "end", "facet"))
        return scanner_unexpected(scanner, word, "endfacet", error);
    return triangulate_add_face(mesh, corners, count, error);
}

/* A name is the rest of its line, unless a facet or a binary STL follows without a line end. */
static Status scan_name(Scanner *scanner, Word *name, Error *error)
{
    Scanner words = *scanner;
    *name = scanner_rest(scanner);
    Word before = scanner_word(&words);
    for (Word word; before.length > 0 && words.at < scanner->at; before = word) {
        word = scanner_word(&words);
        if (word_is(before, "facet") && word_is(word, "normal")) {
            scanner->at = before.start;
            name->length = (size_t)(before.start - name->start);
            while (name->length > 0 && is_padding(name->start + name->length - 1, 1))
                name->length--;
            break;
        }
    }
    if (name->length > HEADER_BYTES && has_binary_bytes(name->start, (int64_t)name->length))
        return FAIL(error, STATUS_BAD_INPUT,
                    "binary data follows the text; if files were joined, give each as a body");
    return STATUS_OK;
}

Status stl_parse_ascii(Scanner *scanner, Mesh *mesh, Error *error)
{
    enum { ENDED, BEGUN, AFTER_FACET } solid = ENDED;
    for (Word name, word = next_keyword(scanner); word.length > 0; word = next_keyword(scanner)) {
        if (word_is(word, "facet")) {
            TRY(parse_facet(scanner, mesh, error));
            solid = AFTER_FACET;
        } else if (word_starts_with(word, "solid")) {
            scanner->at = word.start + strlen("solid");
            TRY(scan_name(scanner, &name, error));
            mesh_begin_part(mesh, name.start, name.length);
            solid = BEGUN;
        } else if (word_starts_with(word, "endsolid") || is_phrase(scanner, word, "end", "solid")) {
            TRY(scan_name(scanner, &name, error));
            mesh_begin_part(mesh, "", 0);
            solid = ENDED;
        } else {
            return scanner_unexpected(scanner, word, solid == ENDED ? "solid" : "facet or endsolid", error);
        }
    }
    if (solid == BEGUN)
        return scanner_unexpected(scanner, (Word){0}, "facet or endsolid", error);
    if (solid == AFTER_FACET)
        text_append(mesh_next_remark(mesh), "there is no final endsolid, so the file may be truncated");
    return STATUS_OK;
}
