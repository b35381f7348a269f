#include "case/schema/keys.h"

#include "case/case.h"
#include "case/scalars.h"
#include "case/yaml/names.h"

#define SLOT(Owner, member)                                                                                  \
    {                                                                                                        \
        offsetof(Owner, member), sizeof(((Owner *)0)->member)                                                \
    }
#define IN_CASE(member) SLOT(Case, member)
#define IN_BODY(member) SLOT(Body, member)
#define IN_REGION(member) SLOT(PorousRegion, member)
#define IN_ROTOR(member) SLOT(Rotor, member)
#define IN_SCALAR(member) SLOT(Scalar, member)
#define IN_FIELD(member) SLOT(FieldEntry, member)
#define IN_REFINE(member) SLOT(RefineEntry, member)
#define SELECTS(slot, value) .tag = slot, .tag_value = (value) /* NOLINT(bugprone-macro-parentheses) */
#define DEFAULT(...) .fallback = {{__VA_ARGS__}}
#define ENTRIES(Entry, counter, most)                                                                        \
    .count = IN_CASE(counter), .entry_size = sizeof(Entry), .most_entries = (most)

#define NEVER_OPEN .is_never_open = true
#define RANGE(from, to) .low = (from), .high = (to)
#define LEVEL RANGE(0, NEST_MAX_LEVELS - 1)
#define SIGNED RANGE(-CASE_MAX_MAGNITUDE, CASE_MAX_MAGNITUDE)
#define POSITIVE RANGE(1 / CASE_MAX_MAGNITUDE, CASE_MAX_MAGNITUDE)
/* Room for whatever can be derived from other keys, because the resolved case must read back. */
#define DERIVABLE RANGE(1e-30, 1e30)

#define BEGINS_WITH_HEAD(Entry)                                                                              \
    (offsetof(Entry, name) == offsetof(EntryHead, name) &&                                                   \
     offsetof(Entry, place) == offsetof(EntryHead, place))
_Static_assert(BEGINS_WITH_HEAD(Body) && BEGINS_WITH_HEAD(Probe) && BEGINS_WITH_HEAD(FieldEntry) &&
                   BEGINS_WITH_HEAD(RefineEntry),
               "entries are named through an EntryHead");
_Static_assert(offsetof(PorousRegion, body) == 0 && offsetof(Rotor, body) == 0, "they take a Body's keys");
_Static_assert(BEGINS_WITH_HEAD(Scalar) && offsetof(ScalarSource, body) == 0, "likewise for scalars");

/* Where several words have one value, the resolved case shows the first. */
static const Choice profiles[] = {{"uniform", PROFILE_UNIFORM}, {"parabolic", PROFILE_PARABOLIC}, {0}};
static const Choice turbulences[] = {{"auto", TURBULENCE_AUTO}, {"none", TURBULENCE_NONE}, {0}};
static const Choice faces[] = {
    {"inlet", FACE_INLET}, {"outlet", FACE_OUTLET}, {"slip", FACE_SLIP},         {"symmetry", FACE_SYMMETRY},
    {"wall", FACE_WALL},   {"moving", FACE_MOVING}, {"periodic", FACE_PERIODIC}, {0}};
const Choice case_units[] = {{"m", 1},       {"cm", 0.01}, {"mm", 0.001}, {"um", 1e-6}, {"in", 0.0254},
                             {"ft", 0.3048}, {0}};
static const Choice holes[] = {
    {"auto", HOLES_AUTO}, {"close", HOLES_CLOSE}, {"open", HOLES_OPEN}, {"small", HOLES_SMALL}, {0}};
static const Choice motions[] = {{"auto", MOVES_AUTO}, {"surface", MOVES_SURFACE}, {"body", MOVES_BODY}, {0}};
static const Choice precisions[] = {{"16", 16}, {"32", 32}, {"64", 64}, {0}};
static const Choice starts[] = {
    {"wind", START_WIND}, {"rest", START_REST}, {"taylor-green", START_TAYLOR_GREEN}, {0}};
static const Choice walls[] = {{"auto", WALLS_AUTO},
                               {"resolved", WALLS_RESOLVED},
                               {"modelled", WALLS_MODELLED},
                               {"frictionless", WALLS_FRICTIONLESS},
                               {0}};
static const Choice truths[] = {{"true", 1},  {"false", 0}, {"yes", 1},   {"no", 0}, {"True", 1},
                                {"False", 0}, {"TRUE", 1},  {"FALSE", 0}, {0}};
#define FIELD_CHOICE(constant, name, units, meaning) {name, constant},
static const Choice field_variables[] = {FOR_EACH_FIELD_VARIABLE(FIELD_CHOICE){0}};

