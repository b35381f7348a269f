/* The sums behind surface.vtp: their window, their place in checkpoints, and the summary's `surface`. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "comm/sort.h"
#include "kernels/exact.h"
#include "output/core/migration.h"
#include "output/core/units.h"
#include "output/series/forces.h"
#include "output/surface/peaks.h"
#include "output/surface/surface_map.h"
#include "output/surface/turning_means.h"
#include "wall_model/wall_model.h"

typedef struct {
    int64_t since; /* the sums cover the steps after this one */
    int64_t samples;
    int64_t digest; /* of the link groups, which another release may form differently; plus 1 without a
                       staircase */
} SurfaceClock;

typedef struct {
    WallSums *sums;
    TurningMeans turning; /* whose sums go on at every step, so they are cleared when the window opens */
    SurfaceClock clock;
    PeakClock peaks;
    double tap_sum; /* of the samples' densities at reference.pressure */
    bool has_tap;
    bool has_staircase_forces, has_diverged;

    /* For a checkpoint: this rank's range of the sums, sorted by key. */
    Sort sort;
    LinkGroupSums *sorted;
    PressureStatistics *sorted_pressures;

    BodySurface *bodies;
    bool is_written;
    Written written;
} SurfaceOutput;

static Status create(const Run *run, void **state, Error *error)
{
    if (case_loaded_body_count(run->spec) == 0)
        return STATUS_OK;
    TRY(memory_allocate(state, 1, sizeof(SurfaceOutput), error));
    SurfaceOutput *self = *state;
    *self = (SurfaceOutput){.sums = solver_wall_sums(run->solver),
                            .clock.since = forces_window_start(run->lattice),
                            .has_tap = run->spec->reference.has_pressure,
                            .has_staircase_forces = !wall_model_is_used(run->spec)};
    TRY(ALLOCATE(self->bodies, run->spec->body_count, error));
    TRY(turning_means_create(&self->turning, solver_turning(run->solver), error));
    return wall_sums_create(self->sums, error);
}

static void free_sorted(SurfaceOutput *self)
{
    sort_free(&self->sort);
    free(self->sorted);
    free(self->sorted_pressures);
    self->sorted = NULL;
    self->sorted_pressures = NULL;
}

static void destroy(void *state)
{
    SurfaceOutput *self = state;
    free_sorted(self);
    turning_means_free(&self->turning);
    free(self->bodies);
    free(self);
}

static Status list_keys(const WallSums *sums, const Checkpoint *stored, int64_t **keys, int64_t *digest,
                        Error *error)
{
    WallLinkGroup *link_groups;
    TRY(ALLOCATE(*keys, sums->count, error));
    TRY(ALLOCATE(link_groups, sums->count, error));
    const Status status = wall_sums_list(sums, link_groups, error);
    for (int i = 0; i < sums->count; i++) {
        (*keys)[i] = stored ? migration_wall_key(stored, link_groups[i].key) : link_groups[i].key;
        *digest += (int64_t)(scramble(scramble((uint64_t)(*keys)[i]) + link_groups[i].links) >> 40);
    }
    free(link_groups);
    return status;
}

/* Collective. The order is that of `stored`, or of a new checkpoint if it is NULL. */
static Status prepare_sorted(SurfaceOutput *self, const Comm *comm, const Checkpoint *stored, Error *error)
{
    int64_t *keys = NULL, digest = 0;
    free_sorted(self);
    Status status = comm_agree(comm, list_keys(self->sums, stored, &keys, &digest, error), error);
    if (status == STATUS_OK)
        status = sort_create(&self->sort, comm, keys, self->sums->count, error);
    free(keys);
    TRY(status);
    self->clock.digest = comm_sum(comm, digest) + !self->has_staircase_forces;
    const int64_t room = size_max(self->sums->count, self->sort.sorted.count);
    status = ALLOCATE(self->sorted, room, error);
    return comm_agree(comm, status == STATUS_OK ? ALLOCATE(self->sorted_pressures, room, error) : status,
                      error);
}

static void add_arrays(const SurfaceOutput *self, const Comm *comm, SurfaceClock *clock, double *tap_sum,
                       Registry *registry)
{
    const Sort *sort = &self->sort;
    registry_add_shared(registry, "wall_clock", clock, sizeof *clock / sizeof(int64_t), sizeof(int64_t),
                        comm->rank);
    if (self->has_tap)
        registry_add_shared(registry, "wall_tap", tap_sum, 1, sizeof *tap_sum, comm->rank);
    registry_add_range(registry, "wall_sums", self->sorted, sort->first, sort->sorted.count, sort->total,
                       sizeof(LinkGroupSums));
    if (self->turning.sums)
        registry_add_shared(registry, "turning_sums", self->turning.sums, self->turning.turning->wall_voxels,
                            sizeof(VoxelSums), comm->rank);
}

