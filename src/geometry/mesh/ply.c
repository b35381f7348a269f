/* Reads PLY, in text or either byte order: the vertices, and faces or triangle strips.
 *
 * Assimp 5.2 misreads valid files without a word, such as any whose binary data begins with a line feed, and
 * makes up the rest of a truncated one. To catch that, every record must be read here anyway. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/sizes.h"
#include "geometry/mesh/read.h"
#include "geometry/mesh/triangulate.h"

enum { MOST_ELEMENTS = 32, MOST_PROPERTIES = 1024 };

typedef struct {
    const char *name, *sized_name;
    int bytes;
    enum { SIGNED, UNSIGNED, REAL } kind;
} Type;

static const Type types[] = {{"char", "int8", 1, SIGNED},   {"uchar", "uint8", 1, UNSIGNED},
                             {"short", "int16", 2, SIGNED}, {"ushort", "uint16", 2, UNSIGNED},
                             {"int", "int32", 4, SIGNED},   {"uint", "uint32", 4, UNSIGNED},
                             {"int64", "int64", 8, SIGNED}, {"uint64", "uint64", 8, UNSIGNED},
                             {"float", "float32", 4, REAL}, {"double", "float64", 8, REAL}};

/* The first three are the axes. */
typedef enum { ROLE_X, ROLE_Y, ROLE_Z, ROLE_FACE, ROLE_STRIPS, ROLE_NONE } Role;

typedef struct {
    const Type *type, *length_type; /* the second only for a list */
    Role role;
} Property;

typedef struct {
    Word name;
    int64_t count;
    const Property *first, *end;
} Element;

typedef struct {
    Scanner scanner; /* its position serves binary data too */
    enum { NO_FORMAT, ASCII, LITTLE_ENDIAN_BINARY, BIG_ENDIAN_BINARY } format;
    Element elements[MOST_ELEMENTS];
    Property properties[MOST_PROPERTIES];
    int element_count, property_count;
    int64_t without_area;
    Mesh *mesh;
    Error *error;
} Parser;

bool ply_has_signature(Scanner scanner)
{
    return word_is(scanner_any_word(&scanner), "ply") && scanner_word(&scanner).length == 0;
}

static Status parse_format(Parser *parser)
{
    const Word word = scanner_word(&parser->scanner);
    parser->format = word_is(word, "ascii")                  ? ASCII
                     : word_is(word, "binary_little_endian") ? LITTLE_ENDIAN_BINARY
                     : word_is(word, "binary_big_endian")    ? BIG_ENDIAN_BINARY
                                                             : NO_FORMAT;
    return parser->format != NO_FORMAT
               ? STATUS_OK
               : scanner_unexpected(&parser->scanner, word, "a format of PLY", parser->error);
}

static Status parse_element(Parser *parser)
{
    if (parser->element_count == MOST_ELEMENTS)
        return FAIL(parser->error, STATUS_BAD_INPUT, "more than the limit of %d elements", MOST_ELEMENTS);
    const Word name = scanner_word(&parser->scanner), digits = scanner_word(&parser->scanner);
    char *end;
    const int64_t count = strtoll(digits.start, &end, 10);
    if (digits.length == 0 || end != digits.start + digits.length || count < 0)
        return scanner_unexpected(&parser->scanner, digits, "a count", parser->error);
    const int most = word_is(name, "face") ? MESH_MAX_TRIANGLES : MESH_MAX_VERTICES;
    if (count > most)
        return FAIL(parser->error, STATUS_BAD_INPUT, "the count %" PRId64 " is over the limit of %d", count,
                    most);
    const Property *next = parser->properties + parser->property_count;
    parser->elements[parser->element_count++] = (Element){name, count, next, next};
    return STATUS_OK;
}

static Status parse_type(Parser *parser, Word word, const Type **type)
{
    for (*type = types; *type < types + COUNT_OF(types); ++*type)
        if (word_is(word, (*type)->name) || word_is(word, (*type)->sized_name))
            return STATUS_OK;
    return scanner_unexpected(&parser->scanner, word, "a type of number", parser->error);
}

static Role role_of(Word element, Word name, bool is_list)
{
    if (!is_list && word_is(element, "vertex"))
        return word_is(name, "x")   ? ROLE_X
               : word_is(name, "y") ? ROLE_Y
               : word_is(name, "z") ? ROLE_Z
                                    : ROLE_NONE;
    if (is_list && (word_is(name, "vertex_indices") || word_is(name, "vertex_index")))
        return word_is(element, "face") ? ROLE_FACE : word_is(element, "tristrips") ? ROLE_STRIPS : ROLE_NONE;
    return ROLE_NONE;
}

