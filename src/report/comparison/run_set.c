#include "report/comparison/run_set.h"

#include <stdlib.h>
#include <string.h>

static void take_figures(ComparedRun *run, const RunRecord *record)
{
    const json_t *summary = record->summary;
    const bool has_body = case_obstacle_count(record->spec) > 0;
    for (int i = 0; i < QUANTITIES; i++) {
        run->on_grids[i][GRID_OWN] = quantity_of(record, i);
        run->means[i] = run->on_grids[i][GRID_OWN].value;
        run->errors[i] = run->on_grids[i][GRID_OWN].error;
        run->extrapolations[i] = richardson_without_limit(TREND_TOO_FEW);
    }
    if (run->behaviour == BEHAVIOUR_STEADY)
        run->means[STROUHAL] = run->on_grids[STROUHAL][GRID_OWN].value = nan("");
    if (!has_body && record->ending == ENDING_FINISHED)
        run->means[KINETIC_ENERGY] = JSON_FIGURE_AT(summary, "fluid", "kinetic_energy");
    run->warnings = json_incref(JSON_AT(summary, "warnings"));
    run->boxes = json_incref(JSON_AT(summary, "boxes"));
    run->dimensions = record->spec->dimensions;
    run->box_level = record_box_level(record);
    run->ending = record->ending;
    run->cells = JSON_FIGURE_AT(summary, "cells");
    run->steps = JSON_FIGURE_AT(summary, "steps");
    run->seconds = JSON_FIGURE_AT(summary, "seconds", "solve");
    run->mlups = JSON_FIGURE_AT(summary, "mlups");
    run->speedup = run->efficiency = run->alpha = nan("");
    run->is_half = record_copies(record) > 1;
    run->is_site = case_is_site(record->spec);
    run->lift = record->spec->reference.lift;
}

/* `objects` is the summary's bodies or rotors. A sole one's figures are the totals. */
static Status add_shares(RunSet *set, ComparedRun *run, json_t *objects, const char *key, Error *error)
{
    enum { MOST_OBJECTS = 32 };
    if (json_object_size(objects) < 2 || json_object_size(objects) > MOST_OBJECTS)
        return STATUS_OK;
    const char *name;
    json_t *own;
    json_object_foreach(objects, name, own)
    {
        char column[CASE_MAX_NAME_BYTES + 16];
        snprintf(column, sizeof column, "%s.%.*s", key, CASE_MAX_NAME_BYTES, name);
        TRY(json_put(run->shares, column, json_figure(JSON_FIGURE_AT(own, key, "mean")), error));
        TRY(json_put(set->share_names, column, json_null(), error));
    }
    return STATUS_OK;
}

static Status take_shares(RunSet *set, ComparedRun *run, const RunRecord *record, Error *error)
{
    run->shares = json_object();
    for (int i = DRAG; i <= LIFT && record->ending != ENDING_DIVERGED; i++)
        TRY(add_shares(set, run, JSON_AT(record->summary, "forces", "bodies"), quantity_names(i).key, error));
    for (int i = THRUST; i <= POWER && record->ending != ENDING_DIVERGED; i++)
        TRY(add_shares(set, run, JSON_AT(record->summary, "rotors"), quantity_names(i).key, error));
    return STATUS_OK;
}

static Status read_extra_grid(ComparedRun *run, StudyGrid grid, double own_updates, Error *error)
{
    const char *folder = run->source->folders[grid];
    RunRecord record = {0};
    const Status status = folder ? record_read(&record, folder, error) : STATUS_OK;
    const bool is_read = folder && status == STATUS_OK;
    for (int i = 0; i < QUANTITIES; i++)
        run->on_grids[i][grid] = is_read ? quantity_of(&record, i) : (GridResult){nan(""), nan(""), nan("")};
    run->grid_cost += is_read ? JSON_FIGURE_AT(record.summary, "updates") / own_updates : 0;
    record_free(&record);
    return status;
}

