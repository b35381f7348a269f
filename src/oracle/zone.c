#include "oracle/zone.h"

#include <stdlib.h>

#include "base/memory.h"
#include "kernels/abi.h"
#include "oracle/bounce.h"
#include "oracle/ghosts.h"
#include "oracle/initial.h"
#include "oracle/sealed.h"
#include "oracle/turbulence.h"

static Box padded_box(const Nest *nest, int index)
{
    Box box = nest_stepped(nest, index);
    for (int axis = 0; axis < 3; axis++) {
        box.lo[axis]--;
        box.hi[axis]++;
    }
    return box;
}

int64_t oracle_zone_bytes(const Nest *nest, int index)
{
    return size_product(box_cells(padded_box(nest, index)), 2 * sizeof(Populations));
}

Status oracle_zone_create(const Case *spec, const Lattice *coarsest, const Scene *scene, int index,
                          OracleZone *zone, Error *error)
{
    const Nest *nest = &spec->nest;
    *zone = (OracleZone){
        .spec = spec,
        .scene = scene,
        .index = index,
        .level = nest->zones[index].level,
        .grid = nest_grid(nest, index),
        .lattice = lattice_refined(coarsest, nest_substeps(nest, index)),
        .padded = padded_box(nest, index),
    };
    TRY(voxels_create(scene, zone->level, nest_stepped(nest, index), &zone->voxels, error));
    if (zone->level == 0)
        TRY(sealed_cells(zone->grid, &zone->voxels, &zone->is_sealed, error));
    if (spec->model.walls == WALLS_MODELLED) {
        TRY(wall_frames_find(scene, zone->level, &zone->voxels, &zone->frames, error));
        TRY(wall_band_find(scene, zone->level, &zone->voxels, (double)NEAR_WALL_DEPTH, &zone->band, error));
    }
    TRY(ALLOCATE(zone->now, box_cells(zone->padded), error));
    TRY(ALLOCATE(zone->next, box_cells(zone->padded), error));
    for (int64_t i = 0; i < box_cells(zone->voxels.box); i++) {
        int64_t cell[3];
        box_cell_at(zone->voxels.box, i, cell);
        const Cumulants state = initial_cell(spec, zone->level, &zone->lattice, cell);
        *oracle_zone_next(zone, cell) = populations_from_cumulants(&state);
    }
    return STATUS_OK;
}

void oracle_zone_free(OracleZone *zone)
{
    voxels_free(&zone->voxels);
    wall_frames_free(&zone->frames);
    free(zone->band.cells);
    free(zone->is_sealed);
    free(zone->now);
    free(zone->next);
}

void oracle_zone_begin_step(OracleZone *zone, OracleImpulse *impulses)
{
    const Voxels *voxels = &zone->voxels;
    int64_t upstream[LINK_COUNT], cuts = 0, mixed = 0;
    for (int link = 0; link < LINK_COUNT; link++) {
        const int64_t origin[3] = {0},
                      from[3] = {-link_step(link, 0), -link_step(link, 1), -link_step(link, 2)};
        upstream[link] = box_offset(zone->padded, from) - box_offset(zone->padded, origin);
    }
    zone->step++;
    for (int64_t i = 0; i < box_cells(voxels->box); i++) {
        if (voxels->solid[i])
            continue;
        int64_t cell[3];
        box_cell_at(voxels->box, i, cell);
        const int64_t here = box_offset(zone->padded, cell);
        Populations arrived;
        for (int link = 0; link < LINK_COUNT; link++)
            arrived.f[link] = zone->now[here + upstream[link]].f[link];
        Lattice lattice = zone->lattice;
        if (cuts < voxels->cut_count && box_offset(voxels->box, voxels->cut_cells[cuts].cell) == i)
            lattice.viscosity = oracle_bounce_back(zone, cuts++, &arrived, impulses);
        Cumulants state = populations_collide(&arrived, &lattice);
        if (mixed < zone->band.count && box_offset(voxels->box, zone->band.cells[mixed].cell) == i) {
            const WallBandCell *near = &zone->band.cells[mixed++];
            const Vec3 from_wall = vec3_of_floats(near->from_wall);
            oracle_mix(&lattice, from_wall,
                       oracle_surface_velocity(zone, near->surface, cell, vec3_scale(from_wall, -1), false),
                       &state);
        }
        zone->next[here] = populations_from_cumulants(&state);
    }
}

void oracle_zone_end_step(OracleZone *zone)
{
    oracle_fill_ghosts(zone);
    Populations *finished = zone->next;
    zone->next = zone->now;
    zone->now = finished;
}
