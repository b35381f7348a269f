/* Conserves mass at interfaces, by the refluxing of Berger and Colella (1989). The two levels' fluxes through
 * a coarse cell's face differ a little, and the fluid just inside the interface takes the difference.
 *
 * A diagonal link is spread evenly over its paths along the axes. A cell's change of density is then exactly
 * the sum of its faces' fluxes, and a uniform flow has the same ones on both levels, at corners too. */

typedef struct {
    Neighbours cells;
    vint axis, walls;
} FaceBatch;

INLINE void swap_where(LaneMask swaps, vreal *a, vreal *b)
{
    const vreal first = *a;
    *a = SELECT(swaps, *b, first);
    *b = SELECT(swaps, first, *b);
}

/* A cell at an offset along the face's axes, with its moments along them too. */
INLINE void load_beside_face(const RefluxArgs args, STATE_IN(state), const FaceBatch *faces, int layer, int i,
                             int j, vreal q[MOMENTS])
{
    const LaneMask is_y = faces->axis == 1, is_z = faces->axis == 2;
    const int32_t row = BRICK_SIDE, plane = BRICK_SIDE * BRICK_SIDE;
    const vint offset = SELECT_INT(
        is_y, SPLAT_INT(i + row * layer + plane * j),
        SELECT_INT(is_z, SPLAT_INT(j + row * i + plane * layer), SPLAT_INT(layer + row * i + plane * j)));
    load_cells(args.coding, STATE(state),
               INDEX_PLUS(faces->cells.index, offset + jump_to(&faces->cells, layer, i, j)), q);
    swap_where(is_y, &q[UX], &q[UY]);
    swap_where(is_y, &q[SXX], &q[SYY]);
    swap_where(is_y, &q[SXZ], &q[SYZ]);
    swap_where(is_z, &q[UX], &q[UZ]);
    swap_where(is_z, &q[SXX], &q[SZZ]);
    swap_where(is_z, &q[SXY], &q[SYZ]);
}

/* The nine populations that leave a cell along the first axis, less their weights, and doubled for each axis
 * that they move along. */
INLINE void find_leaving(const vreal q[MOMENTS], bool goes_up, vreal leaving[3][3])
{
    vreal h[3][3][3], lines[3][3];
    Parts parts;
    expand(q, h);
    split_x(h, &parts);
    const vreal *moving = goes_up ? parts.up : parts.down;
    UNROLL
    for (int c = 0; c < 3; c++)
        split(moving[c], moving[3 + c], moving[6 + c], &lines[1][c], &lines[2][c], &lines[0][c]);
    UNROLL
    for (int b = 0; b < 3; b++)
        split(lines[b][0], lines[b][1], lines[b][2], &leaving[b][1], &leaving[b][2], &leaving[b][0]);
}

/* Of a link from a cell at (i, j), along (b, c), in sixths. The face is `side` cells wide. */
INLINE int sixths_through(int side, int i, int j, int b, int c, bool is_2d)
{
    const int from_i = i >= 0 && i < side, to_i = i + b >= 0 && i + b < side;
    const int from_j = j >= 0 && j < side, to_j = is_2d || (j + c >= 0 && j + c < side);
    return 2 * (from_i * from_j + to_i * to_j) + to_i * from_j + from_i * to_j;
}

/* The walls that a link from `at` by `step` would start or end beyond. */
INLINE int32_t walls_met(int side, int at, int step)
{
    return (at < 0 || at + step < 0) | (at >= side || at + step >= side) << 1;
}

/* Upwards along each face's axis. */
INLINE vreal face_flux(const RefluxArgs args, STATE_IN(state), const FaceBatch *faces, int side, bool is_2d)
{
    vreal flux = CONSTANT(0.0);
    UNROLL_ON_GPU
    for (int cell = 0; cell < 2 * (side + 2) * (is_2d ? 1 : side + 2); cell++) {
        const int layer = cell % 2, i = cell / 2 % (side + 2) - 1, j = is_2d ? 0 : cell / 2 / (side + 2) - 1;
        vreal q[MOMENTS], leaving[3][3];
        load_beside_face(args, STATE(state), faces, layer, i, j, q);
        find_leaving(q, layer == 0, leaving);
        UNROLL
        for (int link = 0; link < 9; link++) {
            const int b = link / 3 - 1, c = link % 3 - 1, sixths = sixths_through(side, i, j, b, c, is_2d);
            const int weight = (layer ? -sixths : sixths) * (b ? 1 : 2) * (c ? 1 : 2);
            const int32_t walls = walls_met(side, i, b) | walls_met(side, j, c) << 2;
            if (sixths)
                flux = SELECT((faces->walls & walls) == 0,
                              FMA(SPLAT((real)weight), leaving[b + 1][c + 1], flux), flux);
        }
    }
    return flux / REAL(48.0);
}