static void add_peak_arrays(SurfaceOutput *self, const Comm *comm, Registry *registry)
{
    const Sort *sort = &self->sort;
    registry_add_shared(registry, "peak_clock", &self->peaks, sizeof self->peaks / sizeof(int64_t),
                        sizeof(int64_t), comm->rank);
    registry_add_range(registry, "wall_peaks", self->sorted_pressures, sort->first, sort->sorted.count,
                       sort->total, sizeof(PressureStatistics));
}

static Status register_state(void *state, const Run *run, Registry *registry, Error *error)
{
    SurfaceOutput *self = state;
    if (solver_step(run->solver) <= self->clock.since)
        return STATUS_OK;
    TRY(prepare_sorted(self, run->comm, NULL, error));
    TRY(comm_agree(run->comm, wall_sums_read(self->sums, self->sorted, error), error));
    TRY(sort_forward(&self->sort, self->sorted, sizeof(LinkGroupSums), error));
    TRY(turning_means_gather(&self->turning, run->comm, error));
    add_arrays(self, run->comm, &self->clock, &self->tap_sum, registry);
    TRY(comm_agree(run->comm, wall_sums_read_pressures(self->sums, self->sorted_pressures, error), error));
    TRY(sort_forward(&self->sort, self->sorted_pressures, sizeof(PressureStatistics), error));
    add_peak_arrays(self, run->comm, registry);
    return STATUS_OK;
}

/* Collective. A checkpoint from before there were peaks leaves them to start at the next interval. */
static Status restore_peaks(SurfaceOutput *self, const Comm *comm, Checkpoint *checkpoint, Error *error)
{
    Registry state = {0};
    bool is_restored;
    add_peak_arrays(self, comm, &state);
    TRY(migration_restore_optional(checkpoint, &state, &is_restored, error));
    if (!is_restored)
        return STATUS_OK;
    TRY(sort_backward(&self->sort, self->sorted_pressures, sizeof(PressureStatistics), error));
    return comm_agree(comm, wall_sums_write_pressures(self->sums, self->sorted_pressures, error), error);
}

/* Collective. */
static Status restore(SurfaceOutput *self, const Comm *comm, Checkpoint *checkpoint, bool *is_restored,
                      Error *error)
{
    SurfaceClock stored;
    double tap_sum = 0;
    Registry state = {0};
    TRY(prepare_sorted(self, comm, checkpoint, error));
    add_arrays(self, comm, &stored, &tap_sum, &state);
    TRY(migration_restore_optional(checkpoint, &state, is_restored, error));
    const int64_t staircase_digest = self->clock.digest - !self->has_staircase_forces;
    *is_restored = *is_restored && (stored.digest == self->clock.digest || stored.digest == staircase_digest);
    if (!*is_restored)
        return STATUS_OK;
    self->has_staircase_forces = stored.digest == staircase_digest;
    self->clock = stored;
    TRY(turning_means_resume(&self->turning, comm, error));
    self->tap_sum = tap_sum;
    TRY(sort_backward(&self->sort, self->sorted, sizeof(LinkGroupSums), error));
    TRY(comm_agree(comm, wall_sums_write(self->sums, self->sorted, error), error));
    return restore_peaks(self, comm, checkpoint, error);
}

static Status begin(void *state, const Run *run, const Resumption *resumption, Error *error)
{
    SurfaceOutput *self = state;
    const int64_t now = solver_step(run->solver);
    if (!resumption || now <= self->clock.since)
        return STATUS_OK;
    self->clock.since = now;
    self->sums->keeps_loads = true;
    if (resumption->restarts_means)
        return STATUS_OK;
    bool is_restored = false;
    const Status status = restore(self, run->comm, resumption->checkpoint, &is_restored, error);
    free_sorted(self);
    if (!is_restored)
        notes_add(resumption->notes, NOTE_NOTICE,
                  "the checkpoint has no sums for the surface, so its means start from %.6g s",
                  units_time(run, now));
    return status;
}

static void tick(SurfaceOutput *self, const Run *run, int64_t step)
{
    if (!peaks_tick(&self->peaks, run, step))
        return;
    const int64_t steps = peaks_interval_steps(run);
    wall_sums_end_interval(self->sums, peaks_intervals(self->peaks),
                           peaks_are_sampled(run->spec) ? steps / run->lattice->sample_steps : 0, steps);
}

static Status observe(void *state, const Run *run, const Sample *sample, Error *error)
{
    SurfaceOutput *self = state;
    self->has_diverged = sample_has_diverged(sample);
    if (!self->sums->keeps_loads && sample->step >= self->clock.since)
        TRY(turning_means_clear(&self->turning, run->comm, error));
    self->sums->keeps_loads = sample->step >= self->clock.since;
    if (sample->is_averaged && sample->step > self->clock.since) {
        wall_sums_sample(self->sums, sample->step);
        self->clock.samples++;
        self->tap_sum += sample->fluid.tap_density;
    }
    if (self->sums->keeps_loads && !self->has_diverged)
        tick(self, run, sample->step);
    return STATUS_OK;
}

