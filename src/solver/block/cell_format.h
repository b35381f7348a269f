/* Cells as the device stores them, and as pack_cells() and unpack_cells() move them. */
#ifndef SQUALL_SOLVER_BLOCK_CELL_FORMAT_H
#define SQUALL_SOLVER_BLOCK_CELL_FORMAT_H

#include "case/case.h"
#include "kernels/abi.h"

typedef struct {
    int precision;
    double density_unit, velocity_unit; /* in 16 bits, what one code is worth; otherwise 0 */
} CellFormat;

/* The resolved case alone decides, so that a checkpoint needs nothing else to be understood. */
CellFormat cell_format_of(const Case *spec);

/* Dither can round up by a code. Without it the limit is one code higher, so that any unsaturated cell can be
 * copied. */
Coding cell_format_coding(CellFormat format, bool has_dither);

/* Of a cell in one of the two states. */
static inline int stored_cell_bytes(const Case *spec)
{
    return MOMENTS * spec->model.precision / 8;
}

/* Of a cell's first `moments` values. */
static inline int cell_format_bytes(CellFormat format, int moments)
{
    return moments * format.precision / 8;
}

/* `stored` and `values` hold the first `moments` values of each cell, one cell after another. */
void cell_format_decode(CellFormat format, const void *stored, int64_t cells, int moments, double *values);
void cell_format_decode_cell(CellFormat format, const void *stored, int64_t cell, int moments,
                             double *values);

/* Takes whole cells. */
void cell_format_encode(CellFormat format, const double *values, int64_t cells, void *stored);

/* nu_tilde and the eddy viscosity are in fp32 where the moments are in 16 bits. */
static inline CellFormat cell_format_of_reals(const Case *spec)
{
    return (CellFormat){.precision = spec->model.precision == 64 ? 64 : 32};
}

/* Of a cell in messages and checkpoints: its moments, and its nu_tilde if it has one. */
int carried_cell_bytes(const Case *spec);

#endif
