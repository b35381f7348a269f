#include "base/table.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/file.h"
#include "base/memory.h"

enum { MOST_BYTES = 1 << 24 };

/* Part of a line. */
typedef struct {
    const char *at, *end;
} Span;

/* How the numbers use a point, or a comma. */
typedef struct {
    bool is_decimal; /* in some number it cannot be anything else */
    Span grouped;    /* the first in which it might group thousands, as in 1,200 */
    int line;
} Mark;

typedef struct {
    const char *path;
    const char *const *headings;
    int required, columns;
    char separator; /* a space stands for any run of blanks; 0 until the headings are found */
    int places[TABLE_MAX_COLUMNS], fields;
    Mark point, comma;
} Layout;

/* Headings and numbers are ASCII, so UTF-16 only has to lose its zeros. */
static Span without_encoding(Text *text)
{
    if (!text->data)
        return (Span){NULL, NULL};
    const bool is_wide = strncmp(text->data, "\xFF\xFE", 2) == 0 || strncmp(text->data, "\xFE\xFF", 2) == 0;
    const int mark = is_wide ? 2 : strncmp(text->data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    char *end = text->data;
    for (int64_t i = mark; i < text->length; i++)
        if (text->data[i] || !is_wide)
            *end++ = text->data[i];
    return (Span){text->data, end};
}

static Span take_line(Span *rest)
{
    Span line = {rest->at, rest->at};
    while (line.end < rest->end && *line.end != '\n' && *line.end != '\r')
        line.end++;
    rest->at = line.end + (line.end < rest->end);
    if (rest->at < rest->end && *line.end == '\r' && *rest->at == '\n')
        rest->at++;
    return line;
}

static bool is_among(char c, const char *set)
{
    return c && strchr(set, c);
}

static Span trimmed(Span span, const char *padding)
{
    while (span.at < span.end && is_among(*span.at, padding))
        span.at++;
    while (span.at < span.end && is_among(span.end[-1], padding))
        span.end--;
    return span;
}

static Span take_field(Span *line, char separator)
{
    if (separator == ' ')
        *line = trimmed(*line, " \t");
    Span field = {line->at, line->at};
    for (bool is_quoted = false; field.end < line->end; field.end++) {
        is_quoted ^= *field.end == '"';
        if (!is_quoted && (*field.end == separator || (separator == ' ' && *field.end == '\t')))
            break;
    }
    line->at = field.end + (field.end < line->end);
    return trimmed(field, " \t\"");
}

/* In either case, and with spaces or hyphens for underscores. */
static bool is_heading(Span field, const char *heading)
{
    for (; field.at < field.end && *heading; field.at++, heading++)
        if (tolower((unsigned char)*field.at) != *heading && !(*heading == '_' && is_among(*field.at, " -")))
            return false;
    return field.at == field.end && !*heading;
}

static bool has_headings(Layout *layout, Span line, char separator)
{
    unsigned found = 0;
    for (int i = 0; i < layout->columns; i++)
        layout->places[i] = -1;
    for (layout->fields = 0; line.at < line.end; layout->fields++) {
        const Span field = take_field(&line, separator);
        for (int i = 0; i < layout->columns; i++) {
            if (found >> i & 1 || !is_heading(field, layout->headings[i]))
                continue;
            found |= 1U << i;
            layout->places[i] = layout->fields;
        }
    }
    return (found + 1) % (1U << layout->required) == 0;
}

static void find_headings(Layout *layout, Span line)
{
    for (const char *separator = ",;\t| "; *separator && !layout->separator; separator++)
        if (has_headings(layout, line, *separator))
            layout->separator = *separator;
}

/* A comma in a field is a decimal one. A spreadsheet saves a share as it shows it, in per cent. */
static bool read_number(Span field, double *number)
{
    char digits[64], *end;
    const bool is_percentage = field.at < field.end && field.end[-1] == '%';
    if (is_percentage)
        field = trimmed((Span){field.at, field.end - 1}, " \xC2\xA0"); /* with UTF-8's no-break space */
    const bool has_minus_sign =
        field.end - field.at > 3 && memcmp(field.at, "\u2212", 3) == 0; /* as typeset */
    field.at += has_minus_sign ? 2 : 0;
    const size_t length = (size_t)(field.end - field.at);
    if (length == 0 || length >= sizeof digits)
        return false;
    for (size_t i = 0; i < length; i++)
        digits[i] = (char)(field.at[i] == ',' ? '.' : field.at[i]);
    if (has_minus_sign)
        digits[0] = '-';
    digits[length] = '\0';
    *number = strtod(digits, &end) / (is_percentage ? 100 : 1) + 0; /* which drops the sign of a zero */
    return end == digits + length && isfinite(*number);
}

static void note_mark(Mark *mark, char sign, Span number, int line)
{
    const Span digits = trimmed(number, "+-\u2212"), rest = trimmed(digits, "0123456789");
    if (!memchr(number.at, sign, (size_t)(number.end - number.at)))
        return;
    const bool may_group = rest.end - rest.at == 1 && digits.end - rest.end == 3 && rest.at > digits.at &&
                           rest.at - digits.at <= 3 && *digits.at != '0';
    mark->is_decimal |= !may_group;
    if (may_group && mark->line == 0)
        *mark = (Mark){mark->is_decimal, number, line};
}

/* Semicolons go with decimal commas. Otherwise a point is the likelier decimal mark. */
static Status check_marks(const Layout *layout, Error *error)
{
    const Mark *point = &layout->point, *comma = &layout->comma;
    const bool doubts_comma = comma->line > 0 && !comma->is_decimal &&
                              (layout->separator != ';' || point->is_decimal || point->line > 0);
    const bool doubts_point = point->line > 0 && !point->is_decimal && comma->is_decimal;
    const Mark *mark = doubts_comma ? comma : point;
    if (!doubts_comma && !doubts_point)
        return STATUS_OK;
    return FAIL(
        error, STATUS_BAD_INPUT,
        "%s:%d: \"%.*s\" could have three decimals, or grouped thousands; save the table with decimal "
        "points, and without grouping",
        layout->path, mark->line, (int)(mark->grouped.end - mark->grouped.at), mark->grouped.at);
}

static Status add_row(Layout *layout, Span line, int number, Table *table, Error *error)
{
    TableRow row = {.line = number};
    for (int i = layout->required; i < layout->columns; i++)
        row.values[i] = nan("");
    for (int place = 0; place < layout->fields; place++) {
        const Span field = take_field(&line, layout->separator);
        for (int i = 0; i < layout->columns; i++) {
            if (layout->places[i] != place)
                continue;
            if (!read_number(field, &row.values[i]))
                return FAIL(error, STATUS_BAD_INPUT, "%s:%d: expected a number for %s, not \"%.*s\"",
                            layout->path, number, layout->headings[i],
                            (int)fmin((double)(field.end - field.at), 40), field.at);
            note_mark(&layout->point, '.', field, number);
            note_mark(&layout->comma, ',', field, number);
        }
    }
    line = trimmed(line, " \t,\"");
    if (line.at < line.end && layout->separator == ',') /* decimal commas would do this */
        return FAIL(error, STATUS_BAD_INPUT, "%s:%d: the row has more fields than there are headings",
                    layout->path, number);
    TRY(RESERVE(table->rows, table->capacity, table->count + 1, error));
    table->rows[table->count++] = row;
    return STATUS_OK;
}

static Status refuse_headings(const Layout *layout, Error *error)
{
    Text names = {0};
    for (int i = 0; i < layout->required; i++)
        text_append(&names, "%s%s", i > 0 ? "," : "", layout->headings[i]);
    Status status = text_check(&names, error);
    if (status == STATUS_OK)
        status = FAIL(error, STATUS_BAD_INPUT, "%s: no line has the headings %s", layout->path, names.data);
    text_free(&names);
    return status;
}

/* A spreadsheet's errors begin as comments do, and their rows must not be lost unseen. */
static bool is_comment(Span line)
{
    static const char *const errors[] = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
    for (int i = 0; i < COUNT_OF(errors); i++)
        if ((size_t)(line.end - line.at) >= strlen(errors[i]) &&
            memcmp(line.at, errors[i], strlen(errors[i])) == 0)
            return false;
    return *line.at == '#';
}

/* What comes before the headings is passed over, as are comments, empty rows and rules of dashes. */
static Status read_rows(Layout *layout, Span rest, Table *table, Error *error)
{
    for (int number = 1; rest.at < rest.end; number++) {
        const Span line = take_line(&rest), content = trimmed(line, " \t,;|\"-");
        if (content.at == content.end)
            continue;
        if (!layout->separator)
            find_headings(layout, trimmed(line, "# "));
        else if (!is_comment(content))
            TRY(add_row(layout, line, number, table, error));
    }
    return layout->separator ? check_marks(layout, error) : refuse_headings(layout, error);
}

static int compare_rows(const void *first, const void *second)
{
    const TableRow *a = first, *b = second;
    return a->values[0] != b->values[0] ? (a->values[0] > b->values[0] ? 1 : -1) : a->line - b->line;
}

static Status sort_rows(const Layout *layout, Table *table, Error *error)
{
    if (table->count > 0)
        qsort(table->rows, (size_t)table->count, sizeof *table->rows, compare_rows);
    int64_t kept = 0;
    for (int64_t i = 0; i < table->count; i++) {
        const TableRow *row = &table->rows[i], *last = kept > 0 ? &table->rows[kept - 1] : NULL;
        if (!last || row->values[0] > last->values[0]) {
            table->rows[kept++] = *row;
            continue;
        }
        for (int column = 1; column < layout->columns; column++)
            if (islessgreater(row->values[column], last->values[column]))
                return FAIL(error, STATUS_BAD_INPUT, "%s:%d: line %d has this %s too, with another %s",
                            layout->path, row->line, last->line, layout->headings[0],
                            layout->headings[column]);
    }
    table->count = kept;
    return kept >= 2 ? STATUS_OK
                     : FAIL(error, STATUS_BAD_INPUT, "%s: the table needs at least two rows", layout->path);
}

Status table_read(const char *path, const char *const *headings, int columns, Table *table, Error *error)
{
    return table_read_some(path, headings, columns, columns, table, error);
}

Status table_read_some(const char *path, const char *const *headings, int required, int columns, Table *table,
                       Error *error)
{
    Layout layout = {.path = path, .headings = headings, .required = required, .columns = columns};
    Text text = {0};
    Status status = file_read(path, MOST_BYTES, &text, error);
    if (status == STATUS_OK)
        status = read_rows(&layout, without_encoding(&text), table, error);
    text_free(&text);
    return status == STATUS_OK ? sort_rows(&layout, table, error) : status;
}

void table_free(Table *table)
{
    free(table->rows);
    *table = (Table){0};
}

double table_at(const Table *table, int column, double place)
{
    int64_t low = 0;
    for (int64_t high = table->count - 1; high - low > 1;) {
        const int64_t middle = (low + high) / 2;
        *(table->rows[middle].values[0] <= place ? &low : &high) = middle;
    }
    const double *before = table->rows[low].values, *after = table->rows[low + 1].values;
    const double part = fmin(fmax((place - before[0]) / (after[0] - before[0]), 0), 1);
    return before[column] + part * (after[column] - before[column]);
}

uint32_t table_digest(const Table *table, uint32_t digest)
{
    for (const TableRow *row = table->rows; row < table->rows + table->count; row++)
        digest = (uint32_t)crc32_z(digest, (const Bytef *)row->values, sizeof row->values);
    return digest;
}
