#include "plan/cell_counts.h"

#include <stdlib.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include "base/clock.h"
#include "base/memory.h"
#include "geometry/query/wall_sample.h"
#include "solver/subdomain.h"
#include "wall_model/wall_model.h"

/* Wall frames take far longer to fit than links to find, so only about this many bricks get them. */
enum { FRAMED_BRICKS = 96 };
enum { SAMPLED_ROWS = 256, LONGEST_ROW = 4096, BATCH_CELLS = 32 };

typedef struct {
    const Case *spec;
    const Scene *scene;
    int zone, level;
} ZoneContext;

static Status find_voxels(const ZoneContext *context, Box box, Voxels *voxels, Error *error)
{
    return subdomain_find_voxels(context->scene, &context->spec->nest, context->zone, box, voxels, error);
}

/* With resolved walls, a cell has a link group for each surface that cuts it. Counts the surfaces from
 * `least` on. */
static int count_surfaces(const CutCell *cell, int least)
{
    int count = 0;
    for (int link = 0; link < LINK_COUNT; link++) {
        bool is_new = (cell->cut >> link & 1) && cell->surface[link] >= least;
        for (int earlier = 0; earlier < link && is_new; earlier++)
            is_new = !(cell->cut >> earlier & 1) || cell->surface[earlier] != cell->surface[link];
        count += is_new;
    }
    return count;
}

/* Wall cells are stepped in batches, and all wait for the one with the most link groups. `first` is as in
 * WallFrames, or NULL for resolved walls. */
static void count_link_groups(const Voxels *voxels, const int64_t *first, ZoneCounts *tally)
{
    for (int64_t batch = 0; batch < voxels->cut_count; batch += BATCH_CELLS) {
        const int64_t end = size_min(batch + BATCH_CELLS, voxels->cut_count);
        int64_t most = 1;
        for (int64_t i = batch; i < end; i++) {
            const int surfaces = count_surfaces(&voxels->cut_cells[i], 0);
            const int bodies = count_surfaces(&voxels->cut_cells[i], SURFACE_FIRST_BODY);
            const int64_t link_groups = first ? first[i + 1] - first[i] : surfaces;
            most = size_max(most, link_groups);
            tally->wall_cells++;
            tally->body_cells += bodies > 0;
            tally->link_groups += (double)link_groups;
            tally->body_link_groups += (double)(bodies ? link_groups - (surfaces - bodies) : 0);
        }
        tally->extra_link_groups += (double)((most - 1) * (end - batch));
    }
}

static Status count_near_wall(const ZoneContext *context, const Voxels *voxels, double *cells, Error *error)
{
    WallBand band = {0};
    const Status status =
        wall_band_find(context->scene, context->level, voxels, (double)NEAR_WALL_DEPTH, &band, error);
    *cells += (double)band.count;
    free(band.cells);
    return status;
}

static Status count_wall_frames(const ZoneContext *context, const Voxels *voxels, ZoneCounts *tally,
                                Error *error)
{
    WallFrames frames = {0};
    const double start = clock_seconds();
    const Status status = wall_frames_find(context->scene, context->level, voxels, &frames, error);
    tally->seconds += clock_seconds() - start;
    if (status == STATUS_OK)
        count_link_groups(voxels, frames.first, tally);
    wall_frames_free(&frames);
    return status;
}

/* Near-wall cells fill bricks more unevenly than wall cells do, so a slice of each brick is a better sample
 * than a few whole ones. */
static Status count_near_wall_slices(const ZoneContext *context, const WallSample *sample, ZoneCounts *counts,
                                     Error *error)
{
    for (int i = 0; i < sample->count; i++) {
        Box slice = sample->bricks[i];
        const double slices = sample->count > FRAMED_BRICKS ? (double)box_length(slice, 1) : 1;
        if (slices > 1) {
            slice.lo[1] += (int64_t)(slices * wall_sample_scatter(i).v[2]);
            slice.hi[1] = slice.lo[1] + 1;
        }
        Voxels voxels;
        TRY(find_voxels(context, slice, &voxels, error));
        double cells = 0;
        const Status status = count_near_wall(context, &voxels, &cells, error);
        voxels_free(&voxels);
        TRY(status);
        counts->near_wall_cells += sample->weight * slices * cells;
    }
    return STATUS_OK;
}

