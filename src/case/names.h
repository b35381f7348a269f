/* The text that users choose: what may be a name, and how any text is written as YAML. */
#ifndef SQUALL_CASE_NAMES_H
#define SQUALL_CASE_NAMES_H

#include "base/text.h"

/* Each says what is wrong with the name, or gives NULL. */
const char *name_fault(const char *name);
const char *name_fault_of_body(const char *name);
const char *name_fault_of_field(const char *name);

bool name_is_utf8(const char *name);

/* A number that every YAML reader takes for one, and that reads back exactly. */
Decimal name_number(double number);

/* Gives the code point at the cursor, or -1 for what is not UTF-8, and moves past it. */
int32_t name_next_character(const char **cursor);

/* True of -1 as well. */
bool name_is_control(int32_t code);

/* Appends a double-quoted scalar. A byte that is not UTF-8 becomes U+FFFD. */
void name_quote(const char *name, Text *yaml);

/* How much of a file's name comes before the suffixes that meshes have. */
size_t name_mesh_stem(const char *file);

#endif
