#include "output/series/series_window.h"

#include <stdlib.h>

#include "io/csv.h"
#include "io/json.h"
#include "output/core/units.h"

static bool take_number(FILE *file, char separator, double *number)
{
    Decimal field;
    const bool is_whole = csv_take_field(file, &field) == separator;
    return csv_number(&field, number) && is_whole;
}

static bool take_row(FILE *file, int columns, double *step, double *values)
{
    Decimal time, name;
    bool is_intact = take_number(file, ',', step) && csv_take_field(file, &time) == ',' &&
                     csv_take_field(file, &name) == ',';
    for (int i = 0; i < columns && is_intact; i++)
        is_intact = take_number(file, i < columns - 1 ? ',' : '\n', &values[i]);
    return is_intact;
}

static bool skip_heading(FILE *file)
{
    return fseeko(file, 0, SEEK_SET) == 0 && fscanf(file, "%*[^\n]") != EOF && getc(file) == '\n';
}

/* After a change of output.every, the first mean covers fewer steps than the others, or more. */
static bool is_in_window(const CsvLayout *layout, const Lattice *lattice, double before, double step)
{
    const bool is_regular = step - before == (double)lattice->row_steps || step == (double)lattice->steps;
    return step > (double)lattice->average_from && (is_regular || !layout->has_means);
}

Status series_window_read(SeriesWindow *window, const CsvSeries *csv_series, const Run *run, Error *error)
{
    const CsvLayout *layout = csv_series->layout;
    const int64_t end = ftello(csv_series->file), row_steps = run->lattice->row_steps;
    window->csv_series = csv_series;
    bool is_intact = skip_heading(csv_series->file);
    double before = 0, step = 0;
    while (is_intact && ftello(csv_series->file) < end) {
        const bool is_alike = ftello(csv_series->file) >= csv_series->alike_from;
        const double last = step;
        TRY(RESERVE(window->values, window->capacity, window->count + layout->column_count, error));
        is_intact =
            take_row(csv_series->file, layout->written_columns, &step, window->values + window->count);
        before = step == last ? before : last;
        if (!is_intact || !is_alike || !is_in_window(layout, run->lattice, before, step))
            continue;
        if (window->count == 0)
            window->first_step = (int64_t)step;
        const double leftover = fmod(step, (double)row_steps);
        window->last_weight = leftover > 0 ? leftover / (double)row_steps : 1;
        window->count += layout->column_count;
    }
    if (!is_intact || fseeko(csv_series->file, end, SEEK_SET) != 0) /* more rows may be written */
        return FAIL(error, STATUS_FAULT, "%s/%s: " CSV_SERIES_NOT_AS_WRITTEN, run->folder, layout->file);
    return STATUS_OK;
}

void series_window_free(SeriesWindow *window)
{
    free(window->values);
}

Status series_window_note_start(const SeriesWindow *window, const Run *run, json_t *summary, const char *key,
                                Error *error)
{
    const int64_t row_steps = run->lattice->row_steps;
    const int64_t step =
        size_max(run->lattice->average_from, (window->first_step - 1) / row_steps * row_steps);
    return json_put(json_object_get(summary, "means_from"), key,
                    json_figure(window->count > 0 ? units_time(run, step) : nan("")), error);
}

Series series_window_series(const SeriesWindow *window, int subject, int column)
{
    const int64_t columns = window->csv_series->layout->column_count,
                  stride = window->csv_series->subjects * columns;
    const int64_t rows = window->count / stride;
    return (Series){rows ? window->values + subject * columns + column : NULL, rows, stride,
                    window->last_weight};
}

Status series_put_statistics(json_t *object, const char *key, Series series, Error *error)
{
    Statistics s = {nan(""), nan(""), nan(""), nan(""), nan(""), 0};
    if (series.count > 0)
        TRY(statistics_of(series, &s, error));
    return json_put(object, key,
                    json_pack("{sososososo}", "last", json_figure(s.last), "mean", json_figure(s.mean),
                              "error", json_figure(s.error), "min", json_figure(s.min), "max",
                              json_figure(s.max)),
                    error);
}

Status series_window_summarise(const SeriesWindow *window, int subject, int first, int end, json_t *object,
                               Error *error)
{
    for (int column = first; column < end; column++)
        TRY(series_put_statistics(object, window->csv_series->layout->columns[column],
                                  series_window_series(window, subject, column), error));
    return STATUS_OK;
}
