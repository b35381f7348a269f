#include "report/baseline/change.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

/* Of the drag. Steady runs have next to no interval, and would make rounding real. */
static const double negligible_share = 1e-4;

/* A steady drift widens an interval to about half of its rise over the window. So many intervals allow for
 * two more windows of it. */
static const double intervals_if_drifting = 5;

/* By how many of its intervals a real change must stand out. A force has a finding of its own, and the other
 * figures rest on them all. */
static double intervals_needed(const Design *design, int figure)
{
    const RunVerdict *verdict = &design->verdict;
    const int force = figure == DRAG_AREA ? DRAG : figure == LIFT_AREA ? LIFT : figure;
    if (verdict->rows < CONVERGENCE_FEWEST_ROWS || verdict->passes < CONVERGENCE_FEWEST_PASSES)
        return HUGE_VAL;
    const Behaviour behaviour =
        force < verdict->count ? verdict->findings[force].behaviour : verdict->behaviour;
    return behaviour <= BEHAVIOUR_UNCERTAIN ? 1 : intervals_if_drifting;
}

static bool rests_on_other_reference(const Design *design, int figure, bool on_own_area)
{
    const bool is_moment = figure >= FORCE_COEFFICIENTS && figure < COEFFICIENTS;
    const bool is_of_axle = figure >= FRONT_LIFT && figure <= FRONT_SHARE;
    const struct {
        const char *pattern;
        bool matters;
    } uses[] = {{"reference.area", on_own_area && figure <= REAR_LIFT},
                {"reference.length", is_moment},
                {"reference.centre.?", is_moment || is_of_axle || figure == CENTRE_OF_PRESSURE},
                {"reference.axles.?", is_of_axle},
                {"reference.lift.?", !is_moment && figure != DRAG && figure != DRAG_AREA && figure < THRUST},
                {"reference.speed", figure <= REAR_LIFT || figure == DRAG_AREA || figure == LIFT_AREA}};
    const char *key;
    json_t *values;
    json_object_foreach(design->differences[ASPECT_REFERENCE], key, values)
    {
        for (int i = 0; i < COUNT_OF(uses); i++)
            if (uses[i].matters && fnmatch(uses[i].pattern, key, 0) == 0)
                return true;
    }
    return false;
}

/* What a figure's changes are measured against: the drag, in that figure's unit, or the rotors' own. */
static double size_of(const Design *baseline, int figure)
{
    if (figure >= THRUST) {
        const double own = fabs(quantity_of(&baseline->record, figure).value);
        return own > 0 ? own : 1;
    }
    const double drag = fmax(fabs(record_total(&baseline->record, DRAG, "mean")), CONVERGENCE_LEAST_FORCE);
    return figure == DRAG_AREA || figure == LIFT_AREA          ? drag * design_area(baseline)
           : figure == CENTRE_OF_PRESSURE                      ? baseline->record.spec->reference.length
           : figure == FRONT_SHARE || figure == LIFT_OVER_DRAG ? 1
                                                               : drag;
}

/* The runs are independent, so their intervals add in quadrature. With Student's intervals that errs on the
 * wide side, as it does for runs that began alike. */
static Change judge(const Design *baseline, const Design *design, int figure, Estimate before, Estimate after,
                    bool on_own_area)
{
    const Estimate change = {after.mean - before.mean, hypot(before.error, after.error)};
    const double size = size_of(baseline, figure);
    const double needed = fmax(intervals_needed(baseline, figure), intervals_needed(design, figure));
    const ChangeVerdict verdict = isnan(change.mean + change.error) ? CHANGE_UNKNOWN
                                  : fabs(change.mean) <= fmax(change.error, negligible_share * size)
                                      ? CHANGE_NOISE
                                  : fabs(change.mean) > needed * change.error ? CHANGE_REAL
                                                                              : CHANGE_UNSETTLED;
    const Aspect cause = rests_on_other_reference(design, figure, on_own_area) ? ASPECT_REFERENCE
                         : design_differs(design, ASPECT_CONDITIONS)           ? ASPECT_CONDITIONS
                         : design_differs(design, ASPECT_GRID)                 ? ASPECT_GRID
                                                                               : ASPECT_DESIGN;
    return (Change){before, after, change, verdict, cause, size};
}

static Estimate scaled(Estimate estimate, double factor)
{
    return (Estimate){factor * estimate.mean + 0, factor * estimate.error}; /* never -0 */
}

