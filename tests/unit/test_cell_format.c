/* 16-bit cells on the host, against the definitions of their codes. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>

#include "base/memory.h"
#include "kernels/storage/half.h"
#include "solver/block/cell_format.h"

/* IEEE 754 binary16, with infinity as the next number after the largest. */
static float value_of_half(int code)
{
    const int exponent = code >> 10, fraction = code & 1023;
    return exponent == 0 ? ldexpf((float)fraction, -24) : ldexpf((float)(1024 + fraction), exponent - 25);
}

static void every_half_and_every_tie(void **state)
{
    (void)state;
    for (int code = 0; code < HALF_INFINITY; code++) {
        const float value = value_of_half(code), tie = (value + value_of_half(code + 1)) / 2;
        assert_true(half_to_float((uint16_t)code) == value);
        assert_true(half_to_float((uint16_t)(code | 0x8000)) == -value);
        assert_int_equal(half_from_float(value), code);
        assert_int_equal(half_from_float(-value), code | 0x8000);
        assert_int_equal(half_from_float(nextafterf(tie, 0)), code);
        assert_int_equal(half_from_float(tie), code + code % 2);
        assert_int_equal(half_from_float(nextafterf(tie, 1e9F)), code + 1);
    }
    assert_true(isinf(half_to_float(half_from_float(1e9F))));
    assert_true(isnan(half_to_float(half_from_float(nanf("")))));
    assert_true(isnan(half_to_float(SATURATED)));
}

static void the_range_follows_the_mach_number(void **state)
{
    (void)state;
    static const struct {
        double mach, smagorinsky, range;
    } cases[] = {{0.1, 0, 0.25}, {0.108, 0, 0.25},   {0.11, 0, 0.5},
                 {0.5, 0, 0.5},  {0.01, 0, 0.03125}, {0.1, 0.1, 0.5}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const Case spec = {
            .model = {.precision = 16, .mach = cases[i].mach, .smagorinsky = cases[i].smagorinsky}};
        assert_true(32768 * cell_format_of(&spec).velocity_unit == cases[i].range);
    }
}

static void fixed_point_rounds_and_saturates(void **state)
{
    (void)state;
    const CellFormat format = {16, 0x1p-16, 0x1p-17};
    double values[MOMENTS] = {-2.6 * format.density_unit, 0.125, -0.2, 0, 1.5, -2}, decoded[MOMENTS];
    const uint16_t expected[MOMENTS] = {0xFFFD, 0x4000, 0x999A, 0, 0x3E00, 0xC000};
    uint16_t codes[MOMENTS];
    cell_format_encode(format, values, 1, codes);
    assert_memory_equal(codes, expected, sizeof codes);
    cell_format_decode(format, codes, 1, MOMENTS, decoded);
    assert_true(decoded[DENSITY] == -3 * format.density_unit && decoded[UX] == 0.125 && decoded[SYY] == -2);

    /* One value out of range marks the whole cell, so that the next step cannot use it. */
    const double beyond[] = {-0.3, 0.25, nan("")};
    for (int i = 0; i < COUNT_OF(beyond); i++) {
        values[UY] = beyond[i];
        cell_format_encode(format, values, 1, codes);
        cell_format_decode(format, codes, 1, MOMENTS, decoded);
        assert_true(codes[UX] == SATURATED && isnan(decoded[SXX]) && isnan(decoded[SYY]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_half_and_every_tie),
        cmocka_unit_test(the_range_follows_the_mach_number),
        cmocka_unit_test(fixed_point_rounds_and_saturates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
