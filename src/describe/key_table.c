/* Writes the table of keys as Markdown. */
#include <string.h>

#include "describe/describe.h"

void describe_path(const Key *key, Text *markdown)
{
    text_append(markdown, "`");
    for (const char *c = key->path; *c; c++) {
        if (*c == '*')
            text_append(markdown, "NAME");
        else
            text_append_bytes(markdown, c, 1);
    }
    text_append(markdown, "`");
}

void describe_accepted(const Key *key, Text *markdown)
{
    static const char *const words[] = {
        [VALUE_SECTION] = "keys below",
        [VALUE_ENTRIES] = "named entries",
        [VALUE_NUMBER] = "number",
        [VALUE_INTEGER] = "whole number",
        [VALUE_COUNTS] = "whole numbers",
        [VALUE_POINT] = "point",
        [VALUE_VECTOR] = "vector",
        [VALUE_AXIAL] = "vector",
        [VALUE_PATH] = "path",
        [VALUE_NAME] = "name",
        [VALUE_PATTERNS] = "patterns",
        [VALUE_SHARED] = "as below",
        [VALUE_DURATION] = "duration, or `never`",
    };
    if (key->choices) {
        text_append(markdown, "%s", key->type == VALUE_WORDS ? "a list of " : "");
        key_list_choices(key, "`", markdown);
        if (key_first(key))
            text_append(markdown, ", or `{%s: ...}`", key_name(key_first(key)));
        return;
    }
    text_append(markdown, "%s", key->is_pair ? "two numbers" : words[key->type]);
    if (key->low >= 0 && key->high > 0)
        text_append(markdown, ", %.9g to %.9g", key->low, key->high);
    if (key->may_be_auto)
        text_append(markdown, ", or `auto`");
}

void describe_default(const Key *section, const Key *key, Text *markdown)
{
    const double *fallback = key->fallback.v;
    if (key->required && key->alternative) {
        key_list_alternatives(section, "`", markdown);
        text_append(markdown, " is required");
    } else if (key->required && key->needs) {
        text_append(markdown, "required with `%s`", key->needs);
    } else if (key->waived_by) {
        text_append(markdown, "required without `%s`", key->waived_by);
    } else if (!key_has_fallback(key)) {
        text_append(markdown, "%s", key->required ? "required" : key->derived);
    } else if (key->choices) {
        text_append(markdown, "`%s`", key_word(key, fallback[0]));
    } else if (key->type == VALUE_DURATION) {
        text_append(markdown, "%s", key_duration(fallback[0]).text);
    } else if (key->type == VALUE_NUMBER || key->type == VALUE_INTEGER) {
        text_append(markdown, "%g", fallback[0]);
    } else {
        text_append(markdown, "[%g, %g, %g]", fallback[0], fallback[1], fallback[2]);
    }
}

/* Regions, rotors and sources share some of a body's keys, and those take one row. */
static bool is_as_for_body(const Key *section, const Key *key)
{
    const Key *body = key_first(key_find(case_keys, "bodies")), *twin = key_find(body, key_name(key));
    return section != body && twin && key->meaning && strcmp(twin->meaning, key->meaning) == 0;
}

static void write_row(const Key *section, const Key *key, Text *markdown)
{
    text_append(markdown, "| ");
    describe_path(key, markdown);
    text_append(markdown, " | ");
    describe_accepted(key, markdown);
    text_append(markdown, " | ");
    describe_default(section, key, markdown);
    text_append(markdown, " | %s |\n", key->meaning);
}

static void write_rows(const Key *section, Text *markdown)
{
    int shared = 0;
    for (const Key *key = key_first(section); key; key = key_next(key)) {
        if (is_as_for_body(section, key))
            continue;
        if (key->meaning)
            write_row(section, key, markdown);
        write_rows(key, markdown);
    }
    for (const Key *key = key_first(section); key; key = key_next(key)) {
        if (!is_as_for_body(section, key))
            continue;
        if (shared++ == 0) {
            text_append(markdown, "| ");
            describe_path(key, markdown);
        } else {
            text_append(markdown, ", `%s`", key_name(key));
        }
    }
    if (shared > 0)
        text_append(markdown, " | | | As for a body |\n");
}

Status describe_keys(Text *markdown, Error *error)
{
    text_append(markdown, "| Key | Value | Default | Meaning |\n|---|---|---|---|\n");
    write_rows(case_keys, markdown);
    return text_check(markdown, error);
}
