/* The forces and moments on each named part of the meshes. */
#include "report/graphics/page.h"
#include "report/single/sections.h"

enum { MOST_PARTS = 24 };

typedef struct {
    const char *name, *body;
    const json_t *forces;
    double size;
} Part;

/* Those with the greatest forces first. The last place is spare. */
typedef struct {
    Part items[MOST_PARTS + 1];
    int count;
} Ranking;

static double mean_of(Part part, int coefficient)
{
    return JSON_FIGURE_AT(part.forces, record_coefficients[coefficient].key, "mean");
}

static void rank_part(Ranking *ranking, Part part)
{
    for (int i = 0; i < FORCE_COEFFICIENTS; i++)
        part.size += isnan(mean_of(part, i)) ? 0 : pow(mean_of(part, i), 2);
    int place = (int)size_min(ranking->count++, MOST_PARTS);
    for (; place > 0 && part.size > ranking->items[place - 1].size; place--)
        ranking->items[place] = ranking->items[place - 1];
    ranking->items[place] = part;
}

/* A body of one part has its row in the table of bodies. */
static void rank_parts(Ranking *ranking, const RunRecord *record)
{
    for (int i = 0; i < record->spec->body_count; i++) {
        const char *body = record->spec->bodies[i].name, *name;
        json_t *parts = record_parts(record, body), *forces;
        if (json_object_size(parts) < 2)
            continue;
        json_object_foreach(parts, name, forces)
        {
            rank_part(ranking, (Part){name, body, forces, 0});
        }
    }
}

void forces_begin_table(Report *report, const char *first_heading)
{
    char headings[256];
    int length = snprintf(headings, sizeof headings, "%s|", first_heading);
    for (int i = 0; i < COEFFICIENTS; i++)
        if (report_shows(report, i))
            length += snprintf(headings + length, sizeof headings - (size_t)length, "|%s",
                               record_coefficients[i].symbol);
    page_begin_table(&report->html, headings);
}

void forces_write_cells(Report *report, const json_t *forces)
{
    for (int i = 0; i < COEFFICIENTS; i++) {
        const json_t *own = JSON_AT(forces, record_coefficients[i].key);
        if (report_shows(report, i))
            page_coefficient_cell(&report->html, JSON_FIGURE_AT(own, "mean"),
                                  i < FORCE_COEFFICIENTS ? JSON_FIGURE_AT(own, "error") : nan(""));
    }
}

static void write_part(Report *report, Axis range, Part part)
{
    const Case *spec = report->record.spec;
    Text *html = &report->html;
    page_name_between(html, "<tr><th>", part.name, "");
    if (case_loaded_body_count(spec) > 1)
        page_name_between(html, " <small>of ", part.body, "</small>");
    text_append(html, "</th>");
    page_bar_cell(html, axis_place(range, 0), axis_place(range, mean_of(part, DRAG)));
    forces_write_cells(report, part.forces);
    text_append(html, "</tr>\n");
}

void section_parts(Report *report)
{
    Text *html = &report->html;
    Ranking ranking = {0};
    rank_parts(&ranking, &report->record);
    if (ranking.count == 0)
        return;
    Axis range = {NULL, 0, 0, 0};
    for (int i = 0; i < ranking.count && i < MOST_PARTS; i++)
        axis_include(&range, mean_of(ranking.items[i], DRAG));
    page_begin_section(html, "parts", "Forces by part");
    forces_begin_table(report, "Part");
    for (int i = 0; i < ranking.count && i < MOST_PARTS; i++)
        write_part(report, range, ranking.items[i]);
    page_end_table(html);
    text_append(html, "<p class=\"aside\">These are the forces on the walls, and add up to each body’s. The "
                      "bars show drag.");
    if (ranking.count > MOST_PARTS)
        text_append(html, " summary.json has the other %d, whose forces are smaller.",
                    ranking.count - MOST_PARTS);
    text_append(html, "</p>\n</section>\n");
}
