#include "oracle/spalart_allmaras.h"

#include "base/memory.h"
#include "oracle/wall_law.h"
#include "wall_model/wall_model.h"

static const double sigma = 2.0 / 3, cb1 = 0.1355, cb2 = 0.622, cw2 = 0.3;
static const double des_constant = 0.65, des_shield = 14, most_nu_tilde = 4;

static double ambient_of(const OracleLevel *level)
{
    return 3 * level->lattice.viscosity;
}

Status oracle_band_create(OracleLevel *level, Error *error)
{
    if (!wall_model_is_used(level->spec))
        return STATUS_OK;
    TRY(wall_model_find_band(level->spec, level->scene, level->index, &level->voxels, &level->band, error));
    TRY(ALLOCATE(level->turbulence, box_cells(level->padded), error));
    for (int64_t i = 0; i < box_cells(level->padded); i++)
        level->turbulence[i].nu_tilde = ambient_of(level);
    const double slope = wall_model_starting_slope(level->spec, &level->lattice);
    for (RegionCursor at = {0}; slope > 0 && region_next_cell(&level->regions->active, &at);)
        if (wall_band_distance(&level->band, at.cell) > 0)
            oracle_turbulence(level, at.cell)->nu_tilde =
                slope * (double)wall_band_distance(&level->band, at.cell);
    return STATUS_OK;
}

static double nu_tilde_at(const OracleLevel *level, const int64_t cell[3])
{
    int64_t inside[3];
    grid_nearest_cell(level->grid, cell, inside);
    return box_contains(level->padded, inside) ? oracle_turbulence(level, inside)->nu_tilde : 0;
}

static double minmod(double a, double b)
{
    return a * b <= 0 ? 0 : fabs(a) < fabs(b) ? a : b;
}

/* The solver's fit to the sixth root is part of the model. */
static double fw(double r)
{
    const double g = r + cw2 * (pow(r, 6) - r), s = pow(g < 2 ? g / 2 : 2 / g, 6);
    return fmin(g / 2, 1) * (2.00517 - 0.32882 * s + 0.15563 * s * s - 0.04579 * s * s * s);
}

/* So is its tanh. */
static double fd(double rd)
{
    const double x = pow(fmin(des_shield * rd, 2), 3);
    return 1 - tanh(asinh(x + pow(x, 3) / 6 + pow(x, 5) / 120));
}

/* The terms that take a cell's neighbours. */
typedef struct {
    double convection, diffusion, diagonal, speed;
    double vorticity, gradient;
} Differences;

static Differences differences_at(const OracleLevel *level, const int64_t cell[3])
{
    const double own = nu_tilde_at(level, cell), viscosity = level->lattice.viscosity;
    const Vec3 velocity = populations_to_cumulants(oracle_now(level, cell)).velocity;
    Differences found = {0};
    Vec3 curl = {{0}};
    double squares = 0;
    for (int axis = 0; axis < level->spec->dimensions; axis++) {
        double rise[2];
        Vec3 slope = {{0}}, along = {{0}};
        along.v[axis] = 1;
        for (int side = 0; side < 2; side++) {
            int64_t other[3] = {cell[0], cell[1], cell[2]};
            other[axis] += side ? 1 : -1;
            const double excess = nu_tilde_at(level, other) - own;
            const double weight = (viscosity + (1 + cb2) * (own + excess / 2) - cb2 * own) / sigma;
            found.diffusion += weight * excess;
            found.diagonal += weight;
            rise[side] = side ? excess : -excess;
            slope = vec3_add(slope, vec3_scale(populations_to_cumulants(oracle_now(level, other)).velocity,
                                               side ? 0.5 : -0.5));
        }
        found.convection +=
            velocity.v[axis] * minmod(2 * rise[velocity.v[axis] < 0], (rise[0] + rise[1]) / 2);
        found.speed += fabs(velocity.v[axis]);
        curl = vec3_add(curl, vec3_cross(along, slope));
        squares += vec3_dot(slope, slope);
    }
    found.vorticity = sqrt(vec3_dot(curl, curl) + 1e-30);
    found.gradient = sqrt(squares + 1e-30);
    return found;
}

