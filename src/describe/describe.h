/* Generates files in docs/ from the program's own tables. None of this is linked into the program. */
#ifndef SQUALL_DESCRIBE_DESCRIBE_H
#define SQUALL_DESCRIBE_DESCRIBE_H

#include "case/schema/keys.h"

/* squall(1), in roff. */
MUST_CHECK Status describe_manual(Text *page, Error *error);

/* A JSON Schema of case files. It checks each key by itself, and leaves the rules between them to the
 * program. */
MUST_CHECK Status describe_schema(Text *json, Error *error);

/* The table of keys, as docs/reference/case.md shows it. */
MUST_CHECK Status describe_keys(Text *markdown, Error *error);

/* Its columns, in Markdown. `section` is the key's parent. */
void describe_path(const Key *key, Text *markdown);
void describe_accepted(const Key *key, Text *markdown);
void describe_default(const Key *section, const Key *key, Text *markdown);

/* Appends a line of the table of keys without Markdown's backquotes and links. */
void describe_plainly(const char *markdown, Text *text);

#endif
