/* probes.csv, and the summary's `probes`. Ranks share the stencils' cells, never partial sums, so that the
 * arithmetic is the same on any split. */
#include "output/series/probes.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "case/in_tunnel.h"
#include "case/scalars.h"
#include "case/site.h"
#include "geometry/query/probe_stencil.h"
#include "io/json.h"
#include "output/core/units.h"
#include "output/series/series_window.h"

enum { MOST_COLUMNS = VARIABLE_COUNT + CASE_MAX_SCALARS };

typedef double Flow[FLOW_VALUES];

typedef struct {
    const char *columns[MOST_COLUMNS];
    CsvLayout layout;
    void *csv_series;
    Surroundings *surroundings;
    Stencil *stencils;
    Flow *all_flows;     /* STENCIL_MAX for each probe */
    double *all_scalars; /* likewise, and then for each scalar */

    /* Those of the cells that are this rank's own, level by level. */
    int own_first[NEST_MAX_LEVELS + 1];
    Box *own_cells;
    int *own_places;
    Flow *own_flows;
    double *own_scalars;
} Probes;

static Status allocate(const Case *spec, void **self, Error *error)
{
    TRY(memory_allocate(self, 1, sizeof(Probes), error));
    Probes *probes = *self;
    const int count = spec->output.probe_count, columns = VARIABLE_COUNT + spec->scalar_count;
    *probes = (Probes){
        .columns = {"ux", "uy", "uz", "p"},
        .layout = {"probes.csv", "probe", probes->columns, columns, columns, "probes_alike_from", false}};
    for (int i = 0; i < spec->scalar_count; i++)
        probes->columns[VARIABLE_COUNT + i] = spec->scalars[i].name;
    const int64_t cells = (int64_t)count * STENCIL_MAX;
    TRY(csv_series_create(&probes->layout, count, &probes->csv_series, error));
    TRY(ALLOCATE(probes->surroundings, count, error));
    TRY(ALLOCATE(probes->stencils, count, error));
    TRY(ALLOCATE(probes->all_flows, cells, error));
    TRY(ALLOCATE(probes->all_scalars, cells * spec->scalar_count, error));
    TRY(ALLOCATE(probes->own_scalars, cells * spec->scalar_count, error));
    TRY(ALLOCATE(probes->own_cells, cells, error));
    TRY(ALLOCATE(probes->own_places, cells, error));
    return ALLOCATE(probes->own_flows, cells, error);
}

static Vec3 position_of(const Case *spec, int probe)
{
    return site_point_to_tunnel(spec, spec->output.probes[probe].position);
}

static int level_of(const Case *spec, int probe)
{
    return nest_level_at(&spec->nest, position_of(spec, probe));
}

static void list_own_cells(Probes *probes, const Run *run)
{
    int count = 0;
    for (int level = 0; level < nest_levels(&run->spec->nest); level++) {
        for (int i = 0; i < run->spec->output.probe_count; i++) {
            const Stencil *stencil = &probes->stencils[i];
            for (int k = level_of(run->spec, i) == level ? 0 : stencil->count; k < stencil->count; k++) {
                if (!region_contains(solver_own_cells(run->solver, level, false), stencil->cells[k]))
                    continue;
                probes->own_cells[count] = box_round(stencil->cells[k], 0);
                probes->own_places[count++] = i * STENCIL_MAX + k;
            }
        }
        probes->own_first[level + 1] = count;
    }
}

static Status find_stencil(const Case *spec, int index, const Surroundings *surroundings, Stencil *stencil,
                           Error *error)
{
    const Probe *probe = &spec->output.probes[index];
    *stencil = stencil_at(&spec->nest.grids[level_of(spec, index)], position_of(spec, index), surroundings);
    if (stencil->count == 0)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: %s'%s' is inside a body; move it into the fluid or onto the wall", probe->place,
                    probe->is_tap ? "" : "probe ", probe->name);
    return STATUS_OK;
}

static Status check_stencils(const Case *spec, const Scene *scene, Error *error)
{
    for (int i = 0; i < spec->output.probe_count; i++) {
        Surroundings surroundings = {0};
        Stencil stencil;
        TRY(stencil_fill_from_scene(scene, &spec->nest, position_of(spec, i), &surroundings, error));
        TRY(find_stencil(spec, i, &surroundings, &stencil, error));
    }
    return STATUS_OK;
}

/* A view of the case that has other probes. */
static Case with_probes(const Case *spec, Probe *probes, int count)
{
    Case view = *spec;
    view.output.probes = probes;
    view.output.probe_count = count;
    return view;
}

Status probes_check(const Case *spec, const Scene *scene, Error *error)
{
    Probe tap = case_pressure_tap(spec);
    const Case tapped = with_probes(spec, &tap, spec->reference.has_pressure);
    TRY(check_stencils(&tapped, scene, error));
    return check_stencils(spec, scene, error);
}

/* A stencil may reach into its level's coarse-fine buffer, or the overlap under a finer level. Both hold
 * valid flow. */
