/* Grid convergence. */
#include "report/comparison/studies.h"
#include "report/graphics/page.h"

/* The scheme is of second order, and sharp edges or modelled walls lower that. */
static const double plausible_orders[] = {0.5, 3};

/* Further than this share from its limit, a value's trend is no guide to that limit. */
static const double most_uncertainty = 0.25;

/* The frequency is found to about this share. */
static const double strouhal_error = 1e-3;

enum { CURVE_POINTS = 60, MOST_LISTED_FAMILIES = 24 };

/* A family's runs that have the quantity, one for each cell, from the finest. */
typedef struct {
    ComparedRun *runs[COMPARISON_MOST_RUNS];
    GridResult results[COMPARISON_MOST_RUNS];
    int count;
} Grids;

static void take_grids(const RunSet *set, const Family *family, int quantity, Grids *grids)
{
    grids->count = 0;
    for (int i = 0; i < family->count; i++) {
        ComparedRun *run = family->runs[i];
        const double cell = run_set_number(set, run, family->along), value = run->means[quantity];
        if (isnan(value) || (grids->count > 0 && cell == grids->results[grids->count - 1].cell))
            continue;
        /* A force that is zero by symmetry has only the drag's rounding. */
        const double error = quantity == STROUHAL
                                 ? strouhal_error * value
                                 : fmax(run->errors[quantity], 1e-6 * fabs(run->means[DRAG]));
        grids->runs[grids->count] = run;
        grids->results[grids->count++] = (GridResult){cell, value, error};
    }
}

static void extrapolate(RunSet *set, Family family)
{
    Grids grids;
    while (run_set_next_family(set, &family)) {
        for (int i = 0; i < COUNT_OF(with_order); i++) {
            take_grids(set, &family, with_order[i], &grids);
            for (int finest = 0; finest + 3 <= grids.count; finest++)
                grids.runs[finest]->extrapolations[with_order[i]] =
                    richardson_extrapolate(&grids.results[finest]);
        }
    }
}

/* Lift and side force may tend to zero, so the drag is their least scale. */
static bool is_far_from_limit(const Grids *grids, int quantity)
{
    const ComparedRun *finest = grids->runs[0];
    const double least = quantity == LIFT || quantity == SIDE ? fabs(finest->means[DRAG]) : 0;
    return finest->extrapolations[quantity].uncertainty >
           most_uncertainty * fmax(fabs(finest->means[quantity]), least);
}

static void write_assessment(Text *html, const Grids *grids, Extrapolation limit, bool is_far)
{
    static const char *const reasons[] = {
        [TREND_TOO_FEW] = "An order needs three grids.",
        [TREND_CONVERGING] = "Converging.",
        [TREND_WITHIN_NOISE] =
            "Within the noise: a change between grids is smaller than the means’ intervals.",
        [TREND_NOT_MONOTONE] = "Not monotone: it goes up and down from grid to grid.",
        [TREND_NOT_SHRINKING] = "Not converging: the changes do not shrink with the cell."};
    const bool is_plausible = limit.order >= plausible_orders[0] && limit.order <= plausible_orders[1];
    bool is_settled = true;
    for (int i = 0; i < grids->count && i < 3; i++)
        is_settled &= behaviour_is_converged(grids->runs[i]->behaviour) ||
                      isfinite(grids->runs[i]->means[KINETIC_ENERGY]);
    text_append(html, "<td class=\"words\"><span class=\"mark %s\">%s",
                is_plausible && is_settled && !is_far ? "good" : "doubtful", reasons[limit.trend]);
    if (limit.trend == TREND_CONVERGING && !is_plausible)
        text_append(html, " But that order is far from the scheme’s, which is 2, so add a finer grid.");
    else if (is_far)
        text_append(html, " But these grids are too coarse to show where it ends, so add a finer one.");
    if (!is_settled)
        text_append(html, " Not all of these runs have converged in time.");
    text_append(html, "</span></td>");
}

static void write_row(Text *html, const Grids *grids, int quantity)
{
    const Extrapolation limit = grids->runs[0]->extrapolations[quantity];
    text_append(html, "<tr><th>%s</th>", quantity_names(quantity).symbol);
    page_coefficient_cell(html, grids->results[0].value, grids->runs[0]->errors[quantity]);
    text_append(html, "<td>%s", figure_in_steps(limit.order, 0.01).text);
    if (limit.highest_order - limit.lowest_order > 0.1)
        text_append(html, " <small>%.1f to %.1f</small>", limit.lowest_order, limit.highest_order);
    text_append(html, "</td><td>%s</td><td>%s</td>", figure_coefficient(limit.extrapolated).text,
                figure_interval(limit.uncertainty).text);
    write_assessment(html, grids, limit, is_far_from_limit(grids, quantity));
    text_append(html, "</tr>\n");
}

