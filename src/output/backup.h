/* Keeps a finished run's results in the subfolder finished-at-step-N until the run that extends it has
 * finished too, so that a kill or a divergence cannot lose them. Only rank 0 calls these. */
#ifndef SQUALL_OUTPUT_BACKUP_H
#define SQUALL_OUTPUT_BACKUP_H

#include "case/case.h"

/* Moves all but the checkpoint and its time series there. `resumed` is the checkpoint's case. */
MUST_CHECK Status backup_make(const char *folder, int64_t steps, const Case *resumed, Notes *notes,
                              Error *error);

/* The step count of the earliest backup, or 0. */
int64_t backup_steps(const char *folder);

/* The first removes the files for which the folder, finished at `steps`, has newer ones. The rest stay for
 * good. The second removes every result. */
void backup_remove_replaced(const char *folder, int64_t steps);
void backup_remove(const char *folder);

#endif
