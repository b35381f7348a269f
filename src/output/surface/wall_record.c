#include "output/surface/wall_record.h"

#include "solver/block/number.h"

/* Leaves room for the greatest load on the coarsest level. */
enum { FORCE_BITS = 36 };

Vec3 wall_record_force(const WallRecord *record, int link_group)
{
    const double steps =
        record->steps * nest_substeps(&record->spec->nest, record->link_groups[link_group].level);
    Vec3 force;
    for (int axis = 0; axis < 3; axis++)
        force.v[axis] = number_from_sum(record->sums[link_group].force[axis], LOAD_BITS) / steps;
    return force;
}

static double sample_mean(const WallRecord *record, int64_t sum)
{
    return ldexp((double)sum, -SAMPLE_BITS) / record->samples;
}

double wall_record_pressure(const WallRecord *record, int link_group)
{
    return sample_mean(record, record->sums[link_group].density) / 3;
}

Vec3 wall_record_stress(const WallRecord *record, int link_group)
{
    const int64_t *sums = record->sums[link_group].stress;
    return vec3(sample_mean(record, sums[0]), sample_mean(record, sums[1]), sample_mean(record, sums[2]));
}

void wall_record_swings(const WallRecord *record, int link_group, double swings[SWINGS])
{
    const PressureStatistics *pressure = &record->pressures[link_group];
    const int precision = record->spec->model.precision;
    const double mean = number_value(pressure->mean, precision);
    swings[SWING_RMS] = sqrt(number_value(pressure->squares, precision) / fmax(record->intervals, 1));
    swings[SWING_BELOW] = fmax(mean - number_value(pressure->least, precision), 0);
    swings[SWING_ABOVE] = fmax(number_value(pressure->most, precision) - mean, 0);
}

/* The part that counts towards the body's. */
static Vec3 weighted_force(const WallRecord *record, int link_group)
{
    const WallLinkGroup *group = &record->link_groups[link_group];
    const double density = sample_mean(record, record->sums[link_group].density);
    return vec3_add(vec3_scale(wall_record_force(record, link_group), (double)group->weight),
                    vec3_scale(vec3_of_floats(group->closure), density));
}

Status wall_record_body_forces(const WallRecord *record, const Comm *comm, int body_count, Vec3 *forces,
                               Error *error)
{
    ExactSum sums[3 * CASE_MAX_BODIES + 1] = {{0}};
    for (int i = 0; i < record->count; i++) {
        const WallLinkGroup *group = &record->link_groups[i];
        const int bits = FORCE_BITS + group->level * (nest_is_2d(&record->spec->nest) ? 1 : 2);
        const Vec3 force = weighted_force(record, i);
        ExactSum *sum = &sums[3 * (int64_t)group->body];
        for (int axis = 0; axis < 3; axis++)
            sum[axis] = exact_add(sum[axis], exact_from(llrint(ldexp(force.v[axis], bits))));
    }
    TRY(comm_sum_exact(comm, sums, 3 * body_count, STATUS_OK, error));
    for (int i = 0; i < 3 * body_count; i++)
        forces[i / 3].v[i % 3] = number_from_sum(sums[i], FORCE_BITS);
    return STATUS_OK;
}
