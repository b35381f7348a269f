/* A source that is one periodic cell thick has no slope along z, so here it counts as two-dimensional. */
#include "interface/stencil.h"

#include "geometry/query/nearest.h"
#include "geometry/query/visibility.h"
#include "interface/linear_fit.h"

static int axes_of(const VoxelSet *source)
{
    return grid_is_2d(source->grid) ? 2 : 3;
}

static bool touches_body(const VoxelSet *set, const int64_t cell[3])
{
    if (!voxel_set_is_fluid(set, cell))
        return true;
    const CutCell *cut = voxel_set_find_cut(set, cell);
    for (int link = 0; cut && link < LINK_COUNT; link++)
        if ((cut->cut >> link & 1) && cut->surface[link] >= SURFACE_FIRST_BODY)
            return true;
    return false;
}

/* The face that an index lies beyond. Within the tunnel, cells are there as they are past a periodic face. */
static FaceKind face_before(const Grid *grid, int axis, int64_t index)
{
    return index < 0 || index >= grid->cells[axis] ? grid->faces[axis][index >= 0] : FACE_PERIODIC;
}

/* The cell that stands for one just beyond mirrors. Beyond walls, inlets and outlets there is none. */
static bool find_source(const Grid *grid, const int64_t place[3], TransferTerm *term)
{
    *term = (TransferTerm){{place[0], place[1], place[2]}, .mirrors = 0};
    for (int axis = 0; axis < 3; axis++) {
        const FaceKind face = face_before(grid, axis, place[axis]);
        if (face_is_mirror(face)) {
            term->cell[axis] += place[axis] < 0 ? 1 : -1;
            term->mirrors |= 1u << axis;
        } else if (face != FACE_PERIODIC) {
            return false;
        }
    }
    return true;
}

static Box children_of(const VoxelSet *fine, const int64_t parent[3])
{
    Box children = box_doubled(box_round(parent, 0));
    children.hi[2] -= axes_of(fine) == 2;
    return children;
}

static Box grown(const VoxelSet *source, Box box)
{
    for (int axis = 0; axis < axes_of(source); axis++) {
        box.lo[axis]--;
        box.hi[axis]++;
    }
    return box;
}

bool stencil_prolongation_is_plain(const VoxelSet *coarse, const int64_t parent[3])
{
    for (int axis = 0; axis < 3; axis++)
        for (int step = -1; step <= 1; step += 2)
            if (face_before(coarse->grid, axis, parent[axis] + step) != FACE_PERIODIC)
                return false;
    return !touches_body(coarse, parent);
}

bool stencil_restriction_is_plain(const VoxelSet *fine, const int64_t parent[3])
{
    Box children = children_of(fine, parent);
    const Region cells = region_view(&children);
    for (RegionCursor at = {0}; region_next_cell(&cells, &at);)
        if (touches_body(fine, at.cell))
            return false;
    return true;
}

/* ---- Parabolas, where only the tunnel's faces are in the way. */

/* One axis's share in the weights of the three cells round `middle`, which is the parent unless that is at a
 * face that it must extrapolate to. The parabola has the cells' values as its means; these are its mean over
 * the child, and its slope there. */
typedef struct {
    double value[3], slope[3];
} AxisWeights;

static AxisWeights parabola_weights(int64_t child, int64_t middle)
{
    const int64_t parent = child / 2;
    const double shift = (double)(parent - middle), quarter = child % 2 ? 0.25 : -0.25;
    AxisWeights weights;
    for (int i = 0; i < 3; i++) {
        const double curvature = i == 1 ? -2 : 1, gradient = 0.5 * (i - 1) + curvature * shift;
        weights.value[i] = (i - 1 == parent - middle) + gradient * quarter;
        weights.slope[i] = (gradient + curvature * quarter) / 2;
    }
    return weights;
}

/* Returns whether there is room for three cells along each axis, clear of bodies. */
static bool find_middle(const VoxelSet *coarse, const int64_t parent[3], int64_t middle[3])
{
    for (int axis = 0; axis < 3; axis++) {
        middle[axis] = parent[axis];
        for (int step = -1; step <= 1; step += 2) {
            const FaceKind face = face_before(coarse->grid, axis, parent[axis] + step);
            if (face == FACE_PERIODIC || face_is_mirror(face))
                continue;
            if (coarse->grid->cells[axis] < 3)
                return false;
            middle[axis] -= step;
        }
    }
    return !touches_body(coarse, parent) && !touches_body(coarse, middle);
}

