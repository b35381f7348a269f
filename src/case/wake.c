#include "case/wake.h"

#include "case/refinement.h"

/* A bar sheds from a Reynolds number of about 45 on its width, and a compact body from about 200. */
static bool sheds_at(const Case *spec, Bounds body, double speed)
{
    const double width = refinement_body_width(spec, body);
    const double span =
        fmax(refinement_extent_across(spec, body, 1), refinement_extent_across(spec, body, 2));
    return speed * width / spec->fluid.kinematic_viscosity >= (span > WAKE_SLENDERNESS * width ? 40 : 150);
}

bool wake_may_shed(const Case *spec, Bounds body)
{
    return sheds_at(spec, body, spec->wind.speed);
}

/* Zones have wakes as bodies do, and in still air all go at reference.speed. */
Wake wake_of(const Case *spec, const Bounds *bounds, double length)
{
    Wake wake = {.length = length};
    for (int i = 0; i < case_object_count(spec) && bounds; i++) {
        if (case_is_terrain(spec, i))
            continue;
        const double width = refinement_body_width(spec, bounds[i]);
        if (width > wake.width) {
            wake.width = width;
            wake.widest = i;
        }
        wake.shedding += sheds_at(spec, bounds[i], case_flow_speed(spec));
    }
    return wake;
}

/* A section's vortex street grows slowly out of a symmetric wake. */
double wake_forming_distance(const Case *spec, Wake wake)
{
    return 1.5 * wake.length + (spec->dimensions == 2 && wake.shedding > 0 ? 60 : 12) * wake.width;
}

double wake_adjusting_distance(Wake wake)
{
    return 1.5 * wake.length + 6 * wake.width;
}

/* An interval narrows as the root of the window, but no window is shorter than a few periods of shedding. */
double wake_averaging_distance(const Case *spec, Wake wake)
{
    if (wake.shedding == 0)
        return 2 * fmax(wake.length, wake.width);
    return WAKE_AVERAGED_WIDTHS * wake.width * fmax(pow(WAKE_USUAL_TOLERANCE / spec->run.tolerance, 2), 0.5);
}
