/* A time series across a restart. */
#ifndef SQUALL_OUTPUT_FIELDS_FIELD_SERIES_H
#define SQUALL_OUTPUT_FIELDS_FIELD_SERIES_H

#include "output/core/observer.h"

/* Collective. Trims the file of one of the checkpoint's series back to the records before that step. If
 * `entry` is not NULL, it goes on with the file and `*records` are kept. A file that nothing can go on with
 * gets another name, since its records cannot be made again. */
MUST_CHECK Status field_series_resume(const Run *run, const Resumption *resumption, const FieldEntry *earlier,
                                      const FieldEntry *entry, int64_t *records, Error *error);

#endif
