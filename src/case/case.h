/* A checked case, in SI units and degrees. Nothing here is collective. Numbers are read and written in the
 * "C" locale, which holds whatever the user's is as long as the program does not call setlocale(). */
#ifndef SQUALL_CASE_CASE_H
#define SQUALL_CASE_CASE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/notes.h"
#include "base/strided_box.h"
#include "base/table.h"
#include "base/text.h"
#include "base/vector.h"
#include "case/field_variables.h"
#include "case/yaml/names.h"
#include "grid/nest.h"

enum {
    CASE_MAX_BODIES = 1000,
    CASE_MAX_REGIONS = 1000,
    CASE_MAX_ROTORS = 1000,
    CASE_MAX_PROBES = 1000,
    CASE_MAX_SCALARS = 8,
    CASE_MAX_SOURCES = 1000, /* of each */
    CASE_MAX_FIELDS = 100,
    CASE_MAX_REFINE_ENTRIES = 1000,
    CASE_MAX_COARSE_GRIDS = 4,
};
/* No coordinate, length or speed is larger than this, and no length or speed smaller than its inverse. */
#define CASE_MAX_MAGNITUDE 1e9
#define CASE_MAX_BYTES (INT64_C(16) << 20)
#define CASE_MAX_STEPS 1e12
#define CASE_LEAST_MACH 1e-6
#define CASE_LEAST_16_BIT_MACH 0.003 /* below it, stresses are too small for half precision */
#define CASE_NO_TRANSITION 1e9       /* a body with this has no-slip walls throughout */

typedef enum { BODY_MESH, BODY_SPHERE, BODY_CYLINDER, BODY_BOX, BODY_POINT /* only a source */ } BodyKind;

/* What becomes of a mesh's openings. */
typedef enum { HOLES_AUTO, HOLES_CLOSE, HOLES_OPEN, HOLES_SMALL } HoleRule;

/* A spin moves only the surface, along itself, or turns the body through the grid. */
typedef enum { MOVES_AUTO, MOVES_SURFACE, MOVES_BODY } SpinMotion;

/* A body's rotation, given where it stands before scale, rotate and translate. */
typedef struct {
    bool present, has_rpm;
    Vec3 centre, axis;    /* right-handed about the axis, which need not have unit length */
    double rpm;           /* or else the next two */
    double radius;        /* m */
    double surface_speed; /* m/s at the radius */
    SpinMotion moves;     /* the scene resolves it */
} Spin;

typedef struct {
    char *name;
    char *place; /* where the case defines it, for messages: "car.yaml:12" */
    BodyKind kind;

    char *mesh;  /* an absolute path */
    double unit; /* metres per unit of the mesh's coordinates */
    char **parts;
    int part_count; /* 0: whatever other bodies leave of the file */
    HoleRule holes;

    Vec3 centre, axis;       /* sphere and cylinder */
    double diameter, length; /* length 0: an endless cylinder */
    Vec3 min, max;           /* box; in two dimensions their z is 0 and means nothing */

    double scale;
    Vec3 rotate, pivot, translate;
    bool takes_attitude, is_terrain;
    Spin spin;
    double roughness;  /* m; the roughness length z0, or 0 for a smooth wall */
    double transition; /* NaN for model.transition */
    int64_t level;     /* at its surface, unless something asks for a finer one */
    bool has_envelope;
    Bounds envelope; /* resolved if refined; in the tunnel, what its default boxes and planes go round */
} Body;

/* A porous region or a canopy. */
typedef struct {
    Body body; /* its name, shape, placement and level */
    bool is_canopy;
    double viscous, inertial; /* 1/s and 1/m */
    bool has_axis;
    Vec3 axis;                    /* before `rotate`; it need not have unit length */
    double leaf_area_density, cd; /* the first in 1/m */
} PorousRegion;

/* In cells of a rotor's level: the thickness of the disc that its force is spread through. */
enum { ROTOR_THICKNESS = 2 };

