/* history.csv: the whole fluid over time. */
#include "base/memory.h"
#include "output/core/units.h"
#include "output/series/csv_series.h"

static const char *const columns[] = {"kinetic_energy", "mass", "speed_max", "p_min", "p_max"};
static const CsvLayout layout = {"history.csv",     NULL, columns, COUNT_OF(columns),
                                 COUNT_OF(columns), NULL, false};

static Status create(const Run *run, void **self, Error *error)
{
    (void)run;
    return csv_series_create(&layout, 1, self, error);
}

static Status observe(void *csv_series, const Run *run, const Sample *sample, Error *error)
{
    const FlowStats *fluid = &sample->fluid;
    if (run->comm->rank > 0 || (sample->step > 0 && !sample->loads))
        return STATUS_OK;
    const FlowUnits units = units_of_flow(run, fluid);
    const double row[] = {
        units_kinetic_energy(run, fluid),
        run->spec->fluid.density * (1 + fluid->mean_density) * (double)fluid->volume * units_cell_volume(run),
        fluid->speed_max * run->lattice->speed_unit,
        units_pressure(units, fluid->density_min),
        units_pressure(units, fluid->density_max),
    };
    csv_series_add(csv_series, run, sample->step, NULL, row);
    return csv_series_flush(csv_series, run, sample, error);
}

const Observer history_observer = {
    .create = create,
    .begin = csv_series_begin,
    .observe = observe,
    .register_state = csv_series_register_state,
    .destroy = csv_series_destroy,
};
