/* Writes the JSON Schema of case files from the table of keys. */
#include <stdlib.h>
#include <string.h>

#include "case/scalars.h"
#include "describe/describe.h"
#include "io/json.h"

static json_t *schema_of(const Key *section, const Key *key);

/* Numbers may be quoted, and a YAML 1.1 reader takes 1e5 for text. */
static json_t *number_schema(const Key *key, const char *type)
{
    return json_pack("{s[ss]sssfsf}", "type", type, "string", "pattern", "^[-+]?[0-9.]+([eE][-+]?[0-9]+)?$",
                     "minimum", key->low, "maximum", key->high);
}

static json_t *list_of(json_t *item, int least, int most)
{
    json_t *list = json_pack("{sssosi}", "type", "array", "items", item, "minItems", least);
    return most ? json_with(list, "maxItems", json_integer(most)) : list;
}

static json_t *either(json_t *first, json_t *second)
{
    return json_pack("{s[oo]}", "anyOf", first, second);
}

static json_t *one_or_several(json_t *item)
{
    return either(item, list_of(json_incref(item), 1, 0));
}

/* Each word, and also what a YAML reader makes of 32 or true. */
static json_t *words_schema(const Key *key)
{
    json_t *words = json_array();
    for (const Choice *choice = key->choices; choice->word; choice++) {
        json_t *typed = json_loads(choice->word, JSON_DECODE_ANY, NULL);
        words = typed ? json_with_item(words, typed) : words;
        words = json_with_item(words, json_string(choice->word));
    }
    return json_pack("{so}", "enum", words);
}

static json_t *requirement_of(const Key *key)
{
    json_t *requirement = json_pack("{s[s]}", "required", key_name(key));
    return strcmp(key_name(key), "centre") == 0
               ? either(requirement, json_pack("{s[s]}", "required", "center"))
               : requirement;
}

static bool has_required_keys(const Key *section);

/* A section that selects nothing is read even if it is left out, so it is as required as its keys are. */
static bool is_required(const Key *key)
{
    return key->required || (key->type == VALUE_SECTION && !key->tag.size && has_required_keys(key));
}

static bool has_required_keys(const Key *section)
{
    for (const Key *key = key_first(section); key; key = key_next(key))
        if (is_required(key))
            return true;
    return false;
}

/* Which of its keys a section must have, and which exclude or need each other. */
static json_t *rules_of(const Key *section)
{
    json_t *rules = json_array(), *alternatives = json_array();
    bool needs_one = false;
    for (const Key *key = key_first(section); key; key = key_next(key)) {
        needs_one |= key->alternative && key->required;
        if (key->alternative)
            alternatives = json_with_item(alternatives, requirement_of(key));
        else if (key->required && key->needs)
            rules = json_with_item(rules, json_pack("{s{s[s]}}", "dependencies", key->needs, key_name(key)));
        else if (key->waived_by)
            rules = json_with_item(
                rules, either(requirement_of(key), requirement_of(key_find(section, key->waived_by))));
        else if (is_required(key))
            rules = json_with_item(rules, requirement_of(key));
        if (key->needs)
            rules = json_with_item(rules, json_pack("{s{s[s]}}", "dependencies", key_name(key), key->needs));
    }
    if (json_array_size(alternatives) > 0) {
        json_t *one = json_pack("{sO}", "oneOf", alternatives);
        json_t *some = json_pack("{sssO}", "type", "object", "anyOf", alternatives);
        rules = json_with_item(rules, json_pack("{sOsO}", "if", needs_one ? json_true() : some, "then", one));
        json_decref(one);
        json_decref(some);
    }
    json_decref(alternatives);
    return rules;
}

/* A key with nothing after its colon is an empty map. */
static json_t *map_schema(bool may_be_empty)
{
    return may_be_empty ? json_pack("{s[ss]}", "type", "object", "null")
                        : json_pack("{ss}", "type", "object");
}

static json_t *section_schema(const Key *section)
{
    json_t *properties = json_object(), *rules = rules_of(section);
    for (const Key *key = key_first(section); key; key = key_next(key)) {
        properties = json_with(properties, key_name(key), schema_of(section, key));
        if (strcmp(key_name(key), "centre") == 0)
            properties = json_with(properties, "center", schema_of(section, key));
    }
    json_t *schema = json_with(map_schema(!has_required_keys(section)), "properties", properties);
    schema = json_with(schema, "additionalProperties", json_false());
    if (rules && json_array_size(rules) == 0) {
        json_decref(rules);
        return schema;
    }
    return json_with(schema, "allOf", rules);
}

