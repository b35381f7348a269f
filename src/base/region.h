/* Sets of cells, as lists of boxes. A box takes constant space, and a shell space for each of its rows. */
#ifndef SQUALL_BASE_REGION_H
#define SQUALL_BASE_REGION_H

#include "base/error.h"
#include "base/strided_box.h"

/* The boxes are disjoint, and banded: slabs along z, cut into strips along y, cut into runs along x, each as
 * thick as it can be. So equal sets have equal lists. Starts as {0}, which is empty. */
typedef struct {
    Box *boxes;
    int64_t count, capacity;
} Region;

void region_free(Region *region);

/* A read-only view of one box. It is not freed. */
static inline Region region_view(Box *box)
{
    return (Region){box, box_cells(*box) > 0, 0};
}

/* Each of these replaces `result`, which may be one of its inputs. After a failure it can only be freed. */
typedef enum { REGION_UNION, REGION_INTERSECTION, REGION_DIFFERENCE } RegionOperation;
MUST_CHECK Status region_combine(const Region *a, RegionOperation operation, const Region *b, Region *result,
                                 Error *error);
MUST_CHECK Status region_copy(const Region *region, Region *result, Error *error);

/* The union of boxes that may overlap, or be empty, in any order. Sorted ones are quickest. */
MUST_CHECK Status region_of_boxes(const Box *boxes, int64_t count, Region *result, Error *error);

/* Its time follows the part of the region that is near the box. */
MUST_CHECK Status region_clip(const Region *region, Box box, Region *result, Error *error);

/* With every cell up to `reach` away along each axis. */
MUST_CHECK Status region_dilate(const Region *region, const int64_t reach[3], Region *result, Error *error);

/* In cells that are `factor` times smaller. */
MUST_CHECK Status region_refine(const Region *region, const int64_t factor[3], Region *result, Error *error);

/* The cells `factor` times larger that the region reaches into. Indices may be negative. */
MUST_CHECK Status region_coarsen(const Region *region, const int64_t factor[3], Region *result, Error *error);

/* The indices of a strided box whose cells lie in the region. */
MUST_CHECK Status region_sample(const Region *region, StridedBox cells, Region *result, Error *error);

void region_move(Region *region, const int64_t shift[3]);

/* Adds a copy of the region's part within `box`, moved along an axis. */
MUST_CHECK Status region_add_moved(Region *region, Box box, int axis, int64_t distance, Error *error);

int64_t region_cells(const Region *region);

/* All zero if it is empty. */
Box region_bounds(const Region *region);

/* The place in the list of the box that holds the cell, or -1. */
int64_t region_find(const Region *region, const int64_t cell[3]);

static inline bool region_contains(const Region *region, const int64_t cell[3])
{
    return region_find(region, cell) >= 0;
}

/* For `for (int64_t i = -1; region_next_within(region, box, &i);)`: the listed boxes that overlap `box`. */
bool region_next_within(const Region *region, Box box, int64_t *index);

int64_t region_cells_within(const Region *region, Box box);

/* For `for (RegionCursor at = {0}; region_next_cell(region, &at);)`: box after box, with x fastest. */
typedef struct {
    int64_t cell[3];
    int64_t boxes_begun;
} RegionCursor;

static inline bool region_next_cell(const Region *region, RegionCursor *cursor)
{
    for (int axis = 0; axis < 3 && cursor->boxes_begun > 0; axis++) {
        const Box *box = &region->boxes[cursor->boxes_begun - 1];
        if (++cursor->cell[axis] < box->hi[axis])
            return true;
        cursor->cell[axis] = box->lo[axis];
    }
    if (cursor->boxes_begun == region->count)
        return false;
    for (int axis = 0; axis < 3; axis++)
        cursor->cell[axis] = region->boxes[cursor->boxes_begun].lo[axis];
    cursor->boxes_begun++;
    return true;
}

#endif
