/* Lines for the user. Lower layers print nothing: they hand each line to the caller's callback. */
#ifndef SQUALL_BASE_MESSAGES_H
#define SQUALL_BASE_MESSAGES_H

#include "base/notes.h"

typedef enum { MESSAGE_INFO, MESSAGE_NOTE, MESSAGE_WARNING, MESSAGE_RESULT } MessageKind;

/* It owns no memory. Without deliver(), as on every rank but 0, lines are dropped. */
typedef struct {
    void (*deliver)(void *context, MessageKind kind, const char *line);
    void *context;
    char line[8192]; /* the pending line; a longer one is truncated */
} Messenger;

/* Adds to the line, and delivers it at each newline. */
void message(Messenger *messenger, MessageKind kind, const char *format, ...) PRINTF_LIKE(3, 4);

/* Delivers the notes from `first` on, but only the first few of any that are alike. */
void message_notes(Messenger *messenger, const Notes *notes, int first, bool only_warnings);

#endif
