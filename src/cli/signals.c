/* The signals are blocked in every thread, and one thread waits for the interrupts. That needs no handler,
 * which an OpenCL driver could replace, and no system call is cut short. */
#include "cli/signals.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

/* One request often arrives twice. `timeout` signals its child and then their group, and systemd follows
 * SIGTERM with SIGHUP. When a whole job is signalled, mpirun passes on a second later what the ranks have
 * already had. */
static const double same_sender_seconds = 0.1, other_sender_seconds = 2;

static sigset_t awaited;
static atomic_int first_interrupt;
static atomic_bool is_first_fatal, is_acknowledged;

typedef struct {
    int number;
    pid_t sender; /* 0 for the terminal */
    double time;
} Interrupt;

static Interrupt await_interrupt(void)
{
    siginfo_t about;
    while (sigwaitinfo(&awaited, &about) < 0)
        continue;
    return (Interrupt){about.si_signo, about.si_pid, clock_seconds()};
}

static bool is_duplicate(Interrupt first, Interrupt next)
{
    if (next.sender != first.sender)
        return next.time - first.time < other_sender_seconds;
    return next.time - first.time < same_sender_seconds &&
           (next.number == first.number || next.number == SIGHUP || first.number == SIGHUP);
}

/* By the signal itself, so that a shell's loop ends too. */
static void die_of(int number)
{
    signal(number, SIG_DFL);
    raise(number);
    pthread_sigmask(SIG_UNBLOCK, &awaited, NULL);
}

/* It must not wait for a reader that has paused, or for a thread that does so within stdio. */
static bool acknowledge(void)
{
    static const char line[] = "\nSaving the run; interrupt again to stop at once\n";
    struct pollfd output = {.fd = STDOUT_FILENO, .events = POLLOUT};
    return poll(&output, 1, 0) == 1 && output.revents == POLLOUT &&
           write(STDOUT_FILENO, line, sizeof line - 1) > 0;
}

static void *listen_for_interrupts(void *unused)
{
    const Interrupt first = await_interrupt();
    first_interrupt = first.number;
    if (is_first_fatal)
        die_of(first.number);
    if (is_acknowledged)
        acknowledge();
    Interrupt next = await_interrupt();
    while (is_duplicate(first, next))
        next = await_interrupt();
    die_of(next.number);
    return unused;
}

void signals_hold(void)
{
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t held;
    sigemptyset(&held);
    sigemptyset(&awaited);
    sigaddset(&held, SIGUSR1);
    for (int i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction inherited;
        sigaddset(&held, interrupts[i]);
        if (sigaction(interrupts[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaddset(&awaited, interrupts[i]);
    }
    pthread_sigmask(SIG_BLOCK, &held, NULL);
    pthread_t listener;
    if (pthread_create(&listener, NULL, listen_for_interrupts, NULL) == 0)
        pthread_detach(listener);
    else
        pthread_sigmask(SIG_UNBLOCK, &awaited, NULL);
}

void signals_set_fatal(bool is_fatal)
{
    is_first_fatal = is_fatal;
    if (is_fatal && first_interrupt)
        die_of(first_interrupt);
}

void signals_acknowledge(bool is_wanted)
{
    is_acknowledged = is_wanted;
}

int signals_received(void)
{
    sigset_t pending;
    const int interrupt = first_interrupt;
    return interrupt                                                          ? interrupt
           : sigpending(&pending) == 0 && sigismember(&pending, SIGUSR1) == 1 ? SIGUSR1
                                                                              : 0;
}
