#include "report/comparison/polar.h"

#include <fnmatch.h>
#include <string.h>

/* A step between angles is part of the straight stretch if its slope is within this share of the fit's. */
static const double straightness = 0.2;

/* A run may widen the slope's interval only up to this share of the slope. */
static const double slope_precision = 0.02;

typedef struct {
    double slope, intercept, slope_error;
} Line;

/* What a key turns about. `rotate` turns about x, y and z in turn, so the later angles move an axis. */
static Vec3 axis_of(const RunSet *set, const ComparedRun *run, const char *key)
{
    if (strcmp(key, "attitude.pitch") == 0)
        return run->dimensions == 3 ? vec3(0, 1, 0) : vec3(0, 0, -1);
    Vec3 axis = {{0}};
    const int length = (int)strlen(key), own = key[length - 1] - 'x';
    if (fnmatch("bodies.*.rotate.[xyz]", key, 0) != 0)
        return axis;
    axis.v[own] = 1;
    for (int later = own + 1; later < 3; later++) {
        char name[CASE_MAX_NAME_BYTES + 32];
        snprintf(name, sizeof name, "%.*s%c", length - 1, key, 'x' + later);
        axis = vec3_turned(axis, later, json_number_value(run_set_setting(set, run, name)));
    }
    return axis;
}

/* 1 or -1, or NaN if the key turns about another axis. */
static double sense_of(const RunSet *set, const ComparedRun *run, int key)
{
    const double along =
        vec3_dot(axis_of(set, run, set->keys[key].name), vec3_cross(run->lift, vec3(1, 0, 0)));
    return fabs(along) > 0.999 ? copysign(1, along) : nan("");
}

static bool is_angle_of_attack(const RunSet *set, int key)
{
    bool is_angle = set->keys[key].is_swept && set->keys[key].is_numeric && set->has_quantity[LIFT];
    for (int i = 0; i < set->run_count && is_angle; i++)
        is_angle = !isnan(sense_of(set, &set->runs[i], key));
    return is_angle && run_set_makes_curves(set, key);
}

static void take_moment(ComparedRun *run)
{
    const PitchAxis pitch = case_pitch_axis(run->lift);
    const int moment = FORCE_COEFFICIENTS + pitch.axis;
    for (StudyGrid grid = GRID_OWN; grid < STUDY_GRIDS; grid++) {
        run->on_grids[PITCHING_MOMENT][grid] = run->on_grids[moment][grid];
        run->on_grids[PITCHING_MOMENT][grid].value *= pitch.sense;
    }
    run->means[PITCHING_MOMENT] = pitch.sense * run->means[moment];
    run->errors[PITCHING_MOMENT] = run->errors[moment];
}

/* By least squares. The slope's interval is what the runs' own intervals give it. */
static Line fit_line(ComparedRun *const *runs, int count, int quantity)
{
    double middle = 0, mean = 0, spread = 0, product = 0, variance = 0;
    for (int i = 0; i < count; i++) {
        middle += runs[i]->alpha / count;
        mean += runs[i]->means[quantity] / count;
    }
    for (int i = 0; i < count; i++) {
        const double offset = runs[i]->alpha - middle;
        spread += offset * offset;
        product += offset * runs[i]->means[quantity];
        variance += pow(offset * fmax(runs[i]->errors[quantity], 0), 2);
    }
    return (Line){product / spread, mean - product / spread * middle, sqrt(variance) / spread};
}

/* Whether the step of a pair at either end goes on as a stretch does, as far as their intervals tell. A
 * stalled run's interval is so wide that it would pass, and then spoil the fit. */
static bool continues(ComparedRun *const *stretch, int count, ComparedRun *const *pair)
{
    const Line line = fit_line(stretch, count, LIFT), step = fit_line(pair, 2, LIFT),
               longer = fit_line(pair < stretch ? pair : stretch, count + 1, LIFT);
    return fabs(step.slope - line.slope) <=
               straightness * fabs(line.slope) + hypot(step.slope_error, line.slope_error) &&
           longer.slope_error <= fmax(line.slope_error, slope_precision * fabs(line.slope));
}

/* Twice the slope's standard error, from how the runs lie about the line. */
static double scatter_of(ComparedRun *const *runs, int count, Line lift)
{
    double sum = 0, squares = 0, misfit = 0;
    for (int i = 0; i < count; i++) {
        sum += runs[i]->alpha;
        squares += runs[i]->alpha * runs[i]->alpha;
        misfit += pow(runs[i]->means[LIFT] - lift.intercept - lift.slope * runs[i]->alpha, 2);
    }
    return count > 2 ? 2 * sqrt(misfit / (count - 2) / (squares - sum * sum / count)) : 0;
}

