#include "report/verdict.h"

#include <ctype.h>
#include <string.h>

#include "base/sizes.h"
#include "report/graphics/figures.h"
#include "report/graphics/page.h"

/* What a window that is too short is advised to grow to. */
static const double ample_passes = 5, ample_periods = 10;

static Status judge_forces(const RunRecord *record, RunVerdict *verdict, Yardstick yardstick, Error *error)
{
    verdict->count = record_force_count(record);
    for (int i = 0; i < verdict->count; i++) {
        yardstick.against = i == DRAG ? CONVERGENCE_LEAST_FORCE : verdict->findings[DRAG].scale;
        TRY(convergence_judge(timeline_window(&record->forces, TIMELINE_FIRST + i), yardstick,
                              &verdict->findings[i], error));
        if (verdict->findings[i].behaviour > verdict->findings[verdict->worst].behaviour &&
            !record_is_mirrored_away(record, i))
            verdict->worst = i;
    }
    if (record_has_reached_tolerance(record)) /* which widens the interval */
        verdict->findings[DRAG].error = record_total(record, DRAG, "error");
    return STATUS_OK;
}

Status verdict_evaluate(const RunRecord *record, RunVerdict *verdict, Error *error)
{
    const bool has_body = case_obstacle_count(record->spec) > 0;
    const double span = fmax(record->time - record->average_from, 0), speed = case_flow_speed(record->spec);
    const Yardstick yardstick = {span / record_pass(record), record->time / span,
                                 CONVERGENCE_LEAST_FORCE * speed * speed / 2, record->spec->run.tolerance};
    const Series window = timeline_window(has_body ? &record->forces : &record->history, TIMELINE_FIRST);
    *verdict =
        (RunVerdict){.count = 1,
                     .passes = yardstick.passes,
                     .rows = window.count,
                     .doubts = (int)size_min((int64_t)json_array_size(record_doubts(record)), NOTES_MAX),
                     .is_unfinished = record->ending == ENDING_NONE};
    TRY(has_body ? judge_forces(record, verdict, yardstick, error)
                 : convergence_judge(window, yardstick, &verdict->findings[0], error));
    verdict->behaviour =
        record->ending == ENDING_DIVERGED ? BEHAVIOUR_DIVERGED : verdict->findings[verdict->worst].behaviour;
    return STATUS_OK;
}

const char *verdict_headline(const RunVerdict *verdict)
{
    if (verdict->behaviour == BEHAVIOUR_DIVERGED)
        return "Diverged";
    if (verdict->behaviour == BEHAVIOUR_TOO_SHORT)
        return "Too short to judge";
    if (!behaviour_is_converged(verdict->behaviour)) /* run.tolerance goes by the drag alone */
        return !behaviour_is_converged(verdict->findings[DRAG].behaviour) ? "Not converged"
               : verdict->worst == LIFT                                   ? "Not converged in lift"
                                                                          : "Not converged in side force";
    return verdict->doubts > 0      ? "Settled, but unreliable"
           : verdict->is_unfinished ? "Settled so far"
                                    : "Converged";
}

const char *verdict_word(Behaviour behaviour)
{
    static const char *const words[] = {"steady",    "periodic", "irregular", "uncertain",
                                        "unsettled", "drifting", "too short", "diverged"};
    return words[behaviour];
}

const char *verdict_style(Behaviour behaviour)
{
    return behaviour_is_converged(behaviour) ? "good" : behaviour == BEHAVIOUR_DIVERGED ? "bad" : "doubtful";
}

static const char *quantity_name(const RunRecord *record, int quantity)
{
    return case_obstacle_count(record->spec) > 0 ? record_coefficients[quantity].name : "Kinetic energy";
}

static void write_converged(Text *html, const RunRecord *record, const RunVerdict *verdict)
{
    const Finding *first = &verdict->findings[0];
    const bool has_body = case_obstacle_count(record->spec) > 0;
    const char *name = quantity_name(record, 0);
    double periods = HUGE_VAL; /* the fewest, since drag swings twice for each swing of lift */
    for (int i = 0; i < verdict->count; i++)
        if (verdict->findings[i].behaviour == BEHAVIOUR_PERIODIC && !record_is_mirrored_away(record, i))
            periods = fmin(periods, verdict->findings[i].periods);
    if (verdict->behaviour == BEHAVIOUR_STEADY)
        text_append(html, "The flow is steady: its %s stopped changing.",
                    has_body ? "forces have" : "kinetic energy has");
    else if (verdict->behaviour == BEHAVIOUR_PERIODIC)
        text_append(html, "The flow is periodic. The means cover %.0f periods, and do not drift.",
                    floor(periods));
    else
        text_append(html, "The flow varies irregularly, but shows no drift that the window can detect.");
    text_append(html,
                " A longer run should move the mean %c%s by under %s. The error from the size of the cells "
                "comes on top of that, and can be far larger: to see it, run again with other cells.",
                tolower(name[0]), name + 1, figure_percent(fmax(first->error / first->scale, 1e-4)).text);
}

