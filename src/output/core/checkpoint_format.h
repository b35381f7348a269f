/* Names and header checksums that the checkpoint's writer and reader share. */
#ifndef SQUALL_OUTPUT_CORE_CHECKPOINT_FORMAT_H
#define SQUALL_OUTPUT_CORE_CHECKPOINT_FORMAT_H

#include <pnetcdf.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "output/core/checkpoint.h"

#define CHECKPOINT_VERSION_ATTRIBUTE "squall_checkpoint"

/* A zone in `about`: its level, its parent, and its lowest cell and the one past its highest. */
#define CHECKPOINT_ZONE_FORMAT "[ii[III][III]]"

typedef struct {
    char text[NC_MAX_NAME + 1];
} NetcdfName;

/* "moments" for the whole tunnel, then "moments@1" and so on. Its dimensions have suffixes. */
static inline NetcdfName checkpoint_name_of(const char *array, int zone, const char *suffix)
{
    NetcdfName name;
    if (zone == 0)
        snprintf(name.text, sizeof name.text, "%s%s", array, suffix);
    else
        snprintf(name.text, sizeof name.text, "%s@%d%s", array, zone, suffix);
    return name;
}

/* The header's checksum takes in these two attributes, and then each variable in turn. */
static inline uLong checkpoint_sum_texts(const char *case_text, const char *about)
{
    const uLong first = crc32_z(0, (const Bytef *)case_text, strlen(case_text));
    return crc32_z(first, (const Bytef *)about, strlen(about));
}

static inline uLong checkpoint_sum_variable(uLong sum, const char *name, const Variable *variable)
{
    sum = crc32_z(sum, (const Bytef *)name, strlen(name));
    return crc32_z(sum, (const Bytef *)variable->extent.lo, sizeof variable->extent.lo);
}

#endif
