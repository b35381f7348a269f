/* Words and numbers of a text mesh, line by line. Lines end in LF, CRLF or CR. */
#ifndef SQUALL_GEOMETRY_SCANNER_H
#define SQUALL_GEOMETRY_SCANNER_H

#include "base/text.h"
#include "base/vector.h"

typedef struct {
    const char *at, *end; /* *end is a zero byte */
    int64_t line;
} Scanner;

typedef struct {
    const char *start;
    size_t length; /* 0: there was none */
} Word;

/* Skips a byte-order mark. */
Scanner scanner_start(const Text *text);

/* The next word on this line. A backslash standing alone at the end of a line continues it. */
Word scanner_word(Scanner *scanner);

/* The next word on this line or a later one. */
Word scanner_any_word(Scanner *scanner);

/* The rest of this line, without the blanks round it. */
Word scanner_rest(Scanner *scanner);

/* Three numbers from this line. */
MUST_CHECK Status scanner_point(Scanner *scanner, Vec3 *point, Error *error);

/* In any letter case. */
bool word_is(Word word, const char *keyword);

/* Fails with "expected `expected`, found ...". */
MUST_CHECK Status scanner_unexpected(const Scanner *scanner, Word word, const char *expected, Error *error);

#endif
