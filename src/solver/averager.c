#include "solver/averager.h"

#include <stdlib.h>

#include "base/memory.h"
#include "case/fields.h"
#include "solver/block/number.h"
#include "solver/readout.h"

_Static_assert((int)SUMS == FIELDS_SUMS, "the case foresees the size of the sums");

enum { OF_FLOW, OF_SCALARS }; /* the variants of its arrays */

struct Averager {
    Subdomain *subdomain;
    Selection selection;
    Region own;      /* the selection's indices that this rank has. Their sums lie box after box, */
    int64_t *firsts; /* from these places on */
    Buffer cells, sums;
    Buffer scalar_means; /* if the case has any */
};

static int cell_bytes(const Averager *averager)
{
    return SUMS * fields_value_bytes(averager->subdomain->block.spec);
}

/* Only what the level owns is the same on any split, and in a view what is covered. */
static void list_box(const Averager *averager, Box indices, int64_t *cells)
{
    const Block *block = &averager->subdomain->block;
    const NestLevel *regions = block_regions(block);
    StridedBox strided = averager->selection.cells;
    strided.indices = indices;
    block_find_indices(block, strided, cells);
    const Region view = region_view(&indices);
    for (RegionCursor at = {0}; region_next_cell(&view, &at); cells++) {
        int64_t cell[3];
        for (int axis = 0; axis < 3; axis++)
            cell[axis] = strided_box_cell(&strided, axis, at.cell[axis]);
        if (!(block_is_fluid(block, *cells) && region_contains(&regions->owned, cell)) &&
            !(averager->selection.is_view && region_contains(&regions->covered[0], cell)))
            *cells = NO_CELL;
    }
}

Status averager_create(Subdomain *subdomain, Selection selection, Averager **result, Error *error)
{
    const Block *block = &subdomain->block;
    TRY(ALLOCATE(*result, 1, error));
    Averager *averager = *result;
    *averager = (Averager){.subdomain = subdomain, .selection = selection};
    TRY(region_sample(selection.is_view ? &block->cells.own_in_view : &block->cells.own, selection.cells,
                      &averager->own, error));
    TRY(ALLOCATE(averager->firsts, averager->own.count + 1, error));
    for (int64_t i = 0; i < averager->own.count; i++)
        averager->firsts[i + 1] = averager->firsts[i] + box_cells(averager->own.boxes[i]);
    const int64_t count = size_round_up(averager->firsts[averager->own.count], SUMS_BLOCK);
    TRY(device_allocate(block->device, size_product(count, cell_bytes(averager)), NULL, &averager->sums,
                        error));
    if (block->spec->scalar_count > 0)
        TRY(block_allocate_reals(block, count * block->spec->scalar_count, &averager->scalar_means, error));
    int64_t *cells;
    TRY(ALLOCATE(cells, count, error));
    for (int64_t i = 0; i < averager->own.count; i++)
        list_box(averager, averager->own.boxes[i], cells + averager->firsts[i]);
    const Status status =
        device_allocate(block->device, count * (int64_t)sizeof *cells, cells, &averager->cells, error);
    free(cells);
    return status;
}

void averager_destroy(Averager *averager)
{
    if (!averager)
        return;
    Device *device = averager->subdomain->block.device;
    device_wait(device, QUEUE_COMPUTE);
    device_release(device, &averager->sums);
    device_release(device, &averager->scalar_means);
    device_release(device, &averager->cells);
    region_free(&averager->own);
    free(averager->firsts);
    free(averager);
}

void averager_add(Averager *averager, int64_t number, double gauge)
{
    const Subdomain *subdomain = averager->subdomain;
    const Block *block = &subdomain->block;
    SampleArgs args = {
        .count = averager->firsts[averager->own.count],
        .coding = block->layout.coding,
        .zero = {number_from(gauge, block->precision)},
        .share = number_from(1 / (double)number, block->precision),
        .rest = number_from(1 - 1 / (double)number, block->precision),
    };
    for (int axis = 0; axis < 3; axis++)
        args.zero[UX + axis] = number_from(readout_force_shift(subdomain).v[axis], block->precision);
    const State state = subdomain_state(subdomain, averager->selection.is_view);
    device_launch(block->device, KERNEL_SAMPLE, items_for_lanes(block->device, args.count), &args,
                  (Buffer[]){STATE_BUFFERS(state), averager->cells, averager->sums});
    for (int i = 0; i < block->spec->scalar_count; i++) {
        const ScalarSampleArgs of_scalar = {
            args.count, args.share, i, block->spec->scalar_count, device_traits(block->device)->run, 0};
        device_launch(
            block->device, KERNEL_SAMPLE_SCALAR, size_divide_up(args.count, of_scalar.run), &of_scalar,
            (Buffer[]){subdomain->scalars.fields[i].concentration, averager->cells, averager->scalar_means});
    }
}

static void find_sums(const void *context, Box piece, int64_t *places)
{
    const Averager *averager = context;
    const Region view = region_view(&piece);
    int64_t box = 0;
    for (RegionCursor at = {0}; region_next_cell(&view, &at);) {
        if (!box_contains(averager->own.boxes[box], at.cell))
            box = region_find(&averager->own, at.cell);
        *places++ = averager->firsts[box] + box_offset(averager->own.boxes[box], at.cell);
    }
}

static Status copy_sums(const StateArray *array, const Box *boxes, int64_t count, void *out, const void *in,
                        Error *error)
{
    const Averager *averager = array->owner;
    CopyRequest request = {boxes,
                           count,
                           find_sums,
                           averager,
                           out ? KERNEL_PACK_SUMS : KERNEL_UNPACK_SUMS,
                           {averager->sums},
                           1,
                           SUMS,
                           array->element_bytes};
    if (array->variant == OF_SCALARS) {
        request.kernel = out ? KERNEL_PACK_REALS : KERNEL_UNPACK_REALS;
        request.stores[0] = averager->scalar_means;
        request.values = averager->subdomain->block.spec->scalar_count;
    }
    return host_copy_run(&averager->subdomain->host_copy, &request, out, in, error);
}

static Status read_sums(const StateArray *array, const Box *boxes, int64_t count, void *elements,
                        Error *error)
{
    return copy_sums(array, boxes, count, elements, NULL, error);
}

static Status write_sums(const StateArray *array, const Box *boxes, int64_t count, const void *elements,
                         Error *error)
{
    return copy_sums(array, boxes, count, NULL, elements, error);
}

StateArray averager_array(Averager *averager, const char *name)
{
    const Region *own = block_has_bricks(&averager->subdomain->block) ? &averager->own : NULL;
    return (StateArray){.name = name,
                        .level = averager->selection.level,
                        .element_bytes = cell_bytes(averager),
                        .extent = averager->selection.cells.indices,
                        .owned = region_bounds(&averager->own),
                        .held = region_bounds(&averager->own),
                        .owner = averager,
                        .read = read_sums,
                        .write = write_sums,
                        .owned_cells = own,
                        .held_cells = own};
}

StateArray averager_scalar_array(Averager *averager, const char *name)
{
    const Block *block = &averager->subdomain->block;
    StateArray array = averager_array(averager, name);
    array.variant = OF_SCALARS;
    array.element_bytes = block->spec->scalar_count * block_real_bytes(block);
    return array;
}
