/* The coefficients with their verdict, the probes, the warnings and the notices. */
#include "output/series/half_model.h"
#include "report/graphics/figures.h"
#include "report/graphics/page.h"
#include "report/reading/quantities.h"
#include "report/single/sections.h"

#define PROBE_HEADINGS "Probe|p (Pa)|u<sub>x</sub> (m/s)|u<sub>y</sub> (m/s)"

enum { MOST_PROBES = 24 };

static const char *force_unit(const Case *spec)
{
    return spec->dimensions == 3 ? "N" : "N/m";
}

static void write_coefficient(Report *report, int coefficient)
{
    const RunRecord *record = &report->record;
    const Case *spec = record->spec;
    const bool is_early = report->verdict.rows == 0 && record->forces.rows > 0;
    const double mean = is_early ? timeline_last(&record->forces, TIMELINE_FIRST + coefficient)
                                 : record_total(record, coefficient, "mean");
    const double force = mean * case_reference_force(spec);
    text_append(&report->html, "<div><dt>%s, %s</dt><dd><b>%s</b> <span>%s</span></dd>",
                record_coefficients[coefficient].name, record_coefficients[coefficient].symbol,
                figure_coefficient(mean).text,
                is_early ? "at the last row"
                         : figure_interval(record_total(record, coefficient, "error")).text);
    const char *newtons = force_unit(spec);
    const int copies = record_copies(record);
    if (isfinite(force) && copies > 1)
        text_append(&report->html, "<dd>%s %s on the %s; %s %s on the whole body</dd>",
                    figure_of(force, 4).text, newtons, half_model_word(copies),
                    figure_of(copies * force, 4).text, newtons);
    else if (isfinite(force))
        text_append(&report->html, "<dd>%s %s</dd>", figure_of(force, 4).text, newtons);
    text_append(&report->html, "</div>\n");
}

static void write_pitching(Report *report)
{
    const RunRecord *record = &report->record;
    const Case *spec = record->spec;
    const Pitching pitching = report_pitching(report);
    const double mean = pitching.sign * record_total(record, pitching.coefficient, "mean"),
                 moment = record_copies(record) * mean * case_reference_force(spec) * spec->reference.length;
    text_append(&report->html,
                "<div><dt>" REPORT_PITCHING_LABEL "</dt><dd><b>%s</b> <span>%s</span></dd>"
                "<dd>%s N m%s nose %s%s, about x = %s m</dd></div>\n",
                figure_coefficient(mean).text,
                figure_interval(record_total(record, pitching.coefficient, "error")).text,
                figure_of(fabs(moment), 4).text, spec->dimensions == 3 ? "" : "/m", mean < 0 ? "down" : "up",
                record_copies(record) > 1 ? " on the whole body" : "",
                figure_of(spec->reference.centre.v[0], 4).text);
}

/* To about as many places as the coefficients. */
static double derived_step(const Case *spec, int figure, double mean)
{
    const double least = figure == DRAG_AREA || figure == LIFT_AREA
                             ? 1e-4 * fmax(spec->reference.area, fabs(mean))
                         : figure == CENTRE_OF_PRESSURE ? 1e-3 * spec->reference.length
                         : figure == LIFT_OVER_DRAG     ? 1e-3
                                                        : 1e-4;
    return pow(10, floor(log10(least) + 1e-9));
}

static void write_derived_figure(Report *report, int figure)
{
    const RunRecord *record = &report->record;
    const Case *spec = record->spec;
    Text *html = &report->html;
    const int copies = record_whole_factor(record, figure);
    const double mean = copies * record_total(record, figure, "mean"),
                 error = copies * record_total(record, figure, "error"),
                 step = derived_step(spec, figure, mean);
    text_append(html, "<div><dt>%s%s</dt><dd>", record_coefficients[figure].name,
                copies > 1 ? ", whole body" : "");
    if (figure == FRONT_SHARE)
        text_append(html, "%s <small>%s%s</small>", figure_percent(mean).text, isfinite(error) ? "± " : "",
                    isfinite(error) ? figure_percent(error).text : "");
    else
        text_append(html, "%s %s <small>%s</small>", figure_in_steps(step * round(mean / step), step).text,
                    quantity_unit(spec->dimensions, figure), figure_interval_in_steps(error, step).text);
    if (figure == FRONT_LIFT || figure == REAR_LIFT) {
        const double load = record_copies(record) * mean * case_reference_force(spec);
        text_append(html, "<small class=\"load\">%s %s %s on the axle</small>", figure_of(fabs(load), 4).text,
                    force_unit(spec), load < 0 ? "down" : "up");
    }
    text_append(html, "</dd></div>\n");
}

/* Axle loads, areas and the like. They mean little on a site, or without a wind. */
static void write_derived(Report *report)
{
    const RunRecord *record = &report->record;
    const Case *spec = record->spec;
    Text *html = &report->html;
    if (case_is_site(spec) || case_is_still(spec) || report->verdict.rows == 0)
        return;
    text_append(html, "<dl class=\"facts\">\n");
    for (int i = COEFFICIENTS; i < RECORD_FIGURES; i++)
        if (!isnan(record_total(record, i, "mean")) && !record_is_mirrored_away(record, i))
            write_derived_figure(report, i);
    text_append(html, "</dl>\n");
}