/* A row is the path, the type, the slot and then the rules, with the manual's words last. */
/* clang-format off */
#define KEY(key_path, value_type, ...) {.path = key_path, .type = VALUE_##value_type, .slot = __VA_ARGS__}
#define NO_SLOT {0, 0}
#define SECTION(key_path) KEY(key_path, SECTION, NO_SLOT)

#define FACE(letter, end, axis, side, kind, words) \
    KEY("tunnel.faces." letter end, CHOICE, IN_CASE(grid.faces[axis][side]), .choices = faces, DEFAULT(kind), \
        .shared = (letter), .spatial = (axis) == 2, .meaning = (words)), \
    KEY("tunnel.faces." letter end ".moving", VECTOR, IN_CASE(tunnel.face_velocity[axis][side]), SIGNED, \
        .required = true, SELECTS(IN_CASE(grid.faces[axis][side]), FACE_MOVING))
#define FACES(letter, axis, low_kind, high_kind) \
    KEY("tunnel.faces." letter, SHARED, NO_SLOT, .spatial = (axis) == 2, .derived = "", \
        .meaning = "Both faces along " letter ", except one that is given itself"), \
    FACE(letter, "min", axis, 0, low_kind, "The face at low " letter), \
    FACE(letter, "max", axis, 1, high_kind, "The face at high " letter)

/* Those that bodies and regions share. */
#define MESH_KEYS(list) \
    KEY(list ".*.mesh", PATH, IN_BODY(mesh), .required = true, .alternative = true, \
        SELECTS(IN_BODY(kind), BODY_MESH), .meaning = "An STL, OBJ, PLY, 3MF or glTF file, plain or gzipped"), \
    KEY(list ".*.unit", UNIT, IN_BODY(unit), .choices = case_units, .needs = "mesh", \
        .derived = "the file's own, or `m`", .meaning = "Of the mesh's coordinates, and of nothing else"), \
    KEY(list ".*.parts", PATTERNS, IN_BODY(parts), .count = IN_BODY(part_count), .needs = "mesh", \
        .derived = "what other bodies leave", NEVER_OPEN, .meaning = "Picks the mesh's parts by name")
#define SHAPE_KEYS(list) \
    KEY(list ".*.sphere", SECTION, NO_SLOT, .required = true, .alternative = true, \
        SELECTS(IN_BODY(kind), BODY_SPHERE), .meaning = "A disc in two dimensions"), \
    KEY(list ".*.sphere.centre", POINT, IN_BODY(centre), SIGNED, .meaning = "m"), \
    KEY(list ".*.sphere.diameter", NUMBER, IN_BODY(diameter), POSITIVE, .required = true, .meaning = "m"), \
    KEY(list ".*.cylinder", SECTION, NO_SLOT, .required = true, .alternative = true, \
        SELECTS(IN_BODY(kind), BODY_CYLINDER), .meaning = "Circular, with flat ends"), \
    KEY(list ".*.cylinder.centre", POINT, IN_BODY(centre), SIGNED, .meaning = "m"), \
    KEY(list ".*.cylinder.axis", AXIAL, IN_BODY(axis), SIGNED, DEFAULT(0, 0, 1), .meaning = "A direction"), \
    KEY(list ".*.cylinder.diameter", NUMBER, IN_BODY(diameter), POSITIVE, .required = true, .meaning = "m"), \
    KEY(list ".*.cylinder.length", NUMBER, IN_BODY(length), POSITIVE, .spatial = true, .derived = "endless", \
        NEVER_OPEN, .meaning = "m"), \
    KEY(list ".*.box", SECTION, NO_SLOT, .required = true, .alternative = true, \
        SELECTS(IN_BODY(kind), BODY_BOX), .meaning = "With edges along the axes, until it is rotated"), \
    KEY(list ".*.box.min", POINT, IN_BODY(min), SIGNED, .required = true, .meaning = "m"), \
    KEY(list ".*.box.max", POINT, IN_BODY(max), SIGNED, .required = true, .meaning = "m"), \
    KEY(list ".*.scale", NUMBER, IN_BODY(scale), POSITIVE, DEFAULT(1), \
        NEVER_OPEN, .meaning = "Applied first, about the origin"), \
    KEY(list ".*.rotate", AXIAL, IN_BODY(rotate), SIGNED, \
        NEVER_OPEN, .meaning = "Degrees; right-handed, about the fixed x, y and z in turn"), \
    KEY(list ".*.pivot", POINT, IN_BODY(pivot), SIGNED, NEVER_OPEN, .meaning = "m; the point that `rotate` turns round"), \
    KEY(list ".*.translate", POINT, IN_BODY(translate), SIGNED, NEVER_OPEN, .meaning = "m; applied last")
