/* The outlines of the grid's levels, for drawing on slices. */
#ifndef SQUALL_REPORT_SINGLE_OUTLINES_H
#define SQUALL_REPORT_SINGLE_OUTLINES_H

#include "report/graphics/chart.h"
#include "report/reading/slice.h"

/* Starts as {0}. */
typedef struct {
    const Nest *nest;                /* for its grids alone */
    Region extents[NEST_MAX_LEVELS]; /* empty if unknown, and for the coarsest */
    Bounds finest;                   /* m: of the finest level, or else the tunnel */
    bool has_drawn;
} Outlines;

/* Boxes come from the summary, and other shapes from the checkpoint, if there is one. `alone` has one rank.
 * Free them whatever the outcome. */
MUST_CHECK Status outlines_read(Outlines *outlines, const Comm *alone, const RunRecord *record, Error *error);
void outlines_free(Outlines *outlines);

MUST_CHECK Status outlines_draw(Outlines *outlines, const Chart *chart, const Slice *slice, Error *error);

#endif
