/* The checks of `squall doctor`. Each is collective, and records its own failures, so that the rest go on. */
#ifndef SQUALL_CLI_DOCTOR_H
#define SQUALL_CLI_DOCTOR_H

#include "cli/commands.h"

typedef struct {
    Job *job; /* with its devices chosen, and without a case */
    const Options *options;
    json_t *report; /* what --json prints, or NULL if memory has run out */
    int failures;
    Text problems; /* a line for each failure */
    bool has_asked_devices, gpus_work, host_halos_work, device_halos_work, device_halos_are_faster;
} Doctor;

/* Every rank must give the same status. `finding` says what was seen, whether good or bad. */
void doctor_record(Doctor *doctor, const char *check, Status status, const Error *finding);

void doctor_check_halos(Doctor *doctor);

/* After the halos. Files go into a folder of their own within `folder`, which is removed again. */
void doctor_check_runs(Doctor *doctor, const char *folder);

/* For a solver that is ready to step, or NULL if there is none. */
void doctor_check_files(Doctor *doctor, Job *run, const char *parent);

#endif
