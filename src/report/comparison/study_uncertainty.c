/* What coarser and shifted grids say of each run's own. */
#include "report/comparison/studies.h"
#include "report/graphics/page.h"

enum { MOST_OPEN = 3, MOST_LISTED = 100 };

const char *study_estimate_word(EstimateKind kind)
{
    static const char *const words[] = {[ESTIMATE_NONE] = "",
                                        [ESTIMATE_CONVERGING] = "converging",
                                        [ESTIMATE_TOO_FAST] = "faster than second order",
                                        [ESTIMATE_WITHIN_NOISE] = "within the noise",
                                        [ESTIMATE_IRREGULAR] = "not converging steadily",
                                        [ESTIMATE_TWO_SIZES] = "from two cell sizes only"};
    return words[kind];
}

static void write_row(Text *html, const ComparedRun *run, int quantity)
{
    const GridEstimate estimate = run_set_estimate(run, quantity);
    const double wide_share = 0.25; /* of the value, or of the drag for a coefficient that may be near 0 */
    const double least = quantity <= REAR_LIFT || quantity == PITCHING_MOMENT ? run->means[DRAG]
                         : quantity == LIFT_AREA                              ? run->means[DRAG_AREA]
                                                                              : 0;
    const bool is_wide = estimate.uncertainty > wide_share * fmax(fabs(run->means[quantity]), fabs(least));
    const bool is_sound =
        !is_wide && estimate.kind != ESTIMATE_IRREGULAR && estimate.kind != ESTIMATE_TWO_SIZES;
    text_append(html, "<tr><th>%s</th>", quantity_names(quantity).symbol);
    page_coefficient_cell(html, run->means[quantity], run->errors[quantity]);
    text_append(html, "<td><b>%s</b></td>", figure_interval(estimate.uncertainty).text);
    for (StudyGrid grid = GRID_MEDIUM; grid < STUDY_GRIDS; grid++)
        text_append(html, "<td>%s</td>", figure_coefficient(run->on_grids[quantity][grid].value).text);
    text_append(html, "<td><span class=\"mark %s\">%s</span>", is_sound ? "good" : "doubtful",
                study_estimate_word(estimate.kind));
    if (estimate.kind == ESTIMATE_CONVERGING)
        text_append(html, " <small>at order %.1f, to %s</small>", estimate.limit.order,
                    figure_coefficient(estimate.limit.extrapolated).text);
    text_append(html, "</td></tr>\n");
}

static void write_table(Text *html, const RunSet *set, const ComparedRun *run)
{
    const GridResult *grids = run->on_grids[DRAG];
    page_begin_table(html, "|The run|Grid uncertainty|Medium|Shifted|Coarse|");
    text_append(html, "<tr><th>Cell</th><td>%s</td><td></td>", figure_length(grids[GRID_OWN].cell).text);
    for (StudyGrid grid = GRID_MEDIUM; grid < STUDY_GRIDS; grid++)
        text_append(html, "<td>%s</td>",
                    isnan(grids[grid].cell) ? "–" : figure_length(grids[grid].cell).text);
    text_append(html, "<td><small>%s more updates</small></td></tr>\n", figure_percent(run->grid_cost).text);
    for (int quantity = 0; quantity < QUANTITIES; quantity++)
        if (set->has_quantity[quantity] && run_set_estimate(run, quantity).kind != ESTIMATE_NONE &&
            quantity != BODY_AXES_DRAG)
            write_row(html, run, quantity);
    page_end_table(html);
}

void study_uncertainty(Text *html, const RunSet *set)
{
    page_begin_section(html, "uncertainty", "Grid uncertainty");
    text_append(
        html,
        "<p class=\"aside\">How far each figure may be from what ever finer cells would give. It leaves "
        "out the errors of the model and of the tunnel, and adds to the mean’s own interval. It errs on the "
        "wide side, most of all where the medium and shifted grids disagree.</p>\n");
    int listed = 0;
    for (const ComparedRun *run = set->runs; run < set->runs + set->run_count; run++) {
        if (run->grid_cost == 0 || listed++ >= MOST_LISTED)
            continue;
        if (set->run_count > 1) {
            text_append(html, "<details%s><summary>", set->run_count <= MOST_OPEN ? " open" : "");
            study_write_run(html, set, run);
            for (int quantity = DRAG; quantity <= LIFT && set->has_quantity[quantity]; quantity++)
                text_append(html, "%s %s %s <b>%s</b>", quantity == DRAG ? ":" : ",",
                            quantity_names(quantity).symbol, figure_coefficient(run->means[quantity]).text,
                            figure_interval(run_set_estimate(run, quantity).uncertainty).text);
            text_append(html, "</summary>\n");
        }
        write_table(html, set, run);
        text_append(html, "%s", set->run_count > 1 ? "</details>\n" : "");
    }
    if (listed == 0)
        text_append(html, "<p class=\"mark doubtful\">No run has results from coarser grids.</p>\n");
    text_append(html, "</section>\n");
}
