/* Cell sizes come from a series of round numbers. Quick forecasts, which leave out the walls, choose one; a
 * full forecast, which reads the meshes, then shows how much the walls add. */
#include "plan/sizing.h"

#include <limits.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/memory.h"
#include "grid/bounds.h"
#include "plan/case_warnings.h"
#include "plan/resolution.h"
#include "plan/synthetic_case.h"

static const double round_sizes[] = {1,   1.1, 1.25, 1.4, 1.6, 1.8, 2,   2.25, 2.5, 2.8,
                                     3.2, 3.6, 4,    4.5, 5,   5.6, 6.4, 7.2,  8,   9};
static const double usual_budget = 180, most_fullness = 0.7;

/* In cells: the fewest along a body, and enough for a first answer along a slender one and across any. */
static const double fewest_along = 12, enough_along = 500, enough_across = 128;
static const double fewest_across_building = 2, enough_across_building = 32;

enum { FEWEST_COARSEST_CELLS = 12, LEVELS_TRIED = 3, MOST_ROUNDS = 4 };

typedef struct {
    const Machine *machine;
    const Inference *inference;
    const char *folder;
    double budget;
    int coarsest, finest; /* indices for cell_of() */
    Calibration calibration;
    LoadCost loading;
    double time_factor, memory_factor; /* of a full forecast over a quick one */
} Search;

static double cell_of(int index)
{
    const int decade = (int)floor((double)index / COUNT_OF(round_sizes));
    return round_sizes[index - decade * COUNT_OF(round_sizes)] * pow(10, decade);
}

static int index_near(double cell)
{
    return (int)lround(COUNT_OF(round_sizes) * log10(cell));
}

static Status make_candidate(const Search *search, Resolution resolution, bool has_scene,
                             SyntheticCase *candidate, Error *error)
{
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s/new case", search->folder ? search->folder : ".");
    Text yaml = {0};
    Status status = init_write(search->inference, resolution, search->folder, &yaml, error);
    if (status == STATUS_OK)
        status = synthetic_case_parse(candidate, path, &yaml, error);
    text_free(&yaml);
    TRY(status);

    /* Without a scene, the bodies count as one. */
    Bounds bounds[CASE_MAX_BODIES];
    for (int i = 0; i < candidate->spec->body_count; i++)
        bounds[i] = search->inference->bounds;
    const BodyMeasures measures = {bounds_size(search->inference->bounds).v[0],
                                   search->inference->frontal_area, .bounds = bounds};
    return synthetic_case_resolve(candidate, has_scene ? NULL : &measures, search->machine->ranks,
                                  search->machine->wishes, error);
}

/* A full forecast if `notes` is given, which then gets the case's warnings; otherwise a quick one. */
static Status assess(Search *search, Resolution resolution, Notes *notes, Sizing *sizing, Error *error)
{
    const Machine *machine = search->machine;
    const double start = clock_seconds();
    SyntheticCase candidate = {0};
    Status status =
        comm_agree(machine->comm, make_candidate(search, resolution, notes, &candidate, error), error);
    const Problem problem = synthetic_case_as_problem(&candidate);
    if (status == STATUS_OK && notes) {
        status = comm_agree(machine->comm, case_warnings_of_answer(&problem, notes, error), error);
        search->loading.seconds = comm_max(machine->comm, clock_seconds() - start);
    }
    Forecast forecast;
    if (status == STATUS_OK)
        status = forecast_model(machine, &problem, &search->calibration, search->loading, &forecast, error);
    if (status == STATUS_OK)
        *sizing = (Sizing){resolution, nest_cells(&candidate.spec->nest),
                           notes ? case_warnings_blockage(&problem) : 0, time_model_total(forecast.seconds),
                           forecast.memory};
    synthetic_case_free(&candidate);
    return status;
}

static int most_levels(const Inference *inference, double cell)
{
    const Vec3 size = bounds_size(init_tunnel(inference));
    const double cells = fmin(size.v[1], inference->dimensions == 3 ? size.v[2] : HUGE_VAL) / cell;
    return (int)fmin(fmax(1 + floor(log2(cells / FEWEST_COARSEST_CELLS)), 1), NEST_MAX_LEVELS);
}

/* A further level must save a few percent. */
static Status assess_size(Search *search, int index, Sizing *best, Error *error)
{
    const int most = most_levels(search->inference, cell_of(index));
    const int least = (int)size_max(most - LEVELS_TRIED + 1, 1);
    TRY(assess(search, (Resolution){cell_of(index), least}, NULL, best, error));
    for (int levels = least + 1; levels <= most; levels++) {
        Sizing sizing;
        TRY(assess(search, (Resolution){cell_of(index), levels}, NULL, &sizing, error));
        *best = sizing.seconds < 0.97 * best->seconds ? sizing : *best;
    }
    return STATUS_OK;
}

