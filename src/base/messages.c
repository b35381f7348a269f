#include "base/messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void message(Messenger *messenger, MessageKind kind, const char *format, ...)
{
    if (!messenger->deliver)
        return;
    char *line = messenger->line;
    const size_t used = strlen(line), room = sizeof messenger->line - used;
    va_list values;
    va_start(values, format);
    if ((size_t)vsnprintf(line + used, room, format, values) >= room)
        line[sizeof messenger->line - 2] = '\n';
    va_end(values);
    for (char *end; (end = strchr(line, '\n'));) {
        *end = '\0';
        messenger->deliver(messenger->context, kind, line);
        memmove(line, end + 1, strlen(end + 1) + 1);
    }
}

void message_notes(Messenger *messenger, const Notes *notes, int first, bool only_warnings)
{
    enum { MOST_ALIKE = 8 };
    for (const Note *note = notes->items + first; note < notes->items + notes->count; note++) {
        const MessageKind kind = notes_is_warning(note->kind) ? MESSAGE_WARNING : MESSAGE_NOTE;
        if ((kind == MESSAGE_WARNING || !only_warnings) && note->earlier_alike <= MOST_ALIKE)
            message(messenger, kind, "%s: %s\n", notes_label(note->kind),
                    note->earlier_alike < MOST_ALIKE
                        ? note->text
                        : "there are more like the last; summary.json and plan --json list them");
    }
}
