/* Figures over time: a CSV file, and the series behind the summary's statistics. Only rank 0 fills one. */
#ifndef SQUALL_OUTPUT_LEDGER_H
#define SQUALL_OUTPUT_LEDGER_H

#include "output/observer.h"
#include "output/statistics.h"

typedef struct {
    const char *file;
    const char *subject; /* the heading of the column of names; NULL for one nameless subject and no series */
    const char *const *columns;
    int written_columns, column_count; /* those after the written ones only have statistics */
} LedgerForm;

typedef struct Ledger Ledger;

/* Touches no file. `*result` is NULL after a failure. */
MUST_CHECK Status ledger_create(const LedgerForm *form, int subjects, Ledger **result, Error *error);
void ledger_destroy(void *ledger);

/* Writes the heading. */
MUST_CHECK Status ledger_begin(Ledger *ledger, const Run *run, Error *error);

/* Each step takes every subject once, in order, and then a flush, which reports any failure to write. */
MUST_CHECK Status ledger_add(Ledger *ledger, const Run *run, int64_t step, const char *name,
                             const double *values, Error *error);
MUST_CHECK Status ledger_flush(Ledger *ledger, const Run *run, Error *error);

Series ledger_series(const Ledger *ledger, const Run *run, int subject, int column);

/* Puts the five statistics of each column from `first` to `end` into `object`; null if there are no rows. */
MUST_CHECK Status ledger_summarise(const Ledger *ledger, const Run *run, int subject, int first, int end,
                                   json_t *object, Error *error);

#endif
