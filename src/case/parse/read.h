/* The stages from a tree to a checked case, which parse.c takes in turn. */
#ifndef SQUALL_CASE_PARSE_READ_H
#define SQUALL_CASE_PARSE_READ_H

#include "case/case.h"
#include "case/schema/keys.h"
#include "case/yaml/document.h"

typedef struct {
    const Node *root;
    Case *spec;         /* safe to pass to case_destroy() at every point */
    const Case *stored; /* the case of the run being resumed, or NULL */
    Notes *notes;
    Error *error;
    bool dropped_z; /* the user has been told that two dimensions ignore z */
} Reader;

/* The node of `section.name`, or NULL if the case does not give it. */
static inline const Node *read_node(const Reader *reader, const char *section, const char *name)
{
    return node_member(node_member(reader->root, section), name);
}

/* The same, or else the section's. */
static inline const Node *read_nearest_node(const Reader *reader, const char *section, const char *name)
{
    return node_nearest(node_member(reader->root, section), name);
}

/* Stores every key of the table, from the tree or from its fallback. */
MUST_CHECK Status read_keys(Reader *reader);

/* Stores one key that is not a map. */
MUST_CHECK Status read_value(Reader *reader, const Key *key, const Node *node, void *owner);

/* Sets the dimensions from the tunnel's corners, if it has any. */
MUST_CHECK Status read_dimensions(Reader *reader);

/* Applies the rules that involve several keys, and derives the defaults that need no geometry. */
MUST_CHECK Status read_apply_rules(Reader *reader);

/* Those for the wind and for rough walls, once the faces are settled. */
MUST_CHECK Status read_apply_wind_rules(Reader *reader);
MUST_CHECK Status read_apply_roughness_rules(Reader *reader);

/* Checks probes, boxes and levels against the fitted tunnel. */
MUST_CHECK Status read_apply_level_rules(Reader *reader);

#endif
