/* A comparison whose caller knows what was varied. Nothing here is collective. */
#ifndef SQUALL_REPORT_COMPARISON_COMPARE_H
#define SQUALL_REPORT_COMPARISON_COMPARE_H

#include "base/messages.h"
#include "stats/grid_uncertainty.h"

enum { COMPARISON_MOST_RUNS = 1000, COMPARISON_MOST_VARIED = 8 };

/* The column that only a grid study's table has. */
#define COMPARISON_GRID_COST "grid_cost"

typedef struct {
    char *folders[STUDY_GRIDS];                 /* NULL for a grid that it lacks */
    const char *values[COMPARISON_MOST_VARIED]; /* of the varied keys, as the user wrote them */
} RunSource;

typedef struct {
    const RunSource *runs;
    int run_count;
    bool is_sweep; /* only then do the rest count; otherwise the swept keys are found from the runs */
    const char *keys[COMPARISON_MOST_VARIED];
    int key_count;
    int planned_count; /* with the runs that have no results yet */
    bool studies_grid;
} ComparisonRequest;

/* As report_compare(). It also tells the main figures to `messenger`, unless that is NULL. */
MUST_CHECK Status compare_runs(const ComparisonRequest *request, const char *out, Messenger *messenger,
                               Error *error);

#endif
