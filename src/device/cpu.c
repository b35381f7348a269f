/* The CPU backend: OpenMP threads over the widest vectors that the processor has. */
#include "config.h"

#include "device/cpu_kernels.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "base/sizes.h"

typedef struct {
    const char *name;
    int vector_bytes;
    CpuKernel *bulk[3], *bricks[3], *items[3]; /* for 16, 32 and 64 bits */
} Path;

/* Best first. */
static const Path paths[] = {
#ifdef HAVE_X86_PATHS
    {"avx512", 64, {CPU_KERNELS(cpu_bulk, 64)}, {CPU_KERNELS(cpu_bricks, 64)}, {CPU_KERNELS(cpu_items, 64)}},
    {"avx2", 32, {CPU_KERNELS(cpu_bulk, 32)}, {CPU_KERNELS(cpu_bricks, 32)}, {CPU_KERNELS(cpu_items, 32)}},
#endif
    {"portable",
     16,
     {CPU_KERNELS(cpu_bulk, 16)},
     {CPU_KERNELS(cpu_bricks, 16)},
     {CPU_KERNELS(cpu_items, 16)}},
};

typedef struct {
    CpuKernel *bulk, *bricks, *items;
    int threads;
    Tiling tiling;
    Buffer scratch; /* an equal share for each thread */
} Cpu;

