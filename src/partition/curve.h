/* Morton's curve through the bricks of a level, and runs of it. Nothing here is collective. */
#ifndef SQUALL_PARTITION_CURVE_H
#define SQUALL_PARTITION_CURVE_H

#include "base/region.h"
#include "grid/brick.h"

/* After every brick of any grid. */
extern const Brick curve_end;

/* The aligned runs of 2^order bricks that meet a region, in the curve's order. Each is a box: a cube, a half
 * of one or a quarter. Starts as {0}. */
typedef struct {
    Brick *firsts;
    int64_t count;
    int order;
} Segments;

/* The longest of which there are at least `wanted`, or else single bricks. The caller frees `firsts` whatever
 * the outcome. */
MUST_CHECK Status curve_segments(const Region *bricks, int64_t wanted, Segments *segments, Error *error);

/* In cells. It may reach beyond the tunnel. */
Box curve_segment_cells(const Segments *segments, int64_t index);

/* Cuts a list into `parts` runs whose greatest sum is the least possible, and otherwise evenly. sums[i] is
 * the total before item i, up to i = `count`. Run k begins at starts[k], and starts[parts] is `count`. */
void curve_cut(const int64_t *sums, int64_t count, int parts, int64_t *starts);

/* The run that holds a brick, given where each begins. */
int curve_run_of(const Brick *cuts, int parts, Brick brick);

/* The cells of a region in the bricks from `first` up to, but without, `end`. */
MUST_CHECK Status curve_clip(const Region *cells, Brick first, Brick end, Region *result, Error *error);

#endif
