#include "oracle/sealed.h"

#include <stdlib.h>

#include "base/union_find.h"
#include "interface/stencil.h"

enum { OPEN_AIR = 0 };

/* The cells of all levels' bounds, numbered from 1. */
static int32_t member_of(const OracleLevel *level, const int64_t cell[3])
{
    int64_t member = 1 + box_offset(level->voxels.box, cell);
    for (int finer = 1; finer <= level->index; finer++)
        member += box_cells(level[-finer].voxels.box);
    return (int32_t)member;
}

static void join_neighbours(const OracleLevel *level, const int64_t cell[3], int32_t *sets)
{
    const Grid *grid = level->grid;
    const CutCell *cut = voxels_find_cut(&level->voxels, cell);
    for (int face = 0; face < (grid_is_2d(grid) ? 4 : 6); face++) {
        const int axis = face / 2, side = face % 2;
        if (cut && (cut->cut >> link_towards(axis, side) & 1))
            continue;
        int64_t next[3] = {cell[0], cell[1], cell[2]};
        next[axis] += side ? 1 : -1;
        grid_wrap(grid, next, next);
        const bool is_within = box_contains(box_of_size(grid->cells), next);
        if (!is_within && grid->faces[axis][side] == FACE_OUTLET)
            union_find_unite(sets, member_of(level, cell), OPEN_AIR);
        else if (oracle_is_fluid(level, next))
            union_find_unite(sets, member_of(level, cell), member_of(level, next));
    }
}

static void join_source(const OracleLevel *child, const int64_t cell[3], int32_t *sets)
{
    const OracleLevel *parent = child + 1;
    int64_t source[3] = {cell[0] / 2, cell[1] / 2, cell[2] / 2};
    if (!stencil_prolongation_is_plain(&parent->active, source)) {
        TransferStencil stencil;
        stencil_of_prolongation(parent->scene, &parent->active, cell, &stencil);
        if (stencil.count == 0)
            return;
        grid_wrap(parent->grid, stencil.terms[0].cell, source);
    }
    union_find_unite(sets, member_of(child, cell), member_of(parent, source));
}

Status oracle_find_components(OracleLevel levels[NEST_MAX_LEVELS], Error *error)
{
    const OracleLevel *end = levels + nest_levels(&levels->spec->nest);
    int64_t cells = 1;
    for (const OracleLevel *level = levels; level < end; level++)
        cells += box_cells(level->voxels.box);
    int members;
    int32_t *sets;
    TRY(size_narrow(cells, "the oracle's cells", &members, error));
    TRY(union_find_create(&sets, members, error));
    for (const OracleLevel *level = levels; level < end; level++) {
        for (RegionCursor at = {0}; region_next_cell(&level->regions->active, &at);) {
            if (!oracle_is_fluid(level, at.cell))
                continue;
            join_neighbours(level, at.cell, sets);
            if (region_contains(&level->regions->prolonged, at.cell))
                join_source(level, at.cell, sets);
        }
    }
    Status status = STATUS_OK;
    const int32_t count = union_find_number(sets, members);
    for (OracleLevel *level = levels; level < end && status == STATUS_OK; level++) {
        for (RegionCursor at = {0}; region_next_cell(&level->regions->active, &at);)
            level->component[box_offset(level->voxels.box, at.cell)] = sets[member_of(level, at.cell)];
        level->account_count = count;
        status = ALLOCATE(level->accounts, count, error);
    }
    free(sets);
    return status;
}

bool oracle_is_sealed(const OracleLevel *level, const CutCell *cut)
{
    if (grid_has_face(level->grid, FACE_OUTLET))
        return level->component[box_offset(level->voxels.box, cut->cell)] != OPEN_AIR;
    for (int face = 0; face < (grid_is_2d(level->grid) ? 4 : 6); face++)
        if (!(cut->cut >> link_towards(face / 2, face % 2) & 1))
            return false;
    return true;
}
