#include "solver/boundary/walls.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "solver/block/scalar_bits.h"
#include "solver/boundary/wall_motion.h"
#include "wall_model/wall_model.h"

_Static_assert((int)LINKS == LINK_COUNT && 2 * HALF_LINK == FRACTION_UNITS,
               "kernels and geometry must agree");

/* A work item sums a span, and the host sums the spans. So spans are short where loads are few. */
enum { SHORTEST_SPAN = 4, LONGEST_SPAN = 128, FEW_SPANS = 256 };

/* The lists while they are built. */
typedef struct {
    const Scene *scene;
    const bool *is_sealed;
    WallFrames fitted; /* none with resolved walls */
    WallCell *cells;
    LinkGroup *link_groups;
    WallFrame *frames; /* one for each link group, with modelled walls */
    int64_t link_group_count, link_group_capacity;
    int64_t *next_load; /* for each surface: first its count of loads, then the next free one */
    Surface *surfaces;
} WallBuilder;

double walls_arm_scale(const Grid *grid)
{
    int exponent;
    frexp((double)(grid->cells[0] + grid->cells[1] + grid->cells[2]), &exponent);
    return ldexp(1, -exponent);
}

/* A gap of one cell between a body and another surface, as under a tyre. Its fluid cannot slip past the walls
 * or turn back, so moving walls would pump it to 40 times the wind's pressure. Here they stand still. */
static bool is_crevice(const CutCell *cut)
{
    for (int axis = 0; axis < 3; axis++) {
        const int low = link_towards(axis, 0), high = link_towards(axis, 1);
        if ((cut->cut >> low & cut->cut >> high & 1) && cut->surface[low] != cut->surface[high] &&
            size_max(cut->surface[low], cut->surface[high]) >= SURFACE_FIRST_BODY)
            return true;
    }
    return false;
}

/* Link groups are in the order of their first links, which no split changes. Returns their count. */
static int link_groups_by_surface(const CutCell *cut, LinkGroup *link_groups)
{
    int count = 0;
    for (int link = 0; link < LINKS; link++) {
        if (!(cut->cut >> link & 1))
            continue;
        int i = 0;
        while (i < count && link_groups[i].surface != cut->surface[link])
            i++;
        if (i == count)
            link_groups[count++] = (LinkGroup){.surface = cut->surface[link], .load = -1};
        link_groups[i].links |= UINT32_C(1) << link;
    }
    return count;
}

static int link_groups_by_frame(const WallFrames *all, int64_t index, LinkGroup *link_groups,
                                WallFrame *frames)
{
    const FittedFrame *fitted = all->items + all->first[index];
    const int count = (int)(all->first[index + 1] - all->first[index]);
    for (int i = 0; i < count; i++) {
        link_groups[i] = (LinkGroup){fitted[i].links, fitted[i].surface, -1};
        frames[i] = fitted[i].frame;
    }
    return count;
}

static Status add_cell(WallBuilder *builder, const Block *block, const Voxels *voxels, int64_t index,
                       WallCell *cell, Error *error)
{
    TRY(RESERVE(builder->link_groups, builder->link_group_capacity, builder->link_group_count + LINKS,
                error));
    const CutCell *cut = &voxels->cut_cells[index];
    LinkGroup *link_groups = builder->link_groups + builder->link_group_count;
    for (int axis = 0; axis < 3; axis++)
        cell->at[axis] = (int32_t)(cut->cell[axis] - block->box.lo[axis]);
    cell->cut = cut->cut | (uint32_t)builder->is_sealed[index] << SEALED_LINK;
    memcpy(cell->fraction, cut->fraction, sizeof cell->fraction);
    cell->link_group_count =
        (uint8_t)(builder->fitted.first ? link_groups_by_frame(&builder->fitted, index, link_groups,
                                                               builder->frames + builder->link_group_count)
                                        : link_groups_by_surface(cut, link_groups));
    for (LinkGroup *link_group = link_groups; link_group < link_groups + cell->link_group_count;
         link_group++) {
        const int image = surface_image_near(block->spec, builder->scene, link_group->surface, cut->cell);
        builder->next_load[link_group->surface]++;
        link_group->surface =
            surface_table_index(block->spec, (SurfaceEntry){link_group->surface, image, is_crevice(cut)});
    }
    cell->first_link_group = (int32_t)builder->link_group_count;
    builder->link_group_count += cell->link_group_count;
    int narrow;
    return size_narrow(builder->link_group_count, "wall patches", &narrow, error);
}

