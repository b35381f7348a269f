/* What else could explain a design's changes, and the keys in which its case differs. */
#include <string.h>

#include "report/baseline/baseline_page.h"
#include "report/baseline/settings_diff.h"
#include "report/graphics/page.h"

enum { MOST_NAMED = 4, MOST_LISTED = 24 };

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
        page_name_between(html, "", case_object(spec, i)->name, ":\n  envelope: {");
        page_bounds(html, hull, spec->dimensions);
        text_append(html, "}\n");
    }
    text_append(html, "</pre></details>\n");
}

static void write_grid_caveat(Text *html, const Designs *designs, const Design *design)
{
    const Case *spec = design->record.spec;
    const bool has_other_keys = json_object_size(design->differences[ASPECT_GRID]) > 0;
    text_append(html, "<p class=\"mark doubtful\">The two ran on different grids, which could explain a "
                      "change of several per cent. ");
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
                          "C<sub>d</sub>A and C<sub>l</sub>A, or give both cases the same area."
                        : "Whatever rests on those may differ for that reason alone.");
    }
}

static void write_value(Text *html, const char *key, const json_t *value)
{
    if (json_is_string(value))
        page_name_between(html, "<td>", settings_diff_text(key, value), "</td>");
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
        if (strncmp(key, "meshes.", strlen("meshes.")) == 0) {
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
