#include "report/single/outlines.h"

#include "grid/snap.h"
#include "output/core/checkpoint.h"
#include "report/graphics/figures.h"

/* An outline of more boxes than this is simplified, to steps of this share of the picture's longer side. */
enum { MOST_PLAIN_BOXES = 64, STEPS_ACROSS = 300 };

/* Clears `*is_whole` if a level is more than its bounds tell. Earlier releases list several boxes on one. */
static Status take_summary(Outlines *outlines, const RunRecord *record, bool *is_whole, Error *error)
{
    const json_t *boxes = JSON_AT(record->summary, "boxes");
    for (size_t i = 1; i < json_array_size(boxes); i++) {
        const json_t *box = json_array_get(boxes, i);
        const double level = JSON_FIGURE_AT(box, "level");
        if (!(level >= 0 && level < nest_coarsest(outlines->nest)))
            continue;
        const Grid *grid = &outlines->nest->grids[(int)level];
        Box cells = snap_outwards(grid, record->spec->dimensions, record_bounds_of(box));
        outlines->finest = snap_bounds_of(grid, 3, cells);
        if (json_is_false(JSON_AT(box, "is_box"))) {
            *is_whole = false;
            continue;
        }
        const Region view = region_view(&cells);
        Region *extent = &outlines->extents[(int)level];
        TRY(region_combine(extent, REGION_UNION, &view, extent, error));
    }
    return STATUS_OK;
}

/* A slice is still of use without outlines, so a checkpoint that cannot be read is no failure. */
static Status take_checkpoint(Outlines *outlines, const Comm *alone, const char *folder, Error *error)
{
    Checkpoint checkpoint = {0};
    Status status = STATUS_OK;
    if (checkpoint_open(&checkpoint, alone, folder, CHECKPOINT_NAME, error) == STATUS_OK &&
        checkpoint.coarse_grid == 0 && nest_levels(&checkpoint.spec->nest) == nest_levels(outlines->nest)) {
        const Nest *nest = &checkpoint.spec->nest;
        for (int level = 0; level < nest_coarsest(nest) && status == STATUS_OK; level++)
            status = region_copy(&nest->regions[level].extent, &outlines->extents[level], error);
        outlines->finest = snap_bounds_of(&nest->grids[0], 3, region_bounds(&nest->regions[0].extent));
    }
    checkpoint_close(&checkpoint);
    return status;
}

Status outlines_read(Outlines *outlines, const Comm *alone, const RunRecord *record, Error *error)
{
    const Case *spec = record->spec;
    outlines->nest = &spec->nest;
    outlines->finest = (Bounds){spec->tunnel.min, spec->tunnel.max};
    bool is_whole = record->ending != ENDING_NONE || nest_levels(&spec->nest) == 1;
    TRY(take_summary(outlines, record, &is_whole, error));
    return is_whole ? STATUS_OK : take_checkpoint(outlines, alone, record->folder, error);
}

void outlines_free(Outlines *outlines)
{
    for (int level = 0; level < NEST_MAX_LEVELS; level++)
        region_free(&outlines->extents[level]);
}

/* The cells of a level in the picture, or beside it. A plane between cells has those on both sides. */
static Status cut_section(const Grid *grid, const Region *extent, const Slice *slice, Region *section,
                          Error *error)
{
    Bounds shown;
    shown.min.v[slice->normal] = slice->position - grid->cell / 100;
    shown.max.v[slice->normal] = slice->position + grid->cell / 100;
    for (int i = 0; i < 2; i++) {
        shown.min.v[slice->axes[i]] = slice->low[i] - grid->cell;
        shown.max.v[slice->axes[i]] = slice->high[i] + grid->cell;
    }
    TRY(region_clip(extent, snap_outwards(grid, grid_is_2d(grid) ? 2 : 3, shown), section, error));
    int64_t factors[3] = {1, 1, 1};
    factors[slice->normal] = GRID_MAX_LENGTH;
    return region_coarsen(section, factors, section, error);
}

