/* Writes a new case as YAML with comments. Nothing here is collective. */
#ifndef SQUALL_PLAN_INIT_WRITE_H
#define SQUALL_PLAN_INIT_WRITE_H

#include "plan/init_infer.h"

typedef struct {
    double cell; /* m */
    int levels;
} Resolution;

/* The least tunnel with a low blockage, before it is fitted to any cells. */
Bounds init_tunnel(const Inference *inference);

/* Meshes in or below `folder` are named from there, and others in full. `folder` is a real path, or NULL. */
MUST_CHECK Status init_write(const Inference *inference, Resolution resolution, const char *folder,
                             Text *yaml, Error *error);

#endif
