#include "case/roughness.h"

double case_surface_roughness(const Case *spec, int surface)
{
    const int faces = 6, floor_face = case_floor_face(spec);
    if (surface >= faces)
        return spec->bodies[surface - faces].roughness;
    return surface == floor_face ? spec->tunnel.roughness : 0;
}

bool roughness_is_anywhere(const Case *spec)
{
    for (int i = 0; i < spec->body_count; i++)
        if (spec->bodies[i].roughness > 0)
            return true;
    return spec->tunnel.roughness > 0;
}

Status roughness_check_bodies(const Case *spec, BodyMeasures bodies, Error *error)
{
    for (int i = 0; i < spec->body_count; i++) {
        const Body *body = &spec->bodies[i];
        const double length = bodies.scales ? bodies.scales[i].length : bodies.length;
        if (length > 0 && body->roughness > ROUGHNESS_LARGEST_SHARE * length)
            return FAIL(error, STATUS_BAD_INPUT,
                        "%s: bodies.%s.roughness: %g m is over a tenth of the body's length; the roughness "
                        "length is in metres, and about a thirtieth of the grains' size",
                        body->place, body->name, body->roughness);
    }
    return STATUS_OK;
}
