/* Lists of cells by index. A work item takes `run` consecutive entries, or one for each lane. */

enum { NO_CELL = -1 };

/* Packed cells hold their first `values` values, one cell after another. With this many, the moments are
 * followed by nu_tilde, which is never in 16 bits. */
#define BAND_VALUES(storage) (MOMENTS + ((storage) == 16 ? 2 : 1))
typedef struct {
    int64_t count;
    int32_t run, values;
} PackArgs;

/* Consecutive cells, which lie in one block of storage at either end. */
typedef struct {
    int64_t from, to;
    int32_t span, unused;
} CellCopy;