static Status parse_property(Parser *parser)
{
    if (parser->property_count == MOST_PROPERTIES)
        return FAIL(parser->error, STATUS_BAD_INPUT, "more than the limit of %d properties", MOST_PROPERTIES);
    Element *element = &parser->elements[parser->element_count - 1];
    Property *property = &parser->properties[parser->property_count++];
    element->end = property + 1;
    Word word = scanner_word(&parser->scanner);
    const bool is_list = word_is(word, "list");
    if (is_list) {
        TRY(parse_type(parser, scanner_word(&parser->scanner), &property->length_type));
        word = scanner_word(&parser->scanner);
    }
    property->role = role_of(element->name, scanner_word(&parser->scanner), is_list);
    return parse_type(parser, word, &property->type);
}

/* A no-break space before or after a keyword would make its line pass for a remark. */
static bool hides_keyword(Word word)
{
    static const char *const keywords[] = {"format", "element", "property", "end_header"};
    bool has_keyword = false;
    for (int i = 0; i < COUNT_OF(keywords); i++)
        has_keyword |= memmem(word.start, word.length, keywords[i], strlen(keywords[i])) != NULL;
    return has_keyword && word_has_no_break_space(word) && !word_starts_with(word, "comment");
}

/* Exporters put remarks there without the word `comment`, so any other line is one. */
static Status parse_header(Parser *parser)
{
    Scanner *scanner = &parser->scanner;
    Word word = scanner_any_word(scanner);
    for (; word.length > 0 && !word_is(word, "end_header"); word = scanner_any_word(scanner)) {
        if (word_is(word, "format"))
            TRY(parse_format(parser));
        else if (word_is(word, "element"))
            TRY(parse_element(parser));
        else if (word_is(word, "property") && parser->element_count > 0)
            TRY(parse_property(parser));
        else if (hides_keyword(word))
            return scanner_unexpected(scanner, word, "a keyword", parser->error);
        scanner_pass_comment(scanner, word);
    }
    if (word.length == 0 || parser->format == NO_FORMAT)
        return scanner_unexpected(scanner, word, word.length ? "a format" : "end_header", parser->error);
    return STATUS_OK;
}

/* Binary data may begin with a byte that looks like a line's end, so just one end is passed, of the kind that
 * the first line has. */
static void pass_end_of_header(Parser *parser, const char *file)
{
    Scanner *scanner = &parser->scanner;
    const bool has_pairs = strncmp(file + strcspn(file, "\r\n"), "\r\n", 2) == 0;
    scanner->at += strspn(scanner->at, " \t");
    scanner->at += size_min(has_pairs && *scanner->at == '\r' ? 2 : 1, scanner->end - scanner->at);
}

static double decode(const Type *type, uint64_t bits)
{
    const union {
        uint64_t bits;
        double number;
    } wide = {bits};
    const union {
        uint32_t bits;
        float number;
    } narrow = {(uint32_t)bits};
    const uint64_t sign = type->kind == SIGNED ? UINT64_C(1) << (8 * type->bytes - 1) : 0;
    return type->kind != REAL ? (double)(int64_t)((bits ^ sign) - sign)
           : type->bytes == 8 ? wide.number
                              : (double)narrow.number;
}

static Status read_number(Parser *parser, const Type *type, double *number)
{
    Scanner *scanner = &parser->scanner;
    if (parser->format == ASCII)
        return scanner_number(scanner, "a number", number, parser->error);
    if (scanner->end - scanner->at < type->bytes)
        return FAIL(parser->error, STATUS_BAD_INPUT, "the file ends; it is truncated");
    uint64_t bits = 0;
    for (int i = 0; i < type->bytes; i++)
        bits = bits << 8 |
               (unsigned char)scanner->at[parser->format == BIG_ENDIAN_BINARY ? i : type->bytes - 1 - i];
    scanner->at += type->bytes;
    *number = decode(type, bits);
    return STATUS_OK;
}

static Status read_whole(Parser *parser, const Type *type, const char *what, int least, int64_t most,
                         int32_t *whole)
{
    double number = 0;
    TRY(read_number(parser, type, &number));
    if (!(number >= least && number <= (double)most && number == floor(number)))
        return FAIL(parser->error, STATUS_BAD_INPUT, "%s is %.10g, and must be from %d to %" PRId64, what,
                    number, least, most);
    *whole = (int32_t)number;
    return STATUS_OK;
}

static Status read_face(Parser *parser, const Property *list)
{
    int32_t count = 0, corners[FACE_MAX_CORNERS];
    TRY(read_whole(parser, list->length_type, "its count of corners", 0, FACE_MAX_CORNERS, &count));
    for (int i = 0; i < count; i++)
        TRY(read_whole(parser, list->type, "a vertex index", 0, parser->mesh->vertex_count - 1, &corners[i]));
    parser->without_area += count < 3;
    return count < 3 ? STATUS_OK : triangulate_add_face(parser->mesh, corners, count, parser->error);
}

