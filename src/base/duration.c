#include "base/duration.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

/* Consumes a number made only of these characters. */
static bool take_number(const char **text, const char *characters, double *number)
{
    char *end;
    const char *start = *text;
    *number = strtod(start, &end);
    *text = end;
    return end > start && end == start + strspn(start, characters);
}

/* [DAYS-]HOURS:MINUTES:SECONDS */
static bool parse_clock(const char *text, double *total)
{
    enum { DAYS, HOURS, MINUTES, SECONDS, FIELDS };
    static const char ends[FIELDS] = {'-', ':', ':', '\0'};
    double field[FIELDS] = {0};
    for (int i = strchr(text, '-') ? DAYS : HOURS; i < FIELDS; i++)
        if (!take_number(&text, "0123456789", &field[i]) || *text++ != ends[i])
            return false;
    *total = ((field[DAYS] * 24 + field[HOURS]) * 60 + field[MINUTES]) * 60 + field[SECONDS];
    return field[MINUTES] < 60 && field[SECONDS] < 60;
}

/* Consumes a unit and returns its length in seconds, or 0 if no unit follows. */
static double take_unit(const char **text)
{
    static const struct {
        const char *word;
        double seconds;
    } units[] = {{"d", 86400}, {"h", 3600}, {"m", 60}, {"min", 60}, {"s", 1}};
    const char *word = *text + strspn(*text, " ");
    const size_t length = strcspn(word, " 0123456789");
    *text = word + length + strspn(word + length, " ");
    for (int i = 0; i < COUNT_OF(units); i++)
        if (strlen(units[i].word) == length && strncasecmp(word, units[i].word, length) == 0)
            return units[i].seconds;
    return 0;
}

/* Numbers with units, each smaller than the one before. */
static bool parse_terms(const char *text, double *total)
{
    *total = 0;
    for (double previous = 0; *text;) {
        double number;
        if (!take_number(&text, ".0123456789", &number))
            return false;
        const double unit = take_unit(&text);
        if (unit == 0 || (previous > 0 && unit >= previous))
            return false;
        *total += number * unit;
        previous = unit;
    }
    return true;
}

bool duration_parse(const char *text, double *seconds)
{
    const bool is_read = strchr(text, ':') ? parse_clock(text, seconds) : parse_terms(text, seconds);
    return is_read && *seconds >= 1e-3 && *seconds <= 1e9;
}