/* It enlarges the grid's cell to suit. */
static Status simplify(const Slice *slice, Grid *grid, Region *section, Error *error)
{
    const double side = fmax(slice->high[0] - slice->low[0], slice->high[1] - slice->low[1]);
    const int64_t factor = (int64_t)fmin(side / STEPS_ACROSS / grid->cell, (double)GRID_MAX_LENGTH);
    if (section->count <= MOST_PLAIN_BOXES || factor < 2)
        return STATUS_OK;
    grid->cell *= (double)factor;
    return region_coarsen(section, (int64_t[]){factor, factor, factor}, section, error);
}

static double line_at(const Grid *grid, int axis, int64_t index)
{
    return grid->origin.v[axis] + (double)index * grid->cell;
}

/* One side of the box, along the picture's first or second axis, unless the frame hides it. */
static bool draw_side(const Chart *chart, const Grid *grid, const Slice *slice, Box box, int along, int side)
{
    double ends[2][2];
    for (int i = 0; i < 2; i++) {
        ends[i][0] = line_at(grid, slice->axes[i], box.lo[slice->axes[i]]);
        ends[i][1] = line_at(grid, slice->axes[i], box.hi[slice->axes[i]]);
    }
    ends[along][!side] = ends[along][side];
    if (!(fabs(axis_place(along ? chart->y : chart->x, ends[along][0]) - 0.5) < 0.499))
        return false;
    chart_line(chart, ends[0][0], ends[1][0], ends[0][1], ends[1][1], "level");
    return true;
}

static Status draw_edges(const Chart *chart, const Grid *grid, const Slice *slice, const Region *section,
                         bool *is_drawn, Error *error)
{
    Region edge = {0};
    Status status = STATUS_OK;
    for (int i = 0; i < 4 && status == STATUS_OK; i++) {
        const int along = i % 2, side = i / 2;
        int64_t inwards[3] = {0};
        inwards[slice->axes[along]] = side ? -1 : 1;
        status = region_copy(section, &edge, error);
        region_move(&edge, inwards);
        if (status == STATUS_OK)
            status = region_combine(section, REGION_DIFFERENCE, &edge, &edge, error);
        for (int64_t k = 0; k < edge.count && status == STATUS_OK; k++)
            *is_drawn |= draw_side(chart, grid, slice, edge.boxes[k], along, side);
    }
    region_free(&edge);
    return status;
}

/* In the top right corner of the last box that has room. */
static void write_label(const Chart *chart, const Grid *grid, const Slice *slice, const Region *section,
                        double cell)
{
    const int across = slice->axes[0], up = slice->axes[1];
    for (int64_t i = section->count - 1; i >= 0; i--) {
        const Box *box = &section->boxes[i];
        const double left = fmax(axis_place(chart->x, line_at(grid, across, box->lo[across])), 0);
        const double right = fmin(axis_place(chart->x, line_at(grid, across, box->hi[across])), 1);
        const double foot = fmax(axis_place(chart->y, line_at(grid, up, box->lo[up])), 0);
        const double top = fmin(axis_place(chart->y, line_at(grid, up, box->hi[up])), 1);
        if (right - left <= 0.15 || top - foot <= 0.04)
            continue;
        text_append(chart->html,
                    "<text class=\"cell\" x=\"%.2f%%\" y=\"%.2f%%\" dx=\"-4\" dy=\"12\">%s</text>",
                    100 * right, 100 * (1 - top), figure_length(cell).text);
        return;
    }
}

Status outlines_draw(Outlines *outlines, const Chart *chart, const Slice *slice, Error *error)
{
    Region section = {0};
    Status status = STATUS_OK;
    for (int level = nest_coarsest(outlines->nest) - 1; level >= 0 && status == STATUS_OK; level--) {
        Grid grid = outlines->nest->grids[level];
        bool is_drawn = false;
        status = cut_section(&grid, &outlines->extents[level], slice, &section, error);
        if (status == STATUS_OK)
            status = simplify(slice, &grid, &section, error);
        if (status == STATUS_OK)
            status = draw_edges(chart, &grid, slice, &section, &is_drawn, error);
        if (is_drawn)
            write_label(chart, &grid, slice, &section, outlines->nest->grids[level].cell);
        outlines->has_drawn |= is_drawn;
    }
    region_free(&section);
    return status;
}
