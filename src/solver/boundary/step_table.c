#include "solver/boundary/step_table.h"

#include "solver/block/number.h"
#include "solver/boundary/faces.h"

Status step_table_create(StepTable *step_table, const Block *block, Error *error)
{
    const int64_t batch = size_max(STEP_BATCH, nest_substeps(&block->spec->nest, block->level));
    TRY(device_allocate(block->device, batch * (int64_t)sizeof(StepParams), NULL, &step_table->table, error));
    return device_allocate_staging(block->device, (LOAD_MAX_STEPS + batch) * (int64_t)sizeof(StepParams),
                                   &step_table->ring, error);
}

void step_table_free(StepTable *step_table, const Block *block)
{
    device_release(block->device, &step_table->table);
    device_release_staging(block->device, &step_table->ring);
}

/* Falls from 1 to 0 with no jump in its first two derivatives, so that the start makes no pressure pulse. */
static double ramp_at(int64_t step, int64_t ramp_steps)
{
    if (step >= ramp_steps)
        return 0;
    const double t = (double)step / (double)ramp_steps;
    return 1 - t * t * t * (10 + t * (6 * t - 15));
}

/* While walls move with the wind, it blows through those that face it. Unless that flow's cell Reynolds
 * number is held to 2, a wall on a grid line excites an oscillation of ten times the wind. */
static double wall_viscosity(const Lattice *lattice, double ramp)
{
    return fmax(lattice->viscosity, ramp * lattice->wind_speed / 2);
}

static StepParams step_params_for(const Block *block, int64_t step)
{
    const double ramp = ramp_at(step, block->lattice.ramp_steps);
    StepParams params = {
        .ramp = number_from(ramp, block->precision),
        .wall_relaxation_time =
            number_from(0.5 + 3 * wall_viscosity(&block->lattice, ramp), block->precision),
        .step = step,
        .dither = (uint32_t)scramble((uint64_t)step),
        .is_first = step == 0,
    };
    for (int axis = 0; axis < 3; axis++)
        params.inlet_admittance[axis] =
            number_from(faces_inlet_admittance(block, axis, step), block->precision);
    return params;
}

void step_table_fill(StepTable *step_table, const Block *block, int64_t first_step, int count)
{
    StepParams *batch = (StepParams *)step_table->ring.data + first_step % LOAD_MAX_STEPS;
    for (int i = 0; i < count; i++)
        batch[i] = step_params_for(block, first_step + i);
    device_upload(block->device, QUEUE_COMPUTE, step_table->table, batch,
                  count * (int64_t)sizeof(StepParams));
}
