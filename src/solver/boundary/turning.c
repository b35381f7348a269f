#include "solver/boundary/turning.h"

#include <stdlib.h>

#include "base/memory.h"
#include "solver/block/number.h"
#include "solver/boundary/step_table.h"
#include "solver/boundary/walls.h"
#include "wall_model/wall_model.h"

/* Some voxels hold no cell and some hold two, so a vector's work item takes this many for each lane. A GPU's
 * threads take one each: with four they diverge, and are over twice as slow. */
enum { VOXELS_PER_LANE = 4 };
enum { RING_STEPS = 2 * LOAD_MAX_STEPS };

typedef struct {
    const Block *block;
    Box cells, bricks;
    SweptBrick *swept;
} SweptSurvey;

static Status survey_brick(void *context, int64_t index, Error *error)
{
    (void)error;
    const SweptSurvey *survey = context;
    const Block *block = survey->block;
    SweptBrick *swept = &survey->swept[index];
    Box brick;
    box_cell_at(survey->bricks, index, brick.lo);
    for (int k = 0; k < 3; k++) {
        brick.lo[k] *= BRICK_SIDE;
        brick.hi[k] = brick.lo[k] + BRICK_SIDE;
    }
    swept->first = block_neighbourhood(block, brick.lo).index;
    const int64_t owned = region_cells_within(&block->cells.own, brick);
    for (int place = 0; place < box_cells(brick) && owned > 0; place++) {
        int64_t cell[3];
        box_cell_at(brick, place, cell);
        if (!box_contains(survey->cells, cell) ||
            (owned < box_cells(brick) && !region_contains(&block->cells.own, cell)))
            continue;
        const int64_t stored = block_index(block, cell);
        if (!block_is_fluid(block, stored))
            continue;
        swept->own[block_part_of(block, cell, stored)] |= UINT64_C(1) << place;
        swept->is_free |= (uint64_t)!voxel_set_find_cut(&block->cells.voxels, cell) << place;
    }
    return STATUS_OK;
}

static Status map_swept_cells(TurningBody *body, const Block *block, Error *error)
{
    SweptSurvey survey = {
        block, box_intersection(level_set_swept_cells(block->scene, body->body), block->box), .swept = NULL};
    if (box_cells(survey.cells) == 0)
        return STATUS_OK;
    for (int k = 0; k < 3; k++) {
        const int64_t reach = k < 2 || !block->is_2d;
        survey.bricks.lo[k] = (survey.cells.lo[k] - reach) >> BRICK_SHIFT;
        survey.bricks.hi[k] = size_divide_up(survey.cells.hi[k] + reach, BRICK_SIDE);
        body->args.first_brick[k] = (int32_t)survey.bricks.lo[k];
        body->args.swept_bricks[k] = (int32_t)box_length(survey.bricks, k);
    }
    const int64_t count = box_cells(survey.bricks);
    TRY(ALLOCATE(survey.swept, count, error));
    Status status = parallel_for(count, true, survey_brick, &survey, error);
    for (int64_t i = 0; i < count * PART_COUNT; i++)
        body->has_cells[i % PART_COUNT] |= survey.swept[i / PART_COUNT].own[i % PART_COUNT] != 0;
    if (status == STATUS_OK)
        status = device_allocate(block->device, count * (int64_t)sizeof(SweptBrick), survey.swept,
                                 &body->swept, error);
    free(survey.swept);
    return status;
}

static int longest_batch(const Block *block)
{
    return (int)size_max(STEP_BATCH, nest_finest_substeps(&block->spec->nest));
}

static Status upload(TurningBody *body, const Block *block, Error *error)
{
    Device *device = block->device;
    const LevelSet *set = &body->set;
    const int64_t poses = longest_batch(block) + 1;
    TRY(device_allocate(device, set->voxel_count * (int64_t)sizeof *set->voxels, set->voxels, &body->voxels,
                        error));
    TRY(device_allocate(device, set->brick_count * (int64_t)sizeof *set->bricks, set->bricks, &body->bricks,
                        error));
    TRY(device_allocate(device, set->node_count * (int64_t)sizeof *set->nodes, set->nodes, &body->nodes,
                        error));
    TRY(device_allocate(device, set->wall_voxels * (int64_t)sizeof(VoxelSums), NULL, &body->sums, error));
    TRY(device_allocate(device, poses * (int64_t)sizeof(Pose), NULL, &body->poses, error));
    return device_allocate_staging(device, (RING_STEPS + poses) * (int64_t)sizeof(Pose), &body->ring, error);
}

static int64_t work_items(const TurningBody *body)
{
    return size_divide_up(body->args.count, body->args.run);
}

