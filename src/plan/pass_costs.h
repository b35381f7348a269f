/* What each pass costs on one level of one rank, in work and in memory. Nothing here is collective. */
#ifndef SQUALL_PLAN_PASS_COSTS_H
#define SQUALL_PLAN_PASS_COSTS_H

#include "plan/cell_counts.h"
#include "solver/passes.h"

/* In one coarsest step, in units whose time calibration.h measures. */
typedef struct {
    double units[PASS_COUNT], launches[PASS_COUNT];
    double cells; /* that a reduction reads */
    int levels;
} Work;

Work pass_costs_work(const LevelCounts *counts, int substeps);

/* In bytes. */
typedef struct {
    double device, host;
    double passing; /* on the host, while lists are made */
    double largest_buffer;
} Memory;

static inline Memory memory_with(Memory a, Memory b)
{
    return (Memory){a.device + b.device, a.host + b.host, fmax(a.passing, b.passing),
                    fmax(a.largest_buffer, b.largest_buffer)};
}

Memory pass_costs_memory(const Case *spec, const LevelCounts *counts);

#endif
