/* Each shape is an image of a cube, whose faces are ruled into squares. Only square roots are needed, so
 * every machine makes the same points. */
#include "geometry/tessellate/tessellation.h"

#include "geometry/intersect/cells.h"

static const double most_divisions = 1e9;
static const double thinnest = 0.01; /* of the spacing */

/* For finding the levels that a shape lies on. */
static const double sampled_divisions = 16, least_sampled_cells = 16;

typedef struct {
    Shape shape;
    const Nest *nest;
    double spacing; /* on the finest level */
    int level;      /* that the divisions are fine enough for */
    int64_t divisions[3];
    Bounds within;
    PolygonVisitor *visit;
    void *context;
} Tessellator;

static Vec3 point_at(const Tessellator *self, const int64_t index[3])
{
    const Shape *shape = &self->shape;
    Vec3 own, round = {{0}}, point = shape->centre;
    double greatest = 0;
    for (int i = 0; i < 3; i++) {
        own.v[i] = (double)(2 * index[i] - self->divisions[i]) / (double)self->divisions[i];
        round.v[i] = i < shape->round_axes ? own.v[i] : 0;
        greatest = fmax(greatest, fabs(round.v[i]));
    }
    const double radius = greatest > 0 ? shape->radius * greatest / vec3_length(round) : 0;
    for (int i = 0; i < 3; i++)
        point = vec3_add(
            point, vec3_scale(shape->axes[i], own.v[i] * (i < shape->round_axes ? radius : shape->half[i])));
    return point;
}

/* Anticlockwise from outside. `squares` has no length along the face's own axis. */
static void find_corners(const Tessellator *self, int face, Box squares, Vec3 corner[4])
{
    const int axis = face / 2, u = (axis + 2 - face % 2) % 3, v = 3 - axis - u;
    for (int i = 0; i < 4; i++) {
        int64_t index[3];
        index[axis] = squares.lo[axis];
        index[u] = i == 1 || i == 2 ? squares.hi[u] : squares.lo[u];
        index[v] = i >= 2 ? squares.hi[v] : squares.lo[v];
        corner[i] = point_at(self, index);
    }
}

/* A curved face bulges beyond its corners, but by less than the distance between them. */
static bool may_reach_in(const Tessellator *self, Bounds bounds)
{
    const Vec3 middle = bounds_middle(bounds);
    return vec3_length(vec3_subtract(middle, bounds_clamp(self->within, middle))) <=
           vec3_length(bounds_size(bounds));
}

/* What lies on the bounds and faces out of them is left out, as are the ends that trimming has made. */
static Status add_triangle(const Tessellator *self, Vec3 a, Vec3 b, Vec3 c, Error *error)
{
    const Polygon polygon = clip_triangle((Vec3[]){a, b, c}, self->within);
    const Vec3 area = polygon_area_vector(&polygon);
    if (!(vec3_length(area) > 0))
        return STATUS_OK;
    const double nudge = 1e-10 * vec3_length(bounds_size(self->within));
    const Vec3 outside = vec3_add(polygon_centroid(&polygon), vec3_scale(vec3_unit(area), nudge));
    return bounds_enclose(self->within, (Bounds){outside, outside})
               ? self->visit(self->context, &polygon, error)
               : STATUS_OK;
}

/* Cut along the shorter diagonal. Where the two are as good as equal, rounding must not choose. */
static Status add_square(const Tessellator *self, const Vec3 corner[4], Error *error)
{
    const int first = vec3_length(vec3_subtract(corner[1], corner[3])) <
                      0.999 * vec3_length(vec3_subtract(corner[0], corner[2]));
    TRY(add_triangle(self, corner[first], corner[first + 1], corner[first + 2], error));
    return add_triangle(self, corner[first], corner[first + 2], corner[(first + 3) % 4], error);
}

