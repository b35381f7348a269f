/* Compatibility with data stored by earlier releases. A stored case's missing keys are filled in as it is
 * read, from the `earlier` column of the table of keys. */
#ifndef SQUALL_OUTPUT_CORE_MIGRATION_H
#define SQUALL_OUTPUT_CORE_MIGRATION_H

#include "output/core/checkpoint.h"

/* Collective. An observer's arrays may be missing, or of another shape. Then none is restored, and its means
 * start again. */
MUST_CHECK Status migration_restore_optional(Checkpoint *checkpoint, const Registry *arrays,
                                             bool *is_restored, Error *error);

/* `stored` is a checkpoint's `about` or a summary. Without digests, the mesh is assumed unchanged. */
bool migration_mesh_has_changed(const json_t *stored, const char *body, uint32_t digest);

#endif
