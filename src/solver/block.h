/* One rank's box of one level: where its cells lie on the device, and the two states that hold them. */
#ifndef SQUALL_SOLVER_BLOCK_H
#define SQUALL_SOLVER_BLOCK_H

#include "case/lattice.h"
#include "comm/comm.h"
#include "comm/split.h"
#include "device/device.h"

/* A block's cells are those beside other ranks, and the rest. No launch writes to cells of both. */
typedef enum { PART_SHELL, PART_INTERIOR, PART_COUNT } Part;

typedef struct {
    Buffer flow, stress, shear;
} State;

/* A state's buffers, for a launch's list. */
#define STATE_BUFFERS(state) (state).flow, (state).stress, (state).shear

typedef struct {
    const Comm *comm;
    Device *device;
    const Case *spec;
    const Lattice *lattice;
    Split split;

    Box box, interior; /* in global cells; either may be empty */
    int rim[3];        /* the width of the ghost rim: 1, or 0 along z on a flat grid */
    int precision;
    Layout layout;
    Numbering numbering;
    Fluid fluid;

    State current, next; /* a step reads the first and writes the second; then they swap */
    Buffer wind;         /* see wind_at() */
} Block;

/* Completes a block in which the first five members are set. Free it whatever the outcome. */
MUST_CHECK Status block_create(Block *block, Error *error);
void block_free(Block *block);

Layout block_layout(Box box, bool is_flat, int lanes);

/* The box with its ghosts and halos. */
Box block_with_rim(const Block *block);

static inline int block_cell_bytes(const Block *block)
{
    return MOMENTS * block->precision / 8;
}

/* A box of global cells as the kernels take it. */
Slab block_slab(const Block *block, Box box);

enum { SLAB_LIST_MAX = 26 };

/* Starts as {0}. */
typedef struct {
    Sweep sweep;
    Slab items[SLAB_LIST_MAX];
    Buffer slabs; /* the items, once they are on the device */
} SlabList;

/* An empty slab is left out. */
void slab_list_add(SlabList *list, Slab slab);
MUST_CHECK Status slab_list_upload(SlabList *list, const Block *block, Error *error);

static inline int64_t sweep_items(Sweep sweep)
{
    return size_divide_up(sweep.cells, sweep.run);
}

#endif
