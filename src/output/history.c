/* history.csv: the whole fluid over time. */
#include "base/memory.h"
#include "output/ledger.h"
#include "output/units.h"

static const char *const columns[] = {"kinetic_energy", "mass", "speed_max", "p_min", "p_max"};
static const LedgerForm form = {"history.csv",     NULL, columns, COUNT_OF(columns),
                                COUNT_OF(columns), NULL, false};

static Status create(const Run *run, void **self, Error *error)
{
    Ledger *ledger;
    const Status status = ledger_create(&form, 1, &ledger, error);
    *self = ledger;
    return comm_agree(run->comm, status, error);
}

static Status record(Ledger *ledger, const Run *run, const Sample *sample, Error *error)
{
    const FluidSurvey *fluid = &sample->fluid;
    if (sample->step > 0 && !sample->loads)
        return STATUS_OK;
    const FlowUnits units = units_of_flow(run, fluid);
    const double row[] = {
        units_kinetic_energy(run, fluid),
        run->spec->fluid.density * (1 + fluid->mean_density) * (double)fluid->volume * units_cell_volume(run),
        fluid->speed_max * run->lattice->speed_unit,
        units_pressure(units, fluid->density_min),
        units_pressure(units, fluid->density_max),
    };
    ledger_add(ledger, run, sample->step, NULL, row);
    return ledger_flush(ledger, run, sample, error);
}

static Status observe(void *self, const Run *run, const Sample *sample, Error *error)
{
    return run->comm->rank == 0 ? record(self, run, sample, error) : STATUS_OK;
}

const Observer history_observer = {
    .create = create,
    .begin = ledger_begin,
    .observe = observe,
    .enrol = ledger_enrol,
    .destroy = ledger_destroy,
};
