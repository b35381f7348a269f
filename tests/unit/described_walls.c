#include "described_walls.h"

#include "base/memory.h"

#define OK(call) assert_int_equal(call, STATUS_OK)

static void find_known_cells(const Grid *grid, Box box, Region *known)
{
    Box images[LINK_COUNT];
    int count = 0;
    for (int image = 0; image < LINK_COUNT; image++) {
        Box grown;
        for (int axis = 0; axis < 3; axis++) {
            const int64_t period = grid->faces[axis][0] == FACE_PERIODIC ? grid->cells[axis] : 0;
            grown.lo[axis] = box.lo[axis] - 1 + link_step(image, axis) * period;
            grown.hi[axis] = box.hi[axis] + 1 + link_step(image, axis) * period;
        }
        images[count] = box_intersection(grown, box_of_size(grid->cells));
        count += box_cells(images[count]) > 0;
    }
    Error error;
    OK(region_of_boxes(images, count, known, &error));
}

DescribedWalls described_walls_of(const Tunnel *tunnel, Box box, int level)
{
    Error error;
    Region known = {0};
    VoxelSet set = {0};
    WallGeometry geometry = {0};
    DescribedWalls walls = {0};
    find_known_cells(&tunnel->spec.nest.grids[level], box, &known);
    OK(voxel_set_create(tunnel->scene, level, &known, &set, &error));
    OK(wall_geometry_create(&geometry, tunnel->scene, &set, &error));
    OK(ALLOCATE(walls.cells, tunnel->voxels.cut_count, &error));
    for (int64_t i = 0; i < tunnel->voxels.cut_count; i++) {
        const CutCell *cut = &tunnel->voxels.cut_cells[i];
        if (!box_contains(box, cut->cell))
            continue;
        DescribedCell *cell = &walls.cells[walls.count++];
        cell->cut = *cut;
        cell->frame_count = wall_frames_describe(&geometry, cut->cell, &cell->volume, cell->frames);
    }
    wall_geometry_free(&geometry);
    voxel_set_free(&set);
    region_free(&known);
    return walls;
}

void assert_same_description(const DescribedCell *a, const DescribedCell *b)
{
    assert_memory_equal(a->cut.cell, b->cut.cell, sizeof a->cut.cell);
    assert_memory_equal(&a->volume, &b->volume, sizeof a->volume);
    assert_int_equal(a->frame_count, b->frame_count);
    assert_memory_equal(a->frames, b->frames, (size_t)a->frame_count * sizeof *a->frames);
}
