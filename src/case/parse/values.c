/* Parses numbers, vectors, words and paths, with messages for common mistakes. */
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/duration.h"
#include "base/memory.h"
#include "case/parse/read.h"
#include "case/scalars.h"
#include "case/yaml/names.h"

static Status expect_scalar(const Node *node, const char *wanted, Error *error)
{
    if (node->kind == NODE_SCALAR)
        return STATUS_OK;
    const char *found = node->kind == NODE_EMPTY ? "nothing" : node->kind == NODE_LIST ? "a list" : "a map";
    return REFUSE(error, node, "expected %s, but found %s", wanted, found);
}

static Status refuse_text(const Node *node, const char *rest, Error *error)
{
    if (rest[0] == ',' && strspn(rest + 1, "0123456789") > 0)
        return REFUSE(error, node, "'%.80s' has a decimal comma; write a point, and do not group thousands",
                      node->text);
    if (rest > node->text && strchr(rest, '%'))
        return REFUSE(error, node, "'%.80s' is a percentage; write a share, such as 0.01 for 1%%",
                      node->text);
    if (rest > node->text && rest[0])
        return REFUSE(error, node,
                      "'%.80s' is not a plain number; "
                      "leave out units, since values are in SI units and degrees",
                      node->text);
    return REFUSE(error, node, "'%.80s' is not a finite decimal number", node->text);
}

static Status read_number(const Key *key, const Node *node, double *number, Error *error)
{
    TRY(expect_scalar(node, "a number", error));
    char *rest;
    *number = strtod(node->text, &rest);
    /* strtod() alone would also take "nan", "inf" and hexadecimal. */
    if (rest == node->text || rest[0] || node->text[strspn(node->text, " +-.0123456789eE")])
        return refuse_text(node, rest, error);
    if (*number < key->low || *number > key->high)
        return REFUSE(error, node, "%.80s is out of range; it must be from %.9g to %.9g", node->text,
                      key->low, key->high);
    return STATUS_OK;
}

static Status read_integer(const Key *key, const Node *node, int64_t *integer, Error *error)
{
    double number;
    TRY(read_number(key, node, &number, error));
    if (number != floor(number))
        return REFUSE(error, node, "%.80s is not a whole number", node->text);
    *integer = (int64_t)number;
    return STATUS_OK;
}

/* [0,4,0] is three numbers. But [0,5, 1] could be two, and is refused unless exactly three are needed. */
static Status check_length(const Node *list, int dimensions, Error *error)
{
    const char *wanted = dimensions == 3 ? "three numbers, as in [0, 1.5, 0]" : "two or three numbers";
    if (list->kind != NODE_LIST)
        return REFUSE(error, list, "expected a list of %s, in square brackets", wanted);
    if (list->count == 3 && dimensions == 3)
        return STATUS_OK;
    const Node *split = NULL;
    bool spaced = false;
    for (const Node *item = list->first; item && item->next; item = item->next) {
        spaced |= !item->next->adjoins;
        if (!split && node_splits_number(item, item->next))
            split = item;
    }
    if (split && (spaced || list->count > 3))
        return REFUSE(error, list,
                      "'%.40s,%.40s' looks like a decimal comma; write a point, "
                      "or a space after the comma if these are two numbers of the %s needed",
                      split->text, split->next->text, dimensions == 3 ? "three" : "two or three");
    if (list->count < dimensions || list->count > 3)
        return REFUSE(error, list, "expected %s, but found %d", wanted, list->count);
    return STATUS_OK;
}

Status read_dimensions(Reader *reader)
{
    const Node *tunnel = node_member(reader->root, "tunnel");
    const Node *min = node_member(tunnel, "min"), *max = node_member(tunnel, "max");
    reader->spec->dimensions = min && min->count == 2 ? 2 : 3;
    if (!min || !max)
        return STATUS_OK;
    TRY(check_length(min, 2, reader->error));
    TRY(check_length(max, 2, reader->error));
    if (min->count != max->count)
        return REFUSE(reader->error, max, "it has %d numbers, but tunnel.min has %d", max->count, min->count);
    return STATUS_OK;
}

