/* What a site is run for: the wind at head height, and the loads on its buildings. */
#include "case/wind.h"
#include "report/graphics/page.h"
#include "report/single/outlines.h"
#include "report/single/sections.h"
#include "report/site_plan.h"
#include "report/slice_picture.h"

/* The share that a scale may leave out. */
static const double rare_points = 1e-3;

static const struct {
    int quantity;
    const char *name, *label;
} maps[] = {{SLICE_SPEED, "mean speed", "Mean speed (m/s)"}, {SLICE_GUST, "gust", "Gust speed (m/s)"}};

/* Starts as {0}. */
typedef struct {
    SitePlan plan;
    Outlines levels;
} Overlay;

/* At the maps' height. NaN for a profile whose table or shape a report does not have. */
static double undisturbed_speed(const Case *spec, const Slice *wind)
{
    return spec->wind.profile == PROFILE_TABLE || spec->wind.profile == PROFILE_PARABOLIC
               ? nan("")
               : wind_at_height(spec, wind->entry->above_ground);
}

static void write_highest(Report *report, const Slice *wind, int map)
{
    const float *values = wind->values[maps[map].quantity];
    int64_t highest = 0;
    for (int64_t i = 1; i < slice_points(wind); i++)
        highest = values[i] > values[highest] || isnan(values[highest]) ? i : highest;
    const double step = slice_spacing(wind, 0);
    text_append(&report->html, "<div><dt>Highest %s (m/s)</dt><dd><b>%s</b></dd><dd>at x = %s, y = %s m</dd>",
                maps[map].name, figure_of((double)values[highest], 3).text,
                figure_in_steps(slice_place(wind, 0, highest % wind->counts[0]), step).text,
                figure_in_steps(slice_place(wind, 1, highest / wind->counts[0]), step).text);
    const double ratio = (double)values[highest] / undisturbed_speed(report->record.spec, wind);
    if (maps[map].quantity == SLICE_SPEED && isfinite(ratio))
        text_append(&report->html, "<dd>%.2f times the approaching wind at this height</dd>", ratio);
    text_append(&report->html, "</div>\n");
}

static void write_figures(Report *report, const Slice *wind)
{
    const Case *spec = report->record.spec;
    const double direction = record_direction(&report->record);
    text_append(&report->html, "<dl class=\"figures\">\n");
    for (int map = 0; map < COUNT_OF(maps); map++)
        write_highest(report, wind, map);
    text_append(&report->html,
                "<div><dt>Approaching wind (m/s)</dt><dd><b>%s <i class=\"arrow\" "
                "style=\"rotate:%gdeg\">↓</i></b></dd><dd>from %g°",
                figure_of(spec->wind.speed, 3).text, direction, direction);
    if (spec->wind.height > 0)
        text_append(&report->html, ", at a height of %g m", spec->wind.height);
    if (case_wind_is_sheared(spec) && isfinite(undisturbed_speed(spec, wind)))
        text_append(&report->html, "</dd><dd>%s m/s at %g m",
                    figure_of(undisturbed_speed(spec, wind), 3).text, wind->entry->above_ground);
    text_append(&report->html, "</dd></div>\n</dl>\n");
}

static Status write_map(Report *report, const Slice *wind, Overlay *overlay, int map, Error *error)
{
    const SliceFigure figure = {&report->html, report->picture_width, wind, wind->values[maps[map].quantity],
                                NULL};
    ColourScale scale;
    colours_make_scale(COLOURS_RISING,
                       colours_range(maps[map].label, figure.values, NULL, slice_points(wind), rare_points),
                       &scale);
    slice_picture_begin(&figure);
    text_append(figure.html, "%s <small>north is up; in metres</small>", maps[map].label);
    TRY(slice_picture_draw(&figure, &scale, error));
    const Chart chart = slice_picture_chart(&figure);
    if (overlay->levels.nest)
        TRY(outlines_draw(&overlay->levels, &chart, wind, error));
    site_plan_draw(&overlay->plan, figure.html);
    slice_picture_end(&figure, &scale);
    return STATUS_OK;
}

