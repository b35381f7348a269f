#include "partition/partition.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "partition/curve.h"
#include "wall_model/wall_model.h"

/* A level is counted in pieces: enough for each rank that its cost comes out even, and to keep threads busy.
 */
enum { PIECES_PER_RANK = 64, FEWEST_PIECES = 1024 };

/* Thinner slices of a box would be slower to survey. */
enum { SLICE_UNIT = 32 };

/* The ranks of the communicator take the pieces in turn. */
typedef struct {
    const Comm *comm;
    int turn, turns;
    const Partition *partition;
    Census census;
    Segments segments; /* the pieces of a refined grid; a uniform one has slices of each rank's box */
    Region parents;    /* for the census */
    int64_t count;
    Tally *own;      /* of each piece that this process counts */
    int64_t *sums;   /* of the costs before each piece */
    int64_t *starts; /* each rank's first piece */
} Pieces;

static void free_pieces(Pieces *pieces)
{
    free(pieces->segments.firsts);
    region_free(&pieces->parents);
    free(pieces->own);
    free(pieces->sums);
    free(pieces->starts);
}

static Status agree(const Comm *comm, Status status, Error *error)
{
    return comm ? comm_agree(comm, status, error) : status;
}

static void sum_over_ranks(const Comm *comm, void *int64_values, int64_t bytes)
{
    if (comm) {
        comm_total(comm, int64_values, bytes / (int64_t)sizeof(int64_t));
        comm_broadcast(comm, int64_values, bytes);
    }
}

static Box piece_box(const Pieces *pieces, int64_t index)
{
    if (pieces->segments.firsts)
        return curve_segment_cells(&pieces->segments, index);
    const int64_t slices = pieces->count / pieces->partition->ranks;
    Box box = split_box(&pieces->partition->split, (int)(index / slices));
    const int axis = box_length(box, 2) >= box_length(box, 1) ? 2 : 1;
    const int64_t length = box_length(box, axis),
                  thickness = size_round_up(size_divide_up(length, slices), SLICE_UNIT);
    box.lo[axis] += index % slices * thickness;
    box.hi[axis] = size_min(box.hi[axis], box.lo[axis] + thickness);
    return box;
}

static Status count_piece(void *context, int64_t own, Error *error)
{
    const Pieces *pieces = context;
    const int64_t piece = own * pieces->turns + pieces->turn;
    TRY(tally_box(&pieces->census, piece_box(pieces, piece), &pieces->own[own], error));
    pieces->sums[piece + 1] = pieces->own[own].cost;
    return STATUS_OK;
}

static Status count_pieces(Pieces *pieces, Error *error)
{
    TRY(ALLOCATE(pieces->own, pieces->count / pieces->turns + 1, error));
    TRY(ALLOCATE(pieces->sums, pieces->count + 1, error));
    TRY(ALLOCATE(pieces->starts, pieces->partition->ranks + 1, error));
    return parallel_for((pieces->count - pieces->turn + pieces->turns - 1) / pieces->turns,
                        pieces->census.scene && pieces->census.spec->body_count > 0, count_piece, pieces,
                        error);
}

static void tally_ranks(const Pieces *pieces, Tally *tallies)
{
    int rank = 0;
    for (int64_t i = pieces->turn; i < pieces->count; i += pieces->turns) {
        while (pieces->starts[rank + 1] <= i)
            rank++;
        tally_add(&tallies[rank], &pieces->own[i / pieces->turns], 1);
    }
    sum_over_ranks(pieces->comm, tallies, pieces->partition->ranks * (int64_t)sizeof *tallies);
}

static Status split_box_grid(Partition *partition, SplitRequest wishes, Pieces *pieces, Error *error)
{
    const Grid *grid = &partition->nest->grids[0];
    Split *split = &partition->split;
    for (int axis = 0; axis < 3; axis++) {
        split->cells[axis] = grid->cells[axis];
        split->is_periodic[axis] = grid->faces[axis][0] == FACE_PERIODIC;
        split->loops_back[axis] = wishes.loops_back[axis];
        split->parts[axis] = wishes.parts[axis];
    }
    if (!wishes.parts[0])
        split_choose(split, partition->ranks);
    const int64_t slices = size_divide_up(FEWEST_PIECES, partition->ranks);
    pieces->count = slices * partition->ranks;
    TRY(agree(pieces->comm, count_pieces(pieces, error), error));
    for (int rank = 0; rank <= partition->ranks; rank++)
        pieces->starts[rank] = rank * slices;
    tally_ranks(pieces, partition->tallies[0]);
    return STATUS_OK;
}