static void write_tables(Text *html, const RunSet *set, Family family)
{
    Grids grids;
    while (run_set_next_family(set, &family) && family.index < MOST_LISTED_FAMILIES) {
        if (family.shared_keys) {
            text_append(html, "<h3>");
            study_write_family(html, set, &family);
            text_append(html, "</h3>\n");
        }
        page_begin_table(html, "|Finest grid|Observed order|Extrapolated|Grid uncertainty|");
        for (int i = 0; i < COUNT_OF(with_order); i++) {
            take_grids(set, &family, with_order[i], &grids);
            if (grids.count > 0 && set->has_quantity[with_order[i]])
                write_row(html, &grids, with_order[i]);
        }
        page_end_table(html);
    }
}

static void draw_fit(const Chart *chart, const Grids *grids, Extrapolation limit, double unit,
                     const char *style)
{
    const GridResult coarsest = grids->results[2];
    double xs[CURVE_POINTS], ys[CURVE_POINTS];
    for (int i = 0; i < CURVE_POINTS; i++) {
        const double share = (double)i / (CURVE_POINTS - 1);
        xs[i] = share * coarsest.cell / unit;
        ys[i] = limit.extrapolated + (coarsest.value - limit.extrapolated) * pow(share, limit.order);
    }
    chart_curve(chart, (Series){xs, CURVE_POINTS, 1, 1}, (Series){ys, CURVE_POINTS, 1, 1}, style);
}

static void join_points(const Chart *chart, const Grids *grids, double unit)
{
    for (const GridResult *next = grids->results + 1; next < grids->results + grids->count; next++)
        chart_line(chart, next[-1].cell / unit, next[-1].value, next->cell / unit, next->value,
                   "rule dashed");
}

static void plot(Text *html, const RunSet *set, Family family, int quantity)
{
    double coarsest = 0;
    for (int i = 0; i < set->run_count; i++)
        coarsest = fmax(coarsest, run_set_number(set, &set->runs[i], family.along));
    const double unit = coarsest < 0.1 ? 1e-3 : 1;
    QuantityLabel label;
    const Chart chart = {html,
                         {unit < 1 ? "grid.cell (mm)" : "grid.cell (m)", 0, 1.05 * coarsest / unit, 0},
                         study_axis(set, quantity, &label)};
    Grids grids;
    chart_begin(&chart, "tall");
    while (run_set_next_family(set, &family)) {
        take_grids(set, &family, quantity, &grids);
        if (grids.count >= 3 && grids.runs[0]->extrapolations[quantity].trend == TREND_CONVERGING)
            draw_fit(&chart, &grids, grids.runs[0]->extrapolations[quantity], unit,
                     chart_colour(family.index));
        else
            join_points(&chart, &grids, unit);
        for (int i = 0; i < grids.count; i++)
            study_point(&chart, grids.runs[i], grids.results[i].cell / unit, quantity, family.index);
    }
    chart_end(&chart);
}

/* These are `auto` by default, and then go by the cell. */
static void warn_of_model(Text *html, const RunSet *set)
{
    static const char *const keys[] = {"model.walls", "model.smagorinsky"};
    for (int i = 0; i < COUNT_OF(keys); i++) {
        const int key = run_set_find_key(set, keys[i]);
        if (key >= 0 && !set->keys[key].is_swept)
            text_append(html,
                        "<p class=\"mark doubtful\"><code>%s</code> changes with the cell, so these grids do "
                        "not solve the same model. Set it in the case.</p>\n",
                        keys[i]);
    }
}

static void warn_of_shells(Text *html, const RunSet *set)
{
    if (set->runs[0].box_level > 0 && run_set_find_key(set, "grid.layers") < 0 &&
        run_set_find_key(set, "grid.box_level") < 0)
        text_append(html,
                    "<p class=\"aside\">The shells are <code>grid.layers</code> cells thick, so they thin "
                    "with the cell. For similar grids, raise it in proportion.</p>\n");
}

void study_grids(Text *html, RunSet *set, int key)
{
    const Family families = run_set_families(set, run_set_other_keys(set, key, false), key);
    extrapolate(set, families);
    page_begin_section(html, "grids", "Grid convergence");
    warn_of_model(html, set);
    warn_of_shells(html, set);
    write_tables(html, set, families);
    text_append(
        html,
        "<p class=\"aside\">The order is that of the power of the cell that passes through the three finest "
        "grids; the curves below follow it to a cell of zero.</p>\n");
    study_write_legend(html, set, families, true);
    text_append(html, "<div class=\"columns\">\n");
    for (int i = 0; i < COUNT_OF(with_order); i++)
        if (set->has_quantity[with_order[i]])
            plot(html, set, families, with_order[i]);
    text_append(html, "</div>\n</section>\n");
}
