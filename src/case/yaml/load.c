/* From libyaml's events to a tree. Its own loader would set no limits and keep repeated keys. */
#include <string.h>
#include <yaml.h>

#include "case/yaml/document.h"

typedef struct {
    Document *document;
    Place place;
    const unsigned char *input;
    size_t length;
    Error *error;

    yaml_parser_t parser;
    yaml_event_t event;
    size_t previous_end; /* of the event before this one, in characters */
    int anchor_count;
    struct {
        const char *name;
        const Node *node;
    } anchors[DOCUMENT_MAX_ANCHORS];
} Loader;

static Place place_of_line(const Loader *loader, size_t lines_above)
{
    Place place = loader->place;
    place.line = place.is_override ? 0 : (int)lines_above + 1;
    return place;
}

static Place here(const Loader *loader)
{
    return place_of_line(loader, loader->event.start_mark.line);
}

/* Line feeds and tabs are looked for byte by byte, which serves well enough for UTF-16 too. */
static size_t lines_before(const Loader *loader, size_t offset)
{
    size_t lines = 0;
    for (size_t i = 0; i < offset && i < loader->length; i++)
        lines += loader->input[i] == '\n';
    return lines;
}

static bool line_has_tab(const Loader *loader, size_t lines_above)
{
    size_t lines = 0;
    for (size_t i = 0; i < loader->length; i++) {
        lines += loader->input[i] == '\n';
        if (lines == lines_above && loader->input[i] == '\t')
            return true;
    }
    return false;
}

static Status explain_failure(const Loader *loader)
{
    const yaml_parser_t *parser = &loader->parser;
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        return FAIL(loader->error, STATUS_FAULT, "out of host memory while reading the case");
    if (parser->error == YAML_READER_ERROR)
        return REFUSE_AT(loader->error, place_of_line(loader, lines_before(loader, parser->problem_offset)),
                         "%s; a case must be text in UTF-8, or in UTF-16 with a byte-order mark",
                         parser->problem);
    const Place place = place_of_line(loader, parser->problem_mark.line);
    if (parser->error == YAML_SCANNER_ERROR && line_has_tab(loader, parser->problem_mark.line))
        return REFUSE_AT(loader->error, place, "YAML allows no tab here; use spaces");
    const unsigned char *hard_space = memmem(loader->input, loader->length, "\xc2\xa0", 2);
    if (hard_space && parser->encoding == YAML_UTF8_ENCODING && !place.is_override)
        return REFUSE_AT(loader->error, place,
                         "not valid YAML: %s; line %zu has a no-break space, "
                         "which YAML does not count as a space",
                         parser->problem, lines_before(loader, (size_t)(hard_space - loader->input)) + 1);
    if (parser->context && !place.is_override)
        return REFUSE_AT(loader->error, place, "not valid YAML: %s, %s that begins on line %zu",
                         parser->problem, parser->context, parser->context_mark.line + 1);
    return REFUSE_AT(loader->error, place, "not valid YAML: %s", parser->problem);
}

static Status advance(Loader *loader)
{
    loader->previous_end = loader->event.end_mark.index;
    yaml_event_delete(&loader->event);
    return yaml_parser_parse(&loader->parser, &loader->event) ? STATUS_OK : explain_failure(loader);
}

static Status keep(Loader *loader, const yaml_char_t *text, size_t length, const char **copy)
{
    return document_keep(loader->document, (const char *)text, length, here(loader), copy, loader->error);
}

static Status load_scalar(Loader *loader, Node *node)
{
    const yaml_event_t *event = &loader->event;
    const bool plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    TRY(keep(loader, event->data.scalar.value, event->data.scalar.length, &node->text));
    const bool null = !node->text[0] || strcmp(node->text, "~") == 0 || strcmp(node->text, "null") == 0;
    node->kind = plain && null ? NODE_EMPTY : NODE_SCALAR;
    node->adjoins = plain && event->start_mark.index == loader->previous_end + 1;
    return STATUS_OK;
}

/* An alias becomes a copy, so that an override changes one use of it alone. */
static Status load_alias(Loader *loader, Node *node)
{
    const char *name = (const char *)loader->event.data.alias.anchor;
    for (int i = loader->anchor_count - 1; i >= 0; i--)
        if (strcmp(loader->anchors[i].name, name) == 0)
            return document_copy(loader->document, loader->anchors[i].node, node, here(loader),
                                 loader->error);
    return REFUSE_AT(loader->error, here(loader),
                     "the alias *%.80s has no complete anchor before it; quote text that starts with *",
                     name);
}

static Status load_node(Loader *loader, Node *node);

