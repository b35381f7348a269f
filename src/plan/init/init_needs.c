#include "plan/init/init_needs.h"

/* In the surface's cells. Below the least, even the finest level would see a sharp edge or a closed seam. */
static const double wanted_in_radius = 16, least_in_radius = 1, wanted_in_gap = 10, least_in_gap = 0.75;
static const double fewest_along = 40; /* a body or a wing; until then, all of its surface lacks cells */

/* With fewer than these, a tail's lift jumps with its angle, and its lever makes that a large moment. Below
 * the least, even the finest level would have too few. */
static const double wanted_in_chord = 20, least_in_chord = 4;

/* Pressure changes fastest where the wind meets a body, and little flows through the gaps between the parts
 * of a vehicle. */
static const double windward_weight = 0.7, vehicle_gap_weight = 0.25;

static Vec3 folded(const Inference *inference, Vec3 position)
{
    const double middle = bounds_middle(inference->bounds).v[1];
    if (inference->surface.is_symmetric)
        position.v[1] = middle + fabs(position.v[1] - middle);
    position.v[2] *= inference->dimensions == 3;
    return position;
}

/* A tailplane, a fin or a canard is narrower than the wing, but wider than a strut and inboard of the tips.
 */
static bool is_on_tail(const Inference *inference, const WettedPoint *point)
{
    const double share = point->chord / inference->reference_length;
    const double span = bounds_size(inference->bounds).v[1];
    return share > 0.2 && share < 0.8 &&
           fabs(point->position.v[1] - bounds_middle(inference->bounds).v[1]) < 0.3 * span;
}

bool need_is_everywhere(const Inference *inference, double cell)
{
    const double length =
        inference->is_aircraft ? inference->reference_length : bounds_size(inference->bounds).v[0];
    return length / cell < fewest_along;
}

/* A town's cells are already sized for its usual street. */
Need need_of(const Inference *inference, double cell, const WettedPoint *point)
{
    const double street = inference->street_width;
    const bool has_gap = point->gap >= least_in_gap * cell && point->gap < wanted_in_gap * cell &&
                         (street == 0 || point->gap < street / 2);
    const Vec3 position = folded(inference, point->position);
    Need need = {point, {position, position}, DETAIL_CURVE, .size = point->radius};
    if (is_on_tail(inference, point) && point->chord >= least_in_chord * cell &&
        point->chord < wanted_in_chord * cell) {
        need.reason = DETAIL_TAIL;
        need.size = point->chord;
        need.levels = log2(wanted_in_chord * cell / point->chord);
    } else if (need_is_everywhere(inference, cell)) {
        need.levels = 0;
    } else if (has_gap) {
        bounds_include(&need.span,
                       folded(inference, vec3_add(point->position, vec3_scale(point->normal, point->gap))));
        need.reason = point->faces_floor ? DETAIL_CLEARANCE : DETAIL_GAP;
        need.size = point->gap;
        need.levels = log2(wanted_in_gap * cell / point->gap);
    } else if (point->radius >= least_in_radius * cell && point->radius < wanted_in_radius * cell) {
        need.levels = log2(wanted_in_radius * cell / point->radius);
    }
    return need;
}

double need_gain(const Inference *inference, const Need *need)
{
    const double weight = need->reason == DETAIL_CURVE ? 1 - windward_weight * need->point->normal.v[0]
                          : need->reason == DETAIL_GAP && inference->kind == KIND_CAR ? vehicle_gap_weight
                                                                                      : 1;
    return weight * fmin(need->levels, INIT_MAX_DEPTH) / inference->surface.count;
}
