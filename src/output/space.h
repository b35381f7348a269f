/* What a run's output will take of the disk. */
#ifndef SQUALL_OUTPUT_SPACE_H
#define SQUALL_OUTPUT_SPACE_H

#include "output/surface_layout.h"

/* Estimates, in bytes, for the end of the run. */
typedef struct {
    double rows, surface;
    double fields, last_fields;   /* all, and those of them that are written only at the end */
    double state;                 /* that a checkpoint holds, or would */
    double checkpoint;            /* 0 if there are none */
    SurfaceLayout surface_layout; /* kept, since it takes two passes over the triangles */
} Space;

/* Of a resolved case. The scene may be NULL. */
Space space_foreseen(const Case *spec, const Lattice *lattice, const Scene *scene);

/* What is left at the end, and the most at any time. */
double space_kept(Space space);
double space_peak(Space space);

/* Warns if the folder's file system has too little free. The folder need not be there yet. */
void space_check(const char *folder, const Case *spec, Space space, Notes *notes);

/* Holds room for summary.json, if there is any, until it is released. It makes no file that has a name. */
int space_reserve_summary(const char *folder, const Case *spec);
void space_release(int reservation);

#endif
