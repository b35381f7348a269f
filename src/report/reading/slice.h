/* Speed and pressure on a plane, from the last record of a field file. */
#ifndef SQUALL_REPORT_READING_SLICE_H
#define SQUALL_REPORT_READING_SLICE_H

#include "comm/comm.h"
#include "report/reading/run_record.h"

enum { SLICE_SPEED, SLICE_PRESSURE, SLICE_GUST, SLICE_GROUND, SLICE_QUANTITIES };

/* A gust is the mean speed and so many standard deviations. */
#define SLICE_PEAK_FACTOR 3.0

/* A larger plane is thinned. */
enum { SLICE_MOST_POINTS = 1200 };

/* Starts as {0}. */
typedef struct {
    const FieldEntry *entry; /* NULL if no file shows such a plane */
    int normal, axes[2];     /* the second runs up the page */
    double position, time;   /* m along the normal; s */
    int counts[2];
    double low[2], high[2];          /* m: the edges, which lie half a spacing beyond the points */
    float *values[SLICE_QUANTITIES]; /* by rows from the lowest; NaN in solids; NULL if the file lacks it */
} Slice;

/* Reads the folder's best plane normal to an axis: a mean before a snapshot, and the nearest to `middle`.
 * `alone` has one rank. Free it whatever the outcome. */
MUST_CHECK Status slice_read(Slice *slice, const Comm *alone, const RunRecord *record, int normal,
                             Vec3 middle, Error *error);

/* Where the case's planes of means cross, half way along them; or else its reference centre. */
Vec3 slice_middle_of(const Case *spec);

/* As slice_read(), for a site's means at head height, thinned to `most_points` along a side. They have speed
 * and gusts, or else no entry. */
MUST_CHECK Status slice_read_head_height(Slice *slice, const Comm *alone, const RunRecord *record,
                                         int most_points, Error *error);

/* Likewise the z of the ground under them. */
MUST_CHECK Status slice_read_ground(Slice *slice, const Comm *alone, const RunRecord *record, int most_points,
                                    Error *error);
void slice_free(Slice *slice);

/* For one at head height: whether even the finest cells are taller. */
static inline bool slice_is_in_first_cell(const Slice *slice, const RunRecord *record)
{
    return record->spec->grid.cell > slice->entry->above_ground;
}

static inline int64_t slice_points(const Slice *slice)
{
    return (int64_t)slice->counts[0] * slice->counts[1];
}

static inline double slice_spacing(const Slice *slice, int side)
{
    return (slice->high[side] - slice->low[side]) / slice->counts[side];
}

/* In metres, of the point with that index along a side. */
static inline double slice_place(const Slice *slice, int side, int64_t index)
{
    return slice->low[side] + ((double)index + 0.5) * slice_spacing(slice, side);
}

/* Keeps the points of a slice without values that lie within another. False if too few would be left. */
bool slice_crop(Slice *frame, const Slice *other);

/* False if the triangle does not reach across that plane. */
bool slice_cut_triangle(const Vec3 corners[3], int axis, double position, Vec3 ends[2]);

/* Bilinear over the fluid points, in index space. NaN where solid points outweigh them. */
double slice_interpolate(const Slice *slice, const float *values, double across, double up);

/* The same at a place in metres along its two axes. */
static inline double slice_at(const Slice *slice, const float *values, double across, double up)
{
    return slice_interpolate(slice, values, (across - slice->low[0]) / slice_spacing(slice, 0) - 0.5,
                             (up - slice->low[1]) / slice_spacing(slice, 1) - 0.5);
}

#endif
