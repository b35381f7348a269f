#include "plan/forecast.h"

#include "base/clock.h"
#include "base/memory.h"

Reading forecast_reading_since(const Comm *comm, double start)
{
    Reading reading = {comm_max(comm, clock_seconds() - start), {0}};
    reading.baseline.resident = (int64_t)comm_max(comm, (double)memory_resident());
    reading.baseline.peak = (int64_t)comm_max(comm, (double)memory_peak());
    return reading;
}

Status forecast_model(const Machine *machine, const Problem *problem, const Calibration *calibration,
                      Reading reading, Forecast *forecast, Error *error)
{
    CellCounts *counts = &forecast->counts;
    *forecast = (Forecast){.counts = counts_of_empty_tunnel(&problem->spec->nest, problem->partition)};
    if (problem->scene) {
        TRY(comm_agree(machine->comm,
                       counts_estimate(problem->spec, problem->scene, problem->partition, counts, error),
                       error));
        comm_broadcast(machine->comm, counts, sizeof *counts); /* its times differ between ranks */
    }
    reading.baseline.resident += calibration->driver_bytes;
    forecast->memory = memory_model_of(machine, problem, counts, &calibration->traits, reading.baseline);
    forecast->solver = time_model_model(machine, problem, counts, calibration, &forecast->parts);
    forecast->seconds = time_model_of(machine, problem, calibration, forecast->solver, reading.seconds);
    return STATUS_OK;
}

Status forecast_time_case(const Machine *machine, const Problem *problem, const Calibration *calibration,
                          Reading reading, Forecast *forecast, Error *error)
{
    const double patience = 4, fewest_steps = 4, most_fullness = 0.25;
    const bool is_quick = forecast->solver.making + fewest_steps * forecast->solver.step < patience;
    const bool is_possible =
        machine_is_at_hand(machine) && memory_model_fullness(machine, forecast->memory) < most_fullness;
    if (comm_sum(machine->comm, is_quick && is_possible) < machine->comm->size)
        return STATUS_OK;
    TRY(calibration_time_case(machine, problem, &forecast->solver, error));
    forecast->is_timed = true;
    forecast->seconds = time_model_of(machine, problem, calibration, forecast->solver, reading.seconds);
    return STATUS_OK;
}
