#include "cli/print.h"

#include <stdio.h>

#include "output/json.h"

void print_notes(const Notes *notes, int first, bool only_warnings)
{
    enum { MOST_ALIKE = 8 };
    for (const Note *note = notes->items + first; note < notes->items + notes->count; note++) {
        if (only_warnings && !notes_is_warning(note->kind))
            continue;
        if (note->earlier_alike < MOST_ALIKE)
            printf("%s: %s\n", notes_label(note->kind), note->text);
        else if (note->earlier_alike == MOST_ALIKE)
            printf("%s: there are more like the last; summary.json and plan --json list them\n",
                   notes_label(note->kind));
    }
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
