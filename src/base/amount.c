#include "base/amount.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    const char *name;
    double size, below; /* used for amounts below this many units */
} Unit;

static Amount in_units(double amount, const Unit *unit)
{
    while (amount >= unit->size * unit->below && isfinite(unit->below))
        unit++;
    Amount words;
    snprintf(words.text, sizeof words.text, "%.*f %s", amount < 9.95 * unit->size, amount / unit->size,
             unit->name);
    return words;
}

Amount amount_of_bytes(double bytes)
{
    static const Unit units[] = {
        {"kB", 1e3, 1e3}, {"MB", 1e6, 1e3}, {"GB", 1e9, 1e3}, {"TB", 1e12, 1e3}, {"PB", 1e15, HUGE_VAL}};
    return in_units(bytes, units);
}

Amount amount_of_time(double seconds)
{
    static const Unit units[] = {{"s", 1, 100}, {"min", 60, 100}, {"h", 3600, 72}, {"days", 86400, HUGE_VAL}};
    return in_units(seconds, units);
}
