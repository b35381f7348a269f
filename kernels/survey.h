/* Sums, extremes and a digest of a box's fluid cells. Work items loop over owned cells only, so padding and
 * ghosts are never read, and there is no last block to pad. */

/* Judged by their bits, since isnan() and isinf() answer differently from one dialect to the next. */
INLINE uint64_t magnitude_bits(real value)
{
    return REAL_TO_BITS(value) & (((uint64_t)1 << (PRECISION - 1)) - 1);
}

#define INFINITY_BITS (PRECISION == 32 ? (uint64_t)0xFF << 23 : (uint64_t)0x7FF << 52)

INLINE uint64_t largest_magnitude(const real *values, int count)
{
    uint64_t largest = 0;
    UNROLL
    for (int k = 0; k < count; k++)
        largest = magnitude_bits(values[k]) > largest ? magnitude_bits(values[k]) : largest;
    return largest;
}

INLINE ExactSum add_fixed(ExactSum sum, real value)
{
    return exact_add(sum, exact_from((int64_t)(value * (real)((int64_t)1 << SURVEY_BITS))));
}

/* A work item meets its cells in rising order of their numbers, so the first of equals stays. */
INLINE void survey_flow(Survey *survey, const real q[4], const Fluid fluid, int64_t number)
{
    real u[3];
    UNROLL
    for (int k = 0; k < 3; k++)
        u[k] = FMA(REAL(-0.5), REAL_FROM_BITS(fluid.acceleration[k]), q[UX + k]);
    const real speed_squared = FMA(u[0], u[0], FMA(u[1], u[1], u[2] * u[2]));
    const int64_t speed_key = (int64_t)REAL_TO_BITS(speed_squared);
    const int64_t density_key = survey_key(REAL_TO_BITS(q[DENSITY]), PRECISION);
    survey->speed_squared = add_fixed(survey->speed_squared, speed_squared);
    survey->density = add_fixed(survey->density, q[DENSITY]);
    if (speed_key > survey->speed_squared_max) {
        survey->speed_squared_max = speed_key;
        survey->fastest = number;
    }
    survey->speed_squared_min = lesser(survey->speed_squared_min, speed_key);
    survey->density_min = lesser(survey->density_min, density_key);
    survey->density_max = greater(survey->density_max, density_key);
}

INLINE void add_to_digest(Survey *survey, const real q[MOMENTS], int64_t number)
{
    uint64_t hash = scramble((uint64_t)number);
    UNROLL
    for (int k = 0; k < MOMENTS; k++)
        hash = scramble(hash ^ REAL_TO_BITS(q[k]));
    survey->digest[0] += hash;
    survey->digest[1] += scramble(hash);
}

INLINE void survey_cell(Survey *survey, const SurveyArgs args, STATE_IN(state), int64_t cell, int64_t number)
{
    real q[MOMENTS] = {0};
    load_four(state_flow, cell, q);
    const uint64_t flow = largest_magnitude(q, 4);
    uint64_t stress = 0;
    if (args.thorough) {
        load_cell(STATE(state), cell, q);
        stress = largest_magnitude(q + SXX, 6);
    }
    survey->fluid++;
    if (flow < magnitude_bits(REAL(1.0)) && stress < INFINITY_BITS) {
        survey_flow(survey, q, args.fluid, number);
        if (args.thorough)
            add_to_digest(survey, q, number);
        return;
    }
    if (flow >= INFINITY_BITS || stress >= INFINITY_BITS)
        survey->not_finite++;
    else
        survey->runaway++;
    survey->first_bad = lesser(survey->first_bad, number);
}

/* `solid` has one bit for each index of the layout. */
KERNEL void survey_cells(ARGUMENTS(SurveyArgs), STATE_IN(state), GLOBAL const uint32_t *RESTRICT solid,
                         GLOBAL Survey *RESTRICT surveys)
{
    if (WORK_ITEM >= args.items)
        return;
    const int32_t item = (int32_t)WORK_ITEM;
    const int64_t rows = (int64_t)args.layout.size[1] * args.layout.size[2];
    const int64_t share = (rows * args.width + args.items - 1) / args.items,
                  first = item / args.width * share;
    Survey survey = survey_of_nothing();
    for (int64_t row = first; row < lesser(first + share, rows); row++) {
        const int32_t y = (int32_t)(row % args.layout.size[1]), z = (int32_t)(row / args.layout.size[1]);
        const int64_t start = cell_index(args.layout, 0, y, z);
        const int64_t number = args.numbering.origin + args.numbering.row * y + args.numbering.plane * z;
        for (int32_t x = item % args.width; x < args.layout.size[0]; x += args.width)
            if (!(solid[(start + x) >> 5] >> ((start + x) & 31) & 1))
                survey_cell(&survey, args, STATE(state), start + x, number + x);
    }
    surveys[item] = survey;
}

KERNEL void fold_surveys(ARGUMENTS(FoldArgs), GLOBAL const Survey *RESTRICT inputs,
                         GLOBAL Survey *RESTRICT outputs)
{
    if (WORK_ITEM >= args.outputs)
        return;
    Survey survey = survey_of_nothing();
    for (int64_t i = WORK_ITEM; i < args.inputs; i += args.outputs)
        survey = survey_merge(survey, inputs[i]);
    outputs[WORK_ITEM] = survey;
}
