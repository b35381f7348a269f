/* Compatibility with data stored by earlier releases. A stored case's missing keys are filled in as it is
 * read, from the `earlier` column of the table of keys. */
#ifndef SQUALL_OUTPUT_CORE_MIGRATION_H
#define SQUALL_OUTPUT_CORE_MIGRATION_H

#include "output/core/stored_array.h"

/* Collective. An observer's arrays may be missing, or of another shape. Then none is restored, and its means
 * start again. */
MUST_CHECK Status migration_restore_optional(Checkpoint *checkpoint, const Registry *arrays,
                                             bool *is_restored, Error *error);

/* Whether a solver's array is one that the checkpoint's release did not have. It then keeps its initial
 * values. */
bool migration_lacks_array(const Checkpoint *checkpoint, const StateArray *array);

/* Whether it is of a refined grid in the first format, where each box of a level had arrays of its own. */
static inline bool migration_has_boxes(const Checkpoint *checkpoint)
{
    return checkpoint->box_count > 0;
}

/* If it is, lists the boxes, and gives their union on each level. */
MUST_CHECK Status migration_read_boxes(Checkpoint *checkpoint, Region extents[NEST_MAX_LEVELS], Error *error);

/* Whether the boxes each had their own part of this array. If so, `stored` lists those parts, and `is_sound`
 * tells whether all that should be there are. */
bool migration_find_parts(const Checkpoint *checkpoint, const char *name, int level, StoredArray *stored,
                          bool *is_sound);

/* The key that the checkpoint had for a WallLinkGroup. Distinct keys stay distinct. */
int64_t migration_wall_key(const Checkpoint *checkpoint, int64_t key);

/* `stored` is a checkpoint's `about` or a summary. Without digests, the mesh is assumed unchanged. */
bool migration_mesh_has_changed(const json_t *stored, const char *body, uint32_t digest);

#endif
