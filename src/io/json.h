/* Small additions to Jansson. Like it, they give NULL when memory runs out, and accept NULL in turn, so
 * a whole object can be built before anything is checked. */
#ifndef SQUALL_IO_JSON_H
#define SQUALL_IO_JSON_H

#include <jansson.h>

#include "base/notes.h"
#include "base/text.h"
#include "base/vector.h"
#include "grid/bounds.h"

/* null if it is not finite, which JSON cannot represent. */
json_t *json_figure(double value);
json_t *json_point(Vec3 point);
json_t *json_bounds(Bounds bounds);

/* A `mean`, and half its 95% interval as `error`. */
json_t *json_estimate(double mean, double error);

/* Text that may not be valid UTF-8, as file names need not be. */
json_t *json_any_text(const char *text);

json_t *json_notices(const Notes *notes);
json_t *json_warnings(const Notes *notes);

/* Adds `notices`, `warnings`, and `doubts`, which are among the warnings too. It takes over `object`. */
json_t *json_with_notes(json_t *object, const Notes *notes);

/* What a path of keys leads to: NULL, NaN or "" if there is no such thing. */
json_t *json_follow(const json_t *object, const char *const *keys);
double json_as_figure(const json_t *value);
const char *json_as_text(const json_t *value);
#define JSON_AT(object, ...) json_follow(object, (const char *const[]){__VA_ARGS__, NULL})
#define JSON_FIGURE_AT(object, ...) json_as_figure(JSON_AT(object, __VA_ARGS__))
#define JSON_TEXT_AT(object, ...) json_as_text(JSON_AT(object, __VA_ARGS__))

/* These take over `value`. After a failure the first two release `container`, and give NULL. */
json_t *json_with(json_t *container, const char *key, json_t *value);
json_t *json_with_item(json_t *container, json_t *value);
MUST_CHECK Status json_put(json_t *object, const char *key, json_t *value, Error *error);
MUST_CHECK Status json_put_item(json_t *array, json_t *value, Error *error);
MUST_CHECK Status json_append_to(Text *text, json_t *value, Error *error);

/* Adds an empty object, which `parent` owns. */
MUST_CHECK Status json_put_object(json_t *parent, const char *key, json_t **object, Error *error);

#endif
