#include "oracle/ghosts.h"

#include "oracle/initial.h"

static Populations mirrored(const Populations *cell, int axis)
{
    static const int stride[3] = {9, 3, 1};
    Populations image;
    for (int link = 0; link < LINK_COUNT; link++)
        image.f[link] = cell->f[link - 2 * link_step(link, axis) * stride[axis]];
    return image;
}

static bool is_beside_prolonged(const OracleZone *zone, const int64_t cell[3])
{
    const Nest *nest = &zone->spec->nest;
    const Box cells = nest_unprolonged(nest, zone->index);
    for (int axis = 0; axis < 3; axis++)
        if ((cell[axis] < cells.lo[axis] && nest_has_interface(nest, zone->index, axis, 0)) ||
            (cell[axis] >= cells.hi[axis] && nest_has_interface(nest, zone->index, axis, 1)))
            return true;
    return false;
}

static Populations open_ghost(const OracleZone *zone, const int64_t ghost[3], const int64_t inside[3],
                              int axis)
{
    const Grid *grid = zone->grid;
    const int side = ghost[axis] >= 0;
    const double inward = side ? -1 : 1, sound = 1 / sqrt(3);
    Cumulants state = populations_to_cumulants(oracle_zone_next(zone, inside));
    const Cumulants before = zone->step > 0 ? populations_to_cumulants(oracle_zone_now(zone, ghost)) : state;
    if (grid->faces[axis][side] == FACE_OUTLET) {
        state.density = 1;
        state.velocity.v[axis] = inward * fmin(inward * state.velocity.v[axis], 0);
        for (int i = 0; i < 9 && zone->spec->nest.count > 1 && !is_beside_prolonged(zone, ghost); i++)
            state.covariance[i / 3][i % 3] =
                (state.covariance[i / 3][i % 3] + before.covariance[i / 3][i % 3]) / 2;
        return populations_from_cumulants(&state);
    }
    int64_t source[3] = {inside[0], inside[1], inside[2]};
    if (source[1] < 0 || source[1] >= grid->cells[1]) /* a z inlet over the ghosts of y */
        source[1] = (source[1] < 0) == (grid->faces[1][0] == FACE_PERIODIC) ? grid->cells[1] - 1 : 0;
    state.velocity =
        vec3(initial_wind(zone->spec, zone->level, &zone->lattice, source) / state.density, 0, 0);
    const double crossings =
        (double)(zone->step - zone->lattice.ramp_steps) * sound / (double)grid->cells[axis];
    const double admittance = crossings < 4 ? sound : sound / 2;
    const double pull =
        sound / 2 / (double)grid->cells[axis] * (state.velocity.v[axis] - before.velocity.v[axis]);
    state.velocity.v[axis] =
        before.velocity.v[axis] + pull - inward * admittance * (state.density - before.density);
    return populations_from_cumulants(&state);
}

static void fill_face(OracleZone *zone, int axis, int side)
{
    const Grid *grid = zone->grid;
    const FaceKind kind = grid->faces[axis][side];
    Box face = zone->padded;
    for (int later = axis + 1; later < 3; later++) {
        face.lo[later]++;
        face.hi[later]--;
    }
    face.lo[axis] = side ? grid->cells[axis] : -1;
    face.hi[axis] = face.lo[axis] + 1;
    for (int64_t i = 0; i < box_cells(face); i++) {
        int64_t ghost[3], inside[3];
        box_cell_at(face, i, ghost);
        box_cell_at(face, i, inside);
        inside[axis] = side == (kind == FACE_PERIODIC) ? 0 : grid->cells[axis] - 1;
        const Populations *source = oracle_zone_next(zone, inside);
        Populations *target = oracle_zone_next(zone, ghost);
        /* An inlet needs its last step's values, which a prolonged cell does not keep. */
        if (kind == FACE_PERIODIC || (kind == FACE_INLET && is_beside_prolonged(zone, ghost)))
            *target = *source;
        else if (kind == FACE_SLIP || kind == FACE_SYMMETRY)
            *target = mirrored(source, axis);
        else if (kind == FACE_INLET || kind == FACE_OUTLET)
            *target = open_ghost(zone, ghost, inside, axis);
    }
}

void oracle_fill_ghosts(OracleZone *zone)
{
    for (int face = 0; face < 6; face++)
        if (!nest_has_interface(&zone->spec->nest, zone->index, face / 2, face % 2))
            fill_face(zone, face / 2, face % 2);
}