static Status project_to_2d(Reader *reader, const Key *key, const Node *list, Vec3 *vector)
{
    if (key->type == VALUE_AXIAL) {
        if ((vector->v[0] != 0 || vector->v[1] != 0) && strcmp(key_name(key), "rotate") != 0)
            return REFUSE(reader->error, list, "in two dimensions this must be along z, as in [0, 0, 1]");
        return STATUS_OK;
    }
    if (vector->v[2] != 0 && key->type == VALUE_VECTOR)
        return REFUSE(reader->error, list, "in two dimensions the z component must be 0");
    if (vector->v[2] != 0 && !reader->dropped_z && !reader->stored) {
        notes_add(reader->notes, NOTE_NOTICE,
                  "the case is two-dimensional, so the z of %s and other points is 0", key->path);
        reader->dropped_z = true;
    }
    vector->v[2] = 0;
    return STATUS_OK;
}

static Status read_vector(Reader *reader, const Key *key, const Node *list, Vec3 *vector)
{
    if (key->is_pair && (list->kind != NODE_LIST || list->count != 2))
        return REFUSE(reader->error, list, "expected a list of two numbers, as in [0, 2.7]");
    TRY(check_length(list, key->is_pair ? 2 : reader->spec->dimensions, reader->error));
    double *component = vector->v;
    for (const Node *item = list->first; item; item = item->next)
        TRY(read_number(key, item, component++, reader->error));
    return reader->spec->dimensions == 2 ? project_to_2d(reader, key, list, vector) : STATUS_OK;
}

static Status read_counts(Reader *reader, const Key *key, const Node *list, int64_t counts[3])
{
    TRY(check_length(list, reader->spec->dimensions, reader->error));
    counts[2] = 1;
    int64_t *count = counts;
    for (const Node *item = list->first; item; item = item->next)
        TRY(read_integer(key, item, count++, reader->error));
    if (reader->spec->dimensions == 2 && counts[2] != 1)
        return REFUSE(reader->error, list, "a two-dimensional tunnel has one cell along z");
    return STATUS_OK;
}

static Status refuse_word(const Key *key, const Node *node, Error *error)
{
    Text words = {0};
    key_list_choices(key, "", &words);
    if (key_first(key))
        text_append(&words, ", or a map with a key such as '%s'", key_name(key_first(key)));
    Status status = text_check(&words, error);
    if (status == STATUS_OK)
        status = REFUSE(error, node, "'%.80s' is not known; use %s", node->text, words.data);
    text_free(&words);
    return status;
}

static Status read_word(const Key *key, const Node *node, double *value, Error *error)
{
    TRY(expect_scalar(node, "one word", error));
    const Choice *choice = key_choice(key->choices, node->text);
    if (!choice)
        return refuse_word(key, node, error);
    *value = choice->value;
    return STATUS_OK;
}

static Status read_choice(const Key *key, const Node *node, void *owner, Error *error)
{
    double value = 0;
    TRY(read_word(key, node, &value, error));
    slot_store(key->slot, owner, (int64_t)value);
    return STATUS_OK;
}

/* A single word needs no brackets. The words are field variables, and so may name the case's scalars. */
static Status read_words(const Case *spec, const Key *key, const Node *node, int64_t *set, Error *error)
{
    const bool listed = node->kind == NODE_LIST;
    if (listed && node->count == 0)
        return REFUSE(error, node, "the list is empty; name something, or leave the key out");
    for (const Node *item = listed ? node->first : node; item; item = listed ? item->next : NULL) {
        const int scalar = item->kind == NODE_SCALAR ? scalars_find(spec, item->text) : -1;
        double bit = FIELD_FIRST_SCALAR + scalar;
        const Status status = scalar < 0 ? read_word(key, item, &bit, error) : STATUS_OK;
        for (int i = 0; i < spec->scalar_count && status == STATUS_BAD_INPUT; i++) {
            const Error so_far = *error;
            error_format(error, "%s%s%s", so_far.message,
                         i ? ", " : "; or a scalar: ", spec->scalars[i].name);
        }
        TRY(status);
        *set |= INT64_C(1) << (int)bit;
    }
    return STATUS_OK;
}

