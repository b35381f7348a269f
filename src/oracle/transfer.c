#include "oracle/transfer.h"

/* Density, then the velocity as a collision leaves it. */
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
    return (Flow){{state.density, state.velocity.v[0], state.velocity.v[1], state.velocity.v[2]}};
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
    Cumulants state = {.density = sample->value.v[0]};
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

/* The cells of the grid that stand in, along one axis, for an index up to one beyond its faces. */
typedef struct {
    int count;
    int64_t index[3];
    double weight[3];
    bool is_mirrored;
} AxisStencil;

static AxisStencil axis_stencil(const Grid *grid, int axis, int64_t index)
{
    const int64_t length = grid->cells[axis];
    if (index >= 0 && index < length)
        return (AxisStencil){1, {index}, {1}, false};
    const FaceKind kind = grid->faces[axis][index >= 0];
    const int64_t inward = index < 0 ? 1 : -1, edge = index + inward;
    if (kind == FACE_PERIODIC)
        return (AxisStencil){1, {index + inward * length}, {1}, false};
    if (kind == FACE_SLIP || kind == FACE_SYMMETRY)
        return (AxisStencil){1, {edge}, {1}, true};
    return (AxisStencil){3, {edge, edge + inward, edge + 2 * inward}, {3, -3, 1}, false};
}

static Flow stencil_flow(const OracleZone *parent, const int64_t cell[3])
{
    const AxisStencil along[3] = {axis_stencil(parent->grid, 0, cell[0]),
                                  axis_stencil(parent->grid, 1, cell[1]),
                                  axis_stencil(parent->grid, 2, cell[2])};
    Flow flow = {{0}};
    for (int i = 0; i < along[0].count; i++) {
        for (int j = 0; j < along[1].count; j++) {
            for (int k = 0; k < along[2].count; k++) {
                const int64_t source[3] = {along[0].index[i], along[1].index[j], along[2].index[k]};
                add_scaled(&flow, flow_of(oracle_zone_next(parent, source)),
                           along[0].weight[i] * along[1].weight[j] * along[2].weight[k]);
            }
        }
    }
    for (int axis = 0; axis < 3; axis++)
        flow.v[1 + axis] *= along[axis].is_mirrored ? -1 : 1;
    return flow;
}

/* Of the coarse cell `offset` from a fine cell's parent. They come from the parabola whose means over the
 * three coarse cells are their values: its mean over the fine cell, and its slope at that cell's centre. */
static Weight prolongation_weight(int64_t fine, int64_t offset)
{
    const double place = fine % 2 ? 0.25 : -0.25; /* in coarse cells */
    const double gradient = (double)offset / 2, curvature = offset ? 1 : -2;
    return (Weight){(offset ? 0 : 1) + gradient * place, (gradient + curvature * place) / 2};
}

static Sample interpolated(const OracleZone *parent, const int64_t fine[3])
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
        add_to_sample(&sample, stencil_flow(parent, coarse), weights);
    }
    return sample;
}

void oracle_prolong(const OracleZone *parent, OracleZone *child)
{
    const Box stepped = child->voxels.box, inside = nest_unprolonged(&child->spec->nest, child->index);
    for (int64_t i = 0; i < box_cells(stepped); i++) {
        int64_t cell[3];
        box_cell_at(stepped, i, cell);
        if (box_contains(inside, cell))
            continue;
        const Sample sample = interpolated(parent, cell);
        *oracle_zone_next(child, cell) = rebuilt(&sample, &parent->lattice, &child->lattice);
    }
}

static Sample averaged(const OracleZone *child, const int64_t coarse[3])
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
        add_to_sample(&sample, flow_of(oracle_zone_now(child, fine)), weights);
    }
    return sample;
}

void oracle_restrict(OracleZone *parent, const OracleZone *child)
{
    const Nest *nest = &child->spec->nest;
    const Box outer = nest_covered(nest, child->index, NEST_OVERLAP), inner = nest_hidden(nest, child->index);
    for (int64_t i = 0; i < box_cells(outer); i++) {
        int64_t cell[3];
        box_cell_at(outer, i, cell);
        if (box_contains(inner, cell))
            continue;
        const Sample sample = averaged(child, cell);
        *oracle_zone_next(parent, cell) = rebuilt(&sample, &child->lattice, &parent->lattice);
    }
}