static void add_parabolas(const VoxelSet *coarse, const int64_t child[3], const int64_t parent[3],
                          const int64_t middle[3], TransferStencil *stencil)
{
    AxisWeights along[3] = {[2] = {.value = {0, 1, 0}}};
    for (int axis = 0; axis < axes_of(coarse); axis++)
        along[axis] = parabola_weights(child[axis], middle[axis]);
    const Box places = grown(coarse, box_round(middle, 0));
    stencil->count = (int)box_cells(places);
    for (int i = 0; i < stencil->count; i++) {
        int64_t place[3];
        box_cell_at(places, (box_offset(places, parent) + i) % stencil->count, place);
        TransferTerm *term = &stencil->terms[i];
        find_source(coarse->grid, place, term);
        double values[3];
        for (int axis = 0; axis < 3; axis++)
            values[axis] = along[axis].value[place[axis] - middle[axis] + 1];
        term->weight = values[0] * values[1] * values[2];
        for (int axis = 0; axis < 3; axis++)
            term->slope[axis] = along[axis].slope[place[axis] - middle[axis] + 1] * values[(axis + 1) % 3] *
                                values[(axis + 2) % 3];
    }
}

/* ---- Fits, where a body is. */

typedef struct {
    TransferTerm term;
    Vec3 offset; /* from the target, in the source's cells */
} Candidate;

enum { MOST_CANDIDATES = 64 };

static double distance_squared(const Candidate *candidate)
{
    return vec3_dot(candidate->offset, candidate->offset);
}

/* The fluid of the box that the target can see, nearest first. An image is in sight if its original is. */
static int list_visible(const Scene *scene, const VoxelSet *source, Box places, Vec3 target,
                        Candidate sorted[MOST_CANDIDATES])
{
    const Region cells = region_view(&places);
    int count = 0;
    for (RegionCursor at = {0}; region_next_cell(&cells, &at);) {
        Candidate next = {.offset = vec3_subtract(nearest_cell_centre(at.cell), target)};
        if (!find_source(source->grid, at.cell, &next.term) || !voxel_set_is_fluid(source, next.term.cell) ||
            !visibility_between(scene, source->level, target, nearest_cell_centre(next.term.cell)))
            continue;
        int slot = count++;
        for (; slot > 0 && distance_squared(&sorted[slot - 1]) > distance_squared(&next); slot--)
            sorted[slot] = sorted[slot - 1];
        sorted[slot] = next;
    }
    return count;
}

/* Takes cells at one distance together, so that a symmetric case stays so, until they are `enough` and span
 * every axis. `ratio` is the target's cell over the source's. */
static void fit_nearest(const Candidate *sorted, int count, int enough, int axes, double ratio,
                        TransferStencil *stencil)
{
    FitPoint points[TRANSFER_MOST_TERMS];
    stencil->count = 0;
    for (int taken = 1; taken <= count && taken <= TRANSFER_MOST_TERMS; taken++) {
        points[taken - 1].offset = sorted[taken - 1].offset;
        if (taken < count && distance_squared(&sorted[taken]) == distance_squared(&sorted[taken - 1]))
            continue;
        stencil->count = taken;
        if (taken >= enough && linear_fit_rank(points, taken) == axes)
            break;
    }
    linear_fit(points, stencil->count);
    for (int i = 0; i < stencil->count; i++) {
        stencil->terms[i] = sorted[i].term;
        stencil->terms[i].weight = points[i].weight;
        for (int axis = 0; axis < 3; axis++)
            stencil->terms[i].slope[axis] = ratio * points[i].slope.v[axis];
    }
}

void stencil_of_prolongation(const Scene *scene, const VoxelSet *coarse, const int64_t child[3],
                             TransferStencil *stencil)
{
    const int64_t parent[3] = {child[0] / 2, child[1] / 2, child[2] / 2};
    int64_t middle[3];
    if (find_middle(coarse, parent, middle)) {
        add_parabolas(coarse, child, parent, middle, stencil);
        return;
    }
    Vec3 target = vec3_scale(nearest_cell_centre(child), 0.5);
    if (axes_of(coarse) == 2)
        target.v[2] = 0.5;
    Candidate sorted[MOST_CANDIDATES];
    const int count = list_visible(scene, coarse, grown(coarse, box_round(parent, 0)), target, sorted);
    fit_nearest(sorted, count, count, axes_of(coarse), 0.5, stencil);
}

void stencil_of_restriction(const Scene *scene, const VoxelSet *fine, const int64_t parent[3],
                            TransferStencil *stencil)
{
    Vec3 target = vec3_scale(nearest_cell_centre(parent), 2);
    if (axes_of(fine) == 2)
        target.v[2] = 0.5;
    Candidate sorted[MOST_CANDIDATES];
    const int count = list_visible(scene, fine, grown(fine, children_of(fine, parent)), target, sorted);
    fit_nearest(sorted, count, 1, axes_of(fine), 2, stencil);
}
