#include "cli/interrupt.h"

#include "base/clock.h"
#include "cli/command.h"

#include <signal.h>
#include <unistd.h>

// Globals, since a signal handler takes no context.
static atomic_bool interrupted;
static atomic_bool stopped;
static _Atomic double interrupted_at; // 0 until then

// timeout(1) sends its signal twice and systemd follows SIGTERM with SIGHUP, so a repeat is not yet
// a sign of impatience.
static void on_interrupt(int number) {
    double now = clock_seconds();
    double first = 0;
    if (!atomic_compare_exchange_strong(&interrupted_at, &first, now) && number == SIGINT &&
        now >= first + 1) {
        _exit(EXIT_INTERRUPTED);
    }
    // Whatever reads the progress may have got the same signal.
    signal(SIGPIPE, SIG_IGN);
    atomic_store(&interrupted, true);
    atomic_store(&stopped, true);
}

atomic_bool *interrupt_stop(void) {
    return &stopped;
}

const atomic_bool *interrupt_watch(void) {
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    // Under nohup a hangup stays ignored.
    struct sigaction old;
    if (sigaction(SIGHUP, NULL, &old) == 0 && old.sa_handler != SIG_IGN) {
        sigaction(SIGHUP, &action, NULL);
    }
    return &interrupted;
}

static void on_crash(int number) {
    static const char message[] = "tileref-mutate: internal fault; no verdict was reached\n";
    (void)number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_INTERNAL);
}

void interrupt_report_crashes(void) {
    static const int crashes[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        // A handler that is already there is a sanitizer's, which has more to say.
        struct sigaction old;
        if (sigaction(crashes[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL) {
            sigaction(crashes[i], &(struct sigaction){.sa_handler = on_crash}, NULL);
        }
    }
    // Past a limit on file size, a write should fail and be reported.
    signal(SIGXFSZ, SIG_IGN);
}
