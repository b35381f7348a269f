#include "io/json.h"

#include <stdio.h>

static Status out_of_memory(Error *error)
{
    return FAIL(error, STATUS_FAULT, "out of host memory while building JSON");
}

json_t *json_figure(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_point(Vec3 point)
{
    return json_pack("[ooo]", json_figure(point.v[0]), json_figure(point.v[1]), json_figure(point.v[2]));
}

json_t *json_bounds(Bounds bounds)
{
    return json_pack("{soso}", "min", json_point(bounds.min), "max", json_point(bounds.max));
}

json_t *json_estimate(double mean, double error)
{
    return json_pack("{soso}", "mean", json_figure(mean), "error", json_figure(error));
}

json_t *json_any_text(const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;
    char ascii[sizeof(Error)];
    snprintf(ascii, sizeof ascii, "%s", text);
    for (char *c = ascii; *c; c++)
        if ((unsigned char)*c >= 0x80)
            *c = '?';
    return json_string(ascii);
}

static json_t *list_notes(const Notes *notes, NoteKind least, NoteKind most)
{
    json_t *list = json_array();
    for (const Note *note = notes->items; note < notes->items + notes->count; note++)
        if (note->kind >= least && note->kind <= most)
            list = json_with_item(list, json_any_text(note->text));
    return list;
}

json_t *json_notices(const Notes *notes)
{
    return list_notes(notes, NOTE_NOTICE, NOTE_NOTICE);
}

json_t *json_warnings(const Notes *notes)
{
    return list_notes(notes, NOTE_WARNING, NOTE_DOUBT);
}

json_t *json_with_notes(json_t *object, const Notes *notes)
{
    object = json_with(object, "notices", json_notices(notes));
    object = json_with(object, "warnings", json_warnings(notes));
    return json_with(object, "doubts", list_notes(notes, NOTE_DOUBT, NOTE_DOUBT));
}

json_t *json_follow(const json_t *object, const char *const *keys)
{
    json_t *value = json_object_get(object, *keys);
    return keys[1] ? json_follow(value, keys + 1) : value;
}

double json_as_figure(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : nan("");
}

const char *json_as_text(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

json_t *json_with(json_t *container, const char *key, json_t *value)
{
    if (json_object_set_new(container, key, value) == 0)
        return container;
    json_decref(container);
    return NULL;
}

json_t *json_with_item(json_t *container, json_t *value)
{
    if (json_array_append_new(container, value) == 0)
        return container;
    json_decref(container);
    return NULL;
}

Status json_put(json_t *object, const char *key, json_t *value, Error *error)
{
    return json_object_set_new(object, key, value) == 0 ? STATUS_OK : out_of_memory(error);
}

Status json_put_item(json_t *array, json_t *value, Error *error)
{
    return json_array_append_new(array, value) == 0 ? STATUS_OK : out_of_memory(error);
}

Status json_put_object(json_t *parent, const char *key, json_t **object, Error *error)
{
    *object = json_object();
    return json_put(parent, key, *object, error);
}

static int append_piece(const char *piece, size_t length, void *text)
{
    text_append_bytes(text, piece, length);
    return 0;
}

Status json_append_to(Text *text, json_t *value, Error *error)
{
    const bool is_whole = value && json_dump_callback(value, append_piece, text, JSON_INDENT(2)) == 0;
    json_decref(value);
    text_append(text, "\n");
    return is_whole ? text_check(text, error) : out_of_memory(error);
}
