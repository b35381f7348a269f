#include "base/notes.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { COUNT_BYTES = 40 };

static Note *last_alike(Notes *notes, NoteKind kind, const char *format)
{
    for (int i = notes->count - 1; i >= 0; i--)
        if (notes->items[i].kind == kind && strcmp(notes->items[i].format, format) == 0)
            return &notes->items[i];
    return NULL;
}

static void count_in(Note *note, NoteKind kind)
{
    char *end = note->later_counted ? strrchr(note->text, '(') - 1 : strchr(note->text, '\0');
    snprintf(end, COUNT_BYTES, " (and %d more)", ++note->later_counted);
    note->kind = kind > note->kind ? kind : note->kind;
}

void notes_add(Notes *notes, NoteKind kind, const char *format, ...)
{
    Note *alike = last_alike(notes, kind, format);
    if (notes->count >= (alike ? NOTES_IN_FULL : NOTES_MAX)) {
        count_in(alike ? alike : &notes->items[NOTES_MAX - 1], kind);
        return;
    }
    Note *note = &notes->items[notes->count++];
    *note = (Note){.kind = kind, .format = format, .earlier_alike = alike ? alike->earlier_alike + 1 : 0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note->text, sizeof note->text - COUNT_BYTES, format, arguments);
    va_end(arguments);
}
