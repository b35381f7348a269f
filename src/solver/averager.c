#include "solver/averager.h"

#include <stdlib.h>

#include "base/memory.h"
#include "case/fields.h"
#include "solver/block/scalar_bits.h"
#include "solver/readout.h"

_Static_assert((int)SUMS == FIELDS_SUMS, "the case foresees the size of the sums");

struct Averager {
    Subdomain *subdomain;
    Selection selection;
    StridedBox own;
    Buffer sums;
};

static int cell_bytes(const Averager *averager)
{
    return SUMS * fields_value_bytes(averager->subdomain->block.spec);
}

Status averager_create(Subdomain *subdomain, Selection selection, Averager **result, Error *error)
{
    TRY(ALLOCATE(*result, 1, error));
    Averager *averager = *result;
    *averager =
        (Averager){subdomain, selection, strided_box_within(selection.cells, subdomain->block.box), {0}};
    const int64_t cells = size_round_up(box_cells(averager->own.indices), SUMS_BLOCK);
    return device_allocate(subdomain->block.device, size_product(cells, cell_bytes(averager)), NULL,
                           &averager->sums, error);
}

void averager_destroy(Averager *averager)
{
    if (!averager)
        return;
    device_wait(averager->subdomain->block.device, QUEUE_COMPUTE);
    device_release(averager->subdomain->block.device, &averager->sums);
    free(averager);
}

void averager_add(Averager *averager, int64_t number, double gauge)
{
    const Subdomain *subdomain = averager->subdomain;
    const Block *block = &subdomain->block;
    SampleArgs args = {
        .sampling = block_sampling(block, averager->own),
        .coding = block->layout.coding,
        .zero = {number_from(gauge, block->precision)},
        .share = number_from(1 / (double)number, block->precision),
        .rest = number_from(1 - 1 / (double)number, block->precision),
        .is_view = averager->selection.is_view,
    };
    for (int axis = 0; axis < 3; axis++)
        args.zero[UX + axis] = number_from(readout_force_shift(subdomain).v[axis], block->precision);
    const State state = subdomain_state(subdomain, averager->selection.is_view);
    device_launch(block->device, KERNEL_SAMPLE,
                  size_divide_up(args.sampling.count, device_traits(block->device)->lanes), &args,
                  (Buffer[]){STATE_BUFFERS(state), subdomain->reducer.unowned, averager->sums});
}

static void launch_copy(const Averager *averager, Box indices, bool is_unpacking)
{
    const Subdomain *subdomain = averager->subdomain;
    const Box own = averager->own.indices;
    const StridedPackArgs args = {
        .sampling = {box_offset(own, indices.lo),
                     {1, box_length(own, 0), box_length(own, 0) * box_length(own, 1)},
                     box_cells(indices),
                     {(int32_t)box_length(indices, 0), (int32_t)box_length(indices, 1)}},
        .run = device_traits(subdomain->block.device)->run,
        .is_unpacking = is_unpacking,
    };
    device_launch(subdomain->block.device, KERNEL_COPY_SUMS, size_divide_up(args.sampling.count, args.run),
                  &args, (Buffer[]){averager->sums, subdomain->host_copy.packed});
}

/* Reads a box into `out`, or writes it from `in`, through the HostCopy's buffer. */
static Status copy_box(const StateArray *array, Box box, char *out, const char *in, Error *error)
{
    const Averager *averager = array->owner;
    Device *device = averager->subdomain->block.device;
    const Buffer packed = averager->subdomain->host_copy.packed;
    for (int64_t offset = 0; offset < box_cells(box);) {
        const Box piece = box_piece(box, offset, packed.bytes / array->element_bytes);
        const int64_t start = offset * array->element_bytes, bytes = box_cells(piece) * array->element_bytes;
        if (!out)
            device_upload(device, QUEUE_COMPUTE, packed, in + start, bytes);
        launch_copy(averager, piece, !out);
        if (out)
            device_download(device, QUEUE_COMPUTE, out + start, packed, bytes);
        TRY(device_finish(device, error));
        offset += box_cells(piece);
    }
    return STATUS_OK;
}

static Status read_sums(const StateArray *array, Box box, void *elements, Error *error)
{
    return copy_box(array, box, elements, NULL, error);
}

static Status write_sums(const StateArray *array, Box box, const void *elements, Error *error)
{
    return copy_box(array, box, NULL, elements, error);
}

StateArray averager_array(Averager *averager, const char *name)
{
    const Box own = box_cells(averager->own.indices) > 0 ? averager->own.indices : (Box){{0}, {0}};
    return (StateArray){name,
                        averager->selection.zone,
                        cell_bytes(averager),
                        averager->selection.cells.indices,
                        own,
                        own,
                        averager,
                        read_sums,
                        write_sums,
                        0};
}