/* Counts from the bricks with wall frames are scaled to the wall cells of all bricks. */
static Status count_bricks(const ZoneContext *context, const WallSample *sample, ZoneCounts *counts,
                           Error *error)
{
    const bool is_modelled = wall_model_is_used(context->spec);
    const int stride = (int)size_divide_up(sample->count, FRAMED_BRICKS);
    ZoneCounts all = {0}, framed = {0};
    for (int i = 0; i < sample->count; i++) {
        Voxels voxels;
        const double start = clock_seconds();
        TRY(find_voxels(context, sample->bricks[i], &voxels, error));
        all.seconds += clock_seconds() - start;
        count_link_groups(&voxels, NULL, &all);
        const bool has_frames =
            is_modelled && i % stride == (int)(stride * wall_sample_scatter(i / stride).v[1]);
        const Status status = has_frames ? count_wall_frames(context, &voxels, &framed, error) : STATUS_OK;
        voxels_free(&voxels);
        TRY(status);
    }
    const ZoneCounts *detailed = framed.wall_cells > 0 ? &framed : &all;
    const double scale = sample->weight * all.wall_cells / fmax(detailed->wall_cells, 1);
    const double body_scale = sample->weight * all.body_cells / fmax(detailed->body_cells, 1);
    counts->wall_cells = sample->weight * all.wall_cells;
    counts->body_cells = sample->weight * all.body_cells;
    counts->link_groups = scale * detailed->link_groups;
    counts->body_link_groups = body_scale * detailed->body_link_groups;
    counts->extra_link_groups = (all.body_cells > 0 ? body_scale : scale) * detailed->extra_link_groups;
    counts->seconds =
        sample->weight * all.seconds + (all.body_cells > 0 ? body_scale : scale) * framed.seconds;
    return is_modelled ? count_near_wall_slices(context, sample, counts, error) : STATUS_OK;
}

static Box sampled_row(Box box, int index)
{
    const Vec3 place = wall_sample_scatter(index);
    Box row;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t length = axis == 0 ? size_min(box_length(box, 0), LONGEST_ROW) : 1;
        row.lo[axis] = box.lo[axis] + (int64_t)(place.v[axis] * (double)(box_length(box, axis) - length + 1));
        row.hi[axis] = row.lo[axis] + length;
    }
    return row;
}

/* Solids lie far from walls too, and the search for near-wall cells crosses the whole box. */
static Status count_rows(const ZoneContext *context, Box box, ZoneCounts *counts, Error *error)
{
    for (int i = 0; i < SAMPLED_ROWS && box_cells(box) > 0; i++) {
        Voxels row;
        TRY(find_voxels(context, sampled_row(box, i), &row, error));
        const double weight = (double)box_cells(box) / (double)box_cells(row.box) / SAMPLED_ROWS;
        for (int64_t k = 0; k < box_cells(row.box); k++)
            counts->solid_cells += weight * row.solid[k];
        double unused = 0;
        const double start = clock_seconds();
        const Status status =
            wall_model_is_used(context->spec) ? count_near_wall(context, &row, &unused, error) : STATUS_OK;
        counts->seconds += weight * (clock_seconds() - start);
        voxels_free(&row);
        TRY(status);
    }
    return STATUS_OK;
}

static Status sample_walls(const ZoneContext *context, Box box, WallSample *sample, Error *error)
{
    return wall_sample_create(context->scene, context->level, box, wall_model_reach(context->spec), sample,
                              error);
}

static Status find_rank_with_most_walls(const ZoneContext *context, const Split *split, int *rank,
                                        Error *error)
{
    WallSample sample = {0};
    const Status status =
        sample_walls(context, nest_stepped(&context->spec->nest, context->zone), &sample, error);
    for (int i = 0, most = 0; i < sample.count && status == STATUS_OK; i++) {
        const int owner = split_rank_at(split, sample.bricks[i].lo);
        const Box box = split_box(split, owner);
        int held = 0;
        for (int k = 0; k < sample.count; k++)
            held += box_contains(box, sample.bricks[k].lo);
        *rank = held > most ? owner : *rank;
        most = held > most ? held : most;
    }
    free(sample.bricks);
    return status;
}

static Status count_zone(const ZoneContext *context, const Partition *partition, ZoneCounts *counts,
                         Error *error)
{
    const Split *split = &partition->splits[context->zone];
    if (partition->ranks > 1)
        TRY(find_rank_with_most_walls(context, split, &counts->rank, error));
    const Box box = split_box(split, counts->rank);
    WallSample sample = {0};
    Status status = sample_walls(context, box, &sample, error);
    if (status == STATUS_OK)
        status = count_bricks(context, &sample, counts, error);
    free(sample.bricks);
    return status == STATUS_OK ? count_rows(context, box, counts, error) : status;
}

CellCounts counts_of_empty_tunnel(const Nest *nest, const Partition *partition)
{
    CellCounts counts = {0};
    for (int zone = 0; zone < nest->count; zone++) {
        const Box box = nest_stepped(nest, zone);
        counts.zones[zone].rank =
            split_rank_at(&partition->splits[zone], (int64_t[]){box.hi[0] - 1, box.hi[1] - 1, box.hi[2] - 1});
    }
    return counts;
}

Status counts_estimate(const Case *spec, const Scene *scene, const Partition *partition, CellCounts *counts,
                       Error *error)
{
    *counts = counts_of_empty_tunnel(&spec->nest, partition);
    Status status = STATUS_OK;
#ifdef _OPENMP
    /* The samples are too small to share, and their times should be one thread's. */
    const int threads = omp_get_max_threads();
    omp_set_num_threads(1);
#endif
    for (int zone = 0; zone < spec->nest.count && status == STATUS_OK; zone++)
        status = count_zone(&(ZoneContext){spec, scene, zone, spec->nest.zones[zone].level}, partition,
                            &counts->zones[zone], error);
#ifdef _OPENMP
    omp_set_num_threads(threads);
#endif
    return status;
}
