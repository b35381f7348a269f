#include "output/surface/surface_map.h"

#include <stdlib.h>

#include "base/memory.h"
#include "output/core/units.h"
#include "output/surface/peaks.h"
#include "output/surface/smoothing.h"
#include "output/surface/surface_accumulator.h"
#include "output/surface/surface_layout.h"
#include "output/surface/turning_means.h"

enum { BATCH = 1 << 13, SUMS_PER_POINT = sizeof(SmoothingSums) / sizeof(int64_t) };

/* Interfaces are far apart, so a point has shares in two levels at most. */
typedef struct {
    int level;
    double share; /* the next coarser level has the rest */
} Blend;

typedef struct {
    float cp, cf[3], swings[SWINGS];
    float cell; /* the size of those that gave it, in finest cells; 0 where it is dry */
} Estimate;

typedef struct {
    const Run *run;
    Lattice finest;
    double dynamic_pressure;
    double tap_cp; /* the files' cp counts from it, but not the integrals, which go with the forces */
    SurfaceLayout layout;
    OutputMesh output_mesh;
    WallMeans means[NEST_MAX_LEVELS];
    const TurningMeans *turning;

    SurfacePoint *points; /* a batch */
    Blend *blends;
    SmoothingSums *weighted; /* of every point on its finer level, and then on its coarser */
    int batched;

    /* On rank 0. */
    Estimate *estimates; /* per fragment */
    int64_t estimate_count, estimate_capacity, accumulated;
    SurfaceAccumulator accumulator;
    BodySurface *bodies;
} Mapper;

static Blend blend_at(const Nest *nest, Vec3 point)
{
    for (int level = 0; level < nest_coarsest(nest); level++) {
        const double share = nest_share(nest, level, point_in_finer_cells(nest, point, -level), NULL);
        if (share > 0)
            return (Blend){level, share};
    }
    return (Blend){nest_coarsest(nest), 1};
}

/* A level's link groups go on a little beyond its last share, and the points there count too. */
static void cover_batch(Mapper *self)
{
    const Nest *nest = &self->run->spec->nest;
#pragma omp parallel for schedule(dynamic, 64) if (self->batched == BATCH)
    for (int i = 0; i < self->batched; i++) {
        const int own = blend_at(nest, self->points[i].centre).level;
        for (int level = own > 0 ? own - 1 : 0; level <= own + 1 && level < nest_levels(nest); level++)
            smoothing_add_coverage(&self->means[level], self->points[i]);
    }
    self->batched = 0;
}

static Status add_to_coverage(void *context, const Fragment *fragment, Error *error)
{
    (void)error;
    Mapper *self = context;
    if (!case_body_turns(self->run->spec, fragment->point.body))
        self->points[self->batched++] = fragment->point;
    if (self->batched == BATCH)
        cover_batch(self);
    return STATUS_OK;
}

/* Returns whether two levels share the point. */
static bool smooth_point(const Mapper *self, int index)
{
    const SurfacePoint point = self->points[index];
    const Blend blend = self->blends[index] = blend_at(&self->run->spec->nest, point.centre);
    self->weighted[index] = smoothing_sums(&self->means[blend.level], point);
    self->weighted[self->batched + index] =
        blend.share < 1 ? smoothing_sums(&self->means[blend.level + 1], point) : (SmoothingSums){0};
    return blend.share < 1;
}

/* Returns the size of the cells that give it, or 0 if the point is dry. */
static double blend_levels(const Mapper *self, int index, Traction *traction)
{
    const SurfacePoint *point = &self->points[index];
    const SmoothingSums *fine = &self->weighted[index], *coarse = fine + self->batched;
    const WallMeans *means = &self->means[self->blends[index].level];
    if (fine->visible_cells == 0 && coarse->visible_cells == 0)
        return 0;

    /* A gap may be open on one level alone, which then gives all. */
    const double rest = coarse->visible_cells == 0 ? 0
                        : fine->visible_cells == 0 ? 1
                                                   : 1 - self->blends[index].share;
    if (rest < 1)
        *traction = smoothing_traction(means, point, fine, self->dynamic_pressure);
    if (rest > 0) {
        const Traction other = smoothing_traction(means + 1, point, coarse, self->dynamic_pressure);
        traction->cp += rest * (other.cp - traction->cp);
        traction->cf = vec3_add(traction->cf, vec3_scale(vec3_subtract(other.cf, traction->cf), rest));
        for (int i = 0; i < SWINGS; i++)
            traction->swings[i] += rest * (other.swings[i] - traction->swings[i]);
    }
    return ldexp(1 + rest, means->level);
}

