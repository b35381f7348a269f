#include "case/stored.h"

#include <stdlib.h>
#include <string.h>

#include "case/keys.h"

typedef struct {
    Document *document;
    Text unusual; /* the keys whose stored values are not their defaults */
    Error *error;
} Filler;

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

static Status keep(Filler *filler, const char *text, Place place, const char **copy)
{
    return text ? document_keep(filler->document, text, strlen(text), place, copy, filler->error) : STATUS_OK;
}

static Status copy_value(Filler *filler, const Node *original, Node *copy)
{
    node_clear(copy, original->place);
    copy->kind = original->kind;
    TRY(keep(filler, original->text, copy->place, &copy->text));
    for (const Node *child = original->first; child; child = child->next) {
        const char *name = NULL;
        Node *twin;
        TRY(keep(filler, child->name, copy->place, &name));
        TRY(document_add(filler->document, copy, name, copy->place, &twin, filler->error));
        TRY(copy_value(filler, child, twin));
    }
    return STATUS_OK;
}

/* Any value may be what a derived default came to. */
static bool is_usual(const Key *key, const Node *value)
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

static bool has_rival(const Key *section, const Key *key, const Node *map)
{
    for (const Key *rival = key_first(section); rival && key->alternative; rival = key_next(rival))
        if (rival != key && rival->alternative && key_member(rival, map))
            return true;
    return key->shared && node_member(map, key->shared);
}

/* A word may be short for one key of its section, and an empty section is an empty map. */
static Status spell_out(Filler *filler, const Key *section, Node *map)
{
    const char *word = map->kind == NODE_SCALAR ? map->text : NULL;
    map->kind = NODE_MAP;
    return word ? add_word(filler->document, map, key_first(section), word, filler->error) : STATUS_OK;
}

static Status fill_section(Filler *filler, const Key *section, const Node *stored, Node *map);

/* Fields may change between the legs of a run, so an entry that is given is taken as it stands. */
static Status fill_entries(Filler *filler, const Key *key, const Node *stored, Node *map)
{
    const bool is_output = strncmp(key->path, "output.", strlen("output.")) == 0;
    for (Node *entry = map->first; entry && !is_output; entry = entry->next)
        if (node_member(stored, entry->name))
            TRY(fill_section(filler, key_first(key), node_member(stored, entry->name), entry));
    return STATUS_OK;
}

static Status fill_key(Filler *filler, const Key *section, const Key *key, const Node *stored, Node *map)
{
    Node *node = key_member(key, map);
    if (node && key->type == VALUE_ENTRIES)
        return fill_entries(filler, key, stored, node);
    if (!node && (key->is_never_open || !applies(key, map) || has_rival(section, key, map)))
        return STATUS_OK;
    const bool is_auto = node && node->kind == NODE_SCALAR && (key->may_be_auto || key->choices) &&
                         strcmp(node->text, "auto") == 0;
    const bool is_open = !node || is_auto;
    if (!node)
        TRY(document_add(filler->document, map, key_name(key), map->place, &node, filler->error));
    if (key->type == VALUE_SECTION)
        return fill_section(filler, key, stored, node);
    if (!is_open)
        return STATUS_OK;
    if (!is_usual(key, stored))
        stored_list_key(node, &filler->unusual);
    return copy_value(filler, stored, node);
}

static Status fill_section(Filler *filler, const Key *section, const Node *stored, Node *map)
{
    TRY(spell_out(filler, section, map));
    for (const Key *key = key_first(section); key; key = key_next(key))
        if (key_member(key, stored))
            TRY(fill_key(filler, section, key, key_member(key, stored), map));
    return STATUS_OK;
}

Status stored_fill_open_keys(const Case *stored, Document *document, Notes *notes, Error *error)
{
    Document resolved = {0};
    Filler filler = {.document = document, .error = error};
    Status status = stored_load(stored, &resolved, error);
    if (status == STATUS_OK)
        status = fill_section(&filler, case_keys, &resolved.root, &document->root);
    if (status == STATUS_OK)
        status = text_check(&filler.unusual, error);
    if (status == STATUS_OK && filler.unusual.length > 0)
        notes_add(notes, NOTE_NOTICE, "kept the stored values, which are not the defaults, of %s",
                  filler.unusual.data);
    text_free(&filler.unusual);
    document_free(&resolved);
    return status;
}

void stored_keep_boxes(const Case *stored, Case *spec)
{
    if (nest_levels(&stored->nest) != nest_levels(&spec->nest) ||
        memcmp(stored->grid.cells, spec->grid.cells, sizeof spec->grid.cells) != 0)
        return;
    spec->nest.count = stored->nest.count;
    memcpy(spec->nest.zones, stored->nest.zones, sizeof spec->nest.zones);
}
