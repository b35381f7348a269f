/* Writes the resolved case as YAML. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "case/case.h"
#include "case/schema/keys.h"
#include "case/yaml/emitter.h"
#include "case/yaml/names.h"

typedef struct {
    Emitter *yaml;
    const Case *spec;
} Writer;

static void write_value(const Writer *writer, const Key *key, const void *owner);

static void write_integer(Emitter *yaml, int64_t number)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, number);
    emit_plain(yaml, digits);
}

static void write_list(const Writer *writer, const Key *key, const void *owner)
{
    const void *address = (const char *)owner + key->slot.offset;
    const int64_t count = key->type == VALUE_PATTERNS ? slot_load(key->count, owner)
                          : key->type == VALUE_AXIAL  ? 3
                          : key->is_pair              ? 2
                                                      : writer->spec->dimensions;
    emit_list(writer->yaml);
    for (int64_t i = 0; i < count; i++) {
        if (key->type == VALUE_PATTERNS)
            emit_quoted(writer->yaml, (*(char **const *)address)[i]);
        else if (key->type == VALUE_COUNTS)
            write_integer(writer->yaml, ((const int64_t *)address)[i]);
        else
            emit_plain(writer->yaml, name_number(((const Vec3 *)address)->v[i]).digits);
    }
    emit_list_end(writer->yaml);
}

static void write_words(const Writer *writer, const Key *key, int64_t set)
{
    Emitter *yaml = writer->yaml;
    emit_list(yaml);
    for (const Choice *choice = key->choices; choice->word; choice++)
        if (set >> (int)choice->value & 1)
            emit_plain(yaml, choice->word);
    for (int i = 0; i < writer->spec->scalar_count; i++)
        if (field_set_has(set, FIELD_FIRST_SCALAR + i))
            emit_quoted(yaml, writer->spec->scalars[i].name);
    emit_list_end(yaml);
}

static bool is_selected(const Key *key, const void *owner)
{
    return slot_load(key->tag, owner) == key->tag_value;
}

static bool stays_auto(const Key *key, const void *owner)
{
    return slot_load(key->stays_auto, owner) != 0;
}

static bool is_set(const Writer *writer, const Key *section, const Key *key, const void *owner)
{
    if (key->type == VALUE_SHARED || !is_selected(key, owner))
        return false;
    if ((key->spatial && writer->spec->dimensions == 2) ||
        (key->needs && !is_selected(key_find(section, key->needs), owner)))
        return false;
    if (key->type == VALUE_NUMBER || key->type == VALUE_UNIT) {
        const double number = *(const double *)((const char *)owner + key->slot.offset);
        return stays_auto(key, owner) || (key->low <= 0 ? !isnan(number) : number != 0);
    }
    if (key->type == VALUE_INTEGER)
        return (double)slot_load(key->slot, owner) >= key->low;
    if (key->type == VALUE_PATH)
        return *(char *const *)((const char *)owner + key->slot.offset) != NULL;
    if (key->type == VALUE_WORDS)
        return slot_load(key->slot, owner) != 0;
    return key->type != VALUE_PATTERNS || slot_load(key->count, owner) > 0;
}

/* The first alternative that is set determines the others, which are left out. */
static void write_section(const Writer *writer, const Key *section, const void *owner)
{
    bool has_chosen = false;
    emit_map(writer->yaml);
    for (const Key *key = key_first(section); key; key = key_next(key)) {
        if (!is_set(writer, section, key, owner) || (key->alternative && has_chosen))
            continue;
        emit_plain(writer->yaml, key_name(key));
        write_value(writer, key, owner);
        has_chosen |= key->alternative;
    }
    emit_map_end(writer->yaml);
}

static void write_entries(const Writer *writer, const Key *key, const void *owner)
{
    const char *entry;
    memcpy(&entry, (const char *)owner + key->slot.offset, sizeof entry);
    emit_map(writer->yaml);
    for (int64_t i = 0; i < slot_load(key->count, owner); i++, entry += key->entry_size) {
        EntryHead head;
        memcpy(&head, entry, sizeof head);
        emit_quoted(writer->yaml, head.name);
        write_value(writer, key_first(key), entry);
    }
    emit_map_end(writer->yaml);
}

static bool takes_a_map(const Key *key, const void *owner)
{
    for (const Key *child = key_first(key); child; child = key_next(child))
        if (child->tag.size && is_selected(child, owner))
            return true;
    return key->type == VALUE_SECTION;
}

static void write_inline(const Writer *writer, const Key *key, const void *owner)
{
    const void *address = (const char *)owner + key->slot.offset;
    switch (key->type) {
    case VALUE_NUMBER:
        emit_plain(writer->yaml,
                   stays_auto(key, owner) ? "auto" : name_number(*(const double *)address).digits);
        break;
    case VALUE_INTEGER:
        write_integer(writer->yaml, slot_load(key->slot, owner));
        break;
    case VALUE_CHOICE:
        emit_plain(writer->yaml, key_word(key, (double)slot_load(key->slot, owner)));
        break;
    case VALUE_UNIT:
        emit_plain(writer->yaml, key_word(key, *(const double *)address));
        break;
    case VALUE_WORDS:
        write_words(writer, key, slot_load(key->slot, owner));
        break;
    case VALUE_DURATION:
        emit_plain(writer->yaml, key_duration(*(const double *)address).text);
        break;
    case VALUE_PATH:
    case VALUE_NAME:
        emit_quoted(writer->yaml, *(char *const *)address);
        break;
    default:
        write_list(writer, key, owner);
    }
}

static void write_value(const Writer *writer, const Key *key, const void *owner)
{
    (key->type == VALUE_ENTRIES ? write_entries
     : takes_a_map(key, owner)  ? write_section
                                : write_inline)(writer, key, owner);
}

Status case_write(const Case *spec, Text *yaml, Error *error)
{
    Emitter emitter;
    text_append(yaml, "# A Squall case with every default resolved.\n");
    emitter_open(&emitter, yaml);
    write_section(&(Writer){&emitter, spec}, case_keys, spec);
    emitter_close(&emitter);
    return text_check(yaml, error);
}
