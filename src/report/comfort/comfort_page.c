/* comfort.html: a map for each criterion, and the winds behind them. */
#include <stdlib.h>

#include "base/memory.h"
#include "report/comfort/comfort.h"
#include "report/graphics/page.h"
#include "report/report.h"
#include "report/slice_picture.h"

enum { PAGE_WIDTH = 1600 };

/* The maps of more runs than this would make a page of tens of megabytes. */
enum { MOST_DIRECTION_MAPS = 16, DIRECTION_POINTS = 300 };

static void write_place(const Comfort *comfort, int index, Text *html)
{
    const WindyPlace *windy = &comfort->windy[index];
    const Criterion *criterion = &criteria[LAWSON_COMFORT];
    const double step = slice_spacing(&comfort->grid, 0);
    text_append(html,
                "<div><dt>%s (m/s)</dt><dd><b>%s</b></dd><dd>at x = %s, y = %s m. Class: %s</dd>"
                "<dd>%s of the faster winds there come from %g°</dd></div>\n",
                comfort_place_name(index), figure_of(windy->speed, 3).text,
                figure_in_steps(windy->place[0], step).text, figure_in_steps(windy->place[1], step).text,
                criterion->classes[criterion_class(criterion, windy->speed)].name,
                figure_percent(windy->share).text, windy->cause->direction);
}

/* A class may cover the whole site, and hide where it is windiest. */
static Status write_speeds(const Comfort *comfort, Text *html, Error *error)
{
    const SliceFigure figure = {html, PAGE_WIDTH, &comfort->grid, comfort->measures[LAWSON_COMFORT], NULL};
    const Chart chart = slice_picture_chart(&figure);
    ColourScale scale;
    colours_make_scale(COLOURS_RISING,
                       colours_range("Speed (m/s)", figure.values, NULL, slice_points(figure.slice), 0),
                       &scale);
    page_begin_section(html, "windiest", "Where it is windy");
    text_append(html, "<div class=\"columns\">\n");
    slice_picture_begin(&figure);
    text_append(html, "The %s", criteria[LAWSON_COMFORT].measure);
    TRY(slice_picture_draw(&figure, &scale, error));
    site_plan_draw(&comfort->plan, html);
    for (int i = 0; i < WINDY_PLACES; i++)
        if (comfort->windy[i].cause)
            chart_point(&chart, comfort->windy[i].place[0], comfort->windy[i].place[1], nan(""), "place");
    slice_picture_end(&figure, &scale);
    text_append(html, "<dl class=\"figures places\">\n");
    for (int i = 0; i < WINDY_PLACES; i++)
        if (comfort->windy[i].cause)
            write_place(comfort, i, html);
    text_append(html,
                "</dl>\n</div>\n<p class=\"aside\">North is up, and lengths are in metres. " SITE_PLAN_KEY
                " " SITE_PLAN_LEVELS "</p>\n</section>\n");
    return STATUS_OK;
}

static Status write_direction(const Comfort *comfort, const DirectionRun *run, const Slice *map,
                              const float *ratios, const ColourScale *scale, Text *html, Error *error)
{
    const SliceFigure figure = {html, PAGE_WIDTH / 2, map, ratios, NULL};
    slice_picture_begin(&figure);
    text_append(html,
                "From %g° <i class=\"arrow\" style=\"rotate:%gdeg\">↓</i> <small>%s of the time</small>",
                run->direction, run->direction, figure_percent(run->frequency).text);
    TRY(slice_picture_draw(&figure, scale, error));
    if (comfort->plan.drawing.length * comfort->run_count < 1000000) /* bytes */
        site_plan_draw(&comfort->plan, html);
    slice_picture_end(&figure, NULL);
    return STATUS_OK;
}