typedef struct {
    Body body; /* its name and level, and that disc */
    Vec3 centre, axis;
    double diameter;
    bool has_blades;
    double thrust, torque; /* without blades */
    double rpm;
    int64_t blades;
    char *geometry, *polar; /* absolute paths */
    Vec3 wake;              /* resolved by the scene: the way that its slipstream goes */
} Rotor;

typedef struct {
    Body body;   /* its name, shape and placement; a point is the centre */
    double rate; /* amount a second; in two dimensions, for a metre of span */
} ScalarSource;

/* A passive scalar, such as a pollutant. */
typedef struct {
    char *name;
    char *place;
    double diffusivity; /* m2/s */
    double turbulent_schmidt;
    ScalarSource *sources;
    int source_count;
} Scalar;

typedef struct {
    char *name;
    char *place;
    Vec3 position; /* on the site */
    bool is_tap;   /* it is reference.pressure */
} Probe;

/* A box, or the shell round a body's surface, that must have cells of `level` or finer. */
typedef struct {
    char *name;
    char *place;
    int64_t level;
    bool is_box;
    Bounds bounds;   /* as given: they may reach beyond the tunnel */
    char *body_name; /* NULL for a box */
    int body;        /* its place in the case's list */
    char **parts;
    int part_count;  /* 0: the whole body */
    double distance; /* m; the shell has grid.layers cells even if this is less */
} RefineEntry;

/* NAME.nc: a uniform grid of points, at the end of the run, as a time series, or as means over time. */
typedef struct {
    char *name;
    char *place;
    Bounds bounds; /* as given, or else the tunnel's */
    bool has_min, has_max;
    bool is_mean;
    double above_ground;  /* m, or 0 */
    double ground[2];     /* resolved by the scene: m above the floor, the lowest and highest under it */
    double every;         /* s between records; 0 unless it is a time series */
    double cell;          /* resolved; m between points */
    int64_t variables;    /* resolved: a set of FieldVariable, and of scalars from FIELD_FIRST_SCALAR on */
    int64_t record_steps; /* resolved: `every` in steps */
    int base_level;       /* resolved: the finest whose extent holds the box */
    int level;            /* resolved: that one, or a finer one if `cell` asks for it */
    bool shows_covered;   /* resolved: some points are covered cells, each the mean of the fluid in it */
    StridedBox points;    /* resolved: cells of that level, with indices from 0 */
    bool is_interpolated; /* resolved: the file has other points, which lie between those */
    Box shown;            /* resolved: the indices of the file's points */
} FieldEntry;

typedef enum {
    PROFILE_UNIFORM,
    PROFILE_PARABOLIC,
    PROFILE_POWER,
    PROFILE_ROUGHNESS,
    PROFILE_TABLE
} ProfileKind;

/* Once resolved, the first takes the profile's own gusts, as does the last without an intensity. */
typedef enum { TURBULENCE_AUTO, TURBULENCE_NONE, TURBULENCE_GIVEN } TurbulenceKind;
typedef enum { START_WIND, START_REST, START_TAYLOR_GREEN } StartKind;

/* With the last, bodies exert pressure only, and the tunnel's walls are modelled. */
typedef enum { WALLS_AUTO, WALLS_RESOLVED, WALLS_MODELLED, WALLS_FRICTIONLESS } WallKind;

