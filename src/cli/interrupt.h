// Signals.
#pragma once

#include <stdatomic.h>

// From now on SIGINT, SIGTERM and SIGHUP only set the flag, so that the command can end its
// children and write a partial report. A SIGINT that comes a second or more after the first signal
// ends the program at once. It may be called again.
const atomic_bool *interrupt_watch(void);
// A second flag that those signals set, and that the end of a budget may set too.
atomic_bool *interrupt_stop(void);

// From now on a crash says what it is, and exits with the status of an internal fault.
void interrupt_report_crashes(void);
