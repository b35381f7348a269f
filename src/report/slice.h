/* Speed and pressure on a plane, from the last record of a field file. */
#ifndef SQUALL_REPORT_SLICE_H
#define SQUALL_REPORT_SLICE_H

#include "comm/comm.h"
#include "report/run_record.h"

enum { SLICE_SPEED, SLICE_PRESSURE, SLICE_QUANTITIES };

/* A larger plane is thinned. */
enum { SLICE_MOST_POINTS = 1200 };

/* Starts as {0}. */
typedef struct {
    const FieldEntry *entry; /* NULL if no file shows such a plane */
    int normal, axes[2];     /* the second runs up the page */
    double position, time;   /* m along the normal; s */
    int counts[2];
    double low[2], high[2];          /* m: the edges, which lie half a spacing beyond the points */
    float *values[SLICE_QUANTITIES]; /* by rows from the lowest; NaN in solids; NULL if the file lacks it */
} Slice;

/* Reads the folder's best plane normal to an axis: a mean before a snapshot, and the nearest to `middle`.
 * `alone` has one rank. Free it whatever the outcome. */
MUST_CHECK Status slice_read(Slice *slice, const Comm *alone, const RunRecord *record, int normal,
                             Vec3 middle, Error *error);
void slice_free(Slice *slice);

#endif
