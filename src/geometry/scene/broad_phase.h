/* Which of a scene's shapes and assemblies may be near a point, without testing each. Along each axis the
 * tunnel is cut into slabs, and each slab has the sets of those that begin by its end and end after its
 * start. */
#ifndef SQUALL_GEOMETRY_SCENE_BROAD_PHASE_H
#define SQUALL_GEOMETRY_SCENE_BROAD_PHASE_H

#include "case/case.h"
#include "grid/bounds.h"

enum { BROAD_PHASE_SLABS = 64, BROAD_PHASE_WORDS = (CASE_MAX_BODIES + 63) / 64 };

typedef struct {
    uint64_t words[BROAD_PHASE_WORDS];
} BodySet;

/* Starts as {0}. Lengths are in the finest cells. */
typedef struct {
    int word_count;
    Vec3 slabs_per_cell;
    BodySet begun[3][BROAD_PHASE_SLABS], unended[3][BROAD_PHASE_SLABS];
} BroadPhase;

static inline int broad_phase_slab(const BroadPhase *phase, int axis, double place)
{
    const double slab = place * phase->slabs_per_cell.v[axis];
    return slab < 0 ? 0 : slab < BROAD_PHASE_SLABS ? (int)slab : BROAD_PHASE_SLABS - 1;
}

static inline void broad_phase_add(BroadPhase *phase, const Grid *grid, int body, Bounds bounds)
{
    const uint64_t bit = UINT64_C(1) << body % 64;
    phase->word_count = body / 64 < phase->word_count ? phase->word_count : body / 64 + 1;
    for (int axis = 0; axis < 3; axis++) {
        phase->slabs_per_cell.v[axis] = BROAD_PHASE_SLABS / (double)grid->cells[axis];
        for (int i = broad_phase_slab(phase, axis, bounds.min.v[axis] - 0.01); i < BROAD_PHASE_SLABS; i++)
            phase->begun[axis][i].words[body / 64] |= bit;
        for (int i = broad_phase_slab(phase, axis, bounds.max.v[axis] + 0.01); i >= 0; i--)
            phase->unended[axis][i].words[body / 64] |= bit;
    }
}

/* Lists the bodies in order, and counts them. */
static inline int broad_phase_find(const BroadPhase *phase, Vec3 point, double reach,
                                   uint16_t found[CASE_MAX_BODIES])
{
    const BodySet *sets[6];
    for (int axis = 0; axis < 3; axis++) {
        sets[axis] = &phase->begun[axis][broad_phase_slab(phase, axis, point.v[axis] + reach)];
        sets[3 + axis] = &phase->unended[axis][broad_phase_slab(phase, axis, point.v[axis] - reach)];
    }
    int count = 0;
    for (int word = 0; word < phase->word_count; word++) {
        uint64_t near = UINT64_MAX;
        for (int i = 0; i < 6; i++)
            near &= sets[i]->words[word];
        for (; near; near &= near - 1)
            found[count++] = (uint16_t)(64 * word + __builtin_ctzll(near));
    }
    return count;
}

#endif
