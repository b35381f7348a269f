/* One figure's change from the baseline to a design, and whether it is real. */
#ifndef SQUALL_REPORT_BASELINE_CHANGE_H
#define SQUALL_REPORT_BASELINE_CHANGE_H

#include "report/baseline/designs.h"
#include "report/graphics/figures.h"
#include "report/reading/quantities.h"

/* A mean, and half its 95% interval. */
typedef struct {
    double mean, error;
} Estimate;

typedef enum {
    CHANGE_UNKNOWN,   /* a run lacks the figure, or its interval */
    CHANGE_NOISE,     /* within its interval, or too small to matter */
    CHANGE_UNSETTLED, /* beyond it, but a run is too short, or its drift could explain it */
    CHANGE_REAL,
} ChangeVerdict;

typedef struct {
    Estimate before, after, change;
    ChangeVerdict verdict;
    Aspect cause; /* what else could have made it, or ASPECT_DESIGN if nothing */
    double size;  /* of the drag, in this figure's unit; or of the rotors' figure */
} Change;

/* `figure` is one of run_record.h, or THRUST or POWER. */
Change change_of_total(const Design *baseline, const Design *design, int figure);

/* Of a share in one of the six coefficients, from each run's own. The result is on the baseline's area, so
 * that it is a change of force. */
Change change_of_share(const Design *baseline, const Design *design, int coefficient, Estimate before,
                       Estimate after);

/* As the tables have them: "real", and "grid" or "". */
const char *change_word(Change change);
const char *change_caveat(Change change);

/* For people: "real, unless due to the grid". */
const char *change_phrase(Change change);

/* The change with its sign, its interval, and its share of the baseline's figure if that is not about 0. */
Figure change_figure(Change change);
Figure change_interval(Change change);
Figure change_percent(Change change);

/* Appends a cell for the baseline's figure, and one for the design's. */
void change_write_runs(Text *html, Change change);

/* Appends its verdict with a coloured mark; or cells with the change, the percentage unless it is NULL, and
 * that. */
void change_write_mark(Text *html, Change change);
void change_write_cells(Text *html, Change change, const char *percent);

#endif
