#include "geometry/mesh/placement.h"

/* Right-handed. Whole quarter turns are taken apart from the rest, so that they are exact. */
static Vec3 turn(Vec3 vector, int axis, double degrees)
{
    int quarters;
    const double radians = remquo(degrees, 90, &quarters) * (PI / 180);
    double cosine = cos(radians), sine = sin(radians);
    for (int quarter = 0; quarter < (quarters % 4 + 4) % 4; quarter++) {
        const double previous = cosine;
        cosine = -sine;
        sine = previous;
    }
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    Vec3 turned = vector;
    turned.v[u] = cosine * vector.v[u] - sine * vector.v[v];
    turned.v[v] = sine * vector.v[u] + cosine * vector.v[v];
    return turned;
}

static void turn_placement(Placement *placement, int axis, double degrees, Vec3 pivot)
{
    if (degrees == 0)
        return;
    for (int i = 0; i < 3; i++)
        placement->axes[i] = turn(placement->axes[i], axis, degrees);
    placement->shift = vec3_add(turn(vec3_subtract(placement->shift, pivot), axis, degrees), pivot);
}

Placement placement_of_body(const Case *spec, const Body *body)
{
    Placement placement = placement_unturned(body->scale, vec3(0, 0, 0));
    for (int axis = 0; axis < 3; axis++)
        turn_placement(&placement, axis, body->rotate.v[axis], body->pivot);
    placement.shift = vec3_add(placement.shift, body->translate);
    turn_placement(&placement, 2, spec->tunnel.turntable, spec->reference.centre);
    return placement;
}

Vec3 placement_quarter_turns(Vec3 degrees)
{
    const double most_incidence = 25;
    for (int axis = 0; axis < 3; axis++) {
        const double angle = remainder(degrees.v[axis], 360);
        degrees.v[axis] = copysign(90 * floor((fabs(angle) + most_incidence) / 90), angle);
    }
    return degrees;
}

Placement placement_in_grid(Placement placement, const Grid *grid, double units)
{
    placement.scale *= units / grid->cell;
    placement.shift = vec3_scale(vec3_subtract(placement.shift, grid->origin), units / grid->cell);
    return placement;
}

bool placement_equal(const Placement *a, const Placement *b)
{
    bool equal = a->scale == b->scale;
    for (int i = 0; i < 3; i++) {
        equal = equal && a->shift.v[i] == b->shift.v[i];
        for (int j = 0; j < 3; j++)
            equal = equal && a->axes[i].v[j] == b->axes[i].v[j];
    }
    return equal;
}
