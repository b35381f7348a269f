/* Warnings that can be given before a run. Nothing here is collective. */
#ifndef SQUALL_PLAN_CASE_WARNINGS_H
#define SQUALL_PLAN_CASE_WARNINGS_H

#include "plan/forecast.h"

/* The bodies' frontal area as they stand, over the tunnel's cross-section. */
double case_warnings_blockage(const Problem *problem);

/* A half model, a small tunnel, coarse cells, closed gaps, a compressible wind and a short average. Runs give
 * them too. */
MUST_CHECK Status case_warnings_of_answer(const Problem *problem, Notes *notes, Error *error);

/* Too little memory, and too much output. */
void case_warnings_of_cost(const Machine *machine, const Problem *problem, const Forecast *forecast,
                           Notes *notes);

#endif
