#include "output/row_window.h"

#include <stdlib.h>

#include "output/csv.h"
#include "output/json.h"
#include "output/units.h"

static bool take_number(FILE *file, char separator, double *number)
{
    Decimal field;
    const bool is_whole = csv_take_field(file, &field) == separator;
    return csv_number(&field, number) && is_whole;
}

static bool take_row(FILE *file, int columns, double *step, double *values)
{
    Decimal time, name;
    bool is_sound = take_number(file, ',', step) && csv_take_field(file, &time) == ',' &&
                    csv_take_field(file, &name) == ',';
    for (int i = 0; i < columns && is_sound; i++)
        is_sound = take_number(file, i < columns - 1 ? ',' : '\n', &values[i]);
    return is_sound;
}

static bool skip_heading(FILE *file)
{
    return fseeko(file, 0, SEEK_SET) == 0 && fscanf(file, "%*[^\n]") != EOF && getc(file) == '\n';
}

/* After a change of output.every, the first mean covers fewer steps than the others, or more. */
static bool is_in_window(const LedgerForm *form, const Lattice *lattice, double before, double step)
{
    const bool is_regular = step - before == (double)lattice->row_steps || step == (double)lattice->steps;
    return step > (double)lattice->average_from && (is_regular || !form->has_means);
}

Status row_window_read(RowWindow *window, const Ledger *ledger, const Run *run, Error *error)
{
    const LedgerForm *form = ledger->form;
    const int64_t end = ftello(ledger->file), row_steps = run->lattice->row_steps;
    window->ledger = ledger;
    bool is_sound = skip_heading(ledger->file);
    double before = 0, step = 0;
    while (is_sound && ftello(ledger->file) < end) {
        const bool is_alike = ftello(ledger->file) >= ledger->alike_from;
        const double last = step;
        TRY(RESERVE(window->values, window->capacity, window->count + form->column_count, error));
        is_sound = take_row(ledger->file, form->written_columns, &step, window->values + window->count);
        before = step == last ? before : last;
        if (!is_sound || !is_alike || !is_in_window(form, run->lattice, before, step))
            continue;
        if (window->count == 0)
            window->first_step = (int64_t)step;
        const double leftover = fmod(step, (double)row_steps);
        window->last_weight = leftover > 0 ? leftover / (double)row_steps : 1;
        window->count += form->column_count;
    }
    if (!is_sound)
        return FAIL(error, STATUS_FAULT, "%s/%s: " LEDGER_NOT_AS_WRITTEN, run->folder, form->file);
    return STATUS_OK;
}

void row_window_free(RowWindow *window)
{
    free(window->values);
}

Status row_window_note_start(const RowWindow *window, const Run *run, json_t *summary, const char *key,
                             Error *error)
{
    const int64_t row_steps = run->lattice->row_steps;
    const int64_t step =
        size_max(run->lattice->average_from, (window->first_step - 1) / row_steps * row_steps);
    return json_put(json_object_get(summary, "means_from"), key,
                    json_figure(window->count > 0 ? units_time(run, step) : nan("")), error);
}

Series row_window_series(const RowWindow *window, int subject, int column)
{
    const int64_t columns = window->ledger->form->column_count, stride = window->ledger->subjects * columns;
    const int64_t rows = window->count / stride;
    return (Series){rows ? window->values + subject * columns + column : NULL, rows, stride,
                    window->last_weight};
}

Status row_window_summarise(const RowWindow *window, int subject, int first, int end, json_t *object,
                            Error *error)
{
    for (int column = first; column < end; column++)
        TRY(statistics_put(object, window->ledger->form->columns[column],
                           row_window_series(window, subject, column), error));
    return STATUS_OK;
}
