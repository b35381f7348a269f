/* Walks the table of keys and the tree together, and stores each value in the Case. */
#include "case/parse/read.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "case/parse/hints.h"
#include "case/yaml/names.h"

static Status read_key(Reader *reader, const Key *key, const Node *node, void *owner);

static Status refuse_unknown(Reader *reader, const Key *section, const Node *member)
{
    Text message = {0};
    text_append(&message, "unknown key");
    hint_for_key(section, member->name, &message);
    Status status = text_check(&message, reader->error);
    if (status == STATUS_OK)
        status = REFUSE(reader->error, member, "%s", message.data);
    text_free(&message);
    return status;
}

static Status check_member(Reader *reader, const Key *section, const Node *member)
{
    const Key *key = key_find(section, member->name);
    if (!key)
        return refuse_unknown(reader, section, member);
    const Node *first = key_member(key, member->parent);
    if (first != member)
        return REFUSE(reader->error, member, "repeated key; '%s' means the same", first->name);
    if (key->spatial && reader->spec->dimensions == 2)
        return REFUSE(reader->error, member, "this key has no meaning in two dimensions");
    return STATUS_OK;
}

/* Finds which one of the section's alternatives is given, if any. */
static Status find_alternative(Reader *reader, const Key *section, const Node *map, const Node **chosen)
{
    *chosen = NULL;
    for (const Node *member = map->first; member; member = member->next) {
        if (!key_find(section, member->name)->alternative)
            continue;
        if (*chosen)
            return REFUSE(reader->error, member, "'%s' is given too; keep one of them", (*chosen)->name);
        *chosen = member;
    }
    return STATUS_OK;
}

/* An override that misspells a name makes a new entry, which then lacks all else. */
static void list_given_entries(const Node *entry, Text *message)
{
    const char *separator = "; the case file has ";
    for (const Node *other = entry->parent->first; other && entry->place.is_override; other = other->next) {
        if (other->place.is_override)
            continue;
        text_append(message, "%s'%.80s'", separator, other->name);
        separator = ", ";
    }
}

/* `map` is the section's node, or stands in for it with the nearest place. */
static Status refuse_missing(Reader *reader, const Key *section, const Key *key, const Node *map)
{
    Text names = {0};
    if (key->alternative)
        key_list_alternatives(section, "'", &names);
    else
        text_append(&names, "'%s'", key_name(key));
    const bool is_in_entry = strchr(key->path, '*');
    if (is_in_entry)
        text_append(&names, " is required");
    if (is_in_entry && section->path[strlen(section->path) - 1] == '*')
        list_given_entries(map, &names);
    Status status = text_check(&names, reader->error);
    if (status == STATUS_OK && is_in_entry)
        status = REFUSE(reader->error, map, "%s", names.data);
    else if (status == STATUS_OK)
        status = REFUSE_AT(reader->error, map->place, "%s is missing: %s needs %s", key->path, section->path,
                           names.data);
    text_free(&names);
    return status;
}

static void store_fallback(const Key *key, void *owner)
{
    void *address = (char *)owner + key->slot.offset;
    switch (key->type) {
    case VALUE_NUMBER:
    case VALUE_UNIT:
    case VALUE_DURATION:
        *(double *)address = key_has_fallback(key) ? key->fallback.v[0] : key->low > 0 ? 0 : (double)NAN;
        break;
    case VALUE_INTEGER:
    case VALUE_CHOICE:
        slot_store(key->slot, owner, (int64_t)key->fallback.v[0]);
        break;
    case VALUE_POINT:
    case VALUE_VECTOR:
    case VALUE_AXIAL:
        *(Vec3 *)address = key->fallback;
        break;
    default:
        break;
    }
}

static const Node *node_of(const Key *key, const Node *section_node)
{
    if (key->bare && section_node->kind != NODE_MAP)
        return section_node;
    const Node *member = key_member(key, section_node);
    return member || !key->shared ? member : node_member(section_node, key->shared);
}

static Status read_member(Reader *reader, const Key *section, const Key *key, const Node *map, void *owner)
{
    const Node *node = node_of(key, map);
    const bool applies = !key->needs || node_member(map, key->needs);
    if (node && !applies)
        return REFUSE(reader->error, node, "this key goes only with '%s'", key->needs);
    if (node)
        return read_key(reader, key, node, owner);
    if (key->required && applies && !(key->waived_by && node_member(map, key->waived_by)))
        return refuse_missing(reader, section, key, map);
    if (key->type == VALUE_SECTION && !key->tag.size)
        return read_key(reader, key, &(Node){.kind = NODE_MAP, .place = map->place}, owner);
    store_fallback(key, owner);
    return STATUS_OK;
}

