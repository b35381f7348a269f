/* The surface's cell comes from a series of round numbers. Estimates from the wetted area choose one. A full
 * forecast, which marks the shells, then checks it, and corrects the estimates if they were far out. */
#include "plan/init/sizing.h"

#include <limits.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/memory.h"
#include "grid/bounds.h"
#include "plan/case_warnings.h"
#include "plan/init/init_details.h"
#include "plan/init/init_schedule.h"
#include "plan/resolution.h"
#include "plan/synthetic_case.h"

static const double round_sizes[] = {1,   1.1, 1.25, 1.4, 1.6, 1.8, 2,   2.25, 2.5, 2.8,
                                     3.2, 3.6, 4,    4.5, 5,   5.6, 6.4, 7.2,  8,   9};
static const double usual_budget = 180, most_fullness = 0.7;

/* In cells: the fewest along a body, and enough for a first answer along a slender one and across any. */
static const double fewest_along = 12, enough_along = 500, enough_across = 128;
static const double fewest_across_building = 2, enough_across_building = 32;
static const double fewest_across_street = 2, enough_across_street = 10;

/* Roughly: two states, their tables and mean fields, and a wall cell's lists. */
static const double stored_numbers = 20, other_cell_bytes = 15, wall_cell_bytes = 250;

/* A case that takes this much of the time or the memory could not be a size finer. */
static const double enough_used = 0.7;

enum { MOST_ROUNDS = 5, MOST_SURVEYED = 1 << 22 };

