#include "oracle/oracle.h"

#include <stdlib.h>

#include "base/memory.h"
#include "oracle/transfer.h"
#include "oracle/zone.h"

struct Oracle {
    const Case *spec;
    OracleZone zones[NEST_MAX_ZONES];
    OracleImpulse *impulses; /* for each body */
    int mass_doublings;      /* the mass is restored every 2^this steps */
};

int64_t oracle_bytes(const Nest *nest)
{
    int64_t bytes = 0;
    for (int zone = 0; zone < nest->count; zone++)
        bytes = size_sum(bytes, oracle_zone_bytes(nest, zone));
    return bytes;
}

Status oracle_create(const Case *spec, const Lattice *lattice, const Scene *scene, Oracle **result,
                     Error *error)
{
    TRY(ALLOCATE(*result, 1, error));
    Oracle *oracle = *result;
    oracle->spec = spec;
    TRY(ALLOCATE(oracle->impulses, spec->body_count, error));
    for (int zone = 0; zone < spec->nest.count; zone++) {
        TRY(oracle_zone_create(spec, lattice, scene, zone, &oracle->zones[zone], error));
        oracle_zone_end_step(&oracle->zones[zone]);
    }
    return STATUS_OK;
}

void oracle_destroy(Oracle *oracle)
{
    if (!oracle)
        return;
    for (int zone = 0; zone < oracle->spec->nest.count; zone++)
        oracle_zone_free(&oracle->zones[zone]);
    free(oracle->impulses);
    free(oracle);
}

/* The mean density of the fluid, less 1. */
static double mass_excess(const Oracle *oracle)
{
    const Nest *nest = &oracle->spec->nest;
    double excess = 0, volume = 0;
    for (const OracleZone *zone = oracle->zones; zone < oracle->zones + nest->count; zone++) {
        const double cell_volume = ldexp(1, zone->level * oracle->spec->dimensions);
        for (int64_t i = 0; i < box_cells(zone->voxels.box); i++) {
            int64_t cell[3];
            box_cell_at(zone->voxels.box, i, cell);
            if (zone->voxels.solid[i] || !nest_owns(nest, zone->index, cell))
                continue;
            excess += cell_volume * (populations_to_cumulants(oracle_zone_now(zone, cell)).density - 1);
            volume += cell_volume;
        }
    }
    return excess / volume;
}

static void lower_density(OracleZone *zone, double excess)
{
    for (int64_t i = 0; i < box_cells(zone->padded); i++) {
        const double density = populations_to_cumulants(&zone->now[i]).density;
        for (int link = 0; link < LINK_COUNT; link++)
            zone->now[i].f[link] *= (density - excess) / density;
    }
}

static void restore_mass(Oracle *oracle)
{
    const double excess = mass_excess(oracle), drift = fabs(excess);
    for (int zone = 0; zone < oracle->spec->nest.count; zone++)
        lower_density(&oracle->zones[zone], excess);
    if (drift > 2e-5 && oracle->mass_doublings > 0)
        oracle->mass_doublings--;
    if (drift < 5e-6 && oracle->mass_doublings < 5 &&
        (oracle->zones[0].step >> oracle->mass_doublings) % 2 == 0)
        oracle->mass_doublings++;
}

static void step_zone(Oracle *oracle, int index)
{
    const Nest *nest = &oracle->spec->nest;
    OracleZone *zone = &oracle->zones[index];
    oracle_zone_begin_step(zone, oracle->impulses);
    for (int child = index; nest_next_child(nest, index, &child);) {
        step_zone(oracle, child);
        step_zone(oracle, child);
        oracle_restrict(zone, &oracle->zones[child]);
    }
    if (index > 0 && zone->step % 2 == 0)
        oracle_prolong(&oracle->zones[nest->zones[index].parent], zone);
    oracle_zone_end_step(zone);
}

void oracle_step(Oracle *oracle)
{
    step_zone(oracle, 0);

    const Case *spec = oracle->spec;
    const bool may_leak =
        spec->body_count > 0 || grid_has_face(&spec->grid, FACE_MOVING) || nest_levels(&spec->nest) > 1;
    if (may_leak && !grid_has_face(&spec->grid, FACE_OUTLET) &&
        oracle->zones[0].step % (1 << oracle->mass_doublings) == 0)
        restore_mass(oracle);
}

void oracle_flow(const Oracle *oracle, int zone, const int64_t cell[3], double flow[4])
{
    const Cumulants state = populations_to_cumulants(oracle_zone_now(&oracle->zones[zone], cell));
    flow[0] = state.density - 1;
    for (int axis = 0; axis < 3; axis++)
        flow[1 + axis] = state.velocity.v[axis] - oracle->zones[zone].lattice.acceleration.v[axis] / 2;
}

void oracle_load(const Oracle *oracle, int body, Vec3 *force, Vec3 *moment)
{
    const double finest_steps = ldexp((double)oracle->zones[0].step, oracle->zones[0].level);
    *force = vec3_scale(oracle->impulses[body].linear, 1 / finest_steps);
    *moment = vec3_scale(oracle->impulses[body].angular, 1 / finest_steps);
}
