// Signals.
#pragma once

#include <stdatomic.h>

// From now on the first SIGINT or SIGTERM only sets the flag, so that a partial report can be
// written. A second ends the program at once.
const atomic_bool *interrupt_watch(void);

// From now on a crash says what it is, and exits with the status of an internal fault.
void interrupt_report_crashes(void);
