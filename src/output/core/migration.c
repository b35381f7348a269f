#include "output/core/migration.h"

#include <stdlib.h>

#include "case/fields.h"
#include "output/core/checkpoint_format.h"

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

bool migration_lacks_array(const Checkpoint *checkpoint, const StateArray *array)
{
    Variable variable;
    return strcmp(array->name, "nu_tilde") == 0 &&
           !checkpoint_look_up(checkpoint, checkpoint_name_of(array->name, "", array->level), &variable);
}

/* Its level, its parent, its lowest cell and the one past its highest. */
static bool add_box(Checkpoint *checkpoint, json_t *stored)
{
    const Nest *nest = &checkpoint->spec->nest;
    int level, parent;
    json_int_t lo[3], hi[3];
    if (checkpoint->box_count == CHECKPOINT_MOST_BOXES ||
        json_unpack(stored, "[ii[III][III]]", &level, &parent, &lo[0], &lo[1], &lo[2], &hi[0], &hi[1],
                    &hi[2]) != 0 ||
        level < 0 || level >= nest_coarsest(nest))
        return false;
    for (int axis = 0; axis < 3; axis++)
        if (lo[axis] < 0 || lo[axis] >= hi[axis] || hi[axis] > nest->grids[level].cells[axis])
            return false;
    checkpoint->boxes[checkpoint->box_count++] =
        (StoredBox){level, {{lo[0], lo[1], lo[2]}, {hi[0], hi[1], hi[2]}}};
    return true;
}

/* The tunnel is the first box, and is not listed. */
Status migration_read_boxes(Checkpoint *checkpoint, Region extents[NEST_MAX_LEVELS], Error *error)
{
    if (checkpoint->format > CHECKPOINT_UNIFORM_FORMAT)
        return STATUS_OK;
    const Nest *nest = &checkpoint->spec->nest;
    const json_t *boxes = json_object_get(checkpoint->about, "boxes");
    checkpoint->boxes[checkpoint->box_count++] =
        (StoredBox){nest_coarsest(nest), box_of_size(nest->grids[nest_coarsest(nest)].cells)};
    for (size_t i = 0; i < json_array_size(boxes); i++) {
        if (!add_box(checkpoint, json_array_get(boxes, i)))
            return checkpoint_refuse_damage(checkpoint, "about", error);
        StoredBox *box = &checkpoint->boxes[checkpoint->box_count - 1];
        const Region cells = region_view(&box->cells);
        TRY(region_combine(&extents[box->level], REGION_UNION, &cells, &extents[box->level], error));
    }
    return STATUS_OK;
}

static const char *after(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

/* A box's sums counted from the first of its own points, and a level's count from the first in its bounds. */
static Box indices_of_sums(const Case *spec, int index, const StoredBox *box)
{
    FieldEntry entry = spec->output.fields[index];
    fields_place(spec, &entry);
    const StridedBox whole = fields_patch(spec, &entry, box->level);
    return strided_box_within(whole, strided_box_span(fields_patch_in(spec, &entry, box->level, box->cells)))
        .indices;
}

bool migration_find_parts(const Checkpoint *checkpoint, const char *name, int level, StoredArray *stored,
                          bool *is_sound)
{
    const char *entry = after(name, "field_sums_");
    const bool is_inflow = after(name, "inflow_");
    if (!migration_has_boxes(checkpoint) || !(entry || is_inflow || strcmp(name, "moments") == 0))
        return false;
    *is_sound = true;
    for (int i = 0; i < checkpoint->box_count; i++) {
        const StoredBox *box = &checkpoint->boxes[i];
        if (box->level != level)
            continue;
        Variable *part = &stored->parts[stored->part_count];
        stored->part_count += checkpoint_look_up(checkpoint, checkpoint_name_of(name, "", i), part);
        if (entry) {
            const Box indices = indices_of_sums(checkpoint->spec, (int)strtol(entry, NULL, 10), box);
            for (int axis = 0; axis < 3; axis++)
                *is_sound &=
                    box_length(part->extent, axis) == (box_cells(indices) ? box_length(indices, axis) : 0);
            part->extent = indices;
        } else if (!is_inflow) {
            *is_sound &= box_encloses(part->extent, box->cells);
        }
    }
    return true;
}

/* Cells were numbered through the boxes of level 0, which held all bodies. Any others come after. */
int64_t migration_wall_key(const Checkpoint *checkpoint, int64_t key)
{
    int64_t cell[3], before = 0;
    const int level = nest_cell_of_number(&checkpoint->spec->nest, key / LINKS, cell);
    for (const StoredBox *box = checkpoint->boxes; box < checkpoint->boxes + checkpoint->box_count; box++) {
        if (box->level == 0 && level == 0 && box_contains(box->cells, cell))
            return (before + box_offset(box->cells, cell)) * LINKS + key % LINKS;
        before += box->level == 0 ? box_cells(box->cells) : 0;
    }
    return before * LINKS + key;
}

bool migration_mesh_has_changed(const json_t *stored, const char *body, uint32_t digest)
{
    const json_t *known = JSON_AT(stored, "meshes", body);
    return known && json_integer_value(known) != digest;
}
