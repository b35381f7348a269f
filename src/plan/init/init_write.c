#include "plan/init/init_write.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "case/yaml/emitter.h"
#include "case/yaml/names.h"
#include "geometry/mesh/placement.h"
#include "grid/bounds.h"
#include "plan/init/init_schedule.h"

enum { COMMENT_COLUMN = 40 };

typedef struct {
    const Inference *inference;
    const Resolution *resolution;
    int body_level;
    Text *yaml;
} CaseWriter;

typedef struct {
    char text[CASE_MAX_NAME_BYTES];
} ShortText;

static ShortText format_point(Vec3 point, int dimensions)
{
    ShortText formatted = {"["};
    for (int axis = 0; axis < dimensions; axis++) {
        const size_t used = strlen(formatted.text);
        snprintf(formatted.text + used, sizeof formatted.text - used, "%s%s",
                 name_number(text_rounded(point.v[axis], 12) + 0).digits, axis + 1 < dimensions ? ", " : "]");
    }
    return formatted;
}

/* Ends the current line with a YAML comment. */
static void write_comment(const CaseWriter *writer, const char *comment)
{
    const Text *yaml = writer->yaml;
    const char *line_feed = yaml->data ? strrchr(yaml->data, '\n') : NULL;
    const int used = (int)(line_feed ? strlen(line_feed + 1) : (size_t)yaml->length);
    text_append(writer->yaml, "%*s  # %s\n", used < COMMENT_COLUMN ? COMMENT_COLUMN - used : 0, "", comment);
}

static void write_key(const CaseWriter *writer, const char *key, const char *value, const char *comment)
{
    text_append(writer->yaml, "%s: %s", key, value);
    write_comment(writer, comment);
}

static void write_number(const CaseWriter *writer, const char *key, double value, int digits,
                         const char *comment)
{
    write_key(writer, key, name_number(text_rounded(value, digits)).digits, comment);
}

/* In as few digits as place it within a thousandth of the size, or of a wing's chord. */
static Vec3 round_centre(const Inference *inference)
{
    const bool has_chord = inference->lift_axis && inference->reference_length > 0;
    const double size = has_chord ? inference->reference_length : vec3_length(bounds_size(inference->bounds));
    const double step = pow(10, floor(log10(size)) - 3);
    Vec3 centre = inference->centre;
    for (int axis = 0; axis < 3; axis++)
        centre.v[axis] = step * round(centre.v[axis] / step);
    return centre;
}

static void write_atmosphere(const CaseWriter *writer)
{
    const Site *site = &writer->inference->site;
    write_number(writer, "  speed", writer->inference->request.speed, 6, "m/s, at the profile's height");
    write_key(writer, "  direction", "270", "whence it blows, in degrees clockwise from north, which is +y");
    text_append(writer->yaml, "  profile:");
    write_comment(writer, "the ground's roughness and the gusts follow from it");
    write_number(writer, "    roughness", site->roughness, 3,
                 "m; sea 0.003, open country 0.05, suburbs 0.3, city 1");
    write_number(writer, "    height", site->wind_height, 3,
                 "m; a wind rose's speeds must be for this height");
}

static void write_wind(const CaseWriter *writer)
{
    const Inference *inference = writer->inference;
    text_append(writer->yaml, "fluid:\n");
    write_number(writer, "  density", 1.204, 4, "kg/m3, for air at 20 C; water has 998");
    write_number(writer, "  kinematic_viscosity", INIT_VISCOSITY, 4, "m2/s; water has 1.0e-6");
    text_append(writer->yaml, "wind:\n");
    if (inference->is_outdoors) {
        write_atmosphere(writer);
        return;
    }
    write_number(writer, "  speed", inference->request.speed, 6, "m/s, along +x");
    if (inference->floor == FLOOR_WALL) {
        text_append(
            writer->yaml, "  # profile: {power: 0.14, height: %s}",
            name_number(text_rounded(inference->bounds.max.v[2] - inference->floor_height, 3)).digits);
        write_comment(writer, "wind over open country, with that speed at this height");
    }
}

