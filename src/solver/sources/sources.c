#include "solver/sources/sources.h"

#include <stdlib.h>

#include "base/memory.h"
#include "solver/block/number.h"

/* One zone's part in one of the block's own cells. */
typedef struct {
    SourceCell cell;
    SourceTerm term; /* its load is 0 if it counts */
    BlockPart part;
    int32_t at[3];
} FoundTerm;

typedef struct {
    Sources *sources;
    const Block *block;
    const Walls *walls;
    int zone;
    ItemList found;
} Search;

static SourceCell describe_cell(const Search *search, const int64_t cell[3], int64_t index)
{
    const Block *block = search->block;
    const ControlVolume *wall = walls_kept_volume(search->walls, index);
    const double volume = wall ? (double)wall->volume : 1, size = fmax(volume, 1);
    const double inertia = !wall               ? 1
                           : wall->is_confined ? (double)CONFINED_INERTIA * size
                                               : (double)WALL_INERTIA;
    return (SourceCell){.index = index,
                        .wind = block_wind_at(block, cell[1], cell[2]),
                        .response = number_from(volume / (inertia * size), block->precision),
                        .volume = (float)volume,
                        .tag = block_tag(block, cell),
                        .is_at_wall = (int16_t)(voxel_set_find_cut(&block->cells.voxels, cell) != NULL)};
}

static Status add_term(void *context, const ZoneCell *part, Error *error)
{
    Search *search = context;
    const Block *block = search->block;
    if (!region_contains(&block->cells.own, part->cell))
        return STATUS_OK;
    const int64_t index = block_index(block, part->cell);
    if (!block_is_fluid(block, index))
        return STATUS_OK;
    FoundTerm found = {describe_cell(search, part->cell, index),
                       {.share = part->fraction,
                        .arm = {part->arm[0], part->arm[1], part->arm[2]},
                        .zone = search->zone,
                        .load = region_contains(&block_regions(block)->owned, part->cell) ? 0 : -1},
                       block_part_of(block, part->cell, index),
                       {(int32_t)part->cell[0], (int32_t)part->cell[1], (int32_t)part->cell[2]}};
    if (part->section.solidity > 0) {
        found.term.section = search->sources->sections.count;
        TRY(LIST_ADD(&search->sources->sections, part->section, error));
    }
    return LIST_ADD(&search->found, found, error);
}

static int compare_terms(const void *first, const void *second)
{
    const FoundTerm *a = first, *b = second;
    if (a->part != b->part)
        return (int)a->part - (int)b->part;
    return a->cell.index != b->cell.index ? (a->cell.index > b->cell.index ? 1 : -1)
                                          : a->term.zone - b->term.zone;
}

static Status list_cells(Sources *sources, const Block *block, ItemList *found, Error *error)
{
    FoundTerm *terms = found->items;
    qsort(terms, (size_t)found->count, sizeof *terms, compare_terms);
    int64_t last_shown = NO_CELL;
    for (int i = 0; i < found->count; i++) {
        if (i == 0 || terms[i].cell.index != terms[i - 1].cell.index) {
            terms[i].cell.first_term = i;
            sources->launches[terms[i].part].count++;
            TRY(LIST_ADD(&sources->cells, terms[i].cell, error));
        }
        ((SourceCell *)sources->cells.items)[sources->cells.count - 1].terms++;
        TRY(LIST_ADD(&sources->terms, terms[i].term, error));
        if (terms[i].term.load < 0 || terms[i].cell.index == last_shown ||
            !midstep_is_needed(scene_zone(block->scene, terms[i].term.zone), &block->lattice))
            continue;
        last_shown = terms[i].cell.index;
        TRY(midstep_add(&sources->midstep, block, (int64_t[]){terms[i].at[0], terms[i].at[1], terms[i].at[2]},
                        error));
    }
    return STATUS_OK;
}

static void plan_launches(Sources *sources, const Block *block)
{
    const int lanes = device_traits(block->device)->lanes;
    const double size = ldexp(1, block->level);
    for (int part = 0, first = 0; part < PART_COUNT; first += sources->launches[part++].count) {
        const int count = sources->launches[part].count;
        const int64_t batches = size_max(size_min(count / SOURCE_ITEMS, SOURCE_RUN) / lanes, 1);
        sources->launches[part] = (SourceArgs){
            .coding = block->layout.coding,
            .fluid = block->fluid,
            .arm_scale = number_from(size * loads_arm_scale(&block->spec->grid), block->precision),
            .time_scale =
                number_from(1.0 / nest_substeps(&block->spec->nest, block->level), block->precision),
            .first = first,
            .count = count,
            .items = (int32_t)size_divide_up(count, batches * lanes)};
    }
}

/* Numbers the loads of one work item, which has one for each zone that it meets. `latest` has each zone's
 * last, and `subjects` each load's zone. */
static Status number_loads(Sources *sources, const SourceArgs *launch, int64_t item, int lanes,
                           int32_t *latest, ItemList *subjects, Error *error)
{
    const SourceCell *cells = (const SourceCell *)sources->cells.items + launch->first;
    const int own_from = subjects->count;
    for (int64_t batch = item * lanes; batch < launch->count; batch += (int64_t)launch->items * lanes) {
        const SourceCell *last = &cells[size_min(batch + lanes, launch->count) - 1];
        for (int i = cells[batch].first_term; i < last->first_term + last->terms; i++) {
            SourceTerm *term = (SourceTerm *)sources->terms.items + i;
            if (term->load < 0)
                continue;
            if (latest[term->zone] <= own_from) {
                TRY(LIST_ADD(subjects, term->zone, error));
                latest[term->zone] = subjects->count;
            }
            term->load = latest[term->zone] - 1;
        }
    }
    return STATUS_OK;
}

