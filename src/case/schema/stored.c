#include "case/schema/stored.h"

#include <stdlib.h>
#include <string.h>

#include "case/schema/keys.h"

typedef struct {
    const Case *stored;
    Document *document;
    Text non_default; /* the keys whose stored values are not their defaults */
    Error *error;
} Merger;

Status stored_load(const Case *spec, Document *document, Error *error)
{
    Text yaml = {0};
    document->root.place.source = spec->path;
    Status status = case_write(spec, &yaml, error);
    if (status == STATUS_OK)
        status = document_load(document, &document->root, yaml.data, (size_t)yaml.length, error);
    text_free(&yaml);
    return status;
}

void stored_list_key(const Node *node, Text *keys)
{
    if (node->parent->parent)
        stored_list_key(node->parent, keys);
    text_append(keys, "%s%s", node->parent->parent ? "." : keys->length ? ", " : "", node->name);
}

static bool applies(const Key *key, const Node *map)
{
    return !key->needs || node_member(map, key->needs);
}

static Status add_word(Document *document, Node *map, const Key *key, const char *word, Error *error)
{
    Node *node;
    TRY(document_add(document, map, key_name(key), map->place, &node, error));
    node->kind = NODE_SCALAR;
    node->text = word;
    return STATUS_OK;
}

static Status migrate_section(Document *document, const Key *section, Node *map, Error *error)
{
    if (map->kind != NODE_MAP)
        return STATUS_OK;
    for (Node *member = map->first; member; member = member->next)
        if (key_find(section, member->name))
            TRY(migrate_section(document, key_find(section, member->name), member, error));
    for (const Key *key = key_first(section); key; key = key_next(key))
        if (key->earlier && applies(key, map) && !key_member(key, map))
            TRY(add_word(document, map, key, key->earlier, error));
    return STATUS_OK;
}

Status stored_migrate(Document *document, Error *error)
{
    return migrate_section(document, case_keys, &document->root, error);
}

static Status keep(Merger *merger, const char *text, Place place, const char **copy)
{
    return text ? document_keep(merger->document, text, strlen(text), place, copy, merger->error) : STATUS_OK;
}

static Status copy_value(Merger *merger, const Node *original, Node *copy)
{
    node_clear(copy, original->place);
    copy->kind = original->kind;
    TRY(keep(merger, original->text, copy->place, &copy->text));
    for (const Node *child = original->first; child; child = child->next) {
        const char *name = NULL;
        Node *child_copy;
        TRY(keep(merger, child->name, copy->place, &name));
        TRY(document_add(merger->document, copy, name, copy->place, &child_copy, merger->error));
        TRY(copy_value(merger, child, child_copy));
    }
    return STATUS_OK;
}

/* A derived default could have had any value, so any counts as the default. */
static bool is_default(const Key *key, const Node *value)
{
    const double *fallback = key->fallback.v;
    if (!key_has_fallback(key) || key->type == VALUE_DURATION)
        return true;
    if (key->choices) {
        const char *word = key_word(key, *fallback);
        return strcmp(word, "auto") == 0 || (value->text && strcmp(word, value->text) == 0);
    }
    bool is_same = true;
    for (const Node *item = value->first ? value->first : value; item;
         item = value->first ? item->next : NULL)
        is_same &= strtod(item->text, NULL) == *fallback++;
    return is_same;
}

/* Defaults that the table does not show, since they hold only on a site. */
static bool is_default_of_site(const Case *spec, const Key *key, const Node *value)
{
    const Node *terrain = node_member(value->parent, "terrain");
    if (terrain && strcmp(terrain->text, "true") == 0)
        return true;
    return strcmp(key->path, spec->dimensions == 3 ? "tunnel.faces.zmin" : "tunnel.faces.ymin") == 0 &&
           spec->grid.faces[spec->dimensions - 1][0] == FACE_WALL && case_needs_floor(spec);
}

