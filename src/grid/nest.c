#include "grid/nest.h"

#include <math.h>

Nest nest_of_tunnel(const Grid *finest, int levels, int dimensions)
{
    Nest nest = {.count = 1};
    for (int level = 0; level < levels; level++) {
        Grid *grid = &nest.grids[level];
        *grid = *finest;
        grid->cell = ldexp(finest->cell, level);
        for (int axis = 0; axis < dimensions; axis++)
            grid->cells[axis] >>= level;
        if (dimensions == 2)
            grid->origin.v[2] = -grid->cell / 2;
    }
    nest.zones[0] = (Zone){levels - 1, -1, box_of_size(nest.grids[levels - 1].cells)};
    return nest;
}

bool nest_has_interface(const Nest *nest, int zone, int axis, int side)
{
    const Box cells = nest->zones[zone].cells;
    return side ? cells.hi[axis] < nest_grid(nest, zone)->cells[axis] : cells.lo[axis] > 0;
}

static Box moved_out(const Nest *nest, int zone, Box box, int layers)
{
    for (int axis = 0; axis < 3; axis++) {
        box.lo[axis] -= nest_has_interface(nest, zone, axis, 0) ? layers : 0;
        box.hi[axis] += nest_has_interface(nest, zone, axis, 1) ? layers : 0;
    }
    return box;
}

Box nest_stepped(const Nest *nest, int zone)
{
    return moved_out(nest, zone, nest->zones[zone].cells, NEST_BUFFER);
}

Box nest_unprolonged(const Nest *nest, int zone)
{
    return moved_out(nest, zone, nest->zones[zone].cells, NEST_BUFFER - NEST_PROLONGED);
}

Box nest_covered(const Nest *nest, int zone, int layers)
{
    return moved_out(nest, zone, box_halved(nest->zones[zone].cells), -layers);
}

bool nest_owns(const Nest *nest, int zone, const int64_t cell[3])
{
    for (int child = zone; nest_next_child(nest, zone, &child);)
        if (box_contains(nest_covered(nest, child, 0), cell))
            return false;
    return box_contains(nest->zones[zone].cells, cell);
}

int64_t nest_owned_cells(const Nest *nest, int zone)
{
    int64_t cells = box_cells(nest->zones[zone].cells);
    for (int child = zone; nest_next_child(nest, zone, &child);)
        cells -= box_cells(nest_covered(nest, child, 0));
    return cells;
}

int64_t nest_cells(const Nest *nest)
{
    int64_t cells = 0;
    for (int zone = 0; zone < nest->count; zone++)
        cells += nest_owned_cells(nest, zone);
    return cells;
}

double nest_updates(const Nest *nest)
{
    double updates = 0;
    for (int zone = 0; zone < nest->count; zone++)
        updates += (double)nest_owned_cells(nest, zone) * nest_substeps(nest, zone);
    return updates;
}

int nest_zone_at(const Nest *nest, Vec3 point)
{
    for (int zone = nest->count - 1; zone > 0; zone--) {
        const Grid *grid = nest_grid(nest, zone);
        int64_t cell[3];
        for (int axis = 0; axis < 3; axis++) {
            const double place = (point.v[axis] - grid->origin.v[axis]) / grid->cell;
            cell[axis] = (int64_t)fmin(fmax(place, 0), (double)(grid->cells[axis] - 1));
        }
        if (box_contains(nest->zones[zone].cells, cell))
            return zone;
    }
    return 0;
}

static Box whole_level(const Nest *nest, int level)
{
    return box_of_size(nest->grids[level].cells);
}

int64_t nest_number(const Nest *nest, int level, const int64_t cell[3])
{
    int64_t number = box_offset(whole_level(nest, level), cell);
    for (int finer = 0; finer < level; finer++)
        number += box_cells(whole_level(nest, finer));
    return number;
}

int nest_cell_of_number(const Nest *nest, int64_t number, int64_t cell[3])
{
    int level = 0;
    for (; level < nest->zones[0].level && number >= box_cells(whole_level(nest, level)); level++)
        number -= box_cells(whole_level(nest, level));
    box_cell_at(whole_level(nest, level), number, cell);
    return level;
}
