#include "case/fields.h"

#include <string.h>

#include "case/field_defaults.h"
#include "grid/snap.h"

static int level_of(const Case *spec, int zone)
{
    return spec->nest.zones[zone].level;
}

/* The cells of level `to` that a box of level `from` reaches into. */
static Box box_on_level(const Case *spec, Box box, int from, int to)
{
    for (int axis = 0; axis < spec->dimensions; axis++) {
        box.lo[axis] = box.lo[axis] << from >> to;
        box.hi[axis] = size_divide_up(box.hi[axis] << from, INT64_C(1) << to);
    }
    return box;
}

static Box zone_on_level(const Case *spec, int zone, int level)
{
    return box_on_level(spec, spec->nest.zones[zone].cells, level_of(spec, zone), level);
}

/* A plane on a grid line takes the layer above it, unless the zone ends there. */
static Box cells_shown(const Case *spec, int zone, int level, Bounds bounds)
{
    const Box limits = zone_on_level(spec, zone, level);
    Box cells = snap_outwards(&spec->nest.grids[level], spec->dimensions, bounds);
    for (int axis = 0; axis < spec->dimensions; axis++) {
        if (cells.hi[axis] > cells.lo[axis])
            continue;
        cells.lo[axis] -= cells.lo[axis] == limits.hi[axis];
        cells.hi[axis] = cells.lo[axis] + 1;
    }
    return cells;
}

static int finest_zone_round(const Case *spec, Bounds bounds)
{
    int zone = spec->nest.count - 1;
    while (zone > 0 &&
           !box_encloses(spec->nest.zones[zone].cells, cells_shown(spec, zone, level_of(spec, zone), bounds)))
        zone--;
    return zone;
}

/* A finer level has a tighter tolerance, so the box may snap to a cell beyond its zone. Hence the clamp. */
static Box cells_of_entry(const Case *spec, const FieldEntry *entry, int level)
{
    const Box limits = zone_on_level(spec, entry->zone, level);
    Box cells = cells_shown(spec, entry->zone, level, entry->bounds);
    for (int axis = 0; axis < 3; axis++) {
        cells.lo[axis] = size_min(size_max(cells.lo[axis], limits.lo[axis]), limits.hi[axis] - 1);
        cells.hi[axis] = size_min(size_max(cells.hi[axis], cells.lo[axis] + 1), limits.hi[axis]);
    }
    return cells;
}

static int finest_level_met(const Case *spec, const FieldEntry *entry)
{
    const Box cells = cells_of_entry(spec, entry, 0);
    int zone = spec->nest.count - 1;
    while (box_cells(box_intersection(cells, zone_on_level(spec, zone, 0))) == 0)
        zone--;
    return level_of(spec, zone);
}

/* Every `step`-th cell, with as many left over at each end. */
static StridedBox strided_box_across(Box cells, int64_t step)
{
    StridedBox strided_box = {.step = {step, step, step}};
    for (int axis = 0; axis < 3; axis++) {
        strided_box.indices.hi[axis] = size_divide_up(box_length(cells, axis), step);
        strided_box.origin[axis] = cells.lo[axis] + (box_length(cells, axis) - 1) % step / 2;
    }
    return strided_box;
}

/* Below the zone's own cell only powers of two will do, so that the points are regular on every level. */
void fields_place(const Case *spec, FieldEntry *entry)
{
    entry->zone = finest_zone_round(spec, entry->bounds);
    entry->level = level_of(spec, entry->zone);
    const double own = spec->nest.grids[entry->level].cell, wanted = entry->cell > 0 ? entry->cell : own;
    const int doublings = (int)fmax(round(log2(wanted / spec->grid.cell)), 0);
    int64_t step = (int64_t)fmin(fmax(round(wanted / own), 1), GRID_MAX_LENGTH);
    if (doublings < entry->level) {
        entry->level = (int)size_min(doublings, finest_level_met(spec, entry));
        step = INT64_C(1) << (doublings - entry->level);
    }
    entry->points = strided_box_across(cells_of_entry(spec, entry, entry->level), step);
    entry->cell = (double)step * spec->nest.grids[entry->level].cell;
}

Box fields_points_in(const Case *spec, const FieldEntry *entry, int zone)
{
    if (box_cells(entry->points.indices) == 0 || zone < entry->zone || level_of(spec, zone) < entry->level)
        return (Box){{0}, {0}};
    return strided_box_within(entry->points, zone_on_level(spec, zone, entry->level)).indices;
}

int64_t fields_cell_of(const Case *spec, const FieldEntry *entry, int zone, int axis, int64_t point)
{
    return strided_box_cell(&entry->points, axis, point) >> (level_of(spec, zone) - entry->level);
}

StridedBox fields_patch(const Case *spec, const FieldEntry *entry, int zone)
{
    const Box points = fields_points_in(spec, entry, zone);
    StridedBox patch = strided_box_of_box((Box){{0}, {0}});
    for (int axis = 0; axis < 3 && box_cells(points) > 0; axis++) {
        patch.origin[axis] = fields_cell_of(spec, entry, zone, axis, points.lo[axis]);
        patch.step[axis] = size_max(entry->points.step[axis] >> (level_of(spec, zone) - entry->level), 1);
        patch.indices.hi[axis] =
            strided_box_index_from(&patch, axis,
                                   fields_cell_of(spec, entry, zone, axis, points.hi[axis] - 1)) +
            1;
    }
    return patch;
}

