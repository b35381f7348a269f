/* YAML as a tree whose nodes remember where they were written. */
#ifndef SQUALL_CASE_YAML_DOCUMENT_H
#define SQUALL_CASE_YAML_DOCUMENT_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "base/text.h"

/* Together these bound the time and memory that any file can take, however it uses aliases. */
enum {
    DOCUMENT_MAX_DEPTH = 16,
    DOCUMENT_MAX_NODES = 100000,
    DOCUMENT_MAX_CHILDREN = 1000,
    DOCUMENT_MAX_ANCHORS = 1000,
    DOCUMENT_MAX_SCALAR_BYTES = 4096,
};

typedef enum { NODE_EMPTY, NODE_SCALAR, NODE_LIST, NODE_MAP } NodeKind;

typedef struct {
    const char *source; /* the file's path, or the whole of an override */
    bool is_override;
    int line; /* from 1; 0 for the file as a whole */
} Place;

typedef struct Node {
    NodeKind kind;
    const char *name; /* its key, if the parent is a map */
    const char *text; /* of a scalar */
    bool adjoins;     /* a scalar with only a comma between it and the one before */
    bool is_partial;  /* a list of three that --set made, whose empty items keep their defaults */
    Place place;
    int depth, count;
    struct Node *parent, *first, *next;
} Node;

/* Starts as {0}, owns every node and string of the tree, and must not move. */
typedef struct {
    Node root;
    int node_count;
    struct ArenaBlock *blocks;
} Document;

void document_free(Document *document);

/* A copy, with a final zero, that lasts as long as the document. */
MUST_CHECK Status document_keep(Document *document, const char *text, size_t length, Place place,
                                const char **copy, Error *error);

/* Appends an empty node. `name` must last as long as the document. */
MUST_CHECK Status document_add(Document *document, Node *parent, const char *name, Place place, Node **child,
                               Error *error);

/* Fills an empty node with a copy of a tree, whose new nodes get `place`. */
MUST_CHECK Status document_copy(Document *document, const Node *original, Node *copy, Place place,
                                Error *error);

/* Fills an empty node from YAML text that comes from the node's place. */
MUST_CHECK Status document_load(Document *document, Node *node, const char *text, size_t length,
                                Error *error);

/* Applies "KEY=VALUE", which must outlive the document. */
MUST_CHECK Status document_override(Document *document, const char *assignment, Error *error);

/* NULL if there is no such member, or no map. */
Node *node_member(const Node *map, const char *name);

/* The member, or else the map itself: the nearest thing that a message can point at. */
const Node *node_nearest(const Node *map, const char *name);

/* NULL if it is empty, or NULL itself. */
static inline const Node *node_first(const Node *parent)
{
    return parent ? parent->first : NULL;
}

void node_clear(Node *node, Place place);
void node_remove(Node *node);

/* Whether two neighbouring scalars could be the halves of one number, such as 0,5. */
bool node_splits_number(const Node *before, const Node *after);

/* Appends "car.yaml:12" or "--set wind.speed=40". */
void place_write(Place place, Text *text);

/* Put the place, or the node's place and dotted path, in front of the message. */
void place_blame(Place place, Error *error);
void node_blame(const Node *node, Error *error);

#define REFUSE(error, node, ...) (error_format(error, __VA_ARGS__), node_blame(node, error), STATUS_BAD_INPUT)
#define REFUSE_AT(error, place, ...)                                                                         \
    (error_format(error, __VA_ARGS__), place_blame(place, error), STATUS_BAD_INPUT)

#endif
