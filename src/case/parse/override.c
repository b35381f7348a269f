/* --set KEY=VALUE edits the tree before it is read, so overrides are checked exactly as the file is. */
#include <stdlib.h>
#include <string.h>

#include "case/schema/keys.h"
#include "case/yaml/document.h"

/* The first name of what remains of KEY=VALUE. */
typedef struct {
    const char *start;
    size_t length;
    const char *after; /* the dot or the equals sign that follows, if the assignment is well formed */
} PathPart;

static bool ends_name(char c)
{
    return c == '.' || c == '=';
}

/* A name may hold dots and equals signs if it is quoted, or is that of an existing entry. */
static PathPart first_part(const Key *section, const Node *map, const char *path)
{
    size_t length = strcspn(path, ".=");
    bool exists = false;
    if (!section || section->type != VALUE_ENTRIES)
        return (PathPart){path, length, path + length};
    for (const Node *entry = map->first; entry; entry = entry->next) {
        const size_t whole = strlen(entry->name);
        if (whole >= length && strncmp(path, entry->name, whole) == 0 && ends_name(path[whole])) {
            length = whole;
            exists = true;
        }
    }
    const char *closing = !exists && (path[0] == '"' || path[0] == '\'') ? strchr(path + 1, path[0]) : NULL;
    if (closing && ends_name(closing[1]))
        return (PathPart){path + 1, (size_t)(closing - path - 1), closing + 1};
    return (PathPart){path, length, path + length};
}

/* A word that is short for one key of its section moves into that key. A word that a map can replace is
 * dropped. */
static Status turn_into_map(Document *document, const Key *section, Node *node, Place place, Error *error)
{
    if (node->kind == NODE_MAP)
        return STATUS_OK;
    if (node->kind == NODE_LIST)
        return REFUSE_AT(error, place, "the path leads into a list; set the whole list, as in [0,4,0]");
    const Node word = *node;
    node_clear(node, place);
    node->kind = NODE_MAP;
    if (word.kind != NODE_SCALAR || !section || section->type == VALUE_CHOICE)
        return STATUS_OK;
    const Key *bare = key_first(section);
    if (!bare || !bare->bare)
        return REFUSE(error, &word, "'%.80s' has no keys below it for --set %.300s", word.text, place.source);
    Node *member;
    TRY(document_add(document, node, key_name(bare), word.place, &member, error));
    member->kind = NODE_SCALAR;
    member->text = word.text;
    return STATUS_OK;
}

static void remove_conflicts(const Key *section, const Key *key, Node *map)
{
    for (const Key *sibling = key_first(section); sibling; sibling = key_next(sibling)) {
        const bool excluded = key->alternative && sibling->alternative && sibling != key;
        const bool covered = sibling->shared && strcmp(sibling->shared, key_name(key)) == 0;
        const Key *needed = sibling->needs ? key_find(section, sibling->needs) : NULL;
        const bool orphaned = key->alternative && needed && needed->alternative && needed != key;
        Node *member = excluded || covered || orphaned ? key_member(sibling, map) : NULL;
        if (member)
            node_remove(member);
    }
}

static Status load_value(Document *document, Node *node, const char *equals, Place place, Error *error)
{
    if (equals[0] != '=' || !equals[1])
        return REFUSE_AT(error, place, "expected KEY=VALUE, as in wind.speed=40");
    node_clear(node, place);
    return document_load(document, node, equals + 1, strlen(equals + 1), error);
}

/* `index` may be that of a new last item. */
static Status set_item(Document *document, Node *list, int64_t index, const char *equals, Place place,
                       Error *error)
{
    Node *item = list->first;
    bool adjoins = false;
    for (int64_t i = 0; i < index && item; i++, item = item->next)
        adjoins = (item->next ? item->next : item)->adjoins;
    if (!item)
        TRY(document_add(document, list, NULL, place, &item, error));
    TRY(load_value(document, item, equals, place, error));
    item->adjoins = adjoins;
    list->place = place;
    return item->kind == NODE_EMPTY ? REFUSE(error, item, "expected a value, but found nothing") : STATUS_OK;
}