/* As one word of a shell, which no program takes for an option. */
static void write_folder(Text *html, const RunRecord *record)
{
    const char *name = record->name.text;
    bool is_plain = true;
    for (const char *at = name; *at; at++)
        is_plain &= (unsigned char)*at > 127 || isalnum((unsigned char)*at) || strchr("._-+=,", *at);
    text_append(html, "%s%s", *name == '-' ? "./" : "", is_plain ? "" : "'");
    for (FilePath piece; *name;) {
        const int length = (int)strcspn(name, "'");
        snprintf(piece.text, sizeof piece.text, "%.*s%s", length, name, name[length] ? "'\\''" : "");
        page_text(html, piece.text);
        name += length + (name[length] != 0);
    }
    text_append(html, "%s", is_plain ? "" : "'");
}

/* The folder's own case has every --set of the run, which the user's file lacks. Close it with "</code>". */
static void begin_command(Text *html, const RunRecord *record, const char *purpose, bool resumes)
{
    text_append(html, "<p>%s, run this where its folder lies: <code class=\"command\">squall run ", purpose);
    write_folder(html, record);
    text_append(html, "/case.yaml --out ");
    write_folder(html, record);
    text_append(html, resumes ? " <span>--resume</span>" : "-longer");
}

/* The steps are those of a finished run; any other has only to go on. */
static void advise_longer(Text *html, const RunRecord *record, double end, double average_from)
{
    if (record->ending != ENDING_FINISHED)
        return;
    const bool resumes = record->spec->output.checkpoint != 0;
    text_append(html, "</p>\n");
    begin_command(html, record, resumes ? "To go on from here" : "To repeat it for longer", resumes);
    text_append(html, " <span>--set run.time=%s</span>", figure_of(end, 3).text);
    if (record_has_reached_tolerance(record))
        text_append(html, " <span>--set run.tolerance=0</span>");
    if (average_from > record->average_from)
        text_append(html, " <span>--set run.average_from=%s</span>", figure_of(average_from, 3).text);
    text_append(html, "</code>");
}

static void write_too_short(Text *html, const RunRecord *record, const RunVerdict *verdict)
{
    const double periods = verdict->findings[verdict->worst].periods,
                 span = record->time - record->average_from;
    double wanted =
        fmax(ample_passes * record_pass(record), 2 * CONVERGENCE_FEWEST_ROWS * record->spec->output.every);
    if (JSON_AT(record->summary, "coarse_grid")) {
        text_append(html,
                    "There are no means yet: the wake is still forming on coarse grid %g, before time 0.",
                    JSON_FIGURE_AT(record->summary, "coarse_grid", "number"));
    } else if (verdict->rows == 0) {
        text_append(html, "There are no means yet: averaging starts at %s s.",
                    figure_of(record->average_from, 4).text);
    } else if (verdict->passes < CONVERGENCE_FEWEST_PASSES) {
        text_append(html, "While the means were taken, the wind crossed only %s of the body’s length.",
                    figure_percent(verdict->passes).text);
    } else if (verdict->rows < CONVERGENCE_FEWEST_ROWS) {
        text_append(html,
                    "The means rest on %d of the %d rows that a test needs; see <code>output.every</code>.",
                    (int)verdict->rows, CONVERGENCE_FEWEST_ROWS);
    } else {
        text_append(html, "The means cover %.1f periods of an oscillation, and a test needs %d.", periods,
                    CONVERGENCE_FEWEST_PERIODS);
        wanted = span * ample_periods / periods;
    }
    const double from = fmax(record->average_from, ample_passes * record_pass(record));
    advise_longer(html, record, fmax(from + wanted, 1.5 * record->time), from);
}

static void write_drift(Text *html, const RunRecord *record, const Finding *finding, const char *name)
{
    const double rise = fabs(finding->drift), span = record->time - record->average_from;
    text_append(html, "%s is still drifting: it %s by %s", name, finding->drift > 0 ? "rose" : "fell",
                figure_of(rise, 2).text);
    if (rise < fabs(finding->mean))
        text_append(html, ", or %s,", figure_percent(rise / fabs(finding->mean)).text);
    text_append(html,
                " while the mean was taken. At that rate it would move by %s in another %s s, the run’s "
                "length so far. A converged one moves by under %s.",
                figure_of(rise * record->time / span, 2).text, figure_of(record->time, 3).text,
                figure_of(finding->allowed / 2, 2).text);
}

