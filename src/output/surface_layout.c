#include "output/surface_layout.h"

#include "geometry/skin.h"
#include "output/wall_means.h"

/* Shreds are two cells long, or longer on more than this area. So rank 0 holds no more than the meshes and
 * about half a million shreds, however large the grid. */
static const double least_shred_cells = 2, area_at_least_size = 4e5;
static const double sides_in_shred = 0.7; /* so that a shape's triangles are seldom cut again */

/* Triangles that are longer than this many shreds hide the flow, once they have this share of the area. */
static const double coarse_length = 4, coarse_share = 0.1;

/* Typical figures. */
static const double patches_on_a_cell_face = 1.6, fine_triangles_in_a_square_shred = 5;
static const double fine_triangles_along_a_shred = 2.5; /* of a needle, which has next to no area */
static const double file_bytes_a_triangle = 106, writer_bytes_a_triangle = 350;

/* In seconds. A mesh's own triangles are dearer than the others, since each looks further for wall cells. */
static const double shared_byte = 35e-9, unshared_byte = 20e-9, mesh_triangle = 6e-6;

SurfaceLayout surface_layout_of(const Case *spec, const Scene *scene)
{
    if (!scene || spec->body_count == 0)
        return (SurfaceLayout){0};
    const double area = skin_measures(scene, HUGE_VAL).area;
    const double shred = least_shred_cells * sqrt(fmax(area / area_at_least_size, 1));
    const double spacing = sides_in_shred * shred;
    const SkinMeasures skin = skin_measures(scene, coarse_length * shred);
    const bool has_fine_file = skin.coarse_area > coarse_share * area;
    const double own = skin.triangles + 2 * skin.ruled_area / (spacing * spacing);
    const double fine = own + fine_triangles_in_a_square_shred * (area - skin.ruled_area) / (shred * shred) +
                        fine_triangles_along_a_shred * skin.coarse_span / shred;
    const double triangles = own + (has_fine_file ? fine : 0);
    const double files = file_bytes_a_triangle * triangles;
    return (SurfaceLayout){.shred_size = shred * spec->grid.cell,
                           .spacing = spacing * spec->grid.cell,
                           .has_fine_file = has_fine_file,
                           .files = files,
                           .sums = patches_on_a_cell_face * area * sizeof(PatchSums),
                           .writer = writer_bytes_a_triangle * triangles,
                           .shared_seconds = shared_byte * files + mesh_triangle * skin.triangles,
                           .unshared_seconds = unshared_byte * files};
}

double surface_layout_patch_bytes(void)
{
    return sizeof(WallPatch) + sizeof(PatchSums) + 2 * sizeof(WallMean);
}
