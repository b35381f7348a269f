/* Whenever the solver pauses, injects wrong numbers into the flow, or prints the resources held. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "faults.h"
#include "solver/solver.h"

WRAP(solver_advance);

static Status change_moment(Solver *solver, int level, Box box, int moment, double value, Error *error)
{
    double(*cells)[MOMENTS];
    TRY(ALLOCATE(cells, box_cells(box), error));
    Status status = solver_read_moments(solver, level, STATE_PRESENT, box, *cells, error);
    for (int64_t i = 0; i < box_cells(box); i++)
        cells[i][moment] += value;
    if (status == STATUS_OK)
        status = solver_write_moments(solver, level, box, *cells, error);
    free(cells);
    return status;
}

static Status print_resources(Error *error)
{
    Text pages = {0};
    const Status status = file_read("/proc/self/statm", 1024, &pages, error);
    if (status == STATUS_OK)
        printf("census blocks %ld device %ld files %ld resident %ld\n",
               faults.held[ACQUIRE_HOST] + faults.held[ACQUIRE_JSON], faults.held[ACQUIRE_DEVICE],
               faults_count_descriptors(),
               strtol(pages.data + strcspn(pages.data, " "), NULL, 10) * sysconf(_SC_PAGESIZE));
    text_free(&pages);
    return status;
}

Status wrap_solver_advance(Solver *solver, int64_t steps, Error *error)
{
    TRY(real_solver_advance(solver, steps, error));
    const char *interval = getenv("FAULT_CENSUS");
    if (interval && solver_step(solver) % strtol(interval, NULL, 10) == 0)
        return print_resources(error);
    const char *faulty_level = getenv("FAULT_LEVEL");
    const int level = faulty_level ? (int)strtol(faulty_level, NULL, 10) : 0;
    const Box box = region_bounds(solver_own_cells(solver, level, false));
    char *cell = getenv("FAULT_CELL"), *bias = getenv("FAULT_BIAS");
    if (faults.is_struck_rank && bias)
        return change_moment(solver, level, box, UX, strtod(bias, NULL), error);
    if (!faults.is_struck_rank || !cell || strtol(cell, &cell, 10) != solver_step(solver))
        return STATUS_OK;
    const int moment = (int)strtol(cell, &cell, 10);
    const int64_t inset = level > 0 ? NEST_BUFFER + 1 : 1;
    const int64_t last[3] = {box.hi[0] - inset, box.hi[1] - inset, box.hi[2] - 1};
    return change_moment(solver, level, box_round(last, 0), moment, strtod(cell, NULL), error);
}
