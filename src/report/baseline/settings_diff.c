#include "report/baseline/settings_diff.h"

#include <fnmatch.h>
#include <string.h>

#include "report/reading/settings.h"

enum { IGNORED = ASPECTS };

/* The first that matches counts. The others do not change a converged mean, or show in the boxes. */
static const struct {
    const char *pattern;
    int aspect;
} rules[] = {
    {"*.envelope.m??.?", IGNORED},
    {"*.level", ASPECT_GRID},
    {"grid.*", ASPECT_GRID},
    {"tunnel.m??.?", ASPECT_GRID},
    {"bodies*", ASPECT_DESIGN},
    {"regions.*", ASPECT_DESIGN},
    {"rotors.*", ASPECT_DESIGN},
    {"meshes.wind.profile.table", ASPECT_CONDITIONS},
    {"meshes.*", ASPECT_DESIGN},
    {"attitude.*", ASPECT_DESIGN},
    {"tunnel.turntable", ASPECT_DESIGN},
    {"wind.direction", ASPECT_DESIGN},
    {"reference.*", ASPECT_REFERENCE},
    {"wind.profile.table", IGNORED},
    {"wind.*", ASPECT_CONDITIONS},
    {"fluid.*", ASPECT_CONDITIONS},
    {"tunnel.*", ASPECT_CONDITIONS},
    {"model.*", ASPECT_CONDITIONS},
};

static bool matches(const char *pattern, const char *key)
{
    return fnmatch(pattern, key, 0) == 0;
}

const char *settings_diff_text(const char *key, const json_t *value)
{
    const bool is_path =
        matches("*.mesh", key) || matches("rotors.*.geometry", key) || matches("rotors.*.polar", key);
    const char *slash = is_path ? strrchr(json_as_text(value), '/') : NULL;
    return slash ? slash + 1 : json_as_text(value);
}

/* Derived values may differ by rounding. */
static bool is_same(const char *key, const json_t *before, const json_t *after)
{
    const double a = json_as_figure(before), b = json_as_figure(after);
    if (json_is_string(before) && json_is_string(after))
        return strcmp(settings_diff_text(key, before), settings_diff_text(key, after)) == 0;
    return json_equal(before, after) || fabs(a - b) <= 1e-9 * fabs(a);
}

static int aspect_of(const char *key, const json_t *before, const json_t *after)
{
    const bool follows_turntable =
        matches("tunnel.faces.zmin.moving.?", key) &&
        !json_equal(JSON_AT(before, "tunnel.turntable"), JSON_AT(after, "tunnel.turntable"));
    const bool is_of_new_object = !matches("grid.*", key) && !(JSON_AT(before, key) && JSON_AT(after, key));
    for (int i = 0; i < COUNT_OF(rules) && !follows_turntable; i++)
        if (matches(rules[i].pattern, key))
            return rules[i].aspect == ASPECT_GRID && is_of_new_object ? IGNORED : rules[i].aspect;
    return IGNORED;
}

/* Of the keys that `listed` has. */
static Status add_differences(json_t *listed, const json_t *before, const json_t *after, Design *design,
                              Error *error)
{
    const char *key;
    json_t *value;
    json_object_foreach(listed, key, value)
    {
        json_t *first = JSON_AT(before, key), *second = JSON_AT(after, key);
        const int aspect = is_same(key, first, second) ? IGNORED : aspect_of(key, before, after);
        if (aspect != IGNORED)
            TRY(json_put(design->differences[aspect], key,
                         json_pack("[OO]", first ? first : json_null(), second ? second : json_null()),
                         error));
    }
    return STATUS_OK;
}

static bool have_other_envelopes(const Case *baseline, const Case *design)
{
    for (int i = 0; i < case_object_count(design); i++) {
        const int object = case_find_object(baseline, case_object(design, i)->name);
        const Bounds own = case_object(design, i)->envelope;
        if (object < 0 || !bounds_enclose(own, case_object(baseline, object)->envelope) ||
            !bounds_enclose(case_object(baseline, object)->envelope, own))
            return true;
    }
    return false;
}

static bool have_other_boxes(const RunRecord *baseline, const RunRecord *design)
{
    const json_t *first = JSON_AT(baseline->summary, "boxes"), *second = JSON_AT(design->summary, "boxes");
    if (!first || !second) /* a run has not ended */
        return design->spec->refinement.levels > 1 && have_other_envelopes(baseline->spec, design->spec);
    return record_boxes_differ(first, second, record_box_level(baseline));
}

/* A file of another name goes without saying that its contents differ too. */
static void drop_digests_of_other_files(const Case *spec, json_t *differences)
{
    for (int i = 0; i < spec->body_count; i++) {
        char path[CASE_MAX_NAME_BYTES + 16], digest[CASE_MAX_NAME_BYTES + 16];
        snprintf(path, sizeof path, "bodies.%s.mesh", spec->bodies[i].name);
        snprintf(digest, sizeof digest, "meshes.%s", spec->bodies[i].name);
        if (JSON_AT(differences, path))
            json_object_del(differences, digest);
    }
}

static Status compare_settings(json_t *before, json_t *after, Design *design, Error *error)
{
    for (int aspect = 0; aspect < ASPECTS; aspect++)
        if (!(design->differences[aspect] = json_object()))
            return FAIL(error, STATUS_FAULT, "out of host memory while comparing cases");
    TRY(add_differences(before, before, after, design, error));
    TRY(add_differences(after, before, after, design, error));
    drop_digests_of_other_files(design->record.spec, design->differences[ASPECT_DESIGN]);
    return STATUS_OK;
}

Status settings_diff_find(const Design *baseline, Design *design, Error *error)
{
    json_t *before = NULL, *after = NULL;
    Status status = settings_of(&baseline->record, &before, error);
    if (status == STATUS_OK)
        status = settings_of(&design->record, &after, error);
    if (status == STATUS_OK)
        status = compare_settings(before, after, design, error);
    json_decref(before);
    json_decref(after);
    design->has_other_boxes = have_other_boxes(&baseline->record, &design->record);
    return status;
}
