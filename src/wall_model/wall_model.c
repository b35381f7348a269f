#include "wall_model/wall_model.h"

#include "kernels/abi.h"

const char *wall_model_word(const Case *spec)
{
    return wall_model_is_used(spec) ? "modelled" : "resolved";
}

const char *wall_model_definitions(const Case *spec)
{
    return wall_model_is_used(spec) ? "" : "#define HAS_WALL_MODEL 0\n";
}

double wall_model_reach(const Case *spec)
{
    const double longest_link = sqrt(3);
    return wall_model_is_used(spec) ? (double)NEAR_WALL_DEPTH : longest_link;
}

Status wall_model_find_frames(const Case *spec, const Scene *scene, int level, const Voxels *voxels,
                              WallFrames *frames, Error *error)
{
    return wall_model_is_used(spec) ? wall_frames_find(scene, level, voxels, frames, error) : STATUS_OK;
}

Status wall_model_find_band(const Case *spec, const Scene *scene, int level, const Voxels *voxels,
                            WallBand *band, Error *error)
{
    return wall_model_is_used(spec)
               ? wall_band_find(scene, level, voxels, (double)NEAR_WALL_DEPTH, band, error)
               : STATUS_OK;
}

WallModelBytes wall_model_bytes(const Case *spec, double wall_cells, double link_groups)
{
    if (!wall_model_is_used(spec))
        return (WallModelBytes){0};
    return (WallModelBytes){link_groups * sizeof(WallFrame),
                            link_groups * sizeof(FittedFrame) + wall_cells * sizeof(int64_t)};
}
