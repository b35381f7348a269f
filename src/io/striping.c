#include "io/striping.h"

#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>

#include "base/file.h"
#include "base/sizes.h"

/* Each storage target then writes its share in well under a second. Beyond MOST_STRIPES, locks and look-ups
 * cost more than is gained. */
enum { BYTES_A_STRIPE = 128 << 20, MOST_STRIPES = 128, LONGEST_HINTS = 1 << 20 };

static bool names_count(const char *hints)
{
    return hints && strstr(hints, "striping_factor");
}

/* Some MPIs would let a program's hint override these. */
static bool has_users_hint(void)
{
    const char *path = getenv("ROMIO_HINTS");
    Text file = {0};
    Error unused;
    const bool is_in_file =
        path && file_read(path, LONGEST_HINTS, &file, &unused) == STATUS_OK && names_count(file.data);
    text_free(&file);
    return is_in_file || names_count(getenv("PNETCDF_HINTS")) || names_count(getenv("MPICH_MPIIO_HINTS")) ||
           getenv("OMPI_MCA_fs_lustre_stripe_width");
}

/* From `lfs setstripe`, or a site's progressive layout. The attribute starts as Lustre's lov_user_md. */
static bool has_striped_layout(int folder)
{
    enum { COMPOSITE_MAGIC = 0x0BD60BD0 };
    struct {
        uint32_t magic, pattern;
        uint64_t object[2];
        uint32_t stripe_size;
        uint16_t stripe_count;
        uint8_t rest[4066];
    } layout = {0};
    return fgetxattr(folder, "lustre.lov", &layout, sizeof layout) > 0 &&
           (layout.magic == COMPOSITE_MAGIC || layout.stripe_count > 1);
}

int striping_count(int folder, int64_t bytes)
{
    const int64_t count = size_min(size_divide_up(bytes, BYTES_A_STRIPE), MOST_STRIPES);
    return count < 2 || has_users_hint() || has_striped_layout(folder) ? 0 : (int)count;
}
