/* The flow round a run's bodies, from the field file that shows it best. */
#ifndef SQUALL_REPORT_SINGLE_SURROUNDINGS_H
#define SQUALL_REPORT_SINGLE_SURROUNDINGS_H

#include "comm/comm.h"
#include "report/reading/run_record.h"
#include "report/scene/subject.h"
#include "report/scene/volume.h"

/* Starts as {0}. A half model has its mirror image. */
typedef struct {
    Subject subject;
    Model frames;            /* round zones, or else round an empty tunnel */
    const FieldEntry *entry; /* NULL if no file has the velocity there */
    double time;
    Volume volume;
} Surroundings;

/* `bodies` are the bounds of their wet parts, and may be empty. Free it whatever the outcome. */
MUST_CHECK Status surroundings_read(Surroundings *surroundings, const Comm *alone, const RunRecord *record,
                                    Bounds bodies, Error *error);
void surroundings_free(Surroundings *surroundings);

/* Appends such words as "the mean flow in mean.nc, on points 8 mm apart". */
void surroundings_name(Text *html, const Surroundings *surroundings);

/* The coefficient of total pressure that bounds the wake. It is 0, unless the wake is too weak to have much
 * below that. In still air it bounds the slipstream instead. NaN if there is neither. */
double surroundings_wake_level(const Surroundings *surroundings, const Case *spec);

#endif
