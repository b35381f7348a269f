#include "output/surface/surface_layout.h"

#include "geometry/tessellate/output_mesh.h"
#include "output/surface/wall_means.h"
#include "wall_model/wall_model.h"

/* Fragments are two cells long, or longer above this area. So rank 0 holds no more than the meshes and about
 * half a million fragments, however large the grid. */
static const double least_fragment_cells = 2, area_at_least_size = 4e5;
static const double sides_in_fragment = 0.7; /* so that a shape's triangles are seldom cut again */

/* Triangles longer than this many fragments are too coarse to show the flow. Above this share of the area,
 * they call for the fine file. A building is few cells wide, and its facades' peaks are wanted. */
static const double coarse_length = 4, coarse_facade_length = 1, coarse_share = 0.1;

/* Typical figures. */
static const double link_groups_on_a_cell_face = 1.6, fine_triangles_in_a_square_fragment = 5;
static const double fine_triangles_along_a_fragment = 2.5; /* of a needle, which has next to no area */
static const double file_bytes_a_triangle = 101, writer_bytes_a_triangle = 345;

/* In seconds. A mesh's own triangles cost more than the others, since each searches further for wall
 * cells. */
static const double shared_byte = 37e-9, unshared_byte = 23e-9, mesh_triangle = 6e-6;
static const double modelled_work = 1.5; /* for the pass that finds the coverage */

SurfaceLayout surface_layout_of(const Case *spec, const Scene *scene)
{
    if (!scene || case_loaded_body_count(spec) == 0)
        return (SurfaceLayout){0};
    const double area = output_mesh_measures(scene, HUGE_VAL).area;
    const double fragment = least_fragment_cells * sqrt(fmax(area / area_at_least_size, 1));
    const double spacing = sides_in_fragment * fragment;
    const OutputMeshMeasures output_mesh =
        output_mesh_measures(scene, (case_is_site(spec) ? coarse_facade_length : coarse_length) * fragment);
    const bool has_fine_file = output_mesh.coarse_area > coarse_share * area;
    const double own = output_mesh.triangles + 2 * output_mesh.tessellated_area / (spacing * spacing);
    const double fine =
        own +
        fine_triangles_in_a_square_fragment * (area - output_mesh.tessellated_area) / (fragment * fragment) +
        fine_triangles_along_a_fragment * output_mesh.coarse_span / fragment;
    const double triangles = own + (has_fine_file ? fine : 0);
    const double files = file_bytes_a_triangle * triangles;
    return (SurfaceLayout){.fragment_size = fragment * spec->grid.cell,
                           .spacing = spacing * spec->grid.cell,
                           .has_fine_file = has_fine_file,
                           .files = files,
                           .sums = link_groups_on_a_cell_face * area *
                                   (sizeof(LinkGroupSums) + sizeof(PressureStatistics)),
                           .writer = writer_bytes_a_triangle * triangles,
                           .shared_seconds = (shared_byte * files + mesh_triangle * output_mesh.triangles) *
                                             (wall_model_is_used(spec) ? modelled_work : 1),
                           .unshared_seconds = unshared_byte * files};
}

double surface_layout_link_group_bytes(void)
{
    return sizeof(WallLinkGroup) + sizeof(LinkGroupSums) + sizeof(PressureStatistics) + 2 * sizeof(WallMean) +
           sizeof(Coverage);
}
