/* The list of kernels, and for the host all of abi/: their arguments, and the records in their buffers. These
 * are in lattice units. Members are naturally aligned, so every compiler lays them out alike. */
#ifndef SQUALL_KERNELS_ABI_H
#define SQUALL_KERNELS_ABI_H

#include <stdint.h>

/* They include nothing themselves, so the order matters. */
/* clang-format off */
#include "kernels/abi/state.h"
#include "kernels/abi/bulk.h"
#include "kernels/abi/pack.h"
#include "kernels/abi/faces.h"
#include "kernels/abi/refinement.h"
#include "kernels/abi/band.h"
#include "kernels/abi/fields.h"
#include "kernels/abi/wall_frame.h"
#include "kernels/abi/walls.h"
#include "kernels/abi/sources.h"
#include "kernels/abi/turning.h"
#include "kernels/abi/scalars.h"
#include "kernels/abi/reductions.h"
/* clang-format on */

/* Name, constant, arguments and number of buffers of the kernels that take one work item at a time. */
#define FOR_EACH_ITEM_KERNEL(X)                                                                              \
    X(update_wall_cells, KERNEL_WALLS, WallArgs, 13)                                                         \
    X(update_wall_cells_2d, KERNEL_WALLS_2D, WallArgs, 13)                                                   \
    X(update_modelled_walls, KERNEL_MODELLED_WALLS, WallArgs, 16)                                            \
    X(update_modelled_walls_2d, KERNEL_MODELLED_WALLS_2D, WallArgs, 16)                                      \
    X(update_turning_walls, KERNEL_TURNING_WALLS, TurningArgs, 15)                                           \
    X(transport_band, KERNEL_TRANSPORT_BAND, BandArgs, 7)                                                    \
    X(commit_band, KERNEL_COMMIT_BAND, CountArgs, 3)                                                         \
    X(gather_band, KERNEL_GATHER_BAND, CountArgs, 3)                                                         \
    X(fill_reals, KERNEL_FILL_REALS, FillArgs, 1)                                                            \
    X(pack_reals, KERNEL_PACK_REALS, PackArgs, 3)                                                            \
    X(unpack_reals, KERNEL_UNPACK_REALS, PackArgs, 3)                                                        \
    X(sum_gust_modes, KERNEL_GUSTS, GustArgs, 4)                                                             \
    X(fill_faces, KERNEL_FACES, FaceArgs, 12)                                                                \
    X(prolong_cells, KERNEL_PROLONG, TransferArgs, 11)                                                       \
    X(restrict_cells, KERNEL_RESTRICT, TransferArgs, 11)                                                     \
    X(interpolate_cells, KERNEL_INTERPOLATE, TransferArgs, 12)                                               \
    X(average_cells, KERNEL_AVERAGE, TransferArgs, 9)                                                        \
    X(sum_crossings, KERNEL_CROSSINGS, CrossingArgs, 6)                                                      \
    X(fold_sums, KERNEL_FOLD_SUMS, CountArgs, 3)                                                             \
    X(return_mass, KERNEL_RETURN_MASS, ReturnArgs, 5)                                                        \
    X(pack_cells, KERNEL_PACK, PackArgs, 6)                                                                  \
    X(unpack_cells, KERNEL_UNPACK, PackArgs, 6)                                                              \
    X(copy_cells, KERNEL_COPY, PackArgs, 5)                                                                  \
    X(add_sample, KERNEL_SAMPLE, SampleArgs, 5)                                                              \
    X(pack_sums, KERNEL_PACK_SUMS, PackArgs, 3)                                                              \
    X(unpack_sums, KERNEL_UNPACK_SUMS, PackArgs, 3)                                                          \
    X(start_flow, KERNEL_START, StartArgs, 6)                                                                \
    X(reduce_cells, KERNEL_REDUCE, ReductionArgs, 6)                                                         \
    X(fold_reductions, KERNEL_FOLD, FoldArgs, 2)                                                             \
    X(collect_loads, KERNEL_COLLECT, CountArgs, 3)                                                           \
    X(accumulate_loads, KERNEL_ACCUMULATE, CountArgs, 2)                                                     \
    X(end_interval, KERNEL_END_INTERVAL, IntervalArgs, 4)                                                    \
    X(total_loads, KERNEL_TOTAL_LOADS, CountArgs, 4)                                                         \
    X(sample_walls, KERNEL_SAMPLE_WALLS, WallArgs, 11)                                                       \
    X(shift_density, KERNEL_SHIFT, ShiftArgs, 1)                                                             \
    X(find_eddy_viscosity, KERNEL_EDDY_VISCOSITY, ScalarArgs, 6)                                             \
    X(give_scalar, KERNEL_GIVE_SCALAR, ScalarArgs, 6)                                                        \
    X(take_scalar, KERNEL_TAKE_SCALAR, ScalarArgs, 4)                                                        \
    X(offer_scalar, KERNEL_OFFER_SCALAR, ScalarArgs, 4)                                                      \
    X(pass_scalar, KERNEL_PASS_SCALAR, ScalarArgs, 9)                                                        \
    X(deposit_reals, KERNEL_DEPOSIT, DepositArgs, 4)                                                         \
    X(average_children, KERNEL_AVERAGE_CHILDREN, PackArgs, 3)                                                \
    X(sample_scalar, KERNEL_SAMPLE_SCALAR, ScalarSampleArgs, 3)                                              \
    X(drive_wind, KERNEL_DRIVE, DriveArgs, 6)                                                                \
    X(add_sources, KERNEL_SOURCES, SourceArgs, 10)                                                           \
    X(find_midstep, KERNEL_MIDSTEP, MidstepArgs, 7)

#endif