static void write_tunnel(const CaseWriter *writer)
{
    const Inference *inference = writer->inference;
    const Bounds tunnel = init_fitted_tunnel(inference, writer->resolution);
    text_append(writer->yaml, "tunnel:\n");
    write_key(writer, "  min", format_point(tunnel.min, inference->dimensions).text,
              inference->is_outdoors ? "m, for a west wind; it turns with the wind, and suits any direction"
                                     : "m; wide enough to stand for open air");
    text_append(writer->yaml, "  max: %s\n", format_point(tunnel.max, inference->dimensions).text);
    if (inference->floor != FLOOR_NONE)
        write_key(writer, "  faces", inference->floor == FLOOR_WALL ? "{zmin: wall}" : "{zmin: moving}",
                  "the floor: `wall` is fixed, and `moving` is a rolling road");
    if (!inference->is_outdoors)
        write_key(writer, "  turntable", "0", "degrees of yaw, about z");
}

/* With nothing that would need care in a --set, which splits at dots. */
static ShortText plain_name(const char *text, size_t length, const char *otherwise)
{
    ShortText name;
    snprintf(name.text, sizeof name.text / 2, "%.*s", (int)length, text);
    for (char *c = name.text; *c; c++)
        if ((unsigned char)*c <= ' ' || strchr(".=", *c))
            *c = '_';
    if (name_fault_of_body(name.text))
        snprintf(name.text, sizeof name.text, "%s", otherwise);
    return name;
}

static ShortText name_of_file(const char *path)
{
    const char *slash = strrchr(path, '/'), *file = slash ? slash + 1 : path;
    return plain_name(file, name_mesh_stem(file), "body");
}

/* Those names have no spaces, so a number after one cannot clash. */
static ShortText name_of_body(const InitRequest *request, int index)
{
    const ShortText own = name_of_file(request->paths[index]);
    int namesakes = 0;
    for (int i = 0; i < index; i++)
        namesakes += strcmp(name_of_file(request->paths[i]).text, own.text) == 0;
    ShortText name = own;
    if (namesakes > 0)
        snprintf(name.text, sizeof name.text, "%.100s %d", own.text, namesakes + 1);
    return name;
}

static const char *word_for_car_curve(Bounds car, const Detail *detail)
{
    const Vec3 size = bounds_size(car), place = vec3_subtract(bounds_middle(detail->box), car.min);
    const bool is_outermost = detail->box.min.v[1] < car.min.v[1] || detail->box.max.v[1] > car.max.v[1];
    if (place.v[0] < 0.1 * size.v[0])
        return "nose";
    return detail->side && is_outermost && place.v[2] > 0.6 * size.v[2] && place.v[0] < size.v[0] / 2
               ? "mirror"
               : "curve";
}

static const char *word_for_box(const Inference *inference, const Detail *detail)
{
    if (detail->reason == DETAIL_CLEARANCE)
        return "ground-clearance";
    if (detail->reason == DETAIL_TAIL)
        return bounds_middle(detail->box).v[0] < inference->centre.v[0] ? "canard" : "tail";
    if (detail->reason == DETAIL_GAP)
        return inference->is_town ? "lane" : inference->lift_axis ? "slot" : "gap";
    if (inference->lift_axis)
        return "leading-edge";
    return inference->kind == KIND_CAR ? word_for_car_curve(inference->bounds, detail) : "curve";
}

/* Left and right are a driver's or a pilot's. */
static ShortText word_for_detail(const Inference *inference, const Detail *detail)
{
    if (detail->part >= 0) {
        const WettedPart part = inference->surface.parts[detail->part];
        const char *name = inference->surface.names.data + size_max(part.name, 0);
        return part.name < 0 ? name_of_file(inference->request.paths[part.body])
                             : plain_name(name, strlen(name), "part");
    }
    static const char *const sides[2][3] = {{"-lower", "", "-upper"}, {"-left", "", "-right"}};
    ShortText word;
    snprintf(word.text, sizeof word.text, "%s%s", word_for_box(inference, detail),
             sides[inference->dimensions - 2][detail->side + 1]);
    return word;
}