/* The stretch grows from the two angles nearest to 0, always towards the smaller angle. */
static PolarFit fit_polar(ComparedRun *const *runs, int count)
{
    int first = 0;
    while (first + 2 < count && fabs(runs[first + 1]->alpha + runs[first + 2]->alpha) <
                                    fabs(runs[first]->alpha + runs[first + 1]->alpha))
        first++;
    int length = 2;
    for (bool grows = true; grows; length += grows) {
        const int last = first + length - 1;
        const bool may_rise = last + 1 < count && continues(runs + first, length, runs + last);
        const bool may_fall = first > 0 && continues(runs + first, length, runs + first - 1);
        grows = may_rise || may_fall;
        first -= may_fall && (!may_rise || fabs(runs[first - 1]->alpha) < fabs(runs[last + 1]->alpha));
    }
    const Line lift = fit_line(runs + first, length, LIFT),
               moment = fit_line(runs + first, length, PITCHING_MOMENT);
    const bool has_lift_slope = fabs(lift.slope) > lift.slope_error;
    return (PolarFit){.from = runs[first]->alpha,
                      .to = runs[first + length - 1]->alpha,
                      .lift_slope = lift.slope,
                      .lift_slope_error = hypot(lift.slope_error, scatter_of(runs + first, length, lift)),
                      .zero_lift_angle = has_lift_slope ? -lift.intercept / lift.slope : nan(""),
                      .moment_slope = moment.slope,
                      .static_margin = has_lift_slope ? -moment.slope / lift.slope : nan("")};
}

static double interpolate(ComparedRun *const *pair, int quantity, double angle)
{
    const Line line = fit_line(pair, 2, quantity);
    return line.intercept + line.slope * angle;
}

/* Between the two runs where the moment changes sign; of several places, the nearest to 0. */
static void find_trim(ComparedRun *const *runs, int count, PolarFit *fit)
{
    fit->trim_angle = fit->trim_lift = fit->trim_lift_over_drag = nan("");
    for (int i = 0; i + 1 < count; i++) {
        const Line step = fit_line(runs + i, 2, PITCHING_MOMENT);
        const double angle = -step.intercept / step.slope;
        if (runs[i]->means[PITCHING_MOMENT] * runs[i + 1]->means[PITCHING_MOMENT] > 0 ||
            fabs(angle) >= fabs(fit->trim_angle) || isnan(angle))
            continue;
        fit->trim_angle = angle;
        fit->trim_lift = interpolate(runs + i, LIFT, angle);
        fit->trim_lift_over_drag = fit->trim_lift / interpolate(runs + i, DRAG, angle);
    }
}

/* Only finished runs count, and one at each angle. */
static void fit_family(const Family *family)
{
    ComparedRun *runs[COMPARISON_MOST_RUNS];
    const bool falls = family->runs[0]->alpha > family->runs[family->count - 1]->alpha;
    int count = 0;
    for (int i = 0; i < family->count; i++) {
        ComparedRun *run = family->runs[falls ? family->count - 1 - i : i];
        if (run->ending == ENDING_FINISHED && isfinite(run->means[LIFT]) &&
            (count == 0 || run->alpha > runs[count - 1]->alpha))
            runs[count++] = run;
    }
    if (count < 2)
        return;
    PolarFit fit = fit_polar(runs, count);
    find_trim(runs, count, &fit);
    for (int i = 0; i < count; i++)
        fit.is_doubted |= runs[i]->doubts > 0;
    fit.is_known = true;
    for (int i = 0; i < family->count; i++)
        family->runs[i]->polar = fit;
}

Family polar_families(const RunSet *set)
{
    return run_set_families(set, run_set_other_keys(set, set->polar_key, false), set->polar_key);
}

void polar_find(RunSet *set)
{
    set->polar_key = -1;
    for (int key = set->key_count - 1; key >= 0; key--)
        set->polar_key = is_angle_of_attack(set, key) ? key : set->polar_key;
    if (set->polar_key < 0)
        return;
    set->polar_sense = sense_of(set, set->runs, set->polar_key);
    for (ComparedRun *run = set->runs; run < set->runs + set->run_count; run++) {
        run->alpha = sense_of(set, run, set->polar_key) * run_set_number(set, run, set->polar_key) + 0;
        take_moment(run);
        set->has_quantity[PITCHING_MOMENT] |= isfinite(run->means[PITCHING_MOMENT]) != 0;
    }
    for (Family family = polar_families(set); run_set_next_family(set, &family);)
        fit_family(&family);
}
