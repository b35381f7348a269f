#include "solver/block/start.h"

#include <stdlib.h>

#include "base/memory.h"
#include "solver/block/number.h"

/* One period across the tunnel; along an axis of one cell the vortex does not vary. */
static double wavenumber(const Grid *grid, int axis)
{
    return axis == 2 && grid->cells[2] == 1 ? 0 : 2 * PI / (double)grid->cells[axis];
}

/* Kernels have no sine that rounds alike everywhere. */
static Status tabulate_waves(const Block *block, Buffer *waves, Error *error)
{
    const int64_t count =
        2 * (box_length(block->box, 0) + box_length(block->box, 1) + box_length(block->box, 2));
    Number *table;
    TRY(ALLOCATE(table, count, error));
    Number *entry = table;
    for (int axis = 0; axis < 3; axis++) {
        for (int64_t i = block->box.lo[axis]; i < block->box.hi[axis]; i++) {
            /* Held in memory, or a compiler may call sincos(), which need not round as sin() and cos() do. */
            const volatile double phase = wavenumber(block->grid, axis) * ((double)i + 0.5);
            *entry++ = number_from(sin(phase), block->precision);
            *entry++ = number_from(cos(phase), block->precision);
        }
    }
    const Status status = device_allocate(block->device, count * (int64_t)sizeof *table, table, waves, error);
    free(table);
    return status;
}

static StartArgs describe_start(const Block *block)
{
    const Case *spec = block->spec;
    const double speed = block->lattice.flow_speed;
    /* To be free of divergence, its ux and uy are as the tunnel's sides; the greater is the wind's. */
    const double sides[2] = {(double)block->grid->cells[0], (double)block->grid->cells[1]};
    const double amplitude = spec->start.flow == START_TAYLOR_GREEN ? speed : 0,
                 longer = fmax(sides[0], sides[1]);
    StartArgs args = {
        .layout = block->layout,
        .numbering = block->numbering,
        .fluid = block->fluid,
        .wind_share =
            number_from(spec->start.flow == START_WIND && spec->start.coarse_grids == 0, block->precision),
        .vortex = {number_from(amplitude * (sides[0] / longer), block->precision),
                   number_from(amplitude * (sides[1] / longer), block->precision)},
        .run = device_traits(block->device)->run,
        .seed = (uint64_t)spec->start.seed,
    };
    for (int axis = 0; axis < 3; axis++) {
        args.wavenumber[axis] = number_from(wavenumber(block->grid, axis), block->precision);
        args.noise[axis] =
            number_from(axis < spec->dimensions ? spec->start.noise * speed : 0, block->precision);
    }
    return args;
}

Status start_flow_in(const Block *block, Error *error)
{
    Buffer waves = {0};
    Status status = tabulate_waves(block, &waves, error);
    if (status == STATUS_OK) {
        const StartArgs args = describe_start(block);
        device_launch(block->device, KERNEL_START, size_divide_up(args.layout.count, args.run), &args,
                      (Buffer[]){STATE_BUFFERS(block->next), block->places, block->wind, waves});
        status = device_finish(block->device, error);
    }
    device_release(block->device, &waves);
    return status;
}
