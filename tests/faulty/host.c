/* Host memory and files: counted, and refused on demand. The tests run it with one thread. */
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "faults.h"

WRAP(malloc);
WRAP(calloc);
WRAP(realloc);
WRAP(posix_memalign);
WRAP(free);
WRAP(fopen);
WRAP(fclose);

Faults faults;

/* The C library also hands out memory, as from realpath(), so only known blocks count when freed. */
enum { MAX_BLOCKS = 4096 };
static void *blocks[MAX_BLOCKS];

long faults_count_descriptors(void)
{
    long count = 0;
    DIR *folder = opendir("/proc/self/fd");
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

bool faults_refuse(Acquisition kind)
{
    if (!faults.is_struck_rank || kind != faults.kind || --faults.countdown != 0)
        return false;
    faults.has_struck = true;
    errno = ENOMEM;
    return true;
}

static void *remember_block(void *block)
{
    if (faults.held[ACQUIRE_HOST] == MAX_BLOCKS)
        abort();
    if (block)
        blocks[faults.held[ACQUIRE_HOST]++] = block;
    return block;
}

static void forget_block(const void *block)
{
    for (long i = 0; i < faults.held[ACQUIRE_HOST]; i++)
        if (blocks[i] == block)
            blocks[i] = blocks[--faults.held[ACQUIRE_HOST]];
}

void *wrap_malloc(size_t bytes)
{
    return faults_refuse(ACQUIRE_HOST) ? NULL : remember_block(real_malloc(bytes));
}

void *wrap_calloc(size_t count, size_t size)
{
    return faults_refuse(ACQUIRE_HOST) ? NULL : remember_block(real_calloc(count, size));
}

void *wrap_realloc(void *block, size_t bytes)
{
    if (faults_refuse(ACQUIRE_HOST))
        return NULL;
    forget_block(block);
    return remember_block(real_realloc(block, bytes));
}

int wrap_posix_memalign(void **block, size_t alignment, size_t bytes)
{
    const int result = faults_refuse(ACQUIRE_HOST) ? ENOMEM : real_posix_memalign(block, alignment, bytes);
    if (result == 0)
        remember_block(*block);
    return result;
}

void wrap_free(void *block)
{
    forget_block(block);
    real_free(block);
}

FILE *wrap_fopen(const char *path, const char *mode)
{
    return faults_refuse(ACQUIRE_HOST) ? NULL : remember_block(real_fopen(path, mode));
}

int wrap_fclose(FILE *file)
{
    forget_block(file);
    return real_fclose(file);
}

void *faults_json_allocate(size_t bytes)
{
    if (faults_refuse(ACQUIRE_JSON))
        return NULL;
    faults.held[ACQUIRE_JSON]++;
    return real_malloc(bytes);
}

void faults_json_free(void *memory)
{
    faults.held[ACQUIRE_JSON] -= memory != NULL;
    real_free(memory);
}
