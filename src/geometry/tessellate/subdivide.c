#include "geometry/tessellate/subdivide.h"

#include "geometry/tessellate/surface_levels.h"

typedef struct {
    const Nest *nest;
    double size;
    FragmentVisitor *visit;
    void *context;
    Polygon triangle;
    Fragment fragment;
} Subdivider;

static Status deliver(Subdivider *self, Error *error)
{
    const Grid *grid = &self->nest->grids[0];
    Fragment *fragment = &self->fragment;
    fragment->point.area = polygon_area(&fragment->polygon) / (grid->cell * grid->cell);
    if (!(fragment->point.area > 0))
        return STATUS_OK;
    fragment->point.centre =
        vec3_scale(vec3_subtract(polygon_centroid(&fragment->polygon), grid->origin), 1 / grid->cell);
    if (grid_is_2d(grid))
        fragment->point.centre.v[2] = 0.5;
    return self->visit(self->context, fragment, error);
}

/* Halving along axes gives a needle as many fragments as its length calls for. Halving sides gives far
 * more. */
static Status cut(Subdivider *self, Bounds within, Error *error)
{
    self->fragment.polygon = clip_triangle(self->triangle.corner, within);
    const Bounds bounds = polygon_bounds(&self->fragment.polygon);
    const Vec3 size = bounds_size(bounds);
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        longest = size.v[axis] > size.v[longest] ? axis : longest;
    if (!(size.v[longest] > self->size &&
          size.v[longest] > ldexp(self->size, finest_level_within(self->nest, bounds))))
        return deliver(self, error);
    Bounds low = within, high = within;
    low.max.v[longest] = high.min.v[longest] = bounds_middle(bounds).v[longest];
    TRY(cut(self, low, error));
    return cut(self, high, error);
}

Status fragments_visit(const OutputMesh *output_mesh, const Nest *nest, double size, FragmentVisitor *visit,
                       void *context, Error *error)
{
    Subdivider self = {.nest = nest, .size = size, .visit = visit, .context = context};
    for (int64_t i = 0; i < output_mesh->triangle_count; i++) {
        self.triangle = output_mesh_polygon(output_mesh, i);
        const Vec3 area = polygon_area_vector(&self.triangle);
        if (output_mesh->triangles[i].is_unused || !(vec3_length(area) > 0))
            continue;
        self.fragment.triangle = i;
        self.fragment.point.normal = vec3_unit(area);
        self.fragment.point.body = output_mesh->parts[output_mesh->triangles[i].part].body;
        TRY(cut(&self, bounds_of_grid(&nest->grids[0]), error));
    }
    return STATUS_OK;
}
