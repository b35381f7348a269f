/* Compares two cases by their resolved YAML, so that every key of the table counts. */
#include <string.h>

#include "case/schema/keys.h"
#include "case/schema/stored.h"

static const char *last_component(const char *path)
{
    const char *start = path + strlen(path);
    while (start > path && start[-1] == '/')
        start--;
    while (start > path && start[-1] != '/')
        start--;
    return start;
}

static bool is_same_value(const Node *a, const Node *b)
{
    if (a->kind != b->kind || a->count != b->count)
        return false;
    if (a->kind == NODE_SCALAR)
        return strcmp(a->text, b->text) == 0;
    for (a = a->first, b = b->first; a; a = a->next, b = b->next)
        if (!is_same_value(a, b))
            return false;
    return true;
}

/* A project may move to another folder, or another machine, so paths need not stay the same. Files are
 * compared by their digests, but start.from has none. */
static bool is_same(const Key *key, const Node *a, const Node *b)
{
    if (key->type != VALUE_PATH)
        return is_same_value(a, b);
    return strcmp(key->path, "start.from") != 0 ||
           strcmp(last_component(a->text), last_component(b->text)) == 0;
}

static void compare_maps(const Key *section, const Node *a, const Node *b, Text *keys)
{
    const int64_t listed = keys->length;
    bool is_reordered = false;
    for (const Node *in_a = a->first, *same_position = b->first; in_a; in_a = in_a->next) {
        const Node *in_b = node_member(b, in_a->name);
        const Key *key = key_find(section, in_a->name);
        is_reordered |= in_b != same_position;
        same_position = same_position ? same_position->next : NULL;
        if (!a->parent && (strcmp(in_a->name, "run") == 0 || strcmp(in_a->name, "output") == 0))
            continue;
        if (in_b && in_a->kind == NODE_MAP && in_b->kind == NODE_MAP)
            compare_maps(key, in_a, in_b, keys);
        else if (!in_b || !is_same(key, in_a, in_b))
            stored_list_key(in_a, keys);
    }
    for (const Node *in_b = b->first; in_b; in_b = in_b->next)
        if (!node_member(a, in_b->name))
            stored_list_key(in_b, keys);
    if (is_reordered && keys->length == listed && a->parent) {
        stored_list_key(a, keys);
        text_append(keys, " (their order)");
    }
}

Status case_list_changes(const Case *before, const Case *after, Text *keys, Error *error)
{
    Document first = {0}, second = {0};
    Status status = stored_load(before, &first, error);
    if (status == STATUS_OK)
        status = stored_load(after, &second, error);
    if (status == STATUS_OK)
        compare_maps(case_keys, &first.root, &second.root, keys);
    document_free(&first);
    document_free(&second);
    return status == STATUS_OK ? text_check(keys, error) : status;
}