static Status read_duration(const Node *node, double *seconds, Error *error)
{
    TRY(expect_scalar(node, "a duration", error));
    *seconds = 0;
    if (strcmp(node->text, "never") == 0 || duration_parse(node->text, seconds))
        return STATUS_OK;
    return REFUSE(error, node,
                  "'%.80s' is not a duration above zero; write one like " DURATION_EXAMPLES ", or never",
                  node->text);
}

/* ".." is left in: only the file system knows where it leads after a symbolic link. */
static Status read_path(Reader *reader, const Node *node, char **absolute)
{
    TRY(expect_scalar(node, "a file's path", reader->error));
    if (!node->text[0])
        return REFUSE(reader->error, node, "the path is empty");
    const char *case_path = reader->spec->path, *slash = strrchr(case_path, '/');
    Text path = {0};
    if (node->text[0] != '/' && case_path[0] != '/') {
        char folder[PATH_MAX];
        if (!getcwd(folder, sizeof folder))
            return FAIL(reader->error, STATUS_FAULT, "cannot find the working folder: %s", strerror(errno));
        text_append(&path, "%s/", strcmp(folder, "/") == 0 ? "" : folder);
    }
    if (node->text[0] != '/' && slash)
        text_append_bytes(&path, case_path, (size_t)(slash + 1 - case_path));
    text_append(&path, "%s", node->text);
    *absolute = path.data;
    return text_check(&path, reader->error);
}

static Status read_name(const Node *node, const char *wanted, char **name, Error *error)
{
    TRY(expect_scalar(node, wanted, error));
    if (name_fault(node->text))
        return REFUSE(error, node, "%s", name_fault(node->text));
    return memory_copy_string(name, node->text, error);
}

/* A single pattern needs no brackets. */
static Status read_patterns(const Key *key, const Node *node, void *owner, Error *error)
{
    const bool listed = node->kind == NODE_LIST;
    const int count = listed ? node->count : 1;
    if (count == 0)
        return REFUSE(error, node, "the list is empty; name something, or leave the key out");
    char ***patterns = (char ***)((char *)owner + key->slot.offset);
    TRY(ALLOCATE(*patterns, count, error));
    slot_store(key->count, owner, count);
    const Node *item = listed ? node->first : node;
    for (int i = 0; i < count; i++, item = item->next)
        TRY(read_name(item, "a name, or a pattern", &(*patterns)[i], error));
    return STATUS_OK;
}

Status read_value(Reader *reader, const Key *key, const Node *node, void *owner)
{
    void *address = (char *)owner + key->slot.offset;
    switch (key->type) {
    case VALUE_NUMBER:
        return read_number(key, node, address, reader->error);
    case VALUE_INTEGER:
        return read_integer(key, node, address, reader->error);
    case VALUE_COUNTS:
        return read_counts(reader, key, node, address);
    case VALUE_POINT:
    case VALUE_VECTOR:
    case VALUE_AXIAL:
        return read_vector(reader, key, node, address);
    case VALUE_CHOICE:
        return read_choice(key, node, owner, reader->error);
    case VALUE_UNIT:
        return read_word(key, node, address, reader->error);
    case VALUE_WORDS:
        return read_words(reader->spec, key, node, address, reader->error);
    case VALUE_DURATION:
        return read_duration(node, address, reader->error);
    case VALUE_PATH:
        return read_path(reader, node, address);
    case VALUE_NAME:
        return read_name(node, "one name", address, reader->error);
    case VALUE_PATTERNS:
        return read_patterns(key, node, owner, reader->error);
    default: /* a shared value is read by the keys that it stands for */
        return STATUS_OK;
    }
}
