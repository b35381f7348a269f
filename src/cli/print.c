#include "cli/print.h"

#include <stdio.h>

#include "io/json.h"

void print_message(void *options, MessageKind kind, const char *line)
{
    const Options *given = options;
    const bool informs = given->command == COMMAND_PLAN || given->command == COMMAND_DEVICES;
    if (!given->json && (!given->quiet || kind >= MESSAGE_WARNING || (kind == MESSAGE_INFO && informs)))
        puts(line);
}

bool print_shows_progress(const Comm *comm, const Options *options)
{
    return comm->rank == 0 && !options->quiet && !options->json;
}

Status print_json(const Comm *comm, json_t *value, Error *error)
{
    Text text = {0};
    const Status status = comm_agree(comm, json_append_to(&text, value, error), error);
    if (status == STATUS_OK && comm->rank == 0)
        fputs(text.data, stdout);
    text_free(&text);
    return status;
}
