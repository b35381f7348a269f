#include "report/reading/settings.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "case/schema/stored.h"

/* In their order of precedence. The first that matches counts; a key that none does comes at "". */
static const SettingRule rules[] = {
    {"bodies", SETTING_CHOSEN, "", NULL, 0},
    {"meshes.*", SETTING_DERIVED, "", NULL, 0},
    {"tunnel.turntable", SETTING_CHOSEN, "°", "Yaw polar", 0},
    {"wind.direction", SETTING_CHOSEN, "°", NULL, 0},
    {"attitude.pitch", SETTING_CHOSEN, "°", "Incidence polar", 0},
    {"attitude.roll", SETTING_CHOSEN, "°", NULL, 0},
    {"attitude.heave", SETTING_CHOSEN, "m", NULL, 0},
    {"bodies.*.rotate.?", SETTING_CHOSEN, "°", "Incidence polar", 0},
    {"grid.cell", SETTING_CHOSEN, "m", NULL, 0},
    {"wind.speed", SETTING_CHOSEN, "m/s", NULL, 0},
    {"rotors.*.rpm", SETTING_CHOSEN, "rpm", NULL, 0},
    {"bodies.*.roughness", SETTING_CHOSEN, "m", NULL, 0},
    {"wind.profile.roughness", SETTING_CHOSEN, "m", NULL, 0},
    {"bodies.*.translate.?", SETTING_CHOSEN, "m", NULL, 0},
    {"", SETTING_CHOSEN, "", NULL, 0},
    {"ranks", SETTING_MACHINE, "", NULL, 0},
    {"backend", SETTING_MACHINE, "", NULL, 0},
    {"grid.levels", SETTING_DERIVED, "", NULL, 0},
    {"tunnel.m??.?", SETTING_DERIVED, "m", NULL, 0},
    {"tunnel.roughness", SETTING_DERIVED, "m", NULL, 0},
    {"*.moving.?", SETTING_DERIVED, "m/s", NULL, 0},
    {"*.surface_speed", SETTING_DERIVED, "m/s", NULL, 0},
    {"bodies.*.mesh", SETTING_DERIVED, "", NULL, 0},
    {"regions.*.mesh", SETTING_DERIVED, "", NULL, 0},
    {"rotors.*.geometry", SETTING_DERIVED, "", NULL, 0},
    {"rotors.*.polar", SETTING_DERIVED, "", NULL, 0},
    {"reference.length", SETTING_DERIVED, "m", NULL, 0},
    {"reference.area", SETTING_DERIVED, "", NULL, 0},
    {"model.walls", SETTING_DERIVED, "", NULL, 0},
    {"model.transition", SETTING_DERIVED, "", NULL, 0},
    {"bodies.*.transition", SETTING_DERIVED, "", NULL, 0},
    {"model.smagorinsky", SETTING_DERIVED, "", NULL, 0},
    {"model.mach", SETTING_DERIVED, "", NULL, 0},
    {"start.noise", SETTING_DERIVED, "", NULL, 0},
    {"start.from", SETTING_DERIVED, "", NULL, 0},
    {"start.coarse_grids", SETTING_DERIVED, "", NULL, 0},
    {"run.time", SETTING_DERIVED, "s", NULL, 0},
    {"run.steps", SETTING_DERIVED, "", NULL, 0},
    {"run.average_from", SETTING_DERIVED, "s", NULL, 0},
    {"nodes", SETTING_MACHINE, "", NULL, 0},
    {"halo", SETTING_MACHINE, "", NULL, 0},
    {"device", SETTING_MACHINE, "", NULL, 0},
    {"*.envelope.m??.?", SETTING_OUTPUT, "m", NULL, 0},
    {"output.*", SETTING_OUTPUT, "", NULL, 0},
};

SettingRule settings_rule(const char *key)
{
    int found = 0;
    for (int i = COUNT_OF(rules) - 1; i >= 0; i--)
        if (fnmatch(rules[i].pattern, key, 0) == 0 || (!*rules[i].pattern && found == 0))
            found = i;
    SettingRule rule = rules[found];
    rule.precedence = found;
    return rule;
}

json_t *settings_value_of(const char *text)
{
    char *end;
    const double number = strtod(text, &end);
    return end > text && !*end && isfinite(number) ? json_real(number) : json_any_text(text);
}

/* `path` is left as it came. */
static Status flatten(const Node *node, Text *path, json_t *settings, Error *error)
{
    if (node->kind == NODE_SCALAR)
        return json_put(settings, path->data, settings_value_of(node->text), error);
    const int64_t length = path->length;
    const bool is_vector =
        node->kind == NODE_LIST && node->count <= 3 && strcmp(node->name ? node->name : "", "parts") != 0;
    int index = 0;
    for (const Node *child = node->first; child; child = child->next, index++) {
        if (node->kind == NODE_MAP)
            text_append(path, "%s%s", length ? "." : "", child->name);
        else
            text_append(path, is_vector ? ".%c" : ".%d", is_vector ? 'x' + index : index + 1);
        TRY(text_check(path, error));
        TRY(flatten(child, path, settings, error));
        path->length = length;
    }
    return STATUS_OK;
}

static Status add_summary(const RunRecord *record, Text *key, json_t *settings, Error *error)
{
    static const char *const machine[] = {"ranks", "backend", "nodes", "halo"};
    for (int i = 0; i < COUNT_OF(machine); i++)
        if (JSON_AT(record->summary, machine[i]))
            TRY(json_put(settings, machine[i], json_incref(JSON_AT(record->summary, machine[i])), error));
    json_t *device = json_array_get(JSON_AT(record->summary, "devices"), 0), *digest;
    if (device)
        TRY(json_put(settings, "device", json_incref(device), error));
    const char *body;
    json_t *meshes = JSON_AT(record->summary, "meshes");
    json_object_foreach(meshes, body, digest)
    {
        key->length = 0;
        text_append(key, "meshes.%s", body);
        TRY(text_check(key, error));
        TRY(json_put(settings, key->data,
                     json_sprintf("CRC %08llx", (unsigned long long)json_integer_value(digest)), error));
    }
    return STATUS_OK;
}

/* Otherwise runs of different bodies would seem to differ in the first key that only one of them has. */
static Status add_body_names(const Case *spec, Text *names, json_t *settings, Error *error)
{
    names->length = 0;
    text_append(names, "%s", spec->body_count > 0 ? "" : "none");
    for (int i = 0; i < spec->body_count; i++)
        text_append(names, "%s%s", i > 0 ? ", " : "", spec->bodies[i].name);
    TRY(text_check(names, error));
    return json_put(settings, "bodies", json_any_text(names->data), error);
}

Status settings_of(const RunRecord *record, json_t **settings, Error *error)
{
    Document document = {0};
    Text path = {0};
    *settings = json_object();
    Status status = stored_load(record->spec, &document, error); /* with keys that its release lacked */
    if (status == STATUS_OK)
        status = flatten(&document.root, &path, *settings, error);
    if (status == STATUS_OK)
        status = add_summary(record, &path, *settings, error);
    if (status == STATUS_OK)
        status = add_body_names(record->spec, &path, *settings, error);
    text_free(&path);
    document_free(&document);
    return status;
}
