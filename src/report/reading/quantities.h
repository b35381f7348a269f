/* The figures by which runs are compared. */
#ifndef SQUALL_REPORT_READING_QUANTITIES_H
#define SQUALL_REPORT_READING_QUANTITIES_H

#include "report/reading/run_record.h"
#include "stats/grid_uncertainty.h"

/* The figures of run_record.h, and then these. The first two are of all rotors, and only a polar has the
 * third. */
enum {
    THRUST = RECORD_FIGURES,
    POWER,
    PITCHING_MOMENT,
    BODY_AXES_DRAG,
    STROUHAL,
    KINETIC_ENERGY,
    QUANTITIES
};
Coefficient quantity_names(int quantity);

/* "" for a pure number. */
const char *quantity_unit(int dimensions, int quantity);

/* With NaN for what the run does not have. A half model's six coefficients are its own. */
GridResult quantity_of(const RunRecord *record, int quantity);

#endif
