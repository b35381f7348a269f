/* Writes one record of a field file. Each rank writes a contiguous range of its points. */
#ifndef SQUALL_OUTPUT_FIELDS_FIELD_WRITER_H
#define SQUALL_OUTPUT_FIELDS_FIELD_WRITER_H

#include "output/fields/field_file.h"
#include "output/fields/field_source.h"

/* Collective. The record is read back, and a first one is synced. Its cost is added to `written`. */
MUST_CHECK Status field_write(const Run *run, const FieldEntry *entry, const FieldSource *source,
                              FieldRecord record, Written *written, Error *error);

#endif
