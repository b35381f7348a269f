/* Runs against the angle of attack, and the figures of their straight part. */
#ifndef SQUALL_REPORT_COMPARISON_POLAR_H
#define SQUALL_REPORT_COMPARISON_POLAR_H

#include "report/comparison/run_set.h"

/* If a swept key turns the nose towards the lift, makes it the set's `polar_key`, and gives each run its
 * angle of attack, its pitching moment, and the fit of its family. */
void polar_find(RunSet *set);

/* The families that make one polar each. */
Family polar_families(const RunSet *set);

#endif