static Status create(const Run *run, void **self, Error *error)
{
    const Case *spec = run->spec;
    TRY(comm_agree(run->comm, allocate(spec, self, error), error));
    Probes *probes = *self;
    for (int i = 0; i < spec->output.probe_count; i++) {
        const int level = level_of(spec, i);
        stencil_fill_from_voxels(solver_voxels(run->solver, level),
                                 solver_own_cells(run->solver, level, false), position_of(spec, i),
                                 &probes->surroundings[i]);
    }
    comm_overlay(run->comm, probes->surroundings, spec->output.probe_count * (int)sizeof(Surroundings));

    for (int i = 0; i < spec->output.probe_count; i++)
        TRY(find_stencil(spec, i, &probes->surroundings[i], &probes->stencils[i], error));
    list_own_cells(probes, run);
    return STATUS_OK;
}

static Status begin(void *self, const Run *run, const Resumption *resumption, Error *error)
{
    CsvSeries *csv_series = ((Probes *)self)->csv_series;
    if (!resumption)
        return csv_series_begin(csv_series, run, NULL, error);
    Resumption own = *resumption;
    own.has_new_rows |= own.has_new_probes;
    return csv_series_begin(csv_series, run, &own, error);
}

static Status gather_flows(Probes *probes, const Run *run, Error *error)
{
    const int bytes = run->spec->output.probe_count * STENCIL_MAX * (int)sizeof(Flow);
    const int *first = probes->own_first, levels = nest_levels(&run->spec->nest);
    Status status = STATUS_OK;
    solver_show_midstep(run->solver, true);
    for (int level = 0; level < levels && status == STATUS_OK; level++)
        status = solver_read_flow(run->solver, level, probes->own_cells + first[level],
                                  first[level + 1] - first[level], probes->own_flows[first[level]], error);
    solver_show_midstep(run->solver, false);
    memset(probes->all_flows, 0, (size_t)bytes);
    for (int i = 0; i < first[levels]; i++)
        memcpy(probes->all_flows[probes->own_places[i]], probes->own_flows[i], sizeof(Flow));
    comm_overlay(run->comm, probes->all_flows, bytes);
    return comm_agree(run->comm, status, error);
}

static Status gather_scalars(Probes *probes, const Run *run, Error *error)
{
    const int *first = probes->own_first, levels = nest_levels(&run->spec->nest);
    const int64_t scalars = run->spec->scalar_count;
    const size_t cell_bytes = (size_t)scalars * sizeof(double),
                 bytes = (size_t)run->spec->output.probe_count * STENCIL_MAX * cell_bytes;
    Status status = STATUS_OK;
    for (int level = 0; level < levels && status == STATUS_OK; level++) {
        const Region cells = {probes->own_cells + first[level], first[level + 1] - first[level], 0};
        status = solver_read_scalars(run->solver, selection_of_level(level), &cells,
                                     probes->own_scalars + first[level] * scalars, error);
    }
    memset(probes->all_scalars, 0, bytes);
    for (int i = 0; i < first[levels]; i++)
        memcpy(probes->all_scalars + probes->own_places[i] * scalars, probes->own_scalars + i * scalars,
               cell_bytes);
    comm_overlay(run->comm, probes->all_scalars, (int)bytes);
    return comm_agree(run->comm, status, error);
}

/* Only the cells that a level owns have scalars. */
static double scalar_at(const Probes *probes, const Run *run, int probe, int scalar)
{
    const Stencil *stencil = &probes->stencils[probe];
    const Region *owned = &run->spec->nest.regions[level_of(run->spec, probe)].owned;
    double sum = 0, weight = 0;
    for (int k = 0; k < stencil->count; k++) {
        sum += stencil->weights[k] *
               probes->all_scalars[(probe * STENCIL_MAX + k) * run->spec->scalar_count + scalar];
        weight += region_contains(owned, stencil->cells[k]) ? stencil->weights[k] : 0;
    }
    return weight > 0 ? sum / weight * scalar_unit(run->spec, run->lattice, scalar) : nan("");
}

static double value_at(const Probes *probes, int probe, int value)
{
    const Stencil *stencil = &probes->stencils[probe];
    double sum = 0;
    for (int k = 0; k < stencil->count; k++)
        sum += stencil->weights[k] * probes->all_flows[probe * STENCIL_MAX + k][value];
    return sum;
}

static void interpolate(const Probes *probes, const Case *spec, int probe, FlowUnits units,
                        double row[VARIABLE_COUNT])
{
    Flow flow;
    for (int value = 0; value < FLOW_VALUES; value++)
        flow[value] = value_at(probes, probe, value);
    const Vec3 velocity = site_vector_from_tunnel(spec, vec3(flow[UX], flow[UY], flow[UZ]));
    memcpy(&flow[UX], velocity.v, sizeof velocity.v);
    for (int variable = 0; variable < VARIABLE_COUNT; variable++)
        row[variable] = units_variable(units, flow, variable);
}

