#include "cli/print.h"

#include <stdio.h>

#include "output/json.h"

void print_notes(const Notes *notes, int first, bool only_warnings)
{
    for (int i = first; i < notes->count; i++)
        if (notes->items[i].kind == NOTE_WARNING || !only_warnings)
            printf("%s: %s\n", notes_label(notes->items[i].kind), notes->items[i].text);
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