static void write_detail_name(const CaseWriter *writer, const Detail *detail)
{
    ShortText name = word_for_detail(writer->inference, detail);
    int namesakes = 0;
    for (const Detail *other = writer->resolution->details; other < detail; other++)
        namesakes += strcmp(word_for_detail(writer->inference, other).text, name.text) == 0;
    if (namesakes > 0)
        snprintf(name.text + strlen(name.text), sizeof name.text / 4, " %d", namesakes + 1);
    emitter_quote(name.text, writer->yaml);
}

static void write_detail(const CaseWriter *writer, const Detail *detail)
{
    const Inference *inference = writer->inference;
    Text *yaml = writer->yaml;
    text_append(yaml, "    ");
    write_detail_name(writer, detail);
    text_append(yaml, ":");
    char comment[128];
    snprintf(comment, sizeof comment, "a %s of %.2g m gets %.0f cells",
             detail->reason == DETAIL_CURVE  ? "radius"
             : detail->reason == DETAIL_TAIL ? "chord"
                                             : "gap",
             detail->size, ldexp(detail->size, detail->depth) / writer->resolution->cell);
    write_comment(writer, comment);
    text_append(yaml, "      {level: %d, ", writer->body_level - detail->depth);
    if (detail->part < 0) {
        text_append(yaml, "min: %s, max: %s}\n", format_point(detail->box.min, inference->dimensions).text,
                    format_point(detail->box.max, inference->dimensions).text);
        return;
    }
    const WettedPart part = inference->surface.parts[detail->part];
    text_append(yaml, "body: ");
    emitter_quote(name_of_body(&inference->request, part.body).text, yaml);
    if (part.name >= 0) {
        text_append(yaml, ", parts: [");
        emitter_quote(inference->surface.names.data + part.name, yaml);
    }
    text_append(yaml, "%s}\n", part.name >= 0 ? "]" : "");
}

static void write_ground_box(const CaseWriter *writer, GroundBox box, bool is_approach)
{
    const double step = pow(10, floor(log10(writer->resolution->cell)));
    for (int axis = 0; axis < 3; axis++) {
        box.bounds.min.v[axis] = step * floor(box.bounds.min.v[axis] / step);
        box.bounds.max.v[axis] = step * ceil(box.bounds.max.v[axis] / step);
    }
    text_append(writer->yaml, is_approach ? "    the-approach:" : "    the-streets:");
    write_comment(writer,
                  is_approach ? "carries the gusts from the inlet" : "shrink it to the places that matter");
    text_append(writer->yaml, "      {level: %d, min: %s, max: %s}\n", writer->body_level + box.level,
                format_point(box.bounds.min, 3).text, format_point(box.bounds.max, 3).text);
}

