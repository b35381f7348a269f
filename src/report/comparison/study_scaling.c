/* Strong and weak scaling. */
#include "report/comparison/studies.h"
#include "report/graphics/page.h"

/* In weak scaling the cells of a rank stay within this factor. Grids cannot always be cut exactly. */
static const double weak_slack = 1.3;

/* Bits, since families may be of both kinds. */
enum { STRONG = 1, WEAK = 2, NEITHER = 4 };

static int kind_of(const RunSet *set, const Family *family)
{
    Axis cells = axis_empty(NULL, 0), shares = cells;
    for (int i = 0; i < family->count; i++) {
        axis_include(&cells, family->runs[i]->cells);
        axis_include(&shares, family->runs[i]->cells / run_set_number(set, family->runs[i], family->along));
    }
    if (family->runs[0]->classes[family->along] == family->runs[family->count - 1]->classes[family->along])
        return 0;
    return cells.low == cells.high ? STRONG : shares.high < weak_slack * shares.low ? WEAK : NEITHER;
}

/* Speeds are updates a second, so one measure serves both kinds. */
static void measure(const RunSet *set, Family family, Axis *ranks, Axis *speed, Axis *efficiency)
{
    while (run_set_next_family(set, &family)) {
        const ComparedRun *first = family.runs[0];
        for (int i = 0; i < family.count; i++) {
            ComparedRun *run = family.runs[i];
            const double count = run_set_number(set, run, family.along);
            run->speedup = run->mlups / first->mlups;
            run->efficiency = run->speedup * run_set_number(set, first, family.along) / count;
            axis_include(ranks, count);
            axis_include(speed, run->mlups);
            axis_include(speed, run->mlups / run->efficiency);
            axis_include(efficiency, 105 * run->efficiency);
        }
    }
}

static void plot(const Chart *chart, const RunSet *set, Family family, bool is_efficiency)
{
    chart_begin(chart, "tall");
    while (run_set_next_family(set, &family)) {
        double ranks[COMPARISON_MOST_RUNS], measured[COMPARISON_MOST_RUNS], ideal[COMPARISON_MOST_RUNS];
        for (int i = 0; i < family.count; i++) {
            ranks[i] = run_set_number(set, family.runs[i], family.along);
            measured[i] = is_efficiency ? 100 * family.runs[i]->efficiency : family.runs[i]->mlups;
            ideal[i] = measured[i] / family.runs[i]->efficiency;
        }
        const Series x = {ranks, family.count, 1, 1};
        chart_curve(chart, x, (Series){ideal, family.count, 1, 1}, "rule dashed");
        chart_curve(chart, x, (Series){measured, family.count, 1, 1}, chart_colour(family.index));
        for (int i = 0; i < family.count; i++)
            chart_point(chart, ranks[i], measured[i], nan(""), chart_colour(family.index));
    }
    chart_end(chart);
}

void study_scaling(Text *html, RunSet *set)
{
    const int key = run_set_find_key(set, "ranks");
    if (key < 0)
        return;
    /* Ranks that follow another key are a study only if that key grows the grid to match. */
    const bool is_swept = set->keys[key].is_swept;
    const Family families =
        run_set_families(set, run_set_other_keys(set, is_swept ? key : run_set_leader(set, key), true), key);
    int kinds = 0;
    for (Family family = families; run_set_next_family(set, &family);)
        kinds |= kind_of(set, &family);
    if (!is_swept && kinds != WEAK)
        return;
    Axis ranks = axis_empty("Ranks", 2), speed = axis_empty("Speed (million cell updates a second)", 2);
    Axis efficiency = {"Parallel efficiency (%)", 0, 105, 0};
    measure(set, families, &ranks, &speed, &efficiency);
    page_begin_section(html, "scaling",
                       kinds == STRONG ? "Strong scaling"
                       : kinds == WEAK ? "Weak scaling"
                                       : "Scaling");
    text_append(html,
                "<p class=\"aside\">%sThe dashed line is ideal, from the run with the fewest ranks.</p>\n",
                kinds == STRONG ? "The grid stays the same. "
                : kinds == WEAK ? "The grid grows with the ranks. "
                                : "");
    study_write_legend(html, set, families, false);
    text_append(html, "<div class=\"columns\">\n");
    plot(&(Chart){html, axis_padded(ranks, 0.04, 1), axis_padded(speed, 0.08, 2)}, set, families, false);
    plot(&(Chart){html, axis_padded(ranks, 0.04, 1), efficiency}, set, families, true);
    text_append(html, "</div>\n</section>\n");
}
