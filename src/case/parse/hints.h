/* Suggestions for an unknown key. */
#ifndef SQUALL_CASE_PARSE_HINTS_H
#define SQUALL_CASE_PARSE_HINTS_H

#include "case/schema/keys.h"

/* Appends "; " and a hint if the name is a known synonym, near a key of the section, or a key of another
 * section. Otherwise appends nothing, since a far-fetched hint misleads. */
void hint_for_key(const Key *section, const char *name, Text *message);

#endif
