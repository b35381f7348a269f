#include "io/csv.h"

#include <stdlib.h>
#include <string.h>

void csv_write_text(Text *text, const char *field)
{
    const char first = field[strspn(field, " ")];
    const bool is_formula = first && strchr("=+-@\t\r\n", first);
    const bool is_quoted = is_formula || strpbrk(field, ",;\"\t\r\n ");
    text_append(text, "%s%s", is_quoted ? "\"" : "", is_formula ? "'" : "");
    for (const char *c = field; *c; c++) {
        if (*c == '"')
            text_append(text, "\"");
        text_append_bytes(text, c, 1);
    }
    if (is_quoted)
        text_append(text, "\"");
}

int csv_take_field(FILE *file, Decimal *field)
{
    size_t length = 0;
    bool is_quoted = false;
    int c, before = EOF;
    for (; (c = getc_unlocked(file)) != EOF && (is_quoted || (c != ',' && c != '\n')); before = c) {
        is_quoted ^= c == '"';
        const bool is_kept = c == '"' ? is_quoted && before == '"' : is_quoted || c != '\r';
        if (is_kept && length < sizeof field->digits - 1)
            field->digits[length++] = (char)c;
    }
    field->digits[length] = '\0';
    return c;
}

bool csv_number(const Decimal *field, double *number)
{
    char *end;
    *number = strtod(field->digits, &end);
    return end > field->digits && !*end;
}
