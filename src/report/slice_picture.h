/* A slice in colours, with solids and thin sheets in grey. */
#ifndef SQUALL_REPORT_SLICE_PICTURE_H
#define SQUALL_REPORT_SLICE_PICTURE_H

#include "report/graphics/colours.h"
#include "report/sections.h"
#include "report/slice.h"

MUST_CHECK Status slice_picture_write(Report *report, const Slice *slice, int quantity,
                                      const ColourScale *scale, Error *error);

#endif
