/* Turns a case file into a solver that is ready to step; the commands share these stages. Everything that can
 * fail here is collective. */
#ifndef SQUALL_RUN_JOB_H
#define SQUALL_RUN_JOB_H

#include "output/core/run.h"
#include "plan/machine.h"
#include "run/binding.h"
#include "solver/footprint.h"

typedef struct {
    const Comm *comm;
    const RunConfig *config;
    Messenger *messenger;
    double started; /* the caller's start time, by clock_seconds() */
    Notes notes;
    Text case_text; /* the file's */
    Case *spec;
    Binding binding;
    SplitRequest wishes;
    Partition partition;
    bool lacks_memory; /* which is why planning failed */
    bool has_device_halos;
    Scene *scene;
    Lattice lattice;
    Device *device;
    Solver *solver;
} Job;

/* Close it whatever the outcome of what follows. */
Job job_open(const Comm *comm, const RunConfig *config, Messenger *messenger);

/* Either reads the configured case, on rank 0 alone, or takes a case's text. Both apply the overrides. */
MUST_CHECK Status job_read_case(Job *job, Error *error);
MUST_CHECK Status job_parse_case(Job *job, const char *path, const Text *text, Error *error);

/* The first half of job_read_case(), which fills `case_text`. */
MUST_CHECK Status job_read_text(Job *job, Error *error);

/* After job_read_case(): parses it again, for a run that resumes from a stored case. */
MUST_CHECK Status job_parse_resumed(Job *job, const Case *stored, Error *error);

/* Reads a case's file on rank 0, and gives every rank its text. */
MUST_CHECK Status job_read_shared(const Comm *comm, const char *path, Text *text, Error *error);

/* Planning makes every cheap check and resolves the case; building takes the device and makes the solver. */
MUST_CHECK Status job_plan(Job *job, Error *error);
MUST_CHECK Status job_build(Job *job, Error *error);

/* The parts of planning, short of the check of memory: choosing devices, reading the bodies, and splitting
 * the grid over job_ranks(). The first needs no case. */
MUST_CHECK Status job_bind(Job *job, Error *error);
MUST_CHECK Status job_resolve(Job *job, Error *error);
MUST_CHECK Status job_divide_grid(Job *job, Error *error);

/* The least memory that a rank needs, once the grid is divided. */
Footprint job_footprint(const Job *job, int rank);

/* Until then there is only a guess, which must be far too large to be refused. Afterwards `guess` is NULL. */
typedef struct {
    double cells;
    Footprint each;
} MemoryGuess;

MUST_CHECK Status job_check_memory(Job *job, const MemoryGuess *guess, Error *error);

/* Sets the OpenMP thread count from the binding, as job_bind() does too. */
void job_use_threads(const Job *job);

/* The value of --ranks, or else the communicator's size. */
int job_ranks(const Job *job);

/* Whether --loopback sends some periodic faces through MPI. */
bool job_loops_back(const Job *job);

/* Planning, building and then start.from, for a job that has no result folder, and so no coarse grids. */
MUST_CHECK Status job_prepare(Job *job, Error *error);
void job_close(Job *job);

Run job_as_run(const Job *job, const char *folder);
Problem job_as_problem(const Job *job);

/* When a launcher and MPI do not speak the same protocol, each task starts as a job of its own. */
bool job_is_stray(const Job *job);
#define JOB_STRAY_ADVICE                                                                                     \
    "the launcher started several tasks, but MPI sees one rank in each; try srun --mpi=pmix, or the mpirun " \
    "of the MPI that Squall was built with"

/* STATUS_DIVERGED, with the step and the place, if the reduction found bad cells. */
MUST_CHECK Status job_check_flow(const Job *job, const FlowStats *stats, Error *error);

#endif
