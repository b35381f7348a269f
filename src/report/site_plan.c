#include "report/site_plan.h"

#include <string.h>

#include "grid/bounds.h"
#include "report/graphics/page.h"

/* Outlines are placed to one part in UNITS of the map. Those of a whole city would only blacken it. */
enum { UNITS = 1000, MOST_PATH_BYTES = 200000 };

static void rank_building(Buildings *ranking, const char *name, const json_t *loads)
{
    const double moment = hypot(JSON_FIGURE_AT(loads, "mx", "mean"), JSON_FIGURE_AT(loads, "my", "mean"));
    int place = (int)size_min(ranking->total++, SITE_MOST_BUILDINGS);
    for (; place > 0 && moment > ranking->items[place - 1].moment; place--)
        ranking->items[place] = ranking->items[place - 1];
    ranking->items[place] = (LoadedBuilding){name, loads, moment};
}

static void rank_buildings(Buildings *ranking, json_t *buildings)
{
    const char *name;
    json_t *loads;
    json_object_foreach(buildings, name, loads)
    {
        if (JSON_AT(loads, "parts"))
            rank_buildings(ranking, JSON_AT(loads, "parts"));
        else
            rank_building(ranking, name, loads);
    }
}

Buildings site_rank_buildings(const RunRecord *record)
{
    Buildings ranking = {0};
    rank_buildings(&ranking, JSON_AT(record->summary, "base_loads", "bodies"));
    return ranking;
}

/* From the left and from the top. */
static double share_of(const Slice *map, int side, double place)
{
    const double share = (place - map->low[side]) / (map->high[side] - map->low[side]);
    return side ? 1 - share : share;
}

/* False if the triangle does not reach across that height. */
static bool cut_triangle(const SurfaceFile *surface, int64_t triangle, const Slice *ground, double level,
                         Vec3 ends[2])
{
    const float *heights = ground->values[SLICE_GROUND];
    Vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = surface->points[surface->corners[triangle][i]];
        corners[i].v[2] -=
            level + (heights ? slice_at(ground, heights, corners[i].v[0], corners[i].v[1]) : 0);
    }
    return slice_cut_triangle(corners, 2, 0, ends);
}

static void add_segment(Text *path, const Slice *map, const Vec3 ends[2])
{
    double at[2][2];
    for (int side = 0; side < 2; side++) {
        for (int end = 0; end < 2; end++)
            at[end][side] = round(UNITS * share_of(map, side, ends[end].v[side]));
        if (fmax(at[0][side], at[1][side]) < 0 || fmin(at[0][side], at[1][side]) > UNITS)
            return;
    }
    if ((at[0][0] != at[1][0] || at[0][1] != at[1][1]) && path->length <= MOST_PATH_BYTES)
        text_append(path, "M%.0f %.0fl%.0f %.0f", at[0][0], at[0][1], at[1][0] - at[0][0],
                    at[1][1] - at[0][1]);
}

/* In shares of the map, at about its width on a phone. */
static Bounds label_bounds(const Slice *map, double x, double y, const char *name)
{
    const double letter = 0.02, line = 0.04 * (map->high[0] - map->low[0]) / (map->high[1] - map->low[1]);
    const Vec3 middle = vec3(x, y, 0), half = vec3(letter * (double)strlen(name) / 2, line / 2, 0);
    return (Bounds){vec3_subtract(middle, half), vec3_add(middle, half)};
}

/* A name gives way to that of a more loaded building. */
static void write_names(Text *drawing, const RunRecord *record, const Slice *map)
{
    const Buildings buildings = site_rank_buildings(record);
    Bounds labels[SITE_MOST_BUILDINGS];
    int count = 0;
    /* One name is that of a whole mesh, whose middle may well be a street. */
    for (int i = 0; i < buildings.total && i < SITE_MOST_BUILDINGS && buildings.total > 1; i++) {
        const json_t *base = JSON_AT(buildings.items[i].loads, "base");
        const double x = share_of(map, 0, json_as_figure(json_array_get(base, 0))),
                     y = share_of(map, 1, json_as_figure(json_array_get(base, 1)));
        labels[count] = label_bounds(map, x, y, buildings.items[i].name);
        bool is_clear = x > 0 && x < 1 && y > 0 && y < 1;
        for (int other = 0; other < count; other++)
            is_clear &= !bounds_overlap(labels[other], labels[count], 0);
        if (!is_clear)
            continue;
        count++;
        text_append(drawing, "<text class=\"building\" x=\"%.2f%%\" y=\"%.2f%%\" dy=\"4\">", 100 * x,
                    100 * y);
        page_text(drawing, buildings.items[i].name);
        text_append(drawing, "</text>");
    }
}

static Status write_outlines(SitePlan *plan, const Case *spec, const SurfaceFile *surface, const Slice *map,
                             const Slice *ground, double above_ground, Error *error)
{
    const double level = above_ground + (ground->values[SLICE_GROUND] ? 0 : spec->tunnel.min.v[2]);
    Text path = {0};
    for (int64_t triangle = 0; triangle < surface->triangle_count; triangle++) {
        Vec3 ends[2];
        if (case_is_terrain(spec, surface->body[triangle]) ||
            !cut_triangle(surface, triangle, ground, level, ends))
            continue;
        add_segment(&path, map, ends);
        bounds_include(&plan->outlined, ends[0]);
        bounds_include(&plan->outlined, ends[1]);
    }
    if (path.length > 0 && path.length <= MOST_PATH_BYTES)
        text_append(&plan->drawing,
                    "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\"><path class=\"footprints\" "
                    "d=\"%s\"/></svg>",
                    UNITS, UNITS, path.data);
    const Status status = text_check(&path, error);
    text_free(&path);
    return status;
}

Status site_plan_make(SitePlan *plan, const Comm *alone, const RunRecord *record, const SurfaceFile *surface,
                      const Slice *map, double above_ground, Error *error)
{
    Slice ground = {0};
    Status status = STATUS_OK;
    plan->outlined = bounds_empty();
    if (record->spec->terrain_number > 0)
        status = slice_read_ground(&ground, alone, record, SLICE_MOST_POINTS, error);
    text_append(&plan->drawing, "<svg>"); /* which clips them */
    if (status == STATUS_OK)
        status = write_outlines(plan, record->spec, surface, map, &ground, above_ground, error);
    write_names(&plan->drawing, record, map);
    text_append(&plan->drawing, "</svg>");
    slice_free(&ground);
    return status == STATUS_OK ? text_check(&plan->drawing, error) : status;
}

void site_plan_draw(const SitePlan *plan, Text *html)
{
    text_append_bytes(html, plan->drawing.data, (size_t)plan->drawing.length);
}
