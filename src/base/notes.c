#include "base/notes.h"

#include <stdarg.h>
#include <stdio.h>

void notes_add(Notes *notes, NoteKind kind, const char *format, ...)
{
    if (notes->count == NOTES_MAX) {
        notes->items[NOTES_MAX - 1].kind = NOTE_WARNING;
        snprintf(notes->items[NOTES_MAX - 1].text, sizeof notes->items[0].text, "further notes are left out");
        return;
    }
    notes->items[notes->count].kind = kind;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notes->items[notes->count].text, sizeof notes->items[0].text, format, arguments);
    va_end(arguments);
    notes->count++;
}