static Status load_list(Loader *loader, Node *list)
{
    list->kind = NODE_LIST;
    TRY(advance(loader));
    while (loader->event.type != YAML_SEQUENCE_END_EVENT) {
        Node *item;
        TRY(document_add(loader->document, list, NULL, here(loader), &item, loader->error));
        TRY(load_node(loader, item));
        TRY(advance(loader));
    }
    return STATUS_OK;
}

static Status load_member(Loader *loader, Node *map, Node **latest)
{
    if (loader->event.type != YAML_SCALAR_EVENT)
        return REFUSE_AT(loader->error, here(loader), "a key must be text, not a list, a map or an alias");
    Node key = {0};
    TRY(load_scalar(loader, &key));
    if (*latest && node_splits_number(*latest, &key))
        return REFUSE(loader->error, *latest, "'%.40s,%.40s' has a decimal comma; write a point",
                      (*latest)->text, key.text);
    const Node *earlier = node_member(map, key.text);
    TRY(document_add(loader->document, map, key.text, here(loader), latest, loader->error));
    if (earlier && earlier->place.line)
        return REFUSE(loader->error, *latest, "repeated key; it is also on line %d", earlier->place.line);
    if (earlier)
        return REFUSE(loader->error, *latest, "repeated key");
    TRY(advance(loader));
    return load_node(loader, *latest);
}

static Status load_map(Loader *loader, Node *map)
{
    map->kind = NODE_MAP;
    Node *latest = NULL;
    TRY(advance(loader));
    while (loader->event.type != YAML_MAPPING_END_EVENT) {
        TRY(load_member(loader, map, &latest));
        TRY(advance(loader));
    }
    return STATUS_OK;
}

/* The anchor counts from the end of its node, so no tree can contain itself. */
static Status load_anchored(Loader *loader, Node *node, const yaml_char_t *anchor, const yaml_char_t *tag,
                            Status (*load)(Loader *, Node *))
{
    static const char standard[] = "tag:yaml.org,2002:";
    if (tag && strncmp((const char *)tag, standard, strlen(standard)) != 0)
        return REFUSE_AT(loader->error, here(loader), "the YAML tag %.80s is not known", (const char *)tag);
    if (!anchor)
        return load(loader, node);
    const char *name;
    TRY(keep(loader, anchor, strlen((const char *)anchor), &name));
    TRY(load(loader, node));
    if (loader->anchor_count == DOCUMENT_MAX_ANCHORS)
        return REFUSE_AT(loader->error, node->place, "there are more than the limit of %d anchors",
                         DOCUMENT_MAX_ANCHORS);
    loader->anchors[loader->anchor_count].name = name;
    loader->anchors[loader->anchor_count++].node = node;
    return STATUS_OK;
}

/* Starts on the node's first event and ends on its last. */
static Status load_node(Loader *loader, Node *node)
{
    const yaml_event_t *event = &loader->event;
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return load_anchored(loader, node, event->data.scalar.anchor, event->data.scalar.tag, load_scalar);
    case YAML_SEQUENCE_START_EVENT:
        return load_anchored(loader, node, event->data.sequence_start.anchor, event->data.sequence_start.tag,
                             load_list);
    case YAML_MAPPING_START_EVENT:
        return load_anchored(loader, node, event->data.mapping_start.anchor, event->data.mapping_start.tag,
                             load_map);
    default:
        return load_alias(loader, node);
    }
}

static Status load_stream(Loader *loader, Node *node)
{
    TRY(advance(loader)); /* the stream's start */
    TRY(advance(loader)); /* the document's, if there is one */
    if (loader->event.type == YAML_STREAM_END_EVENT)
        return STATUS_OK;
    TRY(advance(loader));
    TRY(load_node(loader, node));
    TRY(advance(loader)); /* the document's end */
    TRY(advance(loader));
    if (loader->event.type != YAML_STREAM_END_EVENT)
        return REFUSE_AT(loader->error, here(loader), "a second YAML document begins; a file holds one case");
    return STATUS_OK;
}

Status document_load(Document *document, Node *node, const char *text, size_t length, Error *error)
{
    Loader loader = {.document = document,
                     .place = node->place,
                     .input = (const unsigned char *)(length ? text : ""),
                     .length = length,
                     .error = error};
    if (!yaml_parser_initialize(&loader.parser))
        return explain_failure(&loader);
    yaml_parser_set_input_string(&loader.parser, loader.input, length);
    const Status status = load_stream(&loader, node);
    yaml_event_delete(&loader.event);
    yaml_parser_delete(&loader.parser);
    return status;
}
