#include "sweep/survey.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "output/series/probes.h"
#include "plan/case_warnings.h"
#include "run/segment.h"
#include "sweep/envelopes.h"
#include "sweep/extra_grids.h"
#include "sweep/neighbours.h"
#include "sweep/teams.h"

/* A footprint leaves out lists, messages and output. */
static const double memory_margin = 1.5;

typedef struct {
    Sweep *sweep;
    Case *first; /* as parsed */
    Envelopes envelopes;
    Notes notes;       /* of the first point */
    bool is_final;     /* the points have their envelopes */
    bool lacks_memory; /* this rank's team is too small for some point */
} Survey;

static Status name_point(const Sweep *sweep, int point, Status status, Error *error)
{
    if (status != STATUS_OK && sweep->request->variation_count > 0)
        error_prefix(error, "at %s: ", sweep_name(sweep, point, GRID_OWN).text);
    return status;
}

/* Slips in the values are found before any mesh is read. */
static Status parse_point(Survey *survey, int point, Error *error)
{
    const Comm *comm = survey->sweep->job->comm;
    TaskSetup setup = {0};
    Status status =
        comm_agree(comm, task_set_up(survey->sweep, (Task){.point = point}, &setup, error), error);
    Job job = job_open(comm, &setup.config, NULL);
    if (status == STATUS_OK)
        status = job_read_case(&job, error);
    SweepPoint *own = &survey->sweep->points[point];
    own->may_take_flow = status == STATUS_OK && neighbours_suit(job.spec);
    if (own->may_take_flow && setup.config.resume && comm->rank == 0)
        neighbours_recall(survey->sweep, point);
    comm_broadcast(comm, own, sizeof *own);
    if (point == 0) {
        survey->first = job.spec;
        job.spec = NULL;
    }
    job_close(&job);
    task_free_setup(&setup);
    return name_point(survey->sweep, point, status, error);
}

/* As if every rank of the node held as much, whatever its team. */
static bool fits_beside_others(Sweep *sweep, const Job *job)
{
    const Job *whole = sweep->job;
    const RankDevice *own = &whole->binding.own;
    const Footprint need = job_footprint(job, job->comm->rank);
    const double host = memory_margin * (double)size_sum(need.host, own->device.is_gpu ? 0 : need.device);
    int sharers = 0;
    for (int i = 0; i < whole->comm->node_size; i++)
        sharers += device_map_same_device(own, &whole->binding.node_rank_devices[i]);
    sweep->host_bytes = size_max(sweep->host_bytes, (int64_t)host);
    return host * whole->comm->node_size <= (double)memory_available() &&
           (!own->device.is_gpu ||
            memory_margin * (double)need.device * sharers <= (double)own->device.memory);
}

/* It would diverge again, unless its case has changed in more than the start that the sweep chose. */
static bool has_diverged_for_good(const Segment *segment, const Job *job)
{
    if (strcmp(JSON_TEXT_AT(segment->restart.summary, "status"), "diverged") != 0)
        return false;
    Text text = {0}, changes = {0};
    Case *stored = NULL, present = *job->spec;
    Error unused;
    bool is_same = folder_read_case(segment->folder, &text, &stored, &unused) == STATUS_OK;
    if (is_same) {
        present.start.flow = stored->start.flow;
        present.start.from = stored->start.from;
        present.start.coarse_grids = stored->start.coarse_grids;
        resume_list_changed_files(&segment->restart, job, &changes);
        is_same = case_list_changes(stored, &present, &changes, &unused) == STATUS_OK && changes.length == 0;
    }
    case_destroy(stored);
    text_free(&changes);
    text_free(&text);
    return is_same;
}

/* On the team's rank 0. A finished run that lacks its report is left to write it. */
static void describe(const Segment *segment, const Job *job, SweepPoint *point)
{
    const Restart *restart = &segment->restart;
    const double steps = (double)(job->lattice.likely_steps - restart->checkpoint.step);
    point->runs[GRID_OWN] =
        (PointRun){.is_wanted = true,
                   .state = segment->is_finished && !folder_lacks(segment->folder, REPORT_NAME) ? RUN_FINISHED
                            : has_diverged_for_good(segment, job)                               ? RUN_DIVERGED
                                                                                                : RUN_WAITING,
                   .updates = fmax(partition_updates(&job->partition), 1) * fmax(steps, 1)};
    point->is_stored = job->spec->is_resumed;
    point->reynolds = case_reynolds(job->spec);
    point->walls = (int)job->spec->model.walls;
    point->shedding = job->lattice.wake.shedding;
}

static Status check_rest(const Segment *segment, Job *job, Error *error)
{
    const Problem problem = job_as_problem(job);
    const char *from = job->spec->start.from;
    if (from && !job->spec->is_resumed && access(from, R_OK) != 0)
        return FAIL(error, STATUS_BAD_INPUT, "%s: start.from: cannot read %s", job->spec->path, from);
    if (segment->is_finished)
        return STATUS_OK;
    TRY(probes_check(job->spec, job->scene, error));
    return case_warnings_of_answer(&problem, &job->notes, error);
}

