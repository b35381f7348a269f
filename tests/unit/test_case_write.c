/* The resolved case runs as the original does. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "case/lattice.h"
#include "dice.h"

typedef struct {
    Text yaml;
    uint64_t seed;
    int dimensions;
} Generator;

static void add_number(Generator *generator, const char *key, double low, double high)
{
    text_append(&generator->yaml, "%s: %.17g, ", key, uniform(&generator->seed, low, high));
}

static void maybe_add_number(Generator *generator, const char *key, double low, double high)
{
    if (pick(&generator->seed, 2))
        add_number(generator, key, low, high);
}

static void add_point(Generator *generator, const char *key, double low, double high)
{
    text_append(&generator->yaml, "%s: [", key);
    for (int axis = 0; axis < generator->dimensions; axis++)
        text_append(&generator->yaml, "%.17g, ", uniform(&generator->seed, low, high));
    text_append(&generator->yaml, "], ");
}

static void add_one_of(Generator *generator, const char *const *pieces)
{
    int count = 0;
    while (pieces[count])
        count++;
    text_append(&generator->yaml, "%s", pieces[pick(&generator->seed, count)]);
}
#define ADD(generator, ...) add_one_of(generator, (const char *const[]){__VA_ARGS__, NULL})

static const char *const awkward_names[] = {
    "'null'", "'a: b, #c'", "'=1+\"x\"\\'", "' é 風 🚗 '", "\"\\n\\t\\x01\\x7f\\N\\L\\ufeff\\uffff\"", "'*<<'",
};

static void add_body(Generator *generator, const char *name)
{
    text_append(&generator->yaml, "%s: {", name);
    ADD(generator, "mesh: 'ü \"1\".stl', ", "mesh: /a.obj, unit: in, parts: ['*a', b], ",
        "sphere: {diameter: 0.1}, ", "cylinder: {diameter: 0.3, axis: [0, 0, -2]}, ",
        "box: {min: [0, 0, 0], max: [1, 2, 3]}, ");
    maybe_add_number(generator, "scale", 1e-6, 1e-4);
    add_point(generator, "translate", -1, 1);
    ADD(generator, "", "rotate: [0, 0, 33.3], pivot: [1, -0.0, 0], ");
    ADD(generator, "", "spin: {centre: [1, 0, 0], axis: [0, 0, 1], radius: 0.2}",
        "spin: {centre: [1, 0, 0], axis: [0, 0, 1], radius: 0.2, surface_speed: 0}");
    text_append(&generator->yaml, "}, ");
}

static void add_tunnel(Generator *generator)
{
    const bool counted = pick(&generator->seed, 3) == 0;
    const char *third = generator->dimensions == 3 ? ", 3" : "";
    ADD(generator, "tunnel: {");
    if (counted) {
        text_append(&generator->yaml, "min: [-0.7, -0.1%s], max: [2.1, 1.1%s], ", third[0] ? ", -0.1" : "",
                    third[0] ? ", 1.1" : "");
    } else {
        add_point(generator, "min", -3, 0);
        add_point(generator, "max", 1, 4);
    }
    maybe_add_number(generator, "turntable", -90, 90);
    const bool parabolic = pick(&generator->seed, 3) == 0;
    if (parabolic)
        ADD(generator, "faces: {ymin: wall}", "faces: {ymax: wall}");
    else
        ADD(generator, "", "faces: {ymin: moving}",
            "faces: {xmax: symmetry, xmin: slip, ymin: slip, ymax: {moving: [7, 0, 0]}}");
    ADD(generator, "}\ngrid: {");
    if (counted)
        text_append(&generator->yaml, "cells: [7, 3%s]", third);
    else
        add_number(generator, "cell", 0.001, 0.3);
    ADD(generator, "}\nwind: {");
    add_number(generator, "speed", 0.01, 100);
    if (parabolic)
        ADD(generator, "profile: parabolic");
    else
        ADD(generator, "", "profile: {power: 0.14, height: 0.3}", "profile: {roughness: 3e-5, height: 10}");
    ADD(generator, "}\n");
}

static void add_settings(Generator *generator)
{
    const bool reynolds = pick(&generator->seed, 2);
    ADD(generator, "fluid: {");
    add_number(generator, reynolds ? "reynolds" : "kinematic_viscosity", 1e-6, 10);
    add_point(generator, "acceleration", -1e-7, 1e-7);
    ADD(generator, "}\nreference: {");
    if (reynolds)
        add_number(generator, "length", 0.1, 1);
    maybe_add_number(generator, "area", 0.1, 1);
    ADD(generator, "", generator->dimensions == 3 ? "lift: [0, 0.3, 0.7]" : "lift: [0, -3]");
    ADD(generator, "}\nmodel: {");
    maybe_add_number(generator, "mach", 0.01, 0.5);
    ADD(generator, "", "smagorinsky: auto, walls: auto", "smagorinsky: 0, precision: 64",
        "smagorinsky: 0.17, walls: modelled");
    ADD(generator, "}\n", "}\nstart: rest\n",
        "}\nstart: {flow: taylor-green, noise: 0.1, seed: 999999999999999}\n");
    ADD(generator, "run: {steps: 1, ", "run: {steps: 999999999999, ", "run: {time: 0.77, ",
        "run: {time: 31, ");
    maybe_add_number(generator, "average_from", 0, 0.7);
    ADD(generator, "}\noutput: {");
    maybe_add_number(generator, "every", 1e-5, 0.1);
    ADD(generator, "", "fields: {}, ", "fields: {a b: {}, c: }, ");
    ADD(generator, "probes: {");
    for (int i = pick(&generator->seed, COUNT_OF(awkward_names) + 1); i < COUNT_OF(awkward_names); i++)
        add_point(generator, awkward_names[i], 0, 1);
    ADD(generator, "}}\nbodies: {");
    for (int i = pick(&generator->seed, COUNT_OF(awkward_names) + 1); i < COUNT_OF(awkward_names); i++)
        add_body(generator, awkward_names[i]);
    ADD(generator, "}\n");
}

static void add_scalar(Generator *generator)
{
    ADD(generator, "scalars: {NO: {", "scalars: {'null': {");
    add_number(generator, "diffusivity", 0, 1e-9);
    maybe_add_number(generator, "turbulent_schmidt", 0.2, 2);
    ADD(generator, "sources: {road: {box: {min: [0, 0, 0], max: [1, 2, 3]}, rate: 0}, '*<<': {",
        "sources: {vent: {");
    add_point(generator, "point", 0, 1);
    add_number(generator, "rate", 0, 1e-3);
    ADD(generator, "}}}}\n");
}

static Case *resolve(const char *path, const Text *yaml, BodyMeasures bodies, Lattice *lattice)
{
    Case *spec;
    Notes notes = {0};
    Error error;
    if (case_parse(path, yaml->data, (size_t)yaml->length, NULL, 0, &spec, &notes, &error) != STATUS_OK ||
        case_resolve(spec, bodies, lattice, &notes, &error) != STATUS_OK)
        fail_msg("%s\n%s", error.message, yaml->data);
    return spec;
}

/* Compares the bytes from one member up to another. Both sides come zeroed, padding and all. */
#define assert_same_span(Type, a, b, first, end)                                                             \
    assert_memory_equal(&(a)->first, &(b)->first, (end)-offsetof(Type, first))

