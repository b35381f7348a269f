/* The parts of report.html. Each appends nothing if the folder lacks what it would show. */
#ifndef SQUALL_REPORT_SINGLE_SECTIONS_H
#define SQUALL_REPORT_SINGLE_SECTIONS_H

#include "report/render.h"
#include "report/single/surroundings.h"
#include "report/verdict.h"

typedef struct {
    Text html, scripts; /* the second goes at the end */
    Comm alone;
    RunRecord record;
    RunVerdict verdict;
    SurfaceFile surface;  /* it may have no triangles */
    Bounds bodies;        /* of those in the flow; empty without any */
    SurfaceFile mirrored; /* with its image, if a plane of symmetry cuts it */
    ColourScale cp_scale;
    Renderer body; /* only in three dimensions */
    Surroundings surroundings;
    int picture_width; /* the most pixels across the page */
} Report;

static inline const SurfaceFile *report_whole_surface(const Report *report)
{
    return report->mirrored.point_count > 0 ? &report->mirrored : &report->surface;
}

/* Pixels across the page. A short run gets fewer, or it would be over sooner than its pictures. */
enum { REPORT_TRIAL_WIDTH = 400, REPORT_SHORT_WIDTH = 800, REPORT_FULL_WIDTH = 1600 };

static inline bool report_is_trial(const Report *report)
{
    return report->picture_width == REPORT_TRIAL_WIDTH;
}

/* The class that colours a mention of the verdict. */
static inline const char *report_tone(const Report *report)
{
    return report->verdict.doubts > 0 ? "doubtful" : verdict_style(report->verdict.behaviour);
}

/* Whether the whole body has that one of the six coefficients. */
static inline bool report_shows(const Report *report, int coefficient)
{
    return !record_is_out_of_plane(&report->record, coefficient) &&
           !record_is_mirrored_away(&report->record, coefficient);
}

/* The moment about the axis across the wind and the lift, and the sign that makes it raise the nose. */
typedef struct {
    int coefficient; /* -1 if that is no axis of the tunnel, or on a site, or without a wind */
    double sign;
} Pitching;

static inline Pitching report_pitching(const Report *report)
{
    const Case *spec = report->record.spec;
    const PitchAxis pitch = case_pitch_axis(spec->reference.lift);
    if (isnan(pitch.sense) || case_is_site(spec) || case_is_still(spec) ||
        !report_shows(report, FORCE_COEFFICIENTS + pitch.axis))
        return (Pitching){-1, 0};
    return (Pitching){FORCE_COEFFICIENTS + pitch.axis, pitch.sense};
}

/* Whether it is a wing or an aircraft, as far as its forces tell. A car has its axles' loads instead. */
static inline bool report_leads_with_pitching(const Report *report)
{
    const RunRecord *record = &report->record;
    return report_pitching(report).coefficient >= 0 && !record->spec->reference.has_axles &&
           fabs(record_total(record, LIFT, "mean")) > fabs(record_total(record, DRAG, "mean"));
}

#define REPORT_PITCHING_LABEL "Pitching moment, C<sub>m</sub>"

/* A table with a name, a bar and the coefficients that are shown; and those cells of one row, from a body's
 * or a part's entry in the summary. */
void forces_begin_table(Report *report, const char *first_heading);
void forces_write_cells(Report *report, const json_t *forces);

/* In three dimensions, and in two. */
MUST_CHECK Status first_picture_in_space(Report *report, Error *error);
MUST_CHECK Status first_picture_in_plane(Report *report, Error *error);

MUST_CHECK Status section_pedestrians(Report *report, Error *error);
void section_base_loads(Report *report);
MUST_CHECK Status section_peaks(Report *report, Error *error);
MUST_CHECK Status section_coefficients(Report *report, Error *error);
MUST_CHECK Status section_histories(Report *report, Error *error);
void section_parts(Report *report);
MUST_CHECK Status section_drag(Report *report, Error *error);
MUST_CHECK Status section_flow(Report *report, Error *error);
MUST_CHECK Status section_total_pressure(Report *report, Error *error);
MUST_CHECK Status section_surface(Report *report, Error *error);
MUST_CHECK Status section_friction(Report *report, Error *error); /* it changes the colours of `body` */
void section_zones(Report *report);
void section_probes(Report *report);
void section_warnings(Report *report);
void section_notices(Report *report);
void section_setup(Report *report);
void section_time(Report *report);

#endif