static int ignore(void *context, RunEvent event)
{
    (void)context;
    (void)event;
    return 0;
}

static Status examine(Survey *survey, Segment *segment, Job *job, int index, SweepPoint *point, Error *error)
{
    Sweep *sweep = survey->sweep;
    const double start = clock_seconds();
    *point = sweep->points[index];
    const Status status = segment_check(segment, job, (Listener){ignore, NULL}, error);
    const bool has_others = job->comm->size < sweep->job->comm->size;
    survey->lacks_memory = has_others && job->lacks_memory;
    TRY(status);
    survey->lacks_memory = comm_sum(job->comm, !fits_beside_others(sweep, job)) > 0 && has_others;
    TRY(comm_agree(job->comm, check_rest(segment, job, error), error));
    describe(segment, job, point);
    point->may_take_flow &= !case_has_turning_body(job->spec);
    point->survey_seconds = clock_seconds() - start;
    if (index == 0)
        survey->notes = job->notes;
    if (!survey->is_final)
        envelopes_include(&survey->envelopes, job, job->spec->is_resumed);
    return survey->is_final && sweep->studies_grid ? extra_grids_choose(job, point->runs, error) : STATUS_OK;
}

static Status survey_point(Survey *survey, const Comm *team, int index, SweepPoint *point, Error *error)
{
    TaskSetup setup = {0};
    Messenger silent = {0};
    Segment segment = {0};
    Status status =
        comm_agree(team, task_set_up(survey->sweep, (Task){.point = index}, &setup, error), error);
    Job job = job_open(team, &setup.config, &silent);
    if (status == STATUS_OK)
        status = examine(survey, &segment, &job, index, point, error);
    segment_close(&segment);
    job_close(&job);
    task_free_setup(&setup);
    return name_point(survey->sweep, index, status, error);
}

/* Teams take the points in turn. `found` gets what this rank's team found, if the rank is its first. */
static Status survey_share(Survey *survey, SweepPoint *found, Error *error)
{
    const Sweep *sweep = survey->sweep;
    Team team = teams_split(sweep->job->comm, sweep->most_teams);
    Status status = STATUS_OK;
    survey->lacks_memory = false;
    memset(found, 0, (size_t)sweep->point_count * sizeof *found);
    for (int i = team.index; i < sweep->point_count && status == STATUS_OK && !survey->lacks_memory;
         i += team.count)
        status = survey_point(survey, &team.comm, i, &found[i], error);
    if (team.comm.rank > 0)
        memset(found, 0, (size_t)sweep->point_count * sizeof *found);
    comm_close(&team.comm);
    return survey->lacks_memory ? STATUS_OK : status;
}

/* Teams grow until every point fits in the memory of one. */
static Status survey_all(Survey *survey, Error *error)
{
    Sweep *sweep = survey->sweep;
    const Comm *comm = sweep->job->comm;
    SweepPoint *found;
    Status status = comm_agree(comm, ALLOCATE(found, sweep->point_count, error), error);
    while (status == STATUS_OK) {
        status = comm_agree(comm, survey_share(survey, found, error), error);
        if (comm_sum(comm, survey->lacks_memory) == 0)
            break;
        sweep->most_teams /= 2;
    }
    if (status == STATUS_OK) {
        comm_overlay(comm, found, sweep->point_count * (int)sizeof *found);
        memcpy(sweep->points, found, (size_t)sweep->point_count * sizeof *found);
    }
    free(found);
    return status;
}

static Status conduct(Survey *survey, Error *error)
{
    Sweep *sweep = survey->sweep;
    Job *job = sweep->job;
    for (int i = 0; i < sweep->point_count; i++)
        TRY(parse_point(survey, i, error));
    sweep->most_teams = (int)size_min(job->comm->size, sweep->point_count);
    TRY(comm_agree(job->comm, envelopes_create(&survey->envelopes, survey->first, error), error));
    survey->is_final = sweep->point_count == 1;
    TRY(survey_all(survey, error));
    if (survey->is_final)
        return STATUS_OK;
    const int room = CONFIG_MAX_OVERRIDES - job->config->override_count - sweep->request->variation_count - 1;
    envelopes_write_overrides(&survey->envelopes, job->comm, room, &sweep->shared, &job->notes);
    TRY(comm_agree(job->comm, text_check(&sweep->shared, error), error));
    survey->is_final = true;
    return sweep->shared.length > 0 || sweep->studies_grid ? survey_all(survey, error) : STATUS_OK;
}

Status survey_sweep(Sweep *sweep, Error *error)
{
    Survey survey = {.sweep = sweep};
    const Status status = conduct(&survey, error);
    for (const Note *note = survey.notes.items; note < survey.notes.items + survey.notes.count; note++)
        if (notes_is_warning(note->kind))
            notes_add(&sweep->job->notes, note->kind, "%s", note->text);
    envelopes_free(&survey.envelopes);
    case_destroy(survey.first);
    return status;
}
