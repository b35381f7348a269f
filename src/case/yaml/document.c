#include "case/yaml/document.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/sizes.h"

/* Nodes and strings are allocated from an arena and freed together, so that aliases can share text. */
typedef struct ArenaBlock {
    struct ArenaBlock *older;
    size_t used;
    alignas(Node) char bytes[8 * DOCUMENT_MAX_SCALAR_BYTES];
} ArenaBlock;

static Status take_zeroed(Document *document, size_t size, void **memory, Error *error)
{
    ArenaBlock *block = document->blocks;
    if (!block || block->used + size > sizeof block->bytes) {
        TRY(ALLOCATE(block, 1, error));
        block->older = document->blocks;
        document->blocks = block;
    }
    *memory = block->bytes + block->used;
    block->used += (size_t)size_round_up((int64_t)size, alignof(Node));
    return STATUS_OK;
}

void document_free(Document *document)
{
    while (document->blocks) {
        ArenaBlock *older = document->blocks->older;
        free(document->blocks);
        document->blocks = older;
    }
}

Status document_keep(Document *document, const char *text, size_t length, Place place, const char **copy,
                     Error *error)
{
    if (length > DOCUMENT_MAX_SCALAR_BYTES)
        return REFUSE_AT(error, place, "a key or value is longer than the limit of %d bytes",
                         DOCUMENT_MAX_SCALAR_BYTES);
    if (memchr(text, '\0', length))
        return REFUSE_AT(error, place, "a key or value holds a NUL character");
    void *memory;
    TRY(take_zeroed(document, length + 1, &memory, error));
    *copy = memcpy(memory, text, length);
    return STATUS_OK;
}

Status document_add(Document *document, Node *parent, const char *name, Place place, Node **child,
                    Error *error)
{
    if (parent->depth == DOCUMENT_MAX_DEPTH)
        return REFUSE_AT(error, place, "nesting is deeper than the limit of %d levels", DOCUMENT_MAX_DEPTH);
    if (parent->count == DOCUMENT_MAX_CHILDREN)
        return REFUSE_AT(error, place, "a list or map has more than the limit of %d entries",
                         DOCUMENT_MAX_CHILDREN);
    if (document->node_count == DOCUMENT_MAX_NODES)
        return REFUSE_AT(error, place, "with aliases expanded there are more than the limit of %d values",
                         DOCUMENT_MAX_NODES);
    void *memory;
    TRY(take_zeroed(document, sizeof(Node), &memory, error));
    *child = memory;
    **child = (Node){.name = name, .place = place, .depth = parent->depth + 1, .parent = parent};
    Node **end = &parent->first;
    while (*end)
        end = &(*end)->next;
    *end = *child;
    parent->count++;
    document->node_count++;
    return STATUS_OK;
}

Status document_copy(Document *document, const Node *original, Node *copy, Place place, Error *error)
{
    copy->kind = original->kind;
    copy->text = original->text;
    copy->is_partial = original->is_partial;
    for (const Node *child = original->first; child; child = child->next) {
        Node *child_copy;
        TRY(document_add(document, copy, child->name, place, &child_copy, error));
        TRY(document_copy(document, child, child_copy, place, error));
    }
    return STATUS_OK;
}

Node *node_member(const Node *map, const char *name)
{
    if (map && map->kind == NODE_MAP)
        for (Node *member = map->first; member; member = member->next)
            if (strcmp(member->name, name) == 0)
                return member;
    return NULL;
}

const Node *node_nearest(const Node *map, const char *name)
{
    const Node *member = node_member(map, name);
    return member ? member : map;
}

void node_clear(Node *node, Place place)
{
    node->kind = NODE_EMPTY;
    node->text = NULL;
    node->first = NULL;
    node->count = 0;
    node->is_partial = false;
    node->place = place;
}

void node_remove(Node *node)
{
    Node **link = &node->parent->first;
    while (*link != node)
        link = &(*link)->next;
    *link = node->next;
    node->parent->count--;
}

bool node_splits_number(const Node *before, const Node *after)
{
    if (before->kind != NODE_SCALAR || after->kind != NODE_SCALAR || !after->adjoins)
        return false;
    const char *whole = before->text + strspn(before->text, "+-");
    const size_t digits = strspn(whole, "0123456789");
    return digits > 0 && whole[digits] == '\0' && strspn(after->text, "0123456789") > 0 &&
           !strchr(after->text, '.');
}

void place_write(Place place, Text *text)
{
    text_append(text, "%s%s", place.is_override ? "--set " : "", place.source);
    if (place.line)
        text_append(text, ":%d", place.line);
}

void place_blame(Place place, Error *error)
{
    if (place.line)
        error_prefix(error, "%s:%d: ", place.source, place.line);
    else if (place.is_override)
        error_prefix(error, "--set %.300s: ", place.source);
    else
        error_prefix(error, "%s: ", place.source);
}

void node_blame(const Node *node, Error *error)
{
    const char *separator = ": ";
    for (const Node *step = node; step->parent; step = step->parent) {
        if (step->name) {
            error_prefix(error, "%.200s%s", step->name, separator);
            separator = ".";
        }
    }
    place_blame(node->place, error);
}
