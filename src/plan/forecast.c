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

Status forecast_model(const Venue *venue, const Subject *subject, const Pace *pace, Reading reading,
                      Forecast *forecast, Error *error)
{
    Census *census = &forecast->census;
    *forecast = (Forecast){.census = census_of_empty_tunnel(&subject->spec->nest, subject->partition)};
    if (subject->scene) {
        TRY(comm_agree(venue->comm,
                       census_take(subject->spec, subject->scene, subject->partition, census, error), error));
        comm_broadcast(venue->comm, census, sizeof *census); /* its times differ between ranks */
    }
    reading.baseline.resident += pace->driver_bytes;
    forecast->memory = demand_of(venue, subject, census, &pace->traits, reading.baseline);
    forecast->solver = timetable_model(venue, subject, census, pace, &forecast->parts);
    forecast->seconds = timetable_of(venue, subject, pace, forecast->solver, reading.seconds);
    return STATUS_OK;
}

Status forecast_rehearse(const Venue *venue, const Subject *subject, const Pace *pace, Reading reading,
                         Forecast *forecast, Error *error)
{
    const double patience = 4, fewest_steps = 4, most_fullness = 0.25;
    const bool is_quick = forecast->solver.making + fewest_steps * forecast->solver.step < patience;
    const bool is_possible =
        venue_is_at_hand(venue) && demand_fullness(venue, forecast->memory) < most_fullness;
    if (comm_sum(venue->comm, is_quick && is_possible) < venue->comm->size)
        return STATUS_OK;
    TRY(pace_rehearse(venue, subject, &forecast->solver, error));
    forecast->is_rehearsed = true;
    forecast->seconds = timetable_of(venue, subject, pace, forecast->solver, reading.seconds);
    return STATUS_OK;
}
