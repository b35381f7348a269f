#include "base/base64.h"

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_append(Text *text, const void *bytes, size_t count)
{
    const unsigned char *next = bytes;
    char block[4096];
    size_t length = 0;
    for (size_t done = 0; done < count; done += 3) {
        const size_t left = count - done;
        const uint32_t group = (uint32_t)next[done] << 16 | (left > 1 ? (uint32_t)next[done + 1] << 8 : 0) |
                               (left > 2 ? next[done + 2] : 0);
        for (size_t i = 0; i < 4; i++)
            block[length++] = (char)(i <= left ? alphabet[group >> (18 - 6 * i) & 63] : '=');
        if (length == sizeof block || left <= 3) {
            text_append_bytes(text, block, length);
            length = 0;
        }
    }
}

int64_t base64_decode(char *digits)
{
    uint8_t rank[256] = {0}; /* a digit's value plus one */
    for (int i = 0; i < 64; i++)
        rank[(unsigned char)alphabet[i]] = (uint8_t)(i + 1);
    unsigned char *bytes = (unsigned char *)digits;
    int64_t count = 0;
    uint32_t pending = 0;
    int bits = 0;
    for (const unsigned char *next = bytes; rank[*next]; next++) {
        pending = (pending & 0xFF) << 6 | (rank[*next] - 1U);
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            bytes[count++] = (unsigned char)(pending >> bits);
        }
    }
    return count;
}
