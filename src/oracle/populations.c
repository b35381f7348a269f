#include "oracle/populations.h"

double populations_weight(int link)
{
    double weight = 1;
    for (int axis = 0; axis < 3; axis++)
        weight *= link_step(link, axis) ? 1.0 / 6 : 2.0 / 3;
    return weight;
}

Cumulants populations_to_cumulants(const Populations *cell)
{
    double density = 0, x = 0, y = 0, z = 0, xx = 0, yy = 0, zz = 0, xy = 0, xz = 0, yz = 0;
    for (int link = 0; link < LINK_COUNT; link++) {
        const double cx = link_step(link, 0), cy = link_step(link, 1), cz = link_step(link, 2),
                     f = cell->f[link];
        density += f;
        x += cx * f, y += cy * f, z += cz * f;
        xx += cx * cx * f, yy += cy * cy * f, zz += cz * cz * f;
        xy += cx * cy * f, xz += cx * cz * f, yz += cy * cz * f;
    }
    const double momentum[3] = {x, y, z}, flux[3][3] = {{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}};
    Cumulants cumulants = {.density = density};
    for (int a = 0; a < 3; a++) {
        cumulants.velocity.v[a] = momentum[a] / density;
        for (int b = 0; b < 3; b++)
            cumulants.covariance[a][b] =
                flux[a][b] / density - momentum[a] * momentum[b] / (density * density);
    }
    return cumulants;
}

/* Three central moments about u, `stride` apart, become the populations that move down, stay and move up. */
static void undo_central_moments(double *k, int64_t stride, double u)
{
    const double k0 = k[0], k1 = k[stride], k2 = k[2 * stride];
    k[0] = (k0 * (u * u - u) + k1 * (2 * u - 1) + k2) / 2;
    k[stride] = k0 * (1 - u * u) - 2 * u * k1 - k2;
    k[2 * stride] = (k0 * (u * u + u) + k1 * (2 * u + 1) + k2) / 2;
}

Populations populations_from_cumulants(const Cumulants *cumulants)
{
    const double(*c)[3] = cumulants->covariance;
    const double xx = c[0][0], yy = c[1][1], zz = c[2][2], xy = c[0][1], xz = c[0][2], yz = c[1][2];

    /* Central moments by Isserlis' theorem; those of odd order are zero. */
    Populations cell = {{0}};
#define MOMENT(x, y, z) cell.f[9 * (x) + 3 * (y) + (z)]
    MOMENT(0, 0, 0) = 1;
    MOMENT(2, 0, 0) = xx;
    MOMENT(0, 2, 0) = yy;
    MOMENT(0, 0, 2) = zz;
    MOMENT(1, 1, 0) = xy;
    MOMENT(1, 0, 1) = xz;
    MOMENT(0, 1, 1) = yz;
    MOMENT(2, 2, 0) = xx * yy + 2 * xy * xy;
    MOMENT(2, 0, 2) = xx * zz + 2 * xz * xz;
    MOMENT(0, 2, 2) = yy * zz + 2 * yz * yz;
    MOMENT(2, 1, 1) = xx * yz + 2 * xy * xz;
    MOMENT(1, 2, 1) = yy * xz + 2 * xy * yz;
    MOMENT(1, 1, 2) = zz * xy + 2 * xz * yz;
    MOMENT(2, 2, 2) = xx * yy * zz + 2 * (xx * yz * yz + yy * xz * xz + zz * xy * xy) + 8 * xy * xz * yz;

    for (int i = 0; i < 9; i++)
        undo_central_moments(&MOMENT(0, i / 3, i % 3), 9, cumulants->velocity.v[0]);
    for (int i = 0; i < 9; i++)
        undo_central_moments(&MOMENT(i / 3, 0, i % 3), 3, cumulants->velocity.v[1]);
    for (int i = 0; i < 9; i++)
        undo_central_moments(&MOMENT(i / 3, i % 3, 0), 1, cumulants->velocity.v[2]);
    for (int link = 0; link < LINK_COUNT; link++)
        cell.f[link] *= cumulants->density;
    return cell;
}

void populations_add_density(Populations *cell, double change)
{
    const double density = populations_to_cumulants(cell).density;
    for (int link = 0; link < LINK_COUNT; link++)
        cell->f[link] *= (density + change) / density;
}

/* Solves tau = tau0 + 3 Cs^2 |S| for tau, where the strain |S| is itself found from the stress over tau. */
static double subgrid_relaxation_time(const Cumulants *cumulants, const Lattice *lattice)
{
    const double(*c)[3] = cumulants->covariance;
    const double pressure = (c[0][0] + c[1][1] + c[2][2]) / 3;
    double squares = 0;
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            squares += pow(c[a][b] - (a == b ? pressure : 0), 2);
    const double molecular = 3 * lattice->viscosity + 0.5;
    const double strain_times_tau = 1.5 * sqrt(2 * squares);
    return (molecular + sqrt(molecular * molecular + 12 * pow(lattice->smagorinsky, 2) * strain_times_tau)) /
           2;
}

Cumulants populations_collide(const Populations *arrived, const Lattice *lattice, double eddy_viscosity)
{
    Cumulants cumulants = populations_to_cumulants(arrived);
    const double omega = 1 / fmax(subgrid_relaxation_time(&cumulants, lattice),
                                  0.5 + 3 * (lattice->viscosity + eddy_viscosity)),
                 bulk_omega = 1;
    double(*c)[3] = cumulants.covariance;
    const double xx = c[0][0], yy = c[1][1], zz = c[2][2], trace = xx + yy + zz;

    const double du_dx = -omega / 2 * (2 * xx - yy - zz) - bulk_omega / 2 * (trace - 1);
    const double dv_dy = du_dx + 1.5 * omega * (xx - yy);
    const double dw_dz = du_dx + 1.5 * omega * (xx - zz);
    const double *u = cumulants.velocity.v;
    const double gx = u[0] * u[0] * du_dx, gy = u[1] * u[1] * dv_dy, gz = u[2] * u[2] * dw_dz;

    const double xx_less_yy = (1 - omega) * (xx - yy) - 3 * (1 - omega / 2) * (gx - gy);
    const double xx_less_zz = (1 - omega) * (xx - zz) - 3 * (1 - omega / 2) * (gx - gz);
    const double new_trace =
        bulk_omega + (1 - bulk_omega) * trace - 3 * (1 - bulk_omega / 2) * (gx + gy + gz);
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            c[a][b] *= 1 - omega;
    c[0][0] = (new_trace + xx_less_yy + xx_less_zz) / 3;
    c[1][1] = c[0][0] - xx_less_yy;
    c[2][2] = c[0][0] - xx_less_zz;
    cumulants.velocity = vec3_add(cumulants.velocity, lattice->acceleration);
    return cumulants;
}
