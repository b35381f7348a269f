/* One rank's cells of one zone: where its cells lie on the device, and the two states that hold them. */
#ifndef SQUALL_SOLVER_BLOCK_BLOCK_H
#define SQUALL_SOLVER_BLOCK_BLOCK_H

#include "case/lattice.h"
#include "comm/comm.h"
#include "comm/split.h"
#include "device/device.h"
#include "solver/block/cell_format.h"

/* A block's cells are those beside other ranks, and the rest. No launch writes to cells of both. */
typedef enum { PART_SHELL, PART_INTERIOR, PART_COUNT } BlockPart;

typedef struct {
    Buffer flow, stress, shear;
} State;

/* A state's buffers, for a launch's list. */
#define STATE_BUFFERS(state) (state).flow, (state).stress, (state).shear

typedef struct {
    const Comm *comm;
    Device *device;
    const Case *spec;
    Lattice lattice; /* the level's own */
    int zone;
    Split split; /* of the zone and its coarse-fine buffer */

    const Grid *grid;   /* the level's */
    Box box, interior;  /* in the level's cells; either may be empty */
    int ghost_width[3]; /* in cells: 1, or 0 along z on a 2D grid */
    int precision;
    Layout layout;
    Numbering numbering;
    Fluid fluid;

    State current, next; /* a step reads the first and writes the second; then they swap */
    Buffer wind;         /* see wind_at() */
} Block;

/* Completes a block in which the first six members are set, but for its fields. Free it even after a
 * failure. */
MUST_CHECK Status block_create(Block *block, Error *error);
void block_free(Block *block);

Layout block_layout(Box box, bool is_2d, int lanes);

/* The box with its ghosts and halos. */
Box block_with_ghosts(const Block *block);

static inline int block_cell_bytes(const Block *block)
{
    return stored_cell_bytes(block->spec);
}

static inline int block_level(const Block *block)
{
    return block->spec->nest.zones[block->zone].level;
}

/* Whether the box ends at a face of the tunnel, and not at another rank's box or an interface. */
bool block_meets_face(const Block *block, int axis, int side);

/* A cell's index in the layout. */
int64_t block_index(const Block *block, const int64_t cell[3]);

/* For kernels that count the level's cells from `corner`. */
Numbering block_numbering_from(const Block *block, const int64_t corner[3]);

/* From the current state to the next, which is scratch between steps. */
void block_copy_state(const Block *block);

/* Packs or unpacks whole cells of the next state. */
void block_pack_next(const Block *block, KernelId kernel, SlabRange slab_range, Buffer slabs, Buffer packed);

/* A box of global cells as the kernels take it. */
Slab block_slab(const Block *block, Box box);

/* Likewise for a strided box, which may be empty. */
Sampling block_sampling(const Block *block, StridedBox cells);

enum { SLAB_LIST_MAX = 26 };

/* Starts as {0}. */
typedef struct {
    SlabRange slab_range;
    Slab items[SLAB_LIST_MAX];
    Buffer slabs; /* the items, once they are on the device */
} SlabList;

/* An empty slab is left out. */
void slab_list_add(SlabList *list, Slab slab);
MUST_CHECK Status slab_list_upload(SlabList *list, const Block *block, Error *error);

static inline int64_t slab_range_items(SlabRange slab_range)
{
    return size_divide_up(slab_range.cells, slab_range.run);
}

#endif