/* Round axes get an even number, so that a plane of symmetry runs along edges. */
static int64_t divisions_needed(const Tessellator *self, int axis)
{
    const Shape *shape = &self->shape;
    const double spacing = ldexp(self->spacing, self->level);
    if (axis >= shape->round_axes)
        return (int64_t)fmin(fmax(ceil(2 * shape->half[axis] / spacing), 1), most_divisions);
    return (int64_t)fmin(fmax(2 * ceil(shape->radius / spacing), FEWEST_ROUND_DIVISIONS), most_divisions);
}

/* For the next finer level. `squares` stay where they are. */
static Tessellator refined(Tessellator self, Box *squares)
{
    self.level--;
    for (int axis = 0; axis < 3; axis++) {
        const int factor = self.divisions[axis] < divisions_needed(&self, axis) ? 2 : 1;
        self.divisions[axis] *= factor;
        squares->lo[axis] *= factor;
        squares->hi[axis] *= factor;
    }
    return self;
}

static Status add_squares(const Tessellator *self, int face, Box squares, Error *error)
{
    Polygon outline = {.count = 4};
    find_corners(self, face, squares, outline.corner);
    const Bounds bounds = polygon_bounds(&outline);
    if (!may_reach_in(self, bounds))
        return STATUS_OK;
    if (box_length(squares, 0) + box_length(squares, 1) + box_length(squares, 2) > 2) {
        TRY(add_squares(self, face, cells_half(squares, 0), error));
        return add_squares(self, face, cells_half(squares, 1), error);
    }
    if (self->level == 0 || finest_level_within(self->nest, bounds) >= self->level)
        return add_square(self, outline.corner, error);
    const Tessellator finer = refined(*self, &squares);
    return add_squares(&finer, face, squares, error);
}

static Status add_faces(Tessellator self, Error *error)
{
    self.within = bounds_of_grid(&self.nest->grids[0]);
    if (!shape_trim(&self.shape, self.within))
        return STATUS_OK;
    for (int axis = 0; axis < 3; axis++)
        self.divisions[axis] = divisions_needed(&self, axis);
    for (int face = 0; face < 6; face++) {
        Box squares = box_of_size(self.divisions);
        squares.lo[face / 2] = squares.hi[face / 2] = face % 2 * self.divisions[face / 2];
        TRY(add_squares(&self, face, squares, error));
    }
    return STATUS_OK;
}

typedef struct {
    const Nest *nest;
    LevelMix mix;
} Sampler;

static Status add_to_mix(void *context, const Polygon *polygon, Error *error)
{
    (void)error;
    Sampler *sampler = context;
    level_mix_add(&sampler->mix, sampler->nest, polygon);
    return STATUS_OK;
}

LevelMix tessellation_level_mix(Shape shape, const Nest *nest)
{
    if (nest_levels(nest) == 1)
        return (LevelMix){0};
    const Grid *grid = &nest->grids[0];
    const double size = bounds_longest_side(bounds_within(bounds_of_grid(grid), shape_bounds(&shape)));
    const double spacing = fmax(size / sampled_divisions, least_sampled_cells * grid->cell);
    Sampler sampler = {.nest = nest};
    const Tessellator rough = {
        .shape = shape, .nest = nest, .spacing = spacing, .visit = add_to_mix, .context = &sampler};
    return add_faces(rough, NULL) == STATUS_OK ? sampler.mix : (LevelMix){0};
}

Status tessellation_visit(Shape shape, const Nest *nest, double spacing, PolygonVisitor *visit, void *context,
                          Error *error)
{
    const double least_half = ldexp(thinnest * spacing / 2, finest_level_within(nest, shape_bounds(&shape)));
    for (int axis = shape.round_axes; axis < 3; axis++)
        shape.half[axis] = fmax(shape.half[axis], least_half);
    return add_faces((Tessellator){.shape = shape,
                                   .nest = nest,
                                   .spacing = spacing,
                                   .level = tessellation_level_mix(shape, nest).coarsest,
                                   .visit = visit,
                                   .context = context},
                     error);
}