static void keep_estimate(Mapper *self, int index)
{
    const SurfacePoint *point = &self->points[index];
    Estimate *estimate = &self->estimates[self->estimate_count++];
    Traction traction = {0};
    estimate->cell =
        case_body_turns(self->run->spec, point->body)
            ? (float)turning_means_traction(self->turning, point, self->dynamic_pressure, &traction)
            : (float)blend_levels(self, index, &traction);
    estimate->cp = (float)traction.cp;
    for (int axis = 0; axis < 3; axis++)
        estimate->cf[axis] = (float)traction.cf.v[axis];
    for (int i = 0; i < SWINGS; i++)
        estimate->swings[i] = (float)traction.swings[i];
}

/* Collective: every rank visits the same fragments. */
static Status estimate_batch(Mapper *self, Error *error)
{
    const Comm *comm = self->run->comm;
    const int64_t needed = comm->rank == 0 ? self->estimate_count + self->batched : 0;
    TRY(comm_agree(comm, RESERVE(self->estimates, self->estimate_capacity, needed, error), error));
    bool is_blended = false;
#pragma omp parallel for schedule(dynamic, 64) reduction(|| : is_blended) if (self->batched == BATCH)
    for (int i = 0; i < self->batched; i++)
        is_blended = smooth_point(self, i) || is_blended;
    comm_total(comm, self->weighted, (int64_t)self->batched * (is_blended ? 2 : 1) * SUMS_PER_POINT);
    for (int i = 0; i < self->batched && comm->rank == 0; i++)
        keep_estimate(self, i);
    self->batched = 0;
    return STATUS_OK;
}

static Status add_to_batch(void *context, const Fragment *fragment, Error *error)
{
    Mapper *self = context;
    self->points[self->batched++] = fragment->point;
    return self->batched == BATCH ? estimate_batch(self, error) : STATUS_OK;
}

static void add_to_body(BodySurface *body, const SurfacePoint *point, const SurfaceValues *values)
{
    const Vec3 traction = vec3_subtract(values->cf, vec3_scale(point->normal, values->cp));
    body->area += point->area;
    body->y_plus += point->area * values->y_plus;
    body->y_plus_max = fmax(body->y_plus_max, values->y_plus);
    body->pressure_drag -= point->area * values->cp * point->normal.v[0];
    body->friction_drag += point->area * values->cf.v[0];
    body->residual = vec3_subtract(body->residual, vec3_scale(traction, point->area));
}

static Status accumulate(void *context, const Fragment *fragment, Error *error)
{
    Mapper *self = context;
    const Estimate *estimate = &self->estimates[self->accumulated++];
    if (fragment->triangle >= self->output_mesh.shown_count)
        return STATUS_OK;
    if (estimate->cell == 0)
        return surface_accumulator_add(&self->accumulator, fragment, NULL, error);
    const Vec3 cf = vec3_of_floats(estimate->cf);
    const double friction_speed = sqrt(vec3_length(cf) * self->dynamic_pressure);
    SurfaceValues values = {.cp = (double)estimate->cp,
                            .cf = cf,
                            .y_plus = friction_speed * (double)estimate->cell / (2 * self->finest.viscosity)};
    BodySurface *body = &self->bodies[fragment->point.body];
    add_to_body(body, &fragment->point, &values);
    values.cp -= self->tap_cp;
    values.cp_rms = (double)estimate->swings[SWING_RMS];
    values.cp_min = values.cp - (double)estimate->swings[SWING_BELOW];
    values.cp_max = values.cp + (double)estimate->swings[SWING_ABOVE];
    body->cp_min = fmin(body->cp_min, values.cp_min);
    body->cp_max = fmax(body->cp_max, values.cp_max);
    return surface_accumulator_add(&self->accumulator, fragment, &values, error);
}