static void transport_cell(const OracleLevel *level, const int64_t cell[3], double distance, int interval)
{
    OracleTurbulence *state = oracle_turbulence(level, cell);
    const Differences terms = differences_at(level, cell);
    const double own = state->nu_tilde, viscosity = level->lattice.viscosity, chi = own / viscosity;
    const double stretch = fmax(matching_height / distance, 1), vorticity = stretch * terms.vorticity;
    const double detached =
        level->spec->dimensions == 3
            ? fd((own * oracle_fv1(chi) + viscosity) / (pow(karman * distance, 2) * stretch * terms.gradient))
            : 0;
    const double length = distance - detached * fmax(distance - des_constant, 0);

    const double fv2 = 1 - chi / (1 + chi * oracle_fv1(chi)),
                 cw1 = cb1 / (karman * karman) + (1 + cb2) / sigma;
    const double rate = fmax(vorticity + own * fv2 / pow(karman * length, 2), 0.3 * vorticity);
    const double decay = cw1 * fw(fmin(own / (rate * pow(karman * length, 2)), 2)) * own / (length * length);
    const double step = fmin(interval, 0.5 / terms.speed);
    const double residual = (cb1 * rate - decay) * own + terms.diffusion - terms.convection;
    state->transported =
        fmin(fmax(own + step * residual / (1 + step * (terms.diagonal + decay)), 0), most_nu_tilde);
    const double mixing = stretch * state->transported;
    state->eddy_viscosity = mixing * oracle_fv1(mixing / viscosity);
}

void oracle_band_transport(OracleLevel *level)
{
    const int interval = (int)size_min(nest_substeps(&level->spec->nest, level->index), 4);
    if (level->band.count == 0 || (level->step - 1) % interval != 0)
        return;
    for (RegionCursor at = {0}; region_next_cell(&level->regions->active, &at);)
        if (wall_band_distance(&level->band, at.cell) > 0)
            transport_cell(level, at.cell, (double)wall_band_distance(&level->band, at.cell), interval);
    for (RegionCursor at = {0}; region_next_cell(&level->regions->active, &at);)
        if (wall_band_distance(&level->band, at.cell) > 0)
            oracle_turbulence(level, at.cell)->nu_tilde = oracle_turbulence(level, at.cell)->transported;
}

static double fitted(const OracleLevel *source, const TransferStencil *stencil)
{
    double excess = 0;
    for (const TransferTerm *term = stencil->terms; term < stencil->terms + stencil->count; term++)
        excess += term->weight * (nu_tilde_at(source, term->cell) - ambient_of(source));
    return fmax(ambient_of(source) + excess, 0);
}

static double interpolated(const OracleLevel *parent, const int64_t fine[3])
{
    const int64_t coarse[3] = {fine[0] / 2, fine[1] / 2, fine[2] / 2};
    const double middle = nu_tilde_at(parent, coarse);
    double value = middle;
    for (int axis = 0; axis < parent->spec->dimensions; axis++) {
        int64_t below[3] = {coarse[0], coarse[1], coarse[2]}, above[3] = {coarse[0], coarse[1], coarse[2]};
        below[axis]--;
        above[axis]++;
        value += (fine[axis] % 2 ? 0.25 : -0.25) *
                 minmod(middle - nu_tilde_at(parent, below), nu_tilde_at(parent, above) - middle);
    }
    return value;
}

static double averaged(const OracleLevel *child, const int64_t coarse[3])
{
    Box children = oracle_children(child, coarse);
    const Region cells = region_view(&children);
    double sum = 0;
    for (RegionCursor at = {0}; region_next_cell(&cells, &at);)
        sum += nu_tilde_at(child, at.cell);
    return sum / (double)box_cells(children);
}

void oracle_band_prolong(const OracleLevel *parent, OracleLevel *child, const int64_t cell[3],
                         const TransferStencil *stencil)
{
    if (child->turbulence)
        oracle_turbulence(child, cell)->nu_tilde =
            2 * (stencil ? fitted(parent, stencil) : interpolated(parent, cell));
}

void oracle_band_restrict(OracleLevel *parent, const OracleLevel *child, const int64_t cell[3],
                          const TransferStencil *stencil)
{
    if (parent->turbulence)
        oracle_turbulence(parent, cell)->nu_tilde =
            (stencil ? fitted(child, stencil) : averaged(child, cell)) / 2;
}
