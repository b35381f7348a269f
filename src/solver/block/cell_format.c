#include "solver/block/cell_format.h"

#include <math.h>

#include "base/sizes.h"
#include "kernels/storage/half.h"
#include "wall_model/wall_model.h"

/* The range of velocity is the least power of two above four times the fastest imposed speed, but no more
 * than 0.5, which is nearly the speed of sound. A flow that needs the subgrid model has sharper peaks, and
 * gets eight times. */
static double velocity_unit_of(const Case *spec)
{
    int exponent;
    frexp((spec->model.smagorinsky > 0 ? 8 : 4) * spec->model.mach / sqrt(3), &exponent);
    return ldexp(1, (int)size_min(size_max(exponent, -32), -1) - 15);
}

/* Sound changes the density by 1.7 times what it does the velocity, so with twice the range both add similar
 * noise. */
CellFormat cell_format_of(const Case *spec)
{
    const double unit = spec->model.precision == 16 ? velocity_unit_of(spec) : 0;
    return (CellFormat){spec->model.precision, 2 * unit, unit};
}

static uint32_t bits_of(double value)
{
    return (FloatBits){.value = (float)value}.bits;
}

static FixedPoint fixed_point(double unit, int limit)
{
    return (FixedPoint){bits_of(unit), bits_of(0x1p-32 * unit), bits_of(0x1.8p23 * unit),
                        bits_of(limit * unit)};
}

Coding cell_format_coding(CellFormat format, bool has_dither)
{
    const int limit = has_dither ? SATURATED - 1 : SATURATED;
    return (Coding){fixed_point(format.density_unit, limit), fixed_point(format.velocity_unit, limit)};
}

static double unit_of(CellFormat format, int64_t moment)
{
    return moment == DENSITY ? format.density_unit : format.velocity_unit;
}

static double decode(CellFormat format, const void *stored, int64_t index, int moment)
{
    if (format.precision == 64)
        return ((const double *)stored)[index];
    if (format.precision == 32)
        return (double)((const float *)stored)[index];
    const uint16_t code = ((const uint16_t *)stored)[index];
    return moment < SXX ? unit_of(format, moment) * (int16_t)code : (double)half_to_float(code);
}

void cell_format_decode_cell(CellFormat format, const void *stored, int64_t cell, int moments, double *values)
{
    for (int k = 0; k < moments; k++)
        values[k] = decode(format, stored, cell * moments + k, k);
}

void cell_format_decode(CellFormat format, const void *stored, int64_t cells, int moments, double *values)
{
#pragma omp parallel for if (cells * moments > SIZE_WORTH_THREADS)
    for (int64_t cell = 0; cell < cells; cell++)
        cell_format_decode_cell(format, stored, cell, moments, values + cell * moments);
}

/* As encode() in kernels/storage/quantize.h, without dither. */
static void encode_short(CellFormat format, const double values[MOMENTS], uint16_t codes[MOMENTS])
{
    bool fits = true;
    for (int k = 0; k < SXX; k++)
        fits = fits && fabs(values[k] / unit_of(format, k)) < SATURATED - 1;
    for (int k = 0; k < MOMENTS; k++)
        codes[k] = !fits && k < SZZ ? SATURATED
                   : k < SXX        ? (uint16_t)lrint(values[k] / unit_of(format, k))
                                    : half_from_float((float)values[k]);
}

void cell_format_encode(CellFormat format, const double *values, int64_t cells, void *stored)
{
#pragma omp parallel for if (cells * MOMENTS > SIZE_WORTH_THREADS)
    for (int64_t first = 0; first < cells * MOMENTS; first += MOMENTS) {
        if (format.precision == 16)
            encode_short(format, values + first, (uint16_t *)stored + first);
        for (int64_t i = first; i < first + MOMENTS && format.precision == 32; i++)
            ((float *)stored)[i] = (float)values[i];
        for (int64_t i = first; i < first + MOMENTS && format.precision == 64; i++)
            ((double *)stored)[i] = values[i];
    }
}

int carried_cell_bytes(const Case *spec)
{
    const int precision = spec->model.precision;
    return (wall_model_is_used(spec) ? BAND_VALUES(precision) : MOMENTS) * precision / 8;
}
