/* Fitting is idempotent, which reading back a resolved case relies on. */
#include "case/fit.h"

#include <inttypes.h>
#include <math.h>

#include "base/sizes.h"
#include "case/face_moves.h"

/* Between faces that are not periodic, the stencils of an interface need this many cells of the coarsest
 * level. */
enum { LEAST_COARSEST_CELLS = 4 };

/* In cells: further from the origin, a coordinate's rounding error would approach the tolerance. */
static const double max_origin_distance = 1e9;

static double length_along(const Case *spec, int axis)
{
    return spec->tunnel.given.max.v[axis] - spec->tunnel.given.min.v[axis];
}

static double coarsest_cell(double cell, int levels)
{
    return ldexp(cell, levels - 1);
}

static int levels_of(const Case *spec)
{
    return (int)spec->refinement.levels;
}

/* Here and below, `cell` is the finest, and so is the cell that the tolerance refers to. */
static bool fits(double length, double cell, int levels)
{
    const double cells = length / coarsest_cell(cell, levels);
    return cells > 0.5 && ldexp(fabs(cells - round(cells)), levels - 1) <= GRID_TOLERANCE;
}

static bool is_fixed_axis(const Case *spec, int axis)
{
    return !case_face_is_free(spec, axis, 0) && !case_face_is_free(spec, axis, 1);
}

static bool fits_fixed_axes(const Case *spec, double cell, int levels)
{
    for (int axis = 0; axis < spec->dimensions; axis++)
        if (is_fixed_axis(spec, axis) && !fits(length_along(spec, axis), cell, levels))
            return false;
    return true;
}

/* An axis with too few cells on the coarsest level, or -1. */
static int too_short_axis(const Case *spec, double cell, int levels)
{
    const double least = LEAST_COARSEST_CELLS * coarsest_cell(cell, levels) - GRID_TOLERANCE * cell;
    for (int axis = 0; levels > 1 && axis < spec->dimensions; axis++)
        if (spec->grid.faces[axis][0] != FACE_PERIODIC && length_along(spec, axis) < least)
            return axis;
    return -1;
}

static bool is_valid_grid(const Case *spec, double cell, int levels)
{
    return fits_fixed_axes(spec, cell, levels) && too_short_axis(spec, cell, levels) < 0;
}

/* The most levels that fit with the case's cell size; 0 if not even one does. */
static int most_levels(const Case *spec)
{
    int levels = levels_of(spec);
    while (levels > 0 && !is_valid_grid(spec, spec->grid.cell, levels))
        levels--;
    return levels;
}

static double cell_of_count(const Case *spec, int axis, double coarsest_cells)
{
    return ldexp(length_along(spec, axis) / coarsest_cells, 1 - levels_of(spec));
}

/* The nearest cell that works, trying counts of the coarsest along this axis from `first`; or 0. */
static double search_cell(const Case *spec, int axis, int64_t first, int direction)
{
    enum { TRIES = 10000 };
    for (int64_t count = first; count >= 1 && count < first + TRIES; count += direction)
        if (is_valid_grid(spec, cell_of_count(spec, axis, (double)count), levels_of(spec)))
            return cell_of_count(spec, axis, (double)count);
    return 0;
}

static double coarsest_cells_along(const Case *spec, int axis)
{
    return length_along(spec, axis) / coarsest_cell(spec->grid.cell, levels_of(spec));
}

Status fit_refuse_misfit(const Case *spec, int axis, Error *error)
{
    const double cells = coarsest_cells_along(spec, axis);
    const double finer = search_cell(spec, axis, (int64_t)cells + 1, 1);
    const double coarser = search_cell(spec, axis, (int64_t)cells, -1);
    const char *finest = levels_of(spec) > 1 ? "finest " : "";
    if (finer > 0 && coarser > 0)
        error_format(error, "%scells of %.15g or %.15g m would fit", finest, finer, coarser);
    else if (finer > 0 || coarser > 0)
        error_format(error, "a %scell of %.15g m would fit", finest, fmax(finer, coarser));
    else
        error_format(error,
                     "a %scell of %.15g m would fit this axis, but the tunnel must change to suit the rest",
                     finest, cell_of_count(spec, axis, ceil(cells)));
    if (most_levels(spec) > 0)
        error_prefix(error, "this cell fits with grid.levels %d; with %d, ", most_levels(spec),
                     levels_of(spec));
    error_prefix(error, "the tunnel's %.9g m along %c is %.9g %s, and neither face may move; ",
                 length_along(spec, axis), 'x' + axis, cells,
                 levels_of(spec) > 1 ? "coarsest cells" : "cells");
    return STATUS_BAD_INPUT;
}

/* Counts fix the coarsest level, so fewer levels would not help. */
static void suggest_counts(const Case *spec, Error *error)
{
    const int64_t *counts = spec->refinement.coarsest_cells;
    int factor = 1;
    while (too_short_axis(spec, spec->grid.cell / factor, levels_of(spec)) >= 0)
        factor++;
    if (spec->dimensions == 2)
        error_format(error, "grid.cells [%" PRId64 ", %" PRId64 "] would do", factor * counts[0],
                     factor * counts[1]);
    else
        error_format(error, "grid.cells [%" PRId64 ", %" PRId64 ", %" PRId64 "] would do", factor * counts[0],
                     factor * counts[1], factor * counts[2]);
}

