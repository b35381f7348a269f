/* The cells that field entries show, and what they cost. All but the first take a resolved case. */
#ifndef SQUALL_CASE_FIELDS_H
#define SQUALL_CASE_FIELDS_H

#include "case/lattice.h"

/* The limit over all mean entries. A patch is what one entry reads from one zone. Each patch is an array in
 * the checkpoint. */
enum { FIELDS_MAX_MEAN_PATCHES = 256 };

/* A mean keeps a number in each cell for each of its variables. */
enum { FIELDS_SUMS = FIELD_UYUZ + 1 };

/* Completes the default entries, and places every entry. The nest must be complete. `bodies` has the bounds
 * of each, or is NULL if they are not known. */
MUST_CHECK Status fields_resolve(Case *spec, const Lattice *lattice, const Bounds *bodies, Notes *notes,
                                 Error *error);

/* Gives an entry its zone, level and points, and rounds its cell. */
void fields_place(const Case *spec, FieldEntry *entry);

/* The cells of one zone that an entry reads. Where patches overlap, the later zone counts. */
StridedBox fields_patch(const Case *spec, const FieldEntry *entry, int zone);

/* The entry's points that lie in a zone. */
Box fields_points_in(const Case *spec, const FieldEntry *entry, int zone);

/* Along an axis, the cell of a zone that one of those points lies in. */
int64_t fields_cell_of(const Case *spec, const FieldEntry *entry, int zone, int axis, int64_t point);

/* Whether it shows covered cells, each as the mean of the fluid in it; and whether any does. */
bool fields_shows_covered(const Case *spec, const FieldEntry *entry);
bool fields_need_views(const Case *spec);

/* The entry with the same name, points and kind as one from an earlier segment of the run; or -1. */
int fields_find_successor(const Case *spec, const FieldEntry *earlier);

/* The first step after `step` at which a time series has a record, or else the last of the run. */
int64_t fields_next_record(const Case *spec, int64_t step);

/* The size of one value in a file, or in a mean's sums. */
static inline int fields_value_bytes(const Case *spec)
{
    return spec->model.precision == 64 ? sizeof(double) : sizeof(float);
}

/* An entry's sums on all devices together, and again in a checkpoint; 0 unless it is a mean.
 * partition_footprint() already counts each rank's share. */
int64_t fields_device_bytes(const Case *spec, const FieldEntry *entry);

/* Its share of them for the cells of a box of one zone. */
int64_t fields_device_bytes_in(const Case *spec, const FieldEntry *entry, int zone, Box cells);

/* The bytes of one record of the entry's file, and of the whole file at the end of the run. */
int64_t fields_record_bytes(const Case *spec, const FieldEntry *entry);
int64_t fields_disk_bytes(const Case *spec, const FieldEntry *entry);

#endif
