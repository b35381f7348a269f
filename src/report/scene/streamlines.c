#include "report/scene/streamlines.h"

/* Of a line, each way from its seed. A short one is left out. */
enum { LEAST_POINTS = 100, MOST_POINTS = 200, SHORT_POINTS = 8 };

/* The share of its reach over which a line tapers at each end. */
static const float taper = 0.07F;

enum { RAKE_LINES = 8, STREET_LINES = 28, RING_LINES = 20, WAKE_LINES = 16, OTHER_LINES = 48 };

/* The unit vector along the flow, times `way`. */
static bool find_direction(const Volume *volume, Vec3 place, int way, Vec3 *direction, float *speed)
{
    float values[VOLUME_VALUES];
    if (!volume_sample(volume, place, values))
        return false;
    *speed = (float)vec3_length(vec3_of_floats(values));
    for (int axis = 0; axis < 3; axis++)
        values[axis] = volume->counts[axis] > 1 ? (float)way * values[axis] : 0;
    *direction = vec3_unit(vec3_of_floats(values));
    return isfinite(vec3_dot(*direction, *direction));
}

/* By the midpoint rule. A direction that turns back within a step marks a point of stagnation. */
static bool advance(const Volume *volume, int way, double step, Vertex *point, Vec3 *direction)
{
    Vec3 middle;
    if (!find_direction(volume, vec3_add(point->place, vec3_scale(*direction, step / 2)), way, &middle,
                        &point->value) ||
        vec3_dot(middle, *direction) < 0)
        return false;
    point->place = vec3_add(point->place, vec3_scale(middle, step));
    return find_direction(volume, point->place, way, direction, &point->value);
}

/* Each way, a line has up to `points`, with `steps` of this length between them. */
typedef struct {
    int points, steps;
    double length;
} Pace;

/* Steps are about half a spacing. */
static Pace pace_for(const Volume *volume, double reach)
{
    double finest = HUGE_VAL;
    for (int axis = 0; axis < 3; axis++)
        finest = volume->counts[axis] > 1 ? fmin(finest, volume->spacing.v[axis]) : finest;
    const double wanted = ceil(2 * reach / finest), points = fmin(fmax(wanted, LEAST_POINTS), MOST_POINTS),
                 steps = fmin(ceil(wanted / points), 16);
    return (Pace){(int)points, (int)steps, reach / (points * steps)};
}

/* Fills the points on one side of the seed, and returns their count. */
static int follow(const Volume *volume, int way, Pace pace, Vertex *seed)
{
    Vec3 direction;
    if (!find_direction(volume, seed->place, way, &direction, &seed->value))
        return 0;
    Vertex point = *seed;
    for (int count = 0; count < pace.points; count++) {
        for (int step = 0; step < pace.steps; step++)
            if (!advance(volume, way, pace.length, &point, &direction))
                return count;
        *(seed += way) = point;
    }
    return pace.points;
}

Status streamline_add(const Volume *volume, Vec3 seed, double reach, Model *model, Error *error)
{
    const Pace pace = pace_for(volume, reach);
    Vertex line[2 * MOST_POINTS + 1];
    line[MOST_POINTS] = (Vertex){.place = seed};
    const int back = follow(volume, -1, pace, &line[MOST_POINTS]),
              count = back + 1 + follow(volume, 1, pace, &line[MOST_POINTS]);
    Vertex *points = &line[MOST_POINTS - back];
    for (int i = 0; i < count; i++)
        points[i].width =
            sqrtf(fminf((float)(i < count - i ? i + 1 : count - i) / (taper * (float)pace.points), 1));
    return count > SHORT_POINTS ? model_add_line(model, points, count, error) : STATUS_OK;
}

static Status add_from(const Volume *volume, Vec3 seed, double reach, Model *model, Error *error)
{
    const Bounds points = {volume->first, volume_place(volume, volume_points(volume) - 1)};
    return streamline_add(volume, bounds_clamp(points, seed), reach, model, error);
}

/* It stands upstream, a little off the middle plane, where a line would end at the nose. On a site it lies
 * across the streets instead. */
