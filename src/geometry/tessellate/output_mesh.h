/* The bodies' surfaces as the triangles that results are given on. Every rank builds the same. */
#ifndef SQUALL_GEOMETRY_TESSELLATE_OUTPUT_MESH_H
#define SQUALL_GEOMETRY_TESSELLATE_OUTPUT_MESH_H

#include "base/triple_set.h"
#include "geometry/mesh/clip.h"
#include "geometry/scene/scene.h"

typedef struct {
    int32_t corner[3]; /* anticlockwise from the flow's side */
    int32_t part;
    bool is_unused; /* a repeated triangle, or one too small for the grid to have */
} OutputMeshTriangle;

typedef struct {
    int body;
    const char *name; /* lasts as long as the scene */
} OutputMeshPart;

/* Starts as {0}. Points are in metres, and triangles share those that are equal. */
typedef struct {
    TripleSet points;
    OutputMeshTriangle *triangles;
    int64_t triangle_count, triangle_capacity;
    int64_t shown_count; /* the rest close holes in meshes */
    OutputMeshPart *parts;
    int64_t part_count, part_capacity;
} OutputMesh;

/* Each mesh's triangles in the file's order, followed by those backs of its sheets that it lacks. Shapes are
 * tessellated within the tunnel, with sides of about `spacing` metres on the finest level. In two dimensions
 * so are meshes, as the sides of prisms one finest cell deep. Free the output mesh whatever the outcome. */
MUST_CHECK Status output_mesh_create(const Scene *scene, double spacing, OutputMesh *output, Error *error);
void output_mesh_free(OutputMesh *output);

/* Estimates for an output mesh, without building it. Areas are rough, and are within the tunnel. They and
 * lengths are in the cells that they lie in. */
typedef struct {
    double triangles;        /* that meshes have, and that spheres have however small they are */
    double area;             /* of all bodies */
    double tessellated_area; /* that is tessellated */
    double coarse_area;      /* of meshes' triangles that are longer than `length` cells along an axis */
    double coarse_span;      /* the sum of their lengths */
} OutputMeshMeasures;

OutputMeshMeasures output_mesh_measures(const Scene *scene, double length);

/* As a fan of triangles. */
MUST_CHECK Status output_mesh_add_polygon(OutputMesh *output, const Polygon *polygon, int32_t part,
                                          Error *error);

Vec3 output_mesh_point(const OutputMesh *output, int32_t point);
Polygon output_mesh_polygon(const OutputMesh *output, int64_t triangle);

#endif