/* An index of -1 begins another strip. Every second triangle of a strip runs backwards. */
static Status read_strips(Parser *parser, const Property *list)
{
    int32_t count = 0, a = -1, b = -1, c = -1;
    TRY(read_whole(parser, list->length_type, "its length", 0, INT32_MAX, &count));
    for (bool is_odd = false; count > 0; count--, a = b, b = c, is_odd = c >= 0 && !is_odd) {
        TRY(read_whole(parser, list->type, "a vertex index", -1, parser->mesh->vertex_count - 1, &c));
        if (a >= 0 && b >= 0 && c >= 0 && a != b && b != c && c != a)
            TRY(mesh_add_triangle(parser->mesh, is_odd ? b : a, is_odd ? a : b, c, parser->error));
    }
    return STATUS_OK;
}

/* Its numbers may be anything, such as the NaN of a normal as Windows prints it. */
static Status pass_property(Parser *parser, const Property *property)
{
    int32_t count = 1;
    double unused;
    if (property->length_type)
        TRY(read_whole(parser, property->length_type, "a list's length", 0, INT32_MAX, &count));
    for (; count > 0; count--)
        if (parser->format != ASCII || scanner_word(&parser->scanner).length == 0)
            TRY(read_number(parser, property->type, &unused));
    return STATUS_OK;
}

static Status read_record(Parser *parser, const Element *element)
{
    Scanner *scanner = &parser->scanner;
    if (parser->format == ASCII)
        scanner->at = scanner_any_word(scanner).start;
    Vec3 vertex = {{0}};
    bool is_vertex = false;
    for (const Property *property = element->first; property < element->end; property++) {
        is_vertex |= property->role <= ROLE_Z;
        TRY(property->role <= ROLE_Z        ? read_number(parser, property->type, &vertex.v[property->role])
            : property->role == ROLE_FACE   ? read_face(parser, property)
            : property->role == ROLE_STRIPS ? read_strips(parser, property)
                                            : pass_property(parser, property));
    }
    if (parser->format == ASCII && scanner_word(scanner).length > 0)
        return FAIL(parser->error, STATUS_BAD_INPUT, "the line has more numbers than the header gives it");
    return is_vertex ? mesh_add_vertex(parser->mesh, vertex, parser->error) : STATUS_OK;
}

static Status read_element(Parser *parser, const Element *element)
{
    unsigned roles = 0;
    for (const Property *property = element->first; property < element->end; property++)
        roles |= 1U << property->role;
    if (word_is(element->name, "vertex") && (~roles & (1U << ROLE_X | 1U << ROLE_Y | 1U << ROLE_Z)))
        return FAIL(parser->error, STATUS_BAD_INPUT, "the header does not give the vertices an x, y and z");
    if (word_is(element->name, "edge"))
        parser->without_area += element->count;
    for (int64_t i = 0; roles && i < element->count; i++) {
        const Status status = read_record(parser, element);
        if (status != STATUS_OK) {
            error_prefix(parser->error, "%.*s %" PRId64 " of %" PRId64 ": ",
                         (int)size_min((int64_t)element->name.length, 40), element->name.start, i + 1,
                         element->count);
            return status;
        }
    }
    return STATUS_OK;
}

static Status read_elements(Parser *parser)
{
    const Scanner *scanner = &parser->scanner;
    for (int i = 0; i < parser->element_count; i++)
        TRY(read_element(parser, &parser->elements[i]));
    const int64_t left = scanner->end - scanner->at;
    if (!is_padding(scanner->at, left))
        return FAIL(parser->error, STATUS_BAD_INPUT,
                    "%" PRId64
                    " bytes follow all that the header counts; if files were joined, give each as a body",
                    left);
    if (parser->without_area > 0)
        text_append(mesh_next_remark(parser->mesh), MESH_WITHOUT_AREA " (%" PRId64 ")", parser->without_area);
    return scanner_check_commas(scanner, parser->error);
}

Status ply_parse(const Text *contents, Mesh *mesh, int64_t *line, Error *error)
{
    Parser parser = {.scanner = scanner_start(contents), .mesh = mesh, .error = error};
    Status status = parse_header(&parser);
    const bool is_binary = status == STATUS_OK && parser.format != ASCII;
    if (is_binary)
        pass_end_of_header(&parser, contents->data);
    if (status == STATUS_OK)
        status = read_elements(&parser);
    *line = is_binary ? 0 : parser.scanner.line;
    return status;
}
