#include "plan/forecast.h"

#include "base/clock.h"
#include "base/memory.h"

LoadCost forecast_load_cost(const Comm *comm, double start)
{
    LoadCost loading = {comm_max(comm, clock_seconds() - start), {0}};
    loading.baseline.resident = (int64_t)comm_max(comm, (double)memory_resident());
    loading.baseline.peak = (int64_t)comm_max(comm, (double)memory_peak());
    return loading;
}

Status forecast_model(const Machine *machine, const Problem *problem, const Calibration *calibration,
                      LoadCost loading, Forecast *forecast, Error *error)
{
    *forecast = (Forecast){0};
    WallRates *rates = &forecast->rates;
    TRY(comm_agree(machine->comm, counts_sample_walls(problem, rates, error), error));
    comm_broadcast(machine->comm, rates, sizeof *rates); /* its times differ between ranks */
    loading.baseline.resident += calibration->driver_bytes;
    const Status status = memory_model_of(machine, problem, rates, &calibration->traits, loading.baseline,
                                          &forecast->memory, error);
    TRY(comm_agree(machine->comm, status, error));
    forecast->solver = time_model_timings(machine, problem, rates, calibration, &forecast->parts);
    forecast->seconds = time_model_of(machine, problem, calibration, forecast->solver, loading.seconds);
    return STATUS_OK;
}

Status forecast_time_case(const Machine *machine, const Problem *problem, const Calibration *calibration,
                          LoadCost loading, Forecast *forecast, Error *error)
{
    const double patience = 4, fewest_steps = 4, most_fullness = 0.25;
    const bool is_quick = forecast->solver.setup + fewest_steps * forecast->solver.step < patience;
    const bool is_possible =
        machine_is_this_job(machine) && memory_model_fullness(machine, forecast->memory) < most_fullness;
    if (comm_sum(machine->comm, is_quick && is_possible) < machine->comm->size)
        return STATUS_OK;
    TRY(calibration_time_case(machine, problem, &forecast->solver, error));
    forecast->is_timed = true;
    forecast->seconds = time_model_of(machine, problem, calibration, forecast->solver, loading.seconds);
    return STATUS_OK;
}
