/* Rules for the keys under `wind`. */
#include "case/parse/read.h"
#include "case/site.h"
#include "case/wind.h"

static Status check_profile(Reader *reader)
{
    const Case *spec = reader->spec;
    const Node *node = read_nearest_node(reader, "wind", "profile");
    if (spec->wind.profile == PROFILE_PARABOLIC && !wind_is_curved(&spec->grid, 1) &&
        !wind_is_curved(&spec->grid, 2))
        return REFUSE(reader->error, node,
                      "a parabola needs walls: along y or z, make both faces 'wall', or one 'wall' and the "
                      "other 'symmetry' or 'slip'");
    if (spec->wind.profile == PROFILE_TABLE && case_is_still(spec))
        return REFUSE(reader->error, node, "still air has no profile; give wind.speed, for the coefficients");
    return STATUS_OK;
}

static Status check_direction(Reader *reader)
{
    const Case *spec = reader->spec;
    const Node *node = read_node(reader, "wind", "direction");
    if (!node)
        return STATUS_OK;
    if (spec->tunnel.turntable != 0)
        return REFUSE(reader->error, node, "tunnel.turntable is given too; keep one of them");
    if (case_is_still(spec))
        return REFUSE(reader->error, node, "still air has no direction");
    if (site_turn(spec) != 0 &&
        (spec->grid.faces[1][0] == FACE_SYMMETRY || spec->grid.faces[1][1] == FACE_SYMMETRY))
        return REFUSE(reader->error, node,
                      "a plane of symmetry would turn with the tunnel; simulate the whole site");
    for (int axis = 0; axis < 2 && site_turn(spec) != 0; axis++)
        if (spec->reference.centre.v[axis] < spec->tunnel.min.v[axis] ||
            spec->reference.centre.v[axis] > spec->tunnel.max.v[axis])
            return REFUSE(reader->error, node,
                          "the tunnel turns about reference.centre, which lies outside it; put that in the "
                          "middle of the site");
    return STATUS_OK;
}

static Status resolve_turbulence(Reader *reader)
{
    Case *spec = reader->spec;
    const char *obstacle = spec->dimensions == 2 ? "gusts need three dimensions"
                           : case_is_still(spec) ? "still air has no gusts"
                           : spec->grid.faces[0][0] != FACE_INLET
                               ? "gusts come in through xmin, which is no inlet"
                               : NULL;
    const bool may_have_own = spec->wind.profile == PROFILE_ROUGHNESS || spec->wind.profile == PROFILE_TABLE;
    if (spec->wind.turbulence == TURBULENCE_AUTO && (obstacle || !may_have_own))
        spec->wind.turbulence = TURBULENCE_NONE;
    if (spec->wind.profile != PROFILE_TABLE) /* whether a table has gusts is known once it is read */
        wind_check_width(spec, reader->notes);
    if (spec->wind.turbulence != TURBULENCE_GIVEN)
        return STATUS_OK;
    const Node *node = read_node(reader, "wind", "turbulence");
    if (obstacle)
        return REFUSE(reader->error, node, "%s; make this 'none'", obstacle);
    if (spec->wind.intensity == 0 && !may_have_own)
        return REFUSE(reader->error, node, "'intensity' is required, unless wind.profile has a roughness");
    return STATUS_OK;
}

Status read_apply_wind_rules(Reader *reader)
{
    TRY(check_profile(reader));
    TRY(check_direction(reader));
    return resolve_turbulence(reader);
}
