/* The run's context, which all outputs share. */
#ifndef SQUALL_OUTPUT_CORE_RUN_H
#define SQUALL_OUTPUT_CORE_RUN_H

#include <jansson.h>
#include <stdio.h>

#include "io/json.h"
#include "solver/solver.h"

/* The version of the result folder's formats. Additions keep it; any other change raises it. */
enum { RESULT_FORMAT = 1 };

typedef struct {
    const Comm *comm;
    const Case *spec;
    const Lattice *lattice;
    const Scene *scene;
    Solver *solver;
    const char *folder;
    const char *case_text; /* the resolved case */
    const Notes *notes;
    const Partition *partition;
    struct WallDivision *division; /* shared by the observers that use it */
    int coarse_grid;               /* above 0 while the wake forms on that grid, whose case `spec` is; */
    const char *final_text;        /* this is then the run's own case */
    double least_drag_error; /* of the total's mean Cd: stopping at a tolerance widens its interval to this */
} Run;

/* The hull of the bodies and regions, in the tunnel. */
static inline Bounds run_obstacle_bounds(const Run *run)
{
    Bounds hull = bounds_empty();
    for (int i = 0; i < case_obstacle_count(run->spec); i++)
        hull = bounds_hull(hull, scene_measures(run->scene).bounds[case_object_of_obstacle(run->spec, i)]);
    return hull;
}

/* The flow's digest from a thorough reduction, in hexadecimal. */
typedef struct {
    char digits[33];
} Digest;

static inline Digest digest_of(const FlowStats *fluid)
{
    Digest digest;
    snprintf(digest.digits, sizeof digest.digits, "%016" PRIx64 "%016" PRIx64, fluid->digest[0],
             fluid->digest[1]);
    return digest;
}

/* What a scalar's source goes by among the meshes. */
typedef struct {
    char text[2 * CASE_MAX_NAME_BYTES];
} SourceKey;

static inline SourceKey source_key(const Scalar *scalar, int source)
{
    SourceKey key;
    snprintf(key.text, sizeof key.text, "scalars.%s.sources.%s", scalar->name,
             scalar->sources[source].body.name);
    return key;
}

#define WIND_TABLE_KEY "wind.profile.table"

/* The digest of each object's mesh or tables, by the object's name, and of the wind's table. */
static inline json_t *meshes_as_json(const Run *run)
{
    json_t *meshes = json_object();
    for (int body = 0; body < case_object_count(run->spec); body++)
        if (case_object_has_file(run->spec, body))
            meshes = json_with(meshes, case_object(run->spec, body)->name,
                               json_integer(scene_mesh_digest(run->scene, body)));
    for (int scalar = 0; scalar < run->spec->scalar_count; scalar++)
        for (int i = 0; i < run->spec->scalars[scalar].source_count; i++)
            if (run->spec->scalars[scalar].sources[i].body.mesh)
                meshes = json_with(meshes, source_key(&run->spec->scalars[scalar], i).text,
                                   json_integer(scene_source(run->scene, scalar, i)->digest));
    if (run->spec->wind.table_path)
        meshes = json_with(meshes, WIND_TABLE_KEY, json_integer(table_digest(&run->spec->wind.table, 0)));
    return meshes;
}

/* The cost of writing large files, including read-back and sync. */
typedef struct {
    int64_t bytes;
    double seconds;
} Written;

static inline json_t *written_as_json(Written written)
{
    return json_pack("{sIsf}", "bytes", (json_int_t)written.bytes, "seconds", written.seconds);
}

#endif