static Status add_rake(const Volume *volume, const Subject *subject, double reach, Model *model, Error *error)
{
    const double size = subject_size(subject),
                 ahead = -subject->length / 2 - (subject->is_site ? 0 : 0.15 * size);
    const double height = fmax(subject->height, 0.2 * size);
    const int count = subject->is_site ? STREET_LINES : RAKE_LINES;
    for (int i = 0; i < count; i++) {
        const double share = (i + 0.5) / count - 0.5;
        const Vec3 seed =
            subject->is_site
                ? subject_place(subject, ahead, 0.9 * share * subject->width, -0.4 * subject->height)
                : subject_place(subject, ahead, 0.004 * size, (1.1 * share + 0.1) * height);
        TRY(add_from(volume, seed, reach, model, error));
    }
    return STATUS_OK;
}

/* Each seed comes in towards the subject's axis, and stops short of the first solid. */
static Status add_ring(const Volume *volume, const Subject *subject, double reach, Model *model, Error *error)
{
    enum { STEPS = 32 };
    const double gap = fmax(1.2 * volume->spacing.v[0], 0.015 * subject_size(subject));
    for (int i = 0; i < RING_LINES; i++) {
        const double angle = 2 * PI * (i + 0.25) / RING_LINES,
                     square = fmax(fabs(cos(angle)), fabs(sin(angle)));
        const double aside = cos(angle) / square * (subject->width / 2 + gap),
                     up = sin(angle) / square * (subject->height / 2 + gap), length = hypot(aside, up);
        double share = 1;
        float values[VOLUME_VALUES];
        for (int step = STEPS - 1; step >= STEPS / 2; step--) {
            const double probe = (double)step / STEPS - 0.8 * gap / length;
            if (!volume_sample(volume, subject_place(subject, 0, probe * aside, probe * up), values))
                break;
            share = (double)step / STEPS;
        }
        TRY(streamline_add(volume, subject_place(subject, 0, share * aside, share * up), reach, model,
                           error));
    }
    return STATUS_OK;
}

/* How much a point deserves a line: by its loss of speed in a wind, and by its speed in still air. */
static double weight_of(const Subject *subject, const float values[VOLUME_VALUES])
{
    const Vec3 velocity = vec3_scale(vec3_of_floats(values), 1 / subject->speed);
    if (isnan(values[0]))
        return 0;
    if (subject->is_still)
        return pow(vec3_dot(velocity, velocity), 2);
    const double loss = 0.8 - vec3_dot(velocity, subject->axes.wind);
    return loss > 0 ? loss * loss : 0;
}

/* Seeds lie at even steps of the running sum of the weights. Each is shifted by a share of the step that
 * never repeats, lest they line up with the grid. */
static Status add_by_weight(const Volume *volume, const Subject *subject, int lines, double reach,
                            Model *model, Error *error)
{
    const double golden = 0.6180339887498949;
    double total = 0, sum = 0, next = 0.5;
    for (int64_t point = 0; point < volume_points(volume); point++)
        total += weight_of(subject, volume->values[point]);
    int line = 0;
    for (int64_t point = 0; point < volume_points(volume) && line < lines; point++) {
        sum += weight_of(subject, volume->values[point]);
        if (!(sum * lines > next * total))
            continue;
        TRY(streamline_add(volume, volume_place(volume, point), reach, model, error));
        line++;
        next = line + fmod(0.5 + line * golden, 1);
    }
    return STATUS_OK;
}

/* By an additive recurrence, which fills a box evenly. */
static Status add_evenly(const Volume *volume, double reach, Model *model, Error *error)
{
    static const double steps[3] = {0.6180339887498949, 0.7548776662466927, 0.5698402909980532};
    const Bounds bounds = volume_bounds(volume);
    for (int line = 0; line < OTHER_LINES; line++) {
        Vec3 seed = bounds.min;
        for (int axis = 0; axis < 3; axis++)
            seed.v[axis] += fmod(0.5 + line * steps[axis], 1) * bounds_size(bounds).v[axis];
        TRY(streamline_add(volume, seed, reach, model, error));
    }
    return STATUS_OK;
}

Status streamlines_model(const Volume *volume, const Subject *subject, Model *model, Error *error)
{
    const double reach = 1.1 * bounds_longest_side(volume_bounds(volume));
    if (subject->is_tunnel)
        return add_evenly(volume, reach, model, error);
    if (subject->is_still)
        return add_by_weight(volume, subject, OTHER_LINES, reach, model, error);
    TRY(add_rake(volume, subject, reach, model, error));
    if (!subject->is_site)
        TRY(add_ring(volume, subject, reach, model, error));
    return add_by_weight(volume, subject, WAKE_LINES, reach, model, error);
}
