/* Cases that runs have stored: reading those of earlier releases, and resuming from one. */
#ifndef SQUALL_CASE_SCHEMA_STORED_H
#define SQUALL_CASE_SCHEMA_STORED_H

#include "case/case.h"
#include "case/yaml/document.h"

/* Fills an empty document with a resolved case, which must outlive it. */
MUST_CHECK Status stored_load(const Case *spec, Document *document, Error *error);

/* Appends a member's dotted path to a list with commas. */
void stored_list_key(const Node *node, Text *keys);

/* Adds the keys that are newer than the release which wrote the document, with what that release did. */
MUST_CHECK Status stored_migrate(Document *document, Error *error);

/* Adds the stored value of each key that the document leaves out, or gives as `auto`. */
MUST_CHECK Status stored_fill_open_keys(const Case *stored, Document *document, Notes *notes, Error *error);

/* Gives a fitted case the stored levels, if they are known and it has the same cells to put them on. */
MUST_CHECK Status stored_keep_levels(const Case *stored, Case *spec, Error *error);

#endif
