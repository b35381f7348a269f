/* The last record of a field file, as slices and volumes read it. */
#ifndef SQUALL_REPORT_READING_FIELD_READER_H
#define SQUALL_REPORT_READING_FIELD_READER_H

#include "io/dataset.h"
#include "report/reading/run_record.h"

typedef struct {
    Dataset file;
    const char *folder;
    const FieldEntry *entry;
    int dimensions[4]; /* time, z, y, x */
    int64_t records, lengths[3];
    double time;
    Vec3 first, spacing; /* the spacing is 1 along an axis of one point */
} FieldReader;

/* `alone` has one rank. Close it whatever the outcome. Without records, it has no points either. */
MUST_CHECK Status field_reader_open(FieldReader *reader, const Comm *alone, const RunRecord *record,
                                    const FieldEntry *entry, Error *error);

/* Takes the status so far, and returns it with the file's name and any failure of the reads. */
MUST_CHECK Status field_reader_close(FieldReader *reader, Status status, Error *error);

/* Its id, or -1 if the file has no such variable on its grid. */
int field_reader_find(const FieldReader *reader, const char *name);

/* Along each axis, `counts` points that are `steps` apart. */
typedef struct {
    int64_t first[3], steps[3];
    int counts[3];
} FieldPoints;

/* With x running fastest. The values lie `stride` floats apart. */
void field_reader_get(FieldReader *reader, int variable, const FieldPoints *points, float *values,
                      int stride);

/* The same for `ground`, which has no time or z. False if the file lacks it. */
bool field_reader_get_ground(FieldReader *reader, const FieldPoints *points, float *values);

#endif
