/* A site's buildings as its maps show them: their outlines at head height, and their names. */
#ifndef SQUALL_REPORT_SITE_PLAN_H
#define SQUALL_REPORT_SITE_PLAN_H

#include "report/reading/slice.h"

#define SITE_PLAN_KEY                                                                                        \
    "Solid cells, and places beyond the tunnel, are grey; black lines are the meshes’ own walls."
#define SITE_PLAN_LEVELS "A sharp step in open ground is an error, where the cells change size."

enum { SITE_MOST_BUILDINGS = 12 };

typedef struct {
    const char *name;
    const json_t *loads;
    double moment;
} LoadedBuilding;

/* The most loaded first. The last place is spare. */
typedef struct {
    LoadedBuilding items[SITE_MOST_BUILDINGS + 1];
    int total;
} Buildings;

Buildings site_rank_buildings(const RunRecord *record);

/* Starts as {0}. */
typedef struct {
    Text drawing;    /* SVG, for a picture of the map */
    Bounds outlined; /* of the outlines; empty without any */
} SitePlan;

/* `map` lies `above_ground` metres over the ground. The surface may have no triangles. `alone` has one rank.
 * Free the drawing whatever the outcome. */
MUST_CHECK Status site_plan_make(SitePlan *plan, const Comm *alone, const RunRecord *record,
                                 const SurfaceFile *surface, const Slice *map, double above_ground,
                                 Error *error);
void site_plan_draw(const SitePlan *plan, Text *html);

#endif
