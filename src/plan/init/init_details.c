/* Points that lack cells are gathered into spots: a named part, or a connected patch under a few boxes. The
 * spots that gain most for their cost are taken first, each whole, and with its mirror image, since a
 * lopsided grid would give a side force. */
#include "plan/init/init_details.h"

#include <stdlib.h>

#include "base/triple_set.h"
#include "base/union_find.h"
#include "plan/init/init_needs.h"

static const double least_refined = 3; /* cells that a radius or a gap must get, for any gain */

/* A part is refined whole if this much of it lacks cells, and it is no more than this much of the surface. */
static const double least_lacking_share = 0.25, most_part_share = 0.3;

static const double least_gain = 0.001; /* of a spot: the sum of need_gain() */

static const double worthwhile_cut = 0.75; /* the volume of two boxes, over that of the one they replace */
enum { MOST_BOXES = INIT_MAX_DETAILS / 2, MOST_SPOTS = 64, CUTS_TRIED = 8 };

typedef struct {
    Bounds cores[MOST_BOXES];
    int core_count;
    int32_t parts[2]; /* itself and its mirror image, which may be the same; -1 for boxes */
    DetailReason reason;
    double size, area, gain;
    int depth, wanted_depth;
    double merit;
} Spot;

typedef struct {
    const Inference *inference;
    const Resolution *resolution;
    Need *needs;
    int need_count;
    Spot spots[MOST_SPOTS]; /* those that are taken, and then the best of the others */
    int taken, spot_count;
    int most_depth;
    double spare_updates, entry_updates;
    int spare_entries;
} Chooser;

/* A box stays put, and a surface that left it during a polar would change its cells on the way. */
static Bounds through_pitches(const Inference *inference, Bounds core)
{
    Bounds swept = core;
    for (int corner = 0; corner < 8; corner++) {
        const Placement pitch =
            placement_turned(1, vec3(0, corner & 4 ? INIT_MOST_PITCH : INIT_LEAST_PITCH, 0));
        const Vec3 point = vec3((corner & 1 ? core.max : core.min).v[0], core.min.v[1],
                                (corner & 2 ? core.max : core.min).v[2]);
        bounds_include(&swept,
                       vec3_add(inference->centre,
                                placement_direction(&pitch, vec3_subtract(point, inference->centre))));
    }
    return swept;
}

/* With the layers of its level, and out to the grid's lines. */
static Bounds padded(const Chooser *chooser, Bounds core, int depth)
{
    const Inference *inference = chooser->inference;
    const double cell = chooser->resolution->cell, pad = ldexp(chooser->resolution->layers, -depth);
    if (inference->lift_axis == 2)
        core = through_pitches(inference, core);
    for (int axis = 0; axis < inference->dimensions; axis++) {
        core.min.v[axis] = cell * floor(core.min.v[axis] / cell - pad + 0.5);
        core.max.v[axis] = cell * ceil(core.max.v[axis] / cell + pad - 0.5);
    }
    if (inference->floor != FLOOR_NONE && core.min.v[2] < inference->floor_height + NEST_MARGIN * cell / 2)
        core.min.v[2] = inference->floor_height;
    return core;
}

/* Gives how many entries the spot makes at a depth. A box near the mirror plane joins its image. */
static int list_details(const Chooser *chooser, const Spot *spot, int depth, Detail details[2 * MOST_BOXES])
{
    const double cell = chooser->resolution->cell,
                 middle = cell * round(bounds_middle(chooser->inference->bounds).v[1] / cell);
    int count = 0;
    for (int i = 0; i < spot->core_count; i++) {
        Detail own = {depth, spot->reason, spot->size, spot->parts[0], spot->cores[i], 0};
        own.box = own.part < 0 ? padded(chooser, own.box, depth) : own.box;
        Detail image = own;
        image.part = spot->parts[1];
        image.box.min.v[1] = 2 * middle - own.box.max.v[1];
        image.box.max.v[1] = 2 * middle - own.box.min.v[1];
        if (own.part < 0 ? own.box.min.v[1] - middle > NEST_MARGIN * cell / 2 : own.part != image.part) {
            image.side = -(own.side = chooser->inference->surface.is_symmetric);
            if (own.side)
                details[count++] = image;
        } else if (chooser->inference->surface.is_symmetric) {
            own.box = bounds_hull(own.box, image.box);
        }
        details[count++] = own;
    }
    return count;
}