static bool is_vector(const Key *key)
{
    return key->type == VALUE_POINT || key->type == VALUE_VECTOR || key->type == VALUE_AXIAL ||
           key->type == VALUE_COUNTS;
}

static Status set_component(Document *document, Node *list, const char *path, Place place, Error *error)
{
    const int axis = path[0] - 'x';
    if (axis < 0 || axis > 2 || path[1] != '=')
        return REFUSE_AT(
            error, place,
            "the path leads into a list; end it in .x, .y or .z, or set the whole list, as in [0,4,0]");
    if (list->kind == NODE_EMPTY) {
        list->kind = NODE_LIST;
        list->is_partial = true;
        for (Node *item; list->count < 3;)
            TRY(document_add(document, list, NULL, place, &item, error));
    }
    if (list->kind != NODE_LIST || list->count < axis)
        return REFUSE(error, list, "expected a list of two or three numbers, for --set %.300s", place.source);
    return set_item(document, list, axis, path + 1, place, error);
}

/* Patterns count from 1, and a single one needs no brackets. */
static Status set_pattern(Document *document, Node *list, const char *path, Place place, Error *error)
{
    if (list->kind != NODE_LIST) {
        const Node single = *list;
        node_clear(list, place);
        list->kind = NODE_LIST;
        if (single.kind != NODE_EMPTY) {
            Node *item;
            TRY(document_add(document, list, NULL, single.place, &item, error));
            TRY(document_copy(document, &single, item, single.place, error));
        }
    }
    char *end;
    const int64_t number = strtoll(path, &end, 10);
    if (*end != '=' || number < 1 || number > list->count + 1)
        return REFUSE_AT(error, place,
                         "the path leads into a list; end it in a number from 1 to %d, or set the whole list",
                         list->count + 1);
    return set_item(document, list, number - 1, end, place, error);
}

/* Finds a map's member, or makes it. A face that is changed only in part starts as the pair that stood for
 * it. */
static Status find_member(Document *document, const Key *section, Node *map, const char *name, Place place,
                          Node **member, Error *error)
{
    const Key *key = key_find(section, name);
    *member = node_member(map, name);
    if (section && key && section->type != VALUE_ENTRIES) {
        remove_conflicts(section, key, map);
        *member = key_member(key, map);
    }
    if (*member)
        return STATUS_OK;
    TRY(document_add(document, map, name, place, member, error));
    const Node *pair = key && key->shared ? node_member(map, key->shared) : NULL;
    return pair ? document_copy(document, pair, *member, place, error) : STATUS_OK;
}

/* Follows the path, making any nodes that are missing. Unknown keys are left for the reader. */
static Status assign(Document *document, const Key *section, Node *node, const char *path, Place place,
                     Error *error)
{
    if (section && is_vector(section))
        return set_component(document, node, path, place, error);
    if (section && section->type == VALUE_PATTERNS)
        return set_pattern(document, node, path, place, error);
    TRY(turn_into_map(document, section, node, place, error));
    const PathPart part = first_part(section, node, path);
    if (part.length == 0)
        return REFUSE_AT(error, place, "the key has an empty part; write it as in wind.speed=40");
    const char *name;
    TRY(document_keep(document, part.start, part.length, place, &name, error));
    Node *member;
    TRY(find_member(document, section, node, name, place, &member, error));
    if (*part.after == '.')
        return assign(document, key_find(section, name), member, part.after + 1, place, error);
    return load_value(document, member, part.after, place, error);
}

Status document_override(Document *document, const char *assignment, Error *error)
{
    const Place place = {.source = assignment, .is_override = true};
    if (!strchr(assignment, '='))
        return REFUSE_AT(error, place, "expected KEY=VALUE, as in wind.speed=40");
    return assign(document, case_keys, &document->root, assignment, place, error);
}
