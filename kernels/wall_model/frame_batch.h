/* Loads the geometry of modelled walls into the lanes of a work item. */

typedef struct {
    vreal area[3], normal[3], moment[3], distance, height, turbulence, separation, run, roughness;
} FrameBatch;

typedef struct {
    GLOBAL const ControlVolume *listed;
    vbits unread;
    vreal is_whole[8];               /* 1 or 0 */
    LaneMask is_confined, is_in_gap; /* the latter has no whole cube */
    vreal volume, distance, sample_scale;
} VolumeBatch;

/* Of one link group of each cell. */
INLINE void read_frames(const WallBatch *batch, int index, GLOBAL const WallFrame *listed, FrameBatch *frames)
{
    for (int lane = 0; lane < LANES; lane++) {
        GLOBAL const WallCell *wall = &batch->walls[lane];
        GLOBAL const WallFrame *frame =
            &listed[index < WALL_GROUP_COUNT(wall) ? wall->first_link_group + index : 0];
        LANE(frames->distance, lane) = (real)frame->distance;
        LANE(frames->height, lane) = (real)frame->height;
        LANE(frames->turbulence, lane) = (real)frame->turbulence;
        LANE(frames->separation, lane) = (real)frame->separation;
        LANE(frames->run, lane) = (real)frame->run;
        LANE(frames->roughness, lane) = (real)frame->roughness;
        UNROLL
        for (int k = 0; k < 3; k++) {
            LANE(frames->area[k], lane) = (real)frame->area[k];
            LANE(frames->normal[k], lane) = (real)frame->normal[k];
            LANE(frames->moment[k], lane) = (real)frame->moment[k];
        }
    }
}

INLINE void read_volumes(GLOBAL const ControlVolume *first, VolumeBatch *volumes)
{
    vbits whole = {0}, is_confined = {0};
    volumes->listed = first;
    for (int lane = 0; lane < LANES; lane++) {
        LANE(whole, lane) = first[lane].whole;
        LANE(is_confined, lane) = first[lane].is_confined;
        LANE(volumes->unread, lane) = first[lane].unread;
        LANE(volumes->volume, lane) = (real)first[lane].volume;
        LANE(volumes->distance, lane) = (real)first[lane].distance;
        LANE(volumes->sample_scale, lane) = (real)first[lane].sample_weight;
    }
    volumes->is_confined = is_confined != 0;
    volumes->is_in_gap = whole == 0;
    volumes->sample_scale = REAL(1.0) / volumes->sample_scale;
    UNROLL
    for (int cube = 0; cube < 8; cube++)
        volumes->is_whole[cube] = TO_REAL(whole >> cube & 1);
}

INLINE void read_aperture(const VolumeBatch *volumes, int link, vreal area[3])
{
    vbits packed = {0};
    for (int lane = 0; lane < LANES; lane++)
        LANE(packed, lane) = volumes->listed[lane].apertures[link];
    unpack_aperture(packed, area);
}
