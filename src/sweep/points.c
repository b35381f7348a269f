#include "sweep/points.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static Status add_variation(Sweep *sweep, int index, Error *error)
{
    Variation *variation = &sweep->variations[index];
    TRY(variation_parse(sweep->request->variations[index], COMPARISON_MOST_RUNS, variation, error));
    for (const Variation *other = sweep->variations; other < variation; other++)
        if (strcmp(other->key, variation->key) == 0)
            return FAIL(error, STATUS_BAD_INPUT, "--vary names %.300s twice; give all its values in one list",
                        variation->key);
    sweep->point_count *= variation->count;
    if (sweep->point_count > COMPARISON_MOST_RUNS)
        return FAIL(error, STATUS_BAD_INPUT, "--vary makes at least %d combinations, over the limit of %d",
                    sweep->point_count, COMPARISON_MOST_RUNS);
    return STATUS_OK;
}

Status sweep_open(Sweep *sweep, Job *job, const SweepRequest *request, Error *error)
{
    *sweep = (Sweep){.job = job, .request = request, .point_count = 1, .studies_grid = request->studies_grid};
    for (int i = 0; i < request->variation_count; i++)
        TRY(add_variation(sweep, i, error));
    return ALLOCATE(sweep->points, sweep->point_count, error);
}

void sweep_close(Sweep *sweep)
{
    for (int i = 0; i < SWEEP_MOST_VARIATIONS; i++)
        variation_free(&sweep->variations[i]);
    free(sweep->points);
    text_free(&sweep->shared);
}

int sweep_choice(const Sweep *sweep, int point, int variation)
{
    for (int i = 0; i < variation; i++)
        point /= sweep->variations[i].count;
    return point % sweep->variations[variation].count;
}

const char *sweep_assignment(const Sweep *sweep, int point, int variation)
{
    return sweep->variations[variation].assignments[sweep_choice(sweep, point, variation)];
}

/* Extra grids do not end in ".out", so that a pattern can pick the points alone. */
static FilePath folder_in(const Sweep *sweep, const char *parent, int point, StudyGrid grid)
{
    const char *assignments[SWEEP_MOST_VARIATIONS];
    for (int i = 0; i < sweep->request->variation_count; i++)
        assignments[i] = sweep_assignment(sweep, point, i);
    FilePath name = folder_default_name(config_case_name(sweep->job->config), assignments,
                                        sweep->request->variation_count);
    strrchr(name.text, '.')[1] = '\0';
    return folder_path(parent, name.text, grid == GRID_OWN ? "out" : study_grid_names[grid]);
}

FilePath sweep_folder(const Sweep *sweep, int point, StudyGrid grid)
{
    return folder_in(sweep, sweep->job->config->out, point, grid);
}

FilePath sweep_absolute_folder(const Sweep *sweep, int point, StudyGrid grid)
{
    return folder_in(sweep, sweep->absolute_folder.text, point, grid);
}

RunName sweep_name(const Sweep *sweep, int point, StudyGrid grid)
{
    enum { MOST_SHOWN = 60 };
    RunName name = {""};
    char *end = name.text;
    for (int i = 0; i < sweep->request->variation_count; i++)
        end += sprintf(end, "%s%.*s", i ? " " : "", MOST_SHOWN, sweep_assignment(sweep, point, i));
    if (end == name.text)
        end += sprintf(end, "%.*s", MOST_SHOWN, config_case_name(sweep->job->config));
    if (grid != GRID_OWN)
        sprintf(end, ", %s grid", study_grid_names[grid]);
    return name;
}
