/* The undisturbed wind: its profile and the statistics of its gusts. case.h declares the functions that give
 * the mean at a point. Heights are in m above the ground. */
#ifndef SQUALL_CASE_WIND_H
#define SQUALL_CASE_WIND_H

#include "case/case.h"

/* The columns of wind.table, which has zeros where the file gives no gusts. */
enum { WIND_Z, WIND_U, WIND_U_RMS, WIND_V_RMS, WIND_W_RMS, WIND_COLUMNS };

/* Those of v and w over that of u, in the atmosphere's surface layer. */
#define WIND_V_RMS_RATIO 0.75
#define WIND_W_RMS_RATIO 0.5

#define WIND_KARMAN 0.41

/* Whether a parabolic profile is curved along y (1) or z (2): between two walls, or a wall and a mirror. */
bool wind_is_curved(const Grid *grid, int axis);

/* In m/s. A parabolic profile gives its mean. */
double wind_at_height(const Case *spec, double height);

/* The same as cells of this size hold it. Over rough ground the wall model's profile is straight in the
 * lowest two, and a wind that came in otherwise would have to adjust to that. */
double wind_in_cell(const Case *spec, double height, double cell);

/* Of a logarithmic wind, in m/s. */
static inline double wind_friction_speed(const Case *spec)
{
    return WIND_KARMAN * spec->wind.speed / log1p(spec->wind.height / spec->wind.roughness);
}

/* The standard deviations of the three components, in m/s. */
Vec3 wind_gusts_at_height(const Case *spec, double height);

/* A logarithmic wind with gusts is driven by the stress of the air above, which acts on this top share of the
 * tunnel's depth. */
#define WIND_DRIVEN_SHARE 0.4
typedef struct {
    double acceleration; /* m/s2; 0 for any other wind */
    int64_t lowest;      /* of the finest cells that take it, along z */
} WindDrive;
WindDrive wind_drive(const Case *spec);

/* The integral length scale of u along the wind, in m, in a tunnel of this depth. */
double wind_gust_length(const Case *spec, double height, double depth);

/* Warns if the tunnel is too narrow for the case's gusts, and leaves out those that it did not ask for. */
void wind_check_width(Case *spec, Notes *notes);

#endif