static Status write_directions(const Comfort *comfort, Text *html, Error *error)
{
    Slice map = comfort->grid;
    const int64_t step = size_divide_up(size_max(map.counts[0], map.counts[1]), DIRECTION_POINTS);
    for (int side = 0; side < 2; side++)
        map.counts[side] = (int)size_max(map.counts[side] / step, 2);
    const int64_t points = slice_points(&map);
    float *ratios;
    TRY(ALLOCATE(ratios, comfort->run_count * points, error));
    for (int64_t i = 0; i < comfort->run_count * points; i++) {
        const DirectionRun *run = &comfort->runs[i / points];
        ratios[i] = (float)(slice_at(&run->wind, run->wind.values[SLICE_SPEED],
                                     slice_place(&map, 0, i % points % map.counts[0]),
                                     slice_place(&map, 1, i % points / map.counts[0])) /
                            run->speed);
    }
    ColourScale scale;
    colours_make_scale(
        COLOURS_RISING,
        colours_range("Mean speed over the rose’s", ratios, NULL, comfort->run_count * points, 1e-3), &scale);
    page_begin_section(html, "directions", "By direction");
    text_append(html, "<div class=\"sections\">\n");
    Status status = STATUS_OK;
    for (int i = 0; i < comfort->run_count && status == STATUS_OK; i++)
        status = write_direction(comfort, &comfort->runs[i], &map, &ratios[i * points], &scale, html, error);
    free(ratios);
    text_append(html, "</div>\n");
    colours_write_scale(html, &scale);
    text_append(html, "</section>\n");
    return status;
}

static void write_key(Text *html, const Criterion *criterion, const float *measures, int64_t points)
{
    double counts[CRITERION_MOST_CLASSES] = {0}, total = 0;
    for (int64_t i = 0; i < points; i++) {
        const int found = criterion_class(criterion, (double)measures[i]);
        if (found >= 0) {
            counts[found]++;
            total++;
        }
    }
    page_begin_table(html, criterion->share > 0 ? "Class|Speed|Area" : "Class|Time|Area");
    for (int i = 0; i < criterion->class_count; i++) {
        const ComfortClass *own = &criterion->classes[i];
        const uint8_t *channels = own->colour.channels;
        const bool is_last = i + 1 == criterion->class_count;
        text_append(html,
                    "<tr><th><i class=\"swatch\" style=\"background:#%02x%02x%02x\"></i>%s</th>"
                    "<td>%s %g %s</td><td>%s</td></tr>\n",
                    channels[0], channels[1], channels[2], own->name, is_last ? "from" : "under",
                    own[is_last ? -1 : 0].below, criterion_unit(criterion),
                    counts[i] > 0 ? figure_percent(counts[i] / total).text : "none");
    }
    page_end_table(html);
}

static Status write_map(const Comfort *comfort, int index, Text *html, Error *error)
{
    const Criterion *criterion = &criteria[index];
    const SliceFigure figure = {html, PAGE_WIDTH, &comfort->grid, comfort->measures[index], NULL};
    ColourScale scale = {
        .axis = {criterion->title, 0, criterion->classes[criterion->class_count - 1].below, 0}};
    for (int step = 0; step < COLOUR_STEPS; step++)
        scale.colours[step] =
            criterion->classes[criterion_class(criterion, (step + 0.5) / COLOUR_STEPS * scale.axis.high)]
                .colour;
    slice_picture_begin(&figure);
    text_append(html, "%s <small>by the %s</small>", criterion->title, criterion->measure);
    TRY(slice_picture_draw(&figure, &scale, error));
    site_plan_draw(&comfort->plan, html);
    slice_picture_label(&figure);
    write_key(html, criterion, figure.values, slice_points(figure.slice));
    text_append(html, "</figure>\n");
    return STATUS_OK;
}

static Status write_maps(const Comfort *comfort, Text *html, Error *error)
{
    page_begin_section(html, "maps", "Comfort and safety");
    text_append(html, "<div class=\"columns\">\n");
    for (int i = 0; i < CRITERIA; i++)
        TRY(write_map(comfort, i, html, error));
    text_append(html,
                "</div>\n<p class=\"aside\">A place that is solid in any run, or that some run does not "
                "reach, is not rated. The gust-equivalent speed is the mean and %g standard deviations, over "
                "%g. NEN 8100 is defined at 1.75 m. " COMFORT_FILE_NAME
                " has the classes and the figures behind them.</p>\n</section>\n",
                SLICE_PEAK_FACTOR, CRITERIA_GUST_FACTOR);
    return STATUS_OK;
}