typedef struct {
    const Machine *machine;
    const Inference *inference;
    const char *folder;
    double budget;
    int coarsest, finest; /* indices for cell_of() */
    double least_cell;    /* that a grid can count across the tunnel */
    Calibration calibration;
    LoadCost loading;
    double time_factor, memory_factor; /* of a full forecast over an estimate */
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

static Status make_candidate(const Search *search, const Resolution *resolution, bool has_scene,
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
    SplitRequest wishes = search->machine->wishes;
    wishes.most_surveyed = MOST_SURVEYED;
    return synthetic_case_resolve(candidate, has_scene ? NULL : &measures, search->machine->ranks, wishes,
                                  error);
}

/* Fills in the rest of a sizing that has its resolution. The notes get the case's warnings. */
static Status forecast_in_full(Search *search, Sizing *sizing, Notes *notes, Error *error)
{
    const Machine *machine = search->machine;
    const double start = clock_seconds();
    SyntheticCase candidate = {0};
    Status status = comm_agree(machine->comm,
                               make_candidate(search, &sizing->resolution, true, &candidate, error), error);
    const Problem problem = synthetic_case_as_problem(&candidate);
    if (status == STATUS_OK) {
        status = comm_agree(machine->comm, case_warnings_of_answer(&problem, notes, error), error);
        search->loading.seconds = comm_max(machine->comm, clock_seconds() - start);
    }
    Forecast forecast;
    if (status == STATUS_OK)
        status = forecast_model(machine, &problem, &search->calibration, search->loading, &forecast, error);
    if (status == STATUS_OK)
        *sizing =
            (Sizing){sizing->resolution, nest_cells(&candidate.spec->nest), case_warnings_blockage(&problem),
                     time_model_total(forecast.seconds), forecast.memory};
    synthetic_case_free(&candidate);
    return status;
}

/* Seconds in a step of the surface's level, for its work and for the launches of a grid of that depth. */
static double work_seconds(const Search *search, GridCost cost)
{
    const double *unit = search->calibration.unit;
    const double band_updates = 4; /* for each wall cell's, roughly */
    return (cost.updates * unit[PASS_BULK] +
            cost.wall_updates * (unit[PASS_WALLS] + band_updates * unit[PASS_BAND])) /
           search->machine->ranks;
}

static double launch_seconds(const Search *search, int depth)
{
    return PASS_COUNT * ldexp(2, depth) * search->calibration.launch;
}

static Sizing estimate(const Search *search, const Resolution *resolution, GridCost cost)
{
    const Machine *machine = search->machine;
    const double step = work_seconds(search, cost) + launch_seconds(search, init_grid_depth(resolution));
    const double most_bytes = 0x1p61;
    const double cell_bytes =
        stored_numbers * init_schedule(search->inference, resolution).bits / CHAR_BIT + other_cell_bytes;
    const double bytes =
        fmin((cost.cells * cell_bytes + cost.wall_cells * wall_cell_bytes) / machine->ranks, most_bytes);
    const double largest = fmin(cost.largest_level * cell_bytes / 2 / machine->ranks, most_bytes);
    return (Sizing){
        *resolution,
        .seconds = search->loading.seconds + search->calibration.opening +
                   step * init_steps(search->inference, resolution),
        .memory = {.device = (int64_t)bytes,
                   .host = search->loading.baseline.resident + (machine->device.is_gpu ? 0 : (int64_t)bytes),
                   .largest_buffer = (int64_t)largest}};
}

/* Of the time or of the memory, whichever is more. */
static double share_used(const Search *search, const Sizing *sizing, double time_factor, double memory_factor)
{
    return fmax(sizing->seconds * time_factor / search->budget,
                memory_model_fullness(search->machine, sizing->memory) * memory_factor / most_fullness);
}

static bool seems_affordable(const Search *search, const Sizing *estimated)
{
    return share_used(search, estimated, search->time_factor, search->memory_factor) <= 1;
}

/* Where launches set the pace, as for a section on a GPU, a finer patch costs as much as a finer grid. It
 * then needs time to spare. */
static int most_depth(const Search *search, const Sizing *plain, GridCost cost)
{
    const double room =
        fmin(log2(plain->resolution.cell / search->least_cell), NEST_MAX_LEVELS - plain->resolution.levels);
    int depth = (int)fmin(room, INIT_MAX_DEPTH);
    while (depth > 0 && launch_seconds(search, depth) > work_seconds(search, cost) &&
           ldexp(plain->seconds * search->time_factor, depth) > search->budget)
        depth--;
    return depth;
}

static Sizing estimate_plain(const Search *search, int index)
{
    const Resolution resolution = init_grid_of(search->inference, cell_of(index));
    return estimate(search, &resolution, init_grid_cost(search->inference, &resolution));
}

/* The finest that seems affordable with its details, or else the coarsest without any. An aircraft that
 * cannot afford its tail's cells takes the finest without them. */
static Status find_size(const Search *search, int *index, Sizing *found, Error *error)
{
    int finest_plain = search->coarsest;
    for (*index = search->finest;; ++*index) {
        Resolution resolution = init_grid_of(search->inference, cell_of(*index));
        GridCost cost = init_grid_cost(search->inference, &resolution);
        *found = estimate(search, &resolution, cost);
        if (*index >= search->coarsest)
            break;
        if (!seems_affordable(search, found))
            continue;
        finest_plain = (int)size_min(finest_plain, *index);
        TRY(init_details_choose(search->inference, most_depth(search, found, cost), &resolution, &cost,
                                error));
        *found = estimate(search, &resolution, cost);
        if (seems_affordable(search, found))
            break;
    }
    if (search->inference->is_aircraft && found->resolution.detail_count == 0 && finest_plain < *index) {
        *index = finest_plain;
        *found = estimate_plain(search, *index);
    }
    return STATUS_OK;
}

static Status calibrate(Search *search, Error *error)
{
    const Resolution middling =
        init_grid_of(search->inference, cell_of((search->coarsest + search->finest) / 2));
    SyntheticCase like = {0};
    Status status =
        comm_agree(search->machine->comm, make_candidate(search, &middling, false, &like, error), error);
    if (status == STATUS_OK)
        status = calibration_measure(search->machine, like.spec, HUGE_VAL, &search->calibration, error);
    synthetic_case_free(&like);
    return status;
}

/* A town is judged by its typical building and street, however far it spreads. */
static double enough_cell(const Inference *inference, Vec3 size)
{
    const double building = inference->building_size > 0 ? inference->building_size : HUGE_VAL;
    const double street = inference->street_width > 0 ? inference->street_width : HUGE_VAL;
    if (inference->is_town)
        return fmin(building / enough_across_building, street / enough_across_street);
    const double longest = fmax(fmax(size.v[0], size.v[1]), size.v[2]),
                 shortest = fmin(fmin(size.v[0], size.v[1]), size.v[2]);
    const double middle =
        inference->dimensions == 3 ? size.v[0] + size.v[1] + size.v[2] - longest - shortest : longest;
    const bool is_slender =
        size.v[0] > WAKE_SLENDERNESS * fmin(size.v[1], inference->dimensions == 3 ? size.v[2] : HUGE_VAL);
    return fmin(fmin(middle / enough_across, building / enough_across_building),
                is_slender && inference->kind != KIND_SITE ? size.v[0] / enough_along : HUGE_VAL);
}

static void bound_search(Search *search, bool is_first_answer)
{
    const Inference *inference = search->inference;
    Vec3 size = bounds_size(inference->bounds);
    size.v[2] = inference->dimensions == 3 ? size.v[2] : 0;
    double largest = fmax(fmax(size.v[0], size.v[1]), size.v[2]) / fewest_along;
    if (inference->building_size > 0)
        largest = fmin(largest, inference->building_size / fewest_across_building);
    if (inference->street_width > 0)
        largest = fmin(largest, inference->street_width / fewest_across_street);
    const Vec3 tunnel = bounds_size(init_tunnel(inference));
    search->least_cell =
        2 * fmax(cbrt(tunnel.v[0] * tunnel.v[1] * tunnel.v[2] / (double)GRID_MAX_CELLS) *
                     (inference->dimensions == 3),
                 fmax(fmax(tunnel.v[0], tunnel.v[1]), tunnel.v[2]) / (double)GRID_MAX_LENGTH);
    search->coarsest = index_near(fmax(largest, search->least_cell));
    search->finest = index_near(fmax(is_first_answer ? enough_cell(inference, size) : 0, search->least_cell));
}

static void note_choice(const Search *search, const Sizing *sizing, Notes *notes)
{
    const Inference *inference = search->inference;
    const double cell = sizing->resolution.cell;
    char street[96] = "";
    if (inference->street_width > 0)
        snprintf(street, sizeof street, ", and a street of %.3g m has %.0f", inference->street_width,
                 inference->street_width / cell);
    if (inference->is_town)
        notes_add(notes, NOTE_NOTICE, "a typical building of %.3g m has %.0f cells across it%s",
                  inference->building_size, inference->building_size / cell, street);
    if (inference->is_outdoors && !inference->site.is_model && cell > SITE_HEAD_HEIGHT)
        notes_add(notes, NOTE_WARNING,
                  "cells of %.3g m do not resolve head height, so maps of the wind there are only a first "
                  "look; give a larger --budget",
                  cell);
    if (sizing->seconds > search->budget)
        notes_add(notes, NOTE_WARNING, "even these cells will take about %.0f s, which is over the budget",
                  sizing->seconds);
}

Status sizing_choose(const Machine *machine, const Inference *inference, const char *folder, double budget,
                     Sizing *sizing, Notes *notes, Error *error)
{
    Search search = {
        machine,           inference, folder, budget > 0 ? budget : usual_budget, .time_factor = 1.3,
        .memory_factor = 1};
    search.loading = forecast_load_cost(machine->comm, clock_seconds());
    bound_search(&search, true);
    TRY(calibrate(&search, error));
    bound_search(&search, budget == 0);
    const int given_notes = notes->count;
    for (int round = 0, checked = INT_MAX; round < MOST_ROUNDS; round++) {
        int index;
        Sizing estimated;
        TRY(comm_agree(machine->comm, find_size(&search, &index, &estimated, error), error));
        if (index == checked)
            break;
        checked = index;
        notes->count = given_notes;
        *sizing = estimated;
        const double loading = search.loading.seconds;
        TRY(forecast_in_full(&search, sizing, notes, error));
        search.time_factor = sizing->seconds / (estimated.seconds - loading + search.loading.seconds);
        search.memory_factor =
            memory_model_fullness(machine, sizing->memory) / memory_model_fullness(machine, estimated.memory);
        const double used = share_used(&search, sizing, 1, 1);
        if (used > 1)
            search.finest = (int)size_min(index + 1, search.coarsest);
        else if (used > enough_used || round > 0)
            break;
    }
    note_choice(&search, sizing, notes);
    return STATUS_OK;
}