static GridCost cost_of(const Chooser *chooser, const Spot *spot, int depth, int *entries)
{
    Detail details[2 * MOST_BOXES];
    GridCost cost = {0};
    *entries = list_details(chooser, spot, depth, details);
    for (int i = 0; i < *entries; i++)
        cost = grid_cost_sum(cost, init_grid_detail_cost(chooser->inference, chooser->resolution, &details[i],
                                                         spot->area / *entries));
    return cost;
}

static double box_cost(const Chooser *chooser, Bounds core)
{
    if (bounds_are_empty(core))
        return 0;
    const Detail box = {1, .part = -1, .box = padded(chooser, core, 1)};
    return init_grid_detail_cost(chooser->inference, chooser->resolution, &box, 0).updates;
}

/* The cheapest way to cut what lies in a core in two. Gives the cost that it saves, or 0 if that is little.
 */
static double best_cut(const Chooser *chooser, const Need *needs, int count, Bounds core, Bounds halves[2])
{
    const double whole = box_cost(chooser, core);
    double least = whole;
    for (int trial = 0; trial < chooser->inference->dimensions * (CUTS_TRIED - 1); trial++) {
        const int axis = trial / (CUTS_TRIED - 1), cut = 1 + trial % (CUTS_TRIED - 1);
        const double place = core.min.v[axis] + bounds_size(core).v[axis] * cut / CUTS_TRIED;
        Bounds sides[2] = {bounds_empty(), bounds_empty()};
        for (const Need *need = needs; need < needs + count; need++) {
            if (!bounds_enclose(core, need->span))
                continue;
            Bounds *side = &sides[bounds_middle(need->span).v[axis] > place];
            bounds_include(side, need->span.min);
            bounds_include(side, need->span.max);
        }
        const double cost = box_cost(chooser, sides[0]) + box_cost(chooser, sides[1]);
        if (cost < least && cost < worthwhile_cut * whole && !bounds_are_empty(sides[0]) &&
            !bounds_are_empty(sides[1])) {
            least = cost;
            halves[0] = sides[0];
            halves[1] = sides[1];
        }
    }
    return whole - least;
}

/* A swept edge or a bent slot needs several boxes. */
static void cut_cores(const Chooser *chooser, const Need *needs, int count, Spot *spot)
{
    while (spot->core_count < MOST_BOXES) {
        Bounds halves[2], best[2];
        double most = 0;
        int cut = -1;
        for (int i = 0; i < spot->core_count; i++) {
            const double saved = best_cut(chooser, needs, count, spot->cores[i], halves);
            if (saved > most) {
                most = saved;
                cut = i;
                memcpy(best, halves, sizeof best);
            }
        }
        int entries;
        const bool is_affordable = cost_of(chooser, spot, 1, &entries).updates <= chooser->spare_updates;
        if (cut < 0 || (is_affordable && most < chooser->entry_updates))
            return;
        spot->cores[cut] = best[0];
        spot->cores[spot->core_count++] = best[1];
    }
}

/* From needs in falling order. It is known by the one that a quarter of those that lack cells outdo. */
static Spot spot_of(const Chooser *chooser, const Need *needs, int count)
{
    Spot spot = {{needs[0].span}, 1, {-1, -1}, .area = count * chooser->inference->surface.point_area};
    int lacking = 0;
    for (int i = 0; i < count; i++) {
        spot.cores[0] = bounds_hull(spot.cores[0], needs[i].span);
        spot.gain += need_gain(chooser->inference, &needs[i]);
        lacking += needs[i].levels > 0;
    }
    spot.reason = needs[lacking / 4].reason;
    spot.size = needs[lacking / 4].size;
    spot.wanted_depth = spot.gain < least_gain ? 0 : (int)ceil(needs[lacking / 4].levels);
    return spot;
}

/* A tail is refined in full, or not at all. */
static int first_depth(const Chooser *chooser, const Spot *spot)
{
    if (spot->reason == DETAIL_TAIL)
        return (int)size_min(spot->wanted_depth, INIT_MAX_DEPTH);
    return (int)fmax(ceil(log2(least_refined * chooser->resolution->cell / spot->size)), 1);
}

/* Keeps the list in order of merit. Entries are few, so each counts as a cost too. */
static void offer(Chooser *chooser, Spot spot)
{
    if (spot.wanted_depth == 0 || first_depth(chooser, &spot) > chooser->most_depth)
        return;
    int entries;
    const double updates = cost_of(chooser, &spot, first_depth(chooser, &spot), &entries).updates;
    if (updates > chooser->spare_updates)
        return;
    spot.merit = spot.gain / (updates + entries * chooser->entry_updates);
    int place = chooser->spot_count;
    chooser->spot_count += place < MOST_SPOTS;
    for (; place > chooser->taken && chooser->spots[place - 1].merit < spot.merit; place--)
        if (place < MOST_SPOTS)
            chooser->spots[place] = chooser->spots[place - 1];
    if (place < MOST_SPOTS)
        chooser->spots[place] = spot;
}