/* A work item reads a cell for each of its lanes, so blank ones follow the last. */
static int64_t padded_cell_count(const Block *block, const Voxels *voxels)
{
    return voxels->cut_count + device_traits(block->device)->lanes - 1;
}

static Status list_cells(Walls *walls, WallBuilder *builder, const Block *block, const Voxels *voxels,
                         Error *error)
{
    TRY(ALLOCATE(builder->cells, padded_cell_count(block, voxels), error));
    int listed = 0;
    for (BlockPart part = 0; part < PART_COUNT; part++) {
        walls->first[part] = listed;
        for (int64_t i = 0; i < voxels->cut_count; i++) {
            if (box_contains(block->interior, voxels->cut_cells[i].cell) == (part == PART_INTERIOR))
                TRY(add_cell(builder, block, voxels, i, &builder->cells[listed++], error));
        }
        walls->count[part] = listed - walls->first[part];
    }
    return STATUS_OK;
}

/* Gives each link group on a body a load. A body's loads lie together, so that a work item can sum a span. */
static Status assign_loads(Walls *walls, WallBuilder *builder, const Case *spec, int64_t *load_count,
                           Error *error)
{
    const int64_t span =
        size_min(size_max(builder->link_group_count / FEW_SPANS, SHORTEST_SPAN), LONGEST_SPAN);
    TRY(ALLOCATE(walls->host_spans, builder->link_group_count / span + spec->body_count, error));
    for (int body = 0; body < spec->body_count; body++) {
        const int64_t end = *load_count + builder->next_load[SURFACE_FIRST_BODY + body];
        builder->next_load[SURFACE_FIRST_BODY + body] = *load_count;
        for (int64_t first = *load_count; first < end; first += span)
            walls->host_spans[walls->span_count++] =
                (LoadSpan){(int32_t)first, (int32_t)size_min(end - first, span), body};
        *load_count = end;
    }
    for (int64_t i = 0; i < builder->link_group_count; i++) {
        const int surface = surface_table_entry(spec, builder->link_groups[i].surface).surface;
        if (surface >= SURFACE_FIRST_BODY)
            builder->link_groups[i].load = (int32_t)builder->next_load[surface]++;
    }
    return ALLOCATE(walls->host_totals, walls->span_count, error);
}

static Surface describe_surface(const Block *block, const Scene *scene, SurfaceEntry entry)
{
    const SurfaceMotion motion = surface_motion_of(block->spec, &block->lattice, scene, entry.surface);
    Surface surface = {.arm_scale = number_from(walls_arm_scale(&block->spec->grid), block->precision)};
    for (int axis = 0; axis < 3; axis++) {
        /* Whole cells stay integers, so that an arm rounds alike on every rank. */
        const double anchor = round(motion.centre.v[axis]);
        surface.anchor[axis] =
            (int32_t)((int64_t)anchor + surface_image_shift(block->grid, entry.image, axis) -
                      block->box.lo[axis]);
        surface.offset[axis] = number_from(motion.centre.v[axis] - anchor, block->precision);
        surface.velocity[axis] = number_from(entry.is_held ? 0 : motion.velocity.v[axis], block->precision);
        surface.spin[axis] = number_from(entry.is_held ? 0 : motion.spin.v[axis], block->precision);
    }
    return surface;
}

#define UPLOAD(buffer, type, count, contents)                                                                \
    device_allocate(block->device, (int64_t)sizeof(type) * (count), contents, &walls->buffer, error)

