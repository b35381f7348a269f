/* The summary's `forces.bodies.NAME.parts` and `forces.along`. Each figure keeps the sums of a few blocks of
 * rows, which give its interval in memory that does not grow with the run. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "io/json.h"
#include "output/core/migration.h"
#include "output/core/units.h"
#include "output/series/forces.h"
#include "output/surface/wall_division.h"
#include "stats/statistics.h"

/* When there are this many blocks, they are joined in pairs. */
enum { BLOCKS = 64 };

/* A part has the six coefficients, and a slab the drag and the lift of all up to its downstream edge. */
enum { PART_FIGURES = FORCES_COEFFICIENTS, SLAB_FIGURES = 2 };

/* Of one figure, times the steps. */
typedef double BlockSums[BLOCKS];

typedef struct {
    int64_t since, until; /* the blocks cover the steps after the first, up to the second */
    int64_t block_steps;  /* the last may have fewer */
} PartClock;

/* Every rank holds the same sums. */
typedef struct {
    WallDivision *division;
    PartClock clock;
    BlockSums *sums; /* of the parts' figures, and then of the slabs' */
    int64_t count;
} PartForces;

static PartClock clock_from(const Run *run, int64_t step)
{
    return (PartClock){step, step, run->lattice->row_steps};
}

static Status create(const Run *run, void **state, Error *error)
{
    if (case_loaded_body_count(run->spec) == 0)
        return STATUS_OK;
    TRY(memory_allocate(state, 1, sizeof(PartForces), error));
    PartForces *self = *state;
    *self =
        (PartForces){.division = run->division, .clock = clock_from(run, forces_window_start(run->lattice))};
    TRY(wall_division_create(self->division, run, error));
    self->count =
        PART_FIGURES * self->division->part_count + (int64_t)SLAB_FIGURES * self->division->slab_count;
    return ALLOCATE(self->sums, self->count, error);
}

static void destroy(void *state)
{
    PartForces *self = state;
    free(self->sums);
    free(self);
}

static void join_blocks(PartForces *self)
{
    for (int64_t i = 0; i < self->count; i++)
        for (int64_t block = 0; block < BLOCKS; block++)
            self->sums[i][block] =
                2 * block < BLOCKS ? self->sums[i][2 * block] + self->sums[i][2 * block + 1] : 0;
    self->clock.block_steps *= 2;
}

/* Regions and turning bodies have no link groups, so each counts whole in the slab at its middle. */
static Vec3 force_without_walls(const WallDivision *division, const Run *run, const Sample *sample, int slab)
{
    Vec3 force = {{0}};
    for (int i = 0; i < case_obstacle_count(run->spec); i++) {
        const int object = case_object_of_obstacle(run->spec, i);
        if ((object >= run->spec->body_count || case_body_turns(run->spec, object)) &&
            wall_division_slab(division, bounds_middle(scene_measures(run->scene).bounds[object]).v[0]) ==
                slab)
            force = vec3_add(force, sample->loads[object].force);
    }
    return force;
}

static void add_row(PartForces *self, const Run *run, const Sample *sample)
{
    const WallDivision *division = self->division;
    Impulses *impulses = division->unread[READER_PART_FORCES];
    PartClock *clock = &self->clock;
    if (clock->until - clock->since == BLOCKS * clock->block_steps)
        join_blocks(self);
    const int64_t block = (clock->until - clock->since) / clock->block_steps,
                  steps = sample->step - clock->until;
    BlockSums *sums = self->sums;
    double row[FORCES_ROW_VALUES];
    for (const WallPart *part = division->parts; part < division->parts + division->part_count;
         part++, impulses++) {
        forces_describe(
            run,
            case_body_turns(run->spec, part->body)
                ? sample->loads[part->body]
                : wall_division_load(run, part->body, *impulses, steps, run->spec->reference.centre),
            row);
        for (int k = 0; k < PART_FIGURES; k++)
            (*sums++)[block] += row[FORCES_CD + k] * (double)steps;
    }
    BodyLoad upstream = {0};
    for (int slab = 0; slab < division->slab_count; slab++, impulses++) {
        upstream.force = vec3_add(upstream.force, vec3_add(wall_division_force(run, *impulses, steps),
                                                           force_without_walls(division, run, sample, slab)));
        forces_describe(run, upstream, row);
        (*sums++)[block] += row[FORCES_CD] * (double)steps;
        (*sums++)[block] += row[FORCES_CL] * (double)steps;
    }
    clock->until = sample->step;
}

static Status observe(void *state, const Run *run, const Sample *sample, Error *error)
{
    PartForces *self = state;
    if (sample->step < self->clock.since || sample_has_diverged(sample))
        return STATUS_OK;
    wall_division_start(run);
    TRY(wall_division_gather(self->division, run, error));
    if (sample->step > self->clock.until)
        add_row(self, run, sample);
    wall_division_clear(self->division, READER_PART_FORCES);
    return STATUS_OK;
}

static void add_arrays(PartForces *self, const Comm *comm, Registry *registry)
{
    registry_add_shared(registry, "part_clock", &self->clock, sizeof self->clock / sizeof(int64_t),
                        sizeof(int64_t), comm->rank);
    registry_add_shared(registry, "part_blocks", self->sums, self->count, sizeof(BlockSums), comm->rank);
    registry_add_shared(registry, "part_impulses", self->division->unread[READER_PART_FORCES],
                        wall_division_count(self->division), sizeof(Impulses), comm->rank);
}