static int compare_needs(const void *first, const void *second)
{
    const Need *a = first, *b = second;
    if (a->spot != b->spot)
        return a->spot < b->spot ? -1 : 1;
    return a->levels != b->levels ? (a->levels > b->levels ? -1 : 1)
                                  : (a->point > b->point) - (a->point < b->point);
}

/* The length of the run of one spot that starts there, once the needs are sorted. */
static int run_length(const Chooser *chooser, int first)
{
    int count = 1;
    while (first + count < chooser->need_count &&
           chooser->needs[first + count].spot == chooser->needs[first].spot)
        count++;
    return count;
}

/* Pairs each part with the one that most of its mirror image lies on, if that is mutual. The vote is Boyer
 * and Moore's. */
static Status find_twins(const WettedSurface *surface, int32_t *twins, Error *error)
{
    struct {
        int32_t part, lead;
    } * votes;
    TRY(ALLOCATE(votes, surface->part_count, error));
    for (const WettedPoint *point = surface->points; point < surface->points + surface->count; point++) {
        if (votes[point->part].lead == 0)
            votes[point->part].part = point->opposite;
        votes[point->part].lead += votes[point->part].part == point->opposite ? 1 : -1;
    }
    for (int32_t part = 0; part < surface->part_count; part++) {
        const int32_t other = votes[part].lead > 0 && surface->is_symmetric ? votes[part].part : -1;
        twins[part] = other >= 0 && votes[other].lead > 0 && votes[other].part == part ? other : part;
    }
    free(votes);
    return STATUS_OK;
}

/* Leaves only the needs of parts that it does not offer. */
static void offer_parts(Chooser *chooser, const int32_t *twins)
{
    const WettedSurface *surface = &chooser->inference->surface;
    for (int i = 0; i < surface->count; i++) {
        const int32_t part = surface->points[i].part;
        chooser->needs[i] = need_of(chooser->inference, chooser->resolution->cell, &surface->points[i]);
        chooser->needs[i].spot = (int32_t)size_min(part, twins[part]);
    }
    chooser->need_count = surface->count;
    qsort(chooser->needs, (size_t)surface->count, sizeof *chooser->needs, compare_needs);
    int kept = 0;
    for (int first = 0, count; first < surface->count; first += count) {
        const Need *needs = &chooser->needs[first];
        count = run_length(chooser, first);
        if (count <= most_part_share * surface->count &&
            needs[(int)(least_lacking_share * count)].levels > 0) {
            Spot spot = spot_of(chooser, needs, count);
            spot.parts[0] = twins[needs->spot];
            spot.parts[1] = needs->spot;
            offer(chooser, spot);
            continue;
        }
        for (int i = 0; i < count && needs[i].levels > 0; i++)
            chooser->needs[kept++] = needs[i];
    }
    chooser->need_count = kept;
}

static bool is_refined(const Chooser *chooser, const Need *need)
{
    for (const Spot *spot = chooser->spots; spot < chooser->spots + chooser->taken; spot++) {
        if (need->point->part == spot->parts[0] || need->point->part == spot->parts[1])
            return true;
        for (int i = 0; i < spot->core_count && spot->parts[0] < 0; i++)
            if (bounds_overlap(padded(chooser, spot->cores[i], 1), need->span, 0))
                return true;
    }
    return false;
}

/* Those that lack over a level, which may stand apart in patches where all together were too large. */
static void list_worst_needs(Chooser *chooser)
{
    const WettedSurface *surface = &chooser->inference->surface;
    chooser->need_count = 0;
    for (int i = 0; i < surface->count; i++) {
        const Need need = need_of(chooser->inference, chooser->resolution->cell, &surface->points[i]);
        if (need.levels > 1 && !is_refined(chooser, &need))
            chooser->needs[chooser->need_count++] = need;
    }
}

