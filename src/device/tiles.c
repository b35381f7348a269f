#include "device/tiles.h"

#include "base/memory.h"
#include "base/sizes.h"

enum { MULTIPROCESSOR_REGISTERS = 65536, MOST_REGISTERS = 255 };

typedef struct {
    int warps, cells, resident;
} GroupShape;

typedef struct {
    int depth;
    int strip_percent; /* of the tiles that run at once; 0 for no strips */
} March;

enum { GROUP_SHAPES = 2, MARCHES = 7 };
typedef struct {
    GroupShape groups[GROUP_SHAPES];
    March marches[MARCHES];
} Choices;

/* Each list starts with the fastest on an H100. Shallow tiles in strips move the fewest bytes, and deep ones
 * take the fewest instructions. */
static const Choices choices_16 = {{{6, 3, 2}, {8, 2, 2}},
                                   {{48, 0}, {64, 0}, {96, 0}, {128, 0}, {32, 0}, {32, 80}, {16, 80}}};
static const Choices choices_32 = {{{8, 2, 2}, {14, 1, 2}},
                                   {{8, 80}, {10, 80}, {8, 74}, {12, 80}, {12, 86}, {24, 86}, {48, 0}}};
static const Choices choices_64 = {{{8, 2, 1}, {12, 1, 1}},
                                   {{48, 0}, {64, 0}, {32, 0}, {32, 86}, {24, 86}, {16, 86}, {10, 80}}};

/* Without shuffles each cell of a thread costs a barrier. */
static const GroupShape groups_without_shuffle[GROUP_SHAPES] = {{8, 1, 2}, {4, 2, 2}};

static int real_bytes(const Gpu *gpu)
{
    return gpu->precision == 64 ? 8 : 4;
}

int tiles_group_threads(TileShape shape, KernelId kernel)
{
    return kernel == KERNEL_BULK                                     ? TILE_WIDTH * shape.warps
           : kernel == KERNEL_BULK_2D || kernel_steps_bricks(kernel) ? TILE_WIDTH
                                                                     : ITEM_GROUP_THREADS;
}

int64_t tiles_local_bytes(const Gpu *gpu, TileShape shape, KernelId kernel)
{
    if (kernel_steps_bricks(kernel))
        return (int64_t)EXCHANGED_VALUES * (BRICK_X_SLOTS + BRICK_Y_SLOTS) * real_bytes(gpu);
    const int buffers = kernel == KERNEL_BULK      ? shape.buffers
                        : kernel == KERNEL_BULK_2D ? NO_TILE.buffers
                                                   : 0;
    return (int64_t)buffers * EXCHANGED_VALUES * tiles_group_threads(shape, kernel) * real_bytes(gpu);
}

int tiles_thread_registers(TileShape shape)
{
    const int share = MULTIPROCESSOR_REGISTERS / (shape.resident * tiles_group_threads(shape, KERNEL_BULK));
    return share > MOST_REGISTERS ? MOST_REGISTERS : share / 8 * 8;
}

DeviceTraits tiles_traits(const Gpu *gpu)
{
    return (DeviceTraits){
        .lanes = 1,
        .border = {14, 14, 8},
        .tiling_2d = {.size = {TILE_WIDTH - 2, gpu->setting.depth ? gpu->setting.depth : 64, 1},
                      .threads = TILE_WIDTH,
                      .at_once = 24 * gpu->multiprocessors},
        .brick_tiling = {.size = {GPU_TILE_COLUMNS, 1,
                                  gpu->setting.depth ? (gpu->setting.depth + BRICK_SIDE - 1) / BRICK_SIDE
                                                     : 8},
                         .threads = TILE_WIDTH,
                         .at_once = 60 * gpu->multiprocessors},
        .most_cells = INT64_MAX,
        .tilings = gpu->setting.rows ? 1 : GROUP_SHAPES * MARCHES,
        .run = 1,
        .row_width = 32,
        .busy_items = 1024 * gpu->multiprocessors,
    };
}

static GroupShape group_for_rows(const Gpu *gpu, int owned_rows)
{
    const int rows = owned_rows + 2, cells = rows % 2 == 0 ? 2 : rows % 3 == 0 && gpu->precision < 64 ? 3 : 1;
    const int registers = (16 + 48 * cells) * real_bytes(gpu) / 4;
    return (GroupShape){
        rows / cells, cells,
        (int)size_min(size_max(MULTIPROCESSOR_REGISTERS / (registers * TILE_WIDTH * rows / cells), 1), 8)};
}

static Status shrink_to_fit(const Gpu *gpu, TileShape *shape, Error *error)
{
    for (; shape->warps * shape->cells >= 3; shape->warps--)
        for (shape->buffers = 2; shape->buffers >= 1; shape->buffers--)
            if (tiles_group_threads(*shape, KERNEL_BULK) <= gpu->group_threads &&
                tiles_local_bytes(gpu, *shape, KERNEL_BULK) <= gpu->local_bytes)
                return STATUS_OK;
    return FAIL(error, STATUS_FAULT, "its work groups are too small: a tile needs %d threads",
                3 * TILE_WIDTH);
}

/* One buffer costs a barrier more, but a multiprocessor that holds a single tile idles at every barrier. */
static void fit_resident_tiles(const Gpu *gpu, TileShape *shape)
{
    if (shape->resident * tiles_local_bytes(gpu, *shape, KERNEL_BULK) > gpu->multiprocessor_bytes)
        shape->buffers = 1;
    const int64_t fitting = gpu->multiprocessor_bytes / tiles_local_bytes(gpu, *shape, KERNEL_BULK);
    shape->resident = (int)size_max(1, size_min(shape->resident, fitting));
}

Status tiles_choose(const Gpu *gpu, int choice, BulkNeeds needs, TileShape *shape, Tiling *tiling,
                    Error *error)
{
    const Choices *choices = gpu->precision == 16   ? &choices_16
                             : gpu->precision == 32 ? &choices_32
                                                    : &choices_64;
    const GroupShape *groups = gpu->nvidia_architecture ? choices->groups : groups_without_shuffle;
    const GroupShape group =
        gpu->setting.rows ? group_for_rows(gpu, gpu->setting.rows) : groups[choice / MARCHES];
    March march = choices->marches[choice % MARCHES];
    if (gpu->setting.depth)
        march.depth = gpu->setting.depth;
    /* Narrow indices save instructions, which fp64 has time for. */
    const bool is_wide = needs.indices > UINT32_MAX || gpu->precision == 64;
    *shape = (TileShape){group.warps, group.cells, 2, group.resident, is_wide ? 64 : 32, needs.has_subgrid};
    TRY(shrink_to_fit(gpu, shape, error));
    fit_resident_tiles(gpu, shape);
    const int rows = shape->warps * shape->cells - 2, at_once = shape->resident * gpu->multiprocessors;
    *tiling = (Tiling){
        .size = {TILE_WIDTH - 2, rows, march.depth},
        .area = (TILE_WIDTH - 2) * rows,
        .threads = tiles_group_threads(*shape, KERNEL_BULK),
        .at_once = at_once,
        .strip = (int)size_divide_up((int64_t)at_once * march.strip_percent, 100),
        .joins_rows = true,
    };
    return STATUS_OK;
}
