#include "output/fields/field_wall_law.h"

#include "kernels/abi/wall_frame.h"

enum { UPWIND_SAMPLES = 16 };

/* The lowest cells take up a level's profile by a factor e in this many of its cells, on an empty site. */
static const double adjusting_cells = 12;

/* The speed over u_tau / kappa: straight below the matching height, and logarithmic above. */
static double profile(double height, double cell, double roughness)
{
    const double matching = fmax(WALL_MATCHING_CELLS * cell, height);
    return log1p(matching / roughness) - (matching - height) / (matching + roughness);
}

/* Air that has crossed an interface still has the profile of the level that it left. So this is a mean over
 * the levels upwind, at the quantiles of an exponential memory. */
static double upwind_profile(const Run *run, Vec3 point, Vec3 velocity, double wanted, double sampled)
{
    const Case *spec = run->spec;
    const int up = spec->dimensions - 1;
    velocity.v[up] = 0;
    const Vec3 upwind = vec3_length(velocity) > 0 ? vec3_scale(vec3_unit(velocity), -1) : velocity;
    double cell = spec->nest.grids[nest_level_at(&spec->nest, point)].cell, travelled = 0, sum = 0;
    for (int i = 0; i < UPWIND_SAMPLES; i++) {
        const double quantile = -adjusting_cells * log1p(-(i + 0.5) / UPWIND_SAMPLES);
        point = vec3_add(point, vec3_scale(upwind, (quantile - travelled) * cell));
        point.v[up] = spec->grid.origin.v[up] + scene_ground_at(run->scene, point) + wanted;
        travelled = quantile;
        cell = spec->nest.grids[nest_level_at(&spec->nest, point)].cell;
        sum += profile(sampled, cell, case_ground_roughness(spec));
    }
    return sum / UPWIND_SAMPLES;
}

double field_wall_law_factor(const Run *run, Vec3 point, Vec3 velocity, double wanted, double sampled)
{
    const Nest *nest = &run->spec->nest;
    const double roughness = case_ground_roughness(run->spec);
    if (roughness == 0 || wanted >= WALL_MATCHING_CELLS * nest->grids[nest_coarsest(nest)].cell)
        return 1;
    return log1p(wanted / roughness) / (nest_levels(nest) == 1
                                            ? profile(sampled, nest->grids->cell, roughness)
                                            : upwind_profile(run, point, velocity, wanted, sampled));
}
