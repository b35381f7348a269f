/* Finds the dominant frequency of a series.
 *
 * The tallest peak in the Hann-windowed spectrum of the detrended series gives it to a fraction of a cycle
 * in the whole record. With few periods that is too coarse, and biased by drift and harmonics; so it is then
 * refined to the frequency at which a cubic and three harmonics together fit the series best. */
#include "stats/statistics.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/vector.h"

enum { TREND_TERMS = 4, MOST_HARMONICS = 3, MOST_TERMS = TREND_TERMS + 2 * MOST_HARMONICS };
enum { FEWEST_PERIODS = 2, PERIODS_WORTH_REFINING = 200, SAMPLES_PER_PERIOD = 32 };

static double hann(int64_t i, int64_t count)
{
    return 0.5 - 0.5 * cos(2 * PI * ((double)i + 0.5) / (double)count);
}

typedef struct {
    double frequency;
    int harmonics;
} Model;

static int model_terms(Model model, int64_t i, int64_t count, double terms[MOST_TERMS])
{
    const double time = (double)(2 * i + 1) / (double)count - 1;
    terms[0] = 1;
    int used = 1;
    for (; used < TREND_TERMS; used++)
        terms[used] = terms[used - 1] * time;
    for (int harmonic = 1; harmonic <= model.harmonics; harmonic++) {
        const double phase = 2 * PI * harmonic * model.frequency * (double)i;
        terms[used++] = cos(phase);
        terms[used++] = sin(phase);
    }
    return used;
}

/* The normal equations of a least-squares fit; only the upper triangle is kept. */
typedef struct {
    int size;
    double matrix[MOST_TERMS][MOST_TERMS], right[MOST_TERMS];
} Equations;

static Equations fit_equations(Series series, Model model)
{
    Equations equations = {0};
    for (int64_t i = 0; i < series.count; i++) {
        double terms[MOST_TERMS];
        equations.size = model_terms(model, i, series.count, terms);
        const double window = hann(i, series.count), value = series_at(series, i) - series_at(series, 0);
        for (int row = 0; row < equations.size; row++) {
            equations.right[row] += window * terms[row] * value;
            for (int column = row; column < equations.size; column++)
                equations.matrix[row][column] += window * terms[row] * terms[column];
        }
    }
    return equations;
}

/* Makes the equations triangular, and gives the sum of squares that harmonics explain beyond the trend. */
static double eliminate(Equations *equations)
{
    double explained = 0;
    for (int pivot = 0; pivot < equations->size; pivot++) {
        const double *above = equations->matrix[pivot];
        if (above[pivot] < 1e-9 * equations->matrix[0][0])
            continue; /* a sine vanishes at two samples a period */
        for (int row = pivot + 1; row < equations->size; row++) {
            const double factor = above[row] / above[pivot];
            equations->right[row] -= factor * equations->right[pivot];
            for (int column = row; column < equations->size; column++)
                equations->matrix[row][column] -= factor * above[column];
        }
        if (pivot >= TREND_TERMS)
            explained += equations->right[pivot] * equations->right[pivot] / above[pivot];
    }
    return explained;
}

typedef struct {
    double real, imaginary;
} Complex;

static void detrend_and_window(Series series, Complex *result)
{
    Equations equations = fit_equations(series, (Model){0});
    eliminate(&equations);
    double trend[TREND_TERMS];
    for (int row = TREND_TERMS - 1; row >= 0; row--) {
        trend[row] = equations.right[row];
        for (int column = row + 1; column < TREND_TERMS; column++)
            trend[row] -= equations.matrix[row][column] * trend[column];
        trend[row] /= equations.matrix[row][row];
    }
    for (int64_t i = 0; i < series.count; i++) {
        double terms[MOST_TERMS], value = series_at(series, i) - series_at(series, 0);
        model_terms((Model){0}, i, series.count, terms);
        for (int term = 0; term < TREND_TERMS; term++)
            value -= trend[term] * terms[term];
        result[i].real = value * hann(i, series.count);
    }
}

static Complex multiply(Complex a, Complex b)
{
    return (Complex){a.real * b.real - a.imaginary * b.imaginary,
                     a.real * b.imaginary + a.imaginary * b.real};
}

