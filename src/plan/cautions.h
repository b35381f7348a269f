/* Warnings that can be given before a run. Nothing here is collective. */
#ifndef SQUALL_PLAN_CAUTIONS_H
#define SQUALL_PLAN_CAUTIONS_H

#include "plan/forecast.h"

/* The bodies' frontal area as they stand, over the tunnel's cross-section. */
double cautions_blockage(const Subject *subject);

/* A half model, a small tunnel, coarse cells, closed gaps, a compressible wind and a short average. Runs give
 * them too. */
MUST_CHECK Status cautions_of_answer(const Subject *subject, Notes *notes, Error *error);

/* Too little memory, and too much output. */
void cautions_of_cost(const Venue *venue, const Subject *subject, const Forecast *forecast, Notes *notes);

#endif
