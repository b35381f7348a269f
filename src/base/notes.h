/* Notices and warnings that do not stop the work. Lower layers collect them; commands print them. */
#ifndef SQUALL_BASE_NOTES_H
#define SQUALL_BASE_NOTES_H

#include <stdbool.h>

#include "base/error.h"

/* In order of severity. */
typedef enum {
    NOTE_REMARK,  /* about this call or this machine, and not the case: it is only printed */
    NOTE_NOTICE,  /* Squall changed the case, or chose for the user: `notices` in summary.json */
    NOTE_WARNING, /* the results may mislead: `warnings` */
    NOTE_DOUBT,   /* a warning that the answer cannot be trusted, so the verdict is not "Converged" */
} NoteKind;

/* Notes are alike if they have the same kind and format. Beyond NOTES_IN_FULL, a note is only counted in the
 * text of the last that is like it, which leaves room for one from every place in the program. */
enum { NOTES_IN_FULL = 256, NOTES_MAX = 384 };

typedef struct {
    NoteKind kind;
    const char *format;
    int earlier_alike, later_counted;
    char text[640];
} Note;

/* Starts as {0} and owns no memory. */
typedef struct {
    int count;
    Note items[NOTES_MAX];
} Notes;

static inline bool notes_is_warning(NoteKind kind)
{
    return kind >= NOTE_WARNING;
}

static inline const char *notes_label(NoteKind kind)
{
    return notes_is_warning(kind) ? "Warning" : "Note";
}

void notes_add(Notes *notes, NoteKind kind, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
