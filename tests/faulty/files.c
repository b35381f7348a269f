/* Writes that fail beneath MPI-IO, where Open MPI does not report them, and syncs and look-ups that fail. */
#include <errno.h>
#include <fcntl.h>
#include <pnetcdf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "faults.h"
#include "report/report.h"

WRAP(ncmpi_put_vara);
WRAP(fsync);
WRAP(lstat);
WRAP(report_write);

static void hold_at(const char *place)
{
    static bool has_held;
    const char *wanted = getenv("FAULT_HOLD");
    if (has_held || !faults.is_struck_rank || !wanted || strcmp(wanted, place) != 0)
        return;
    has_held = true;
    close(creat("held", 0666));
    while (access("held", F_OK) == 0)
        usleep(2000);
}

int wrap_ncmpi_put_vara(int id, int variable, const MPI_Offset *start, const MPI_Offset *count,
                        const void *values, MPI_Offset value_count, MPI_Datatype type)
{
    const char *bytes = getenv("FAULT_WRITE");
    struct rlimit usual;
    if (getrlimit(RLIMIT_FSIZE, &usual) != 0)
        abort();
    if (faults.is_struck_rank && bytes)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){strtoul(bytes, NULL, 10), usual.rlim_max});
    const int result = real_ncmpi_put_vara(id, variable, start, count, values, value_count, type);
    setrlimit(RLIMIT_FSIZE, &usual);
    return result;
}

int wrap_fsync(int descriptor)
{
    hold_at("sync");
    if (!faults.is_struck_rank || !getenv("FAULT_SYNC"))
        return real_fsync(descriptor);
    errno = EIO;
    return -1;
}

int wrap_lstat(const char *path, struct stat *about)
{
    hold_at("lookup");
    const char *struck = getenv("FAULT_LOOKUP");
    if (!faults.is_struck_rank || !struck || strcmp(path, struck) != 0)
        return real_lstat(path, about);
    errno = ESTALE;
    return -1;
}

/* Each of a report's acquisitions would cost a sweep a whole run, so `squall report` is swept by itself. */
Status wrap_report_write(const char *folder, const char *out, const char **verdict, Error *error)
{
    const bool is_in_swept_run = getenv("FAULT_SWEEP") && strcmp(folder, "case.out") == 0;
    hold_at("report");
    *verdict = "";
    return is_in_swept_run ? STATUS_OK : real_report_write(folder, out, verdict, error);
}
