/* Tests and times the paths that halos can take, with plain messages from one rank's device to another's.
 * Everything here is collective. */
#ifndef SQUALL_SOLVER_BLOCK_HALO_TRIAL_H
#define SQUALL_SOLVER_BLOCK_HALO_TRIAL_H

#include "comm/ring.h"
#include "device/device.h"

/* Fails with the reason unless MPI really carries CUDA buffers between these ranks, whatever it claims. An
 * MPI that takes them for host memory does not crash here. */
MUST_CHECK Status halo_trial_device(const Comm *comm, Device *device, Error *error);

/* The mean time for every rank to send and receive a message at once, on the slowest rank. Through the host,
 * it includes both copies. */
MUST_CHECK Status halo_trial_time(const Comm *comm, const Ring *ring, Device *device, bool mpi_reads_device,
                                  int bytes, double *seconds, Error *error);

#endif
