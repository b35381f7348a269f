/* A CF NetCDF file of the whole grid, which all ranks write together through PnetCDF.
 * Every function is collective. A failure is kept, and the ranks go on making the same calls, until
 * netcdf_close() makes them agree on it. */
#ifndef SQUALL_OUTPUT_NETCDF_H
#define SQUALL_OUTPUT_NETCDF_H

#include "output/units.h"

/* The variables of units.h, and then this one. */
enum { VARIABLE_SOLID = VARIABLE_COUNT, NETCDF_VARIABLES };

typedef struct {
    const Run *run;
    int id;
    int variables[NETCDF_VARIABLES];
    int result; /* the first PnetCDF error */
} Netcdf;

/* Writes everything but the variables on the grid. After a failure there is nothing to close. */
MUST_CHECK Status netcdf_create(Netcdf *file, const Run *run, const char *name, double time, Error *error);
MUST_CHECK Status netcdf_open(Netcdf *file, const Run *run, const char *name, Error *error);
MUST_CHECK Status netcdf_close(Netcdf *file, Error *error);

/* Bytes of one value as it is stored, and as these two take it. */
int netcdf_value_bytes(const Run *run, int variable);

/* The box may be empty, and must hold under 2 GiB. */
void netcdf_put(Netcdf *file, int variable, Box box, void *values);
void netcdf_get(Netcdf *file, int variable, Box box, void *values);

#endif
