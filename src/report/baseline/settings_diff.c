#include "report/baseline/settings_diff.h"

#include <fnmatch.h>
#include <string.h>

#include "report/graphics/figures.h"
#include "report/graphics/page.h"
#include "report/reading/settings.h"

enum { IGNORED = ASPECTS, MOST_NAMED = 4, MOST_LISTED = 24 };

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

static bool is_path(const char *key)
{
    return matches("*.mesh", key) || matches("rotors.*.geometry", key) || matches("rotors.*.polar", key);
}

static const char *file_name(const json_t *path)
{
    const char *slash = strrchr(json_as_text(path), '/');
    return slash ? slash + 1 : json_as_text(path);
}

/* Derived values may differ by rounding. */
static bool is_same(const char *key, const json_t *before, const json_t *after)
{
    const double a = json_as_figure(before), b = json_as_figure(after);
    if (before && after && is_path(key))
        return strcmp(file_name(before), file_name(after)) == 0;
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

/* Finer levels than those with boxes are shells, which are meant to follow each design. */
static bool have_other_boxes(const RunRecord *baseline, const RunRecord *design)
{
    const json_t *first = JSON_AT(baseline->summary, "boxes"), *second = JSON_AT(design->summary, "boxes");
    if (!first || !second) /* a run has not ended */
        return design->spec->refinement.levels > 1 && have_other_envelopes(baseline->spec, design->spec);
    int64_t finest = NEST_MAX_LEVELS;
    for (int i = 0; i < case_object_count(baseline->spec); i++)
        finest = size_min(
            finest, size_max(baseline->spec->refinement.box_level, case_object(baseline->spec, i)->level));
    for (size_t i = 0; i < json_array_size(first) && i < json_array_size(second); i++) {
        const json_t *a = json_array_get(first, i), *b = json_array_get(second, i);
        if (JSON_FIGURE_AT(a, "level") >= (double)finest &&
            !(json_equal(JSON_AT(a, "min"), JSON_AT(b, "min")) &&
              json_equal(JSON_AT(a, "max"), JSON_AT(b, "max"))))
            return true;
    }
    return false;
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

static void name_keys(Text *html, json_t *differences)
{
    const char *key;
    json_t *values;
    size_t named = 0;
    json_object_foreach(differences, key, values)
    {
        if (named < MOST_NAMED)
            page_name_between(html, named++ ? ", <code>" : "<code>", key, "</code>");
    }
    if (json_object_size(differences) > named)
        text_append(html, " and <a href=\"#differences\">%zu more</a>",
                    json_object_size(differences) - named);
}

static void write_corner(Text *html, Vec3 corner, int dimensions)
{
    for (int axis = 0; axis < dimensions; axis++)
        text_append(html, "%s%.6g", axis ? ", " : "[", corner.v[axis]);
    text_append(html, "]");
}

/* Of the objects of that name in all the runs; empty if none recorded one. */
static Bounds common_envelope(const Designs *designs, const char *name)
{
    Bounds hull = bounds_empty();
    for (const Design *design = designs->items; design < designs->items + designs->count; design++) {
        const int object = case_find_object(design->record.spec, name);
        const json_t *own = JSON_AT(design->record.summary, "bounds", name);
        if (object < 0 || !own || !case_object(design->record.spec, object)->has_envelope)
            continue;
        hull = bounds_hull(hull, case_object(design->record.spec, object)->envelope);
        hull = bounds_hull(hull, record_bounds_of(own));
    }
    return hull;
}

static void write_common_envelopes(Text *html, const Designs *designs, const Case *spec)
{
    text_append(html,
                "<details><summary>Envelopes that give all these designs the same boxes</summary><pre>");
    for (int i = 0; i < case_object_count(spec); i++) {
        const Bounds hull = common_envelope(designs, case_object(spec, i)->name);
        if (bounds_are_empty(hull))
            continue;
        page_name_between(html, "", case_object(spec, i)->name, ":\n  envelope: {min: ");
        write_corner(html, hull.min, spec->dimensions);
        text_append(html, ", max: ");
        write_corner(html, hull.max, spec->dimensions);
        text_append(html, "}\n");
    }
    text_append(html, "</pre></details>\n");
}

static void write_grid_caveat(Text *html, const Designs *designs, const Design *design)
{
    const Case *spec = design->record.spec;
    const bool has_other_keys = json_object_size(design->differences[ASPECT_GRID]) > 0;
    text_append(html,
                "<p class=\"mark doubtful\">The two ran on different grids, which could explain a change of "
                "several per cent. ");
    if (has_other_keys) {
        text_append(html, "They differ in ");
        name_keys(html, design->differences[ASPECT_GRID]);
        text_append(html, ". ");
    } else {
        text_append(html, "Their boxes of fine cells followed each one’s bodies. ");
    }
    const bool has_envelopes =
        !has_other_keys && !bounds_are_empty(common_envelope(
                               designs, case_object(spec, case_object_of_obstacle(spec, 0))->name));
    text_append(
        html, "To share one grid, %s.</p>\n",
        has_other_keys ? "run the design from the baseline’s <code>case.yaml</code>, with <code>--set</code>"
        : has_envelopes ? "add these envelopes to both cases"
                        : "give both cases boxes in <code>grid.refine</code> that hold the default ones");
    if (has_envelopes)
        write_common_envelopes(html, designs, spec);
}

static void write_run_caveats(Text *html, const Design *design)
{
    if (design_has_diverged(design)) {
        page_name_between(html, "<p class=\"mark bad\">", design->name,
                          " diverged, and has no figures.</p>\n");
        return;
    }
    if (!behaviour_is_converged(design->verdict.behaviour)) {
        page_name_between(html, "<p class=\"mark doubtful\">", design->name, " has not converged: ");
        text_append(html, "its verdict is “%s”. Run it for longer.</p>\n",
                    verdict_word(design->verdict.behaviour));
    }
    if (design->record.ending != ENDING_FINISHED)
        page_name_between(html, "<p class=\"mark doubtful\">", design->name, " has not finished.</p>\n");
    if (design->record.spec->body_count > 0 && !JSON_AT(design->record.summary, "forces", "along"))
        page_name_between(html, "<p class=\"mark\">The summary of ", design->name,
                          " has no forces by part or along the body.</p>\n");
    if (design->verdict.doubts > 0)
        page_name_between(html, "<p class=\"mark doubtful\">", design->name,
                          " gave warnings that make it unreliable; its own report has them.</p>\n");
}

void baseline_write_caveats(Text *html, const Designs *designs, const Design *design)
{
    write_run_caveats(html, design);
    if (design_differs(design, ASPECT_GRID))
        write_grid_caveat(html, designs, design);
    if (design_differs(design, ASPECT_CONDITIONS)) {
        text_append(html, "<p class=\"mark doubtful\">The wind, the tunnel or the model differs too, and "
                          "could explain the changes: ");
        name_keys(html, design->differences[ASPECT_CONDITIONS]);
        text_append(html, ".</p>\n");
    }
    if (design_differs(design, ASPECT_REFERENCE)) {
        text_append(html, "<p class=\"mark doubtful\">The two have different references: ");
        name_keys(html, design->differences[ASPECT_REFERENCE]);
        text_append(html, ". %s</p>\n",
                    JSON_AT(design->differences[ASPECT_REFERENCE], "reference.area")
                        ? "Each one’s coefficients are on its own reference area, so compare forces by "
                          "C<sub>d</sub>A and "
                          "C<sub>l</sub>A, or give both cases the same area."
                        : "Whatever rests on those may differ for that reason alone.");
    }
}

static void write_value(Text *html, const char *key, const json_t *value)
{
    if (json_is_string(value))
        page_name_between(html, "<td>", is_path(key) ? file_name(value) : json_as_text(value), "</td>");
    else
        text_append(html, "<td>%s</td>", figure_of(json_as_figure(value), 6).text);
}

/* `listed` counts the rows. A digest says only that the contents differ. */
static void write_rows(Text *html, const Design *design, Aspect aspect, int *listed)
{
    static const char *const words[ASPECTS] = {"design", "grid", "conditions", "reference"};
    const char *key;
    json_t *values;
    json_object_foreach(design->differences[aspect], key, values)
    {
        if ((*listed)++ >= MOST_LISTED)
            continue;
        if (matches("meshes.*", key)) {
            page_name_between(html, "<tr><td>The file of ", key + strlen("meshes."),
                              "</td><td></td><td>other contents</td>");
        } else {
            page_name_between(html, "<tr><td><code>", key, "</code></td>");
            write_value(html, key, json_array_get(values, 0));
            write_value(html, key, json_array_get(values, 1));
        }
        text_append(html, "<td>%s</td></tr>\n", words[aspect]);
    }
}

void baseline_write_settings(Text *html, const Designs *designs)
{
    page_begin_section(html, "differences", "What differs in the cases");
    for (const Design *design = designs->items + 1; design < designs->items + designs->shown; design++) {
        size_t count = 0;
        for (int aspect = 0; aspect < ASPECTS; aspect++)
            count += json_object_size(design->differences[aspect]);
        page_name_between(html, "<h3>", design->name, "</h3>\n");
        if (count == 0) {
            text_append(html, "<p class=\"aside\">Nothing, but for how it was started or run.</p>\n");
            continue;
        }
        int listed = 0;
        page_begin_table(html, "Key|Baseline|Design|Part of the");
        for (int aspect = ASPECTS - 1; aspect >= 0; aspect--)
            write_rows(html, design, (Aspect)aspect, &listed);
        page_end_table(html);
        if (listed > MOST_LISTED)
            text_append(html, "<p class=\"aside\">There are %d more.</p>\n", listed - MOST_LISTED);
    }
    text_append(html, "</section>\n");
}