static void write_grid(const CaseWriter *writer)
{
    const Resolution *resolution = writer->resolution;
    text_append(writer->yaml, "grid:\n");
    write_number(writer, "  cell", ldexp(resolution->cell, -writer->body_level), 6,
                 writer->inference->dimensions == 3
                     ? "m, on level 0; half the size takes 8 to 16 times as long"
                     : "m, on level 0; half the size takes 4 to 8 times as long");
    write_number(writer, "  levels", writer->body_level + resolution->levels, 2,
                 "sizes of cell, each twice the last");
    write_number(writer, "  layers", resolution->layers, 2, "cells that each level reaches from a surface");
    write_number(writer, "  box_level", writer->body_level + resolution->box_level, 2,
                 "of the near wake; finer levels only follow the surface");
    if (writer->inference->is_town) {
        write_number(writer, "  margin", resolution->margin, 2, "of that level's box, to suit the buildings");
        write_number(writer, "  wake", resolution->wake, 2, "likewise, behind them");
    }
    GroundBox boxes[2];
    const int box_count = init_grid_ground_boxes(writer->inference, resolution, boxes);
    if (box_count + resolution->detail_count > 0) {
        text_append(writer->yaml, "  refine:");
        char comment[80] = "a box stays put, so move or widen it if the bodies turn far";
        if (writer->inference->lift_axis == 2)
            snprintf(comment, sizeof comment, "a box stays put, and suits a pitch of %d to %d degrees",
                     INIT_LEAST_PITCH, INIT_MOST_PITCH);
        write_comment(writer, writer->inference->is_outdoors ? "in the site's coordinates" : comment);
    }
    for (int i = 0; i < box_count; i++)
        write_ground_box(writer, boxes[i], i > 0);
    for (int i = 0; i < resolution->detail_count; i++)
        write_detail(writer, &resolution->details[i]);
}

static Status write_path(const CaseWriter *writer, const char *given, const char *folder, Error *error)
{
    /* The file itself may be a link, which is then kept. */
    const char *slash = strrchr(given, '/');
    char parent[PATH_MAX], real[PATH_MAX], path[2 * PATH_MAX];
    snprintf(parent, sizeof parent, "%.*s.", slash ? (int)(slash + 1 - given) : 0, given);
    if (!realpath(parent, real))
        return FAIL(error, STATUS_BAD_INPUT, "%s: cannot find its folder: %s", given, strerror(errno));
    snprintf(path, sizeof path, "%s/%s", strcmp(real, "/") == 0 ? "" : real, slash ? slash + 1 : given);
    const size_t shared = folder ? strlen(folder) : 0;
    const char *written =
        shared > 1 && strncmp(path, folder, shared) == 0 && path[shared] == '/' ? path + shared + 1 : path;
    if (!name_is_utf8(written))
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: a case cannot hold this path, which is not UTF-8; rename the file or its folder",
                    path);
    text_append(writer->yaml, "    mesh: ");
    emitter_quote(written, writer->yaml);
    write_comment(writer, "a relative path starts from this file's folder");
    return STATUS_OK;
}

/* The angles that raise a wing's nose by a further 4 degrees. */
static Vec3 with_incidence(const Inference *inference)
{
    const Placement given = placement_turned(1, inference->request.rotate);
    const Placement raise = placement_turned(1, inference->lift_axis == 2 ? vec3(0, 4, 0) : vec3(0, 0, -4));
    Vec3 axes[3];
    for (int axis = 0; axis < 3; axis++)
        axes[axis] = placement_direction(&raise, given.axes[axis]);
    Vec3 angles =
        vec3(atan2(axes[1].v[2], axes[2].v[2]), atan2(-axes[0].v[2], hypot(axes[0].v[0], axes[0].v[1])),
             atan2(axes[0].v[1], axes[0].v[0]));
    for (int axis = 0; axis < 3; axis++)
        angles.v[axis] = round(angles.v[axis] * 18000 / PI) / 100;
    return angles;
}

/* The pivot is the point of the mesh that ends up at reference.centre, so other angles leave it there. */
static void write_placement(const CaseWriter *writer)
{
    const Inference *inference = writer->inference;
    const Placement turn = placement_turned(1, inference->request.rotate);
    const Vec3 middle = vec3_subtract(round_centre(inference), inference->translate);
    const Vec3 pivot =
        vec3(vec3_dot(turn.axes[0], middle), vec3_dot(turn.axes[1], middle), vec3_dot(turn.axes[2], middle));
    const Vec3 translate = vec3_add(inference->translate, vec3_subtract(middle, pivot));
    char comment[sizeof(ShortText) + 64] = "degrees about x, y and z";
    const bool is_alone = inference->request.count == 1;
    if (inference->lift_axis && is_alone)
        snprintf(comment, sizeof comment, "degrees about x, y and z; %s raises the nose by 4",
                 format_point(with_incidence(inference), 3).text);
    write_key(writer, "    rotate", format_point(inference->request.rotate, 3).text, comment);
    write_key(writer, "    pivot", format_point(pivot, inference->dimensions).text,
              is_alone ? "m; what it turns round" : "m; what it turns round, so move it to any hinge");
    if (vec3_length(translate) > 0)
        write_key(writer, "    translate", format_point(translate, inference->dimensions).text,
                  "m; then puts it in its place");
}

