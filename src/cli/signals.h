/* Handles requests to stop: SIGUSR1, and the interrupts SIGINT (Ctrl-C), SIGTERM and SIGHUP. The first
 * interrupt is held until it is polled, and a second ends the process. Nothing here is collective. */
#ifndef SQUALL_CLI_SIGNALS_H
#define SQUALL_CLI_SIGNALS_H

#include <stdbool.h>

/* Call it first of all, while the process has one thread. An interrupt that is ignored by then, as under
 * nohup, stays so. */
void signals_hold(void);

/* While there is nothing to save, the first interrupt ends the process too, even one that came earlier. */
void signals_set_fatal(bool is_fatal);

/* Answers the first interrupt with a line on standard output. */
void signals_acknowledge(bool is_wanted);

/* The first interrupt, or else SIGUSR1, or 0. */
int signals_received(void);

#endif
