/* Forces over time, and their spectrum. */
#include <stdlib.h>

#include "report/graphics/chart.h"
#include "report/graphics/page.h"
#include "report/single/sections.h"

/* The start would flatten the rest of a plot, so its range starts this share of the way to the window. */
static const double settling_share = 0.75;

enum { SPECTRUM_BANDS = 400, SPECTRUM_DECADES = 5 };

static Axis range_of(const RunRecord *record, Series times, Series values, const char *label)
{
    Axis axis = axis_empty(label, 0);
    const double from =
        record->ending == ENDING_DIVERGED ? 0 : settling_share * fmin(record->time, record->average_from);
    for (int64_t i = 0; i < values.count; i++)
        if (series_at(times, i) >= from || i == values.count - 1)
            axis_include(&axis, series_at(values, i));
    return axis;
}

/* `finding` may be NULL. */
static void plot_history(Report *report, const Timeline *timeline, int column, const char *label,
                         const char *colour, const Finding *finding)
{
    const RunRecord *record = &report->record;
    const Series times = timeline_series(timeline, TIMELINE_TIME), values = timeline_series(timeline, column);
    const double least = finding && isfinite(finding->scale) ? 1e-3 * finding->scale : 0;
    const Chart chart = {&report->html, axis_padded((Axis){"Time (s)", 0, record->time, 0}, 0, 0),
                         axis_padded(range_of(record, times, values, label), 0.3, least)};
    const bool is_averaged = finding && record->ending != ENDING_DIVERGED && report->verdict.rows > 0;
    chart_begin(&chart, "");
    if (is_averaged)
        chart_box(&chart, record->average_from, chart.y.low, record->time, chart.y.high, "window");
    chart_curve(&chart, times, values, colour);
    if (values.count == 1)
        chart_point(&chart, series_at(times, 0), series_at(values, 0), nan(""), colour);
    if (is_averaged) {
        chart_box(&chart, record->average_from, finding->mean - finding->error, record->time,
                  finding->mean + finding->error, "interval");
        chart_line(&chart, record->average_from, finding->mean, record->time, finding->mean, "mean");
    }
    chart_end(&chart);
}

/* A record keeps no moments, so they are read for the few runs that show one. */
static Status plot_pitching(Report *report, Error *error)
{
    const RunRecord *record = &report->record;
    const Pitching pitching = report_pitching(report);
    const TimelineRequest request = {.columns = &record_coefficients[pitching.coefficient].key,
                                     .column_count = 1,
                                     .body_count = case_obstacle_count(record->spec),
                                     .average_from = record->average_from};
    const Finding finding = {.mean = pitching.sign * record_total(record, pitching.coefficient, "mean"),
                             .error = record_total(record, pitching.coefficient, "error"),
                             .scale = report->verdict.findings[DRAG].scale};
    Timeline moments = {0};
    const Status status =
        timeline_read(&moments, folder_path(record->folder, "forces.csv", "").text, request, error);
    for (int64_t row = 0; row < moments.rows; row++)
        moments.values[row * moments.columns + TIMELINE_FIRST] *= pitching.sign;
    if (status == STATUS_OK)
        plot_history(report, &moments, TIMELINE_FIRST, REPORT_PITCHING_LABEL,
                     chart_colour(FORCE_COEFFICIENTS), &finding);
    timeline_free(&moments);
    return status;
}

/* The tallest amplitude in each band of equal width on a logarithmic axis. */
typedef struct {
    double strouhal[SPECTRUM_BANDS + 1], amplitude[SPECTRUM_BANDS + 1];
    int count;
} Bands;

static Status take_bands(Series series, Axis range, Bands *bands, Error *error)
{
    Spectrum spectrum;
    const Status status = statistics_spectrum(series, &spectrum, error);
    const double ratio = pow(range.high / range.low, 1.0 / SPECTRUM_BANDS);
    double band_end = range.low;
    for (int64_t bin = 1; status == STATUS_OK && bin <= spectrum.size / 2; bin++) {
        const double strouhal = 2 * range.high * (double)bin / (double)spectrum.size;
        if (strouhal >= band_end && bands->count <= SPECTRUM_BANDS) {
            bands->amplitude[bands->count++] = 0;
            while (band_end <= strouhal)
                band_end *= ratio;
        }
        const double amplitude = exp(spectrum.log_amplitude[bin]);
        if (bands->count > 0 && amplitude >= bands->amplitude[bands->count - 1]) {
            bands->amplitude[bands->count - 1] = amplitude;
            bands->strouhal[bands->count - 1] = strouhal;
        }
    }
    free(spectrum.log_amplitude);
    return status;
}

