/* One rank's cells of one level: where they lie on the device, and the two states that hold them. On a
 * uniform grid a block is a box, and otherwise a set of bricks. */
#ifndef SQUALL_SOLVER_BLOCK_BLOCK_H
#define SQUALL_SOLVER_BLOCK_BLOCK_H

#include "case/lattice.h"
#include "solver/block/brick_map.h"
#include "solver/block/cell_format.h"
#include "solver/block/item_list.h"

/* A block's cells are those beside other ranks, and the rest. No launch writes to cells of both. */
typedef enum { PART_BORDER, PART_INTERIOR, PART_COUNT } BlockPart;

typedef struct {
    Buffer flow, stress, shear;
} State;

/* A state's buffers, for a launch's list. */
#define STATE_BUFFERS(state) (state).flow, (state).stress, (state).shear

typedef struct {
    const Comm *comm;
    Device *device;
    const Case *spec;
    const Scene *scene;
    const Partition *partition;
    bool mpi_reads_device;
    Lattice lattice; /* the level's own */
    int level;

    const Grid *grid; /* the level's */
    bool is_2d;
    int precision;
    BlockCells cells;
    Box box;            /* the bounds of its own cells, which may be empty */
    Box interior;       /* of a box */
    BrickMap bricks;    /* of bricks, */
    bool *is_in_border; /* and for each of them */
    Layout layout;
    int64_t view_count; /* indices, with those that only a view has */
    uint8_t *is_fluid;  /* a bit for each index, as block_cells_are_fluid() */
    Numbering numbering;
    Fluid fluid;

    State current, next;   /* a step reads the first and writes the second; then they swap */
    Buffer nu_tilde;       /* with a band, a real for each index; ambient outside it */
    Buffer eddy_viscosity; /* likewise, and 0 outside it. Each coarsest step makes it anew */
    Buffer wind;           /* see wind_at() */
    Buffer places;         /* see find_cell() */
} Block;

/* Completes a block in which the members up to `level` are set, but for its fields. Free it even after a
 * failure. */
MUST_CHECK Status block_create(Block *block, Error *error);
void block_free(Block *block);

Layout block_layout(Box box, bool is_2d, int lanes);

static inline bool block_has_bricks(const Block *block)
{
    return block->layout.brick_cells > 0;
}

static inline const NestLevel *block_regions(const Block *block)
{
    return &block->spec->nest.regions[block->level];
}

static inline int block_cell_bytes(const Block *block)
{
    return stored_cell_bytes(block->spec);
}

static inline bool block_has_band(const Block *block)
{
    return block->fluid.has_band;
}

static inline int block_real_bytes(const Block *block)
{
    return cell_format_bytes(cell_format_of_reals(block->spec), 1);
}

/* As device_allocate(), for so many zeros. */
MUST_CHECK static inline Status block_allocate_reals(const Block *block, int64_t count, Buffer *buffer,
                                                     Error *error)
{
    return device_allocate(block->device, size_product(count, block_real_bytes(block)), NULL, buffer, error);
}

/* Of a cell in a step's messages. Each takes `precision` bits. */
static inline int block_message_values(const Block *block)
{
    return carried_cell_bytes(block->spec) * 8 / block->precision;
}

/* Of one of its cells, in the level below. */
static inline int block_children(const Block *block)
{
    return block->is_2d ? 4 : 8;
}

/* A cell's index in a view, or NO_CELL. Those of a state are below the layout's count. */
int64_t block_index(const Block *block, const int64_t cell[3]);

/* Marks are a bit for each index of a view. Release them with free(). */
MUST_CHECK Status block_allocate_marks(const Block *block, uint8_t **marks, Error *error);

static inline bool is_marked(const uint8_t *marks, int64_t index)
{
    return marks[index / 8] >> index % 8 & 1;
}

static inline bool block_is_fluid(const Block *block, int64_t index)
{
    return index != NO_CELL && is_marked(block->is_fluid, index);
}

/* Of a strided box, in box_offset() order. */
void block_find_indices(const Block *block, StridedBox cells, int64_t *indices);

/* Marks each stored cell of the region. */
void block_mark(const Block *block, const Region *region, uint8_t *marks);

/* For offsets of up to one cell each way. Missing bricks are brick 0. */
Neighbourhood block_neighbourhood(const Block *block, const int64_t cell[3]);
int64_t block_neighbour(const Block *block, const Neighbourhood *around, const int offset[3]);

/* Of one of its own cells. It is settled once the halo has been created. */
BlockPart block_part_of(const Block *block, const int64_t cell[3], int64_t index);

/* The low bits of a cell's number, for the dither. */
uint32_t block_tag(const Block *block, const int64_t cell[3]);

/* In lattice units, at a row of the tunnel. */
Number block_wind_at(const Block *block, int64_t y, int64_t z);

/* A sum over its cells, as if each were the finest cells that it spans. */
ExactSum block_in_finest_cells(const Block *block, ExactSum sum);

/* From the current state to the next, which is scratch between steps. */
void block_copy_state(const Block *block);

#endif
