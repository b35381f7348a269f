#include "solver/state_fields.h"

#include "base/memory.h"
#include "solver/state_arrays.h"

/* The ten moments, twice. */

enum { MOMENT_BUFFERS = 3 };

static int64_t moment_bytes(int precision, Layout layout, int buffer)
{
    const int widths[MOMENT_BUFFERS] = {FLOW_WIDTH(precision), SXZ - FLOW_WIDTH(precision), MOMENTS - SXZ};
    return size_product(layout.count, widths[buffer] * precision / 8);
}

static Status create_moments(Block *block, Error *error)
{
    Buffer *buffers[] = {&block->current.flow, &block->current.stress, &block->current.shear,
                         &block->next.flow,    &block->next.stress,    &block->next.shear};
    for (int i = 0; i < COUNT_OF(buffers); i++)
        TRY(device_allocate(block->device, moment_bytes(block->precision, block->layout, i % MOMENT_BUFFERS),
                            NULL, buffers[i], error));
    return STATUS_OK;
}

static void free_moments(Block *block)
{
    State *states[] = {&block->current, &block->next};
    for (int i = 0; i < COUNT_OF(states); i++) {
        device_release(block->device, &states[i]->flow);
        device_release(block->device, &states[i]->stress);
        device_release(block->device, &states[i]->shear);
    }
}

static FieldBytes moments_bytes(const Case *spec, Layout layout)
{
    return (FieldBytes){size_product(layout.count, INT64_C(2) * stored_cell_bytes(spec)),
                        moment_bytes(spec->model.precision, layout, 0)};
}

/* An inlet's normal velocity, for each face. */

static bool keeps_inflow(const Block *block, int face)
{
    return faces_keep_inflow(block, face / 2, face % 2);
}

#define INFLOW(name, face)                                                                                   \
    {                                                                                                        \
        "inflow_" name, face, .is_kept = keeps_inflow, .array = inflow_array                                 \
    }

const StateField state_fields[STATE_FIELD_COUNT] = {
    {"moments", 0, create_moments, free_moments, moments_bytes, NULL, moments_array},
    INFLOW("xmin", 0),
    INFLOW("xmax", 1),
    INFLOW("ymin", 2),
    INFLOW("ymax", 3),
    INFLOW("zmin", 4),
    INFLOW("zmax", 5),
};

Status state_fields_create(Block *block, Error *error)
{
    for (const StateField *field = state_fields; field < state_fields + STATE_FIELD_COUNT; field++)
        if (field->create)
            TRY(field->create(block, error));
    return STATUS_OK;
}

void state_fields_free(Block *block)
{
    for (const StateField *field = state_fields; field < state_fields + STATE_FIELD_COUNT; field++)
        if (field->free)
            field->free(block);
}
