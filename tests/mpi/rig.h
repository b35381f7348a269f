/* Shared set-up for the tests of the solver's internals. Each program runs under any number of ranks, and
 * takes the backend's name as its argument. A failed assertion aborts, because the other ranks would wait for
 * ever. */
#ifndef SQUALL_TESTS_RIG_H
#define SQUALL_TESTS_RIG_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "run/job.h"
#include "solver/block/block.h"

#define ASSERT_OK(call)                                                                                      \
    do {                                                                                                     \
        Error reason = {""}, *error = &reason;                                                               \
        if ((call) != STATUS_OK)                                                                             \
            rig_fail(#call, &reason);                                                                        \
    } while (0)

_Noreturn void rig_fail(const char *call, const Error *error);

/* The tests' state is the RunConfig. */
int rig_main(int argc, char **argv, const struct CMUnitTest *tests, size_t count);

/* The first `ranks` of the world; false on the others. */
bool rig_first_ranks(int ranks, Comm *comm);

/* A job with the case parsed, and one that is also ready to step. */
Job rig_parse(const Comm *comm, const RunConfig *config, const char *yaml);
void rig_prepare(Job *job, const Comm *comm, const RunConfig *config, const char *yaml);

/* What block_create() needs, for a level of a job whose grid is divided. */
Block rig_block(const Job *job, Device *device, int level);

/* An inlet, an outlet, a floor, a symmetry plane, a spinning ball and a block that pierces three faces. */
extern const char rig_tunnel[];

/* Shells on two levels round a disc, in a plane. The outer one reaches across a periodic face. */
extern const char rig_ringed[];

#endif
