#include "report/report.h"

#include "output/series/half_model.h"
#include "report/graphics/figures.h"
#include "report/graphics/page.h"
#include "report/mirror.h"
#include "report/scene/viewer.h"
#include "report/single/sections.h"

static int choose_width(const RunRecord *record)
{
    const double updates = JSON_FIGURE_AT(record->summary, "updates");
    return updates < 1e7 ? REPORT_TRIAL_WIDTH : updates < 1e8 ? REPORT_SHORT_WIDTH : REPORT_FULL_WIDTH;
}

static Status prepare_body(Report *report, Error *error)
{
    const Case *spec = report->record.spec;
    if (report->surface.triangle_count == 0)
        return STATUS_OK;
    TRY(mirror_surface(spec, report->bodies, &report->surface, &report->mirrored, error));
    if (spec->dimensions == 2)
        return STATUS_OK;
    Axis range;
    TRY(render_range(&report->surface, report->surface.cp, RENDER_CP_LABEL, &range, error));
    colours_make_scale(COLOURS_ABOUT_ZERO, range, &report->cp_scale);
    return render_prepare(&report->body, report_whole_surface(report), &report->cp_scale, error);
}

static void write_header(Report *report)
{
    const RunRecord *record = &report->record;
    const Case *spec = record->spec;
    const double cells = JSON_FIGURE_AT(record->summary, "cells");
    Text *html = &report->html;
    page_begin_with_script(html, "Wind tunnel report", record->name.text, viewer_script_hash);
    text_append(html, "<p class=\"subject\"><span>%s%s m/s</span> <span>Re %s</span> ",
                case_is_still(spec) ? "still air, on " : "", figure_of(case_flow_speed(spec), 4).text,
                figure_large(case_reynolds(spec)).text);
    if (spec->wind.has_direction)
        text_append(html, "<span>from %g°</span> ", record_direction(record));
    if (spec->dimensions == 2)
        text_append(html, "<span>two dimensions</span> ");
    if (record_copies(record) > 1)
        text_append(html, "<span>%s model</span> ", half_model_word(record_copies(record)));
    if (isfinite(cells) && !JSON_AT(record->summary, "coarse_grid"))
        text_append(html, "<span>%s cells</span> ", figure_large(cells).text);
    text_append(html, "<span>finest cell %s</span> <span>%s at %s s</span></p>\n</header>\n",
                figure_length(spec->grid.cell).text, record_endings[record->ending],
                figure_of(record->time, 4).text);
}

static Status compose(Report *report, const char *folder, Error *error)
{
    TRY(record_read(&report->record, folder, error));
    TRY(record_read_surface(&report->record, &report->surface, &report->bodies, error));
    TRY(verdict_evaluate(&report->record, &report->verdict, error));
    TRY(prepare_body(report, error));
    TRY(surroundings_read(&report->surroundings, &report->alone, &report->record, report->bodies, error));
    report->picture_width = choose_width(&report->record);
    write_header(report);
    TRY(section_pedestrians(report, error));
    section_base_loads(report);
    TRY(section_peaks(report, error));
    TRY(section_coefficients(report, error));
    section_zones(report);
    TRY(section_histories(report, error));
    section_parts(report);
    TRY(section_drag(report, error));
    TRY(section_flow(report, error));
    TRY(section_total_pressure(report, error));
    TRY(section_surface(report, error));
    TRY(section_friction(report, error));
    section_probes(report);
    section_warnings(report);
    section_notices(report);
    section_setup(report);
    section_time(report);
    TRY(text_check(&report->scripts, error));
    if (report->scripts.length > 0)
        text_append_bytes(&report->html, report->scripts.data, (size_t)report->scripts.length);
    page_end(&report->html);
    return STATUS_OK;
}

Status report_write(const char *folder, const char *out, const char **verdict, Error *error)
{
    Report report = {.alone = comm_open(MPI_COMM_SELF)};
    Status status = compose(&report, folder, error);
    if (status == STATUS_OK)
        status = page_check_owner(out, REPORT_NAME, error);
    if (status == STATUS_OK)
        status = page_save(&report.html, out, REPORT_NAME, error);
    *verdict = verdict_headline(&report.verdict);
    text_free(&report.html);
    record_free(&report.record);
    text_free(&report.scripts);
    surface_file_free(&report.surface);
    surface_file_free(&report.mirrored);
    render_free(&report.body);
    surroundings_free(&report.surroundings);
    comm_close(&report.alone);
    return status;
}
