/* A step's kinds of work, timed apart. */
#ifndef SQUALL_SOLVER_CHORES_H
#define SQUALL_SOLVER_CHORES_H

struct Hierarchy;

typedef enum { CHORE_BULK, CHORE_LAYER, CHORE_WALLS, CHORE_FACES, CHORE_RELAYS, CHORE_COUNT } Chore;

/* Adds the seconds of each in one coarsest step, waiting for the device after every launch. It is for a
 * single rank, and spoils the flow. Any fault is left with the device. */
void chores_time(struct Hierarchy *hierarchy, double seconds[CHORE_COUNT]);

#endif