static void write_spin(const CaseWriter *writer, Wheel wheel)
{
    if (wheel.radius == 0)
        return;
    text_append(writer->yaml, "    spin:");
    write_comment(writer, "it rolls on the road");
    text_append(writer->yaml, "      {centre: %s, axis: %s, radius: %s}\n",
                format_point(wheel.centre, 3).text, format_point(wheel.axis, 3).text,
                name_number(text_rounded(wheel.radius, 4)).digits);
}

static void write_terrain(const CaseWriter *writer)
{
    const char *part = writer->inference->site.terrain_part;
    write_key(writer, "    terrain", "true", "solid below, and not in the forces");
    if (!*part)
        return;
    text_append(writer->yaml, "    parts: [");
    emitter_quote(part, writer->yaml);
    text_append(writer->yaml, "]\n");
}

static Status write_body(const CaseWriter *writer, int mesh, ShortText name, bool is_terrain,
                         const char *folder, Error *error)
{
    const Inference *inference = writer->inference;
    const InitRequest *request = &inference->request;
    text_append(writer->yaml, "  ");
    emitter_quote(name.text, writer->yaml);
    text_append(writer->yaml, ":\n");
    TRY(write_path(writer, request->paths[mesh], folder, error));
    write_key(writer, "    unit", inference->units[mesh],
              "if this is wrong, run squall init again with --unit");
    if (is_terrain)
        write_terrain(writer);
    write_placement(writer);
    write_spin(writer, inference->wheels[mesh]);
    const int coarser =
        is_terrain && inference->site.has_buildings ? init_grid_approach_level(writer->resolution) : 0;
    char comment[64];
    snprintf(comment, sizeof comment, "at its surface: cells of %.6g m",
             ldexp(writer->resolution->cell, coarser));
    if (writer->body_level + coarser > 0)
        write_number(writer, "    level", writer->body_level + coarser, 2, comment);
    return STATUS_OK;
}

static Status write_bodies(const CaseWriter *writer, const char *folder, Error *error)
{
    const Inference *inference = writer->inference;
    const InitRequest *request = &inference->request;
    text_append(writer->yaml, "bodies:");
    if (inference->floor == FLOOR_MOVING && inference->wheel_count == 0)
        write_comment(writer, "wheels stand still, unless each axle is a body with a `spin`");
    else
        text_append(writer->yaml, "\n");
    for (int i = 0; i < request->count; i++) {
        const bool has_terrain = inference->is_outdoors && inference->site.terrain == i;
        const bool is_shared = has_terrain && *inference->site.terrain_part;
        TRY(write_body(writer, i, name_of_body(request, i), has_terrain && !is_shared, folder, error));
        ShortText name; /* no other has more than one space */
        snprintf(name.text, sizeof name.text, "terrain of %.100s", name_of_body(request, i).text);
        if (is_shared)
            TRY(write_body(writer, i, name, true, folder, error));
    }
    return STATUS_OK;
}

