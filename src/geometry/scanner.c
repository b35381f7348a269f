#include "geometry/scanner.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

/* Control characters count, since some exporters pad with zero bytes or end on Ctrl-Z. */
static bool is_blank(char c)
{
    return (unsigned char)c <= ' ' && !is_line_end(c);
}

static void pass_line_end(Scanner *scanner)
{
    scanner->at += scanner->at[0] == '\r' && scanner->at[1] == '\n' ? 2 : 1;
    scanner->line++;
}

static void pass_blanks(Scanner *scanner)
{
    while (scanner->at < scanner->end) {
        const bool continues = scanner->at[0] == '\\' && is_line_end(scanner->at[1]);
        if (!continues && !is_blank(*scanner->at))
            return;
        scanner->at++;
        if (continues)
            pass_line_end(scanner);
    }
}

Scanner scanner_start(const Text *text)
{
    const bool marked = text->length >= 3 && memcmp(text->data, "\xef\xbb\xbf", 3) == 0;
    return (Scanner){text->data + (marked ? 3 : 0), text->data + text->length, 1};
}

Word scanner_word(Scanner *scanner)
{
    pass_blanks(scanner);
    const char *start = scanner->at;
    while ((unsigned char)*scanner->at > ' ')
        scanner->at++;
    return (Word){start, (size_t)(scanner->at - start)};
}

Word scanner_any_word(Scanner *scanner)
{
    Word word = scanner_word(scanner);
    while (word.length == 0 && scanner->at < scanner->end) {
        pass_line_end(scanner);
        word = scanner_word(scanner);
    }
    return word;
}

Word scanner_rest(Scanner *scanner)
{
    pass_blanks(scanner);
    Word rest = {scanner->at, 0};
    for (; scanner->at < scanner->end && !is_line_end(*scanner->at); scanner->at++)
        if (!is_blank(*scanner->at))
            rest.length = (size_t)(scanner->at - rest.start) + 1;
    return rest;
}

Status scanner_point(Scanner *scanner, Vec3 *point, Error *error)
{
    for (int axis = 0; axis < 3; axis++) {
        const Word word = scanner_word(scanner);
        char *end = NULL;
        if (word.length > 0)
            point->v[axis] = strtod(word.start, &end);
        if (end != word.start + word.length)
            return scanner_unexpected(scanner, word, "a coordinate", error);
    }
    return STATUS_OK;
}

bool word_is(Word word, const char *keyword)
{
    return word.length == strlen(keyword) && strncasecmp(word.start, keyword, word.length) == 0;
}

Status scanner_unexpected(const Scanner *scanner, Word word, const char *expected, Error *error)
{
    if (scanner->at == scanner->end)
        return FAIL(error, STATUS_BAD_INPUT, "expected %s, but the file ends; it is truncated", expected);
    if (word.length == 0)
        return FAIL(error, STATUS_BAD_INPUT, "expected %s, but the line ends", expected);
    char shown[41] = "";
    for (size_t i = 0; i < word.length && i + 1 < sizeof shown; i++)
        shown[i] = (char)((unsigned char)word.start[i] < 0x80 ? word.start[i] : '?');
    return FAIL(error, STATUS_BAD_INPUT, "expected %s, found \"%s\"", expected, shown);
}
