/* Chooses the modes: their frequencies and wavenumbers. */
#include "inflow/gusts.h"

#include <stdlib.h>

#include "base/memory.h"
#include "case/wind.h"
#include "kernels/exact.h"

enum { BAND_MODES = GUST_MODES / GUST_BANDS };

static const double shortest_wave = 6; /* in cells */

/* Von Karman's spectrum is flat below the first, as frequency x length / speed, in radians. */
static const double flat_frequency = 0.1, least_frequency_range = 16;

double complex gusts_phasor(double angle)
{
    /* Held in memory, or a compiler may call sincos(), which need not round as sin() and cos() do. */
    const volatile double held = angle;
    return gusts_complex(cos(held), sin(held));
}

static double random_share(const Gusts *gusts, int draw)
{
    const uint64_t seed = scramble(~(uint64_t)gusts->spec->start.seed);
    return ldexp((double)(scramble(seed + (uint64_t)draw) >> 11), -53);
}

double gusts_convection_speed(const Gusts *gusts, double height)
{
    return fmax(wind_at_height(gusts->spec, height), gusts->peak_speed / 100);
}

double gusts_greatest_wavenumber(const Grid *grid)
{
    return 2 * PI / (shortest_wave * grid->cell);
}

static void divide_into_bands(Gusts *gusts)
{
    const double highest = gusts->greatest_wavenumber * gusts->peak_speed;
    const double lowest =
        fmin(flat_frequency * gusts->peak_speed / wind_gust_length(gusts->spec, gusts->depth, gusts->depth),
             highest / least_frequency_range);
    for (int band = 0; band < GUST_BANDS; band++)
        gusts->band_limits[band + 1] = lowest * pow(highest / lowest, (double)band / (GUST_BANDS - 1));
}

/* Evenly in its logarithm, from well below the largest eddies' up to what the grid carries. */
static double crosswise_wavenumber(const Gusts *gusts, double frequency, double quantile)
{
    const double least =
        fmin(gusts_eddy_wavenumber(gusts, frequency, gusts->depth), gusts->greatest_wavenumber) / 3;
    return least * pow(gusts->greatest_wavenumber / least, quantile);
}

static double nearest_harmonic(double wavenumber, double period)
{
    return round(wavenumber * period / (2 * PI)) * (2 * PI / period);
}

/* Each band samples every range evenly: its signs by the bits of the index, and its wavenumbers by a
 * low-discrepancy sequence. */
static GustMode draw_mode(const Gusts *gusts, int index)
{
    const double plastic = 1.324717957244746;
    const int band = index / BAND_MODES, place = index % BAND_MODES;
    const double *limits = &gusts->band_limits[band];
    const double frequency = limits[0] + (limits[1] - limits[0]) *
                                             (place + 0.25 + random_share(gusts, 2 * index) / 2) / BAND_MODES;
    const double across =
        crosswise_wavenumber(gusts, frequency, fmod(random_share(gusts, -1) + index / plastic, 1));
    const double complex direction =
        gusts_phasor(PI / 2 * fmod(random_share(gusts, -2) + index / (plastic * plastic), 1));
    const double kz = (place & 2 ? -across : across) * cimag(direction);
    return (GustMode){.frequency = place & 1 ? -frequency : frequency,
                      .ky = across * creal(direction),
                      .kz = gusts->spec->grid.faces[2][0] == FACE_PERIODIC
                                ? nearest_harmonic(kz, grid_side(&gusts->spec->grid, 2))
                                : kz,
                      .phase = 2 * PI * random_share(gusts, 2 * index + 1),
                      .lag_sign = place & 4 ? -1 : 1,
                      .across = across,
                      .band = band};
}

static int compare_ky(const void *first, const void *second)
{
    const GustMode *a = first, *b = second;
    return a->ky != b->ky ? (a->ky > b->ky ? 1 : -1)
                          : (a->frequency > b->frequency) - (a->frequency < b->frequency);
}

/* Whole waves across the tunnel carry no net flow, which would send plane sound waves down it. A mode that
 * did not vary along y would also be a roller, which stirs up far more pressure than a real eddy. */
static void form_groups(Gusts *gusts)
{
    const double period = grid_side(&gusts->spec->grid, 1) * (gusts_stand(gusts) ? 2 : 1);
    qsort(gusts->modes, GUST_MODES, sizeof *gusts->modes, compare_ky);
    for (GustMode *group = gusts->modes; group < gusts->modes + GUST_MODES; group += GUST_GROUP_MODES) {
        const double ky = fmax(nearest_harmonic(group[GUST_GROUP_MODES / 2].ky, period), 2 * PI / period);
        for (int i = 0; i < GUST_GROUP_MODES; i++)
            group[i].ky = ky;
    }
}

Status gusts_create(const Case *spec, double finest_step, Gusts **result, Error *error)
{
    TRY(ALLOCATE(*result, 1, error));
    Gusts *gusts = *result;
    const double cell = spec->nest.grids[nest_coarsest(&spec->nest)].cell;
    gusts->spec = spec;
    gusts->depth =
        cell * fmax(round((grid_side(&gusts->spec->grid, 2) - spec->wind.ground.highest) / cell), 1);
    gusts->peak_speed = case_wind_peak(spec);
    gusts->greatest_wavenumber =
        gusts_greatest_wavenumber(&spec->nest.grids[nest_finest_at_inlet(&spec->nest)]);
    divide_into_bands(gusts);
    for (int i = 0; i < GUST_MODES; i++) {
        GustMode *mode = &gusts->modes[i];
        *mode = draw_mode(gusts, i);
        mode->turn = (uint64_t)llround(ldexp(mode->frequency * finest_step / (2 * PI), 64));
    }
    form_groups(gusts);
    return STATUS_OK;
}

double complex gusts_across(const Gusts *gusts, int group, const Grid *grid, int64_t y)
{
    const double ky = gusts->modes[(int64_t)group * GUST_GROUP_MODES].ky;
    return (gusts_stand(gusts) ? sqrt(2) : 1) * gusts_phasor(ky * ((double)y + 0.5) * grid->cell);
}

int64_t gusts_row(const Scene *scene, const Grid *grid, const int64_t cell[3])
{
    const Vec3 point = vec3(grid->origin.v[0], grid_centre(grid, 1, cell[1]), 0);
    return size_max(cell[2] - llround(scene_ground_at(scene, point) / grid->cell), 0);
}
