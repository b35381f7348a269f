/* Writes compare.html and compare.csv. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "io/ownership.h"
#include "report/comparison/polar.h"
#include "report/comparison/studies.h"
#include "report/graphics/page.h"
#include "report/report.h"

enum { MOST_PLOTTED_KEYS = 2, MOST_WARNINGS = 24 };

static void list_keys(Text *html, const RunSet *set, bool swept, const char *prefix)
{
    int listed = 0;
    for (int key = 0; key < set->key_count; key++) {
        if (set->keys[key].is_swept != swept || (!swept && set->keys[key].rule.kind == SETTING_OUTPUT))
            continue;
        text_append(html, "%s<code>", listed++ ? ", " : prefix);
        page_name(html, set->keys[key].name);
        text_append(html, "</code>");
    }
}

static int count_warned(const RunSet *set)
{
    int count = 0;
    for (int i = 0; i < set->run_count; i++)
        count += json_array_size(set->runs[i].warnings) > 0;
    return count;
}

static void write_header(Text *html, const RunSet *set)
{
    char title[32];
    const bool is_alone = set->run_count == 1 && set->request->studies_grid;
    snprintf(title, sizeof title, is_alone ? "A grid study" : "A sweep of %d run%s", set->run_count,
             set->run_count > 1 ? "s" : "");
    int unconverged = 0;
    for (int i = 0; i < set->run_count; i++)
        unconverged += !behaviour_is_converged(set->runs[i].behaviour);
    page_begin(html, "Comparison", title);
    text_append(html, "<p class=\"subject\">%s",
                set->key_count || set->run_count == 1 ? "" : "They have the same settings");
    list_keys(html, set, true, "Against ");
    text_append(html, "</p>\n");
    if (set->request->planned_count > set->run_count)
        text_append(html, "<p class=\"mark doubtful\">%d of the sweep’s %d points have no results yet.</p>\n",
                    set->request->planned_count - set->run_count, set->request->planned_count);
    if (unconverged > 0)
        text_append(
            html,
            "<p class=\"mark doubtful\">%d of them %s not converged; each run’s own report says why.</p>\n",
            unconverged, unconverged == 1 ? "has" : "have");
    if (count_warned(set) > 0)
        text_append(html,
                    "<p class=\"mark doubtful\"><a href=\"#warnings\">%d of them gave warnings.</a></p>\n",
                    count_warned(set));
    if (run_set_find_key(set, "reference.area") >= 0)
        text_append(html, "<p class=\"mark doubtful\">Their coefficients refer to different areas. To "
                          "compare forces, read C<sub>d</sub>A and C<sub>l</sub>A, or set "
                          "<code>reference.area</code> in the case.</p>\n");
    if (set->runs[0].is_half)
        text_append(html, "<p class=\"aside\">Half models: C<sub>d</sub>A and C<sub>l</sub>A are the whole "
                          "body’s, and what the mirror image cancels is left out.</p>\n");
    if (run_set_find_key(set, "wind.direction") >= 0)
        text_append(html, "<p class=\"aside\"><code>squall report --rose</code> combines these directions "
                          "into maps of comfort.</p>\n");
    compare_grids_write(html, set);
    text_append(html, "</header>\n");
}

static void write_studies(Text *html, RunSet *set)
{
    bool has_any = false;
    for (int quantity = 0; quantity < QUANTITIES; quantity++)
        has_any |= set->has_quantity[quantity];
    for (int key = 0, plotted = 0; has_any && key < set->key_count && plotted < MOST_PLOTTED_KEYS; key++) {
        const ComparedKey *swept = &set->keys[key];
        if (!swept->is_swept || !swept->is_numeric || swept->rule.kind == SETTING_MACHINE ||
            !run_set_makes_curves(set, key))
            continue;
        plotted++;
        if (strcmp(swept->name, "grid.cell") == 0)
            study_grids(html, set, key);
        else
            study_curves(html, set, key);
    }
    if (!set->request->is_sweep) /* whose teams of ranks are no experiment */
        study_scaling(html, set);
}

static bool gave(const ComparedRun *run, const json_t *warning)
{
    for (size_t i = 0; i < json_array_size(run->warnings) && i < NOTES_MAX; i++)
        if (json_equal(json_array_get(run->warnings, i), warning))
            return true;
    return false;
}

