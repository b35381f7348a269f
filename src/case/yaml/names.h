/* Validation of the names that users choose, and UTF-8 decoding. */
#ifndef SQUALL_CASE_YAML_NAMES_H
#define SQUALL_CASE_YAML_NAMES_H

#include "base/text.h"

enum { CASE_MAX_NAME_BYTES = 200 };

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

/* How much of a file's name comes before the suffixes that meshes have. */
size_t name_mesh_stem(const char *file);

#endif