static Status write_wind(Report *report, const Slice *wind, Overlay *overlay, Error *error)
{
    const Case *spec = report->record.spec;
    Text *html = &report->html;
    const size_t warnings = json_array_size(JSON_AT(report->record.summary, "warnings"));
    char heading[64];
    snprintf(heading, sizeof heading, "The wind %g m above the ground", wind->entry->above_ground);
    TRY(site_plan_make(&overlay->plan, &report->alone, &report->record, &report->surface, wind,
                       wind->entry->above_ground, error));
    /* Otherwise the map is oblique to the cells, or no plane of them. */
    if (site_turn(spec) == 0 && spec->terrain_number == 0 && spec->tunnel.min.v[2] == 0)
        TRY(outlines_read(&overlay->levels, &report->alone, &report->record, error));
    page_begin_section(html, "pedestrians", heading);
    write_figures(report, wind);
    text_append(html, "<div class=\"columns\">\n");
    for (int map = 0; map < COUNT_OF(maps); map++)
        TRY(write_map(report, wind, overlay, map, error));
    page_name_between(html, "</div>\n<p class=\"aside\">From ", wind->entry->name, ".nc");
    text_append(html,
                ", which has means from %s to %s s. A gust is the mean speed and %g standard deviations, of "
                "the eddies that the cells resolve. " SITE_PLAN_KEY "%s "
                "<code>squall report --rose</code> combines directions into maps of comfort.</p>\n"
                "<p class=\"mark %s\"><a href=\"#verdict\">The forces: %s.</a>",
                figure_of(report->record.average_from, 4).text, figure_of(wind->time, 4).text,
                SLICE_PEAK_FACTOR, nest_levels(&spec->nest) > 1 ? " " SITE_PLAN_LEVELS : "",
                report_tone(report), verdict_headline(&report->verdict));
    if (warnings > 0)
        text_append(html, " <a href=\"#warnings\">The run gave %zu warning%s.</a>", warnings,
                    warnings == 1 ? "" : "s");
    text_append(html, "</p>\n");
    if (slice_is_in_first_cell(wind, &report->record))
        text_append(html,
                    "<p class=\"mark doubtful\">Cells of %g m do not resolve this height, so the maps are "
                    "only a first look.</p>\n",
                    spec->grid.cell);
    text_append(html, "</section>\n");
    return STATUS_OK;
}

Status section_pedestrians(Report *report, Error *error)
{
    if (report->record.ending == ENDING_DIVERGED)
        return STATUS_OK;
    Slice wind;
    Overlay overlay = {0};
    Status status = slice_read_head_height(&wind, &report->alone, &report->record, SLICE_MOST_POINTS, error);
    if (status == STATUS_OK && wind.entry)
        status = write_wind(report, &wind, &overlay, error);
    slice_free(&wind);
    text_free(&overlay.plan.drawing);
    outlines_free(&overlay.levels);
    return status;
}

static void write_building(Text *html, LoadedBuilding building)
{
    static const char *const keys[] = {"fx", "fy", "mx", "my", "mz"};
    page_name_between(html, "<tr><th>", building.name, "</th>");
    text_append(html, "<td>%s</td>", figure_of(JSON_FIGURE_AT(building.loads, "height"), 3).text);
    for (int i = 0; i < COUNT_OF(keys); i++) {
        const json_t *load = JSON_AT(building.loads, keys[i]);
        const double least = JSON_FIGURE_AT(load, "min"), most = JSON_FIGURE_AT(load, "max");
        text_append(html, "<td>%s <small>%s</small></td>",
                    figure_of(JSON_FIGURE_AT(load, "mean") / 1000, 3).text,
                    figure_of((-least > most ? least : most) / 1000, 3).text);
    }
    text_append(html, "</tr>\n");
}

void section_base_loads(Report *report)
{
    const json_t *loads = JSON_AT(report->record.summary, "base_loads");
    Text *html = &report->html;
    const Buildings ranking = site_rank_buildings(&report->record);
    if (ranking.total == 0 || report->record.ending == ENDING_DIVERGED)
        return;
    page_begin_section(html, "base-loads", "Loads at the buildings’ bases");
    page_begin_table(html, "Building|Height (m)|F<sub>x</sub> (kN)|F<sub>y</sub> (kN)|M<sub>x</sub> (kN m)|"
                           "M<sub>y</sub> (kN m)|M<sub>z</sub> (kN m)");
    for (int i = 0; i < ranking.total && i < SITE_MOST_BUILDINGS; i++)
        write_building(html, ranking.items[i]);
    page_end_table(html);
    text_append(html,
                "<p class=\"aside\">Each mean is followed by its peak: the largest of %s averages over %s s.",
                figure_count(JSON_FIGURE_AT(loads, "peaks", "intervals")).text,
                figure_of(JSON_FIGURE_AT(loads, "peaks", "averaging_time"), 3).text);
    if (ranking.total > SITE_MOST_BUILDINGS)
        text_append(html, " These have the greatest overturning moments; summary.json has the other %d.",
                    ranking.total - SITE_MOST_BUILDINGS);
    text_append(html, "</p>\n</section>\n");
}
