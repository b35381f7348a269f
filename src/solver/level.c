#include "solver/level.h"

#include <stdlib.h>

#include "solver/cell_format.h"
#include "solver/moments.h"
#include "solver/numbers.h"
#include "solver/pockets.h"
#include "solver/start.h"

void level_swap(Level *level)
{
    Block *block = &level->block;
    const State finished = block->next;
    block->next = block->current;
    block->current = finished;
}

Status level_find_voxels(const Scene *scene, const Nest *nest, int zone, Box box, Voxels *voxels,
                         Error *error)
{
    TRY(voxels_create(scene, nest->zones[zone].level, box, voxels, error));
    for (int child = zone; nest_next_child(nest, zone, &child);)
        voxels_fill(voxels, nest_hidden(nest, child));
    return STATUS_OK;
}

static Status create_all_but_walls(Level *level, const Scene *scene, bool mpi_reads_device, Error *error)
{
    Block *block = &level->block;
    TRY(block_create(block, error));
    TRY(level_find_voxels(scene, &block->spec->nest, block->zone, block->box, &level->voxels, error));
    TRY(cues_create(&level->cues, block, error));
    TRY(faces_create(&level->faces, block, error));
    TRY(halo_create(&level->halo, block, mpi_reads_device, error));
    TRY(surveyor_create(&level->surveyor, block, level->voxels.solid, error));
    TRY(porter_create(&level->porter, block, error));
    return start_flow_in(block, error);
}

Status level_create(Level *level, const Scene *scene, bool mpi_reads_device, Error *error)
{
    const Block *block = &level->block;
    TRY(comm_agree(block->comm, create_all_but_walls(level, scene, mpi_reads_device, error), error));
    bool *is_sealed = NULL;
    Status status = pockets_find(block, &level->voxels, &is_sealed, error);
    if (status == STATUS_OK)
        status = walls_create(&level->walls, block, scene, &level->voxels, is_sealed, error);
    if (status == STATUS_OK)
        status = layer_create(&level->layer, block, scene, &level->voxels, error);
    free(is_sealed);
    return comm_agree(block->comm, status, error);
}

void level_free(Level *level)
{
    Block *block = &level->block;
    bulk_free(&level->bulk, block);
    cues_free(&level->cues, block);
    porter_free(&level->porter, block);
    surveyor_free(&level->surveyor, block);
    halo_free(&level->halo, block);
    faces_free(&level->faces, block);
    layer_free(&level->layer, block);
    walls_free(&level->walls, block);
    voxels_free(&level->voxels);
    block_free(block);
}

void level_finish(Level *level, int cue)
{
    faces_fill(&level->faces, &level->block, level->cues.table, cue);
    level_swap(level);
}

void level_begin(Level *level)
{
    cues_give(&level->cues, &level->block, 0, 1);
    halo_pack(&level->halo, &level->block);
    halo_send(&level->halo, &level->block);
    halo_receive(&level->halo, &level->block);
    level_finish(level, 0);
}

static void update(Level *level, Part part, int cue)
{
    bulk_launch(&level->bulk, &level->block, part, level->cues.table, cue);
    layer_launch(&level->layer, &level->walls, &level->block, part, level->cues.table, cue);
    walls_launch(&level->walls, &level->block, part, level->cues.table, cue);
}

void level_update(Level *level, int cue)
{
    /* The interior hides the messages. A GPU needs it queued before the host waits for the packed halo;
     * a CPU would finish it there and then, so it sends first. */
    const bool sends_first = device_traits(level->block.device)->is_synchronous;
    update(level, PART_SHELL, cue);
    halo_pack(&level->halo, &level->block);
    if (sends_first)
        halo_send(&level->halo, &level->block);
    update(level, PART_INTERIOR, cue);
    if (!sends_first)
        halo_send(&level->halo, &level->block);
    halo_receive(&level->halo, &level->block);
}

void level_shift_density(Level *level, double shift)
{
    const Block *block = &level->block;
    const double unit = cell_format_of(block->spec).density_unit;
    const ShiftArgs args = {
        .count = block->layout.count,
        .shift = number_from(shift, block->precision),
        .codes = unit > 0 ? (int32_t)lrint(shift / unit) : 0,
        .run = device_traits(block->device)->run,
    };
    device_launch(block->device, KERNEL_SHIFT, size_divide_up(args.count, args.run), &args,
                  &block->current.flow);
}

void level_register(Level *level, Registry *registry)
{
    registry_add(registry, moments_array(level));
    for (int face = 0; face < 6; face++)
        if (faces_keep_inflow(&level->block, face / 2, face % 2))
            registry_add(registry, inflow_array(level, face / 2, face % 2));
}
