/* Parsing of durations, such as the value of --wall-time. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/duration.h"
#include "base/memory.h"

static void each_spelling_gives_its_seconds(void **state)
{
    (void)state;
    const struct {
        const char *text;
        double seconds;
    } durations[] = {{"90s", 90},          {"30m", 1800},        {"30min", 1800}, {"3h50m", 13800},
                     {"03:50:00", 13800},  {"1.5h", 5400},       {".25s", 0.25},  {"2d 1 H 5s", 176405},
                     {"48:00:09", 172809}, {"1-00:08:00", 86880}};
    for (int i = 0; i < COUNT_OF(durations); i++) {
        double seconds = 0;
        if (!duration_parse(durations[i].text, &seconds) || seconds != durations[i].seconds)
            fail_msg("'%s' gave %g", durations[i].text, seconds);
    }
}

static void what_could_mean_two_things_or_nothing_is_refused(void **state)
{
    (void)state;
    const char *const texts[] = {
        "",     "30",   "3:50",  "3h50", "1,5h",     "30ms",     "5m3h",     "1h1h",
        "0s",   "-5s",  "1e3s",  "0x1s", "infs",     "h",        "1.2.3s",   "99999d",
        "5 s.", "1:2:", "1-2:3", "1::3", "00:60:00", "00:00:60", "1:00:00s", "1:2:3:4"};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        double seconds;
        if (duration_parse(texts[i], &seconds))
            fail_msg("'%s' gave %g", texts[i], seconds);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_spelling_gives_its_seconds),
        cmocka_unit_test(what_could_mean_two_things_or_nothing_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
