/* Compiled programs, kept between runs in SQUALL_CACHE_DIR, or else in squall/ under XDG_CACHE_HOME or
 * ~/.cache. The cache only saves time, so a missing, damaged or unwritable one is never an error. */
#ifndef SQUALL_DEVICE_CACHE_H
#define SQUALL_DEVICE_CACHE_H

#include "base/text.h"

/* The key must hold everything that the binary depends on. Appends the binary if it was found. */
bool cache_find(const Text *key, Text *binary);
void cache_keep(const Text *key, const void *binary, size_t bytes);

#endif