static Status read_section(Reader *reader, const Key *section, const Node *map, void *owner)
{
    const Key *first = key_first(section);
    if (map->kind == NODE_SCALAR && strstr(map->text, "\u00a0"))
        return REFUSE(reader->error, map, "a no-break space, as pasted from a page, is not a space to YAML");
    if (map->kind == NODE_LIST || (map->kind == NODE_SCALAR && !first->bare))
        return REFUSE(reader->error, map,
                      "expected keys such as '%s', each with a colon, a space and a value", key_name(first));
    for (const Node *member = map->first; member; member = member->next)
        TRY(check_member(reader, section, member));
    const Node *chosen;
    TRY(find_alternative(reader, section, map, &chosen));
    for (const Key *key = first; key; key = key_next(key))
        if (!key->alternative || !chosen || key_member(key, map))
            TRY(read_member(reader, section, key, map, owner));
    return STATUS_OK;
}

static Status name_entry(Reader *reader, const Key *key, const Node *node, EntryHead *head)
{
    const char *fault = key->name_fault(node->name);
    if (fault)
        return REFUSE(reader->error, node, "%s", fault);
    Text place = {0};
    place_write(node->place, &place);
    head->place = place.data;
    TRY(text_check(&place, reader->error));
    return memory_copy_string(&head->name, node->name, reader->error);
}

static Status read_entries(Reader *reader, const Key *key, const Node *map, void *owner)
{
    if (map->kind != NODE_MAP && map->kind != NODE_EMPTY)
        return REFUSE(reader->error, map, "expected entries of the form 'NAME: ...', or {} for none");
    if (map->count > key->most_entries)
        return REFUSE(reader->error, map, "there are more than the limit of %d entries", key->most_entries);
    char *entry;
    TRY(memory_allocate(&entry, map->count, key->entry_size, reader->error));
    memcpy((char *)owner + key->slot.offset, &entry, sizeof entry);
    slot_store(key->count, owner, map->count);
    for (const Node *node = map->first; node; node = node->next, entry += key->entry_size) {
        EntryHead head = {0};
        const Status status = name_entry(reader, key, node, &head);
        memcpy(entry, &head, sizeof head);
        TRY(status);
        TRY(read_key(reader, key_first(key), node, entry));
    }
    return STATUS_OK;
}

/* What a vector would be if the case left it out, from the keys above it in the table. False if nothing. */
static bool find_default_vector(const Case *spec, const Key *key, Vec3 *vector)
{
    *vector = key->fallback;
    if (strcmp(key_name(key), "moving") == 0)
        *vector = vec3(case_flow_speed(spec), 0, 0);
    else if (strcmp(key->path, "reference.lift") == 0)
        vector->v[spec->dimensions - 1] = 1;
    else if (strcmp(key->path, "bodies.*.spin.axis") == 0 && spec->dimensions == 2)
        *vector = vec3(0, 0, 1);
    else if (strcmp(key->path, "output.fields.*.min") == 0)
        *vector = spec->tunnel.min;
    else if (strcmp(key->path, "output.fields.*.max") == 0)
        *vector = spec->tunnel.max;
    else
        return key_has_fallback(key);
    return true;
}

/* --set has given some components of a vector that the case leaves out. */
static Status read_components(Reader *reader, const Key *key, const Node *given, void *owner)
{
    Vec3 vector;
    const bool has_default = find_default_vector(reader->spec, key, &vector);
    Node list = *given, items[3];
    Decimal defaults[3];
    list.first = NULL;
    list.count = 0;
    Node **link = &list.first;
    for (const Node *item = given->first; item; item = item->next) {
        const int axis = list.count;
        const bool is_open = item->kind == NODE_EMPTY;
        if (is_open && axis == reader->spec->dimensions && key->type != VALUE_AXIAL)
            break;
        if (is_open && !has_default)
            return REFUSE(reader->error, given,
                          "the case does not give its %c; set the whole list, as in [0,4,0]", 'x' + axis);
        items[axis] = *item;
        items[axis].next = NULL;
        if (is_open) {
            defaults[axis] = name_number(vector.v[axis]);
            items[axis].kind = NODE_SCALAR;
            items[axis].text = defaults[axis].digits;
        }
        *link = &items[list.count++];
        link = &items[axis].next;
    }
    return read_value(reader, key, &list, owner);
}

static Status read_key(Reader *reader, const Key *key, const Node *node, void *owner)
{
    slot_store(key->tag, owner, key->tag_value);
    if (key->type == VALUE_ENTRIES)
        return read_entries(reader, key, node, owner);
    if (key->type == VALUE_SECTION || (node->kind == NODE_MAP && key_first(key)))
        return read_section(reader, key, node, owner);
    if (key->may_be_auto && node->kind == NODE_SCALAR && strcmp(node->text, "auto") == 0) {
        store_fallback(key, owner);
        slot_store(key->stays_auto, owner, true);
        return STATUS_OK;
    }
    return node->is_partial ? read_components(reader, key, node, owner)
                            : read_value(reader, key, node, owner);
}

Status read_keys(Reader *reader)
{
    return read_key(reader, case_keys, reader->root, reader->spec);
}
