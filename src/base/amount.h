/* Rough amounts in a unit that suits them, such as "6.3 GB" or "2.8 min". */
#ifndef SQUALL_BASE_AMOUNT_H
#define SQUALL_BASE_AMOUNT_H

typedef struct {
    char text[48];
} Amount;

Amount amount_of_bytes(double bytes);
Amount amount_of_time(double seconds);

#endif
