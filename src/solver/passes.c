#include "solver/passes.h"

#include "solver/subdomain.h"
#include "wall_model/wall_model.h"

/* The bulk step. The hierarchy plans its launches, since all subdomains share one tiling. */

static void free_bulk(Subdomain *subdomain)
{
    bulk_free(&subdomain->bulk, &subdomain->block);
}

static void launch_bulk(Subdomain *subdomain, BlockPart part, int slot)
{
    bulk_launch(&subdomain->bulk, &subdomain->block, part, subdomain->step_table.table, slot);
}

static double bulk_work(const ZoneCounts *counts)
{
    /* Only tiles without any fluid are left out: about this share of the solids, less a margin inside bodies'
     * walls. */
    const double idle_share = 0.8, margin_cells = 3;
    const double idle = fmax(idle_share * counts->solid_cells - margin_cells * counts->body_cells, 0);
    return counts->indices - (counts->skips_solid_tiles ? idle : 0);
}

/* The wall model's mixing, in the cells above a wall. */

static Status create_near_wall(Subdomain *subdomain, const PassSetup *setup, Error *error)
{
    return near_wall_create(&subdomain->near_wall, &subdomain->block, setup->scene, &subdomain->voxels,
                            error);
}

static void free_near_wall(Subdomain *subdomain)
{
    near_wall_free(&subdomain->near_wall, &subdomain->block);
}

static void launch_near_wall(Subdomain *subdomain, BlockPart part, int slot)
{
    near_wall_launch(&subdomain->near_wall, &subdomain->walls, &subdomain->block, part,
                     subdomain->step_table.table, slot);
}

static double near_wall_work(const ZoneCounts *counts)
{
    return counts->near_wall_cells;
}

static PassMemory near_wall_memory(const Case *spec, const ZoneCounts *counts)
{
    (void)spec;
    const double list = counts->near_wall_cells * sizeof(NearWallCell);
    return (PassMemory){list, 0, list + counts->near_wall_cells * sizeof(WallBandCell), list};
}

/* Bounce-back at walls, and the forces on bodies. */

static Status create_walls(Subdomain *subdomain, const PassSetup *setup, Error *error)
{
    return walls_create(&subdomain->walls, &subdomain->block, setup->scene, &subdomain->voxels,
                        setup->is_sealed, error);
}

static void free_walls(Subdomain *subdomain)
{
    walls_free(&subdomain->walls, &subdomain->block);
}

static void launch_walls(Subdomain *subdomain, BlockPart part, int slot)
{
    walls_launch(&subdomain->walls, &subdomain->block, part, subdomain->step_table.table, slot);
}

static double walls_work(const ZoneCounts *counts)
{
    /* The tunnel's walls lie in whole rows, and take no loads. A cell takes its link groups in turn. */
    const double face_cell = 0.7, extra_link_group = 0.7;
    return counts->body_cells + face_cell * (counts->wall_cells - counts->body_cells) +
           extra_link_group * counts->extra_link_groups;
}

static PassMemory walls_memory(const Case *spec, const ZoneCounts *counts)
{
    const WallModelBytes model = wall_model_bytes(spec, counts->wall_cells, counts->link_groups);
    const double cells = counts->wall_cells * sizeof(WallCell),
                 link_groups = counts->link_groups * sizeof(LinkGroup);
    const double lists = cells + link_groups + model.device;
    return (PassMemory){lists + counts->body_link_groups * (sizeof(Load) + sizeof(LinkGroupSums)),
                        counts->wall_cells * sizeof(CutCell), lists + model.passing,
                        fmax(cells, link_groups)};
}

/* The tunnel's faces. */

static Status create_faces(Subdomain *subdomain, const PassSetup *setup, Error *error)
{
    (void)setup;
    return faces_create(&subdomain->faces, &subdomain->block, error);
}

static void free_faces(Subdomain *subdomain)
{
    faces_free(&subdomain->faces, &subdomain->block);
}

static void launch_faces(Subdomain *subdomain, BlockPart part, int slot)
{
    (void)part;
    faces_fill(&subdomain->faces, &subdomain->block, subdomain->step_table.table, slot);
}

static double faces_work(const ZoneCounts *counts)
{
    return counts->ghost_cells;
}

/* Prolongation and restriction. The hierarchy builds them, since they join two levels. */

static void free_transfers(Subdomain *subdomain)
{
    transfer_free(&subdomain->prolongation);
    transfer_free(&subdomain->restriction);
    transfer_free(&subdomain->average);
}

static void launch_transfers(Subdomain *subdomain, BlockPart part, int slot)
{
    (void)part;
    transfer_complete(&subdomain->prolongation, (TransferInput){subdomain->prolongation.source->next,
                                                                subdomain->step_table.table, slot});
    transfer_complete(&subdomain->restriction,
                      (TransferInput){subdomain->block.next, subdomain->step_table.table, slot});
}

static double transfers_work(const ZoneCounts *counts)
{
    return counts->interface_cells / 2; /* at every other step, in two launches */
}

const Pass passes[PASS_COUNT] = {
    [PASS_BULK] = {"bulk", STAGE_UPDATE, NULL, free_bulk, launch_bulk, bulk_work, NULL},
    [PASS_NEAR_WALL] = {"layer", STAGE_UPDATE, create_near_wall, free_near_wall, launch_near_wall,
                        near_wall_work, near_wall_memory},
    [PASS_WALLS] = {"walls", STAGE_UPDATE, create_walls, free_walls, launch_walls, walls_work, walls_memory},
    [PASS_FACES] = {"faces", STAGE_GHOSTS, create_faces, free_faces, launch_faces, faces_work, NULL},
    [PASS_TRANSFERS] = {"interfaces", STAGE_BETWEEN, NULL, free_transfers, launch_transfers, transfers_work,
                        NULL},
};