static Status accumulate_and_write(Mapper *self, int64_t *bytes, Error *error)
{
    const Case *spec = self->run->spec;
    TRY(surface_accumulator_create(&self->accumulator, spec, &self->output_mesh, self->layout.has_fine_file,
                                   error));
    self->accumulator.peak_time = units_time(self->run, peaks_interval_steps(self->run));
    TRY(fragments_visit(&self->output_mesh, &spec->nest, self->layout.fragment_size, accumulate, self,
                        error));
    return surface_accumulator_write(&self->accumulator, self->run->folder, bytes, error);
}

static Status prepare(Mapper *self, const WallRecord *record, Error *error)
{
    const Run *run = self->run;
    TRY(ALLOCATE(self->points, BATCH, error));
    TRY(ALLOCATE(self->blends, BATCH, error));
    TRY(ALLOCATE(self->weighted, 2 * (int64_t)BATCH, error));
    TRY(output_mesh_create(run->scene, self->layout.spacing, &self->output_mesh, error));
    for (int level = 0; level < nest_levels(&run->spec->nest); level++)
        TRY(wall_means_create(&self->means[level], level, run->spec, &self->finest, run->scene, record,
                              error));
    if (!self->means->is_modelled)
        return STATUS_OK;
    TRY(fragments_visit(&self->output_mesh, &run->spec->nest, self->layout.fragment_size, add_to_coverage,
                        self, error));
    cover_batch(self);
    for (int level = 0; level < nest_levels(&run->spec->nest); level++)
        smoothing_balance(&self->means[level]);
    return STATUS_OK;
}

static Status map(Mapper *self, const WallRecord *record, int64_t *bytes, Error *error)
{
    const Run *run = self->run;
    TRY(comm_agree(run->comm, prepare(self, record, error), error));
    Vec3 forces[CASE_MAX_BODIES];
    TRY(wall_record_body_forces(record, run->comm, run->spec->body_count, forces, error));
    for (int body = 0; body < run->spec->body_count; body++) {
        if (case_body_turns(run->spec, body))
            forces[body] = vec3_scale(turning_means_impulse(self->turning, body),
                                      1 / (record->steps * nest_finest_substeps(&run->spec->nest)));
        self->bodies[body] = (BodySurface){.cp_min = HUGE_VAL,
                                           .cp_max = -HUGE_VAL,
                                           .residual = vec3_scale(forces[body], 1 / self->dynamic_pressure)};
    }
    TRY(fragments_visit(&self->output_mesh, &run->spec->nest, self->layout.fragment_size, add_to_batch, self,
                        error));
    TRY(estimate_batch(self, error));
    return comm_agree(run->comm, run->comm->rank == 0 ? accumulate_and_write(self, bytes, error) : STATUS_OK,
                      error);
}

Status surface_map_write(const Run *run, const WallRecord *record, BodySurface *bodies, int64_t *bytes,
                         Error *error)
{
    const Lattice finest = lattice_refined(run->lattice, nest_finest_substeps(&run->spec->nest));
    const double speed = case_reference_speed(run->spec) / finest.speed_unit;
    Mapper self = {.run = run,
                   .dynamic_pressure = speed * speed / 2,
                   .tap_cp = record->tap_pressure / (speed * speed / 2),
                   .finest = finest,
                   .turning = record->turning,
                   .layout = surface_layout_of(run->spec, run->scene),
                   .bodies = bodies};
    const Status status = map(&self, record, bytes, error);
    surface_accumulator_free(&self.accumulator);
    for (int level = 0; level < NEST_MAX_LEVELS; level++)
        wall_means_free(&self.means[level]);
    output_mesh_free(&self.output_mesh);
    free(self.points);
    free(self.blends);
    free(self.weighted);
    free(self.estimates);
    return status;
}