static Status place_loads(Sources *sources, const Block *block, int32_t *latest, ItemList *subjects,
                          Error *error)
{
    const int zones = case_zone_count(block->spec), lanes = device_traits(block->device)->lanes;
    for (const SourceArgs *launch = sources->launches; launch < sources->launches + PART_COUNT; launch++)
        for (int item = 0; item < launch->items; item++)
            TRY(number_loads(sources, launch, item, lanes, latest, subjects, error));
    const int forces = subjects->count;
    for (int i = 0; i < forces; i++) {
        const int32_t flow = zones + ((const int32_t *)subjects->items)[i];
        TRY(LIST_ADD(subjects, flow, error));
    }
    TRY(loads_create_listed(&sources->loads, block, subjects->items, subjects->count, 2 * zones, error));
    SourceTerm *terms = sources->terms.items;
    for (int i = 0; i < sources->terms.count && forces > 0; i++)
        if (terms[i].load >= 0)
            terms[i].load = ((const int32_t *)subjects->items)[terms[i].load];
    for (int part = 0; part < PART_COUNT; part++)
        sources->launches[part].flows = forces;
    return STATUS_OK;
}

static Status create_loads(Sources *sources, const Block *block, Error *error)
{
    int32_t *latest;
    ItemList subjects = {0};
    TRY(ALLOCATE(latest, case_zone_count(block->spec), error));
    const Status status = place_loads(sources, block, latest, &subjects, error);
    item_list_free(&subjects, block->device);
    free(latest);
    return status;
}

static SourceZone describe_zone(const Block *block, const Zone *zone, int polar)
{
    const double cell = block->grid->cell, step = block->lattice.time_step;
    const double force_unit = block->spec->fluid.density * block->lattice.speed_unit / step;
    SourceZone listed = {.kind = zone->region        ? SOURCE_POROUS
                                 : zone->blade.polar ? SOURCE_BLADES
                                                     : SOURCE_DISC};
    double strength[2] = {zone->thrust_density / force_unit, zone->swirl_density * cell / force_unit};
    if (zone->region) {
        const double greatest = 1e12; /* so that its square is a float */
        strength[0] = fmin(zone->region->viscous * step, greatest);
        strength[1] = fmin(case_inertial_resistance(zone->region) * cell / 2, greatest);
    } else if (zone->blade.polar) {
        strength[0] = ldexp(1.0 / ROTOR_THICKNESS, block->level - (int)zone->rotor->body.level);
        strength[1] = zone->rotor->rpm * PI / 30 * step;
        listed.polar = polar;
    }
    for (int k = 0; k < 3; k++)
        listed.axis[k] = number_from(zone->axis.v[k], block->precision);
    for (int k = 0; k < 2; k++)
        listed.strength[k] = number_from(strength[k], block->precision);
    return listed;
}

/* Section 0 stands for none. Only the polars of blades that the block has are listed. */
static Status search_zones(Search *search, Error *error)
{
    Sources *sources = search->sources;
    const Block *block = search->block;
    const BladeSection none = {.radius = 1, .tip = 1};
    const Box own = region_bounds(&block->cells.own);
    TRY(LIST_ADD(&sources->sections, none, error));
    for (; search->zone < case_zone_count(block->spec); search->zone++) {
        const Zone *zone = scene_zone(block->scene, search->zone);
        const SourceZone listed = describe_zone(block, zone, sources->polars.count);
        const int sections = sources->sections.count;
        TRY(LIST_ADD(&sources->zones, listed, error));
        TRY(zone_visit(zone, block->spec, block->level, own, add_term, search, error));
        for (int i = 0; i <= POLAR_POINTS && sources->sections.count > sections; i++)
            TRY(LIST_ADD(&sources->polars, zone->blade.polar[i], error));
    }
    return search->found.count > 0 ? list_cells(sources, block, &search->found, error) : STATUS_OK;
}

#define LISTS_OF(sources)                                                                                    \
    {                                                                                                        \
        &(sources)->cells, &(sources)->terms, &(sources)->zones, &(sources)->sections, &(sources)->polars    \
    }

Status sources_create(Sources *sources, const Block *block, const Walls *walls, Error *error)
{
    if (case_zone_count(block->spec) == 0)
        return STATUS_OK;
    Search search = {.sources = sources, .block = block, .walls = walls};
    const Status status = search_zones(&search, error);
    item_list_free(&search.found, block->device);
    if (status != STATUS_OK || sources->cells.count == 0)
        return status;
    plan_launches(sources, block);
    TRY(create_loads(sources, block, error));
    ItemList *lists[] = LISTS_OF(sources);
    for (int i = 0; i < COUNT_OF(lists); i++)
        TRY(item_list_upload(lists[i], block->device, error));
    return midstep_upload(&sources->midstep, block, error);
}

void sources_free(Sources *sources, const Block *block)
{
    ItemList *lists[] = LISTS_OF(sources);
    for (int i = 0; i < COUNT_OF(lists); i++)
        item_list_free(lists[i], block->device);
    midstep_free(&sources->midstep, block);
    loads_free(&sources->loads, block);
}

void sources_launch(const Sources *sources, const Block *block, BlockPart part, Buffer step_table, int slot)
{
    if (sources->launches[part].count == 0)
        return;
    SourceArgs args = sources->launches[part];
    args.slot = slot;
    device_launch(block->device, KERNEL_SOURCES, args.items, &args,
                  (Buffer[]){STATE_BUFFERS(block->next), sources->cells.buffer, sources->terms.buffer,
                             sources->zones.buffer, sources->sections.buffer, sources->polars.buffer,
                             sources->loads.sums, step_table});
}
