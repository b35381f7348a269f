/* Words and numbers of a text mesh, line by line. Lines end in LF, CRLF or CR. */
#ifndef SQUALL_GEOMETRY_MESH_SCANNER_H
#define SQUALL_GEOMETRY_MESH_SCANNER_H

#include "base/text.h"
#include "base/vector.h"

typedef struct {
    const char *at, *end; /* *end is a zero byte */
    int64_t line;
    bool has_point, has_comma, has_sure_comma; /* in its numbers so far; the comma of 1,250 is ambiguous */
} Scanner;

typedef struct {
    const char *start;
    size_t length; /* 0: there was none */
} Word;

Scanner scanner_start(const Text *text);

/* The next word on this line. A backslash at the end of a line continues it. Byte-order marks are blanks. */
Word scanner_word(Scanner *scanner);

/* The next word on this line or a later one. */
Word scanner_any_word(Scanner *scanner);

/* The rest of this line, without the blanks and no-break spaces round it. */
Word scanner_rest(Scanner *scanner);

/* Goes to the end of the line on which `first` was found. No backslash continues it. */
void scanner_pass_comment(Scanner *scanner, Word first);

/* Whether the scanner goes on to the next line, as it does if `rest` ended in a backslash on its own. */
bool scanner_continues(Scanner *scanner, Word rest);

/* One number from this line, or three, with decimal points or decimal commas. */
MUST_CHECK Status scanner_number(Scanner *scanner, const char *expected, double *number, Error *error);
MUST_CHECK Status scanner_point(Scanner *scanner, Vec3 *point, Error *error);

/* At the end of the text: fails if all the commas of its numbers could as well group thousands. */
MUST_CHECK Status scanner_check_commas(const Scanner *scanner, Error *error);

/* Whether there are only blanks, line ends and zero bytes. */
bool is_padding(const char *bytes, int64_t count);

/* In any letter case. */
bool word_starts_with(Word word, const char *keyword);
bool word_is(Word word, const char *keyword);

bool word_has_no_break_space(Word word);

/* Fails with "expected `expected`, found ...". */
MUST_CHECK Status scanner_unexpected(const Scanner *scanner, Word word, const char *expected, Error *error);

#endif
