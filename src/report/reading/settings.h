/* How a run was set up, as one flat JSON object of numbers and texts. Keys are dotted paths into case.yaml,
 * with .x, .y and .z for the parts of a vector; those of the machine are as in summary.json. */
#ifndef SQUALL_REPORT_READING_SETTINGS_H
#define SQUALL_REPORT_READING_SETTINGS_H

#include "report/reading/run_record.h"

/* The caller releases them whatever the outcome. */
MUST_CHECK Status settings_of(const RunRecord *record, json_t **settings, Error *error);

/* A number if the whole text is one. */
json_t *settings_value_of(const char *text);

typedef enum {
    SETTING_CHOSEN,  /* nothing sets it but the user */
    SETTING_MACHINE, /* it changes the speed, and never the result */
    SETTING_DERIVED, /* it may follow from another, as the fitted tunnel does from the cell */
    SETTING_OUTPUT,
} SettingKind;

typedef struct {
    const char *pattern;
    SettingKind kind;
    const char *unit;
    const char *polar; /* what a sweep of an angle is called; otherwise NULL */
    int precedence;    /* of those that change together, the lowest is taken to be the one that was swept */
} SettingRule;

SettingRule settings_rule(const char *key);

#endif
