#include "output/surface/coverage.h"

static const double unit = 0x1p-30;

/* Pieces whose normals differ by under about 8 degrees cannot take up area along the wall. */
static const double tangential_regularisation = 0.02, normal_regularisation = 2e-4;

void coverage_add(Coverage *coverage, Vec3 normal, double area)
{
    for (int i = 0; i < 3; i++) {
        const int64_t square = llrint(area / unit * (normal.v[i] * normal.v[i]));
        const int64_t product = llrint(area / unit * (normal.v[(i + 1) % 3] * normal.v[(i + 2) % 3]));
#pragma omp atomic
        coverage->squares[i] += square;
#pragma omp atomic
        coverage->products[i] += product;
    }
}

Vec3 coverage_dual(const Coverage *coverage, Vec3 normal)
{
    Vec3 rows[3], dual;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            rows[i].v[j] = unit * (double)(i == j ? coverage->squares[i] : coverage->products[3 - i - j]) +
                           (i == j ? tangential_regularisation : 0) +
                           (normal_regularisation - tangential_regularisation) * normal.v[i] * normal.v[j];
    const double determinant = vec3_dot(rows[0], vec3_cross(rows[1], rows[2]));
    for (int i = 0; i < 3; i++)
        dual.v[i] = vec3_dot(normal, vec3_cross(rows[(i + 1) % 3], rows[(i + 2) % 3])) / determinant;
    return dual;
}