static void write_rose(const Comfort *comfort, Text *html)
{
    const Rose *rose = &comfort->rose;
    double most = 0, calm = 1;
    for (int i = 0; i < rose->count; i++) {
        most = fmax(most, rose->sectors[i].frequency);
        calm -= rose->sectors[i].frequency;
    }
    page_begin_section(html, "rose", "The wind rose");
    page_begin_table(html, "From|Weibull scale (m/s)|Weibull shape|Time|");
    for (const Sector *sector = rose->sectors; sector < rose->sectors + rose->count; sector++) {
        text_append(html, "<tr><th>%g°</th><td>%.4g</td><td>%.4g</td><td>%s</td>", sector->direction,
                    sector->scale, sector->shape, figure_percent(sector->frequency).text);
        page_bar_cell(html, 0, sector->frequency / most);
        text_append(html, "</tr>\n");
    }
    page_end_table(html);
    page_name_between(html, "<p class=\"aside\">From ", comfort->rose_path, ". Its speeds are those of the ");
    if (comfort_rose_height(comfort) > 0)
        text_append(html, "approaching wind, %g m above the ground.", comfort_rose_height(comfort));
    else
        text_append(html, "approaching wind.");
    if (calm > 5e-4)
        text_append(html, " The other %s of the time is calm.", figure_percent(calm).text);
    text_append(html, "</p>\n</section>\n");
}

static void write_runs(const Comfort *comfort, Text *html)
{
    page_begin_section(html, "runs", "The runs");
    page_begin_table(html, "Folder|From|Stands for|Wind (m/s)|Averaged for|Forces|Warnings");
    for (const DirectionRun *run = comfort->runs; run < comfort->runs + comfort->run_count; run++) {
        const RunRecord *record = &run->record;
        page_name_between(html, "<tr><th>", record->name.text, "</th>");
        text_append(html, "<td>%g°</td><td>%s</td><td>%.4g</td><td>%s</td>", run->direction,
                    figure_percent(run->frequency).text, run->speed,
                    figure_duration(fmax(run->wind.time - record->average_from, 0)).text);
        text_append(html, "<td><span class=\"mark %s\">%s</span></td><td>%zu</td></tr>\n",
                    verdict_style(run->verdict.behaviour), verdict_word(run->verdict.behaviour),
                    json_array_size(JSON_AT(record->summary, "warnings")));
    }
    page_end_table(html);
    text_append(html, "<p class=\"aside\">Each direction of the rose takes the nearest run, scaled to its "
                      "speeds. Each run’s own report has its warnings.</p>\n</section>\n");
}

Status comfort_write_page(const Comfort *comfort, const Notes *notes, Text *html, Error *error)
{
    page_begin(html, "Site study", "Pedestrian wind comfort");
    text_append(html,
                "<p class=\"subject\"><span>%d direction%s</span> <span>%g m above the ground</span> "
                "<span>points %s apart</span></p>\n",
                comfort->run_count, comfort->run_count == 1 ? "" : "s", comfort_head_height(comfort),
                figure_length(slice_spacing(&comfort->grid, 0)).text);
    for (int i = 0; i < notes->count; i++)
        page_note(html, "mark doubtful", notes->items[i].text);
    text_append(html, "</header>\n");
    TRY(write_speeds(comfort, html, error));
    TRY(write_maps(comfort, html, error));
    if (comfort->run_count <= MOST_DIRECTION_MAPS)
        TRY(write_directions(comfort, html, error));
    write_rose(comfort, html);
    write_runs(comfort, html);
    page_end(html);
    return STATUS_OK;
}
