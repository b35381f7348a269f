/* checkpoint.nc: registered arrays, byte for byte, and what identifies their run.
 * docs/reference/checkpoint-format.md gives the format. Every function is collective unless it says
 * otherwise. */
#ifndef SQUALL_OUTPUT_CORE_CHECKPOINT_H
#define SQUALL_OUTPUT_CORE_CHECKPOINT_H

#include "io/dataset.h"
#include "io/folder.h"
#include "output/core/run.h"

/* Further arrays and attributes keep the version; any other change raises it. A uniform grid needs only the
 * first. */
enum { CHECKPOINT_UNIFORM_FORMAT = 1, CHECKPOINT_FORMAT = 2 };

/* In the first format, each level of a refined grid was a few boxes with arrays of their own. */
enum { CHECKPOINT_MOST_BOXES = 64 };
typedef struct {
    int level;
    Box cells;
} StoredBox;

/* Starts as {0}. */
typedef struct {
    Dataset file;
    FilePath path;
    int format;
    Case *spec;                             /* resolved, with the nest that the run had */
    StoredBox boxes[CHECKPOINT_MOST_BOXES]; /* only for migration.c */
    int box_count;
    int64_t step, row_steps, average_from;
    double speed_unit;
    int coarse_grid;  /* as in Run, */
    Case *final_spec; /* and then the run's own case, without its nest */
    json_t *about;    /* the above and the rest, as stored */
} Checkpoint;

/* Refuses a resolved case that could not be read back, from a checkpoint or from case.yaml. */
MUST_CHECK Status checkpoint_check_case(const Comm *comm, const Case *spec, Error *error);

/* `fluid` must come from a thorough reduction of a finite flow. The previous checkpoint stays until this one
 * is verified and synced. */
MUST_CHECK Status checkpoint_write(const Run *run, const FlowStats *fluid, const Registry *registry,
                                   Written *written, Error *error);

/* Reads the header and the nest. A file that cannot be used is bad input. Close it whatever the outcome. */
MUST_CHECK Status checkpoint_open(Checkpoint *checkpoint, const Comm *comm, const char *folder,
                                  const char *name, Error *error);
void checkpoint_close(Checkpoint *checkpoint);

/* Reads every array, and compares it with its checksum. */
MUST_CHECK Status checkpoint_verify(Checkpoint *checkpoint, Error *error);

/* For an array that belongs to no level. */
MUST_CHECK Status checkpoint_find(Checkpoint *checkpoint, const char *name, Variable *variable, Error *error);

/* Agrees on any error from reading the dataset. */
MUST_CHECK Status checkpoint_agree(const Checkpoint *checkpoint, Error *error);

/* Whether the array is there, in this shape. It is not collective. */
bool checkpoint_holds(const Checkpoint *checkpoint, const StateArray *array);

/* Gives each rank what it holds of an array. */
MUST_CHECK Status checkpoint_restore(Checkpoint *checkpoint, const StateArray *array, Error *error);

/* Whether the flow's digest matches the stored one. Not collective. */
bool checkpoint_has_fluid(const Checkpoint *checkpoint, const FlowStats *fluid);

#endif
