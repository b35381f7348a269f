/* Lays out a new case's levels, and estimates their size from the wetted area. Nothing here is collective. */
#ifndef SQUALL_PLAN_INIT_GRID_H
#define SQUALL_PLAN_INIT_GRID_H

#include "plan/init/init_infer.h"

enum { INIT_MAX_DETAILS = 12, INIT_MAX_DEPTH = 2 };

/* In degrees: the attitudes through which the boxes on a level wing hold their places on it. */
enum { INIT_LEAST_PITCH = -5, INIT_MOST_PITCH = 10 };

typedef enum { DETAIL_CURVE, DETAIL_GAP, DETAIL_CLEARANCE, DETAIL_TAIL } DetailReason;

/* An entry of grid.refine. */
typedef struct {
    int depth; /* levels finer than the rest of the surface */
    DetailReason reason;
    double size;  /* m: a typical radius, gap or chord */
    int32_t part; /* of the wetted surface, or -1 for a box */
    Bounds box;
    int side; /* -1 or 1 along y, for one of a mirrored pair of boxes */
} Detail;

/* Levels are counted from that of the bodies' surface, so details do not change them. */
typedef struct {
    double cell; /* m */
    int levels, layers, box_level;
    double margin, wake;
    int detail_count;
    Detail details[INIT_MAX_DETAILS];
} Resolution;

/* What is stored, and what is updated in a step of the surface's level. */
typedef struct {
    double cells, largest_level, wall_cells;
    double updates, wall_updates;
} GridCost;

/* The least tunnel with a low blockage, before it is fitted to any cells. */
Bounds init_tunnel(const Inference *inference);

/* That tunnel in whole coarsest cells from the bodies' middle, or from the floor. */
Bounds init_fitted_tunnel(const Inference *inference, const Resolution *resolution);

/* For this cell at the surface, without details. */
Resolution init_grid_of(const Inference *inference, double cell);

/* The level of the bodies' surface: that of the deepest detail is 0. */
int init_grid_depth(const Resolution *resolution);

/* Of the ground that a site's wind comes over, counted from the surface's. */
int init_grid_approach_level(const Resolution *resolution);

/* A site's streets, and then the approach to it. Returns how many of them it has. */
typedef struct {
    int level;
    Bounds bounds;
} GroundBox;
int init_grid_ground_boxes(const Inference *inference, const Resolution *resolution, GroundBox boxes[2]);

/* Without the details. */
GridCost init_grid_cost(const Inference *inference, const Resolution *resolution);

/* What a detail adds, if it holds this much wetted area. A part's box is the bounds of that. */
GridCost init_grid_detail_cost(const Inference *inference, const Resolution *resolution, const Detail *detail,
                               double area);

GridCost grid_cost_sum(GridCost a, GridCost b);

#endif