/* Fields marked "resolved" may be unset until case_resolve(). */
typedef struct {
    char *path;      /* of the case file, as the user gave it */
    int dimensions;  /* 2 or 3 */
    bool is_resumed; /* it resumes a stored run, whose tunnel and levels are kept */
    Grid grid;       /* the tunnel after fitting, in the finest cells */
    Nest nest;       /* complete once the case is resolved; a copy by assignment shares its regions */
    struct {
        double density;
        double kinematic_viscosity;
        double reynolds; /* 0 if the case gives the viscosity itself */
        Vec3 acceleration;
    } fluid;
    struct {
        double speed;
        bool has_direction;
        double direction; /* see site.h */
        ProfileKind profile;
        double power, roughness, height;
        char *table_path;
        Table table; /* the scene reads it; see wind.h */
        TurbulenceKind turbulence;
        double intensity, gust_length; /* 0 for the profile's own */
        struct {
            double lowest, mean, highest;
        } ground; /* resolved by the scene; m above the floor, along the inlet */
    } wind;
    struct {
        Vec3 min, max; /* after fitting; in two dimensions their z is 0 */
        Bounds given;  /* before fitting */
        bool has_grown[3];
        bool is_held[3][2];       /* a body touches the face, or the wind's profile starts from it */
        Vec3 face_velocity[3][2]; /* m/s; zero unless the face is FACE_MOVING */
        double turntable;
        double roughness; /* m; the floor's roughness length z0, or 0 for a smooth one */
    } tunnel;
    struct {
        int64_t levels;
        int64_t coarsest_cells[3];
        double margin, wake; /* of the boxes round bodies, in body widths */
        int64_t layers;      /* as given; see case_layers() */
        int64_t box_level;   /* the finest that has boxes round bodies */
        int entry_count;
        RefineEntry *entries;
        Box box_hulls[NEST_MAX_LEVELS]; /* resolved: round a level's boxes, if any, in cells of the next */
    } refinement;
    Body *bodies;
    int body_count;
    int terrain_number; /* its place among the bodies, from 1; or 0 without terrain */
    PorousRegion *regions;
    int region_count;
    Rotor *rotors;
    int rotor_count;
    Scalar *scalars;
    int scalar_count;
    struct {
        bool is_given;
        double pitch, roll, heave;
        char **names;
        int name_count; /* 0: every object */
    } attitude;
    struct {
        double length, area; /* resolved; in two dimensions the area is per metre */
        double speed;        /* 0 for the wind's */
        Vec3 centre;
        Vec3 lift; /* a unit vector, normal to the wind */
        bool has_pressure;
        Vec3 pressure; /* the point where it counts as zero */
        bool has_axles;
        Vec3 axles; /* the x of the front one and of the rear one, before the turntable */
    } reference;
    struct {
        int precision;      /* of the stored state: 16, 32 or 64; arithmetic has at least 32 bits */
        double mach;        /* resolved */
        double smagorinsky; /* resolved; the constant Cs, 0 for none */
        WallKind walls;     /* resolved */
        double transition;  /* resolved; a Reynolds number, 0 for fully turbulent boundary layers */
    } model;
    struct {
        StartKind flow;
        double noise; /* resolved; a share of wind.speed, either way */
        int64_t seed;
        char *from;           /* an absolute path, or NULL; with one, `flow` is START_REST */
        int64_t coarse_grids; /* resolved; until then negative for `auto` */
    } start;
    struct {
        double time;         /* 0 if the case gives steps */
        int64_t steps;       /* resolved */
        double average_from; /* resolved; s */
        bool finds_start;    /* of the means, from the forces; `average_from` is then only the first guess */
        double tolerance;    /* a share of the mean drag; 0 for none */
    } run;
    struct {
        double every; /* resolved; s */
        Probe *probes;
        int probe_count;
        FieldEntry *fields;
        int field_count;
        bool has_default_fields; /* case_resolve() then adds the rest of them */
        double checkpoint;       /* wall-clock seconds between them; 0 for none */
    } output;
} Case;

/* Reads a case from `text`, the contents of the file at `path`, with each "KEY=VALUE" of `overrides`
 * applied in turn. It opens no file. `*result` is NULL after a failure. */
MUST_CHECK Status case_parse(const char *path, const char *text, size_t length, const char *const *overrides,
                             int override_count, Case **result, Notes *notes, Error *error);

/* The same for a run that resumes from `stored`: each key that the case leaves unset takes its stored value,
 * and the stored tunnel and levels stay. The case must have been parsed without it, and what was noted then
 * is not noted again. */
MUST_CHECK Status case_parse_resumed(const char *path, const char *text, size_t length,
                                     const char *const *overrides, int override_count, const Case *stored,
                                     Case **result, Notes *notes, Error *error);

