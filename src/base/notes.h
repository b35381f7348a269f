/* Things the user should hear that do not stop the work. Lower layers collect; commands print. */
#ifndef SQUALL_BASE_NOTES_H
#define SQUALL_BASE_NOTES_H

#include "base/error.h"

typedef enum {
    NOTE_NOTICE,  /* Squall did something on the user's behalf */
    NOTE_WARNING, /* the results may mislead; these also go into summary.json */
} NoteKind;

enum { NOTES_MAX = 32 };

/* Starts as {0} and owns no memory. */
typedef struct {
    int count;
    struct {
        NoteKind kind;
        char text[512];
    } items[NOTES_MAX];
} Notes;

static inline const char *notes_label(NoteKind kind)
{
    return kind == NOTE_WARNING ? "Warning" : "Note";
}

/* When the list fills up, its last note says so. */
void notes_add(Notes *notes, NoteKind kind, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
