/* The summary's `base_loads`: each building's shear, overturning moments and torsion. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "case/site.h"
#include "geometry/query/buildings.h"
#include "output/core/migration.h"
#include "output/core/observer.h"
#include "output/core/units.h"
#include "output/series/forces.h"
#include "output/surface/peaks.h"
#include "output/surface/wall_division.h"

enum { COMPONENTS = IMPULSE_COMPONENTS };

/* Of the means over intervals, in SI units. */
typedef struct {
    double mean, squares, least, most;
} Spread;

typedef struct {
    Impulses window, interval;
    Spread spreads[COMPONENTS];
} BaseRecord;

typedef struct {
    int64_t since, until; /* the window's impulses cover the steps after the first, up to the second */
    PeakClock peaks;
} BaseClock;

/* Every rank holds the same records. */
typedef struct {
    Buildings buildings;
    BaseClock clock;
    BaseRecord *records;
} BaseLoads;

static void destroy(void *state)
{
    BaseLoads *self = state;
    buildings_free(&self->buildings);
    free(self->records);
    free(self);
}

static Status create(const Run *run, void **state, Error *error)
{
    TRY(memory_allocate(state, 1, sizeof(BaseLoads), error));
    BaseLoads *self = *state;
    self->clock.since = self->clock.until = forces_window_start(run->lattice);
    TRY(buildings_find(run->scene, &self->buildings, error));
    if (self->buildings.count > 0)
        return ALLOCATE(self->records, self->buildings.count, error);
    destroy(self);
    *state = NULL;
    return STATUS_OK;
}

static void add_impulses(BaseLoads *self, int32_t building, const Impulses impulses)
{
    if (building < 0)
        return;
    impulses_add(self->records[building].window, impulses);
    impulses_add(self->records[building].interval, impulses);
}

/* Collective. Brings the records up to the present step. */
static Status gather(void *state, const Run *run, Error *error)
{
    BaseLoads *self = state;
    const Buildings *buildings = &self->buildings;
    WallDivision *division = run->division;
    Impulses *unread = division->unread[READER_BASE_LOADS];
    TRY(wall_division_gather(division, run, error));
    for (int64_t i = 0; i < division->part_count; i++) {
        const WallPart *part = &division->parts[i];
        add_impulses(self, buildings->of_body[part->body], unread[i]);
        if (part->mesh_part >= 0 && buildings->of_part[part->body])
            add_impulses(self, buildings->of_part[part->body][part->mesh_part], unread[i]);
    }
    wall_division_clear(division, READER_BASE_LOADS);
    self->clock.until = size_max(solver_step(run->solver), self->clock.since);
    return STATUS_OK;
}

/* The mean force and moment about the base, in SI units, of impulses over so many steps. */
static void find_load(const Run *run, const Building *building, const Impulses impulses, int64_t steps,
                      double values[FORCES_ROW_VALUES])
{
    forces_describe(run, wall_division_load(run, building->body, impulses, steps, building->base), values);
}

static void add_to_spread(Spread *spread, double value, int64_t count)
{
    const double deviation = value - spread->mean;
    spread->mean += deviation / (double)count;
    spread->squares += deviation * (value - spread->mean);
    spread->least = count == 1 ? value : fmin(spread->least, value);
    spread->most = count == 1 ? value : fmax(spread->most, value);
}

static void end_interval(BaseLoads *self, const Run *run)
{
    const int64_t count = peaks_intervals(self->clock.peaks), steps = peaks_interval_steps(run);
    for (int64_t i = 0; i < self->buildings.count; i++) {
        BaseRecord *record = &self->records[i];
        double values[FORCES_ROW_VALUES];
        find_load(run, &self->buildings.items[i], record->interval, steps, values);
        for (int k = 0; k < COMPONENTS && count > 0; k++)
            add_to_spread(&record->spreads[k], values[k], count);
        memset(record->interval, 0, sizeof record->interval);
    }
}

static Status observe(void *state, const Run *run, const Sample *sample, Error *error)
{
    BaseLoads *self = state;
    if (sample->step < self->clock.since || sample_has_diverged(sample))
        return STATUS_OK;
    wall_division_start(run);
    if (!peaks_tick(&self->clock.peaks, run, sample->step))
        return STATUS_OK;
    TRY(gather(self, run, error));
    end_interval(self, run);
    return STATUS_OK;
}

