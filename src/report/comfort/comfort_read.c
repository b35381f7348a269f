/* Reads the runs, and checks that they make one study. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "report/comfort/comfort.h"

static Status read_run(const Comm *alone, const char *folder, DirectionRun *run, Error *error)
{
    TRY(record_read(&run->record, folder, error));
    if (run->record.ending == ENDING_DIVERGED)
        return FAIL(error, STATUS_BAD_INPUT, "%s: the run diverged, so it has no wind to rate", folder);
    TRY(slice_read_head_height(&run->wind, alone, &run->record, COMFORT_MOST_POINTS, error));
    if (!run->wind.entry)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: it has no mean speed and speed_rms at head height; run it past run.average_from, "
                    "with `pedestrians: {above_ground: 1.5, mean: true}` in output.fields",
                    folder);
    run->direction = record_direction(&run->record);
    run->speed = run->record.spec->wind.speed;
    if (!(run->speed > 0))
        return FAIL(error, STATUS_BAD_INPUT, "%s: its air is still, so a rose cannot scale it", folder);
    return verdict_evaluate(&run->record, &run->verdict, error);
}

static int compare_directions(const void *first, const void *second)
{
    const DirectionRun *a = first, *b = second;
    return (a->direction > b->direction) - (a->direction < b->direction);
}

static Status check_pair(const DirectionRun *a, const DirectionRun *b, Notes *notes, Error *error)
{
    const char *first = a->record.folder, *second = b->record.folder;
    const json_t *meshes[2] = {JSON_AT(a->record.summary, "meshes"), JSON_AT(b->record.summary, "meshes")};
    if (a->direction == b->direction)
        return FAIL(error, STATUS_BAD_INPUT, "%s and %s both have wind.direction %g; give one run for each",
                    first, second, a->direction);
    if (a->wind.entry->above_ground != b->wind.entry->above_ground)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s has its wind %g m above the ground, and %s %g m; the runs need the same above_ground",
                    first, a->wind.entry->above_ground, second, b->wind.entry->above_ground);
    if (a->record.spec->wind.height != b->record.spec->wind.height)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s has a wind.profile.height of %g m, and %s of %g m; both need the height of the "
                    "rose's speeds",
                    first, a->record.spec->wind.height, second, b->record.spec->wind.height);
    if (meshes[0] && meshes[1] && !json_equal(meshes[0], meshes[1]))
        notes_add(notes, NOTE_WARNING, "%s and %s have different meshes, so they may not be of one design",
                  first, second);
    return STATUS_OK;
}

/* The points of the finest map that lie within all the others. */
static Status find_common_grid(Comfort *comfort, Error *error)
{
    const Slice *finest = &comfort->runs[0].wind;
    for (int i = 1; i < comfort->run_count; i++)
        if (slice_spacing(&comfort->runs[i].wind, 0) < 0.999 * slice_spacing(finest, 0))
            finest = &comfort->runs[i].wind;
    comfort->grid = *finest;
    memset(comfort->grid.values, 0, sizeof comfort->grid.values);
    for (const DirectionRun *run = comfort->runs; run < comfort->runs + comfort->run_count; run++)
        if (!slice_crop(&comfort->grid, &run->wind))
            return FAIL(error, STATUS_BAD_INPUT,
                        "%s: its map does not overlap the other runs'; give runs of one site",
                        run->record.folder);
    return STATUS_OK;
}

static Status read_plan(Comfort *comfort, Error *error)
{
    const RunRecord *record = &comfort->runs[0].record;
    SurfaceFile surface = {0};
    Bounds wet;
    Status status = record_read_surface(record, &surface, &wet, error);
    if (status == STATUS_OK)
        status = site_plan_make(&comfort->plan, &comfort->alone, record, &surface, &comfort->grid,
                                comfort_head_height(comfort), error);
    surface_file_free(&surface);
    return status;
}

Status comfort_read(Comfort *comfort, const char *const *folders, int count, const char *rose, Notes *notes,
                    Error *error)
{
    comfort->alone = comm_open(MPI_COMM_SELF);
    comfort->rose_path = rose;
    TRY(rose_read(rose, &comfort->rose, error));
    TRY(ALLOCATE(comfort->runs, count, error));
    comfort->run_count = count;
    for (int i = 0; i < count; i++)
        TRY(read_run(&comfort->alone, folders[i], &comfort->runs[i], error));
    qsort(comfort->runs, (size_t)count, sizeof *comfort->runs, compare_directions);
    for (int i = 1; i < count; i++)
        TRY(check_pair(&comfort->runs[i - 1], &comfort->runs[i], notes, error));
    TRY(find_common_grid(comfort, error));
    return read_plan(comfort, error);
}

void comfort_free(Comfort *comfort)
{
    for (int i = 0; i < comfort->run_count; i++) {
        record_free(&comfort->runs[i].record);
        slice_free(&comfort->runs[i].wind);
    }
    free(comfort->runs);
    text_free(&comfort->plan.drawing);
    for (int i = 0; i < CRITERIA; i++)
        free(comfort->measures[i]);
    comm_close(&comfort->alone);
}
