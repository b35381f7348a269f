/* From Assimp's tree of nodes to one mesh. An instance is a part, named by its node; the names of its mesh
 * and of the nodes above it pick it too, as OBJ's groups do. */
#include "base/memory.h"
#include "base/sizes.h"
#include "geometry/mesh/importer.h"

/* As shares of the mesh's size: how far single precision may move a point without a remark, and at all. The
 * second does not count the shifts of nodes, which change no shape. */
static const double harmless_rounding = 1e-5, most_rounding = 1e-4;

#define ROUNDING                                                                                             \
    "so far from the origin, single precision moves its points by up to %.2g %s; export it nearer the "      \
    "origin, or as OBJ or PLY"

typedef struct {
    const struct aiScene *scene;
    Conventions conventions;
    Mesh *mesh;
    int64_t without_area;
    double largest_point, largest_shift; /* as placed */
    Error *error;
} Walk;

static Vec3 direction_in(const Placement *frame, ai_real x, ai_real y, ai_real z, double *largest)
{
    const Vec3 direction = placement_direction(frame, vec3((double)x, (double)y, (double)z));
    *largest = fmax(*largest, vec3_length(direction));
    return direction;
}

/* Assimp's transforms are in single precision, which would round again at each node. These axes may stretch.
 */
static Placement frame_within(Walk *walk, const Placement *outer, const struct aiMatrix4x4 *m)
{
    return (Placement){
        1,
        {placement_direction(outer, vec3((double)m->a1, (double)m->b1, (double)m->c1)),
         placement_direction(outer, vec3((double)m->a2, (double)m->b2, (double)m->c2)),
         placement_direction(outer, vec3((double)m->a3, (double)m->b3, (double)m->c3))},
        vec3_add(outer->shift, direction_in(outer, m->a4, m->b4, m->c4, &walk->largest_shift))};
}

/* The first name is the part's. Assimp numbers the pieces into which it cuts a mesh: NAME-0, NAME-1... */
static void add_name(const Walk *walk, const struct aiString *name, bool is_piece, int64_t list)
{
    const char *text = walk->conventions.name_in_file(walk->conventions.context, name->data);
    const size_t length = is_piece && strchr(text, '-') ? (size_t)(strrchr(text, '-') - text) : strlen(text);
    if (length > 0 && walk->mesh->other_names.length == list)
        mesh_begin_part(walk->mesh, text, length);
    if (length > 0)
        mesh_add_other_name(walk->mesh, text, length);
}

static Status begin_span(const Walk *walk, const struct aiNode *node, const struct aiMesh *source)
{
    Mesh *mesh = walk->mesh;
    const int64_t list = mesh->other_names.length;
    mesh_begin_part(mesh, "", 0);
    add_name(walk, &node->mName, false, list);
    add_name(walk, &source->mName, node->mNumMeshes > 1, list);
    for (const struct aiNode *above = node->mParent; above; above = above->mParent)
        add_name(walk, &above->mName, false, list);
    if (mesh->other_names.length == list &&
        walk->scene->mNumMeshes > node->mNumMeshes) /* any name will tell them apart */
        mesh_begin_part(mesh, node->mName.data, strlen(node->mName.data));
    mesh_add_other_name(mesh, "", 0);
    TRY(RESERVE(mesh->spans, mesh->span_capacity, mesh->span_count + 1, walk->error));
    mesh->spans[mesh->span_count++] = (Span){.group = list};
    return STATUS_OK;
}

static Status add_instance(Walk *walk, const struct aiNode *node, const struct aiMesh *source,
                           const Placement *frame)
{
    Mesh *mesh = walk->mesh;
    const int32_t first = (int32_t)mesh->vertex_count;
    if (source->mNumVertices > 0 && !source->mVertices)
        return FAIL(walk->error, STATUS_BAD_INPUT, "a mesh has no coordinates; it is damaged");
    for (const struct aiVector3D *at = source->mVertices; at < source->mVertices + source->mNumVertices; at++)
        TRY(mesh_add_vertex(
            mesh, vec3_add(frame->shift, direction_in(frame, at->x, at->y, at->z, &walk->largest_point)),
            walk->error));
    /* A mirror image would be inside out. */
    const bool is_mirrored = vec3_dot(vec3_cross(frame->axes[0], frame->axes[1]), frame->axes[2]) < 0;
    const int64_t before = mesh->triangle_count;
    for (const struct aiFace *face = source->mFaces; face < source->mFaces + source->mNumFaces; face++) {
        const unsigned *corners = face->mIndices;
        if (face->mNumIndices != 3) {
            walk->without_area++;
            continue;
        }
        for (int i = 0; i < 3; i++)
            if (corners[i] >= source->mNumVertices)
                return FAIL(walk->error, STATUS_BAD_INPUT, "a vertex index is out of range; it is damaged");
        if (mesh->triangle_count == before)
            TRY(begin_span(walk, node, source));
        TRY(mesh_add_triangle(mesh, first + (int32_t)corners[0], first + (int32_t)corners[1 + is_mirrored],
                              first + (int32_t)corners[2 - is_mirrored], walk->error));
        mesh->spans[mesh->span_count - 1].triangle_count++;
    }
    return STATUS_OK;
}

