/* Whether a run has converged, and how to say so. */
#ifndef SQUALL_REPORT_VERDICT_H
#define SQUALL_REPORT_VERDICT_H

#include "report/reading/run_record.h"
#include "stats/convergence.h"

/* Of the force coefficients, or without a body of the kinetic energy. */
typedef struct {
    Behaviour behaviour;
    Finding findings[FORCE_COEFFICIENTS];
    int count, worst;
    double passes;
    int64_t rows;
    int doubts;         /* warnings that make even a converged result unreliable */
    bool is_unfinished; /* so its warnings are not known yet */
} RunVerdict;

MUST_CHECK Status verdict_evaluate(const RunRecord *record, RunVerdict *verdict, Error *error);

/* Such as "Converged", "steady", and the class of style.css that goes with them. */
const char *verdict_headline(const RunVerdict *verdict);
const char *verdict_word(Behaviour behaviour);
const char *verdict_style(Behaviour behaviour);

/* Appends a headline, the reason and what to do. */
void verdict_write(Text *html, const RunRecord *record, const RunVerdict *verdict);

/* Appends a table of the figures behind it. */
void verdict_write_evidence(Text *html, const RunRecord *record, const RunVerdict *verdict);

#endif
