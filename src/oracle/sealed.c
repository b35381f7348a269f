#include "oracle/sealed.h"

#include "base/memory.h"

static bool leads_out(const Grid *grid, const Voxels *voxels, const bool *is_sealed, const int64_t cell[3],
                      int axis, int side)
{
    const CutCell *cut = voxels_find_cut(voxels, cell);
    if ((cut && (cut->cut >> link_towards(axis, side) & 1)) || (axis == 2 && grid_is_2d(grid)))
        return false;
    if (!grid_has_face(grid, FACE_OUTLET))
        return true;
    int64_t next[3] = {cell[0], cell[1], cell[2]};
    next[axis] += side ? 1 : -1;
    if (grid->faces[axis][side] == FACE_PERIODIC)
        next[axis] = (next[axis] + grid->cells[axis]) % grid->cells[axis];
    if (box_contains(voxels->box, next))
        return !is_sealed[box_offset(voxels->box, next)];
    return box_contains(box_of_size(grid->cells), next) || grid->faces[axis][side] == FACE_OUTLET;
}

Status sealed_cells(const Grid *grid, const Voxels *voxels, bool **is_sealed, Error *error)
{
    const int64_t cells = box_cells(voxels->box);
    TRY(ALLOCATE(*is_sealed, cells, error));
    for (int64_t i = 0; i < cells; i++)
        (*is_sealed)[i] = true;
    /* Sweeps backwards and forwards, until one pair of them opens no more. */
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int64_t visit = 0; visit < 2 * cells; visit++) {
            const int64_t i = visit < cells ? cells - 1 - visit : visit - cells;
            int64_t cell[3];
            box_cell_at(voxels->box, i, cell);
            for (int face = 0; face < 6 && (*is_sealed)[i] && !voxels->solid[i]; face++) {
                if (leads_out(grid, voxels, *is_sealed, cell, face / 2, face % 2)) {
                    (*is_sealed)[i] = false;
                    has_changed = true;
                }
            }
        }
    }
    return STATUS_OK;
}
