#include "report/single/frames.h"

#include "case/site.h"
#include "geometry/mesh/placement.h"

static Vertex vertex_at(const Case *spec, const Placement *placement, Vec3 point, float width)
{
    const Vec3 place = bounds_clamp(bounds_of_grid(&spec->grid), placement_point(placement, point));
    return (Vertex){.place = site_point_from_tunnel(spec, place), .width = width};
}

static Status add_box(const Case *spec, Placement placement, Bounds box, Model *model, Error *error)
{
    for (int edge = 0; edge < 12; edge++) {
        const int axis = edge / 4, u = (axis + 1) % 3, v = (axis + 2) % 3;
        Vec3 from = box.min, to;
        from.v[u] = (edge & 1 ? box.max : box.min).v[u];
        from.v[v] = (edge & 2 ? box.max : box.min).v[v];
        to = from;
        to.v[axis] = box.max.v[axis];
        const Vertex ends[2] = {vertex_at(spec, &placement, from, 0.5F),
                                vertex_at(spec, &placement, to, 0.5F)};
        TRY(model_add_line(model, ends, 2, error));
    }
    return STATUS_OK;
}

static Status add_rim(const Case *spec, const Rotor *rotor, Model *model, Error *error)
{
    enum { SEGMENTS = 48 };
    const Placement placement = placement_of_mounting(spec, rotor->body.takes_attitude);
    const Vec3 axis = vec3_unit(rotor->axis), aside = fabs(axis.v[2]) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0);
    const Vec3 first = vec3_scale(vec3_unit(vec3_cross(axis, aside)), rotor->diameter / 2),
               second = vec3_cross(axis, first);
    Vertex rim[SEGMENTS + 1];
    for (int i = 0; i <= SEGMENTS; i++) {
        const double angle = 2 * PI * i / SEGMENTS;
        const Vec3 spoke = vec3_add(vec3_scale(first, cos(angle)), vec3_scale(second, sin(angle)));
        rim[i] = vertex_at(spec, &placement, vec3_add(rotor->centre, spoke), 1);
    }
    return model_add_line(model, rim, SEGMENTS + 1, error);
}

Status frames_add_zones(const Case *spec, Model *model, Error *error)
{
    for (int i = 0; i < spec->rotor_count; i++)
        TRY(add_rim(spec, &spec->rotors[i], model, error));
    for (int i = 0; i < spec->region_count; i++) {
        const Body *shape = &spec->regions[i].body;
        if (shape->kind == BODY_BOX)
            TRY(add_box(spec, placement_of_body(spec, shape), (Bounds){shape->min, shape->max}, model,
                        error));
    }
    return STATUS_OK;
}

Status frames_add_tunnel(const Case *spec, Model *model, Error *error)
{
    return add_box(spec, placement_unturned(1, vec3(0, 0, 0)), bounds_of_grid(&spec->grid), model, error);
}
