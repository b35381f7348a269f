/* Chooses whether MPI sends halos from device or host memory. Everything here is collective. */
#ifndef SQUALL_RUN_HALO_PATH_H
#define SQUALL_RUN_HALO_PATH_H

#include "run/job.h"

/* Sets the job's has_device_halos, after binding_choose(). */
MUST_CHECK Status halo_path_choose(Job *job, Error *error);

/* Opens the rank's device without its kernels. Close it whatever the outcome. */
MUST_CHECK Status halo_path_open_device(const Job *job, Device **device, Error *error);

#endif
