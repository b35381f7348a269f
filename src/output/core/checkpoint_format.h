/* What the checkpoint's writer and readers share. */
#ifndef SQUALL_OUTPUT_CORE_CHECKPOINT_FORMAT_H
#define SQUALL_OUTPUT_CORE_CHECKPOINT_FORMAT_H

#include <pnetcdf.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "output/core/checkpoint.h"

#define CHECKPOINT_VERSION_ATTRIBUTE "squall_checkpoint"

/* A level's extent is an array of its boxes, and an array of bricks has another of their coordinates. */
#define CHECKPOINT_EXTENT "extent"
#define CHECKPOINT_BRICKS_SUFFIX "_bricks"

typedef struct {
    char text[NC_MAX_NAME + 1];
} NetcdfName;

/* "moments" for level 0, then "moments@1" and so on. */
static inline NetcdfName checkpoint_name_of(const char *array, const char *suffix, int level)
{
    NetcdfName name;
    if (level == 0)
        snprintf(name.text, sizeof name.text, "%.200s%s", array, suffix);
    else
        snprintf(name.text, sizeof name.text, "%.200s%s@%d", array, suffix, level);
    return name;
}

/* The extent of an array that is a list. */
static inline Box checkpoint_list(int64_t first, int64_t count)
{
    return (Box){{first, 0, 0}, {first + count, 1, 1}};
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

/* As checkpoint_open(), but leaves the nest incomplete. */
MUST_CHECK Status checkpoint_open_header(Checkpoint *checkpoint, const Comm *comm, const char *folder,
                                         const char *name, Error *error);

/* These two are not collective. The first leaves an empty extent if the variable is not there. */
bool checkpoint_look_up(const Checkpoint *checkpoint, NetcdfName name, Variable *variable);
MUST_CHECK Status checkpoint_refuse_damage(const Checkpoint *checkpoint, const char *part, Error *error);

#endif