static Status record(Probes *probes, const Run *run, const Sample *sample, Error *error)
{
    for (int i = 0; i < run->spec->output.probe_count; i++) {
        double row[MOST_COLUMNS];
        interpolate(probes, run->spec, i, units_of_flow(run, &sample->fluid), row);
        for (int k = 0; k < run->spec->scalar_count; k++)
            row[VARIABLE_COUNT + k] = scalar_at(probes, run, i, k);
        csv_series_add(probes->csv_series, run, sample->step, run->spec->output.probes[i].name, row);
    }
    return csv_series_flush(probes->csv_series, run, sample, error);
}

static Status observe(void *self, const Run *run, const Sample *sample, Error *error)
{
    Probes *probes = self;
    const bool is_writer = run->comm->rank == 0;
    if (!sample->loads || run->spec->output.probe_count == 0)
        return STATUS_OK;
    TRY(gather_flows(probes, run, error));
    if (run->spec->scalar_count > 0)
        TRY(gather_scalars(probes, run, error));
    return is_writer ? record(probes, run, sample, error) : STATUS_OK;
}

static Status register_state(void *self, const Run *run, Registry *registry, Error *error)
{
    return csv_series_register_state(((Probes *)self)->csv_series, run, registry, error);
}

static Status summarise_probes(const SeriesWindow *window, const Run *run, json_t *summary, Error *error)
{
    json_t *all, *one;
    TRY(series_window_note_start(window, run, summary, "probes", error));
    TRY(json_put_object(summary, "probes", &all, error));
    for (int i = 0; i < run->spec->output.probe_count; i++) {
        TRY(json_put_object(all, run->spec->output.probes[i].name, &one, error));
        TRY(series_window_summarise(window, i, 0, VARIABLE_COUNT + run->spec->scalar_count, one, error));
    }
    return STATUS_OK;
}

static Status summarise(const void *self, const Run *run, json_t *summary, Error *error)
{
    SeriesWindow window = {0};
    Status status = series_window_read(&window, ((const Probes *)self)->csv_series, run, error);
    if (status == STATUS_OK)
        status = summarise_probes(&window, run, summary, error);
    series_window_free(&window);
    return status;
}

static void destroy(void *self)
{
    Probes *probes = self;
    if (!probes)
        return;
    csv_series_destroy(probes->csv_series);
    free(probes->surroundings);
    free(probes->stencils);
    free(probes->all_flows);
    free(probes->own_cells);
    free(probes->own_places);
    free(probes->own_flows);
    free(probes->all_scalars);
    free(probes->own_scalars);
    free(probes);
}

const Observer probes_observer = {
    .create = create,
    .begin = begin,
    .observe = observe,
    .register_state = register_state,
    .summarise = summarise,
    .destroy = destroy,
};

Status probes_read_tap(const Run *run, FlowStats *fluid, Error *error)
{
    if (!run->spec->reference.has_pressure)
        return STATUS_OK;
    Probe tap = case_pressure_tap(run->spec);
    const Case spec = with_probes(run->spec, &tap, 1);
    Run tapping = *run;
    tapping.spec = &spec;
    void *probes = NULL;
    Status status = create(&tapping, &probes, error);
    if (status == STATUS_OK)
        status = gather_flows(probes, &tapping, error);
    if (status == STATUS_OK)
        fluid->tap_density = value_at(probes, 0, DENSITY);
    destroy(probes);
    return status;
}

static Status place_points(const Case *spec, int count, const double *points, Probe **probes, Error *error)
{
    static char name[] = "sample";
    TRY(ALLOCATE(*probes, count, error));
    for (int i = 0; i < count; i++, points += 3) {
        (*probes)[i] = (Probe){name, spec->path,
                               vec3(points[0], points[1], spec->dimensions == 3 ? points[2] : 0), false};
        TRY(in_tunnel_check_probe(spec, &(*probes)[i], error));
    }
    return STATUS_OK;
}

Status probes_sample(const Run *run, int count, const double *points, double *values, Error *error)
{
    Case spec = with_probes(run->spec, NULL, count);
    Run sampling = *run;
    sampling.spec = &spec;
    void *probes = NULL;
    FlowStats fluid;
    Status status =
        comm_agree(run->comm, place_points(run->spec, count, points, &spec.output.probes, error), error);
    if (status == STATUS_OK)
        status = create(&sampling, &probes, error);
    if (status == STATUS_OK)
        status = gather_flows(probes, &sampling, error);
    if (status == STATUS_OK)
        status = solver_reduce(run->solver, false, &fluid, error);
    if (status == STATUS_OK)
        status = probes_read_tap(run, &fluid, error);
    if (status == STATUS_OK && fluid.not_finite + fluid.runaway > 0)
        status = FAIL(error, STATUS_DIVERGED, "the flow has diverged, so it cannot be sampled");
    for (int i = 0; i < count && status == STATUS_OK; i++)
        interpolate(probes, run->spec, i, units_of_flow(run, &fluid), &values[(int64_t)i * VARIABLE_COUNT]);
    destroy(probes);
    free(spec.output.probes);
    return status;
}
