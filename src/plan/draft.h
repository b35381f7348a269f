/* A new case, as YAML with comments. Nothing here is collective. */
#ifndef SQUALL_PLAN_DRAFT_H
#define SQUALL_PLAN_DRAFT_H

#include "plan/sketch.h"

typedef struct {
    double cell; /* m */
    int levels;
} Resolution;

/* The least tunnel with a low blockage, before it is fitted to any cells. */
Bounds draft_tunnel(const Sketch *sketch);

/* Meshes in or below `folder` are named from there, and others in full. `folder` is a real path, or NULL. */
MUST_CHECK Status draft_write(const Sketch *sketch, Resolution resolution, const char *folder, Text *yaml,
                              Error *error);

#endif
