/* Two swept keys, as a table for each quantity: a ride-height map, say. */
#include <string.h>

#include "report/comparison/studies.h"
#include "report/graphics/page.h"

enum { MOST_VALUES = 32 };

/* For each of a key's values, in order, a run that has it. */
typedef struct {
    int key, count;
    const ComparedRun *runs[COMPARISON_MOST_RUNS];
} Side;

static void list_values(const RunSet *set, Side *side)
{
    for (int lower = 0; lower < set->run_count; lower++) {
        const ComparedRun *run = set->runs;
        while (run < set->runs + set->run_count && run->classes[side->key] != lower)
            run++;
        if (run < set->runs + set->run_count)
            side->runs[side->count++] = run;
    }
}

static void write_cell(Text *html, const RunSet *set, const Side sides[2], const int place[2], int quantity,
                       Axis range)
{
    const ComparedRun *run = set->runs, *end = set->runs + set->run_count;
    while (run < end && (run->classes[sides[0].key] != sides[0].runs[place[0]]->classes[sides[0].key] ||
                         run->classes[sides[1].key] != sides[1].runs[place[1]]->classes[sides[1].key]))
        run++;
    if (run == end || isnan(run->means[quantity])) {
        text_append(html, "<td>%s</td>", run < end && run->ending == ENDING_DIVERGED ? "diverged" : "–");
        return;
    }
    const bool is_settled = behaviour_is_converged(run->behaviour),
               has_both_signs = range.low < 0 && range.high > 0;
    const double mean = run->means[quantity];
    const double depth = has_both_signs ? fabs(mean) / fmax(-range.low, range.high) : axis_place(range, mean);
    text_append(html, "<td title=\"%s\" style=\"padding-right:8px;background:rgba(%s,%.2f)\">%s%s%s</td>",
                figure_interval(run->errors[quantity]).text,
                has_both_signs && mean < 0 ? "230,120,60" : "60,130,230", 0.5 * depth,
                is_settled ? "" : "<i>", figure_coefficient(mean).text, is_settled ? "" : "</i>");
}

static void write_table(Text *html, const RunSet *set, const Side sides[2], int quantity)
{
    QuantityLabel label;
    Axis range = axis_empty(study_axis(set, quantity, &label).label, 0);
    for (int i = 0; i < set->run_count; i++)
        axis_include(&range, set->runs[i].means[quantity]);
    range = axis_padded(range, 0, STATISTICS_LEAST_AMPLITUDE);
    text_append(html, "<div><h3>%s</h3>\n<div class=\"table\"><table>\n<tr><th style=\"white-space:nowrap\">",
                range.label);
    for (int i = 1; i >= 0; i--) {
        const char *key = set->keys[sides[i].key].name, *last = strrchr(key, '.');
        page_name_between(html, "", last && strlen(last) > 2 ? last + 1 : key, i ? " ↓ " : " →</th>");
    }
    for (int column = 0; column < sides[0].count; column++) {
        text_append(html, "<th style=\"padding-right:8px\">");
        study_write_value(html, set, sides[0].runs[column], sides[0].key);
        text_append(html, "</th>");
    }
    for (int row = 0; row < sides[1].count; row++) {
        text_append(html, "</tr>\n<tr><th>");
        study_write_value(html, set, sides[1].runs[row], sides[1].key);
        text_append(html, "</th>");
        for (int column = 0; column < sides[0].count; column++)
            write_cell(html, set, sides, (int[]){column, row}, quantity, range);
    }
    text_append(html, "</tr>\n");
    page_end_table(html);
    text_append(html, "</div>\n");
}

static void name_side(Text *html, const ComparedKey *key, const char *way)
{
    page_name_between(html, "<code>", key->name, "</code>");
    if (*key->rule.unit)
        text_append(html, " (%s)", key->rule.unit);
    text_append(html, " goes %s", way);
}

void study_map(Text *html, const RunSet *set)
{
    static const int mapped[] = {
        DRAG, LIFT, FRONT_LIFT, REAR_LIFT, FRONT_SHARE, LIFT_OVER_DRAG, PITCHING_MOMENT, THRUST, POWER};
    const uint64_t keys = run_set_other_keys(set, -1, false);
    if (__builtin_popcountll(keys) != 2 || !(set->has_quantity[DRAG] || set->has_quantity[THRUST]))
        return;
    Side sides[2] = {{.key = __builtin_ctzll(keys)}, {.key = 63 - __builtin_clzll(keys)}};
    for (int i = 0; i < 2; i++) {
        list_values(set, &sides[i]);
        if (sides[i].count > MOST_VALUES || strcmp(set->keys[sides[i].key].name, "grid.cell") == 0)
            return;
    }
    if (2 * set->run_count <= sides[0].count * sides[1].count) /* it would be mostly gaps */
        return;
    page_begin_section(html, "map", "Map");
    text_append(html, "<p class=\"aside\">");
    name_side(html, &set->keys[sides[0].key], "across, and ");
    name_side(html, &set->keys[sides[1].key], "down.");
    text_append(html, " Greater values are bluer, and where the sign changes negative ones are orange. Those "
                      "in italics have not converged.</p>\n"
                      "<div class=\"columns\">\n");
    for (int i = 0; i < COUNT_OF(mapped); i++)
        if (set->has_quantity[mapped[i]])
            write_table(html, set, sides, mapped[i]);
    text_append(html, "</div>\n</section>\n");
}