static void write_axles(const CaseWriter *writer)
{
    const Inference *inference = writer->inference;
    const Placement turn = placement_turned(1, inference->request.rotate);
    double front = HUGE_VAL, rear = -HUGE_VAL, radius = 0;
    for (const Wheel *wheel = inference->wheels; wheel < inference->wheels + inference->request.count;
         wheel++) {
        if (wheel->radius == 0)
            continue;
        const double x = placement_direction(&turn, wheel->centre).v[0] + inference->translate.v[0];
        front = fmin(front, x);
        rear = fmax(rear, x);
        radius = fmax(radius, wheel->radius);
    }
    if (rear - front > radius)
        write_key(writer, "  axles", format_point(vec3(front, rear, 0), 2).text,
                  "m along x, for front and rear lift");
    else if (inference->kind == KIND_CAR)
        write_key(writer, "  # axles", "[FRONT, REAR]", "m along x, for front and rear lift");
}

/* The defaults do not suit a wing. For a mesh that is turned, the figures show what became of them. */
static void write_reference(const CaseWriter *writer)
{
    const Inference *inference = writer->inference;
    const double length = inference->reference_length;
    const bool is_turned = vec3_length(inference->request.rotate) > 0;
    text_append(writer->yaml, "reference:\n");
    write_key(writer, "  centre", format_point(round_centre(inference), inference->dimensions).text,
              inference->lift_axis     ? "m; the quarter chord. For trim, give the centre of gravity"
              : inference->is_outdoors ? "m; the tunnel turns about it"
                                       : "m; for moments and the turntable");
    if (is_turned || inference->lift_axis)
        write_number(writer, "  length", length > 1e-3 * writer->resolution->cell ? length : inference->width,
                     4, inference->lift_axis ? "m; the mean aerodynamic chord" : "m");
    if (inference->lift_axis && inference->reference_area > 0)
        write_number(writer, "  area", inference->reference_area, 4,
                     inference->dimensions == 3 ? "m2; the wing's planform, without any fuselage or tail"
                                                : "m2/m; an aerofoil's coefficients are on its chord");
    else if (inference->is_tube)
        write_number(writer, "  area", inference->reference_area, 4,
                     "m2; the disc that a tube's walls enclose");
    else if (inference->reference_area > 0)
        write_number(writer, is_turned ? "  area" : "  # area", inference->reference_area, 4,
                     "coefficients are on the frontal area");
    if (inference->lift_axis == 1 && inference->dimensions == 3)
        write_key(writer, "  lift", "[0, 1, 0]", "its span is along z");
    write_axles(writer);
    if (inference->lift_axis == 2)
        write_key(writer, "attitude", "{pitch: 0}", "degrees nose up, of all bodies about that centre");
}

static void write_run(const CaseWriter *writer)
{
    const Schedule schedule = init_schedule(writer->inference, writer->resolution);
    text_append(writer->yaml, "model:\n");
    write_number(writer, "  mach", schedule.mach, 2,
                 "of the lattice, not the wind; lower takes shorter steps");
    if (schedule.bits != 32)
        write_number(writer, "  precision", schedule.bits, 2, "bits stored; 32 is slower, for the same drag");
    text_append(writer->yaml, "run:\n");
    if (schedule.tolerance > 0) {
        const double allowance = 3;
        write_number(writer, "  tolerance", schedule.tolerance, 2,
                     "ends once the drag is known to this share");
        write_number(writer, "  time", allowance * schedule.time, 2, "s at most");
        return;
    }
    write_number(writer, "  time", schedule.time, 3,
                 "s; a longer run narrows the intervals, and --resume extends one");
    write_number(writer, "  average_from", schedule.settled, 2,
                 writer->inference->is_outdoors ? "s; by then gusts have crossed the site"
                                                : "s; by then the wake has formed");
}

Status init_write(const Inference *inference, const Resolution *resolution, const char *folder, Text *yaml,
                  Error *error)
{
    const CaseWriter writer = {inference, resolution, init_grid_depth(resolution), yaml};
    write_wind(&writer);
    write_tunnel(&writer);
    write_grid(&writer);
    TRY(write_bodies(&writer, folder, error));
    write_reference(&writer);
    write_run(&writer);
    return text_check(yaml, error);
}
