/* Two cases, compared as their resolved YAML, so that every key of the table counts. */
#include <string.h>

#include "case/case.h"
#include "case/stored.h"

static const char *last_component(const char *path)
{
    const char *start = path + strlen(path);
    while (start > path && start[-1] == '/')
        start--;
    while (start > path && start[-1] != '/')
        start--;
    return start;
}

/* A project may move to another folder, or another machine, so paths need not stay the same. */
static bool is_same_value(const Node *a, const Node *b)
{
    if (a->kind != b->kind || a->count != b->count)
        return false;
    if (a->kind == NODE_SCALAR && a->name && strcmp(a->name, "mesh") == 0)
        return true;
    if (a->kind == NODE_SCALAR && a->name && strcmp(a->name, "from") == 0)
        return strcmp(last_component(a->text), last_component(b->text)) == 0;
    if (a->kind == NODE_SCALAR)
        return strcmp(a->text, b->text) == 0;
    for (a = a->first, b = b->first; a; a = a->next, b = b->next)
        if (!is_same_value(a, b))
            return false;
    return true;
}

static void compare_maps(const Node *a, const Node *b, Text *keys)
{
    const int64_t listed = keys->length;
    bool is_reordered = false;
    for (const Node *mine = a->first, *opposite = b->first; mine; mine = mine->next) {
        const Node *theirs = node_member(b, mine->name);
        is_reordered |= theirs != opposite;
        opposite = opposite ? opposite->next : NULL;
        if (!a->parent && (strcmp(mine->name, "run") == 0 || strcmp(mine->name, "output") == 0))
            continue;
        if (theirs && mine->kind == NODE_MAP && theirs->kind == NODE_MAP)
            compare_maps(mine, theirs, keys);
        else if (!theirs || !is_same_value(mine, theirs))
            stored_list_key(mine, keys);
    }
    for (const Node *theirs = b->first; theirs; theirs = theirs->next)
        if (!node_member(a, theirs->name))
            stored_list_key(theirs, keys);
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
        compare_maps(&first.root, &second.root, keys);
    document_free(&first);
    document_free(&second);
    return status == STATUS_OK ? text_check(keys, error) : status;
}
