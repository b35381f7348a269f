/* squall-faulty is squall with its calls wrapped by the linker, so that the product needs no hooks.
 * The environment picks the fault, which strikes on rank FAULT_RANK:
 *   FAULT_SWEEP=host|json|device   fail the n-th acquisition of that kind, for every n, and check each run
 *   FAULT_LAUNCH=N                 fail the N-th kernel launch
 *   FAULT_MEMORY=BYTES             refuse device buffers beyond that many bytes in all
 *   FAULT_WRITE=BYTES              lose whatever is written to a NetCDF variable beyond that offset
 *   FAULT_SYNC=1                   fail every fsync()
 *   FAULT_LOOKUP=PATH              fail every lstat() of that path
 *   FAULT_HOLD=lookup|sync|report  no fault, but at the first of these make a file `held`, and wait on it
 *   FAULT_CENSUS=STEPS             no fault, but print what the process holds, at that interval
 *   FAULT_CELL="STEP MOMENT VALUE" put a value in the rank's last cell after that step
 *   FAULT_BIAS=VALUE               add to every ux of the rank whenever the solver pauses */
#ifndef SQUALL_TESTS_FAULTS_H
#define SQUALL_TESTS_FAULTS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { ACQUIRE_HOST, ACQUIRE_JSON, ACQUIRE_DEVICE, ACQUIRE_KINDS } Acquisition;

typedef struct {
    bool is_struck_rank;
    Acquisition kind;
    long countdown; /* the acquisition that brings it to 0 fails */
    bool has_struck;
    long held[ACQUIRE_KINDS];
} Faults;

extern Faults faults;

long faults_count_descriptors(void);
bool faults_refuse(Acquisition kind);
void *faults_json_allocate(size_t bytes);
void faults_json_free(void *memory);

/* The linker's names for a function and its stand-in are reserved ones, so they are given as labels. */
#define WRAP(function)                                                                                       \
    __typeof__(function) real_##function __asm__("__real_" #function);                                       \
    __typeof__(function) wrap_##function __asm__("__wrap_" #function)

#endif
