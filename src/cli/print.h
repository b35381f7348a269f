/* Console output that the commands share. Standard error is kept for the one message of a failure. */
#ifndef SQUALL_CLI_PRINT_H
#define SQUALL_CLI_PRINT_H

#include <jansson.h>

#include "base/messages.h"
#include "cli/options.h"
#include "comm/comm.h"

/* A Messenger's deliver(), with the Options for context. It leaves out what --quiet and --json suppress. */
void print_message(void *options, MessageKind kind, const char *line);

/* Whether this rank should print progress. */
bool print_shows_progress(const Comm *comm, const Options *options);

/* Collective; rank 0 prints. It takes ownership of `value`. */
MUST_CHECK Status print_json(const Comm *comm, json_t *value, Error *error);

#endif