/* Needs of one reason are of one patch if their bins touch. */
static void find_patches(Chooser *chooser, TripleSet *bins, int32_t *sets)
{
    const Inference *inference = chooser->inference;
    const double spacing = pow(inference->surface.point_area, 1.0 / (inference->dimensions - 1));
    /* A leading edge is a strip too thin to hold points all along it. */
    const double side = fmax(2 * chooser->resolution->cell, (inference->lift_axis ? 6 : 2) * spacing);
    for (Need *need = chooser->needs; need < chooser->needs + chooser->need_count; need++) {
        Triple bin;
        for (int axis = 0; axis < 3; axis++)
            bin.v[axis] = (int64_t)floor(bounds_middle(need->span).v[axis] / side);
        bin.v[0] += (int64_t)need->reason << 48;
        need->spot = triple_set_add(bins, bin);
    }
    for (int32_t i = 0; i < bins->count; i++) {
        for (int k = 0; k < 27 / 2; k++) {
            const int64_t *at = bins->keys[i].v;
            const int32_t other = triple_set_find(
                bins, (Triple){{at[0] + k % 3 - 1, at[1] + k / 3 % 3 - 1, at[2] + k / 9 - 1}});
            if (other >= 0)
                union_find_unite(sets, i, other);
        }
    }
    for (Need *need = chooser->needs; need < chooser->needs + chooser->need_count; need++)
        need->spot = union_find_root(sets, need->spot);
    qsort(chooser->needs, (size_t)chooser->need_count, sizeof *chooser->needs, compare_needs);
}

static Status offer_patches(Chooser *chooser, Error *error)
{
    TripleSet bins = {0};
    int32_t *sets = NULL;
    Status status = triple_set_reserve(&bins, chooser->need_count, error);
    if (status == STATUS_OK)
        status = union_find_create(&sets, chooser->need_count, error);
    if (status == STATUS_OK)
        find_patches(chooser, &bins, sets);
    for (int first = 0, count; first < chooser->need_count && status == STATUS_OK; first += count) {
        count = run_length(chooser, first);
        Spot spot = spot_of(chooser, &chooser->needs[first], count);
        if (spot.wanted_depth > 0)
            cut_cores(chooser, &chooser->needs[first], count, &spot);
        offer(chooser, spot);
    }
    triple_set_free(&bins);
    free(sets);
    return status;
}

static bool try_depth(Chooser *chooser, Spot *spot, int depth)
{
    int entries, old_entries = 0;
    const double old = spot->depth > 0 ? cost_of(chooser, spot, spot->depth, &old_entries).updates : 0;
    const double updates = cost_of(chooser, spot, depth, &entries).updates;
    if (updates - old > chooser->spare_updates || entries - old_entries > chooser->spare_entries)
        return false;
    chooser->spare_updates -= updates - old;
    chooser->spare_entries -= entries - old_entries;
    spot->depth = depth;
    return true;
}

static void take_offers(Chooser *chooser)
{
    for (int i = chooser->taken; i < chooser->spot_count; i++)
        if (try_depth(chooser, &chooser->spots[i], first_depth(chooser, &chooser->spots[i])))
            chooser->spots[chooser->taken++] = chooser->spots[i];
    chooser->spot_count = chooser->taken;
}

static Status choose_spots(Chooser *chooser, int32_t *twins, Error *error)
{
    TRY(find_twins(&chooser->inference->surface, twins, error));
    offer_parts(chooser, twins);
    TRY(offer_patches(chooser, error));
    take_offers(chooser);
    list_worst_needs(chooser);
    TRY(offer_patches(chooser, error));
    take_offers(chooser);
    for (int depth = 2; depth <= chooser->most_depth; depth++)
        for (Spot *spot = chooser->spots; spot < chooser->spots + chooser->taken; spot++)
            if (spot->wanted_depth >= depth)
                try_depth(chooser, spot, depth);
    return STATUS_OK;
}

Status init_details_choose(const Inference *inference, int most_depth, Resolution *resolution, GridCost *cost,
                           Error *error)
{
    const double spare = need_is_everywhere(inference, resolution->cell) ? HUGE_VAL
                         : inference->lift_axis                          ? 2
                                                                         : 1;
    Chooser chooser = {inference,
                       resolution,
                       .most_depth = most_depth,
                       .spare_updates = spare * cost->updates,
                       .entry_updates = cost->updates / INIT_MAX_DETAILS,
                       .spare_entries = INIT_MAX_DETAILS};
    int32_t *twins;
    TRY(ALLOCATE(twins, inference->surface.part_count, error));
    Status status = ALLOCATE(chooser.needs, inference->surface.count, error);
    if (status == STATUS_OK)
        status = choose_spots(&chooser, twins, error);
    for (const Spot *spot = chooser.spots; spot < chooser.spots + chooser.taken; spot++) {
        Detail details[2 * MOST_BOXES];
        int entries = list_details(&chooser, spot, spot->depth, details);
        for (int i = 0; i < entries; i++)
            resolution->details[resolution->detail_count++] = details[i];
        *cost = grid_cost_sum(*cost, cost_of(&chooser, spot, spot->depth, &entries));
    }
    free(twins);
    free(chooser.needs);
    return status;
}
