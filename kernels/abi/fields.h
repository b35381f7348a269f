/* The running means of field files. */

/* A cell's sums: the means of its first FLOW_VALUES moments; in the stresses' places, sums of products of
 * the velocity's deviations from its mean; then the mean speed, and the sum of its squared deviations. */
enum { SUM_SPEED = MOMENTS, SUM_SPEED_M2, SUMS, SUMS_BLOCK = 32 };

typedef struct {
    int64_t count;
    Coding coding;
    Number zero[FLOW_VALUES]; /* what is stored for fluid at rest, at zero pressure */
    Number share, rest;       /* 1 / n and 1 - 1 / n, for the n-th sample */
} SampleArgs;
