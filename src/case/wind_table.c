#include "case/wind_table.h"

#include <math.h>

#include "base/memory.h"
#include "case/wind.h"
#include "grid/bounds.h"

enum { WIND_K = WIND_COLUMNS };
static const char *const headings[] = {"z", "u", "u_rms", "v_rms", "w_rms", "k"};

static Status check_row(const char *path, const TableRow *row, Error *error)
{
    for (int column = 0; column < COUNT_OF(headings); column++)
        if (row->values[column] < 0 || row->values[column] > CASE_MAX_MAGNITUDE)
            return FAIL(error, STATUS_BAD_INPUT, "%s:%d: %s must be from 0 to %g, not %g", path, row->line,
                        headings[column], CASE_MAX_MAGNITUDE, row->values[column]);
    return STATUS_OK;
}

/* Components that the file leaves out have the surface layer's ratios to u. */
static void complete_gusts(double *values)
{
    const double ratios[3] = {1, WIND_V_RMS_RATIO, WIND_W_RMS_RATIO};
    if (isnan(values[WIND_U_RMS]))
        values[WIND_U_RMS] = isnan(values[WIND_K])
                                 ? 0
                                 : sqrt(2 * values[WIND_K] / (1 + pow(ratios[1], 2) + pow(ratios[2], 2)));
    for (int k = 1; k < 3; k++)
        if (isnan(values[WIND_U_RMS + k]))
            values[WIND_U_RMS + k] = ratios[k] * values[WIND_U_RMS];
    values[WIND_K] = 0;
}

static Status settle_turbulence(Case *spec, bool has_gusts, Error *error)
{
    if (spec->wind.turbulence == TURBULENCE_AUTO && !has_gusts)
        spec->wind.turbulence = TURBULENCE_NONE;
    if (spec->wind.turbulence == TURBULENCE_GIVEN && spec->wind.intensity == 0 && !has_gusts)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: wind.turbulence needs 'intensity', since %s has no k or u_rms", spec->path,
                    spec->wind.table_path);
    return STATUS_OK;
}

static void compare_speeds(const Case *spec, Notes *notes)
{
    const double notable = 0.02, tabulated = wind_at_height(spec, spec->wind.height);
    if (spec->wind.height > 0 && fabs(tabulated - spec->wind.speed) > notable * spec->wind.speed)
        notes_add(notes, NOTE_WARNING,
                  "wind.profile.table has %.3g m/s at wind.profile.height, but coefficients and speed ratios "
                  "refer to wind.speed, %g m/s; the table is not scaled",
                  tabulated, spec->wind.speed);
}

Status wind_table_read(Case *spec, Notes *notes, Error *error)
{
    if (spec->wind.profile != PROFILE_TABLE)
        return STATUS_OK;
    const char *path = spec->wind.table_path;
    Table *table = &spec->wind.table;
    table_free(table);
    TRY(table_read_some(path, headings, WIND_U_RMS, COUNT_OF(headings), table, error));
    if (isnan(table->rows->values[WIND_U_RMS]) && isnan(table->rows->values[WIND_K]) &&
        !(isnan(table->rows->values[WIND_V_RMS]) && isnan(table->rows->values[WIND_W_RMS])))
        return FAIL(error, STATUS_BAD_INPUT, "%s: v_rms and w_rms need a column u_rms or k", path);
    bool has_wind = false, has_gusts = false;
    for (TableRow *row = table->rows; row < table->rows + table->count; row++) {
        TRY(check_row(path, row, error));
        complete_gusts(row->values);
        has_wind |= row->values[WIND_U] > 0;
        has_gusts |= row->values[WIND_U_RMS] > 0;
    }
    if (!has_wind)
        return FAIL(error, STATUS_BAD_INPUT, "%s: u is 0 at every height", path);
    const double depth = bounds_size(spec->tunnel.given).v[spec->dimensions - 1];
    if (table->rows->values[WIND_Z] > depth)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: z starts at %g m, and the tunnel is %g m high; give heights above the ground", path,
                    table->rows->values[WIND_Z], depth);
    compare_speeds(spec, notes);
    TRY(settle_turbulence(spec, has_gusts, error));
    wind_check_width(spec, notes);
    return STATUS_OK;
}
