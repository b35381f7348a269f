/* The bodies' surfaces as the triangles that results are given on. Every rank builds the same. */
#ifndef SQUALL_GEOMETRY_SKIN_H
#define SQUALL_GEOMETRY_SKIN_H

#include "geometry/clip.h"
#include "geometry/scene.h"
#include "geometry/triples.h"

typedef struct {
    int32_t corner[3]; /* anticlockwise from the flow's side */
    int32_t part;
    bool is_idle; /* a repeated triangle, or one too small for the grid to have */
} SkinTriangle;

typedef struct {
    int body;
    const char *name; /* lasts as long as the scene */
} SkinPart;

/* Starts as {0}. Points are in metres, and triangles share those that are equal. */
typedef struct {
    TripleSet points;
    SkinTriangle *triangles;
    int64_t triangle_count, triangle_capacity;
    int64_t shown_count; /* the rest close holes in meshes */
    SkinPart *parts;
    int64_t part_count, part_capacity;
} Skin;

/* Each mesh's triangles in the file's order, followed by those backs of its sheets that it lacks. Shapes are
 * tessellated within the tunnel, with sides of about `spacing` metres. In two dimensions so are meshes, as
 * the sides of prisms one cell deep. Free the skin whatever the outcome. */
MUST_CHECK Status skin_create(const Scene *scene, double spacing, Skin *skin, Error *error);
void skin_free(Skin *skin);

/* Of a skin that has not been made. Areas are rough, and are in finest cells within the tunnel. */
typedef struct {
    double triangles;   /* that meshes have, and that spheres have however small they are */
    double area;        /* of all bodies */
    double ruled_area;  /* that is tessellated */
    double coarse_area; /* of meshes' triangles that are longer than `length` cells along an axis */
    double coarse_span; /* the sum of their lengths */
} SkinMeasures;

SkinMeasures skin_measures(const Scene *scene, double length);

/* As a fan of triangles. */
MUST_CHECK Status skin_add_polygon(Skin *skin, const Polygon *polygon, int32_t part, Error *error);

Vec3 skin_point(const Skin *skin, int32_t point);
Polygon skin_polygon(const Skin *skin, int64_t triangle);

#endif
