#include "run/timers.h"

#include "base/clock.h"
#include "base/memory.h"
#include "io/json.h"

Stopwatch timers_start(const Solver *solver)
{
    return (Stopwatch){clock_seconds(), solver_waits(solver)};
}

double timers_add_solving(Timers *timers, const Solver *solver, Stopwatch stopwatch)
{
    const Stopwatch now = timers_start(solver);
    timers->solve += now.start - stopwatch.start;
    timers->waits.halos += now.waits.halos - stopwatch.waits.halos;
    timers->waits.reductions += now.waits.reductions - stopwatch.waits.reductions;
    return now.start - stopwatch.start;
}

/* Collective. */
static json_t *describe_over_ranks(const Comm *comm, double seconds)
{
    const double least = -comm_max(comm, -seconds);
    const double most = comm_max(comm, seconds);
    const double mean = 1e-9 * (double)comm_sum(comm, llround(1e9 * seconds / comm->size));
    return json_pack("{sfsfsf}", "min", least, "mean", fmin(fmax(mean, least), most), "max", most);
}

json_t *timers_describe(const Comm *comm, Timers timers, json_t *object)
{
    const double compute = timers.solve - timers.waits.halos - timers.waits.reductions;
    json_t *seconds = json_pack("{sfsfsfsf}", "setup", timers.setup, "coarse_grids", timers.coarse_grids,
                                "solve", timers.solve, "output", timers.output);
    seconds = json_with(seconds, "compute", describe_over_ranks(comm, compute));
    seconds = json_with(seconds, "halo_wait", describe_over_ranks(comm, timers.waits.halos));
    seconds = json_with(seconds, "reductions", describe_over_ranks(comm, timers.waits.reductions));
    object = json_with(object, "seconds", seconds);
    return json_with(object, "peak_host_bytes",
                     json_integer((json_int_t)comm_max(comm, (double)memory_peak())));
}