static bool has_conflict(const Key *section, const Key *key, const Node *map)
{
    for (const Key *sibling = key_first(section); sibling && key->alternative; sibling = key_next(sibling))
        if (sibling != key && sibling->alternative && key_member(sibling, map))
            return true;
    return key->shared && node_member(map, key->shared);
}

/* A word may be short for one key of its section, and an empty section is an empty map. */
static Status expand_to_map(Merger *merger, const Key *section, Node *map)
{
    const char *word = map->kind == NODE_SCALAR ? map->text : NULL;
    map->kind = NODE_MAP;
    return word ? add_word(merger->document, map, key_first(section), word, merger->error) : STATUS_OK;
}

static Status fill_section(Merger *merger, const Key *section, const Node *stored, Node *map);

/* Fields may change between the segments of a run, so an entry that is given is taken as it stands. */
static Status fill_entries(Merger *merger, const Key *key, const Node *stored, Node *map)
{
    const bool is_output = strncmp(key->path, "output.", strlen("output.")) == 0;
    for (Node *entry = map->first; entry && !is_output; entry = entry->next)
        if (node_member(stored, entry->name))
            TRY(fill_section(merger, key_first(key), node_member(stored, entry->name), entry));
    return STATUS_OK;
}

static Status fill_key(Merger *merger, const Key *section, const Key *key, const Node *stored, Node *map)
{
    Node *node = key_member(key, map);
    if (node && key->type == VALUE_ENTRIES)
        return fill_entries(merger, key, stored, node);
    if (!node && (key->is_never_open || !applies(key, map) || has_conflict(section, key, map)))
        return STATUS_OK;
    const bool is_auto = node && node->kind == NODE_SCALAR && (key->may_be_auto || key->choices) &&
                         strcmp(node->text, "auto") == 0;
    const bool is_unset = !node || (is_auto && !key->stays_auto.size);
    if (!node)
        TRY(document_add(merger->document, map, key_name(key), map->place, &node, merger->error));
    if (key->type == VALUE_SECTION)
        return fill_section(merger, key, stored, node);
    if (!is_unset)
        return STATUS_OK;
    if (!is_default(key, stored) && !is_default_of_site(merger->stored, key, stored))
        stored_list_key(node, &merger->non_default);
    return copy_value(merger, stored, node);
}

static Status fill_section(Merger *merger, const Key *section, const Node *stored, Node *map)
{
    TRY(expand_to_map(merger, section, map));
    for (const Key *key = key_first(section); key; key = key_next(key))
        if (key_member(key, stored))
            TRY(fill_key(merger, section, key, key_member(key, stored), map));
    return STATUS_OK;
}

Status stored_fill_open_keys(const Case *stored, Document *document, Notes *notes, Error *error)
{
    Document resolved = {0};
    Merger merger = {.stored = stored, .document = document, .error = error};
    Status status = stored_load(stored, &resolved, error);
    if (status == STATUS_OK)
        status = fill_section(&merger, case_keys, &resolved.root, &document->root);
    if (status == STATUS_OK)
        status = text_check(&merger.non_default, error);
    if (status == STATUS_OK && merger.non_default.length > 0)
        notes_add(notes, NOTE_NOTICE, "kept the stored values, which are not the defaults, of %s",
                  merger.non_default.data);
    text_free(&merger.non_default);
    document_free(&resolved);
    return status;
}

Status stored_keep_levels(const Case *stored, Case *spec, Error *error)
{
    if (!stored->nest.is_complete || nest_levels(&stored->nest) != nest_levels(&spec->nest) ||
        memcmp(stored->grid.cells, spec->grid.cells, sizeof spec->grid.cells) != 0)
        return STATUS_OK;
    Region extents[NEST_MAX_LEVELS];
    for (int level = 0; level < NEST_MAX_LEVELS; level++)
        extents[level] = stored->nest.regions[level].extent;
    return nest_complete(&spec->nest, extents, error);
}