static void add_arrays(BaseLoads *self, const Comm *comm, Registry *registry)
{
    registry_add_shared(registry, "base_clock", &self->clock, sizeof self->clock / sizeof(int64_t),
                        sizeof(int64_t), comm->rank);
    registry_add_shared(registry, "base_loads", self->records, self->buildings.count, sizeof(BaseRecord),
                        comm->rank);
}

static Status register_state(void *state, const Run *run, Registry *registry, Error *error)
{
    BaseLoads *self = state;
    if (solver_step(run->solver) <= self->clock.since)
        return STATUS_OK;
    TRY(gather(self, run, error));
    add_arrays(self, run->comm, registry);
    return STATUS_OK;
}

static Status begin(void *state, const Run *run, const Resumption *resumption, Error *error)
{
    BaseLoads *self = state;
    const int64_t now = solver_step(run->solver);
    if (!resumption || now <= self->clock.since)
        return STATUS_OK;
    self->clock.since = self->clock.until = now;
    wall_division_start(run);
    if (resumption->restarts_means)
        return STATUS_OK;
    Registry stored = {0};
    bool is_restored;
    add_arrays(self, run->comm, &stored);
    TRY(migration_restore_optional(resumption->checkpoint, &stored, &is_restored, error));
    if (!is_restored)
        notes_add(resumption->notes, NOTE_NOTICE,
                  "the checkpoint has no base loads, so they start from %.6g s", units_time(run, now));
    return STATUS_OK;
}

static Status restart_means(void *state, const Run *run, Error *error)
{
    BaseLoads *self = state;
    TRY(gather(self, run, error));
    memset(self->records, 0, (size_t)self->buildings.count * sizeof *self->records);
    self->clock = (BaseClock){.since = forces_window_start(run->lattice), .until = self->clock.until};
    peaks_tick(&self->clock.peaks, run, self->clock.since);
    return STATUS_OK;
}

static json_t *describe_building(const BaseLoads *self, const Run *run, int64_t index)
{
    const Building *building = &self->buildings.items[index];
    const BaseRecord *record = &self->records[index];
    const int64_t count = peaks_intervals(self->clock.peaks);
    double means[FORCES_ROW_VALUES];
    find_load(run, building, record->window, self->clock.until - self->clock.since, means);
    json_t *object =
        json_pack("{sosf}", "base", json_point(site_point_from_tunnel(run->spec, building->base)), "height",
                  building->height);
    for (int k = 0; k < COMPONENTS; k++) {
        const Spread spread = count > 0 ? record->spreads[k] : (Spread){0, nan(""), nan(""), nan("")};
        object = json_with(object, forces_columns[k],
                           json_pack("{sosososo}", "mean", json_figure(means[k]), "rms",
                                     json_figure(sqrt(spread.squares / (double)count)), "min",
                                     json_figure(spread.least), "max", json_figure(spread.most)));
    }
    return object;
}

static Status summarise(const void *state, const Run *run, json_t *summary, Error *error)
{
    const BaseLoads *self = state;
    if (self->clock.until <= self->clock.since)
        return STATUS_OK;
    json_t *loads, *bodies, *parts = NULL;
    TRY(json_put(json_object_get(summary, "means_from"), "base_loads",
                 json_figure(units_time(run, self->clock.since)), error));
    TRY(json_put_object(summary, "base_loads", &loads, error));
    TRY(json_put(loads, "peaks", peaks_as_json(self->clock.peaks, run), error));
    const bool has_all_parts = !self->buildings.has_omitted_parts && !run->division->has_omitted_parts;
    TRY(json_put(loads, "has_all_parts", json_boolean(has_all_parts), error));
    TRY(json_put_object(loads, "bodies", &bodies, error));
    for (int64_t i = 0; i < self->buildings.count; i++) {
        const Building *building = &self->buildings.items[i];
        const char *body = run->spec->bodies[building->body].name;
        const bool is_divided =
            self->buildings.of_part[building->body] && run->division->of_mesh_part[building->body];
        if (building->part && !is_divided)
            continue;
        TRY(json_put(building->part ? parts : bodies, building->part ? building->part : body,
                     describe_building(self, run, i), error));
        if (!building->part && is_divided)
            TRY(json_put_object(json_object_get(bodies, body), "parts", &parts, error));
    }
    return STATUS_OK;
}

const Observer base_loads_observer = {
    .create = create,
    .begin = begin,
    .observe = observe,
    .register_state = register_state,
    .publish = gather,
    .restart_means = restart_means,
    .summarise = summarise,
    .destroy = destroy,
};