static Status add_node(Walk *walk, const struct aiNode *node, const Placement *outer)
{
    const Placement frame = frame_within(walk, outer, &node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        TRY(add_instance(walk, node, walk->scene->mMeshes[node->mMeshes[i]], &frame));
    for (unsigned i = 0; i < node->mNumChildren; i++)
        TRY(add_node(walk, node->mChildren[i], &frame));
    return STATUS_OK;
}

typedef struct {
    int64_t vertices, triangles;
} Counts;

/* A small file can hold many instances, so the limits are checked before any is made. */
static Status count_node(const Walk *walk, const struct aiNode *node, int depth, Counts *counts)
{
    if (depth > IMPORTER_MAX_DEPTH)
        return FAIL(walk->error, STATUS_BAD_INPUT, "its nodes are nested beyond the limit of %d",
                    IMPORTER_MAX_DEPTH);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        counts->vertices += walk->scene->mMeshes[node->mMeshes[i]]->mNumVertices;
        counts->triangles += walk->scene->mMeshes[node->mMeshes[i]]->mNumFaces;
    }
    if (counts->vertices > MESH_MAX_VERTICES || counts->triangles > MESH_MAX_TRIANGLES)
        return FAIL(walk->error, STATUS_BAD_INPUT,
                    "its instances have more than the limit of %d triangles or %d vertices",
                    MESH_MAX_TRIANGLES, MESH_MAX_VERTICES);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        TRY(count_node(walk, node->mChildren[i], depth + 1, counts));
    return STATUS_OK;
}

static Status check_precision(const Walk *walk)
{
    Mesh *mesh = walk->mesh;
    const Placement unmoved = placement_unturned(1, vec3(0, 0, 0));
    const double size = bounds_longest_side(mesh_bounds(mesh, NULL, &unmoved));
    const double share = sizeof(ai_real) == sizeof(float) ? 0x1p-24 : 0;
    const double rounding = share * fmax(walk->largest_point, walk->largest_shift);
    if (share * walk->largest_point > most_rounding * size)
        return FAIL(walk->error, STATUS_BAD_INPUT, ROUNDING, rounding, mesh->unit);
    if (rounding > harmless_rounding * size)
        text_append(mesh_next_remark(mesh), ROUNDING, rounding, mesh->unit);
    return STATUS_OK;
}

static void add_remarks(const Walk *walk)
{
    Mesh *mesh = walk->mesh;
    if (walk->conventions.is_y_up)
        text_append(mesh_next_remark(mesh), "glTF has y upwards, so it is turned to have z upwards, which a "
                                            "`rotate` of [-90, 0, 0] undoes");
    if (walk->without_area > 0)
        text_append(mesh_next_remark(mesh), MESH_WITHOUT_AREA " (%" PRId64 ")", walk->without_area);
}

Status importer_add_scene(const struct aiScene *scene, Conventions conventions, Mesh *mesh, Error *error)
{
    const Placement z_up = placement_unturned(1, vec3(0, 0, 0)),
                    y_up = {1, .axes = {{{1, 0, 0}}, {{0, 0, 1}}, {{0, -1, 0}}}};
    Walk walk = {scene, conventions, mesh, .error = error};
    Counts counts = {0};
    if (scene->mRootNode)
        TRY(count_node(&walk, scene->mRootNode, 0, &counts));
    if (counts.vertices == 0)
        return FAIL(error, STATUS_BAD_INPUT, "its scene has no mesh");
    importer_allow_for(counts.vertices + counts.triangles);
    TRY(RESERVE(mesh->vertices, mesh->vertex_capacity, counts.vertices, error));
    TRY(RESERVE(mesh->triangles, mesh->triangle_capacity, counts.triangles, error));
    mesh_add_other_name(mesh, "", 0);
    TRY(add_node(&walk, scene->mRootNode, conventions.is_y_up ? &y_up : &z_up));
    add_remarks(&walk);
    return mesh->triangle_count > 0 ? check_precision(&walk) : STATUS_OK;
}
