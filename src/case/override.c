/* --set KEY=VALUE edits the tree before it is read, so overrides are checked exactly as the file is. */
#include <string.h>

#include "case/document.h"
#include "case/keys.h"

/* How much of the path is its first name. The names of existing entries may themselves hold dots. */
static size_t first_name_length(const Key *section, const Node *map, const char *path)
{
    size_t length = strcspn(path, ".");
    if (section && section->type == VALUE_ENTRIES) {
        for (const Node *entry = map->first; entry; entry = entry->next) {
            const size_t whole = strlen(entry->name);
            if (whole > length && strncmp(path, entry->name, whole) == 0 && strchr(".", path[whole]))
                length = whole;
        }
    }
    return length;
}

/* A word that is short for one key of its section moves into that key. A word that a map can replace goes. */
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

static void remove_rivals(const Key *section, const Key *key, Node *map)
{
    for (const Key *rival = key_first(section); rival; rival = key_next(rival)) {
        const bool excluded = key->alternative && rival->alternative && rival != key;
        const bool covered = rival->shared && strcmp(rival->shared, key_name(key)) == 0;
        Node *member = excluded || covered ? key_member(rival, map) : NULL;
        if (member)
            node_remove(member);
    }
}

/* Finds the node at the end of a path, making any that are missing. Unknown keys are left for the reader. */
static Status descend(Document *document, const Key *section, Node *map, const char *path, Place place,
                      Node **target, Error *error)
{
    TRY(turn_into_map(document, section, map, place, error));
    const size_t length = first_name_length(section, map, path);
    if (length == 0)
        return REFUSE_AT(error, place, "the key has an empty part; write it as in wind.speed=40");
    const char *name;
    TRY(document_keep(document, path, length, place, &name, error));
    const Key *key = key_find(section, name);
    Node *member = node_member(map, name);
    if (section && key && section->type != VALUE_ENTRIES) {
        remove_rivals(section, key, map);
        member = key_member(key, map);
    }
    if (!member)
        TRY(document_add(document, map, name, place, &member, error));
    *target = member;
    return path[length] ? descend(document, key, member, path + length + 1, place, target, error) : STATUS_OK;
}

Status document_override(Document *document, const char *assignment, Error *error)
{
    const Place place = {.source = assignment, .is_override = true};
    const char *equals = strchr(assignment, '=');
    if (!equals || !equals[1])
        return REFUSE_AT(error, place, "expected KEY=VALUE, as in wind.speed=40");
    const char *path;
    TRY(document_keep(document, assignment, (size_t)(equals - assignment), place, &path, error));
    Node *node;
    TRY(descend(document, case_keys, &document->root, path, place, &node, error));
    node_clear(node, place);
    return document_load(document, node, equals + 1, strlen(equals + 1), error);
}