/* A file's name reads best as it was given, and a list or a map is otherwise no single setting. */
static Status add_given_values(const RunSet *set, const ComparedRun *run, json_t *settings, Error *error)
{
    for (int i = 0; i < set->request->key_count; i++) {
        const char *key = set->request->keys[i];
        if (!json_is_number(json_object_get(settings, key)))
            TRY(json_put(settings, key, settings_value_of(run->source->values[i]), error));
    }
    return STATUS_OK;
}

/* Only these are kept, since a case may have tens of thousands of settings. */
static Status note_changes(RunSet *set, ComparedRun *run, json_t *settings, Error *error)
{
    json_t *sides[] = {settings, set->first_settings}, *value;
    const char *key;
    run->changes = json_object();
    for (int side = 0; side < 2; side++) {
        json_object_foreach(sides[side], key, value)
        {
            json_t *own = json_object_get(settings, key);
            if (json_equal(value, json_object_get(sides[!side], key)))
                continue;
            TRY(json_put(run->changes, key, own ? json_incref(own) : json_null(), error));
            TRY(json_put(set->differing, key, json_null(), error));
        }
    }
    return STATUS_OK;
}

/* A mesh's checksum tells designs apart, but means nothing to a reader. */
static Status name_designs(RunSet *set, const ComparedRun *run, json_t *settings, Error *error)
{
    const char *key;
    json_t *value;
    json_object_foreach(settings, key, value)
    {
        if (strncmp(key, "meshes.", strlen("meshes.")) != 0)
            continue;
        char design[CASE_MAX_NAME_BYTES + 64];
        snprintf(design, sizeof design, "%s %s", json_as_text(value), key);
        if (!json_object_get(set->designs, design))
            TRY(json_put(set->designs, design, json_any_text(run->folder), error));
        TRY(json_put(settings, key, json_incref(json_object_get(set->designs, design)), error));
    }
    return STATUS_OK;
}

static Status read_run(RunSet *set, ComparedRun *run, Error *error)
{
    RunRecord record = {0};
    RunVerdict verdict;
    json_t *settings = NULL;
    Status status = record_read(&record, run->folder, error);
    if (status == STATUS_OK)
        status = verdict_evaluate(&record, &verdict, error);
    if (status == STATUS_OK)
        status = settings_of(&record, &settings, error);
    if (status == STATUS_OK)
        status = name_designs(set, run, settings, error);
    if (status == STATUS_OK)
        status = add_given_values(set, run, settings, error);
    if (status == STATUS_OK)
        status = take_shares(set, run, &record, error);
    for (StudyGrid grid = GRID_MEDIUM; grid < STUDY_GRIDS && status == STATUS_OK; grid++)
        status = read_extra_grid(run, grid, JSON_FIGURE_AT(record.summary, "updates"), error);
    if (status == STATUS_OK) {
        run->behaviour = verdict.behaviour;
        run->doubts = verdict.doubts;
        take_figures(run, &record);
        for (int i = 0; i < QUANTITIES; i++)
            set->has_quantity[i] |= isfinite(run->means[i]) && !record_is_mirrored_away(&record, i);
        if (!set->first_settings)
            set->first_settings = json_incref(settings);
        status = note_changes(set, run, settings, error);
    }
    json_decref(settings);
    record_free(&record);
    return status;
}

const json_t *run_set_setting(const RunSet *set, const ComparedRun *run, const char *name)
{
    const json_t *changed = json_object_get(run->changes, name);
    const json_t *value = changed ? changed : json_object_get(set->first_settings, name);
    return value ? value : json_null();
}

const json_t *run_set_value(const RunSet *set, const ComparedRun *run, int key)
{
    return run_set_setting(set, run, set->keys[key].name);
}

double run_set_number(const RunSet *set, const ComparedRun *run, int key)
{
    return json_as_figure(run_set_value(set, run, key));
}

/* Numbers come before texts, and those before nothing. */
static int compare_values(const json_t *a, const json_t *b)
{
    if (json_is_number(a) && json_is_number(b))
        return (json_number_value(a) > json_number_value(b)) - (json_number_value(a) < json_number_value(b));
    if (json_is_string(a) && json_is_string(b))
        return strcmp(json_string_value(a), json_string_value(b));
    return (json_is_number(b) - json_is_number(a)) * 2 + json_is_string(b) - json_is_string(a);
}