/* Reads a resolved case, as this or any earlier release wrote it. */
MUST_CHECK Status case_parse_stored(const char *path, const char *text, size_t length, Case **result,
                                    Error *error);
void case_destroy(Case *spec);

/* Appends YAML that gives the same results from any folder. The case must be resolved. */
MUST_CHECK Status case_write(const Case *spec, Text *yaml, Error *error);

/* Lists, with commas, the keys outside `run` and `output` in which two resolved cases differ. Of files it
 * compares no contents, and no more of a path than the last name in start.from. */
MUST_CHECK Status case_list_changes(const Case *before, const Case *after, Text *keys, Error *error);

/* A zone is a region or a rotor. The case's objects are its bodies, then its regions, and then its rotors. */
static inline int case_zone_count(const Case *spec)
{
    return spec->region_count + spec->rotor_count;
}

static inline int case_object_count(const Case *spec)
{
    return spec->body_count + case_zone_count(spec);
}

static inline int case_first_rotor(const Case *spec)
{
    return spec->body_count + spec->region_count;
}

static inline bool case_is_terrain(const Case *spec, int object)
{
    return object + 1 == spec->terrain_number;
}

/* Terrain is ground, as the floor is, and takes no load. */
static inline int case_loaded_body_count(const Case *spec)
{
    return spec->body_count - (spec->terrain_number > 0);
}

/* Obstacles are the loaded bodies, and then the regions. Their forces make the total. */
static inline int case_obstacle_count(const Case *spec)
{
    return case_loaded_body_count(spec) + spec->region_count;
}

static inline int case_object_of_obstacle(const Case *spec, int obstacle)
{
    return obstacle + (spec->terrain_number > 0 && obstacle + 1 >= spec->terrain_number);
}

static inline Body *case_object(const Case *spec, int object)
{
    return object < spec->body_count         ? &spec->bodies[object]
           : object < case_first_rotor(spec) ? &spec->regions[object - spec->body_count].body
                                             : &spec->rotors[object - case_first_rotor(spec)].body;
}

/* The object of that name, or -1. */
int case_find_object(const Case *spec, const char *name);

/* `bounds` are the object's own. */
static inline Bounds case_envelope(const Case *spec, int object, Bounds bounds)
{
    return case_object(spec, object)->has_envelope ? case_object(spec, object)->envelope : bounds;
}

/* NULL for another kind of object. */
static inline const Rotor *case_object_rotor(const Case *spec, int object)
{
    return object < case_first_rotor(spec) ? NULL : &spec->rotors[object - case_first_rotor(spec)];
}

/* A mesh, or the tables of blades. */
static inline bool case_object_has_file(const Case *spec, int object)
{
    const Rotor *rotor = case_object_rotor(spec, object);
    return rotor ? rotor->has_blades : case_object(spec, object)->mesh != NULL;
}

static inline const char *case_object_word(const Case *spec, int object)
{
    return object < spec->body_count ? "body" : object < case_first_rotor(spec) ? "region" : "rotor";
}

/* In 1/m. A canopy is a porous region too. */
static inline double case_inertial_resistance(const PorousRegion *region)
{
    return region->is_canopy ? 2 * region->cd * region->leaf_area_density : region->inertial;
}

static inline bool case_face_is_free(const Case *spec, int axis, int side)
{
    return face_may_move(spec->grid.faces[axis][side]) && !spec->tunnel.is_held[axis][side];
}

/* The cells that each level reaches from a surface. A level needs room for the next one's overlap. */
static inline int64_t case_layers(const Case *spec)
{
    return size_max(spec->refinement.layers, NEST_MARGIN);
}

static inline bool case_body_turns(const Case *spec, int body)
{
    return spec->bodies[body].spin.present && spec->bodies[body].spin.moves == MOVES_BODY;
}

static inline bool case_has_turning_body(const Case *spec)
{
    for (int body = 0; body < spec->body_count; body++)
        if (case_body_turns(spec, body))
            return true;
    return false;
}

static inline double case_transition(const Case *spec, int body)
{
    return isnan(spec->bodies[body].transition) ? spec->model.transition : spec->bodies[body].transition;
}

