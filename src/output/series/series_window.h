/* A CSV series' rows in the averaging window, read back for the summary on rank 0. */
#ifndef SQUALL_OUTPUT_SERIES_SERIES_WINDOW_H
#define SQUALL_OUTPUT_SERIES_SERIES_WINDOW_H

#include "output/series/csv_series.h"
#include "stats/statistics.h"

/* Starts as {0}. */
typedef struct {
    const CsvSeries *csv_series;
    double *values; /* [row][subject][column]; the columns that are not written are the caller's to fill */
    int64_t count, capacity;
    int64_t first_step;
    double last_weight;
} SeriesWindow;

/* Free it whatever the outcome. */
MUST_CHECK Status series_window_read(SeriesWindow *window, const CsvSeries *csv_series, const Run *run,
                                     Error *error);
void series_window_free(SeriesWindow *window);

/* Puts the time from which the statistics run into the summary's `means_from`. */
MUST_CHECK Status series_window_note_start(const SeriesWindow *window, const Run *run, json_t *summary,
                                           const char *key, Error *error);

Series series_window_series(const SeriesWindow *window, int subject, int column);

/* Puts the five statistics of each column from `first` to `end` into `object`; null if there are no rows. */
MUST_CHECK Status series_window_summarise(const SeriesWindow *window, int subject, int first, int end,
                                          json_t *object, Error *error);

/* Into `object`, as summary.json has them; null if there are no samples. */
MUST_CHECK Status series_put_statistics(json_t *object, const char *key, Series series, Error *error);

#endif
