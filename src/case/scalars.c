#include "case/scalars.h"

#include <string.h>

#include "base/memory.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define FIELD_NAME(constant, name, units, meaning) name,

const char *scalar_name_fault(const char *name)
{
    static const char *const taken[] = {FOR_EACH_FIELD_VARIABLE(FIELD_NAME) "x",
                                        "y",
                                        "z",
                                        "time",
                                        "ground",
                                        "time_bounds",
                                        "bounds",
                                        "step",
                                        "probe"};
    if (strspn(name, LETTERS) == 0 || name[strspn(name, LETTERS "0123456789_")] || strlen(name) > 64)
        return "this names a variable, so it must be a letter and then up to 63 letters, digits or _";
    for (int i = 0; i < COUNT_OF(taken); i++)
        if (strcmp(name, taken[i]) == 0 && !field_set_has(FIELD_SET_OF_COEFFICIENTS, i))
            return "fields or probes have a variable of this name already; choose another";
    return NULL;
}

Status scalars_check_step(const Case *spec, const Lattice *lattice, Error *error)
{
    const Lattice finest = lattice_refined(lattice, nest_finest_substeps(&spec->nest));
    for (const Scalar *scalar = spec->scalars; scalar < spec->scalars + spec->scalar_count; scalar++) {
        const double excess = scalar_lattice_diffusivity(scalar, &finest) / SCALAR_MOST_DIFFUSIVITY;
        if (excess > 1)
            return FAIL(error, STATUS_BAD_INPUT,
                        "%s: scalars.%s.diffusivity: %g m2/s is over the %.3g that this time step bears; "
                        "lower it, or lower model.mach from %.2g in proportion",
                        scalar->place, scalar->name, scalar->diffusivity, scalar->diffusivity / excess,
                        spec->model.mach);
    }
    return STATUS_OK;
}

int scalars_find(const Case *spec, const char *name)
{
    for (int i = 0; i < spec->scalar_count; i++)
        if (strcmp(spec->scalars[i].name, name) == 0)
            return i;
    return -1;
}

double scalar_rate(const Scalar *scalar)
{
    double rate = 0;
    for (int i = 0; i < scalar->source_count; i++)
        rate += scalar->sources[i].rate;
    return rate;
}

double scalar_unit(const Case *spec, const Lattice *lattice, int scalar)
{
    const double cell = spec->grid.cell, volume = cell * cell * (spec->dimensions == 3 ? cell : 1);
    return scalar_rate(&spec->scalars[scalar]) * lattice->time_step / nest_finest_substeps(&spec->nest) /
           volume;
}
