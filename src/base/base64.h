/* The Base64 of RFC 4648, without line breaks. */
#ifndef SQUALL_BASE_BASE64_H
#define SQUALL_BASE_BASE64_H

#include "base/text.h"

/* Calls join up into one stream as long as each but the last has a multiple of three bytes. */
void base64_append(Text *text, const void *bytes, size_t count);

/* Decodes in place up to the first character that is not a digit, and returns the count of bytes. */
int64_t base64_decode(char *digits);

#endif
