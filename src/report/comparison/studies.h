/* The parts of compare.html. */
#ifndef SQUALL_REPORT_COMPARISON_STUDIES_H
#define SQUALL_REPORT_COMPARISON_STUDIES_H

#include "report/comparison/run_set.h"
#include "report/graphics/chart.h"

/* The quantities that get an order of convergence. */
static const int with_order[] = {DRAG, LIFT, SIDE, STROUHAL, KINETIC_ENERGY};

/* The quantities against a numeric key. */
void study_curves(Text *html, const RunSet *set, int key);

/* The table that opens the curves of the set's polar key. */
void study_polar(Text *html, const RunSet *set);

/* It does nothing unless just two keys are swept. */
void study_map(Text *html, const RunSet *set);

/* It does nothing unless two runs have mean fields. */
MUST_CHECK Status study_flow(Text *html, const RunSet *set, Error *error);

/* From the runs' extra grids. */
void study_uncertainty(Text *html, const RunSet *set);
const char *study_estimate_word(EstimateKind kind);

/* The key is grid.cell. It fills in the runs' extrapolations. */
void study_grids(Text *html, RunSet *set, int key);

/* Fills in the runs' speed-ups. It does nothing unless the set is such a study. */
void study_scaling(Text *html, RunSet *set);

/* Whether the runs' boxes differ, though their tunnels and the keys of their grids do not. */
bool compare_grids_differ(const RunSet *set);

/* Appends a paragraph for each way in which the runs' boxes or planes differ, with what to do. */
void compare_grids_write(Text *html, const RunSet *set);

/* The studies must have been made. */
void compare_table_as_html(Text *html, const RunSet *set);
void compare_table_as_csv(Text *csv, const RunSet *set);
void compare_tell(Messenger *messenger, const RunSet *set);

/* Whether the page's table and the console have a column for it. */
bool compare_table_shows(const RunSet *set, int quantity);

/* What the studies share. The first is plain text, which may be cut short. */
Figure study_value_text(const RunSet *set, const ComparedRun *run, int key);
void study_write_run(Text *html, const RunSet *set, const ComparedRun *run);
void study_write_value(Text *html, const RunSet *set, const ComparedRun *run, int key);
void study_write_family(Text *html, const RunSet *set, const Family *family);

/* Names each family, if there are several. */
void study_write_legend(Text *html, const RunSet *set, Family families, bool explains_points);

/* Holds every run's value and interval. The label is kept in `label`. */
typedef struct {
    char text[96];
} QuantityLabel;
Axis study_axis(const RunSet *set, int quantity, QuantityLabel *label);

/* Hollow unless the run has converged. */
void study_point(const Chart *chart, const ComparedRun *run, double x, int quantity, int family);

#endif
