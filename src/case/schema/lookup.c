/* Lookup and traversal of the table of keys. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "case/case.h"
#include "case/schema/keys.h"

static int depth_of(const Key *key)
{
    if (!key->path || !key->path[0])
        return 0;
    int depth = 1;
    for (const char *c = key->path; *c; c++)
        depth += *c == '.';
    return depth;
}

const char *key_name(const Key *key)
{
    const char *dot = strrchr(key->path, '.');
    return dot ? dot + 1 : key->path;
}

const Key *key_first(const Key *parent)
{
    return depth_of(parent + 1) > depth_of(parent) ? parent + 1 : NULL;
}

const Key *key_next(const Key *sibling)
{
    const int depth = depth_of(sibling);
    const Key *key = sibling + 1;
    while (depth_of(key) > depth)
        key++;
    return depth_of(key) == depth ? key : NULL;
}

static bool is_spelled(const Key *key, const char *name)
{
    return strcmp(key_name(key), strcmp(name, "center") == 0 ? "centre" : name) == 0;
}

const Key *key_find(const Key *parent, const char *name)
{
    for (const Key *key = parent ? key_first(parent) : NULL; key; key = key_next(key))
        if (parent->type == VALUE_ENTRIES || is_spelled(key, name))
            return key;
    return NULL;
}

Node *key_member(const Key *key, const Node *map)
{
    if (map && map->kind == NODE_MAP)
        for (Node *member = map->first; member; member = member->next)
            if (is_spelled(key, member->name))
                return member;
    return NULL;
}

bool key_has_fallback(const Key *key)
{
    return !key->required && !key->derived;
}

Amount key_duration(double seconds)
{
    Amount duration = {"never"};
    if (seconds > 0)
        snprintf(duration.text, sizeof duration.text, "%s%s",
                 text_decimal(fmod(seconds, 60) == 0 ? seconds / 60 : seconds).digits,
                 fmod(seconds, 60) == 0 ? "min" : "s");
    return duration;
}

const Choice *key_choice(const Choice *choices, const char *word)
{
    while (choices->word && strcmp(choices->word, word) != 0)
        choices++;
    return choices->word ? choices : NULL;
}

const char *key_word(const Key *key, double value)
{
    const Choice *choice = key->choices;
    while (choice->word && choice->value != value)
        choice++;
    return choice->word;
}

static void list_word(const char *word, bool first, bool last, const char *quote, Text *text)
{
    text_append(text, "%s%s%s%s", first ? "" : last ? " or " : ", ", quote, word, quote);
}

/* Other spellings of a value come last, and are left out. */
static bool is_listed(const Key *key, const Choice *choice)
{
    return choice->word && key_word(key, choice->value) == choice->word;
}

void key_list_choices(const Key *key, const char *quote, Text *text)
{
    for (const Choice *choice = key->choices; is_listed(key, choice); choice++)
        list_word(choice->word, choice == key->choices, !is_listed(key, choice + 1), quote, text);
}

void key_list_alternatives(const Key *parent, const char *quote, Text *text)
{
    int count = 0, listed = 0;
    for (const Key *key = key_first(parent); key; key = key_next(key))
        count += key->alternative;
    for (const Key *key = key_first(parent); key; key = key_next(key)) {
        if (key->alternative) {
            listed++;
            list_word(key_name(key), listed == 1, listed == count, quote, text);
        }
    }
}

void slot_store(Slot slot, void *owner, int64_t value)
{
    void *address = (char *)owner + slot.offset;
    if (slot.size == sizeof(bool))
        *(bool *)address = value;
    else if (slot.size == sizeof(int))
        *(int *)address = (int)value;
    else if (slot.size == sizeof(int64_t))
        *(int64_t *)address = value;
}

int64_t slot_load(Slot slot, const void *owner)
{
    const void *address = (const char *)owner + slot.offset;
    if (slot.size == sizeof(bool))
        return *(const bool *)address;
    if (slot.size == sizeof(int))
        return *(const int *)address;
    return slot.size == sizeof(int64_t) ? *(const int64_t *)address : 0;
}

const char *case_walls_word(const Case *spec)
{
    return key_word(key_find(key_find(case_keys, "model"), "walls"), spec->model.walls);
}
