/* The runs of a comparison, a row each. */

#include <string.h>

#include "io/csv.h"
#include "report/comparison/studies.h"
#include "report/graphics/page.h"

bool compare_table_shows(const RunSet *set, int quantity)
{
    if (!set->has_quantity[quantity])
        return false;
    if (quantity == DRAG_AREA || quantity == LIFT_AREA)
        return run_set_find_key(set, "reference.area") >= 0;
    if (quantity == LIFT_OVER_DRAG)
        return set->polar_key >= 0;
    if (quantity == STROUHAL)
        return !set->runs[0].is_site;
    if (quantity == SIDE)
        return set->polar_key < 0;
    return quantity <= LIFT || quantity == FRONT_LIFT || quantity == REAR_LIFT ||
           (quantity >= THRUST && quantity != BODY_AXES_DRAG);
}

static bool has_speedups(const RunSet *set)
{
    for (int i = 0; i < set->run_count; i++)
        if (isfinite(set->runs[i].speedup))
            return true;
    return false;
}

static bool is_shown(const RunSet *set, int key)
{
    return set->keys[key].is_swept || (strcmp(set->keys[key].name, "ranks") == 0 && !set->request->is_sweep);
}

static void write_headings(Text *html, const RunSet *set)
{
    text_append(html, "<div class=\"table\"><table class=\"runs\">\n<tr>");
    for (int key = 0; key < set->key_count; key++)
        if (is_shown(set, key))
            page_name_between(html, "<th>", set->keys[key].name, "</th>");
    text_append(html, "<th>Verdict</th>");
    for (int i = 0; i < QUANTITIES; i++)
        if (compare_table_shows(set, i))
            text_append(html, "<th>%s</th>", quantity_names(i).symbol);
    text_append(html, "<th>Cells</th><th>MLUPS</th>%s<th class=\"words\">Folder</th></tr>\n",
                has_speedups(set) ? "<th>Efficiency</th>" : "");
}

static void write_row(Text *html, const RunSet *set, const ComparedRun *run, bool with_efficiency)
{
    text_append(html, "<tr>");
    for (int key = 0; key < set->key_count; key++) {
        if (!is_shown(set, key))
            continue;
        text_append(html, "<td>");
        study_write_value(html, set, run, key);
        text_append(html, "</td>");
    }
    const bool has_doubts = run->doubts > 0 && run->behaviour != BEHAVIOUR_DIVERGED;
    text_append(html, "<td><span class=\"mark %s\">%s</span>%s",
                has_doubts ? "doubtful" : verdict_style(run->behaviour), verdict_word(run->behaviour),
                has_doubts ? " <small>unreliable</small>" : "");
    if (run->ending == ENDING_STOPPED || run->ending == ENDING_NONE)
        text_append(html, " <small>%s</small>", record_endings[run->ending]);
    text_append(html, "</td>");
    for (int i = 0; i < QUANTITIES; i++)
        if (compare_table_shows(set, i))
            page_coefficient_cell(html, run->means[i], run->errors[i]);
    text_append(html, "<td>%s</td><td>%s</td>", figure_large(run->cells).text, figure_of(run->mlups, 3).text);
    if (with_efficiency)
        text_append(html, "<td>%s</td>", figure_percent(run->efficiency).text);
    text_append(html, "<td class=\"words\" title=\"");
    page_text(html, run->folder);
    page_name_between(html, "\"><small>", run->folder, "</small></td></tr>\n");
}

void compare_table_as_html(Text *html, const RunSet *set)
{
    const bool with_efficiency = has_speedups(set);
    write_headings(html, set);
    for (int i = 0; i < set->run_count; i++)
        write_row(html, set, &set->runs[i], with_efficiency);
    page_end_table(html);
}

/* One function writes the heading and the rows, so that they cannot get out of step. */
typedef struct {
    Text *csv;
    bool is_heading;
} Line;

static void add_number(Line line, const char *name, const char *suffix, double value)
{
    if (line.is_heading)
        text_append(line.csv, ",%s%s", name, suffix);
    else
        text_append(line.csv, ",%s", isfinite(value) ? text_decimal(value).digits : "");
}

static void add_text(Line line, const char *name, const char *value)
{
    text_append(line.csv, ",");
    csv_write_text(line.csv, line.is_heading ? name : value);
}

