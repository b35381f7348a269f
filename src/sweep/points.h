/* The state of a sweep, which is the same on every rank. A point is one combination of the varied values. */
#ifndef SQUALL_SWEEP_POINTS_H
#define SQUALL_SWEEP_POINTS_H

#include "io/folder.h"
#include "sweep/sweep.h"
#include "sweep/variation.h"

typedef enum { RUN_WAITING, RUN_FINISHED, RUN_DIVERGED, RUN_STOPPED, RUN_REFUSED, RUN_FAULTY } RunState;

/* Whether --resume has more to do. */
static inline bool sweep_is_interrupted(RunState state)
{
    return state == RUN_WAITING || state == RUN_STOPPED || state == RUN_FAULTY;
}

/* A point's run on one of the grids of grid_uncertainty.h. Those but the first are its extra grids. */
typedef struct {
    bool is_wanted;
    RunState state;
    double updates; /* likely still to come */

    /* Only of an extra grid. */
    double cell, time_step;
    double share; /* of the point's own updates */
    int dimensions;
    int64_t levels, layers, box_level;
    Bounds tunnel;
    int64_t steps; /* these three follow once the point has finished */
    double average_from;
    bool takes_flow;
} PointRun;

/* Plain bytes, so that ranks can merge what each has found. */
typedef struct {
    PointRun runs[STUDY_GRIDS];
    bool is_stored;     /* its folder has a run to go on from, or a finished one */
    bool may_take_flow; /* from a neighbour, as far as its own case goes */
    double reynolds;    /* this and the next two tell whether two flows are alike */
    int walls, shedding;
    double survey_seconds;            /* a guide to its set-up */
    char stored_source[NAME_MAX + 1]; /* the folder that its stored run started from, or "" */
    int neighbour;                    /* the point that it starts from, counted from 1; or 0 */
} SweepPoint;

/* Starts as {0}. */
typedef struct {
    Job *job; /* of all ranks. It has the case's text and their devices, but no case */
    const SweepRequest *request;
    Variation variations[SWEEP_MOST_VARIATIONS];
    SweepPoint *points;
    int point_count;
    FilePath absolute_folder; /* once it is made */
    Text shared;              /* overrides for every new point, each ended by a zero */
    int most_teams;           /* that memory allows */
    int64_t host_bytes;       /* the most that a rank of those teams needs */
    bool studies_grid;        /* as asked, or as it was before --resume */
    bool has_begun;           /* some run, in this process */
    FolderLock lock;
    Error failure; /* of a run that was refused or faulty, on some rank */
} Sweep;

/* Lists the points. It is not collective. Close it whatever the outcome. */
MUST_CHECK Status sweep_open(Sweep *sweep, Job *job, const SweepRequest *request, Error *error);
void sweep_close(Sweep *sweep);

/* Which of a variation's values the point has. The first key changes fastest. */
int sweep_choice(const Sweep *sweep, int point, int variation);
const char *sweep_assignment(const Sweep *sweep, int point, int variation);

/* The result folder of a point's run. The second needs the sweep's own to exist. */
FilePath sweep_folder(const Sweep *sweep, int point, StudyGrid grid);
FilePath sweep_absolute_folder(const Sweep *sweep, int point, StudyGrid grid);

/* Such as "attitude.pitch=2, coarse grid". */
typedef struct {
    char text[512];
} RunName;
RunName sweep_name(const Sweep *sweep, int point, StudyGrid grid);

#endif
