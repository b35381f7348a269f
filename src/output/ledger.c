#include "output/ledger.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "output/folder.h"
#include "output/json.h"
#include "output/units.h"

struct Ledger {
    const LedgerForm *form;
    int subjects;
    FILE *file;
    double *series; /* [row][subject][column], for the rows in the averaging window */
    int64_t count, capacity;
};

Status ledger_create(const LedgerForm *form, int subjects, Ledger **result, Error *error)
{
    TRY(ALLOCATE(*result, 1, error));
    **result = (Ledger){.form = form, .subjects = subjects};
    return STATUS_OK;
}

void ledger_destroy(void *ledger)
{
    Ledger *self = ledger;
    if (!self)
        return;
    if (self->file)
        fclose(self->file);
    free(self->series);
    free(self);
}

static Status cannot_write(const Ledger *ledger, const Run *run, Error *error)
{
    return FAIL(error, STATUS_FAULT, "%s/%s: cannot write: %s", run->folder, ledger->form->file,
                strerror(errno));
}

Status ledger_begin(Ledger *ledger, const Run *run, Error *error)
{
    const LedgerForm *form = ledger->form;
    ledger->file = fopen(folder_path(run->folder, form->file, "").text, "w");
    if (!ledger->file)
        return cannot_write(ledger, run, error);
    fputs("step,time", ledger->file);
    if (form->subject)
        fprintf(ledger->file, ",%s", form->subject);
    for (int i = 0; i < form->written_columns; i++)
        fprintf(ledger->file, ",%s", form->columns[i]);
    fputc('\n', ledger->file);
    return ledger_flush(ledger, run, error);
}

/* Quoted as RFC 4180 says. An apostrophe goes before whatever a spreadsheet would take for a formula. */
static void write_name(FILE *file, const char *name)
{
    const char first = name[strspn(name, " ")];
    const bool is_formula = first && strchr("=+-@\t\r\n", first);
    const bool is_quoted = is_formula || strpbrk(name, ",;\"\t\r\n ");
    fprintf(file, ",%s%s", is_quoted ? "\"" : "", is_formula ? "'" : "");
    for (const char *c = name; *c; c++) {
        if (*c == '"')
            fputc('"', file);
        fputc(*c, file);
    }
    if (is_quoted)
        fputc('"', file);
}

Status ledger_add(Ledger *ledger, const Run *run, int64_t step, const char *name, const double *values,
                  Error *error)
{
    const LedgerForm *form = ledger->form;
    fprintf(ledger->file, "%" PRId64 ",%s", step, text_decimal(units_time(run, step)).digits);
    if (form->subject)
        write_name(ledger->file, name);
    for (int i = 0; i < form->written_columns; i++)
        fprintf(ledger->file, ",%s", text_decimal(values[i]).digits);
    fputc('\n', ledger->file);
    if (!form->subject || step <= run->lattice->average_from)
        return STATUS_OK;
    TRY(RESERVE(ledger->series, ledger->capacity, ledger->count + form->column_count, error));
    memcpy(ledger->series + ledger->count, values, (size_t)form->column_count * sizeof *values);
    ledger->count += form->column_count;
    return STATUS_OK;
}

Status ledger_flush(Ledger *ledger, const Run *run, Error *error)
{
    return fflush(ledger->file) == 0 && !ferror(ledger->file) ? STATUS_OK : cannot_write(ledger, run, error);
}

Series ledger_series(const Ledger *ledger, const Run *run, int subject, int column)
{
    const Lattice *lattice = run->lattice;
    const int64_t columns = ledger->form->column_count, stride = ledger->subjects * columns;
    const int64_t rows = ledger->count / stride, leftover = lattice->steps % lattice->row_steps;
    const bool ends_short =
        leftover && (lattice->average_from / lattice->row_steps + rows) * lattice->row_steps > lattice->steps;
    return (Series){rows ? ledger->series + subject * columns + column : NULL, rows, stride,
                    ends_short ? (double)leftover / (double)lattice->row_steps : 1};
}

Status ledger_summarise(const Ledger *ledger, const Run *run, int subject, int first, int end, json_t *object,
                        Error *error)
{
    for (int column = first; column < end; column++) {
        const Series series = ledger_series(ledger, run, subject, column);
        Statistics s = {nan(""), nan(""), nan(""), nan(""), nan("")};
        if (series.count > 0)
            TRY(statistics_of(series, &s, error));
        TRY(json_put(object, ledger->form->columns[column],
                     json_pack("{sososososo}", "last", json_figure(s.last), "mean", json_figure(s.mean),
                               "error", json_figure(s.error), "min", json_figure(s.min), "max",
                               json_figure(s.max)),
                     error));
    }
    return STATUS_OK;
}
