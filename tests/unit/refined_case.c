#include "refined_case.h"

#include <string.h>

#include "case/face_moves.h"

Refined refined_from(const char *yaml, const char *const *overrides)
{
    int count = 0;
    while (overrides[count])
        count++;
    Refined refined = {0};
    Error error;
    if (case_parse("c.yaml", yaml, strlen(yaml), overrides, count, &refined.spec, &refined.notes, &error) !=
        STATUS_OK)
        fail_msg("%s\n%s", error.message, yaml);
    Bounds bounds[CASE_MAX_BODIES];
    for (int i = 0; i < refined.spec->body_count; i++)
        bounds[i] = (Bounds){refined.spec->bodies[i].min, refined.spec->bodies[i].max};
    assert_int_equal(face_moves_settle(refined.spec, bounds, &refined.notes, &error), STATUS_OK);
    const BodyMeasures bodies = {1, 1, .bounds = bounds};
    assert_int_equal(case_resolve(refined.spec, bodies, &refined.lattice, &refined.notes, &error), STATUS_OK);
    return refined;
}

bool refined_has_note(const Refined *refined, const char *words)
{
    for (int i = 0; i < refined->notes.count; i++)
        if (strstr(refined->notes.items[i].text, words))
            return true;
    return false;
}

void assert_box(Box box, Box expected)
{
    for (int axis = 0; axis < 3; axis++)
        if (box.lo[axis] != expected.lo[axis] || box.hi[axis] != expected.hi[axis])
            fail_msg("along %c the box spans %lld to %lld, not %lld to %lld", 'x' + axis,
                     (long long)box.lo[axis], (long long)box.hi[axis], (long long)expected.lo[axis],
                     (long long)expected.hi[axis]);
}

static void assert_same_region(const Region *a, const Region *b)
{
    assert_int_equal(a->count, b->count);
    for (int64_t i = 0; i < a->count; i++)
        assert_box(a->boxes[i], b->boxes[i]);
}

void assert_same_nest(const Nest *a, const Nest *b)
{
    assert_true(a->is_complete && b->is_complete);
    assert_int_equal(a->levels, b->levels);
    for (int level = 0; level < a->levels; level++) {
        assert_same_region(&a->regions[level].extent, &b->regions[level].extent);
        assert_same_region(&a->regions[level].active, &b->regions[level].active);
        assert_memory_equal(&a->grids[level], &b->grids[level], sizeof(Grid));
    }
}

void assert_reads_back(const Refined *refined)
{
    const Case *spec = refined->spec;
    Text yaml = {0}, changes = {0};
    Error error;
    assert_int_equal(case_write(spec, &yaml, &error), STATUS_OK);
    Refined again = REFINED(yaml.data, NULL);
    assert_same_nest(&spec->nest, &again.spec->nest);
    assert_memory_equal(&refined->lattice, &again.lattice, sizeof(Lattice));
    assert_false(refined_has_note(&again, "moved"));
    assert_int_equal(spec->output.field_count, again.spec->output.field_count);
    for (int i = 0; i < spec->output.field_count; i++) {
        const FieldEntry *first = &spec->output.fields[i], *second = &again.spec->output.fields[i];
        assert_string_equal(first->name, second->name);
        assert_int_equal(first->base_level, second->base_level);
        assert_int_equal(first->level, second->level);
        assert_int_equal(first->variables, second->variables);
        assert_memory_equal(&first->points, &second->points, sizeof(StridedBox));
    }
    assert_int_equal(case_list_changes(spec, again.spec, &changes, &error), STATUS_OK);
    assert_int_equal(changes.length, 0);
    case_destroy(again.spec);
    text_free(&yaml);
}