/* The roughness length in m of a face, 2 * axis + side, or of a body, 6 + its index. A wall that has one is
 * turbulent throughout. */
double case_surface_roughness(const Case *spec, int surface);

static inline int case_floor_face(const Case *spec)
{
    return 2 * (spec->dimensions - 1);
}

/* Of the terrain, or else of the floor. */
static inline double case_ground_roughness(const Case *spec)
{
    return spec->terrain_number > 0 ? spec->bodies[spec->terrain_number - 1].roughness
                                    : spec->tunnel.roughness;
}

/* A logarithmic wind lasts only if something carries its stress down to the ground. Without gusts that is the
 * turbulence model, whose band then fills the tunnel. */
static inline bool case_models_atmosphere(const Case *spec)
{
    return spec->wind.profile == PROFILE_ROUGHNESS && spec->wind.turbulence == TURBULENCE_NONE &&
           spec->grid.faces[0][0] == FACE_INLET && case_ground_roughness(spec) > 0;
}

/* As model.walls has it. */
const char *case_walls_word(const Case *spec);

static inline Probe case_pressure_tap(const Case *spec)
{
    return (Probe){(char *)"reference.pressure", spec->path, spec->reference.pressure, true};
}

/* Then its outlets let air in as well. */
static inline bool case_is_still(const Case *spec)
{
    return spec->wind.speed == 0;
}

/* It grows with the height above the ground. */
static inline bool case_wind_is_sheared(const Case *spec)
{
    return spec->wind.profile >= PROFILE_POWER;
}

/* Its results are about the wind among its bodies, more than their drag. */
static inline bool case_is_site(const Case *spec)
{
    return spec->wind.has_direction || spec->terrain_number > 0 || case_wind_is_sheared(spec);
}

/* A logarithmic wind would not last over a slip floor, and terrain takes the floor's roughness. */
static inline bool case_needs_floor(const Case *spec)
{
    return spec->wind.profile == PROFILE_ROUGHNESS || spec->terrain_number > 0;
}

static inline bool case_has_gusts(const Case *spec)
{
    return spec->wind.turbulence != TURBULENCE_NONE;
}

/* The speed that sets defaults. */
static inline double case_flow_speed(const Case *spec)
{
    return case_is_still(spec) ? spec->reference.speed : spec->wind.speed;
}

/* The speed that coefficients refer to. */
static inline double case_reference_speed(const Case *spec)
{
    return spec->reference.speed > 0 ? spec->reference.speed : spec->wind.speed;
}

/* For a resolved case: the Reynolds number on reference.length, and the force for a coefficient of 1. */
static inline double case_reynolds(const Case *spec)
{
    return case_flow_speed(spec) * spec->reference.length / spec->fluid.kinematic_viscosity;
}

static inline double case_reference_force(const Case *spec)
{
    const double speed = case_reference_speed(spec);
    return spec->fluid.density * speed * speed / 2 * spec->reference.area;
}

/* The tunnel's axis across the wind and the lift, and the sense in which a turn about it raises the nose. */
typedef struct {
    int axis;
    double sense; /* 1 or -1; NaN if the lift lies obliquely */
} PitchAxis;

static inline PitchAxis case_pitch_axis(Vec3 lift)
{
    const Vec3 across = vec3_cross(lift, vec3(1, 0, 0));
    const int axis = fabs(across.v[1]) > fabs(across.v[2]) ? 1 : 2;
    return (PitchAxis){axis, fabs(across.v[axis]) > 0.999 ? copysign(1, across.v[axis]) : nan("")};
}

/* The undisturbed wind along x at a point in the tunnel, in m/s. It does not vary with x. */
double case_wind_at(const Case *spec, Vec3 point);

/* It is the product of one factor for y and one for z. That of the upward axis has the unit. */
double case_wind_factor(const Case *spec, int axis, Vec3 point);

/* The most that case_wind_at() gives anywhere in the tunnel; wind.speed until the scene has read a table. */
double case_wind_peak(const Case *spec);

#endif
