/* The main figures of a comparison, as lines of text. */
#include <string.h>

#include "report/comparison/polar.h"
#include "report/comparison/studies.h"

enum { MOST_VALUE_WIDTH = 40 };

static void tell_values(Messenger *messenger, const RunSet *set, const ComparedRun *run, uint64_t keys)
{
    for (int key = 0; key < set->key_count; key++)
        if (keys >> key & 1)
            message(messenger, MESSAGE_RESULT, "%s%s=%s", keys << (63 - key) << 1 ? " " : "",
                    set->keys[key].name, study_value_text(set, run, key).text);
}

static int width_of(const RunSet *set, int key)
{
    size_t width = strlen(set->keys[key].name);
    for (int i = 0; i < set->run_count; i++)
        width =
            (size_t)size_max((int64_t)width, (int64_t)strlen(study_value_text(set, &set->runs[i], key).text));
    return (int)size_min((int64_t)width, MOST_VALUE_WIDTH);
}

static void tell_mean(Messenger *messenger, double mean, double error)
{
    message(messenger, MESSAGE_RESULT, "%9s %2s %-6s  ", isfinite(mean) ? figure_coefficient(mean).text : "-",
            isfinite(error) ? "+-" : "", isfinite(error) ? figure_coefficient(error).text : "");
}

/* The heading, if `run` is NULL. */
static void tell_row(Messenger *messenger, const RunSet *set, const ComparedRun *run, const int widths[])
{
    for (int key = 0; key < set->key_count; key++)
        if (set->keys[key].is_swept)
            message(messenger, MESSAGE_RESULT, "%-*s  ", widths[key],
                    run ? study_value_text(set, run, key).text : set->keys[key].name);
    for (int quantity = 0; quantity < QUANTITIES; quantity++) {
        if (compare_table_shows(set, quantity) && quantity != STROUHAL && run)
            tell_mean(messenger, run->means[quantity], run->errors[quantity]);
        else if (compare_table_shows(set, quantity) && quantity != STROUHAL)
            message(messenger, MESSAGE_RESULT, "   %-16s  ", quantity_names(quantity).key);
    }
    message(messenger, MESSAGE_RESULT, "%s%s\n",
            !run                             ? "verdict"
            : run->ending == ENDING_FINISHED ? verdict_word(run->behaviour)
                                             : record_endings[run->ending],
            run && run->ending == ENDING_FINISHED && run->doubts > 0 ? ", unreliable" : "");
}

static void tell_trim(Messenger *messenger, const PolarFit *fit)
{
    message(messenger, MESSAGE_RESULT, "  Moment slope %.3g a degree", fit->moment_slope);
    if (isfinite(fit->static_margin))
        message(messenger, MESSAGE_RESULT, ", static margin %s", figure_percent(fit->static_margin).text);
    if (isfinite(fit->trim_angle))
        message(messenger, MESSAGE_RESULT, "; trim at %s degrees, with Cl %s and L/D %.3g\n",
                figure_in_steps(fit->trim_angle, 0.01).text, figure_coefficient(fit->trim_lift).text,
                fit->trim_lift_over_drag);
    else
        message(messenger, MESSAGE_RESULT, "; no trim at these angles\n");
}

static void tell_polars(Messenger *messenger, const RunSet *set)
{
    for (Family family = polar_families(set); run_set_next_family(set, &family);) {
        const PolarFit *fit = &family.runs[0]->polar;
        if (!fit->is_known)
            continue;
        tell_values(messenger, set, family.runs[0], family.shared_keys);
        message(messenger, MESSAGE_RESULT, "%s %g to %g degrees of attack: lift slope %.4g +- %.2g a degree",
                family.shared_keys ? ", from" : "From", fit->from, fit->to, fit->lift_slope,
                fit->lift_slope_error);
        if (isfinite(fit->zero_lift_angle))
            message(messenger, MESSAGE_RESULT, ", zero lift at %s degrees",
                    figure_in_steps(fit->zero_lift_angle, 0.01).text);
        message(messenger, MESSAGE_RESULT, "%s\n",
                fit->is_doubted ? "; unreliable, as some of its points are" : "");
        if (isfinite(fit->moment_slope))
            tell_trim(messenger, fit);
    }
}

static void tell_uncertainties(Messenger *messenger, const RunSet *set, const ComparedRun *run)
{
    if (run->grid_cost == 0)
        return;
    const uint64_t keys = run_set_other_keys(set, -1, true);
    message(messenger, MESSAGE_RESULT, "Grid uncertainty%s", keys ? " at " : "");
    tell_values(messenger, set, run, keys);
    message(messenger, MESSAGE_RESULT, ", for %s more updates:\n", figure_percent(run->grid_cost).text);
    for (int quantity = 0; quantity < STROUHAL; quantity++) {
        const GridEstimate estimate = run_set_estimate(run, quantity);
        if (!compare_table_shows(set, quantity) || estimate.kind == ESTIMATE_NONE)
            continue;
        message(messenger, MESSAGE_RESULT, "  %-14s", quantity_names(quantity).key);
        tell_mean(messenger, run->means[quantity], estimate.uncertainty);
        message(messenger, MESSAGE_RESULT, "%s\n", study_estimate_word(estimate.kind));
    }
}

void compare_tell(Messenger *messenger, const RunSet *set)
{
    int widths[RUN_SET_MOST_KEYS] = {0};
    for (int key = 0; key < set->key_count; key++)
        widths[key] = width_of(set, key);
    tell_row(messenger, set, NULL, widths);
    for (int i = 0; i < set->run_count; i++)
        tell_row(messenger, set, &set->runs[i], widths);
    if (set->polar_key >= 0)
        tell_polars(messenger, set);
    for (int i = 0; i < set->run_count; i++)
        tell_uncertainties(messenger, set, &set->runs[i]);
    if (run_set_find_key(set, "wind.direction") >= 0)
        message(messenger, MESSAGE_RESULT,
                "For maps of comfort, give the .out folders to squall report, with --rose\n");
    if (compare_grids_differ(set))
        message(messenger, MESSAGE_WARNING,
                "Warning: the points have different boxes of fine cells, so a small difference may be the "
                "grid's; the page gives common ones\n");
    if (run_set_find_key(set, "reference.area") >= 0)
        message(messenger, MESSAGE_WARNING,
                "Warning: the coefficients refer to different areas; compare cda and cla, or set "
                "reference.area\n");
}
