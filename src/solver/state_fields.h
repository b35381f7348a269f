/* The table of fields: whatever a block keeps from one step to the next. Allocation, the forecast of memory
 * and checkpoints all read it. */
#ifndef SQUALL_SOLVER_STATE_FIELDS_H
#define SQUALL_SOLVER_STATE_FIELDS_H

#include "solver/block/block.h"
#include "solver/block/registry.h"

struct Subdomain;

/* Of one block, in bytes on the device. */
typedef struct {
    int64_t total, largest_buffer;
} FieldBytes;

/* Only array() is required. A pass holds those without create(), and counts their memory. */
typedef struct {
    const char *name; /* in checkpoints */
    int variant;      /* for rows that share their functions */
    Status (*create)(Block *block, Error *error);
    void (*free)(Block *block);
    FieldBytes (*bytes)(const Case *spec, Layout layout);
    bool (*is_kept)(const Block *block, int variant);
    StateArray (*array)(struct Subdomain *subdomain, int variant);
} StateField;

enum { STATE_FIELD_COUNT = 7 };
extern const StateField state_fields[STATE_FIELD_COUNT];

/* After block_create(). Free them whatever the outcome. */
MUST_CHECK Status state_fields_create(Block *block, Error *error);
void state_fields_free(Block *block);

#endif
