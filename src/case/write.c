/* The resolved case as YAML. */
#include <inttypes.h>
#include <string.h>

#include "case/case.h"
#include "case/keys.h"
#include "case/names.h"

typedef struct {
    Text *yaml;
    int dimensions;
} Writer;

static void write_value(const Writer *writer, const Key *key, const void *owner, int indent);

static void write_number(Text *yaml, double number)
{
    text_append(yaml, "%s", name_number(number).digits);
}

static void write_list(const Writer *writer, const Key *key, const void *owner)
{
    const void *address = (const char *)owner + key->slot.offset;
    const int64_t count = key->type == VALUE_PATTERNS ? slot_load(key->count, owner)
                          : key->type == VALUE_AXIAL  ? 3
                                                      : writer->dimensions;
    for (int64_t i = 0; i < count; i++) {
        text_append(writer->yaml, i ? ", " : "[");
        if (key->type == VALUE_PATTERNS)
            name_quote((*(char **const *)address)[i], writer->yaml);
        else if (key->type == VALUE_COUNTS)
            text_append(writer->yaml, "%" PRId64, ((const int64_t *)address)[i]);
        else
            write_number(writer->yaml, ((const Vec3 *)address)->v[i]);
    }
    text_append(writer->yaml, "]");
}

static void write_words(Text *yaml, const Key *key, int64_t set)
{
    const char *separator = "[";
    for (const Choice *choice = key->choices; choice->word; choice++) {
        if (set >> (int)choice->value & 1) {
            text_append(yaml, "%s%s", separator, choice->word);
            separator = ", ";
        }
    }
    text_append(yaml, "]");
}

static bool is_selected(const Key *key, const void *owner)
{
    return slot_load(key->tag, owner) == key->tag_value;
}

static bool is_set(const Writer *writer, const Key *section, const Key *key, const void *owner)
{
    if (key->type == VALUE_SHARED || !is_selected(key, owner))
        return false;
    if ((key->spatial && writer->dimensions == 2) ||
        (key->needs && !is_selected(key_find(section, key->needs), owner)))
        return false;
    if (key->type == VALUE_NUMBER) {
        const double number = *(const double *)((const char *)owner + key->slot.offset);
        return key->low <= 0 ? !isnan(number) : number != 0;
    }
    if (key->type == VALUE_PATH)
        return *(char *const *)((const char *)owner + key->slot.offset) != NULL;
    if (key->type == VALUE_WORDS)
        return slot_load(key->slot, owner) != 0;
    return key->type != VALUE_PATTERNS || slot_load(key->count, owner) > 0;
}

static void start_line(Text *yaml, int indent)
{
    text_append(yaml, "\n%*s", indent, "");
}

/* The first alternative that is set determines the others, which follow as comments. */
static void write_section(const Writer *writer, const Key *section, const void *owner, int indent)
{
    bool empty = true, chosen = false;
    for (const Key *key = key_first(section); key; key = key_next(key)) {
        if (!is_set(writer, section, key, owner))
            continue;
        start_line(writer->yaml, indent);
        text_append(writer->yaml, "%s%s:", key->alternative && chosen ? "# " : "", key_name(key));
        write_value(writer, key, owner, indent + 2);
        chosen |= key->alternative;
        empty = false;
    }
    if (empty)
        text_append(writer->yaml, " {}");
}

static void write_entries(const Writer *writer, const Key *key, const void *owner, int indent)
{
    const int64_t count = slot_load(key->count, owner);
    const char *entry;
    memcpy(&entry, (const char *)owner + key->slot.offset, sizeof entry);
    for (int64_t i = 0; i < count; i++, entry += key->entry_size) {
        EntryHead head;
        memcpy(&head, entry, sizeof head);
        start_line(writer->yaml, indent);
        name_quote(head.name, writer->yaml);
        text_append(writer->yaml, ":");
        write_value(writer, key_first(key), entry, indent + 2);
    }
    if (count == 0)
        text_append(writer->yaml, " {}");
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
        write_number(writer->yaml, *(const double *)address);
        break;
    case VALUE_INTEGER:
        text_append(writer->yaml, "%" PRId64, slot_load(key->slot, owner));
        break;
    case VALUE_CHOICE:
        text_append(writer->yaml, "%s", key_word(key, (double)slot_load(key->slot, owner)));
        break;
    case VALUE_UNIT:
        text_append(writer->yaml, "%s", key_word(key, *(const double *)address));
        break;
    case VALUE_WORDS:
        write_words(writer->yaml, key, slot_load(key->slot, owner));
        break;
    case VALUE_DURATION:
        key_write_duration(*(const double *)address, writer->yaml);
        break;
    case VALUE_PATH:
        name_quote(*(char *const *)address, writer->yaml);
        break;
    default:
        write_list(writer, key, owner);
    }
}

/* Continues the line after the key's colon. */
static void write_value(const Writer *writer, const Key *key, const void *owner, int indent)
{
    if (key->type == VALUE_ENTRIES) {
        write_entries(writer, key, owner, indent);
    } else if (takes_a_map(key, owner)) {
        write_section(writer, key, owner, indent);
    } else {
        text_append(writer->yaml, " ");
        write_inline(writer, key, owner);
    }
}

Status case_write(const Case *spec, Text *yaml, Error *error)
{
    text_append(yaml, "# A Squall case with every default resolved.");
    write_section(&(Writer){yaml, spec->dimensions}, case_keys, spec, 0);
    text_append(yaml, "\n");
    return text_check(yaml, error);
}