/* `sums` has each piece's cost, one place on. */
static void cut_pieces(Pieces *pieces, Brick *cuts)
{
    const int ranks = pieces->partition->ranks;
    for (int64_t i = 0; i < pieces->count; i++)
        pieces->sums[i + 1] += pieces->sums[i];
    curve_cut(pieces->sums, pieces->count, ranks, pieces->starts);
    for (int rank = 1; rank <= ranks; rank++)
        cuts[rank] =
            pieces->starts[rank] < pieces->count ? pieces->segments.firsts[pieces->starts[rank]] : curve_end;
}

static Status find_segments(const Region *bricks, Pieces *pieces, Error *error)
{
    const int64_t wanted = size_max(FEWEST_PIECES, (int64_t)PIECES_PER_RANK * pieces->partition->ranks);
    TRY(curve_segments(bricks, wanted, &pieces->segments, error));
    pieces->count = pieces->segments.count;
    return STATUS_OK;
}

static Status share_active(Partition *partition, int level, Pieces *pieces, Error *error)
{
    const Nest *nest = partition->nest;
    Status status = find_segments(&partition->active_bricks[level], pieces, error);
    if (status == STATUS_OK && level > 0)
        status = nest_parents(nest, &nest->regions[level - 1].prolonged, &pieces->parents, error);
    if (status == STATUS_OK)
        status = count_pieces(pieces, error);
    TRY(agree(pieces->comm, status, error));
    sum_over_ranks(pieces->comm, pieces->sums, (pieces->count + 1) * (int64_t)sizeof *pieces->sums);
    cut_pieces(pieces, partition->cuts[level]);
    tally_ranks(pieces, partition->tallies[level]);
    return STATUS_OK;
}

/* Every rank does all of this, which needs no survey. */
static Status share_hidden(Partition *partition, int level, Region *bricks, Pieces *pieces, Error *error)
{
    const Nest *nest = partition->nest;
    TRY(region_coarsen(nest_hidden(nest, level), BRICK_FACTORS(nest_is_2d(nest)), bricks, error));
    TRY(region_combine(bricks, REGION_DIFFERENCE, &partition->active_bricks[level], bricks, error));
    TRY(find_segments(bricks, pieces, error));
    TRY(ALLOCATE(pieces->sums, pieces->count + 1, error));
    TRY(ALLOCATE(pieces->starts, partition->ranks + 1, error));
    for (int64_t i = 0; i < pieces->count; i++)
        pieces->sums[i + 1] = region_cells_within(bricks, bricks_of_cells(piece_box(pieces, i)));
    cut_pieces(pieces, partition->hidden_cuts[level]);
    for (int rank = 0; rank < partition->ranks; rank++)
        partition->tallies[level][rank].hidden_bricks =
            pieces->sums[pieces->starts[rank + 1]] - pieces->sums[pieces->starts[rank]];
    return STATUS_OK;
}

static Status share_level(Partition *partition, int level, SplitRequest wishes, Pieces blank, Error *error)
{
    const Case *spec = blank.census.spec;
    blank.census.level = level;
    if (wall_model_is_used(spec))
        blank.census.band_depths = wall_model_band_depths(spec, blank.census.scene, level);
    blank.census.bricks = &partition->active_bricks[level];
    Pieces active = blank, hidden = blank;
    active.census.parents = &active.parents;
    Region hidden_bricks = {0};
    Status status = partition->nest->levels == 1 ? split_box_grid(partition, wishes, &active, error)
                                                 : share_active(partition, level, &active, error);
    if (status == STATUS_OK && partition->nest->levels > 1)
        status = agree(blank.comm, share_hidden(partition, level, &hidden_bricks, &hidden, error), error);
    region_free(&hidden_bricks);
    free_pieces(&active);
    free_pieces(&hidden);
    return status;
}

static Status allocate_levels(Partition *partition, Error *error)
{
    const Nest *nest = partition->nest;
    for (int level = 0; level < nest->levels; level++) {
        TRY(ALLOCATE(partition->tallies[level], partition->ranks, error));
        if (nest->levels == 1)
            break;
        TRY(ALLOCATE(partition->cuts[level], partition->ranks + 1, error));
        TRY(ALLOCATE(partition->hidden_cuts[level], partition->ranks + 1, error));
        TRY(region_coarsen(&nest->regions[level].active, BRICK_FACTORS(nest_is_2d(nest)),
                           &partition->active_bricks[level], error));
    }
    return STATUS_OK;
}

Status partition_create(Partition *partition, const Comm *comm, const Case *spec, const Scene *scene,
                        int ranks, SplitRequest wishes, Error *error)
{
    const Census census = {spec, scene, wishes.is_for_gpu,
                           .stratum = tally_stratum(spec, scene, wishes.most_surveyed)};
    partition_free(partition);
    *partition = (Partition){&spec->nest, ranks, .is_estimate = census.stratum > 0};
    memcpy(partition->loops_back, wishes.loops_back, sizeof partition->loops_back);
    TRY(agree(comm, allocate_levels(partition, error), error));
    const Pieces blank = {comm, comm ? comm->rank : 0, comm ? comm->size : 1, partition, .census = census};
    for (int level = 0; level < spec->nest.levels; level++)
        TRY(share_level(partition, level, wishes, blank, error));
    return STATUS_OK;
}