static Status read_sums(const WallSums *sums, WallLinkGroup **link_groups, LinkGroupSums **values,
                        PressureStatistics **pressures, Error *error)
{
    TRY(ALLOCATE(*link_groups, sums->count, error));
    TRY(wall_sums_list(sums, *link_groups, error));
    TRY(ALLOCATE(*values, sums->count, error));
    TRY(wall_sums_read(sums, *values, error));
    TRY(ALLOCATE(*pressures, sums->count, error));
    return wall_sums_read_pressures(sums, *pressures, error);
}

/* A diverged flow leaves the files of the last checkpoint. */
static Status publish(void *state, const Run *run, Error *error)
{
    SurfaceOutput *self = state;
    free_sorted(self);
    if (self->clock.samples == 0 || self->has_diverged)
        return STATUS_OK;
    const double start = clock_seconds();
    WallLinkGroup *link_groups = NULL;
    LinkGroupSums *values = NULL;
    PressureStatistics *pressures = NULL;
    TRY(turning_means_gather(&self->turning, run->comm, error));
    Status status =
        comm_agree(run->comm, read_sums(self->sums, &link_groups, &values, &pressures, error), error);
    const WallRecord record = {.spec = run->spec,
                               .count = self->sums->count,
                               .link_groups = link_groups,
                               .sums = values,
                               .pressures = pressures,
                               .intervals = (double)peaks_intervals(self->peaks),
                               .turning = &self->turning,
                               .steps = (double)(solver_step(run->solver) - self->clock.since),
                               .samples = (double)self->clock.samples,
                               .tap_pressure = self->tap_sum / (double)self->clock.samples / 3,
                               .has_staircase_forces = self->has_staircase_forces};
    if (status == STATUS_OK)
        status = surface_map_write(run, &record, self->bodies, &self->written.bytes, error);
    free(link_groups);
    free(values);
    free(pressures);
    self->is_written = status == STATUS_OK;
    self->written.seconds = clock_seconds() - start;
    return status;
}

static Status restart_means(void *state, const Run *run, Error *error)
{
    SurfaceOutput *self = state;
    self->clock = (SurfaceClock){.since = forces_window_start(run->lattice)};
    self->peaks = (PeakClock){0};
    self->tap_sum = 0;
    self->has_staircase_forces = !wall_model_is_used(run->spec);
    self->is_written = false;
    TRY(turning_means_clear(&self->turning, run->comm, error));
    TRY(comm_agree(run->comm, wall_sums_clear(self->sums, error), error));
    tick(self, run, self->clock.since);
    return STATUS_OK;
}

static json_t *describe_body(const Run *run, const BodySurface *body)
{
    const double face = units_cell_volume(run) / run->spec->grid.cell,
                 to_cd = face / run->spec->reference.area;
    double residual[3];
    forces_resolve(run->spec, vec3_scale(body->residual, to_cd), residual);
    return json_pack("{sos{soso}sososososososo}", "wetted_area", json_figure(body->area * face), "y_plus",
                     "mean", json_figure(body->y_plus / body->area), "max",
                     json_figure(body->area > 0 ? body->y_plus_max : nan("")), "cd_pressure",
                     json_figure(body->pressure_drag * to_cd), "cd_friction",
                     json_figure(body->friction_drag * to_cd), "cd_residual", json_figure(residual[0]),
                     "cs_residual", json_figure(residual[1]), "cl_residual", json_figure(residual[2]),
                     "cp_min", json_figure(body->cp_min), "cp_max", json_figure(body->cp_max));
}

static Status summarise(const void *state, const Run *run, json_t *summary, Error *error)
{
    const SurfaceOutput *self = state;
    json_t *surface, *bodies;
    if (!self->is_written)
        return STATUS_OK;
    TRY(json_put(json_object_get(summary, "written"), "surface", written_as_json(self->written), error));
    TRY(json_put(json_object_get(summary, "means_from"), "surface",
                 json_figure(units_time(run, self->clock.since)), error));
    TRY(json_put_object(summary, "surface", &surface, error));
    TRY(json_put(surface, "peaks", peaks_as_json(self->peaks, run), error));
    TRY(json_put_object(surface, "bodies", &bodies, error));
    for (int body = 0; body < run->spec->body_count; body++)
        if (!case_is_terrain(run->spec, body))
            TRY(json_put(bodies, run->spec->bodies[body].name, describe_body(run, &self->bodies[body]),
                         error));
    return STATUS_OK;
}

const Observer surface_observer = {
    .create = create,
    .begin = begin,
    .observe = observe,
    .register_state = register_state,
    .publish = publish,
    .restart_means = restart_means,
    .summarise = summarise,
    .destroy = destroy,
};
