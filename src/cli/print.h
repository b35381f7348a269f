/* What several commands print. Standard error is kept for the one message of a failure. */
#ifndef SQUALL_CLI_PRINT_H
#define SQUALL_CLI_PRINT_H

#include <jansson.h>

#include "base/notes.h"
#include "comm/comm.h"

void print_notes(const Notes *notes, int first, bool only_warnings);

/* Collective; rank 0 prints. It takes over `value`. */
MUST_CHECK Status print_json(const Comm *comm, json_t *value, Error *error);

#endif
