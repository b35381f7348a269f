/* Stand-ins for drivers, MPI and file systems, as shared libraries. The environment sets what they do. */
#ifndef SQUALL_TESTS_STUBS_H
#define SQUALL_TESTS_STUBS_H

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* They are compiled without the headers that would declare them. */
#define EXPORT(type, name, parameters)                                                                       \
    type name parameters;                                                                                    \
    type name parameters
#define ANSWERS(name, result)                                                                                \
    EXPORT(int, name, (void))                                                                                \
    {                                                                                                        \
        return result;                                                                                       \
    }

static inline int stub_rank(void)
{
    const char *rank = getenv("OMPI_COMM_WORLD_RANK") ? getenv("OMPI_COMM_WORLD_RANK") : getenv("PMI_RANK");
    return rank ? (int)strtol(rank, NULL, 10) : 0;
}

/* NAME_2 holds for rank 2, and NAME for any rank that has none of its own. */
static inline const char *stub_setting(const char *name, const char *otherwise)
{
    char own[64];
    snprintf(own, sizeof own, "%s_%d", name, stub_rank());
    const char *value = getenv(own) ? getenv(own) : getenv(name);
    return value ? value : otherwise;
}

static inline int stub_number(const char *name, const char *otherwise)
{
    return (int)strtol(stub_setting(name, otherwise), NULL, 0);
}

/* ISO C has no cast from dlsym()'s result to a function. */
#define FIND_SYMBOL(pointer, library, name)                                                                  \
    memcpy(&(pointer), &(void *){dlsym(library, name)}, sizeof(pointer))

#endif