/* A run's class is the count of runs with a lower value. The result is whether the key really differs: a run
 * that has not ended has yet to say what it ran on. */
static bool classify(RunSet *set, int key)
{
    const json_t *values[COMPARISON_MOST_RUNS], *known = NULL;
    bool differs = false;
    set->keys[key].is_numeric = true;
    for (int i = 0; i < set->run_count; i++) {
        values[i] = run_set_value(set, &set->runs[i], key);
        set->keys[key].is_numeric &= !json_is_string(values[i]);
        if (json_is_null(values[i]) && set->runs[i].ending == ENDING_NONE &&
            set->keys[key].rule.kind != SETTING_CHOSEN)
            continue;
        differs |= known && compare_values(known, values[i]) != 0;
        known = values[i];
    }
    for (int i = 0; i < set->run_count; i++) {
        set->runs[i].classes[key] = 0;
        for (int other = 0; other < set->run_count; other++)
            set->runs[i].classes[key] += compare_values(values[other], values[i]) < 0;
    }
    return differs;
}

/* If just one component of a varied vector differs, that stands for it, since a number can be plotted. */
static const char *name_for(const RunSet *set, const char *varied)
{
    const size_t length = strlen(varied);
    const char *name, *component = NULL;
    json_t *unused;
    int count = 0;
    json_object_foreach(set->differing, name, unused)
    {
        if (strncmp(name, varied, length) != 0 || name[length] != '.')
            continue;
        component = strlen(name) == length + 2 && strchr("xyz", name[length + 1]) ? name : NULL;
        count++;
    }
    for (int i = 0; i < set->request->key_count && component; i++)
        if (strcmp(set->request->keys[i], component) == 0) /* it has a column of its own */
            return varied;
    return count == 1 && component ? component : varied;
}

/* Those that are known to be varied come first, in the order given. */
static void list_keys(RunSet *set)
{
    for (int i = 0; i < set->request->key_count; i++) {
        const char *varied = name_for(set, set->request->keys[i]);
        set->keys[i] = (ComparedKey){.name = varied, .rule = settings_rule(varied), .is_swept = true};
        classify(set, set->key_count++);
    }
    const char *name;
    json_t *unused;
    for (int precedence = 0; precedence <= settings_rule("output.every").precedence; precedence++) {
        json_object_foreach(set->differing, name, unused)
        {
            if (set->key_count == RUN_SET_MOST_KEYS || settings_rule(name).precedence != precedence ||
                run_set_find_key(set, name) >= 0)
                continue;
            set->keys[set->key_count] = (ComparedKey){.name = name, .rule = settings_rule(name)};
            set->key_count += classify(set, set->key_count);
        }
    }
}

static uint64_t bit_of(int key)
{
    return UINT64_C(1) << key;
}

static bool agree(const ComparedRun *a, const ComparedRun *b, uint64_t keys)
{
    for (; keys; keys &= keys - 1)
        if (a->classes[__builtin_ctzll(keys)] != b->classes[__builtin_ctzll(keys)])
            return false;
    return true;
}

/* Whether all runs that agree in the first set of keys agree in the second. */
static bool determine(const RunSet *set, uint64_t causes, uint64_t effects)
{
    for (int i = 0; i < set->run_count; i++)
        for (int other = 0; other < i; other++)
            if (agree(&set->runs[i], &set->runs[other], causes) &&
                !agree(&set->runs[i], &set->runs[other], effects))
                return false;
    return true;
}

/* A key was swept if it tells apart runs that the keys before it do not. So was one that only the user sets,
 * unless it moves in step with one of those: two polars need not share their angles. */
static void find_swept_keys(RunSet *set)
{
    uint64_t swept = 0;
    for (int key = 0; key < set->key_count; key++) {
        bool is_in_step = false;
        for (int other = 0; other < key && !is_in_step; other++)
            is_in_step = swept & bit_of(other) && determine(set, bit_of(other), bit_of(key)) &&
                         determine(set, bit_of(key), bit_of(other));
        set->keys[key].is_swept =
            set->keys[key].rule.kind == SETTING_CHOSEN ? !is_in_step : !determine(set, swept, bit_of(key));
        swept |= set->keys[key].is_swept ? bit_of(key) : 0;
    }
}

