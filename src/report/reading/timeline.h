/* Some columns of forces.csv or history.csv, read from a file that a run may still be writing. */
#ifndef SQUALL_REPORT_READING_TIMELINE_H
#define SQUALL_REPORT_READING_TIMELINE_H

#include <stdbool.h>

#include "stats/series.h"

enum { TIMELINE_STEP, TIMELINE_TIME, TIMELINE_FIRST, TIMELINE_MOST_COLUMNS = TIMELINE_FIRST + 6 };

/* 50 million rows are 13 GB of forces. */
#define TIMELINE_MOST_ROWS 50000000

typedef struct {
    const char *const *columns; /* those after the step and the time */
    int column_count;
    int body_count;      /* rows before each that is kept: the bodies', before their total */
    double average_from; /* s */
    bool sums_bodies;
} TimelineRequest;

/* Starts as {0}. */
typedef struct {
    double *values; /* [row][column] */
    int64_t rows, capacity;
    int columns;
    int64_t first_averaged;                     /* `rows` if the window has not begun */
    double (*body_sums)[TIMELINE_MOST_COLUMNS]; /* over the window, if they were asked for */
} Timeline;

/* A last row without an end of line is left out. Free it whatever the outcome. */
MUST_CHECK Status timeline_read(Timeline *timeline, const char *path, TimelineRequest request, Error *error);
void timeline_free(Timeline *timeline);

/* Every row, and those of the averaging window. */
Series timeline_series(const Timeline *timeline, int column);
Series timeline_window(const Timeline *timeline, int column);

/* Of the last row; 0 if there is none. */
double timeline_last(const Timeline *timeline, int column);

#endif
