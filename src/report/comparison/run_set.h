/* The runs of a comparison, and the keys in which they differ. */
#ifndef SQUALL_REPORT_COMPARISON_RUN_SET_H
#define SQUALL_REPORT_COMPARISON_RUN_SET_H

#include "report/comparison/compare.h"
#include "report/reading/quantities.h"
#include "report/reading/settings.h"
#include "report/verdict.h"

enum { RUN_SET_MOST_KEYS = 64 };

/* Angles are in degrees, and slopes are for one. */
typedef struct {
    bool is_known;
    double from, to; /* the straight part, which the next five are of */
    double lift_slope, lift_slope_error, zero_lift_angle;
    double moment_slope, static_margin;
    bool is_doubted; /* some run has doubts */
    double trim_lift, trim_lift_over_drag;
    double trim_angle; /* where the moment is 0 */
} PolarFit;

/* What is unknown is NaN. */
typedef struct {
    const RunSource *source;
    const char *folder;
    json_t *changes; /* the settings that are not the first run's; null for one that it lacks */
    json_t *warnings, *boxes;
    json_t *shares; /* the means of each body and rotor, by their columns' names */
    int doubts, dimensions;
    int box_level; /* as record_box_level() */
    Ending ending;
    Behaviour behaviour;
    double means[QUANTITIES], errors[QUANTITIES];
    bool is_half, is_site;
    Vec3 lift;
    double alpha; /* the angle of attack, in a polar */
    PolarFit polar;
    GridResult on_grids[QUANTITIES][STUDY_GRIDS];
    double grid_cost; /* the updates of the other grids, over its own */
    double cells, steps, seconds, mlups;
    double speedup, efficiency;               /* over the run of its family with the fewest ranks */
    Extrapolation extrapolations[QUANTITIES]; /* from this grid and the next two coarser */
    int classes[RUN_SET_MOST_KEYS];           /* for each key, the same in runs that have the same value */
} ComparedRun;

typedef struct {
    const char *name;
    SettingRule rule;
    bool is_swept;   /* or else it follows from those that are */
    bool is_numeric; /* in every run that has it */
} ComparedKey;

/* Starts as {0}. */
typedef struct {
    const ComparisonRequest *request;
    ComparedRun *runs; /* by the values of the swept keys; the first key changes fastest */
    int run_count;
    ComparedRun **family_buffer;
    json_t *first_settings, *differing;
    json_t *share_names;                 /* as the keys of an object */
    json_t *designs;                     /* for each body and mesh, the first folder to have it */
    ComparedKey keys[RUN_SET_MOST_KEYS]; /* those that differ, by precedence */
    int key_count;
    int polar_key;      /* or -1 */
    double polar_sense; /* 1 if the angle of attack rises with it in the first run, and otherwise -1 */
    bool has_quantity[QUANTITIES];
} RunSet;

/* Free it whatever the outcome. */
MUST_CHECK Status run_set_read(RunSet *set, const ComparisonRequest *request, Error *error);
void run_set_free(RunSet *set);

/* Its index, or -1 if it is the same in all runs. */
int run_set_find_key(const RunSet *set, const char *name);

/* The first swept key that alone determines this one, or -1. */
int run_set_leader(const RunSet *set, int key);

/* Neither a number nor a text if the run has no such setting. */
const json_t *run_set_setting(const RunSet *set, const ComparedRun *run, const char *name);
const json_t *run_set_value(const RunSet *set, const ComparedRun *run, int key);
double run_set_number(const RunSet *set, const ComparedRun *run, int key);

static inline GridEstimate run_set_estimate(const ComparedRun *run, int quantity)
{
    return grid_uncertainty_of(run->on_grids[quantity]);
}

/* Runs that make one curve: they agree in a set of the swept keys. */
typedef struct {
    uint64_t shared_keys;
    int along; /* the key by which they rise */
    ComparedRun **runs;
    int count;
    int index, next; /* of the family; and the run from which to look for the next */
} Family;

/* The swept keys but one. Those of the machine count only if `with_machine`. */
uint64_t run_set_other_keys(const RunSet *set, int key, bool with_machine);

/* For `for (Family family = run_set_families(...); run_set_next_family(set, &family);)`. Runs without a
 * number for `along` are left out. Loops share the set's room for the list, so they must not nest. */
Family run_set_families(const RunSet *set, uint64_t shared_keys, int along);
bool run_set_next_family(const RunSet *set, Family *family);

/* Whether some family has two values of the key. */
bool run_set_makes_curves(const RunSet *set, int key);

#endif
