#include "report/baseline/designs.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "report/baseline/settings_diff.h"

static bool is_same_folder(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static Status check(const Design *baseline, const Design *design, Error *error)
{
    const RunRecord *record = &design->record;
    if (case_obstacle_count(record->spec) + record->spec->rotor_count == 0)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: the run has no bodies or rotors, and so no forces to compare", record->folder);
    if (design == baseline && design_has_diverged(design))
        return FAIL(error, STATUS_BAD_INPUT, "%s: the run diverged, so it cannot be the baseline",
                    record->folder);
    if (record->spec->dimensions != baseline->record.spec->dimensions)
        return FAIL(error, STATUS_BAD_INPUT, "%s: the run has %d dimensions, but the baseline has %d",
                    record->folder, record->spec->dimensions, baseline->record.spec->dimensions);
    return STATUS_OK;
}

static Status add(Designs *designs, const char *folder, Error *error)
{
    Design *design = &designs->items[designs->count++];
    TRY(record_read(&design->record, folder, error));
    TRY(check(designs->items, design, error));
    TRY(verdict_evaluate(&design->record, &design->verdict, error));
    timeline_free(&design->record.forces);
    design->record.forces = (Timeline){0};
    return settings_diff_find(designs->items, design, error);
}

/* By the folder's own name, unless another has that too. */
static void give_names(Designs *designs)
{
    for (Design *design = designs->items; design < designs->items + designs->count; design++) {
        design->name = design->record.name.text;
        for (const Design *other = designs->items; other < designs->items + designs->count; other++)
            if (other != design && strcmp(other->record.name.text, design->record.name.text) == 0)
                design->name = design->record.folder;
    }
}

static bool have_same_faces(const Design *a, const Design *b)
{
    return memcmp(a->record.spec->grid.faces, b->record.spec->grid.faces,
                  sizeof a->record.spec->grid.faces) == 0;
}

/* Only a summary tells that a run is of a half model. One without is taken to be as another in such a tunnel.
 */
static Status share_halving(Designs *designs, Error *error)
{
    for (Design *design = designs->items; design < designs->items + designs->count; design++) {
        json_t *whole = NULL;
        for (int i = 0; i < designs->count && design->record.ending == ENDING_NONE && !whole; i++)
            if (have_same_faces(design, &designs->items[i]))
                whole = JSON_AT(designs->items[i].record.summary, "forces", "whole");
        if (whole)
            TRY(json_put(JSON_AT(design->record.summary, "forces"), "whole", json_incref(whole), error));
    }
    return STATUS_OK;
}

/* A pattern such as *.out brings the baseline along with the rest. */
Status designs_read(Designs *designs, const char *baseline, const char *const *folders, int count,
                    Error *error)
{
    TRY(ALLOCATE(designs->items, count + 1, error));
    TRY(add(designs, baseline, error));
    for (int i = 0; i < count; i++)
        if (!is_same_folder(baseline, folders[i]) || (designs->count == 1 && i == count - 1))
            TRY(add(designs, folders[i], error));
    designs->shown = (int)size_min(designs->count, DESIGNS_MOST_SHOWN + 1);
    give_names(designs);
    return share_halving(designs, error);
}

void designs_free(Designs *designs)
{
    for (int i = 0; i < designs->count; i++) {
        record_free(&designs->items[i].record);
        for (int aspect = 0; aspect < ASPECTS; aspect++)
            json_decref(designs->items[i].differences[aspect]);
    }
    free(designs->items);
}