static void write_unconverged(Text *html, const RunRecord *record, const RunVerdict *verdict)
{
    const Finding *worst = &verdict->findings[verdict->worst];
    const char *name = quantity_name(record, verdict->worst);
    const double span = record->time - record->average_from;
    if (verdict->behaviour == BEHAVIOUR_UNCERTAIN) {
        /* Intervals shrink as the root of the window, and a wide one is itself only roughly known. */
        const double growth = fmin(2 * pow(worst->doubt / worst->allowed, 2), 8);
        text_append(html, "%s is known only to ± %s, where ± %s would do. It needs a longer average.", name,
                    figure_of(worst->doubt, 2).text, figure_of(worst->allowed, 2).text);
        advise_longer(html, record, record->average_from + growth * span, record->average_from);
        return;
    }
    if (verdict->behaviour == BEHAVIOUR_DRIFTING)
        write_drift(html, record, worst, name);
    else
        text_append(
            html, "%s has an oscillation that is still %s: it ended at %s times the size that it began with.",
            name, worst->growth > 1 ? "growing" : "dying away", figure_of(worst->growth, 2).text);
    advise_longer(html, record, 2 * record->time, record->time);
}

static void write_doubts(Text *html, const RunRecord *record, const RunVerdict *verdict)
{
    text_append(html, "<p>A longer run would not mend %s:</p>\n", verdict->doubts > 1 ? "these" : "this");
    for (int i = 0; i < verdict->doubts; i++)
        page_note(html, "mark doubtful", json_as_text(json_array_get(record_doubts(record), (size_t)i)));
}

void verdict_write(Text *html, const RunRecord *record, const RunVerdict *verdict)
{
    const bool has_doubts = verdict->doubts > 0 && verdict->behaviour != BEHAVIOUR_DIVERGED;
    text_append(html, "<div id=\"verdict\" class=\"%s\" data-verdict=\"%s\">\n<h2>%s</h2>\n<p>",
                has_doubts ? "doubtful" : verdict_style(verdict->behaviour), verdict_word(verdict->behaviour),
                verdict_headline(verdict));
    if (verdict->behaviour == BEHAVIOUR_DIVERGED)
        text_append(html,
                    "The flow blew up by %s s, so this run has no result. Try a lower "
                    "<code>model.mach</code> or smaller cells.",
                    figure_of(record->time, 4).text);
    else if (verdict->behaviour == BEHAVIOUR_TOO_SHORT)
        write_too_short(html, record, verdict);
    else if (behaviour_is_converged(verdict->behaviour))
        write_converged(html, record, verdict);
    else
        write_unconverged(html, record, verdict);
    text_append(html, "</p>\n");
    if (has_doubts)
        write_doubts(html, record, verdict);
    if (record->ending == ENDING_STOPPED) {
        begin_command(html, record, "The run was stopped early. To finish it", true);
        text_append(html, "</code></p>\n");
    }
    if (record->ending == ENDING_NONE)
        text_append(html, "<p>The run is unfinished: it is still going, or was killed. These are its figures "
                          "so far.</p>\n");
    const size_t warnings = json_array_size(JSON_AT(record->summary, "warnings"));
    if (warnings > 0)
        text_append(html, "<p><a href=\"#warnings\">The run gave %zu warning%s.</a></p>\n", warnings,
                    warnings == 1 ? "" : "s");
    text_append(html, "</div>\n");
}

void verdict_write_evidence(Text *html, const RunRecord *record, const RunVerdict *verdict)
{
    if (verdict->rows == 0 || verdict->behaviour == BEHAVIOUR_DIVERGED)
        return;
    page_begin_table(html, "|Behaviour|Mean|Allowed|Drift");
    for (int i = 0; i < verdict->count; i++) {
        const Finding *finding = &verdict->findings[i];
        if (record_is_mirrored_away(record, i))
            continue;
        text_append(html, "<tr><th>%s</th><td><span class=\"mark %s\">%s</span></td>",
                    quantity_name(record, i), verdict_style(finding->behaviour),
                    verdict_word(finding->behaviour));
        page_coefficient_cell(html, finding->mean, finding->error);
        text_append(html, "<td>%s</td>", figure_interval(finding->allowed).text);
        page_coefficient_cell(html, finding->drift, finding->drift_error);
        text_append(html, "</tr>\n");
    }
    page_end_table(html);
    text_append(html, "<p class=\"aside\">A converged mean has an interval no wider than allowed. The drift "
                      "is a straight line’s rise over the window.</p>\n");
}
