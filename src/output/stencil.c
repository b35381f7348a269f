#include "output/stencil.h"

/* A point on a wall has a fluid cell within this many cells, unless it is in a crevice. */
static const double reach = 1.75, tolerance = 1e-6;

/* One of the cells round a point, wrapped at periodic faces, and how far the point is from it. */
static Vec3 nearby_cell(const Grid *grid, Vec3 point, int index, int64_t cell[3])
{
    Vec3 gap;
    for (int axis = 0; axis < 3; axis++, index /= 4) {
        const double position = (point.v[axis] - grid->origin.v[axis]) / grid->cell - 0.5;
        const int64_t length = grid->cells[axis];
        cell[axis] = (int64_t)floor(position) - 1 + index % 4;
        gap.v[axis] = fabs(position - (double)cell[axis]);
        if (grid->faces[axis][0] == FACE_PERIODIC)
            cell[axis] = (cell[axis] % length + length) % length;
    }
    return gap;
}

void stencil_mark_fluid(const Grid *grid, Vec3 point, const Voxels *voxels, uint8_t is_fluid[NEARBY_CELLS])
{
    for (int i = 0; i < NEARBY_CELLS; i++) {
        int64_t cell[3];
        nearby_cell(grid, point, i, cell);
        if (box_contains(voxels->box, cell) && !voxels->solid[box_offset(voxels->box, cell)])
            is_fluid[i] = 1;
    }
}

static double trilinear_weight(Vec3 gap)
{
    return fmax(1 - gap.v[0], 0) * fmax(1 - gap.v[1], 0) * fmax(1 - gap.v[2], 0);
}

Stencil stencil_at(const Grid *grid, Vec3 point, const uint8_t is_fluid[NEARBY_CELLS])
{
    Vec3 gaps[NEARBY_CELLS];
    int64_t cells[NEARBY_CELLS][3];
    double trilinear_total = 0, nearest = reach, total = 0;
    for (int i = 0; i < NEARBY_CELLS; i++) {
        gaps[i] = nearby_cell(grid, point, i, cells[i]);
        if (is_fluid[i]) {
            trilinear_total += trilinear_weight(gaps[i]);
            nearest = fmin(nearest, vec3_length(gaps[i]));
        }
    }
    Stencil stencil = {0};
    for (int i = 0; i < NEARBY_CELLS && stencil.count < STENCIL_MAX; i++) {
        const double weight = trilinear_total > tolerance
                                  ? trilinear_weight(gaps[i])
                                  : (double)(vec3_length(gaps[i]) < nearest + tolerance);
        if (!is_fluid[i] || weight == 0)
            continue;
        for (int axis = 0; axis < 3; axis++)
            stencil.cells[stencil.count][axis] = cells[i][axis];
        stencil.weights[stencil.count++] = weight;
        total += weight;
    }
    for (int i = 0; i < stencil.count; i++)
        stencil.weights[i] /= total;
    return stencil;
}
