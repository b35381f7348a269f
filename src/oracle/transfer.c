#include "oracle/transfer.h"

#include "oracle/spalart_allmaras.h"

/* Density less 1, then the velocity as a collision leaves it. */
typedef struct {
    double v[4];
} Flow;

/* A flow at a point, and its slopes along each axis for each cell of the level that receives it. */
typedef struct {
    Flow value, slope[3];
} Sample;

/* One axis's share in the weight of a cell. */
typedef struct {
    double value, slope;
} Weight;

static Flow flow_of(const Populations *cell)
{
    const Cumulants state = populations_to_cumulants(cell);
    return (Flow){{state.density - 1, state.velocity.v[0], state.velocity.v[1], state.velocity.v[2]}};
}

static void add_scaled(Flow *sum, Flow flow, double weight)
{
    for (int k = 0; k < 4; k++)
        sum->v[k] += weight * flow.v[k];
}

static void add_to_sample(Sample *sample, Flow flow, const Weight w[3])
{
    add_scaled(&sample->value, flow, w[0].value * w[1].value * w[2].value);
    for (int axis = 0; axis < 3; axis++)
        add_scaled(&sample->slope[axis], flow,
                   w[axis].slope * w[(axis + 1) % 3].value * w[(axis + 2) % 3].value);
}

static Populations rebuilt(const Sample *sample, const Lattice *from, const Lattice *to)
{
    Cumulants state = {.density = 1 + sample->value.v[0]};
    double divergence = 0;
    for (int a = 0; a < 3; a++) {
        /* The half-step force shift differs between the levels. */
        state.velocity.v[a] = sample->value.v[1 + a] + (to->acceleration.v[a] - from->acceleration.v[a]) / 2;
        divergence += sample->slope[a].v[1 + a];
    }
    for (int a = 0; a < 3; a++) {
        for (int b = 0; b < 3; b++) {
            const double strain =
                (sample->slope[a].v[1 + b] + sample->slope[b].v[1 + a]) / 2 - (a == b ? divergence / 3 : 0);
            state.covariance[a][b] = (1.0 / 3 - 2 * to->viscosity) * strain;
        }
        state.covariance[a][a] += 1.0 / 3 - 1.5 * pow(state.velocity.v[a], 2) * sample->slope[a].v[1 + a];
    }
    return populations_from_cumulants(&state);
}

/* Of the step under way, at a cell that may lie beyond periodic faces. */
static Flow flow_at(const OracleLevel *source, const int64_t cell[3])
{
    int64_t wrapped[3];
    grid_wrap(source->grid, cell, wrapped);
    return flow_of(oracle_next(source, wrapped));
}

static Sample sample_by_stencil(const OracleLevel *source, const TransferStencil *stencil)
{
    Sample sample = {0};
    for (const TransferTerm *term = stencil->terms; term < stencil->terms + stencil->count; term++) {
        Flow flow = flow_at(source, term->cell);
        for (int axis = 0; axis < 3; axis++)
            flow.v[1 + axis] *= term->mirrors >> axis & 1 ? -1 : 1;
        add_scaled(&sample.value, flow, term->weight);
        for (int axis = 0; axis < 3; axis++)
            add_scaled(&sample.slope[axis], flow, term->slope[axis]);
    }
    return sample;
}

/* Of the coarse cell `offset` from a fine cell's parent. They come from the parabola whose means over the
 * three coarse cells are their values: its mean over the fine cell, and its slope at that cell's centre. */
static Weight prolongation_weight(int64_t fine, int64_t offset)
{
    const double place = fine % 2 ? 0.25 : -0.25; /* in coarse cells */
    const double gradient = (double)offset / 2, curvature = offset ? 1 : -2;
    return (Weight){(offset ? 0 : 1) + gradient * place, (gradient + curvature * place) / 2};
}

static Sample interpolated(const OracleLevel *parent, const int64_t fine[3])
{
    const bool is_2d = parent->spec->dimensions == 2;
    const Box offsets = {{-1, -1, is_2d ? 0 : -1}, {2, 2, is_2d ? 1 : 2}};
    Sample sample = {0};
    for (int64_t i = 0; i < box_cells(offsets); i++) {
        int64_t offset[3], coarse[3];
        Weight weights[3];
        box_cell_at(offsets, i, offset);
        for (int axis = 0; axis < 3; axis++) {
            coarse[axis] = fine[axis] / 2 + offset[axis];
            weights[axis] =
                axis == 2 && is_2d ? (Weight){1, 0} : prolongation_weight(fine[axis], offset[axis]);
        }
        add_to_sample(&sample, flow_at(parent, coarse), weights);
    }
    return sample;
}

void oracle_prolong(const OracleLevel *parent, OracleLevel *child)
{
    for (RegionCursor at = {0}; region_next_cell(&child->regions->prolonged, &at);) {
        if (!oracle_is_fluid(child, at.cell))
            continue;
        Sample sample;
        if (stencil_prolongation_is_plain(&parent->active,
                                          (int64_t[]){at.cell[0] / 2, at.cell[1] / 2, at.cell[2] / 2})) {
            sample = interpolated(parent, at.cell);
            oracle_band_prolong(parent, child, at.cell, NULL);
        } else {
            TransferStencil stencil;
            stencil_of_prolongation(parent->scene, &parent->active, at.cell, &stencil);
            sample = sample_by_stencil(parent, &stencil);
            oracle_band_prolong(parent, child, at.cell, &stencil);
        }
        *oracle_next(child, at.cell) = rebuilt(&sample, &parent->lattice, &child->lattice);
    }
}

static Sample averaged(const OracleLevel *child, const int64_t coarse[3])
{
    const bool is_2d = child->spec->dimensions == 2;
    const Box offsets = {{0, 0, 0}, {2, 2, is_2d ? 1 : 2}};
    Sample sample = {0};
    for (int64_t i = 0; i < box_cells(offsets); i++) {
        int64_t offset[3], fine[3];
        Weight weights[3];
        box_cell_at(offsets, i, offset);
        for (int axis = 0; axis < 3; axis++) {
            fine[axis] = 2 * coarse[axis] + offset[axis];
            weights[axis] = axis == 2 && is_2d ? (Weight){1, 0} : (Weight){0.5, offset[axis] ? 2 : -2};
        }
        add_to_sample(&sample, flow_at(child, fine), weights);
    }
    return sample;
}

void oracle_restrict(OracleLevel *parent, const OracleLevel *child)
{
    for (RegionCursor at = {0}; region_next_cell(&parent->regions->restricted, &at);) {
        if (!oracle_is_fluid(parent, at.cell))
            continue;
        Sample sample;
        if (stencil_restriction_is_plain(&child->active, at.cell)) {
            sample = averaged(child, at.cell);
            oracle_band_restrict(parent, child, at.cell, NULL);
        } else {
            TransferStencil stencil;
            stencil_of_restriction(child->scene, &child->active, at.cell, &stencil);
            sample = sample_by_stencil(child, &stencil);
            oracle_band_restrict(parent, child, at.cell, &stencil);
        }
        *oracle_next(parent, at.cell) = rebuilt(&sample, &child->lattice, &parent->lattice);
    }
}