static void assert_same_body(const Body *a, const Body *b)
{
    assert_string_equal(a->name, b->name);
    assert_int_equal(a->kind, b->kind);
    assert_string_equal(a->mesh ? a->mesh : "", b->mesh ? b->mesh : "");
    assert_memory_equal(&a->unit, &b->unit, sizeof a->unit);
    assert_same_span(Body, a, b, part_count, sizeof(Body));
    for (int i = 0; i < a->part_count; i++)
        assert_string_equal(a->parts[i], b->parts[i]);
}

static void assert_same_scalar(const Scalar *a, const Scalar *b)
{
    assert_string_equal(a->name, b->name);
    assert_same_span(Scalar, a, b, diffusivity, offsetof(Scalar, sources));
    assert_int_equal(a->source_count, b->source_count);
    for (int i = 0; i < a->source_count; i++) {
        assert_same_body(&a->sources[i].body, &b->sources[i].body);
        assert_true(a->sources[i].rate == b->sources[i].rate);
    }
}

static void assert_same_case(const Case *a, const Case *b)
{
    assert_same_span(Case, a, b, dimensions, offsetof(Case, nest.regions));
    assert_same_span(Case, a, b, fluid, offsetof(Case, tunnel.given));
    assert_same_span(Case, a, b, tunnel.face_velocity, offsetof(Case, refinement.entries));
    assert_int_equal(a->body_count, b->body_count);
    assert_same_span(Case, a, b, scalar_count, offsetof(Case, output.probes));
    for (int i = 0; i < a->scalar_count; i++)
        assert_same_scalar(&a->scalars[i], &b->scalars[i]);
    for (int i = 0; i < a->body_count; i++)
        assert_same_body(&a->bodies[i], &b->bodies[i]);
    assert_int_equal(a->output.probe_count, b->output.probe_count);
    for (int i = 0; i < a->output.probe_count; i++) {
        assert_string_equal(a->output.probes[i].name, b->output.probes[i].name);
        assert_memory_equal(&a->output.probes[i].position, &b->output.probes[i].position, sizeof(Vec3));
    }
    assert_int_equal(a->output.field_count, b->output.field_count);
    for (int i = 0; i < a->output.field_count; i++)
        assert_string_equal(a->output.fields[i].name, b->output.fields[i].name);
}

static bool follows(const char *text, const char *key)
{
    return strncmp(text - strlen(key), key, strlen(key)) == 0;
}

static void a_resolved_case_gives_the_same_bits_from_another_folder(void **state)
{
    (void)state;
    Generator generator = {.seed = 1};
    for (int trial = 0; trial < 300; trial++) {
        generator.dimensions = 2 + pick(&generator.seed, 2);
        add_tunnel(&generator);
        add_settings(&generator);
        if (trial % 4 == 0)
            add_scalar(&generator);
        const double scale = pick(&generator.seed, 2);
        const BodyMeasures bodies = {uniform(&generator.seed, 0, scale), 0.3 * scale,
                                     .fastest_surface = 90 * scale};
        Lattice lattice, lattice_again;
        Case *spec = resolve("here/case.yaml", &generator.yaml, bodies, &lattice);
        Text written = {0};
        Error error;
        assert_int_equal(case_write(spec, &written, &error), STATUS_OK);
        for (const char *open = written.data; (open = strstr(open, "auto")); open++)
            assert_true(follows(open, "holes: ") || follows(open, "moves: ") ||
                        follows(open, "turbulence: "));
        Case *again = resolve("/there/case.yaml", &written, bodies, &lattice_again);
        assert_same_case(spec, again);
        assert_memory_equal(&lattice, &lattice_again, sizeof lattice);
        case_destroy(again);
        case_destroy(spec);
        text_free(&written);
        text_free(&generator.yaml);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_resolved_case_gives_the_same_bits_from_another_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