/* The Fourier transform of a power of two of values, in place, with the result in bit-reversed order. */
static void transform(Complex *values, int64_t size)
{
    for (int64_t half = size / 2; half >= 1; half /= 2) {
        const Complex turn = {cos(PI / (double)half), -sin(PI / (double)half)};
        for (Complex *low = values; low < values + size; low += 2 * half) {
            Complex twiddle = {1, 0};
            for (int64_t i = 0; i < half; i++) {
                const Complex a = low[i], b = low[i + half];
                low[i] = (Complex){a.real + b.real, a.imaginary + b.imaginary};
                low[i + half] = multiply((Complex){a.real - b.real, a.imaginary - b.imaginary}, twiddle);
                twiddle = multiply(twiddle, turn);
            }
        }
    }
}

static void take_logarithms(const Complex *transformed, int64_t samples, Spectrum *spectrum)
{
    const int64_t bins = spectrum->size / 2 + 2;
    const double gain = (double)samples / 4; /* of the window, for a unit sine */
    for (int64_t bin = 0, reversed = 0; bin < bins; bin++) {
        const double amplitude = hypot(transformed[reversed].real, transformed[reversed].imaginary) / gain;
        spectrum->log_amplitude[bin] = log(amplitude + 1e-300);
        int64_t bit = spectrum->size / 2;
        for (; reversed & bit; bit /= 2)
            reversed ^= bit;
        reversed |= bit;
    }
}

/* Zero padding, where it is cheap, finds peaks between bins. */
Status statistics_spectrum(Series series, Spectrum *spectrum, Error *error)
{
    *spectrum = (Spectrum){.size = 4};
    while (spectrum->size < size_max(series.count, size_min(4 * series.count, 1 << 18)))
        spectrum->size *= 2;
    TRY(ALLOCATE(spectrum->log_amplitude, spectrum->size / 2 + 2, error));
    Complex *values;
    TRY(ALLOCATE(values, spectrum->size, error));
    detrend_and_window(series, values);
    transform(values, spectrum->size);
    take_logarithms(values, series.count, spectrum);
    free(values);
    return STATUS_OK;
}

typedef struct {
    double frequency, amplitude;
} Peak;

/* Each peak is taken as the top of a parabola through three bins. The amplitude is 0 if there is none. */
static Peak tallest_peak(const Spectrum *spectrum, double lowest_frequency)
{
    const double *level = spectrum->log_amplitude, size = (double)spectrum->size;
    double frequency = 0, tallest = -HUGE_VAL;
    for (int64_t bin = (int64_t)ceil(lowest_frequency * size); bin <= spectrum->size / 2; bin++) {
        const double rise = level[bin] - level[bin - 1], fall = level[bin] - level[bin + 1];
        if (!(rise > 0 && fall >= 0))
            continue;
        const double shift = 0.5 * (rise - fall) / (rise + fall);
        /* Beside a null the parabola is far sharper than any true peak. */
        const double height = level[bin] + fmin(0.25 * (rise - fall) * shift, 0.2);
        if (height > tallest) {
            tallest = height;
            frequency = ((double)bin + shift) / size;
        }
    }
    return (Peak){frequency, exp(tallest)};
}

/* In white noise a bin's power is exponentially distributed, about a mean that is 1.78 times the geometric
 * one. The tallest of n then passes (ln n + 8) times the mean only once in some thousands of series. */
static double noise_ceiling(const Spectrum *spectrum, int64_t samples)
{
    /* The slowest bins went with the trend. */
    const int64_t first = spectrum->size * (FEWEST_PERIODS + 1) / samples, end = spectrum->size / 2;
    double sum = 0;
    for (int64_t bin = first; bin < end; bin++)
        sum += spectrum->log_amplitude[bin];
    return exp(sum / (double)(end - first)) * sqrt(1.78 * (log((double)samples) + 8));
}