/* From a half model's figure to the whole body's. */
static Estimate of_whole_body(const Design *design, int figure, Estimate estimate)
{
    if (record_is_mirrored_away(&design->record, figure))
        return scaled(estimate, figure == FRONT_SHARE || figure == CENTRE_OF_PRESSURE ? nan("") : 0);
    return scaled(estimate, record_whole_factor(&design->record, figure));
}

static Estimate total_of(const Design *design, int figure)
{
    const RunRecord *record = &design->record;
    if (figure >= THRUST) {
        const GridResult sum = quantity_of(record, figure);
        return (Estimate){sum.value, sum.error};
    }
    if (case_obstacle_count(record->spec) == 0)
        return (Estimate){nan(""), nan("")};
    return of_whole_body(
        design, figure,
        (Estimate){record_total(record, figure, "mean"), record_total(record, figure, "error")});
}

Change change_of_total(const Design *baseline, const Design *design, int figure)
{
    return judge(baseline, design, figure, total_of(baseline, figure), total_of(design, figure), true);
}

Change change_of_share(const Design *baseline, const Design *design, int coefficient, Estimate before,
                       Estimate after)
{
    const double factor = design_has_diverged(design) ? nan("") : design_area(design) / design_area(baseline);
    return judge(baseline, design, coefficient, of_whole_body(baseline, coefficient, before),
                 scaled(of_whole_body(design, coefficient, after), factor), false);
}

const char *change_word(Change change)
{
    static const char *const words[] = {"", "noise", "unsettled", "real"};
    return words[change.verdict];
}

const char *change_caveat(Change change)
{
    static const char *const words[ASPECTS] = {"", "grid", "conditions", "reference"};
    return words[change.cause];
}

const char *change_phrase(Change change)
{
    static const char *const real[ASPECTS] = {"real", "real, unless due to the grid",
                                              "real, unless due to the conditions", "on another reference"};
    static const char *const others[] = {"unknown", "within the noise", "too early to tell"};
    return change.verdict == CHANGE_REAL ? real[change.cause] : others[change.verdict];
}

static Figure with_sign(double value, Figure figure)
{
    Figure result;
    snprintf(result.text, sizeof result.text, "%s%.60s",
             value > 0 && strpbrk(figure.text, "123456789") ? "+" : "", figure.text);
    return result;
}

/* With four decimals, or more for a small body's areas and a wing's drag. */
static Figure rounded(Change change, double value)
{
    const double step = fmin(pow(10, floor(log10(change.size)) - 2), 1e-4);
    return step < 1e-4 && fabs(value) >= step / 2 ? figure_in_steps(step * round(value / step), step)
                                                  : figure_coefficient(value);
}

static Figure interval_of(Change change, Estimate estimate)
{
    Figure interval = {""};
    if (isfinite(estimate.error))
        snprintf(interval.text, sizeof interval.text, "± %.56s", rounded(change, estimate.error).text);
    return interval;
}

Figure change_figure(Change change)
{
    return with_sign(change.change.mean, rounded(change, change.change.mean));
}

Figure change_interval(Change change)
{
    return interval_of(change, change.change);
}

Figure change_percent(Change change)
{
    const double share = change.change.mean / fabs(change.before.mean);
    const bool has_size =
        fabs(change.before.mean) > fmax(2 * change.before.error, change.size / 100) && fabs(share) < 10;
    return has_size ? with_sign(share, figure_percent(share)) : (Figure){""};
}

void change_write_mark(Text *html, Change change)
{
    const bool is_plain = change.verdict == CHANGE_REAL && change.cause == ASPECT_DESIGN;
    text_append(html, "<span class=\"mark%s\">%s</span>",
                is_plain                             ? " good"
                : change.verdict >= CHANGE_UNSETTLED ? " doubtful"
                                                     : "",
                change_phrase(change));
}

void change_write_runs(Text *html, Change change)
{
    for (int run = 0; run < 2; run++) {
        const Estimate own = run ? change.after : change.before;
        text_append(html, "<td>%s <small>%s</small></td>", rounded(change, own.mean).text,
                    interval_of(change, own).text);
    }
}

void change_write_cells(Text *html, Change change, const char *percent)
{
    text_append(html, "<td>%s <small>%s</small></td>", change_figure(change).text,
                change_interval(change).text);
    if (percent)
        text_append(html, "<td>%s</td>", percent);
    text_append(html, "<td style=\"width:13em;text-align:left;white-space:normal;overflow-wrap:normal\">");
    change_write_mark(html, change);
    text_append(html, "</td>");
}