/* Under the first run that gave it. Returns whether that is this one. */
static bool write_warning(Text *html, const RunSet *set, const ComparedRun *run, const json_t *warning)
{
    int others = 0;
    for (const ComparedRun *other = set->runs; other < set->runs + set->run_count; other++) {
        if (other < run && gave(other, warning))
            return false;
        others += other > run && gave(other, warning);
    }
    text_append(html, "<p class=\"mark doubtful\">");
    page_text(html, json_as_text(warning));
    text_append(html, " <small>");
    page_name(html, run->folder);
    if (others > 0)
        text_append(html, " and %d more", others);
    text_append(html, "</small></p>\n");
    return true;
}

static void write_warnings(Text *html, const RunSet *set)
{
    if (count_warned(set) == 0)
        return;
    page_begin_section(html, "warnings", "Warnings");
    int listed = 0;
    for (const ComparedRun *run = set->runs; run < set->runs + set->run_count; run++)
        for (size_t i = 0; i < json_array_size(run->warnings) && i < NOTES_MAX && listed < MOST_WARNINGS; i++)
            listed += write_warning(html, set, run, json_array_get(run->warnings, i));
    if (listed == MOST_WARNINGS)
        text_append(html, "<p class=\"aside\">The runs’ own reports have any others.</p>\n");
    text_append(html, "</section>\n");
}

static Status compose(Text *html, RunSet *set, Error *error)
{
    polar_find(set);
    write_header(html, set);
    const bool shows_flow = set->request->is_sweep, is_site = set->runs[0].is_site;
    if (shows_flow && is_site) /* its wind matters more than its drag */
        TRY(study_flow(html, set, error));
    study_map(html, set);
    write_studies(html, set);
    if (set->request->studies_grid)
        study_uncertainty(html, set);
    page_begin_section(html, "runs", "The runs");
    compare_table_as_html(html, set);
    text_append(html, "<p class=\"aside\">" COMPARISON_TABLE_NAME " has these figures in full");
    list_keys(html, set, false, ", and the keys that change along with them: ");
    text_append(html, ".</p>\n</section>\n");
    if (shows_flow && !is_site)
        TRY(study_flow(html, set, error));
    write_warnings(html, set);
    page_end(html);
    return STATUS_OK;
}

Status compare_runs(const ComparisonRequest *request, const char *out, Messenger *messenger, Error *error)
{
    RunSet set = {0};
    Text html = {0}, csv = {0};
    TRY(page_check_owner(out, COMPARISON_TABLE_NAME, error));
    TRY(page_check_owner(out, COMPARISON_NAME, error));
    Status status = run_set_read(&set, request, error);
    if (status == STATUS_OK)
        status = compose(&html, &set, error);
    if (status == STATUS_OK) {
        compare_table_as_csv(&csv, &set);
        status = page_save(&csv, out, COMPARISON_TABLE_NAME, error);
    }
    if (status == STATUS_OK)
        status = page_save(&html, out, COMPARISON_NAME, error);
    if (status == STATUS_OK && ownership_may_replace(out, PARTS_TABLE_NAME)) /* of the page that was there */
        unlink(folder_path(out, PARTS_TABLE_NAME, "").text);
    if (status == STATUS_OK && messenger) {
        compare_tell(messenger, &set);
        message(messenger, MESSAGE_RESULT, "See %s/" COMPARISON_NAME " and " COMPARISON_TABLE_NAME "\n", out);
    }
    text_free(&html);
    text_free(&csv);
    run_set_free(&set);
    return status;
}

Status report_compare(const char *const *folders, int count, const char *out, Error *error)
{
    if (count > COMPARISON_MOST_RUNS)
        return FAIL(error, STATUS_BAD_INPUT, "%d folders are over the limit of %d", count,
                    COMPARISON_MOST_RUNS);
    RunSource *runs;
    TRY(ALLOCATE(runs, count, error));
    for (int i = 0; i < count; i++)
        runs[i].folders[GRID_OWN] = (char *)folders[i];
    const Status status =
        compare_runs(&(ComparisonRequest){.runs = runs, .run_count = count}, out, NULL, error);
    free(runs);
    return status;
}
