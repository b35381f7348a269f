/* Loads a run's results from its folder, whether or not it has ended. Nothing here is collective. */
#ifndef SQUALL_REPORT_READING_RUN_RECORD_H
#define SQUALL_REPORT_READING_RUN_RECORD_H

#include "case/site.h"
#include "io/folder.h"
#include "io/json.h"
#include "io/surface_file.h"
#include "report/reading/timeline.h"

typedef enum { ENDING_FINISHED, ENDING_STOPPED, ENDING_DIVERGED, ENDING_NONE } Ending;
extern const char *const record_endings[ENDING_NONE + 1];

/* In the order of the columns of RunRecord.forces. */
enum { DRAG, LIFT, SIDE, FORCE_COEFFICIENTS, COEFFICIENTS = FORCE_COEFFICIENTS + 3 };

/* What follows from those. The first three need axles, and not every summary has the last. */
enum {
    FRONT_LIFT = COEFFICIENTS,
    REAR_LIFT,
    FRONT_SHARE,
    DRAG_AREA,
    LIFT_AREA,
    LIFT_OVER_DRAG,
    CENTRE_OF_PRESSURE,
    RECORD_FIGURES
};

typedef struct {
    const char *key, *name, *symbol; /* the symbol is markup */
} Coefficient;
extern const Coefficient record_coefficients[RECORD_FIGURES];

/* The columns of RunRecord.history. */
enum { HISTORY_ENERGY = TIMELINE_FIRST, HISTORY_TOP_SPEED };

/* Starts as {0}. */
typedef struct {
    const char *folder;
    FilePath name; /* the folder's own, however it was reached */
    Text case_text;
    Case *spec;
    Ending ending;
    json_t *summary; /* without an ending, as much of one as the rows so far give */
    double time, average_from;
    Timeline forces;  /* the total; only with a body */
    Timeline history; /* only without a body, or after a divergence */
} RunRecord;

/* A folder that is damaged, or holds no run, is bad input. Free it whatever the outcome. */
MUST_CHECK Status record_read(RunRecord *record, const char *folder, Error *error);
void record_free(RunRecord *record);

/* The mean surface, on its finer triangles if it has any, and the bounds of those in the flow. It has no
 * triangles if the folder has none that are. Free it whatever the outcome. */
MUST_CHECK Status record_read_surface(const RunRecord *record, SurfaceFile *surface, Bounds *wet,
                                      Error *error);

/* Two dimensions have no side force. */
static inline int record_force_count(const RunRecord *record)
{
    return case_obstacle_count(record->spec) == 0 ? 0 : record->spec->dimensions;
}

/* One of the total's statistics, or NaN. Those of a diverged run mean nothing. */
static inline double record_total(const RunRecord *record, int coefficient, const char *statistic)
{
    return record->ending == ENDING_DIVERGED
               ? nan("")
               : JSON_FIGURE_AT(record->summary, "forces", "total", record_coefficients[coefficient].key,
                                statistic);
}

/* By name, each with the `mean` and `error` of the six coefficients; NULL if the summary has none. */
static inline json_t *record_parts(const RunRecord *record, const char *body)
{
    return record->ending == ENDING_DIVERGED ? NULL
                                             : JSON_AT(record->summary, "forces", "bodies", body, "parts");
}

/* The unit of time in a Strouhal number. */
static inline double record_reference_time(const RunRecord *record)
{
    return record->spec->reference.length / case_reference_speed(record->spec);
}

/* The time that the wind takes to pass the body. Not every summary has its length. */
static inline double record_pass(const RunRecord *record)
{
    const double length = JSON_FIGURE_AT(record->summary, "body_length");
    return length > 0 && case_obstacle_count(record->spec) > 0 ? length / case_flow_speed(record->spec)
                                                               : record_reference_time(record);
}

/* Whence the wind blows, in degrees from 0 and under 360. */
static inline double record_direction(const RunRecord *record)
{
    const Case *spec = record->spec;
    return spec->wind.has_direction ? fmod(fmod(spec->wind.direction, 360) + 360, 360) : SITE_WEST;
}

/* As half_model_copies(). */
static inline int record_copies(const RunRecord *record)
{
    return (int)fmin(fmax(JSON_FIGURE_AT(record->summary, "forces", "whole", "copies"), 1), 8);
}

/* From a half model's figure to the whole body's. */
static inline int record_whole_factor(const RunRecord *record, int figure)
{
    return figure == DRAG_AREA || figure == LIFT_AREA ? record_copies(record) : 1;
}

/* Two dimensions have no side force, and one moment. */
static inline bool record_is_out_of_plane(const RunRecord *record, int figure)
{
    return record->spec->dimensions == 2 && figure >= SIDE && figure < COEFFICIENTS - 1;
}

/* Whether a half model's mirror image cancels a figure, or the lift that it rests on. */
bool record_is_mirrored_away(const RunRecord *record, int figure);

/* The warnings that bar a verdict of "Converged". In a summary that does not rank them, any may. */
static inline json_t *record_doubts(const RunRecord *record)
{
    json_t *doubts = JSON_AT(record->summary, "doubts");
    return doubts ? doubts : JSON_AT(record->summary, "warnings");
}

static inline bool record_has_reached_tolerance(const RunRecord *record)
{
    return json_is_true(JSON_AT(record->summary, "tolerance", "reached"));
}

/* Between rows in the window, in seconds; NaN if there are not two. */
double record_row_interval(const Timeline *timeline);

/* Of an entry of the summary's `boxes` or `bounds`. */
Bounds record_bounds_of(const json_t *box);

/* The finest level that has a box round a body. Finer ones are shells, which are meant to follow each design.
 */
int record_box_level(const RunRecord *record);

/* Of two summaries' `boxes`: the tunnels, and the levels from this one up. */
bool record_tunnels_differ(const json_t *first, const json_t *second);
bool record_boxes_differ(const json_t *first, const json_t *second, int level);

#endif
