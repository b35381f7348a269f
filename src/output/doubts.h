/* Warnings that can be raised only after a run has finished. */
#ifndef SQUALL_OUTPUT_DOUBTS_H
#define SQUALL_OUTPUT_DOUBTS_H

#include "output/core/observer.h"

/* `top_speed` is the greatest in the averaging window, and `loads` are the last row's. */
void doubts_raise(const Run *run, double top_speed, const BodyLoad *loads, Notes *notes);

/* On rank 0, from a summary that is otherwise whole. */
void doubts_of_summary(const Case *spec, const json_t *summary, Notes *notes);

#endif
