/* From SI to lattice units, in which a cell, a step and the fluid's density are all 1. */
#ifndef SQUALL_CASE_LATTICE_H
#define SQUALL_CASE_LATTICE_H

#include "case/case.h"

#define LATTICE_COMPRESSIBLE_MACH 0.3

/* The gentle start lasts while sound crosses the tunnel this many times. */
enum { LATTICE_RAMP_CROSSINGS = 4 };

/* The most steps between looks at the flow, however rare the rows are. */
enum { LATTICE_LOOK_STEPS = 100 };

/* What the case's defaults need to know of its bodies. All zero without any. */
typedef struct {
    double length;          /* m: their extent along x inside the tunnel, before any rotation */
    double frontal_area;    /* m2, or m in two dimensions: inside the tunnel, before any rotation */
    double fastest_surface; /* m/s: the fastest point of any spinning surface inside the tunnel */
    const Bounds *bounds;   /* m: of each body's part inside the tunnel, as placed */
    double blocking_area;   /* the frontal area after every rotation */
} BodyMeasures;

/* Of one level; a case's own is that of its coarsest. */
typedef struct {
    double time_step;  /* s */
    double speed_unit; /* m/s for one cell a step */

    double viscosity;
    double smagorinsky; /* the constant Cs */
    double wind_speed;
    Vec3 acceleration;

    int64_t steps;
    int64_t ramp_steps;   /* the gentle start; 0 for none */
    int64_t row_steps;    /* between CSV rows */
    int64_t sample_steps; /* between samples of mean fields: a whole number of rows */
    int64_t average_from; /* rows after this step are averaged; below `steps` */
} Lattice;

/* Fills in the case's remaining defaults, places its zones and chooses the time step. */
MUST_CHECK Status case_resolve(Case *spec, BodyMeasures bodies, Lattice *lattice, Notes *notes, Error *error);

bool case_has_walls(const Case *spec);

/* What `auto` chooses. */
WallKind case_best_walls(const Case *spec, const Lattice *lattice);

/* The height of half a finest cell in wall units, at the end of a flat plate of the reference length. */
double case_y_plus(const Case *spec, const Lattice *lattice);

/* That of a level which takes `substeps` steps for each of this one's. */
Lattice lattice_refined(const Lattice *lattice, int substeps);

#endif