/* Whatever a cubic leaves of a transient also makes a peak; but only an oscillation keeps turning back. */
static bool oscillates(Series series, Peak peak)
{
    const int64_t quarter = size_max((int64_t)(0.25 / peak.frequency), 1);
    const double swing = 0.5 * peak.amplitude * (double)quarter, level = series_at(series, 0);
    double lowest = HUGE_VAL, highest = -HUGE_VAL;
    int direction = 0, reversals = 0;
    for (int64_t first = 0; first + quarter <= series.count && reversals < 2 * FEWEST_PERIODS;
         first += quarter) {
        const double sum = series_block_sum(series, first, quarter, level);
        lowest = fmin(lowest, sum);
        highest = fmax(highest, sum);
        const bool rose = direction <= 0 && sum > lowest + swing;
        if (rose || (direction >= 0 && sum < highest - swing)) {
            direction = rose ? 1 : -1;
            lowest = highest = sum;
            reversals++;
        }
    }
    return reversals == 2 * FEWEST_PERIODS;
}

/* The window spreads a pure tone over two cycles in the record to either side; a transient, much further. */
static bool is_sharp(const Spectrum *spectrum, int64_t samples, Peak peak)
{
    const double below = (peak.frequency - 2 / (double)samples) * (double)spectrum->size;
    return spectrum->log_amplitude[size_max((int64_t)below, 0)] < log(peak.amplitude / 3);
}

/* Behind a transient's peak there may be a weaker tone. */
static double main_peak(Series series, const Spectrum *spectrum, double floor)
{
    const double least = fmax(floor, noise_ceiling(spectrum, series.count));
    Peak peak = tallest_peak(spectrum, FEWEST_PERIODS / (double)series.count);
    for (bool tallest = true; peak.amplitude > least; tallest = false) {
        if ((tallest || is_sharp(spectrum, series.count, peak)) && oscillates(series, peak))
            return peak.frequency;
        peak = tallest_peak(spectrum, 1.5 * peak.frequency);
    }
    return (double)NAN;
}

static double explained_at(Series series, double frequency, int harmonics)
{
    Equations equations = fit_equations(series, (Model){frequency, harmonics});
    return eliminate(&equations);
}

/* A golden-section search within a quarter of a cycle, over the record, of the guess. */
static double best_fitting_frequency(Series series, double guess)
{
    const double golden = (sqrt(5) - 1) / 2, reach = 0.25 / (double)series.count;
    const int harmonics = (int)fmin(fmax(0.5 / guess, 1), MOST_HARMONICS);
    double from = guess - reach, to = guess + reach;
    double best = from + golden * (to - from), most = explained_at(series, best, harmonics);
    while (fabs(to - from) > 1e-4 * reach) {
        const double trial = to - golden * (to - from), explained = explained_at(series, trial, harmonics);
        if (explained > most) {
            to = best;
            best = trial;
            most = explained;
        } else {
            from = to;
            to = trial;
        }
    }
    return fmin(best, 0.5);
}

/* Summing in blocks leaves the frequency as it is, and bounds the cost of the fits. */
static Status refine(Series series, double *frequency, Error *error)
{
    const int64_t length = size_max((int64_t)(1 / (*frequency * SAMPLES_PER_PERIOD)), 1);
    const int64_t count = series.count / length;
    double *sums;
    TRY(series_sum_blocks(series, length, count, series_at(series, 0), &sums, error));
    const Series blocks = {.values = sums, .count = count, .stride = 1, .last_weight = 1};
    *frequency = best_fitting_frequency(blocks, *frequency * (double)length) / (double)length;
    free(sums);
    return STATUS_OK;
}

Status statistics_frequency(Series series, double floor, double *frequency, Error *error)
{
    *frequency = (double)NAN;
    series = series_evenly_spaced(series);
    if (series.count < SPECTRUM_FEWEST_SAMPLES)
        return STATUS_OK;
    Spectrum spectrum;
    const Status status = statistics_spectrum(series, &spectrum, error);
    if (status == STATUS_OK)
        *frequency = main_peak(series, &spectrum, floor);
    free(spectrum.log_amplitude);
    TRY(status);
    return *frequency * (double)series.count < PERIODS_WORTH_REFINING ? refine(series, frequency, error)
                                                                      : STATUS_OK;
}
