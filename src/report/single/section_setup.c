/* How the run was set up, and where its time went. */
#include <string.h>

#include "report/graphics/figures.h"
#include "report/graphics/page.h"
#include "report/single/sections.h"

static void write_fact(Text *html, const char *term, const char *figure, const char *unit)
{
    text_append(html, "<div><dt>%s</dt><dd>", term);
    page_text(html, figure);
    text_append(html, "%s</dd></div>\n", unit);
}

static void write_flow_facts(Text *html, const RunRecord *record)
{
    const Case *spec = record->spec;
    const Vec3 size = vec3_subtract(spec->tunnel.max, spec->tunnel.min);
    const double blockage = JSON_FIGURE_AT(record->summary, "blockage");
    write_fact(html, "Wind speed", figure_of(spec->wind.speed, 4).text, " m/s");
    write_fact(html, "Reynolds number", figure_large(case_reynolds(spec)).text, "");
    write_fact(html, "Density", figure_of(spec->fluid.density, 4).text, " kg/m³");
    write_fact(html, "Kinematic viscosity", figure_of(spec->fluid.kinematic_viscosity, 4).text, " m²/s");
    text_append(html, "<div><dt>Tunnel</dt><dd>");
    for (int axis = 0; axis < spec->dimensions; axis++)
        text_append(html, "%s%s", axis ? " × " : "", figure_of(size.v[axis], 3).text);
    text_append(html, " m</dd></div>\n");
    if (blockage > 0)
        write_fact(html, "Blockage", figure_percent(blockage).text, "");
    if (spec->tunnel.turntable != 0)
        write_fact(html, "Turntable", figure_of(spec->tunnel.turntable, 4).text, "°");
    if (spec->attitude.pitch != 0)
        write_fact(html, "Pitch", figure_of(spec->attitude.pitch, 4).text, "°");
    if (spec->attitude.roll != 0)
        write_fact(html, "Roll", figure_of(spec->attitude.roll, 4).text, "°");
    if (spec->attitude.heave != 0)
        write_fact(html, "Heave", figure_of(spec->attitude.heave, 4).text, " m");
}

/* Over the wet area of all bodies; NaN without a surface. */
static double mean_y_plus(const RunRecord *record)
{
    double sum = 0, area = 0;
    for (int i = 0; i < record->spec->body_count; i++) {
        const json_t *body = JSON_AT(record->summary, "surface", "bodies", record->spec->bodies[i].name);
        const double wetted = JSON_FIGURE_AT(body, "wetted_area");
        if (wetted > 0) {
            sum += wetted * JSON_FIGURE_AT(body, "y_plus", "mean");
            area += wetted;
        }
    }
    return area > 0 ? sum / area : nan("");
}

static void write_roughness(Text *html, const Case *spec)
{
    double roughest = 0;
    for (int i = 0; i < spec->body_count; i++)
        roughest = fmax(roughest, spec->bodies[i].roughness);
    if (spec->tunnel.roughness > 0)
        write_fact(html, "Roughness length of the floor", figure_length(spec->tunnel.roughness).text, "");
    if (roughest > 0)
        write_fact(html, "Greatest roughness length of a body", figure_length(roughest).text, "");
}

static void write_model_facts(Text *html, const RunRecord *record)
{
    const Case *spec = record->spec;
    const double measured = mean_y_plus(record),
                 estimate = JSON_FIGURE_AT(record->summary, "y_plus_estimate");
    write_fact(html, "Finest cell", figure_length(spec->grid.cell).text, "");
    write_fact(html, "Cells along the reference length",
               figure_of(spec->reference.length / spec->grid.cell, 3).text, "");
    write_fact(html, "Steps", figure_count(JSON_FIGURE_AT(record->summary, "steps")).text, "");
    write_fact(html, "Walls", case_walls_word(spec), "");
    write_roughness(html, spec);
    if (isfinite(measured))
        write_fact(html, "Mean y<sup>+</sup> on the bodies", figure_of(measured, 2).text, "");
    else if (isfinite(estimate))
        write_fact(html, "Estimated y<sup>+</sup>", figure_of(estimate, 2).text, "");
    write_fact(html, "Smagorinsky constant", figure_of(spec->model.smagorinsky, 3).text, "");
    write_fact(html, "Lattice Mach number", figure_of(spec->model.mach, 3).text, "");
    write_fact(html, "Precision", figure_count(spec->model.precision).text, " bits");
}

/* Earlier releases give only the cells of each box, with solids. */
static double cells_of_level(const json_t *summary, int level)
{
    const json_t *boxes = JSON_AT(summary, "boxes"), *fluid = JSON_AT(summary, "level_cells");
    if (fluid)
        return json_as_figure(json_array_get(fluid, (size_t)level));
    double cells = 0;
    for (size_t i = 0; i < json_array_size(boxes); i++)
        if (JSON_FIGURE_AT(json_array_get(boxes, i), "level") == level)
            cells += JSON_FIGURE_AT(json_array_get(boxes, i), "owned");
    return cells;
}