void partition_free(Partition *partition)
{
    for (int level = 0; level < NEST_MAX_LEVELS; level++) {
        free(partition->cuts[level]);
        free(partition->hidden_cuts[level]);
        free(partition->tallies[level]);
        region_free(&partition->active_bricks[level]);
    }
    *partition = (Partition){0};
}

int partition_owner(const Partition *partition, int level, const int64_t cell[3])
{
    if (partition->ranks == 1)
        return 0;
    if (partition->nest->levels == 1)
        return split_rank_at(&partition->split, cell);
    const Brick brick = brick_of_cell(cell);
    const bool is_active = level == 0 || region_contains(&partition->active_bricks[level],
                                                         (int64_t[]){brick.at[0], brick.at[1], brick.at[2]});
    return curve_run_of((is_active ? partition->cuts : partition->hidden_cuts)[level], partition->ranks,
                        brick);
}

/* Hidden cells go with the active cells of their brick, if it has any. */
static Status add_hidden(const Partition *partition, int level, int rank, Region scratch[3], Region *cells,
                         Error *error)
{
    const Nest *nest = partition->nest;
    const Brick *cuts = partition->cuts[level], *hidden_cuts = partition->hidden_cuts[level];
    Region *active = &scratch[0], *beside = &scratch[1], *apart = &scratch[2];
    TRY(region_refine(&partition->active_bricks[level], BRICK_FACTORS(nest_is_2d(nest)), active, error));
    TRY(curve_clip(nest_hidden(nest, level), cuts[rank], cuts[rank + 1], beside, error));
    TRY(region_combine(beside, REGION_INTERSECTION, active, beside, error));
    TRY(curve_clip(nest_hidden(nest, level), hidden_cuts[rank], hidden_cuts[rank + 1], apart, error));
    TRY(region_combine(apart, REGION_DIFFERENCE, active, apart, error));
    TRY(region_combine(cells, REGION_UNION, beside, cells, error));
    return region_combine(cells, REGION_UNION, apart, cells, error);
}

Status partition_cells(const Partition *partition, int level, int rank, bool has_hidden, Region *cells,
                       Error *error)
{
    if (partition->nest->levels == 1) {
        const Box box = split_box(&partition->split, rank);
        return region_of_boxes(&box, 1, cells, error);
    }
    const Brick *cuts = partition->cuts[level];
    TRY(curve_clip(&partition->nest->regions[level].active, cuts[rank], cuts[rank + 1], cells, error));
    Region scratch[3] = {{0}};
    const Status status = has_hidden ? add_hidden(partition, level, rank, scratch, cells, error) : STATUS_OK;
    for (int i = 0; i < COUNT_OF(scratch); i++)
        region_free(&scratch[i]);
    return status;
}

Tally partition_total(const Partition *partition, int level)
{
    Tally total = {0};
    for (int rank = 0; rank < partition->ranks; rank++)
        tally_add(&total, &partition->tallies[level][rank], 1);
    return total;
}

double partition_imbalance(const Partition *partition)
{
    const Nest *nest = partition->nest;
    if (nest->levels == 1)
        return (double)split_most_cells(&partition->split) * partition->ranks / (double)nest_cells(nest);
    double busiest = 0, all = 0;
    for (int level = 0; level < nest->levels; level++) {
        int64_t most = 0;
        for (int rank = 0; rank < partition->ranks; rank++)
            most = size_max(most, partition->tallies[level][rank].cost);
        busiest += (double)most * nest_substeps(nest, level);
        all += (double)partition_total(partition, level).cost * nest_substeps(nest, level);
    }
    return all > 0 ? busiest * partition->ranks / all : 1;
}

int64_t partition_level_cells(const Partition *partition, int level)
{
    return partition_total(partition, level).owned;
}

double partition_updates(const Partition *partition)
{
    double updates = 0;
    for (int level = 0; level < partition->nest->levels; level++)
        updates += (double)partition_level_cells(partition, level) * nest_substeps(partition->nest, level);
    return updates;
}

int64_t partition_stored_cells(const Partition *partition)
{
    const Nest *nest = partition->nest;
    int64_t bricks = 0;
    for (int level = 0; level < nest->levels; level++)
        bricks += partition_total(partition, level).bricks;
    return nest->levels == 1 ? nest_cells(nest) : bricks * brick_cells(nest_is_2d(nest));
}

bool partition_has_idle_ranks(const Partition *partition)
{
    for (int rank = 0; rank < partition->ranks; rank++)
        if (partition->tallies[0][rank].cells == 0)
            return true;
    return false;
}
