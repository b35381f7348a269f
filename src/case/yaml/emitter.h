/* YAML text, through libyaml's emitter. Like a Text, it keeps a failure until it is closed. */
#ifndef SQUALL_CASE_YAML_EMITTER_H
#define SQUALL_CASE_YAML_EMITTER_H

#include <yaml.h>

#include "base/text.h"

typedef struct {
    yaml_emitter_t yaml;
    Text *text;
} Emitter;

/* One document, appended to `text`, which holds any failure. */
void emitter_open(Emitter *emitter, Text *text);
void emitter_close(Emitter *emitter);

/* Maps are in block style, and lists in flow style. */
void emit_map(Emitter *emitter);
void emit_map_end(Emitter *emitter);
void emit_list(Emitter *emitter);
void emit_list_end(Emitter *emitter);

/* One of Squall's own words or numbers. */
void emit_plain(Emitter *emitter, const char *word);

/* A user's text, in double quotes. A byte that is not UTF-8 becomes U+FFFD. */
void emit_quoted(Emitter *emitter, const char *name);

/* Appends only the quoted text, without a newline. */
void emitter_quote(const char *name, Text *text);

#endif
