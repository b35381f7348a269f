#include "config.h"

#include "solver/autotune.h"

#include <math.h>

#include "base/clock.h"
#include "device/cache.h"

/* A smaller block steps too quickly for the choice to repay building a second program. */
enum { FEWEST_CELLS = 1 << 20 };

/* Each choice is timed over this many updates, or one step, and twice, since others may disturb a run. */
enum { TIMED_UPDATES = 1 << 26, MOST_TIMED_STEPS = 8, TIMINGS = 2 };

static Status time_steps(const Bulk *bulk, const Block *block, Buffer step_table, double *seconds,
                         Error *error)
{
    const int64_t steps = size_min(size_divide_up(TIMED_UPDATES, box_cells(block->box)), MOST_TIMED_STEPS);
    const double start = clock_seconds();
    for (int64_t step = 0; step < steps; step++)
        for (BlockPart part = 0; part < PART_COUNT; part++)
            bulk_launch(bulk, block, part, step_table, 0);
    TRY(device_finish(block->device, error));
    *seconds = clock_seconds() - start;
    return STATUS_OK;
}

/* A tiling that cannot be built gets an infinite time. If none can be, using the first again says why. */
static Status time_choice(const Subdomain *subdomain, int choice, BulkNeeds needs, double *least,
                          Error *error)
{
    const Block *block = &subdomain->block;
    Tiling tiling;
    Bulk bulk = {0};
    *least = HUGE_VAL;
    if (device_use_tiling(block->device, choice, needs, &tiling, error) != STATUS_OK)
        return STATUS_OK;
    Status status = bulk_plan(&bulk, block, tiling, error);
    for (int i = 0; i < TIMINGS && status == STATUS_OK; i++) {
        double seconds = HUGE_VAL;
        status = time_steps(&bulk, block, subdomain->step_table.table, &seconds, error);
        *least = fmin(*least, seconds);
    }
    bulk_free(&bulk, block);
    return status;
}

static Status find_fastest(const Subdomain *subdomain, BulkNeeds needs, int *fastest, Error *error)
{
    double least = HUGE_VAL;
    for (int choice = 0; choice < device_traits(subdomain->block.device)->tilings; choice++) {
        double seconds;
        TRY(time_choice(subdomain, choice, needs, &seconds, error));
        *fastest = seconds < least ? choice : *fastest;
        least = fmin(least, seconds);
    }
    return STATUS_OK;
}

static void make_cache_key(const Block *block, Text *key)
{
    text_append(key, "Squall " PACKAGE_VERSION ", %d tilings, subgrid %d, band %d, ",
                device_traits(block->device)->tilings, block->fluid.subgrid != 0, block_has_band(block));
    device_describe(block->device, key);
    for (int axis = 0; axis < 3; axis++)
        text_append(key, ", %" PRId64 " of %" PRId64, box_length(block->interior, axis),
                    box_length(block->box, axis));
}

static bool find_cached(const Text *key, int tilings, int *choice)
{
    Text kept = {0};
    const bool is_found = cache_find(key, &kept) && kept.length == 1 && (unsigned char)kept.data[0] < tilings;
    *choice = is_found ? (unsigned char)kept.data[0] : 0;
    text_free(&kept);
    return is_found;
}

static bool should_autotune(const Block *block)
{
    const AutotuneMode autotune = device_traits(block->device)->autotune;
    return autotune != AUTOTUNE_NEVER &&
           box_cells(block->box) >= (autotune == AUTOTUNE_ALWAYS ? 1 : FEWEST_CELLS);
}

static Status find_cached_or_tune(const Subdomain *subdomain, BulkNeeds needs, int *choice,
                                  ChosenBy *chosen_by, Error *error)
{
    const Block *block = &subdomain->block;
    Text key = {0};
    Status status = STATUS_OK;
    make_cache_key(block, &key);
    *chosen_by = CHOSEN_BY_CACHE;
    if (!find_cached(&key, device_traits(block->device)->tilings, choice)) {
        *chosen_by = CHOSEN_BY_AUTOTUNE;
        status = find_fastest(subdomain, needs, choice, error);
        if (status == STATUS_OK)
            cache_keep(&key, &(unsigned char){(unsigned char)*choice}, 1);
    }
    text_free(&key);
    return status;
}

Status autotune_tiling(const Subdomain *subdomain, Tiling *tiling, ChosenBy *chosen_by, Error *error)
{
    const Block *block = &subdomain->block;
    const BulkNeeds needs = {block->layout.count, block->fluid.subgrid != 0};
    int choice = 0;
    *chosen_by = CHOSEN_BY_RULE;
    *tiling = device_traits(block->device)->tiling_2d;
    if (block->is_2d)
        return STATUS_OK;
    if (should_autotune(block))
        TRY(find_cached_or_tune(subdomain, needs, &choice, chosen_by, error));
    return device_use_tiling(block->device, choice, needs, tiling, error);
}