bool fields_shows_covered(const Case *spec, const FieldEntry *entry)
{
    const Nest *nest = &spec->nest;
    for (int child = entry->zone + 1; child < nest->count; child++)
        if (level_of(spec, child) == entry->level - 1 &&
            box_cells(strided_box_within(entry->points, nest_covered(nest, child, 0)).indices) > 0)
            return true;
    return false;
}

bool fields_need_views(const Case *spec)
{
    for (int i = 0; i < spec->output.field_count; i++)
        if (fields_shows_covered(spec, &spec->output.fields[i]))
            return true;
    return false;
}

static Status check_mean_patches(const Case *spec, Error *error)
{
    int patches = 0;
    for (int i = 0; i < spec->output.field_count; i++) {
        const FieldEntry *entry = &spec->output.fields[i];
        for (int zone = 0; zone < spec->nest.count && entry->is_mean; zone++)
            patches += box_cells(fields_points_in(spec, entry, zone)) > 0;
        if (patches > FIELDS_MAX_MEAN_PATCHES)
            return FAIL(error, STATUS_BAD_INPUT,
                        "%s: output.fields.%s: the mean entries read over the limit of %d parts of the "
                        "grid's boxes; have fewer of them, or leave out their `cell`",
                        entry->place, entry->name, FIELDS_MAX_MEAN_PATCHES);
    }
    return STATUS_OK;
}

static void resolve_entry(const Case *spec, const Lattice *lattice, FieldEntry *entry, Notes *notes)
{
    const double wanted = entry->cell;
    fields_place(spec, entry);
    if (wanted > 0 && fabs(entry->cell - wanted) > 1e-4 * wanted)
        notes_add(notes, NOTE_NOTICE, "%s: \"%s\" has points %.6g m apart, the nearest to its cell that fits",
                  entry->place, entry->name, entry->cell);
    if (entry->every > 0)
        entry->record_steps =
            (int64_t)fmin(fmax(round(entry->every / lattice->time_step), 1), CASE_MAX_STEPS);
    if (!entry->variables)
        entry->variables = entry->is_mean ? FIELD_SET(FIELD_UX, FIELD_UYUZ) : FIELD_SET_OF_FLOW;
    entry->variables |= FIELD_SET(FIELD_SOLID, FIELD_SOLID);
}

Status fields_resolve(Case *spec, const Lattice *lattice, const Bounds *bodies, Notes *notes, Error *error)
{
    if (spec->output.has_default_fields)
        TRY(field_defaults_add(spec, bodies, error));
    spec->output.has_default_fields = false;
    for (int i = 0; i < spec->output.field_count; i++)
        resolve_entry(spec, lattice, &spec->output.fields[i], notes);
    return check_mean_patches(spec, error);
}

int fields_find_successor(const Case *spec, const FieldEntry *earlier)
{
    FieldEntry placed = *earlier;
    fields_place(spec, &placed);
    for (int i = 0; i < spec->output.field_count; i++) {
        const FieldEntry *entry = &spec->output.fields[i];
        const bool has_same_points = entry->zone == placed.zone && entry->level == placed.level &&
                                     memcmp(&entry->points, &placed.points, sizeof placed.points) == 0;
        if (strcmp(entry->name, earlier->name) == 0 && has_same_points &&
            entry->is_mean == earlier->is_mean && (entry->every > 0) == (earlier->every > 0))
            return i;
    }
    return -1;
}

int64_t fields_next_record(const Case *spec, int64_t step)
{
    int64_t next = spec->run.steps;
    for (int i = 0; i < spec->output.field_count; i++)
        if (spec->output.fields[i].record_steps > 0)
            next = size_min(next, size_round_up(step + 1, spec->output.fields[i].record_steps));
    return next;
}

int64_t fields_device_bytes_in(const Case *spec, const FieldEntry *entry, int zone, Box cells)
{
    if (!entry->is_mean)
        return 0;
    return size_product(box_cells(strided_box_within(fields_patch(spec, entry, zone), cells).indices),
                        (int64_t)FIELDS_SUMS * fields_value_bytes(spec));
}

int64_t fields_device_bytes(const Case *spec, const FieldEntry *entry)
{
    int64_t bytes = 0;
    for (int zone = 0; zone < spec->nest.count; zone++)
        bytes = size_sum(bytes, fields_device_bytes_in(spec, entry, zone, spec->nest.zones[zone].cells));
    return bytes;
}

int64_t fields_record_bytes(const Case *spec, const FieldEntry *entry)
{
    int64_t point_bytes = 1; /* `solid` */
    for (int variable = 0; variable < FIELD_SOLID; variable++)
        point_bytes += field_set_has(entry->variables, variable) ? fields_value_bytes(spec) : 0;
    return size_product(box_cells(entry->points.indices), point_bytes);
}

int64_t fields_disk_bytes(const Case *spec, const FieldEntry *entry)
{
    const int64_t later = entry->record_steps > 0 ? size_divide_up(spec->run.steps, entry->record_steps) : 0;
    return size_product(fields_record_bytes(spec, entry), 1 + later);
}
