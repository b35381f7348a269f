/* A time series in a CSV file that rank 0 writes. Its numbers read back exactly, so the summary's statistics
 * come from the file: a checkpoint copies it, and memory does not grow with the run. */
#ifndef SQUALL_OUTPUT_SERIES_CSV_SERIES_H
#define SQUALL_OUTPUT_SERIES_CSV_SERIES_H

#include <stdio.h>

#include "output/core/observer.h"

#define CSV_SERIES_NOT_AS_WRITTEN                                                                            \
    "it does not read back as written; did another program change it? --resume restores it"

typedef struct {
    const char *file;
    const char *subject; /* the heading of the column of names; NULL for one nameless subject */
    const char *const *columns;
    int written_columns, column_count; /* those after the written ones only have statistics */
    const char *alike_from;            /* the name of that member in a checkpoint; NULL without statistics */
    bool has_means;                    /* a row covers the steps since the one before */
} CsvLayout;

typedef struct {
    const CsvLayout *layout;
    int subjects;
    FILE *file;
    Text pending;       /* what has been added since the last flush */
    uint32_t crc;       /* of all that has been written */
    int64_t alike_from; /* the byte from which rows have had these subjects, at this interval */
} CsvSeries;

/* For an observer whose state is a series. A restart restores the file to its state at the checkpoint. */
MUST_CHECK Status csv_series_create(const CsvLayout *layout, int subjects, void **csv_series, Error *error);
void csv_series_destroy(void *csv_series);
MUST_CHECK Status csv_series_begin(void *csv_series, const Run *run, const Resumption *resumption,
                                   Error *error);
MUST_CHECK Status csv_series_register_state(void *csv_series, const Run *run, Registry *registry,
                                            Error *error);

/* Each sample adds every subject once, in order, and then flushes, which reports any failure to write. */
void csv_series_add(CsvSeries *csv_series, const Run *run, int64_t step, const char *name,
                    const double *values);
MUST_CHECK Status csv_series_flush(CsvSeries *csv_series, const Run *run, const Sample *sample, Error *error);

#endif