INLINE void find_fluxes(const RefluxArgs args, int64_t item, int side, STATE_IN(state),
                        GLOBAL const FluxFace *list, GLOBAL real *fluxes)
{
    const int64_t first = item * LANES;
    if (first >= args.count)
        return;
    FaceBatch faces;
    for (int lane = 0; lane < LANES; lane++) {
        GLOBAL const FluxFace *face = &list[lesser(first + lane, args.count - 1)];
        read_neighbourhood(&face->cells, lane, &faces.cells);
        LANE(faces.axis, lane) = face->axis;
        LANE(faces.walls, lane) = (int32_t)face->walls;
    }
    const vreal flux = args.children == 8 ? face_flux(args, STATE(state), &faces, side, false)
                                          : face_flux(args, STATE(state), &faces, side, true);
    for (int lane = 0; lane < LANES && first + lane < args.count; lane++)
        fluxes[first + lane] = args.is_adding ? fluxes[first + lane] + LANE(flux, lane) : LANE(flux, lane);
}

KERNEL void find_coarse_fluxes(ARGUMENTS(RefluxArgs), STATE_IN(state), GLOBAL const FluxFace *RESTRICT list,
                               GLOBAL real *RESTRICT fluxes)
{
    find_fluxes(args, WORK_ITEM, 1, STATE(state), list, fluxes);
}

KERNEL void find_fine_fluxes(ARGUMENTS(RefluxArgs), STATE_IN(state), GLOBAL const FluxFace *RESTRICT list,
                             GLOBAL real *RESTRICT fluxes)
{
    find_fluxes(args, WORK_ITEM, 2, STATE(state), list, fluxes);
}

INLINE real value_from(int32_t place, GLOBAL const real *own, GLOBAL const real *incoming)
{
    return place >= 0 ? own[place] : incoming[~place];
}

/* The cell has been rounded once in this step, so this takes another dither. */
INLINE void add_density(const Coding coding, GLOBAL code *flow, int32_t cell, real gain, uint32_t seed,
                        uint32_t tag)
{
    GLOBAL code *density = flow + storage_offset(cell, FLOW_WIDTH(STORAGE));
#if STORAGE == 16
    const vreal change[MOMENTS] = {SPLAT(gain)};
    const vbits rounded = to_fixed(coding, change, DENSITY, dither_at(~seed, TAGS_FROM(tag)));
    if (gain > -REAL(0.5) && gain < REAL(0.5)) /* beside a saturated cell it is NaN, which has no code */
        *density = add_codes(*density, (int16_t)LANE(rounded, 0));
#else
    (void)coding, (void)seed, (void)tag;
    *density += gain;
#endif
}

KERNEL void reflux_children(ARGUMENTS(RefluxArgs), GLOBAL code *RESTRICT flow,
                            GLOBAL const RefluxedChildren *RESTRICT list, GLOBAL const real *RESTRICT fine,
                            GLOBAL const int32_t *RESTRICT places, GLOBAL const real *RESTRICT coarse,
                            GLOBAL const real *RESTRICT incoming, GLOBAL real *RESTRICT defects,
                            GLOBAL const StepParams *RESTRICT step_table)
{
    if (WORK_ITEM >= args.count)
        return;
    const RefluxedChildren listed = list[args.first + WORK_ITEM];
    real defect = REAL(0.0);
    for (int i = 0; i < listed.faces; i++) {
        const int32_t face = listed.first_face + i;
        const real excess = value_from(places[face], coarse, incoming) - fine[face] / (real)args.children;
        defect += listed.high_faces >> i & 1 ? -excess : excess;
    }
    defects[args.first + WORK_ITEM] = defect;
    for (int child = 0; child < args.children; child++)
        add_density(args.coding, flow, listed.cell + child_offset(child), defect,
                    step_table[args.slot].dither, listed.tag + child_tag(args.numbering, child));
}

/* The overlap gets the same source as the cells that it stands for, or the two would drift apart. */
KERNEL void reflux_parents(ARGUMENTS(RefluxArgs), GLOBAL code *RESTRICT flow,
                           GLOBAL const RefluxedParent *RESTRICT list, GLOBAL const real *RESTRICT defects,
                           GLOBAL const real *RESTRICT incoming, GLOBAL const StepParams *RESTRICT step_table)
{
    if (WORK_ITEM >= args.count)
        return;
    const RefluxedParent listed = list[WORK_ITEM];
    add_density(args.coding, flow, listed.cell, value_from(listed.defect, defects, incoming),
                step_table[args.slot].dither, listed.tag);
}
