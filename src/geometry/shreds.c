#include "geometry/shreds.h"

typedef struct {
    const Grid *grid;
    double size;
    ShredVisitor *visit;
    void *context;
    Polygon triangle;
    Shred shred;
} Shredder;

static Status deliver(Shredder *self, Error *error)
{
    const Grid *grid = self->grid;
    Shred *shred = &self->shred;
    shred->spot.area = polygon_area(&shred->polygon) / (grid->cell * grid->cell);
    if (!(shred->spot.area > 0))
        return STATUS_OK;
    shred->spot.centre =
        vec3_scale(vec3_subtract(polygon_centroid(&shred->polygon), grid->origin), 1 / grid->cell);
    if (grid_is_flat(grid))
        shred->spot.centre.v[2] = 0.5;
    return self->visit(self->context, shred, error);
}

/* Halving along axes gives a needle as many shreds as its length calls for. Halving sides gives far more. */
static Status cut(Shredder *self, Bounds within, Error *error)
{
    self->shred.polygon = clip_triangle(self->triangle.corner, within);
    const Bounds bounds = polygon_bounds(&self->shred.polygon);
    const Vec3 size = bounds_size(bounds);
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        longest = size.v[axis] > size.v[longest] ? axis : longest;
    if (!(size.v[longest] > self->size))
        return deliver(self, error);
    Bounds low = within, high = within;
    low.max.v[longest] = high.min.v[longest] = bounds_middle(bounds).v[longest];
    TRY(cut(self, low, error));
    return cut(self, high, error);
}

Status shreds_visit(const Skin *skin, const Grid *grid, double size, ShredVisitor *visit, void *context,
                    Error *error)
{
    Shredder self = {.grid = grid, .size = size, .visit = visit, .context = context};
    for (int64_t i = 0; i < skin->triangle_count; i++) {
        self.triangle = skin_polygon(skin, i);
        const Vec3 area = polygon_area_vector(&self.triangle);
        if (skin->triangles[i].is_idle || !(vec3_length(area) > 0))
            continue;
        self.shred.triangle = i;
        self.shred.spot.normal = vec3_unit(area);
        self.shred.spot.body = skin->parts[skin->triangles[i].part].body;
        TRY(cut(&self, bounds_of_grid(grid), error));
    }
    return STATUS_OK;
}