static void suggest_levels(const Case *spec, Error *error)
{
    const double cell = spec->grid.cell;
    if (most_levels(spec) > 0) {
        error_format(error, "with grid.cell %.15g, grid.levels can be at most %d", cell, most_levels(spec));
        return;
    }
    Case fewer = *spec;
    while (too_short_axis(spec, cell, levels_of(&fewer)) >= 0)
        fewer.refinement.levels--;
    int axis = 0;
    while (!is_fixed_axis(spec, axis))
        axis++;
    const double count = length_along(spec, axis) / coarsest_cell(cell, levels_of(&fewer));
    const double fitting = search_cell(&fewer, axis, (int64_t)count + 1, 1);
    if (fitting > 0)
        error_format(error, "grid.levels %d with grid.cell %.15g would fit", levels_of(&fewer), fitting);
    else
        error_format(error, "grid.levels can be at most %d, and the tunnel must change to fit a cell",
                     levels_of(&fewer));
}

static Status check_room(const Case *spec, const Node *levels, Error *error)
{
    const double coarsest = coarsest_cell(spec->grid.cell, levels_of(spec));
    const int axis = too_short_axis(spec, spec->grid.cell, levels_of(spec));
    if (axis < 0)
        return STATUS_OK;
    (spec->refinement.coarsest_cells[0] ? suggest_counts : suggest_levels)(spec, error);
    error_prefix(error,
                 "the tunnel's %.9g m along %c is %.9g coarsest cells of %.9g m, and refinement needs %d; ",
                 length_along(spec, axis), 'x' + axis, length_along(spec, axis) / coarsest, coarsest,
                 LEAST_COARSEST_CELLS);
    node_blame(levels, error);
    return STATUS_BAD_INPUT;
}

static Status fit_axis(Case *spec, int axis, const Node *node, const Case *stored, Error *error)
{
    const double cell = spec->grid.cell, length = length_along(spec, axis);
    const bool fitting = fits(length, cell, levels_of(spec));
    const double coarsest_cells = coarsest_cells_along(spec, axis);
    const double cells = ldexp(fitting ? round(coarsest_cells) : ceil(coarsest_cells), levels_of(spec) - 1);
    if (cells > (double)GRID_MAX_LENGTH)
        return REFUSE(error, node, "this makes %.9g cells along %c, over the limit of %" PRId64, cells,
                      'x' + axis, GRID_MAX_LENGTH);
    if (!fitting && is_fixed_axis(spec, axis)) {
        const Status status = fit_refuse_misfit(spec, axis, error);
        node_blame(node, error);
        return status;
    }
    spec->grid.cells[axis] = (int64_t)cells;
    spec->grid.origin.v[axis] = spec->tunnel.min.v[axis];
    if (!fitting)
        face_moves_assume(spec, axis, stored);
    const double reach = fmax(fabs(spec->tunnel.min.v[axis]), fabs(spec->tunnel.max.v[axis]));
    if (reach > fmin(max_origin_distance * cell, CASE_MAX_MAGNITUDE))
        return REFUSE(error, node,
                      "the tunnel reaches %g m from the origin along %c, over the limit of %g cells or %g m",
                      reach, 'x' + axis, max_origin_distance, CASE_MAX_MAGNITUDE);
    return STATUS_OK;
}

static Status cell_from_counts(Case *spec, const Node *node, Error *error)
{
    Grid *grid = &spec->grid;
    const int64_t *counts = spec->refinement.coarsest_cells;
    grid->cell = cell_of_count(spec, 0, (double)counts[0]);
    const double coarsest = coarsest_cell(grid->cell, levels_of(spec));
    if (grid->cell < 1 / CASE_MAX_MAGNITUDE || grid->cell > CASE_MAX_MAGNITUDE)
        return REFUSE(error, node, "this makes cells of %g m; they must be from %g to %g", grid->cell,
                      1 / CASE_MAX_MAGNITUDE, CASE_MAX_MAGNITUDE);
    for (int axis = 1; axis < spec->dimensions; axis++) {
        const double cells = length_along(spec, axis) / coarsest;
        if (ldexp(fabs(cells - (double)counts[axis]), levels_of(spec) - 1) > GRID_TOLERANCE)
            return REFUSE(error, node,
                          "cells must be cubic, and those of %.9g m along x make %.9g along %c, not %" PRId64,
                          coarsest, cells, 'x' + axis, counts[axis]);
    }
    return STATUS_OK;
}

Status fit_grid(Case *spec, const Node *root, const Case *stored, Error *error)
{
    Grid *grid = &spec->grid;
    spec->tunnel.given = (Bounds){spec->tunnel.min, spec->tunnel.max};
    for (int axis = 0; axis < spec->dimensions; axis++)
        if (length_along(spec, axis) <= 0)
            return REFUSE(error, node_nearest(node_member(root, "tunnel"), "max"),
                          "it must be above tunnel.min along %c", 'x' + axis);
    const Node *keys = node_member(root, "grid"),
               *node = node_nearest(keys, grid->cell > 0 ? "cell" : "cells");
    if (grid->cell == 0)
        TRY(cell_from_counts(spec, node, error));
    TRY(check_room(spec, node_member(keys, "levels"), error));
    for (int axis = 0; axis < spec->dimensions; axis++)
        TRY(fit_axis(spec, axis, node, stored, error));
    if (spec->dimensions == 2) {
        grid->cells[2] = 1;
        grid->origin.v[2] = -grid->cell / 2;
    }
    if (size_product(grid->cells[0] * grid->cells[1], grid->cells[2]) > GRID_MAX_CELLS)
        return REFUSE(error, node,
                      "this makes %" PRId64 " x %" PRId64 " x %" PRId64 " cells, over the limit of %" PRId64,
                      grid->cells[0], grid->cells[1], grid->cells[2], GRID_MAX_CELLS);
    TRY(nest_create(&spec->nest, grid, levels_of(spec), spec->dimensions, error));
    for (int axis = 0; axis < 3; axis++)
        spec->refinement.coarsest_cells[axis] = spec->nest.grids[levels_of(spec) - 1].cells[axis];
    return STATUS_OK;
}