static int compare_by_keys(const void *first, const void *second, void *context)
{
    const RunSet *set = context;
    const ComparedRun *a = first, *b = second;
    for (int key = set->key_count - 1; key >= 0; key--)
        if (set->keys[key].is_swept && a->classes[key] != b->classes[key])
            return a->classes[key] - b->classes[key];
    return strcmp(a->folder, b->folder);
}

static int compare_folders(const void *first, const void *second)
{
    return strcmp(((const ComparedRun *)first)->folder, ((const ComparedRun *)second)->folder);
}

Status run_set_read(RunSet *set, const ComparisonRequest *request, Error *error)
{
    const int count = request->run_count;
    set->request = request;
    TRY(ALLOCATE(set->runs, count, error));
    TRY(ALLOCATE(set->family_buffer, count, error));
    set->run_count = count;
    set->differing = json_object();
    set->designs = json_object();
    set->share_names = json_object();
    for (int i = 0; i < count; i++)
        set->runs[i] =
            (ComparedRun){.source = &request->runs[i], .folder = request->runs[i].folders[GRID_OWN]};
    qsort(set->runs, (size_t)count, sizeof *set->runs, compare_folders);
    for (int i = 0; i < count; i++)
        TRY(read_run(set, &set->runs[i], error));
    list_keys(set);
    if (!request->is_sweep)
        find_swept_keys(set);
    qsort_r(set->runs, (size_t)count, sizeof *set->runs, compare_by_keys, set);
    return STATUS_OK;
}

void run_set_free(RunSet *set)
{
    for (int i = 0; i < set->run_count; i++) {
        json_decref(set->runs[i].changes);
        json_decref(set->runs[i].warnings);
        json_decref(set->runs[i].boxes);
        json_decref(set->runs[i].shares);
    }
    json_decref(set->first_settings);
    json_decref(set->differing);
    json_decref(set->designs);
    json_decref(set->share_names);
    free(set->family_buffer);
    free(set->runs);
}

int run_set_find_key(const RunSet *set, const char *name)
{
    int key = set->key_count - 1;
    while (key >= 0 && strcmp(set->keys[key].name, name) != 0)
        key--;
    return key;
}

int run_set_leader(const RunSet *set, int key)
{
    for (int other = 0; other < key; other++)
        if (set->keys[other].is_swept && determine(set, bit_of(other), bit_of(key)))
            return other;
    return -1;
}

uint64_t run_set_other_keys(const RunSet *set, int key, bool with_machine)
{
    uint64_t keys = 0;
    for (int other = 0; other < set->key_count; other++)
        if (other != key && set->keys[other].is_swept &&
            (with_machine || set->keys[other].rule.kind != SETTING_MACHINE))
            keys |= bit_of(other);
    return keys;
}

Family run_set_families(const RunSet *set, uint64_t shared_keys, int along)
{
    return (Family){.shared_keys = shared_keys, .along = along, .runs = set->family_buffer, .index = -1};
}

static void gather(const RunSet *set, Family *family, const ComparedRun *first)
{
    for (ComparedRun *run = set->runs; run < set->runs + set->run_count; run++) {
        if (!agree(run, first, family->shared_keys))
            continue;
        if (run < first)
            return; /* the family has had its turn */
        if (isnan(run_set_number(set, run, family->along)))
            continue;
        int place = family->count++;
        for (; place > 0 && family->runs[place - 1]->classes[family->along] > run->classes[family->along];
             place--)
            family->runs[place] = family->runs[place - 1];
        family->runs[place] = run;
    }
}

bool run_set_next_family(const RunSet *set, Family *family)
{
    for (family->count = 0; family->count == 0 && family->next < set->run_count; family->next++)
        gather(set, family, &set->runs[family->next]);
    family->index++;
    return family->count > 0;
}

bool run_set_makes_curves(const RunSet *set, int key)
{
    for (Family family = run_set_families(set, run_set_other_keys(set, key, false), key);
         run_set_next_family(set, &family);)
        if (family.runs[0]->classes[key] != family.runs[family.count - 1]->classes[key])
            return true;
    return false;
}