static void add_keys(Line line, const RunSet *set, const ComparedRun *run, bool swept)
{
    for (int key = 0; key < set->key_count; key++) {
        const json_t *value = run_set_value(set, run, key);
        if (set->keys[key].is_swept != swept || (!swept && set->keys[key].rule.kind == SETTING_OUTPUT))
            continue;
        if (line.is_heading || json_is_string(value))
            add_text(line, set->keys[key].name, json_as_text(value));
        else
            add_number(line, "", "", json_as_figure(value));
    }
}

static void add_means(Line line, const ComparedRun *run, int first, int end)
{
    for (int i = first; i < end; i++) {
        add_number(line, quantity_names(i).key, "", run->means[i]);
        if (i < STROUHAL)
            add_number(line, quantity_names(i).key, "_error", run->errors[i]);
    }
}

static void add_polar(Line line, const ComparedRun *run)
{
    const PolarFit *fit = &run->polar;
    const double known = fit->is_known ? 1 : nan("");
    add_number(line, "alpha", "", run->alpha);
    add_means(line, run, PITCHING_MOMENT, PITCHING_MOMENT + 1);
    add_number(line, "lift_slope", "", known * fit->lift_slope);
    add_number(line, "lift_slope", "_error", known * fit->lift_slope_error);
    add_number(line, "zero_lift_angle", "", known * fit->zero_lift_angle);
    add_number(line, "moment_slope", "", known * fit->moment_slope);
    add_number(line, "static_margin", "", known * fit->static_margin);
    add_number(line, "trim_angle", "", known * fit->trim_angle);
    add_number(line, "trim_lift", "", known * fit->trim_lift);
    add_number(line, "trim_lift_over_drag", "", known * fit->trim_lift_over_drag);
}

static void add_grid_uncertainties(Line line, const ComparedRun *run)
{
    for (int i = 0; i < KINETIC_ENERGY; i++)
        add_number(line, quantity_names(i).key, "_grid_uncertainty", run_set_estimate(run, i).uncertainty);
    for (int i = 0; i < FORCE_COEFFICIENTS; i++) {
        char name[32];
        snprintf(name, sizeof name, "%s_grid_trend", quantity_names(i).key);
        add_text(line, name, study_estimate_word(run_set_estimate(run, i).kind));
    }
    add_number(line, COMPARISON_GRID_COST, "", run->grid_cost > 0 ? run->grid_cost : nan(""));
}

static void write_line(Line line, const RunSet *set, const ComparedRun *run)
{
    csv_write_text(line.csv, line.is_heading ? "folder" : run->folder);
    add_keys(line, set, run, true);
    add_text(line, "status", record_endings[run->ending]);
    add_text(line, "verdict", verdict_word(run->behaviour));
    add_means(line, run, 0, COEFFICIENTS);
    add_means(line, run, BODY_AXES_DRAG, QUANTITIES);
    add_number(line, "cells", "", run->cells);
    add_number(line, "steps", "", run->steps);
    add_number(line, "seconds", "", run->seconds);
    add_number(line, "mlups", "", run->mlups);
    add_number(line, "speedup", "", run->speedup);
    add_number(line, "efficiency", "", run->efficiency);
    for (const int *i = with_order; i < with_order + COUNT_OF(with_order); i++) {
        const Extrapolation limit =
            run->grid_cost > 0 ? run_set_estimate(run, *i).limit : run->extrapolations[*i];
        add_number(line, quantity_names(*i).key, "_order", limit.order);
        add_number(line, quantity_names(*i).key, "_extrapolated", limit.extrapolated);
    }
    add_number(line, "doubts", "", run->doubts);
    add_means(line, run, COEFFICIENTS, set->has_quantity[THRUST] ? POWER + 1 : RECORD_FIGURES);
    const char *name;
    json_t *unused;
    json_object_foreach(set->share_names, name, unused)
    {
        if (line.is_heading)
            add_text(line, name, NULL);
        else
            add_number(line, name, "", JSON_FIGURE_AT(run->shares, name));
    }
    if (set->polar_key >= 0)
        add_polar(line, run);
    if (set->request->studies_grid)
        add_grid_uncertainties(line, run);
    add_keys(line, set, run, false);
    text_append(line.csv, "\n");
}

void compare_table_as_csv(Text *csv, const RunSet *set)
{
    write_line((Line){csv, true}, set, &set->runs[0]);
    for (int i = 0; i < set->run_count; i++)
        write_line((Line){csv, false}, set, &set->runs[i]);
}
