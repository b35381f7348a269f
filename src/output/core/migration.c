#include "output/core/migration.h"

Status migration_restore_optional(Checkpoint *checkpoint, const Registry *arrays, bool *is_restored,
                                  Error *error)
{
    *is_restored = true;
    for (int i = 0; i < arrays->count; i++)
        *is_restored &= checkpoint_holds(checkpoint, &arrays->arrays[i]);
    for (int i = 0; i < arrays->count && *is_restored; i++)
        TRY(checkpoint_restore(checkpoint, &arrays->arrays[i], error));
    return STATUS_OK;
}

bool migration_mesh_has_changed(const json_t *stored, const char *body, uint32_t digest)
{
    const json_t *known = JSON_AT(stored, "meshes", body);
    return known && json_integer_value(known) != digest;
}