static void write_basis(Report *report)
{
    const RunRecord *record = &report->record;
    const Case *spec = record->spec;
    text_append(&report->html, "<p class=\"aside\">");
    if (report->verdict.rows > 0)
        text_append(&report->html, "Means from %s to %s s, in which the wind passes the body %s times. ",
                    figure_of(record->average_from, 4).text, figure_of(record->time, 4).text,
                    figure_of(report->verdict.passes, 3).text);
    if (spec->run.finds_start && record->ending == ENDING_FINISHED)
        text_append(&report->html, "Their start was found from the drag. ");
    if (spec->run.tolerance > 0 && record->ending == ENDING_FINISHED)
        text_append(&report->html, "The run ended %s its tolerance of %s. ",
                    record_has_reached_tolerance(record) ? "on reaching" : "without reaching",
                    figure_percent(spec->run.tolerance).text);
    text_append(&report->html, "Coefficients refer to %s m/s, a length of %s m and an area of %s %s.",
                figure_of(case_reference_speed(spec), 4).text, figure_of(spec->reference.length, 4).text,
                figure_of(spec->reference.area, 4).text, spec->dimensions == 3 ? "m²" : "m²/m");
    if (grid_has_face(&spec->grid, FACE_SYMMETRY))
        text_append(
            &report->html,
            " The tunnel has a plane of symmetry, so forces and area are those of the simulated part. "
            "Forces and moments that cancel on the whole body are left out.");
    text_append(&report->html, "</p>\n");
}

Status section_coefficients(Report *report, Error *error)
{
    const RunRecord *record = &report->record;
    const bool has_means = record_force_count(record) > 0 && record->ending != ENDING_DIVERGED;
    const double strouhal = JSON_FIGURE_AT(record->summary, "forces", "total", "strouhal");
    text_append(&report->html, "<section id=\"coefficients\">\n<div class=\"lead\">\n");
    TRY(record->spec->dimensions == 3 ? first_picture_in_space(report, error)
                                      : first_picture_in_plane(report, error));
    if (has_means) {
        text_append(&report->html,
                    "<div>\n<p class=\"mark %s\"><a href=\"#verdict\">%s</a></p>\n<dl class=\"figures\">\n",
                    report_tone(report), verdict_headline(&report->verdict));
        for (int i = 0; i < record_force_count(record); i++)
            if (!record_is_mirrored_away(record, i))
                write_coefficient(report, i);
        if (report_leads_with_pitching(report))
            write_pitching(report);
        /* Any ripple left in a steady lift is acoustic, and turbulence has a tallest peak but no period. */
        const Finding *lift = &report->verdict.findings[LIFT];
        if (isfinite(strouhal) && lift->behaviour != BEHAVIOUR_STEADY && isfinite(lift->periods) &&
            report_shows(report, LIFT))
            text_append(&report->html,
                        "<div><dt>Strouhal number of lift</dt><dd><b>%s</b></dd><dd>%s Hz</dd></div>\n",
                        figure_in_steps(strouhal, 0.001).text,
                        figure_of(strouhal / record_reference_time(record), 3).text);
        text_append(&report->html, "</dl>\n");
        write_derived(report);
        text_append(&report->html, "</div>\n");
    }
    text_append(&report->html, "</div>\n");
    if (report->surface.triangle_count == 0 && !report->surroundings.entry &&
        record->ending != ENDING_FINISHED && record->ending != ENDING_DIVERGED)
        text_append(&report->html,
                    "<p class=\"aside absent\">There are no pictures yet. They need the means, which are "
                    "written with each checkpoint once they have begun.</p>\n");
    verdict_write(&report->html, record, &report->verdict);
    if (has_means)
        write_basis(report);
    text_append(&report->html, "</section>\n");
    return STATUS_OK;
}

void section_probes(Report *report)
{
    static const char *const variables[] = {"p", "ux", "uy", "uz"};
    const Case *spec = report->record.spec;
    const json_t *probes = JSON_AT(report->record.summary, "probes");
    Text *html = &report->html;
    if (json_object_size(probes) == 0 || report->verdict.rows == 0 ||
        report->record.ending == ENDING_DIVERGED)
        return;
    page_begin_section(html, "probes", "Means at the probes");
    page_begin_table(html, spec->dimensions == 3 ? PROBE_HEADINGS "|u<sub>z</sub> (m/s)" : PROBE_HEADINGS);
    for (int probe = 0; probe < spec->output.probe_count && probe < MOST_PROBES; probe++) {
        const char *name = spec->output.probes[probe].name;
        page_name_between(html, "<tr><th>", name, "</th>");
        for (int i = 0; i <= spec->dimensions && i < COUNT_OF(variables); i++)
            page_mean_cell(html, JSON_AT(probes, name, variables[i]));
        text_append(html, "</tr>\n");
    }
    page_end_table(html);
    if (spec->output.probe_count > MOST_PROBES)
        text_append(html, "<p class=\"aside\">summary.json has the other %d.</p>\n",
                    spec->output.probe_count - MOST_PROBES);
    text_append(html, "</section>\n");
}

void section_warnings(Report *report)
{
    const json_t *warnings = JSON_AT(report->record.summary, "warnings");
    Text *html = &report->html;
    page_begin_section(html, "warnings", "Warnings");
    if (json_array_size(warnings) == 0)
        text_append(html, "<p class=\"aside\">%s</p>\n",
                    warnings ? "The run gave none."
                             : "They are listed here once the run has ended; until then, see its log.");
    for (size_t i = 0; i < json_array_size(warnings) && i < NOTES_MAX; i++)
        page_note(html, "mark doubtful", json_as_text(json_array_get(warnings, i)));
    text_append(html, "</section>\n");
}

void section_notices(Report *report)
{
    const json_t *notices = JSON_AT(report->record.summary, "notices");
    Text *html = &report->html;
    if (json_array_size(notices) == 0)
        return;
    page_begin_section(html, "notices", "What Squall changed or chose");
    for (size_t i = 0; i < json_array_size(notices) && i < NOTES_MAX; i++)
        page_note(html, "mark", json_as_text(json_array_get(notices, i)));
    text_append(html, "</section>\n");
}
