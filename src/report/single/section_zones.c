/* The means of the regions and of the rotors. */
#include "report/graphics/page.h"
#include "report/single/sections.h"

enum { MOST_ROWS = 24, FIGURES = 3 };

typedef struct {
    const char *key, *title;
    const char *headings[2]; /* in two dimensions, and in three */
    const char *figures[FIGURES];
} ZoneTable;

static const ZoneTable of_regions = {"regions",
                                     "Flow through the regions",
                                     {"Region|Force (N/m)|Flow rate (m²/s)|Pressure drop (Pa)",
                                      "Region|Force (N)|Flow rate (m³/s)|Pressure drop (Pa)"},
                                     {"force", "flow_rate", "pressure_drop"}};
static const ZoneTable of_rotors = {
    "rotors",
    "Rotors",
    {"Rotor|Thrust (N/m)|Torque (N)|Power (W/m)", "Rotor|Thrust (N)|Torque (N m)|Power (W)"},
    {"thrust", "torque", "power"}};

static void write_table(Report *report, const ZoneTable *table, int first, int count)
{
    const Case *spec = report->record.spec;
    const json_t *zones = JSON_AT(report->record.summary, table->key);
    Text *html = &report->html;
    if (json_object_size(zones) == 0)
        return;
    page_begin_section(html, table->key, table->title);
    page_begin_table(html, table->headings[spec->dimensions == 3]);
    for (int i = 0; i < count && i < MOST_ROWS; i++) {
        const char *name = case_object(spec, first + i)->name;
        page_name_between(html, "<tr><th>", name, "</th>");
        for (int k = 0; k < FIGURES; k++)
            page_mean_cell(html, JSON_AT(zones, name, table->figures[k]));
        text_append(html, "</tr>\n");
    }
    page_end_table(html);
    if (count > MOST_ROWS)
        text_append(html, "<p class=\"aside\">summary.json has the other %d.</p>\n", count - MOST_ROWS);
    text_append(html, "</section>\n");
}

void section_zones(Report *report)
{
    const Case *spec = report->record.spec;
    if (report->verdict.rows == 0 || report->record.ending == ENDING_DIVERGED)
        return;
    write_table(report, &of_rotors, case_first_rotor(spec), spec->rotor_count);
    write_table(report, &of_regions, spec->body_count, spec->region_count);
}
