/* Continues a field time series across a restart. */
#ifndef SQUALL_OUTPUT_FIELDS_FIELD_SERIES_H
#define SQUALL_OUTPUT_FIELDS_FIELD_SERIES_H

#include "output/core/observer.h"

/* Collective. Trims one of the checkpoint's series to the records before its step. If `entry` is not NULL, it
 * continues the file, and `*records` is the count kept. A file that no entry can continue is renamed, since
 * its records cannot be recomputed. */
MUST_CHECK Status field_series_resume(const Run *run, const Resumption *resumption, const FieldEntry *earlier,
                                      const FieldEntry *entry, int64_t *records, Error *error);

#endif