static Status register_state(void *state, const Run *run, Registry *registry, Error *error)
{
    PartForces *self = state;
    if (solver_step(run->solver) <= forces_window_start(run->lattice))
        return STATUS_OK;
    TRY(wall_division_gather(self->division, run, error));
    add_arrays(self, run->comm, registry);
    return STATUS_OK;
}

static Status begin(void *state, const Run *run, const Resumption *resumption, Error *error)
{
    PartForces *self = state;
    const int64_t now = solver_step(run->solver);
    if (!resumption || now <= self->clock.since)
        return STATUS_OK;
    self->clock = clock_from(run, size_round_up(now, run->lattice->row_steps));
    wall_division_start(run);
    if (resumption->restarts_means)
        return STATUS_OK;
    Registry stored = {0};
    bool is_restored;
    add_arrays(self, run->comm, &stored);
    return migration_restore_optional(resumption->checkpoint, &stored, &is_restored, error);
}

static Status restart_means(void *state, const Run *run, Error *error)
{
    (void)error;
    PartForces *self = state;
    memset(self->sums, 0, (size_t)self->count * sizeof *self->sums);
    self->clock = clock_from(run, forces_window_start(run->lattice));
    return STATUS_OK;
}

static Status find_statistics(const PartForces *self, int64_t figure, Statistics *statistics, Error *error)
{
    const int64_t steps = self->clock.until - self->clock.since, length = self->clock.block_steps;
    const int64_t count = size_divide_up(steps, length), last = steps - (count - 1) * length;
    BlockSums means;
    for (int64_t block = 0; block < count; block++)
        means[block] = self->sums[figure][block] / (double)(block < count - 1 ? length : last);
    return statistics_of((Series){means, count, 1, (double)last / (double)length}, statistics, error);
}

static Status put_part(const PartForces *self, int64_t index, const char *name, json_t *parts, Error *error)
{
    json_t *object;
    TRY(json_put_object(parts, name, &object, error));
    for (int k = 0; k < PART_FIGURES; k++) {
        Statistics statistics;
        TRY(find_statistics(self, index * PART_FIGURES + k, &statistics, error));
        TRY(json_put(object, forces_columns[FORCES_CD + k], json_estimate(statistics.mean, statistics.error),
                     error));
    }
    return STATUS_OK;
}

static bool has_load(const PartForces *self, int64_t index)
{
    for (int k = 0; k < PART_FIGURES; k++)
        if (self->sums[index * PART_FIGURES + k][0] != 0)
            return true;
    return false;
}

static Status put_parts(const PartForces *self, const Run *run, json_t *bodies, Error *error)
{
    const WallDivision *division = self->division;
    json_t *parts = NULL;
    for (int64_t i = 0; i < division->part_count; i++) {
        const WallPart *part = &division->parts[i];
        if (!part->name && !division->of_mesh_part[part->body])
            continue;
        if (part->mesh_part < 0)
            TRY(json_put_object(JSON_AT(bodies, run->spec->bodies[part->body].name), "parts", &parts, error));
        if (part->name || has_load(self, i))
            TRY(put_part(self, i, part->name ? part->name : "(other)", parts, error));
    }
    return STATUS_OK;
}

static Status put_along(const PartForces *self, json_t *forces, Error *error)
{
    static const char *const keys[SLAB_FIGURES] = {"cd", "cl"};
    const WallDivision *division = self->division;
    json_t *along, *edges = json_array();
    for (int edge = 0; edge <= division->slab_count; edge++)
        edges = json_with_item(edges, json_figure(division->first_edge + edge * division->slab_width));
    TRY(json_put(forces, "along", along = json_pack("{so}", "x", edges), error));
    for (int k = 0; k < SLAB_FIGURES; k++) {
        TRY(json_put(along, keys[k], json_pack("{s[f]s[f]}", "mean", 0.0, "error", 0.0), error));
        for (int64_t slab = 0; slab < division->slab_count; slab++) {
            Statistics statistics;
            TRY(find_statistics(self, division->part_count * PART_FIGURES + slab * SLAB_FIGURES + k,
                                &statistics, error));
            TRY(json_put_item(JSON_AT(along, keys[k], "mean"), json_figure(statistics.mean), error));
            TRY(json_put_item(JSON_AT(along, keys[k], "error"), json_figure(statistics.error), error));
        }
    }
    return STATUS_OK;
}

static Status summarise(const void *state, const Run *run, json_t *summary, Error *error)
{
    const PartForces *self = state;
    if (self->clock.until == self->clock.since)
        return STATUS_OK;
    const int64_t start = size_max(self->clock.since, run->lattice->average_from); /* as for the forces */
    TRY(json_put(JSON_AT(summary, "means_from"), "parts", json_figure(units_time(run, start)), error));
    TRY(put_parts(self, run, JSON_AT(summary, "forces", "bodies"), error));
    return put_along(self, JSON_AT(summary, "forces"), error);
}

const Observer part_forces_observer = {
    .create = create,
    .begin = begin,
    .observe = observe,
    .register_state = register_state,
    .restart_means = restart_means,
    .summarise = summarise,
    .destroy = destroy,
};
