/* Generates files in docs/ from the program's own tables. None of this is linked into the program. */
#ifndef SQUALL_DESCRIBE_DESCRIBE_H
#define SQUALL_DESCRIBE_DESCRIBE_H

#include "base/text.h"

/* squall(1), in roff. */
MUST_CHECK Status describe_manual(Text *page, Error *error);

/* A JSON Schema of case files. It checks each key by itself, and leaves the rules between them to the
 * program. */
MUST_CHECK Status describe_schema(Text *json, Error *error);

/* Appends a line of the table of keys without Markdown's backquotes and links. */
void describe_plainly(const char *markdown, Text *text);

#endif