static bool is_affordable(const Search *search, const Sizing *sizing, double time_factor,
                          double memory_factor)
{
    const double fullness = memory_model_fullness(search->machine, sizing->memory);
    return sizing->seconds * time_factor <= search->budget && fullness * memory_factor <= most_fullness;
}

/* The finest that seems affordable, or else the coarsest. */
static Status find_size(Search *search, int *index, Sizing *quick, Error *error)
{
    TRY(assess_size(search, search->coarsest, quick, error));
    for (*index = search->coarsest; *index > search->finest; --*index) {
        Sizing finer;
        TRY(assess_size(search, *index - 1, &finer, error));
        if (!is_affordable(search, &finer, search->time_factor, search->memory_factor))
            break;
        *quick = finer;
    }
    return STATUS_OK;
}

static Status calibrate(Search *search, Error *error)
{
    const double cell = cell_of((search->coarsest + search->finest) / 2);
    SyntheticCase like = {0};
    Status status =
        make_candidate(search, (Resolution){cell, most_levels(search->inference, cell)}, false, &like, error);
    status = comm_agree(search->machine->comm, status, error);
    if (status == STATUS_OK)
        status = calibration_measure(search->machine, like.spec, HUGE_VAL, &search->calibration, error);
    synthetic_case_free(&like);
    return status;
}

static void bound_search(Search *search, bool is_first_answer)
{
    const Inference *inference = search->inference;
    Vec3 size = bounds_size(inference->bounds);
    size.v[2] = inference->dimensions == 3 ? size.v[2] : 0;
    const double longest = fmax(fmax(size.v[0], size.v[1]), size.v[2]),
                 shortest = fmin(fmin(size.v[0], size.v[1]), size.v[2]);
    const double middle =
        inference->dimensions == 3 ? size.v[0] + size.v[1] + size.v[2] - longest - shortest : longest;
    const bool is_slender =
        size.v[0] >
        RESOLUTION_SLENDERNESS * fmin(size.v[1], inference->dimensions == 3 ? size.v[2] : HUGE_VAL);
    const double building = inference->building_size > 0 ? inference->building_size : HUGE_VAL;
    const double enough =
        fmin(fmin(middle / enough_across, building / enough_across_building),
             is_slender && inference->kind != KIND_SITE ? size.v[0] / enough_along : HUGE_VAL);
    const Vec3 tunnel = bounds_size(init_tunnel(inference));
    const double possible =
        2 * fmax(cbrt(tunnel.v[0] * tunnel.v[1] * tunnel.v[2] / (double)GRID_MAX_CELLS) *
                     (inference->dimensions == 3),
                 fmax(fmax(tunnel.v[0], tunnel.v[1]), tunnel.v[2]) / (double)GRID_MAX_LENGTH);
    search->coarsest =
        index_near(fmax(fmin(longest / fewest_along, building / fewest_across_building), possible));
    search->finest = index_near(is_first_answer ? fmax(enough, possible) : possible);
}

Status sizing_choose(const Machine *machine, const Inference *inference, const char *folder, double budget,
                     Sizing *sizing, Notes *notes, Error *error)
{
    Search search = {
        machine,           inference, folder, budget > 0 ? budget : usual_budget, .time_factor = 1.5,
        .memory_factor = 1};
    search.loading = forecast_load_cost(machine->comm, clock_seconds());
    bound_search(&search, true);
    TRY(calibrate(&search, error));
    bound_search(&search, budget == 0);
    const int given_notes = notes->count;
    for (int round = 0, assessed = INT_MAX; round < MOST_ROUNDS; round++) {
        int index;
        Sizing quick;
        TRY(find_size(&search, &index, &quick, error));
        if (index == assessed)
            break;
        notes->count = given_notes;
        TRY(assess(&search, quick.resolution, notes, sizing, error));
        assessed = index;
        search.time_factor = sizing->seconds / quick.seconds;
        search.memory_factor = (double)memory_model_bytes(machine, sizing->memory) /
                               (double)memory_model_bytes(machine, quick.memory);
        if (!is_affordable(&search, sizing, 1, 1))
            search.finest = (int)size_min(index + 1, search.coarsest);
        else if (round > 0)
            break;
    }
    if (sizing->seconds > search.budget)
        notes_add(notes, NOTE_WARNING, "even these cells will take about %.0f s, which is over the budget",
                  sizing->seconds);
    return STATUS_OK;
}
