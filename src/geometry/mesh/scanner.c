#include "geometry/mesh/scanner.h"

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

static bool continues_at(const char *at)
{
    return at[0] == '\\' && is_line_end(at[1]);
}

/* Files that were joined have a byte-order mark where each began. */
static void pass_blanks(Scanner *scanner)
{
    while (scanner->at < scanner->end) {
        if (is_blank(*scanner->at)) {
            scanner->at++;
        } else if (continues_at(scanner->at)) {
            scanner->at++;
            pass_line_end(scanner);
        } else if (*scanner->at == '\xef' && strncmp(scanner->at, "\xef\xbb\xbf", 3) == 0) {
            scanner->at += 3;
        } else {
            return;
        }
    }
}

bool is_padding(const char *bytes, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        if ((unsigned char)bytes[i] > ' ')
            return false;
    return true;
}

Scanner scanner_start(const Text *text)
{
    return (Scanner){.at = text->data, .end = text->data + text->length, .line = 1};
}

Word scanner_word(Scanner *scanner)
{
    pass_blanks(scanner);
    const char *start = scanner->at;
    while ((unsigned char)*scanner->at > ' ' && !continues_at(scanner->at))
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

static bool is_no_break_space(const char *at)
{
    return at[0] == '\xc2' && at[1] == '\xa0';
}

Word scanner_rest(Scanner *scanner)
{
    for (pass_blanks(scanner); is_no_break_space(scanner->at); pass_blanks(scanner))
        scanner->at += 2;
    Word rest = {scanner->at, 0};
    for (; scanner->at < scanner->end && !is_line_end(*scanner->at); scanner->at++)
        if (is_no_break_space(scanner->at))
            scanner->at++;
        else if (!is_blank(*scanner->at))
            rest.length = (size_t)(scanner->at - rest.start) + 1;
    return rest;
}

void scanner_pass_comment(Scanner *scanner, Word first)
{
    scanner->at = first.start;
    scanner_rest(scanner);
}

bool scanner_continues(Scanner *scanner, Word rest)
{
    if (rest.length < 2 || !continues_at(rest.start + rest.length - 1) ||
        !is_blank(rest.start[rest.length - 2]))
        return false;
    pass_line_end(scanner);
    return true;
}

static bool could_group_thousands(const char *number)
{
    number += strspn(number, "+-");
    const size_t whole = strcspn(number, ",");
    return whole >= 1 && whole <= 3 && number[0] != '0' && strlen(number) == whole + 4;
}

/* A decimal comma, as some locales have, or the exponent of Fortran's 1.5D+00. */
static bool read_nonstandard_number(Scanner *scanner, Word word, double *number)
{
    char copy[64] = "", *end;
    if (word.length >= sizeof copy)
        return false;
    memcpy(copy, word.start, word.length);
    char *comma = strchr(copy, ','), *exponent = strpbrk(copy, "dD");
    const bool is_sure = comma && !could_group_thousands(copy);
    if (comma)
        *comma = '.';
    if (exponent)
        *exponent = 'e';
    *number = strtod(copy, &end);
    scanner->has_comma |= comma != NULL;
    scanner->has_sure_comma |= is_sure;
    return *end == '\0';
}

Status scanner_number(Scanner *scanner, const char *expected, double *number, Error *error)
{
    const Word word = scanner_word(scanner);
    char *end = NULL;
    if (word.length > 0)
        *number = strtod(word.start, &end);
    if (word.length == 0 ||
        (end != word.start + word.length && !read_nonstandard_number(scanner, word, number)))
        return scanner_unexpected(scanner, word, expected, error);
    scanner->has_point = scanner->has_point || memchr(word.start, '.', word.length);
    if (scanner->has_point && scanner->has_comma)
        return FAIL(error, STATUS_BAD_INPUT,
                    "some numbers have a decimal point, and some a comma; write points, and do not group "
                    "thousands");
    return STATUS_OK;
}

Status scanner_point(Scanner *scanner, Vec3 *point, Error *error)
{
    for (int axis = 0; axis < 3; axis++)
        TRY(scanner_number(scanner, "a coordinate", &point->v[axis], error));
    return STATUS_OK;
}

Status scanner_check_commas(const Scanner *scanner, Error *error)
{
    if (scanner->has_comma && !scanner->has_sure_comma)
        return FAIL(
            error, STATUS_BAD_INPUT,
            "its numbers, like 1,250, could have a decimal comma or grouped thousands; write decimal points");
    return STATUS_OK;
}

bool word_starts_with(Word word, const char *keyword)
{
    return word.length >= strlen(keyword) && strncasecmp(word.start, keyword, strlen(keyword)) == 0;
}

bool word_is(Word word, const char *keyword)
{
    return word.length == strlen(keyword) && word_starts_with(word, keyword);
}

bool word_has_no_break_space(Word word)
{
    return memmem(word.start, word.length, "\xc2\xa0", 2) != NULL;
}

Status scanner_unexpected(const Scanner *scanner, Word word, const char *expected, Error *error)
{
    if (scanner->at == scanner->end)
        return FAIL(error, STATUS_BAD_INPUT, "expected %s, but the file ends; it is truncated", expected);
    if (word.length == 0)
        return FAIL(error, STATUS_BAD_INPUT, "expected %s, but the line ends", expected);
    if (word_has_no_break_space(word))
        return FAIL(error, STATUS_BAD_INPUT, "expected %s, found a no-break space; use plain spaces",
                    expected);
    char shown[41] = "";
    for (size_t i = 0; i < word.length && i + 1 < sizeof shown; i++)
        shown[i] = (char)((unsigned char)word.start[i] < 0x80 ? word.start[i] : '?');
    return FAIL(error, STATUS_BAD_INPUT, "expected %s, found \"%s\"", expected, shown);
}