static Status plot_spectrum(Report *report, Error *error)
{
    const RunRecord *record = &report->record;
    const int64_t rows = series_evenly_spaced(timeline_window(&record->forces, TIMELINE_TIME)).count;
    const double per_row = record_reference_time(record) / record_row_interval(&record->forces);
    if (rows < SPECTRUM_FEWEST_SAMPLES || !isfinite(per_row) || record->ending == ENDING_DIVERGED)
        return STATUS_OK;
    Chart chart = {&report->html,
                   {"Strouhal number, f L / U", 2 * per_row / (double)rows, per_row / 2, 10},
                   axis_empty("Spectrum of the window: amplitude of each coefficient", 10)};
    Bands bands[FORCE_COEFFICIENTS] = {0};
    axis_include(&chart.y, STATISTICS_LEAST_AMPLITUDE);
    int plots = report_leads_with_pitching(report);
    for (int i = 0; i < record_force_count(record); i++) {
        if (!report_shows(report, i))
            continue;
        plots++;
        TRY(take_bands(series_evenly_spaced(timeline_window(&record->forces, TIMELINE_FIRST + i)), chart.x,
                       &bands[i], error));
        for (int band = 0; band < bands[i].count; band++)
            axis_include(&chart.y, 3 * bands[i].amplitude[band]);
    }
    chart.y.low = chart.y.high * pow(10, -SPECTRUM_DECADES);
    chart_begin(&chart, plots % 2 == 0 ? "wide" : "");
    for (int i = record_force_count(record) - 1; i >= 0; i--)
        if (report_shows(report, i))
            chart_curve(&chart, (Series){bands[i].strouhal, bands[i].count, 1, 1},
                        (Series){bands[i].amplitude, bands[i].count, 1, 1}, chart_colour(i));
    const double strouhal = JSON_FIGURE_AT(record->summary, "forces", "total", "strouhal");
    if (isfinite(strouhal) && report_shows(report, LIFT)) {
        char note[sizeof(Figure) + 16];
        snprintf(note, sizeof note, "lift: %s", figure_in_steps(strouhal, 0.001).text);
        chart_line(&chart, strouhal, chart.y.low, strouhal, chart.y.high, "rule dashed");
        chart_note(&chart, strouhal, chart.y.high, note);
    }
    chart_end(&chart);
    return STATUS_OK;
}

static void write_legend(Report *report)
{
    Text *html = &report->html;
    text_append(html, "<p class=\"legend\">");
    for (int i = 0; i < record_force_count(&report->record); i++) {
        if (!report_shows(report, i))
            continue;
        chart_begin_key(html, chart_colour(i));
        text_append(html, "%s</span>", record_coefficients[i].name);
    }
    if (report->verdict.rows > 0 && report->record.ending != ENDING_DIVERGED) {
        chart_begin_key(html, "mean");
        text_append(html, "Mean and its interval, over the shaded window</span>");
    }
    text_append(html, "</p>\n");
}

Status section_histories(Report *report, Error *error)
{
    const RunRecord *record = &report->record;
    if (record->forces.rows + record->history.rows == 0)
        return STATUS_OK;
    page_begin_section(&report->html, "histories", record->forces.rows > 0 ? "Force histories" : "History");
    write_legend(report);
    text_append(&report->html, "<div class=\"columns\">\n");
    for (int i = 0; i < record_force_count(record) && record->forces.rows > 0; i++) {
        char label[64];
        snprintf(label, sizeof label, "%s, %s", record_coefficients[i].name, record_coefficients[i].symbol);
        if (report_shows(report, i))
            plot_history(report, &record->forces, TIMELINE_FIRST + i, label, chart_colour(i),
                         &report->verdict.findings[i]);
    }
    if (report_leads_with_pitching(report))
        TRY(plot_pitching(report, error));
    if (case_obstacle_count(record->spec) == 0)
        plot_history(report, &record->history, HISTORY_ENERGY, "Mean kinetic energy (m²/s²)", chart_colour(0),
                     &report->verdict.findings[0]);
    if (record->history.rows > 0)
        plot_history(report, &record->history, HISTORY_TOP_SPEED, "Greatest speed (m/s)", chart_colour(1),
                     NULL);
    TRY(plot_spectrum(report, error));
    text_append(&report->html, "</div>\n");
    verdict_write_evidence(&report->html, record, &report->verdict);
    text_append(&report->html, "</section>\n");
    return STATUS_OK;
}