/* Each work item has a load, which is listed as its body. */
static Status add_body(TurningBody *body, const Block *block, ItemList *loads, Error *error)
{
    const Case *spec = block->spec;
    const int surface = SURFACE_FIRST_BODY + body->body, law = wall_model_turning_law(spec, body->body);
    const int lanes = device_traits(block->device)->lanes;
    TRY(level_set_create(block->scene, body->body, &body->set, error));
    body->args = (TurningArgs){
        .layout = block->layout,
        .numbering = block->numbering,
        .fluid = block->fluid,
        .surface = walls_describe_surface(block, (SurfaceEntry){.surface = surface}),
        .shape = body->set.shape,
        .viscosity = number_from(block->lattice.viscosity, block->precision),
        .roughness = number_from(wall_frames_roughness(spec, surface, 0), block->precision),
        .law = law,
        .count = (int32_t)body->set.voxel_count,
        .run = lanes > 1 ? VOXELS_PER_LANE * lanes : 1,
        .first_load = loads->count,
    };
    const int32_t load = body->body;
    for (int64_t i = 0; i < work_items(body); i++)
        TRY(LIST_ADD(loads, load, error));
    TRY(map_swept_cells(body, block, error));
    return upload(body, block, error);
}

static Status add_bodies(Turning *turning, const Block *block, ItemList *loads, Error *error)
{
    TRY(ALLOCATE(turning->bodies, block->spec->body_count, error));
    for (int i = 0; i < block->spec->body_count; i++) {
        if (!case_body_turns(block->spec, i))
            continue;
        TurningBody *body = &turning->bodies[turning->count++];
        body->body = i;
        TRY(add_body(body, block, loads, error));
        turning->wall_voxels += body->set.wall_voxels;
    }
    turning_fill_poses(turning, block, 1, longest_batch(block));
    TRY(loads_create_listed(&turning->loads, block, loads->items, loads->count, block->spec->body_count,
                            error));
    return device_finish(block->device, error);
}

Status turning_create(Turning *turning, const Block *block, Error *error)
{
    if (block->level > 0 || !case_has_turning_body(block->spec))
        return STATUS_OK;
    ItemList loads = {0};
    turning->device = block->device;
    const Status status = add_bodies(turning, block, &loads, error);
    item_list_free(&loads, block->device);
    return status;
}

void turning_free(Turning *turning, const Block *block)
{
    for (int i = 0; i < turning->count; i++) {
        TurningBody *body = &turning->bodies[i];
        Buffer *buffers[] = {&body->voxels, &body->bricks, &body->nodes,
                             &body->swept,  &body->poses,  &body->sums};
        for (int k = 0; k < COUNT_OF(buffers); k++)
            device_release(block->device, buffers[k]);
        device_release_staging(block->device, &body->ring);
        level_set_free(&body->set);
    }
    free(turning->bodies);
    loads_free(&turning->loads, block);
}

/* A step also needs the next one's pose, to find the cells that will be uncovered. */
void turning_fill_poses(const Turning *turning, const Block *block, int64_t first_step, int count)
{
    for (int i = 0; i < turning->count; i++) {
        const TurningBody *body = &turning->bodies[i];
        Pose *poses = (Pose *)body->ring.data + first_step % LOAD_MAX_STEPS * (RING_STEPS / LOAD_MAX_STEPS);
        for (int step = 0; step <= count; step++)
            poses[step] = level_set_pose(
                &body->set, level_set_angle(block->scene, body->body, &block->lattice, first_step + step));
        device_upload(block->device, QUEUE_COMPUTE, body->poses, poses, (count + 1) * (int64_t)sizeof(Pose));
    }
}

void turning_launch(const Turning *turning, const Block *block, BlockPart part, Buffer step_table, int slot)
{
    for (int i = 0; i < turning->count; i++) {
        const TurningBody *body = &turning->bodies[i];
        TurningArgs args = body->args;
        args.part = (int32_t)part;
        args.slot = slot;
        device_launch(block->device, KERNEL_TURNING_WALLS, body->has_cells[part] ? work_items(body) : 0,
                      &args,
                      (Buffer[]){STATE_BUFFERS(block->current), STATE_BUFFERS(block->next), body->voxels,
                                 body->bricks, body->nodes, body->swept, body->poses, block->wind,
                                 turning->loads.sums, body->sums, step_table});
    }
}

Status turning_read_sums(const Turning *turning, VoxelSums *sums, Error *error)
{
    for (int i = 0; i < turning->count; sums += turning->bodies[i++].set.wall_voxels)
        device_download(turning->device, QUEUE_COMPUTE, sums, turning->bodies[i].sums,
                        turning->bodies[i].set.wall_voxels * (int64_t)sizeof *sums);
    return device_finish(turning->device, error);
}

Status turning_write_sums(const Turning *turning, const VoxelSums *sums, Error *error)
{
    for (int i = 0; i < turning->count; sums += turning->bodies[i++].set.wall_voxels)
        device_upload(turning->device, QUEUE_COMPUTE, turning->bodies[i].sums, sums,
                      turning->bodies[i].set.wall_voxels * (int64_t)sizeof *sums);
    return device_finish(turning->device, error);
}