static Status build(Walls *walls, WallBuilder *builder, const Block *block, const Voxels *voxels,
                    Error *error)
{
    const int entries = surface_table_length(block->spec);
    int64_t load_count = 0;
    TRY(ALLOCATE(builder->next_load, SURFACE_FIRST_BODY + block->spec->body_count, error));
    TRY(ALLOCATE(builder->surfaces, entries, error));
    for (int i = 0; i < entries; i++)
        builder->surfaces[i] = describe_surface(block, builder->scene, surface_table_entry(block->spec, i));
    TRY(wall_model_find_frames(block->spec, builder->scene, block_level(block), voxels, &builder->fitted,
                               error));
    const int64_t frame_count = builder->fitted.first ? builder->fitted.first[voxels->cut_count] : 0;
    TRY(ALLOCATE(builder->frames, frame_count, error));
    TRY(list_cells(walls, builder, block, voxels, error));
    TRY(assign_loads(walls, builder, block->spec, &load_count, error));

    TRY(UPLOAD(cells, WallCell, padded_cell_count(block, voxels), builder->cells));
    TRY(UPLOAD(link_groups, LinkGroup, builder->link_group_count, builder->link_groups));
    TRY(UPLOAD(frames, WallFrame, frame_count, builder->frames));
    TRY(UPLOAD(surfaces, Surface, entries, builder->surfaces));
    TRY(UPLOAD(loads, Load, load_count, NULL));
    TRY(UPLOAD(spans, LoadSpan, walls->span_count, walls->host_spans));
    return UPLOAD(totals, LoadTotal, walls->span_count, NULL);
}

Status walls_create(Walls *walls, const Block *block, const Scene *scene, const Voxels *voxels,
                    const bool *is_sealed, Error *error)
{
    WallBuilder builder = {.scene = scene, .is_sealed = is_sealed};
    const Status status = build(walls, &builder, block, voxels, error);
    wall_frames_free(&builder.fitted);
    free(builder.cells);
    free(builder.link_groups);
    free(builder.frames);
    free(builder.next_load);
    free(builder.surfaces);
    return status;
}

void walls_free(Walls *walls, const Block *block)
{
    Buffer *buffers[] = {&walls->cells, &walls->link_groups, &walls->frames, &walls->surfaces,
                         &walls->loads, &walls->spans,       &walls->totals};
    for (int i = 0; i < COUNT_OF(buffers); i++)
        device_release(block->device, buffers[i]);
    free(walls->host_spans);
    free(walls->host_totals);
}

WallArgs walls_arguments(const Block *block, int first, int count, int slot)
{
    return (WallArgs){.layout = block->layout,
                      .numbering = block->numbering,
                      .fluid = block->fluid,
                      .viscosity = number_from(block->lattice.viscosity, block->precision),
                      .first = first,
                      .count = count,
                      .slot = slot,
                      .is_modelled = wall_model_is_used(block->spec)};
}

void walls_launch(const Walls *walls, const Block *block, BlockPart part, Buffer step_table, int slot)
{
    const WallArgs args = walls_arguments(block, walls->first[part], walls->count[part], slot);
    const int64_t batches = size_divide_up(args.count, device_traits(block->device)->lanes);
    device_launch(block->device, block->ghost_width[2] ? KERNEL_WALLS : KERNEL_WALLS_2D, batches, &args,
                  (Buffer[]){STATE_BUFFERS(block->current), STATE_BUFFERS(block->next), walls->cells,
                             walls->link_groups, walls->frames, walls->surfaces, block->wind, walls->loads,
                             step_table});
}

Status walls_collect(Walls *walls, const Block *block, ExactSum *sums, Error *error)
{
    const CountArgs args = {walls->span_count};
    device_launch(block->device, KERNEL_COLLECT, args.count, &args,
                  (Buffer[]){walls->spans, walls->loads, walls->totals});
    device_download(block->device, QUEUE_COMPUTE, walls->host_totals, walls->totals,
                    args.count * (int64_t)sizeof(LoadTotal));
    TRY(device_finish(block->device, error));
    for (int i = 0; i < walls->span_count; i++) {
        ExactSum *body = &sums[(int64_t)walls->host_spans[i].body * LOAD_SUMS];
        for (int k = 0; k < LOAD_OVERFLOWS; k++)
            body[k] = exact_add(body[k], walls->host_totals[i].sum[k]);
        body[LOAD_OVERFLOWS] = exact_add(body[LOAD_OVERFLOWS], exact_from(walls->host_totals[i].overflows));
    }
    return STATUS_OK;
}