static json_t *value_schema(const Key *section, const Key *key)
{
    const Key *first = key_first(key);
    switch (key->type) {
    case VALUE_SECTION:
        return first->bare ? either(value_schema(key, first), section_schema(key)) : section_schema(key);
    case VALUE_ENTRIES:
        return json_with(json_with(map_schema(true), "maxProperties", json_integer(key->most_entries)),
                         "additionalProperties", schema_of(key, first));
    case VALUE_NUMBER:
    case VALUE_INTEGER: {
        json_t *number = number_schema(key, key->type == VALUE_NUMBER ? "number" : "integer");
        return key->may_be_auto ? either(number, json_pack("{ss}", "const", "auto")) : number;
    }
    case VALUE_COUNTS:
        return list_of(number_schema(key, "integer"), 2, 3);
    case VALUE_POINT:
    case VALUE_VECTOR:
    case VALUE_AXIAL:
        return list_of(number_schema(key, "number"), 2, 3);
    case VALUE_CHOICE:
    case VALUE_UNIT:
        return first ? either(words_schema(key), section_schema(key)) : words_schema(key);
    case VALUE_WORDS:
        return one_or_several(
            either(words_schema(key), json_pack("{ssss}", "type", "string", "pattern", SCALAR_NAME_PATTERN)));
    case VALUE_DURATION: /* to a YAML 1.1 reader, 1:30:00 is a number of seconds */
        return json_pack("{s[ss]sssi}", "type", "string", "integer", "pattern",
                         "^(never|([0-9]+-)?[0-9]+:[0-9]+:[0-9]+|([0-9.]+ *([dhmsDHMS]|[mM][iI][nN]) *)+)$",
                         "minimum", 3600);
    case VALUE_PATH:
        return json_pack("{sssi}", "type", "string", "minLength", 1);
    case VALUE_NAME:
        return json_pack("{s[ss]}", "type", "string", "number");
    case VALUE_PATTERNS:
        return one_or_several(json_pack("{s[ss]}", "type", "string", "number"));
    case VALUE_SHARED:
        return value_schema(section, key_next(key));
    }
    return NULL;
}

static json_t *schema_of(const Key *section, const Key *key)
{
    json_t *schema = value_schema(section, key);
    if (!key->meaning)
        return schema;
    Text words = {0}, plain = {0};
    text_append(&words, "%s", key->meaning);
    if (!key->required && (!key->derived || *key->derived)) {
        text_append(&words, ". Default: ");
        describe_default(section, key, &words);
    }
    describe_plainly(words.failed ? "" : words.data, &plain);
    schema = json_with(schema, "description", json_string(plain.failed ? NULL : plain.data));
    text_free(&words);
    text_free(&plain);
    return schema;
}

static json_t *schema_with_member(const char *name, json_t *member)
{
    return json_pack("{s{so}}", "properties", name, member);
}

/* A variable may be any name only in a case that has scalars. */
static json_t *rule_of_variables(void)
{
    const Key *fields = key_find(key_find(case_keys, "output"), "fields");
    json_t *words = one_or_several(words_schema(key_find(key_first(fields), "variables")));
    json_t *entries = json_pack("{so}", "additionalProperties", schema_with_member("variables", words));
    return json_pack("{s{s[s]}so}", "if", "required", "scalars", "else",
                     schema_with_member("output", schema_with_member("fields", entries)));
}

Status describe_schema(Text *json, Error *error)
{
    json_t *schema =
        json_pack("{ssssss}", "$schema", "http://json-schema.org/draft-07/schema#", "$comment",
                  "Made from src/case/schema/keys.c by `make update-docs`", "title", "A Squall case");
    char *text = NULL;
    if (json_object_update_new(schema, section_schema(case_keys)) == 0 &&
        json_object_update_new(schema, rule_of_variables()) == 0)
        text = json_dumps(schema, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    json->failed |= !text;
    text_append(json, "%s\n", text ? text : "");
    free(text);
    json_decref(schema);
    return text_check(json, error);
}