static void write_levels(Text *html, const RunRecord *record)
{
    const Nest *nest = &record->spec->nest;
    double updates = 0;
    for (int level = 0; level < nest_levels(nest); level++)
        updates += ldexp(cells_of_level(record->summary, level), -level);
    if (!(updates > 0) || nest_levels(nest) == 1)
        return;
    page_begin_table(html, JSON_AT(record->summary, "level_cells") ? "Level|Cell|Fluid cells|Work"
                                                                   : "Level|Cell|Cells|Work");
    for (int level = 0; level < nest_levels(nest); level++) {
        const double cells = cells_of_level(record->summary, level);
        text_append(html, "<tr><th>%d</th><td>%s</td><td>%s</td><td>%s</td></tr>\n", level,
                    figure_length(nest->grids[level].cell).text, figure_large(cells).text,
                    figure_percent(ldexp(cells, -level) / updates).text);
    }
    page_end_table(html);
}

void section_setup(Report *report)
{
    Text *html = &report->html;
    page_begin_section(html, "setup", "Set-up");
    text_append(html, "<dl class=\"facts\">\n");
    write_flow_facts(html, &report->record);
    write_model_facts(html, &report->record);
    text_append(html, "</dl>\n");
    write_levels(html, &report->record);
    text_append(html, "<details><summary>The case, with every default</summary>\n<pre>");
    page_text(html, report->record.case_text.data);
    text_append(html, "</pre></details>\n</section>\n");
}

static void write_phases(Text *html, const json_t *seconds, double total)
{
    const struct {
        const char *name;
        double seconds;
    } phases[] = {{"Computing", JSON_FIGURE_AT(seconds, "compute", "mean")},
                  {"Waiting for halos", JSON_FIGURE_AT(seconds, "halo_wait", "mean")},
                  {"Reductions", JSON_FIGURE_AT(seconds, "reductions", "mean")},
                  {"Set-up", JSON_FIGURE_AT(seconds, "setup")},
                  {"Output", JSON_FIGURE_AT(seconds, "output")},
                  {"Coarse grids", JSON_FIGURE_AT(seconds, "coarse_grids")}};
    const int count = COUNT_OF(phases) - !(phases[COUNT_OF(phases) - 1].seconds > 0);
    page_begin_table(html, "Phase||Time|Share");
    for (int i = 0; i < count; i++) {
        text_append(html, "<tr><th>%s</th>", phases[i].name);
        page_bar_cell(html, 0, phases[i].seconds / total);
        text_append(html, "<td>%s</td><td>%s</td></tr>\n", figure_duration(phases[i].seconds).text,
                    figure_percent(phases[i].seconds / total).text);
    }
    page_end_table(html);
}

static void write_machine(Text *html, const json_t *summary)
{
    const json_t *devices = JSON_AT(summary, "devices");
    const char *first = json_as_text(json_array_get(devices, 0));
    bool is_mixed = false;
    for (size_t i = 1; i < json_array_size(devices); i++)
        is_mixed |= strcmp(json_as_text(json_array_get(devices, i)), first) != 0;
    text_append(html, "<dl class=\"facts\">\n");
    write_fact(html, "Speed", figure_of(JSON_FIGURE_AT(summary, "mlups"), 3).text, " MLUPS");
    write_fact(html, "Backend", JSON_TEXT_AT(summary, "backend"), "");
    write_fact(html, "Device", first, is_mixed ? ", and others" : "");
    write_fact(html, "Ranks", figure_count(JSON_FIGURE_AT(summary, "ranks")).text, "");
    write_fact(html, "Nodes", figure_count(JSON_FIGURE_AT(summary, "nodes")).text, "");
    write_fact(html, "Host memory of a rank",
               figure_of(1e-9 * JSON_FIGURE_AT(summary, "peak_host_bytes"), 3).text, " GB");
    text_append(html, "</dl>\n");
}

void section_time(Report *report)
{
    const json_t *summary = report->record.summary, *seconds = JSON_AT(summary, "seconds");
    const double first_step = JSON_FIGURE_AT(summary, "first_step");
    const double total = JSON_FIGURE_AT(seconds, "setup") + JSON_FIGURE_AT(seconds, "solve") +
                         JSON_FIGURE_AT(seconds, "output") + fmax(JSON_FIGURE_AT(seconds, "coarse_grids"), 0);
    Text *html = &report->html;
    if (!(total > 0))
        return;
    page_begin_section(html, "time", "Where the time went");
    text_append(html, "<p class=\"aside\">%s in all", figure_duration(total).text);
    if (first_step > 0)
        text_append(html, " since it was resumed at step %.0f", first_step);
    text_append(html, "%s.</p>\n", JSON_FIGURE_AT(summary, "ranks") > 1 ? ", as a mean over the ranks" : "");
    write_phases(html, seconds, total);
    write_machine(html, summary);
    text_append(html, "</section>\n");
}
