/* The program, short of starting and ending MPI. Every function is collective. */
#ifndef SQUALL_CLI_COMMANDS_H
#define SQUALL_CLI_COMMANDS_H

#include "cli/job.h"

/* Does what the command line says. On failure, rank 0 prints the one message. */
MUST_CHECK Status commands_execute(const Comm *comm, int argc, char **argv);

/* Each is given a job with nothing in it yet, which the caller closes. */
MUST_CHECK Status command_run(Job *job, Error *error);
MUST_CHECK Status command_verify(Job *job, Error *error);
MUST_CHECK Status command_bench(Job *job, Error *error);
MUST_CHECK Status command_devices(Job *job, Error *error);
MUST_CHECK Status command_mesh(Job *job, Error *error);

#endif
