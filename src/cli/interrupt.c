#include "cli/interrupt.h"

#include "cli/command.h"

#include <signal.h>
#include <unistd.h>

// A global, since a signal handler takes no context.
static atomic_bool interrupted;

static void on_interrupt(int number) {
    (void)number;
    if (atomic_exchange(&interrupted, true)) {
        _exit(EXIT_INTERRUPTED);
    }
}

const atomic_bool *interrupt_watch(void) {
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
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
