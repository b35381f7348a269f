/* The one table of case keys. Reading, defaults, overrides, the resolved case and the manual come from it. */
#ifndef SQUALL_CASE_SCHEMA_KEYS_H
#define SQUALL_CASE_SCHEMA_KEYS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/amount.h"
#include "base/text.h"
#include "base/vector.h"
#include "case/case.h"
#include "case/yaml/document.h"

typedef enum {
    VALUE_SECTION,  /* a map of the keys below it */
    VALUE_ENTRIES,  /* a map from the user's names to the one key below it, "*" */
    VALUE_NUMBER,   /* double */
    VALUE_INTEGER,  /* int64_t */
    VALUE_COUNTS,   /* int64_t[3] */
    VALUE_POINT,    /* Vec3; in two dimensions z is dropped */
    VALUE_VECTOR,   /* Vec3; in two dimensions it must lie in the plane */
    VALUE_AXIAL,    /* Vec3; in two dimensions it must lie along z */
    VALUE_CHOICE,   /* int or enum, from a word, or from a map of the keys below it */
    VALUE_UNIT,     /* double, from a word */
    VALUE_DURATION, /* double, in seconds; 0 for the word "never" */
    VALUE_PATH,     /* char *, made absolute */
    VALUE_NAME,     /* char *, the name of an entry elsewhere */
    VALUE_PATTERNS, /* char **, with a count */
    VALUE_WORDS,    /* int64_t, from a list of words: the bits that their values number */
    VALUE_SHARED,   /* stands for those siblings that name it and are not given themselves */
} ValueType;

/* A member of the key's owner, which is the Case or, below a "*", one entry. Size 0: there is none. */
typedef struct {
    size_t offset, size;
} Slot;

typedef struct {
    const char *word; /* NULL ends a list */
    double value;
} Choice;

/* The first members of every kind of entry. */
typedef struct {
    char *name, *place;
} EntryHead;

typedef struct {
    const char *path;
    ValueType type;
    Slot slot;
    const char *meaning; /* NULL leaves the key out of the manual */

    /* A key is required, or has a fallback, or stays unset until something is derived for it. An unset number
     * is 0, or NaN where 0 is in its range. */
    bool required;
    Vec3 fallback;       /* scalars use the first component */
    const char *derived; /* the manual's words for what an unset key becomes */

    /* For stored runs. */
    bool is_never_open;  /* left out, it means none, so a resumed run does not take the stored one */
    const char *earlier; /* what releases before the key did, if that is not its default */

    double low, high;
    bool may_be_auto; /* `auto` leaves it unset */
    Slot stays_auto;  /* a bool that `auto` sets, for a key that the resolved case leaves to the run */
    const Choice *choices;

    bool alternative;      /* excludes the siblings so marked; if required, any one of them will do */
    bool bare;             /* its value may stand for its whole section */
    bool is_pair;          /* a VALUE_POINT of two numbers, whatever the dimensions */
    bool spatial;          /* has no meaning in two dimensions */
    const char *needs;     /* a sibling without which it has no meaning, and is not required */
    const char *waived_by; /* a sibling with which it is not required */
    const char *shared;    /* the sibling that may stand for it */

    Slot tag; /* an enum or bool that equals tag_value exactly when the key is given */
    int tag_value;

    Slot count; /* the int that counts entries or patterns */
    size_t entry_size;
    int most_entries;
    const char *(*name_fault)(const char *name); /* why an entry cannot have this name, or NULL */
} Key;

/* The root, then every key followed by those below it, then a row without a path. */
extern const Key case_keys[];

/* The length units of meshes, in metres. */
extern const Choice case_units[];

const char *key_name(const Key *key);
const Key *key_first(const Key *parent);
const Key *key_next(const Key *sibling);

/* The key that a name means in a section, or NULL. `parent` may be NULL. */
const Key *key_find(const Key *parent, const char *name);

/* The member of a map that spells this key, or NULL. */
Node *key_member(const Key *key, const Node *map);

bool key_has_fallback(const Key *key);

/* The one that has this word, or NULL. */
const Choice *key_choice(const Choice *choices, const char *word);

/* The first of its words that has this value. */
const char *key_word(const Key *key, double value);

/* A duration as text that reads back exactly. */
Amount key_duration(double seconds);

/* Appends "a, b or c", with `quote` on either side of each. */
void key_list_choices(const Key *key, const char *quote, Text *text);
void key_list_alternatives(const Key *parent, const char *quote, Text *text);

/* Integers of any of the widths that slots have. */
void slot_store(Slot slot, void *owner, int64_t value);
int64_t slot_load(Slot slot, const void *owner);

#endif