#define ENVELOPE_KEYS(list) \
    KEY(list ".*.envelope", SECTION, NO_SLOT, SELECTS(IN_BODY(has_envelope), true), .derived = "its bounds", \
        .meaning = "`min` and `max` of what its default boxes and planes go round, so that designs [share a grid](#envelopes)"), \
    KEY(list ".*.envelope.min", POINT, IN_BODY(envelope.min), SIGNED, .required = true), \
    KEY(list ".*.envelope.max", POINT, IN_BODY(envelope.max), SIGNED, .required = true)

const Key case_keys[] = {
    SECTION(""),

    SECTION("fluid"),
    KEY("fluid.density", NUMBER, IN_CASE(fluid.density), POSITIVE, DEFAULT(1.204),
        .meaning = "kg/m³; the default is air at 20 °C"),
    KEY("fluid.reynolds", NUMBER, IN_CASE(fluid.reynolds), RANGE(1e-6, 1e15), .alternative = true,
        .derived = "", .meaning = "Sets the viscosity from `wind.speed` and an explicit `reference.length`"),
    KEY("fluid.kinematic_viscosity", NUMBER, IN_CASE(fluid.kinematic_viscosity), RANGE(1e-15, 1e9),
        .alternative = true, DEFAULT(1.516e-5), .meaning = "m²/s"),
    KEY("fluid.acceleration", VECTOR, IN_CASE(fluid.acceleration), SIGNED,
        NEVER_OPEN, .meaning = "m/s²; a uniform body force, for periodic channels"),

    SECTION("wind"),
    KEY("wind.speed", NUMBER, IN_CASE(wind.speed), RANGE(0, CASE_MAX_MAGNITUDE), .required = true,
        .meaning = "m/s along +x, or 0 for [still air](still-air.md)"),
    KEY("wind.direction", NUMBER, IN_CASE(wind.direction), SIGNED, SELECTS(IN_CASE(wind.has_direction), true),
        .spatial = true, .derived = "270", NEVER_OPEN,
        .meaning = "Degrees clockwise from +y that it blows from. It [turns the tunnel](sites.md#direction), and nothing else"),
    KEY("wind.profile", CHOICE, IN_CASE(wind.profile), .choices = profiles, DEFAULT(PROFILE_UNIFORM),
        NEVER_OPEN, .meaning = "How the wind varies across the tunnel"),
    KEY("wind.profile.power", NUMBER, IN_CASE(wind.power), RANGE(0.001, 1), .required = true,
        .alternative = true, SELECTS(IN_CASE(wind.profile), PROFILE_POWER),
        .meaning = "The exponent of a power law"),
    KEY("wind.profile.roughness", NUMBER, IN_CASE(wind.roughness), POSITIVE, .required = true,
        .alternative = true, SELECTS(IN_CASE(wind.profile), PROFILE_ROUGHNESS),
        .meaning = "m; the roughness length of a logarithmic law"),
    KEY("wind.profile.table", PATH, IN_CASE(wind.table_path), .required = true, .alternative = true,
        SELECTS(IN_CASE(wind.profile), PROFILE_TABLE),
        .meaning = "A [table](sites.md#profiles) of `z` and `u`, and optionally `k` or `u_rms`, `v_rms` and `w_rms`. It is not scaled"),
    KEY("wind.profile.height", NUMBER, IN_CASE(wind.height), POSITIVE, .required = true, .waived_by = "table",
        .meaning = "m above the ground, where the wind is `wind.speed`"),
    KEY("wind.turbulence", CHOICE, IN_CASE(wind.turbulence), .choices = turbulences, DEFAULT(TURBULENCE_AUTO),
        .earlier = "none", .meaning = "[Gusts](sites.md#gusts) at the inlet; `auto` takes those of a profile's roughness or table"),
    KEY("wind.turbulence.intensity", NUMBER, IN_CASE(wind.intensity), RANGE(1e-6, 0.5),
        SELECTS(IN_CASE(wind.turbulence), TURBULENCE_GIVEN), .derived = "the profile's",
        .meaning = "The standard deviation of u, over `wind.speed`"),
    KEY("wind.turbulence.length", NUMBER, IN_CASE(wind.gust_length), POSITIVE,
        SELECTS(IN_CASE(wind.turbulence), TURBULENCE_GIVEN), .derived = "[by the height](sites.md#gusts)",
        .meaning = "m; the integral length scale of u along the wind"),

    SECTION("tunnel"),
    KEY("tunnel.min", POINT, IN_CASE(tunnel.min), SIGNED, .required = true,
        .meaning = "m; the low corner. Two numbers make the case two-dimensional"),
    KEY("tunnel.max", POINT, IN_CASE(tunnel.max), SIGNED, .required = true, .meaning = "m; the high corner"),
    SECTION("tunnel.faces"),
    FACES("x", 0, FACE_INLET, FACE_OUTLET),
    FACES("y", 1, FACE_SLIP, FACE_SLIP),
    FACES("z", 2, FACE_SLIP, FACE_SLIP),
    KEY("tunnel.turntable", NUMBER, IN_CASE(tunnel.turntable), SIGNED,
        NEVER_OPEN, .meaning = "Degrees; turns all bodies, regions and rotors anticlockwise about z through `reference.centre`"),
    KEY("tunnel.roughness", NUMBER, IN_CASE(tunnel.roughness), RANGE(0, CASE_MAX_MAGNITUDE), .earlier = "0",
        .derived = "that of `wind.profile`, or 0", .meaning = "m; the floor's [roughness length](walls.md#roughness)"),

    SECTION("grid"),
    KEY("grid.cell", NUMBER, IN_CASE(grid.cell), POSITIVE, .required = true, .alternative = true,
        .meaning = "m; the edge of the finest cell"),
    KEY("grid.cells", COUNTS, IN_CASE(refinement.coarsest_cells), RANGE(1, (double)GRID_MAX_LENGTH),
        .required = true, .alternative = true,
        .meaning = "Cells of the coarsest level along each axis; they must come out cubic"),
    KEY("grid.levels", INTEGER, IN_CASE(refinement.levels), RANGE(1, NEST_MAX_LEVELS), DEFAULT(1),
        .meaning = "Sizes of cell, each twice the last; level 0 is the finest"),
    KEY("grid.layers", INTEGER, IN_CASE(refinement.layers), RANGE(1, 1000), DEFAULT(12),
        .meaning = "Each level reaches this many of its cells, and at least 8, from a surface of that level or finer"),
    KEY("grid.box_level", INTEGER, IN_CASE(refinement.box_level), LEVEL,
        .meaning = "The finest level with a box round each body; finer ones follow its surface"),
    KEY("grid.margin", NUMBER, IN_CASE(refinement.margin), RANGE(0, 1000), DEFAULT(0.25),
        .meaning = "Body widths of `box_level` before and beside each body; doubles with each level"),
    KEY("grid.wake", NUMBER, IN_CASE(refinement.wake), RANGE(0, 1000), DEFAULT(1.5),
        .meaning = "Body widths of `box_level` behind each body; doubles with each level"),
    KEY("grid.refine", ENTRIES, IN_CASE(refinement.entries),
        ENTRIES(RefineEntry, refinement.entry_count, CASE_MAX_REFINE_ENTRIES), .name_fault = name_fault,
        .derived = "none", NEVER_OPEN, .meaning = "Further boxes and surfaces to refine"),
    SECTION("grid.refine.*"),
    KEY("grid.refine.*.min", POINT, IN_REFINE(bounds.min), SIGNED, .required = true, .alternative = true,
        SELECTS(IN_REFINE(is_box), true), NEVER_OPEN, .meaning = "m; a box's low corner"),
    KEY("grid.refine.*.max", POINT, IN_REFINE(bounds.max), SIGNED, .required = true, .needs = "min",
        NEVER_OPEN, .meaning = "m; its high corner"),
    KEY("grid.refine.*.body", NAME, IN_REFINE(body_name), .required = true, .alternative = true,
        SELECTS(IN_REFINE(is_box), false), NEVER_OPEN, .meaning = "The body whose surface it follows"),
    KEY("grid.refine.*.parts", PATTERNS, IN_REFINE(parts), .count = IN_REFINE(part_count), .needs = "body",
        .derived = "the whole body", NEVER_OPEN, .meaning = "Picks that body's parts by name"),
    KEY("grid.refine.*.distance", NUMBER, IN_REFINE(distance), RANGE(0, CASE_MAX_MAGNITUDE), .needs = "body",
        NEVER_OPEN, .meaning = "m from the surface, where that is more than `grid.layers` cells"),
    KEY("grid.refine.*.level", INTEGER, IN_REFINE(level), LEVEL,
        .meaning = "It gets this level's cells, or finer ones"),

    KEY("bodies", ENTRIES, IN_CASE(bodies), ENTRIES(Body, body_count, CASE_MAX_BODIES),
        .name_fault = name_fault_of_body, .derived = "none", NEVER_OPEN, .meaning = "What stands in the tunnel"),
    SECTION("bodies.*"),
    MESH_KEYS("bodies"),
    KEY("bodies.*.holes", CHOICE, IN_BODY(holes), .choices = holes, DEFAULT(HOLES_AUTO), .needs = "mesh",
        .earlier = "small", .meaning = "Whether [openings](geometry.md#inside-and-outside) are closed, or leave the mesh a thin wall"),
    SHAPE_KEYS("bodies"),
    KEY("bodies.*.spin", SECTION, NO_SLOT, SELECTS(IN_BODY(spin.present), true), .derived = "none",
        NEVER_OPEN, .meaning = "[Turns it](turning.md) about an axis, which is placed with the body"),
    KEY("bodies.*.spin.centre", POINT, IN_BODY(spin.centre), SIGNED, .required = true,
        .meaning = "m; a point on the axis"),
    KEY("bodies.*.spin.axis", AXIAL, IN_BODY(spin.axis), SIGNED,
        .derived = "required, but +z in two dimensions", .meaning = "The spin is right-handed about it"),
    KEY("bodies.*.spin.rpm", NUMBER, IN_BODY(spin.rpm), SIGNED, .required = true, .alternative = true,
        SELECTS(IN_BODY(spin.has_rpm), true), NEVER_OPEN, .meaning = "Revolutions a minute"),
    KEY("bodies.*.spin.radius", NUMBER, IN_BODY(spin.radius), POSITIVE, .required = true, .alternative = true,
        SELECTS(IN_BODY(spin.has_rpm), false), NEVER_OPEN, .meaning = "m, before `scale`"),
    KEY("bodies.*.spin.surface_speed", NUMBER, IN_BODY(spin.surface_speed), SIGNED, .derived = "`wind.speed`",
        .needs = "radius", .meaning = "m/s at `radius`"),
    KEY("bodies.*.spin.moves", CHOICE, IN_BODY(spin.moves), .choices = motions, DEFAULT(MOVES_AUTO), .earlier = "surface",
        .meaning = "Whether the body turns through the grid, or only its surface moves; `auto` [chooses](turning.md#choosing) by its shape"),
    KEY("bodies.*.terrain", CHOICE, IN_BODY(is_terrain), .choices = truths, .derived = "`false`", NEVER_OPEN,
        .meaning = "Whether it is [the ground](sites.md#terrain): solid below, and not in the forces"),
    KEY("bodies.*.level", INTEGER, IN_BODY(level), LEVEL,
        .meaning = "The [level](#refinement) at its surface, unless something asks for a finer one"),
    ENVELOPE_KEYS("bodies"),
    KEY("bodies.*.roughness", NUMBER, IN_BODY(roughness), RANGE(0, CASE_MAX_MAGNITUDE),
        .meaning = "m, whatever `unit` and `scale` are; its [roughness length](walls.md#roughness)"),
    KEY("bodies.*.transition", NUMBER, IN_BODY(transition), RANGE(0, CASE_NO_TRANSITION), .may_be_auto = true,
        .derived = "`auto`", .meaning = "Its own `model.transition`; 1e9 gives it [no-slip walls](walls.md#choosing)"),

    KEY("regions", ENTRIES, IN_CASE(regions), ENTRIES(PorousRegion, region_count, CASE_MAX_REGIONS),
        .name_fault = name_fault_of_body, .derived = "none", NEVER_OPEN,
        .meaning = "[Porous regions and canopies](zones.md#regions), which the air passes through"),
    SECTION("regions.*"),
    MESH_KEYS("regions"),
    SHAPE_KEYS("regions"),
    KEY("regions.*.porous", SECTION, NO_SLOT, SELECTS(IN_REGION(is_canopy), false), .derived = "this or `canopy` is required",
        NEVER_OPEN, .meaning = "The pressure gradient is −ρ (`viscous` + `inertial` × speed / 2) u"),
    KEY("regions.*.porous.viscous", NUMBER, IN_REGION(viscous), RANGE(0, 1e15), NEVER_OPEN, .meaning = "1/s"),
    KEY("regions.*.porous.inertial", NUMBER, IN_REGION(inertial), RANGE(0, 1e15), NEVER_OPEN, .meaning = "1/m"),
    KEY("regions.*.porous.axis", VECTOR, IN_REGION(axis), SIGNED, SELECTS(IN_REGION(has_axis), true), .derived = "none",
        NEVER_OPEN, .meaning = "The air passes only along it; it turns with the region"),
    KEY("regions.*.canopy", SECTION, NO_SLOT, SELECTS(IN_REGION(is_canopy), true), .derived = "this or `porous` is required",
        NEVER_OPEN, .meaning = "The pressure gradient is −ρ `cd` `leaf_area_density` × speed × u"),
    KEY("regions.*.canopy.leaf_area_density", NUMBER, IN_REGION(leaf_area_density), RANGE(0, CASE_MAX_MAGNITUDE),
        .required = true, .meaning = "m² of leaves in a m³"),
    KEY("regions.*.canopy.cd", NUMBER, IN_REGION(cd), RANGE(0, 1000), .required = true,
        .meaning = "Their drag coefficient"),
    KEY("regions.*.level", INTEGER, IN_BODY(level), LEVEL, .meaning = "It gets this level's cells, or finer ones"),
    ENVELOPE_KEYS("regions"),

    KEY("rotors", ENTRIES, IN_CASE(rotors), ENTRIES(Rotor, rotor_count, CASE_MAX_ROTORS),
        .name_fault = name_fault_of_body, .derived = "none", NEVER_OPEN,
        .meaning = "[Propellers, fans and turbines](zones.md#rotors), as discs of force"),
    SECTION("rotors.*"),
    KEY("rotors.*.centre", POINT, IN_ROTOR(centre), SIGNED, .required = true, .meaning = "m"),
    KEY("rotors.*.axis", VECTOR, IN_ROTOR(axis), SIGNED, .required = true,
        .meaning = "Thrust acts on the rotor along it, and the turning is right-handed about it"),
    KEY("rotors.*.diameter", NUMBER, IN_ROTOR(diameter), POSITIVE, .required = true, .meaning = "m"),
    KEY("rotors.*.thrust", NUMBER, IN_ROTOR(thrust), SIGNED, .required = true, .alternative = true,
        SELECTS(IN_ROTOR(has_blades), false), .meaning = "N, or N/m in two dimensions, of a uniformly loaded disc"),
    KEY("rotors.*.torque", NUMBER, IN_ROTOR(torque), SIGNED, .needs = "thrust", .spatial = true,
        NEVER_OPEN, .meaning = "N m that it gives the air"),
    KEY("rotors.*.rpm", NUMBER, IN_ROTOR(rpm), SIGNED, .required = true, .alternative = true, .spatial = true,
        SELECTS(IN_ROTOR(has_blades), true), .meaning = "Of blades; if it is negative, they are mirrored"),
    KEY("rotors.*.blades", INTEGER, IN_ROTOR(blades), RANGE(1, 1000), .required = true, .needs = "rpm",
        .meaning = "Their number"),
    KEY("rotors.*.geometry", PATH, IN_ROTOR(geometry), .required = true, .needs = "rpm",
        .meaning = "A [table](zones.md#tables) of `r` and `chord` in m, and `twist` in degrees"),
    KEY("rotors.*.polar", PATH, IN_ROTOR(polar), .required = true, .needs = "rpm",
        .meaning = "A table of `alpha` in degrees, `cl` and `cd`"),
    KEY("rotors.*.level", INTEGER, IN_BODY(level), LEVEL, .meaning = "It gets this level's cells, or finer ones"),
    ENVELOPE_KEYS("rotors"),

    KEY("scalars", ENTRIES, IN_CASE(scalars), ENTRIES(Scalar, scalar_count, CASE_MAX_SCALARS),
        .name_fault = scalar_name_fault, .derived = "none", NEVER_OPEN,
        .meaning = "[Passive scalars](scalars.md), such as pollutants, which the air carries"),
    SECTION("scalars.*"),
    KEY("scalars.*.diffusivity", NUMBER, IN_SCALAR(diffusivity), RANGE(0, 1e30),
        .derived = "the kinematic viscosity", .meaning = "m²/s, without turbulence"),
    KEY("scalars.*.turbulent_schmidt", NUMBER, IN_SCALAR(turbulent_schmidt), RANGE(0.01, CASE_MAX_MAGNITUDE), DEFAULT(0.7),
        .meaning = "The eddy viscosity over the eddy diffusivity"),
    KEY("scalars.*.sources", ENTRIES, IN_SCALAR(sources), .count = IN_SCALAR(source_count),
        .entry_size = sizeof(ScalarSource), .most_entries = CASE_MAX_SOURCES, .name_fault = name_fault,
        .required = true, .meaning = "Points and volumes that release it from time 0"),
    SECTION("scalars.*.sources.*"),
    KEY("scalars.*.sources.*.rate", NUMBER, SLOT(ScalarSource, rate), RANGE(0, 1e20), .required = true,
        .meaning = "Amount a second, in any unit; in two dimensions, for a metre of span"),
    KEY("scalars.*.sources.*.point", POINT, IN_BODY(centre), SIGNED, .required = true, .alternative = true,
        SELECTS(IN_BODY(kind), BODY_POINT), NEVER_OPEN, .meaning = "m"),
    MESH_KEYS("scalars.*.sources"),
    SHAPE_KEYS("scalars.*.sources"),

    KEY("attitude", SECTION, NO_SLOT, SELECTS(IN_CASE(attitude.is_given), true), .derived = "none", NEVER_OPEN,
        .meaning = "[Tilts and lifts](#attitude) an assembly, about `reference.centre`"),
    KEY("attitude.pitch", NUMBER, IN_CASE(attitude.pitch), SIGNED, NEVER_OPEN, .meaning = "Degrees, nose up"),
    KEY("attitude.roll", NUMBER, IN_CASE(attitude.roll), SIGNED, .spatial = true, NEVER_OPEN,
        .meaning = "Degrees, right side down"),
    KEY("attitude.heave", NUMBER, IN_CASE(attitude.heave), SIGNED, NEVER_OPEN, .meaning = "m, upwards"),
    KEY("attitude.bodies", PATTERNS, IN_CASE(attitude.names), .count = IN_CASE(attitude.name_count), .derived = "all",
        NEVER_OPEN, .meaning = "The bodies, regions and rotors that it moves"),

    SECTION("reference"),
    KEY("reference.length", NUMBER, IN_CASE(reference.length), DERIVABLE,
        .derived = "the bodies' extent along x", .meaning = "m"),
    KEY("reference.area", NUMBER, IN_CASE(reference.area), DERIVABLE, .derived = "the bodies' frontal area",
        .meaning = "m², or m in two dimensions"),
    KEY("reference.speed", NUMBER, IN_CASE(reference.speed), POSITIVE, .derived = "`wind.speed`", NEVER_OPEN,
        .meaning = "m/s; coefficients refer to it. Still air needs it, and takes it for the wind's in all defaults"),
    KEY("reference.centre", POINT, IN_CASE(reference.centre), SIGNED,
        .meaning = "m; for moments, the attitude, the turntable and `wind.direction`"),
    KEY("reference.pressure", POINT, IN_CASE(reference.pressure), SIGNED, SELECTS(IN_CASE(reference.has_pressure), true),
        .derived = "none", NEVER_OPEN, .meaning = "m; the point where [gauge pressure](results.md#pressure) is zero"),
    KEY("reference.lift", VECTOR, IN_CASE(reference.lift), SIGNED, .derived = "+z, or +y in two dimensions",
        .meaning = "A direction normal to the wind; side force is along lift × wind"),
    KEY("reference.axles", POINT, IN_CASE(reference.axles), SIGNED, SELECTS(IN_CASE(reference.has_axles), true),
        .is_pair = true, .derived = "none", NEVER_OPEN,
        .meaning = "m; the x of the front axle and of the rear one, for [the lift on each](results.md#derived-figures)"),

    SECTION("model"),
    KEY("model.precision", CHOICE, IN_CASE(model.precision), .choices = precisions,
        DEFAULT(32), .meaning = "Bits in each stored number"),
    KEY("model.mach", NUMBER, IN_CASE(model.mach), RANGE(CASE_LEAST_MACH, 0.5), .may_be_auto = true,
        .derived = "`auto`: 0.1, or [less](#time)",
        .meaning = "The fastest imposed speed, in cells a step, times √3; sets the time step"),
    KEY("model.smagorinsky", NUMBER, IN_CASE(model.smagorinsky), RANGE(0, 1), .may_be_auto = true,
        .derived = "`auto`", .meaning = "The subgrid model's constant; 0 for none"),
    KEY("model.walls", CHOICE, IN_CASE(model.walls), .choices = walls, DEFAULT(WALLS_AUTO),
        .meaning = "No slip, the [wall model](walls.md), or pressure alone on bodies; `auto` [chooses](walls.md#choosing) by y+"),
    KEY("model.transition", NUMBER, IN_CASE(model.transition), RANGE(0, 1e9), .may_be_auto = true,
        .derived = "`auto`", .earlier = "0",
        .meaning = "Parts of a lower Reynolds number keep [laminar layers](walls.md#laminar-layers); 0 trips them all"),

    SECTION("start"),
    KEY("start.flow", CHOICE, IN_CASE(start.flow), .choices = starts, DEFAULT(START_WIND), .bare = true,
        .meaning = "The flow at time 0; `start: rest` is short for `start: {flow: rest}`"),
    KEY("start.noise", NUMBER, IN_CASE(start.noise), RANGE(0, 1), .may_be_auto = true,
        .derived = "`auto`: 0.01 if the flow [may be unstable](#time)",
        .meaning = "Each velocity component gets up to this fraction of `wind.speed`, either way"),
    KEY("start.seed", INTEGER, IN_CASE(start.seed), RANGE(0, 1e15), DEFAULT(1), .meaning = "For the noise and the gusts"),
    KEY("start.from", PATH, IN_CASE(start.from), .derived = "none",
        NEVER_OPEN, .meaning = "A result folder or a checkpoint, whose flow takes the place of `start.flow`"),
    KEY("start.coarse_grids", INTEGER, IN_CASE(start.coarse_grids), RANGE(0, CASE_MAX_COARSE_GRIDS), DEFAULT(-1),
        .may_be_auto = true, .earlier = "0", .derived = "`auto`: 2 with `run.tolerance`, or [none](#grid-sequencing)",
        .meaning = "[Grid sequencing](#grid-sequencing): the wake forms on up to this many coarser grids before time 0"),

    SECTION("run"),
    KEY("run.time", NUMBER, IN_CASE(run.time), DERIVABLE, .required = true, .alternative = true,
        .meaning = "s; rounded up to whole steps"),
    KEY("run.steps", INTEGER, IN_CASE(run.steps), RANGE(1, CASE_MAX_STEPS), .required = true,
        .alternative = true, .meaning = "Time steps of the coarsest level"),
    KEY("run.average_from", NUMBER, IN_CASE(run.average_from), RANGE(0, 1e30), .may_be_auto = true,
        .stays_auto = IN_CASE(run.finds_start), .derived = "half the run; `auto` with a tolerance",
        .meaning = "s; statistics cover the rows after it. `auto` [finds it](#running-to-a-tolerance) from the drag"),
    KEY("run.tolerance", NUMBER, IN_CASE(run.tolerance), RANGE(0, 0.5),
        .meaning = "[Ends the run](#running-to-a-tolerance) once the drag's 95% interval is within this share of it; 0 for never"),

    SECTION("output"),
    KEY("output.every", NUMBER, IN_CASE(output.every), DERIVABLE,
        .derived = "a fiftieth of the time that the wind takes to pass the body",
        .meaning = "s between CSV rows, to the nearest step; forces are means over it"),
    KEY("output.probes", ENTRIES, IN_CASE(output.probes), ENTRIES(Probe, output.probe_count, CASE_MAX_PROBES),
        .name_fault = name_fault, .derived = "none", NEVER_OPEN, .meaning = "Points that record velocity, pressure and scalars"),
    KEY("output.probes.*", POINT, SLOT(Probe, position), SIGNED, .required = true,
        .meaning = "m; inside the tunnel or on a face"),
    KEY("output.fields", ENTRIES, IN_CASE(output.fields),
        ENTRIES(FieldEntry, output.field_count, CASE_MAX_FIELDS), .name_fault = name_fault_of_field,
        .derived = "[`fields`, `mean` and more](fields.md#the-default-entries)",
        .meaning = "Each writes a grid of points to NAME.nc; `{}` for none"),
    SECTION("output.fields.*"),
    KEY("output.fields.*.min", POINT, IN_FIELD(bounds.min), SIGNED, SELECTS(IN_FIELD(has_min), true),
        .derived = "`tunnel.min`", .meaning = "m; the low corner"),
    KEY("output.fields.*.max", POINT, IN_FIELD(bounds.max), SIGNED, SELECTS(IN_FIELD(has_max), true),
        .derived = "`tunnel.max`", .meaning = "m; the high corner. Where it equals `min`, the box is a plane"),
    KEY("output.fields.*.above_ground", NUMBER, IN_FIELD(above_ground), POSITIVE, .derived = "none",
        .meaning = "m; makes it one layer that [follows the ground](sites.md#fields) at this height"),
    KEY("output.fields.*.cell", NUMBER, IN_FIELD(cell), DERIVABLE,
        .derived = "that of the finest level that covers the box", .meaning = "m between points"),
    KEY("output.fields.*.every", NUMBER, IN_FIELD(every), DERIVABLE, .derived = "only at the end",
        .meaning = "s between the records of a time series, to the nearest step"),
    KEY("output.fields.*.mean", CHOICE, IN_FIELD(is_mean), .choices = truths,
        .derived = "`false`, unless the entry is named `mean`",
        .meaning = "Whether it holds means over time, from `run.average_from` on"),
    KEY("output.fields.*.variables", WORDS, IN_FIELD(variables), .choices = field_variables,
        .derived = "`ux`, `uy`, `uz`, `p` and the scalars; in a mean, `speed`, `speed_rms`, the stresses, `cp` and `cp_total` too",
        .meaning = "[What the file holds](fields.md#variables), besides `solid`; a scalar goes by its name"),
    KEY("output.checkpoint", DURATION, IN_CASE(output.checkpoint), DEFAULT(1800),
        .meaning = "Wall-clock time between checkpoints; one is also written at the end"),

    {0},
};
/* clang-format on */