static bool is_supported(const Path *path)
{
#ifdef HAVE_X86_PATHS
    /* Every processor with these two has F16C as well. */
    if (path->vector_bytes > 16 && !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")))
        return false;
    return path->vector_bytes < 64 || __builtin_cpu_supports("avx512f");
#else
    return path != NULL;
#endif
}

static Status choose_path(const Path **path, Error *error)
{
    const char *wanted = getenv("SQUALL_CPU_PATH");
    const bool is_free = !wanted || !*wanted;
    for (*path = paths; *path < paths + COUNT_OF(paths); ++*path)
        if (is_supported(*path) && (is_free || strcmp(wanted, (*path)->name) == 0))
            return STATUS_OK;
    return FAIL(
        error, STATUS_BAD_INPUT,
        "SQUALL_CPU_PATH is '%s', which is not one of avx512, avx2 and portable that this processor runs",
        is_free ? "" : wanted);
}

static void read_model_name(char *name, size_t size)
{
    snprintf(name, size, "CPU");
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (!file)
        return;
    char line[256];
    while (fgets(line, sizeof line, file)) {
        const char *colon = strstr(line, ": ");
        if (colon && strncmp(line, "model name", strlen("model name")) == 0) {
            snprintf(name, size, "%.*s", (int)strcspn(colon + 2, "\n"), colon + 2);
            break;
        }
    }
    fclose(file);
}

static Status cpu_list(const char *platform, DeviceList *list, Error *error)
{
    (void)platform;
    const Path *path;
    TRY(choose_path(&path, error));
    char model[100];
    read_model_name(model, sizeof model);
    list->count = 1;
    list->items[0].memory = memory_available();
    snprintf(list->items[0].name, sizeof list->items[0].name, "%s, %s", model, path->name);
    return STATUS_OK;
}

static Status cpu_allocate(void *self, Buffer *buffer, Error *error)
{
    (void)self;
    enum { HUGE_PAGE = 2 << 20 };
    const bool is_large = buffer->bytes >= HUGE_PAGE;
    const int cause = posix_memalign(&buffer->handle, is_large ? HUGE_PAGE : 64, (size_t)buffer->bytes);
    if (cause)
        return FAIL(error, STATUS_FAULT, "%s", strerror(cause));
#ifdef MADV_HUGEPAGE
    if (is_large) /* only advice: a tile's planes lie far apart, and would each miss the TLB */
        madvise(buffer->handle, (size_t)buffer->bytes, MADV_HUGEPAGE);
#endif
    return STATUS_OK;
}

static void cpu_release(void *self, Buffer buffer)
{
    (void)self;
    free(buffer.handle);
}

static Status cpu_open(const DeviceInfo *info, DeviceSettings settings, TileSetting tile, void **self,
                       DeviceTraits *traits, Notes *notes, Error *error)
{
    (void)info, (void)notes;
    const Path *path;
    TRY(choose_path(&path, error));
    const int real_bytes = settings.precision == 64 ? 8 : 4;
    const Tiling tiling = {
        .size = {CPU_TILE_WIDTH, tile.rows ? tile.rows : 64, tile.depth ? tile.depth : 256},
        .area = CPU_TILE_AREA * 4 / real_bytes,
        .threads = 1,
        .at_once = settings.threads,
    };
    *traits = (DeviceTraits){
        .lanes = path->vector_bytes / real_bytes,
        .border = {64, 10, 8},
        .tiling_2d = tiling,
        .brick_tiling = {.size = {CPU_TILE_COLUMNS,
                                  tiling.area / CPU_TILE_COLUMNS / (BRICK_SIDE * BRICK_SIDE), 64},
                         .threads = 1,
                         .at_once = settings.threads > 1 ? 4 * settings.threads : 1},
        .most_cells = settings.precision == 64 ? INT64_MAX : UINT32_MAX, /* a lane holds an index */
        .tilings = 1,                                                    /* the size of the caches decides */
        .run = 256,
        .row_width = 1,
        .busy_items = 16 * settings.threads,
        .is_synchronous = true,
        .is_host_memory = true,
    };
    traits->tiling_2d.size[1] = tiling.size[2];

    Cpu *cpu;
    TRY(ALLOCATE(cpu, 1, error));
    *self = cpu;
    cpu->bulk = path->bulk[settings.precision / 32];
    cpu->bricks = path->bricks[settings.precision / 32];
    cpu->items = path->items[settings.precision / 32];
    cpu->threads = settings.threads;
    cpu->tiling = tiling;
    cpu->scratch.bytes = (int64_t)settings.threads * CPU_SCRATCH_REALS * real_bytes;
    TRY(cpu_allocate(cpu, &cpu->scratch, error));
    memset(cpu->scratch.handle, 0, (size_t)cpu->scratch.bytes);
    return STATUS_OK;
}

static Status cpu_use_tiling(void *self, int choice, BulkNeeds needs, Tiling *tiling, Error *error)
{
    (void)choice, (void)needs, (void)error;
    *tiling = ((const Cpu *)self)->tiling;
    return STATUS_OK;
}

static void cpu_close(void *self)
{
    Cpu *cpu = self;
    free(cpu->scratch.handle);
    free(cpu);
}

static Status cpu_allocate_staging(void *self, int64_t bytes, Staging *staging, Error *error)
{
    (void)self;
    return memory_allocate(&staging->data, bytes, 1, error);
}

static void cpu_release_staging(void *self, Staging staging)
{
    (void)self;
    free(staging.data);
}

/* Copies, or clears if there is no source. Each thread touches the part that it will mostly work on,
 * which places the pages on its own NUMA node. */
static void fill_in_parallel(const Cpu *cpu, char *to, const char *from, int64_t bytes)
{
    const int threads = bytes < (1 << 20) ? 1 : cpu->threads;
#pragma omp parallel for schedule(static, 1) num_threads(threads) if (threads > 1)
    for (int thread = 0; thread < threads; thread++) {
        const int64_t first = bytes * thread / threads, count = bytes * (thread + 1) / threads - first;
        if (from)
            memcpy(to + first, from + first, (size_t)count);
        else
            memset(to + first, 0, (size_t)count);
    }
}

static Status cpu_zero(void *self, Buffer buffer, Error *error)
{
    (void)error;
    fill_in_parallel(self, buffer.handle, NULL, buffer.bytes);
    return STATUS_OK;
}

static Status cpu_copy(void *self, void *to, void *from, int64_t bytes, Error *error)
{
    (void)error;
    fill_in_parallel(self, to, from, bytes);
    return STATUS_OK;
}

static Status cpu_upload(void *self, Queue queue, BufferPart to, const void *from, Error *error)
{
    (void)queue, (void)error;
    fill_in_parallel(self, (char *)to.handle + to.offset, from, to.bytes);
    return STATUS_OK;
}

static Status cpu_download(void *self, Queue queue, void *to, BufferPart from, Error *error)
{
    (void)queue;
    return cpu_copy(self, to, (char *)from.handle + from.offset, from.bytes, error);
}

/* Tiles cost alike, so each thread takes an equal share, and the same one every step. Teams have all threads
 * or one, because libgomp ends the threads that a smaller team leaves out. */
static void run_tiles(const Cpu *cpu, const Launch *launch)
{
    const int threads = cpu->threads;
    const int64_t share = cpu->scratch.bytes / cpu->threads;
#pragma omp parallel for schedule(static, 1) num_threads(threads) if (launch->items > 1)
    for (int thread = 0; thread < threads; thread++)
        cpu->bulk(launch, launch->items * thread / threads, launch->items * (thread + 1) / threads,
                  (char *)cpu->scratch.handle + thread * share);
}

/* Tiles of bricks are more or less full, so each thread takes the next that is left. */
static void run_brick_tiles(const Cpu *cpu, const Launch *launch)
{
    const int64_t share = cpu->scratch.bytes / cpu->threads;
    int64_t taken = 0;
#pragma omp parallel for schedule(static, 1) num_threads(cpu->threads) if (launch->items > 1)
    for (int thread = 0; thread < cpu->threads; thread++)
        for (int64_t tile; (tile = __atomic_fetch_add(&taken, 1, __ATOMIC_RELAXED)) < launch->items;)
            cpu->bricks(launch, tile, tile + 1, (char *)cpu->scratch.handle + thread * share);
}

/* Other work items vary in cost: a ghost on an x face costs as much as a vector of ghosts on another. */
static void run_items(const Cpu *cpu, const Launch *launch)
{
    enum { FEWEST_ITEMS = 4, PIECES_PER_THREAD = 16 };
    const int64_t pieces =
        size_min(size_divide_up(launch->items, FEWEST_ITEMS), (int64_t)PIECES_PER_THREAD * cpu->threads);
#pragma omp parallel for schedule(dynamic) num_threads(cpu->threads) if (pieces > 1)
    for (int64_t piece = 0; piece < pieces; piece++)
        cpu->items(launch, launch->items * piece / pieces, launch->items * (piece + 1) / pieces, NULL);
}

static Status cpu_launch(void *self, const Launch *launch, Error *error)
{
    (void)error;
    if (launch->kernel == KERNEL_BULK || launch->kernel == KERNEL_BULK_2D)
        run_tiles(self, launch);
    else if (kernel_steps_bricks(launch->kernel))
        run_brick_tiles(self, launch);
    else
        run_items(self, launch);
    return STATUS_OK;
}

static Status cpu_wait(void *self, Queue queue, Error *error)
{
    (void)self, (void)queue, (void)error;
    return STATUS_OK;
}

static Status cpu_order(void *self, Queue waiting, Queue first, Error *error)
{
    (void)waiting;
    return cpu_wait(self, first, error);
}

const Backend cpu_backend = {
    .list = cpu_list,
    .open = cpu_open,
    .close = cpu_close,
    .use_tiling = cpu_use_tiling,
    .allocate = cpu_allocate,
    .release = cpu_release,
    .allocate_staging = cpu_allocate_staging,
    .release_staging = cpu_release_staging,
    .zero = cpu_zero,
    .upload = cpu_upload,
    .download = cpu_download,
    .copy = cpu_copy,
    .launch = cpu_launch,
    .order = cpu_order,
    .wait = cpu_wait,
};
