// What the files of this folder share. They only translate between tileref.h and the engine.
#pragma once

#include "engine/schedule/schedule.h"
#include "launch/function.h"
#include "launch/run.h"

#include <stdio.h>

_Static_assert(sizeof(struct launch_log) <= sizeof((struct tileref_log *)0)->opaque, "a log fits");
_Static_assert((int)SURVIVAL_WITHIN_TOLERANCE == (int)TILEREF_OUTPUT_CHANGED &&
                   HARM_STRAY_WRITE + 1 == TILEREF_STRAY_WRITE &&
                   FINDING_TIMEOUT - FINDING_FAULT == TILEREF_TIMEOUT - TILEREF_FAULT,
               "the public enumerations run beside the engine's");

// `ok` is what launch_run returned. Returns whether the call succeeds.
bool export_outcome(const struct tileref_kernel *kernel, bool ok,
                    const struct launch_result *result, struct tileref_outcome *outcome);

// Returns `ok`, and unless that is true, copies the error out.
static inline bool export_error(bool ok, const struct error *error, struct tileref_error *out) {
    if (!ok) {
        char line[16] = "";
        if (error->file[0] && error->line > 0) {
            snprintf(line, sizeof line, ":%d", error->line);
        }
        snprintf(out->message, sizeof out->message, "%s%s%s%s", error->file, line,
                 error->file[0] ? ": " : "", error->message);
    }
    return ok;
}

// Copies of the logs, which the caller frees or exports.
struct launch_log *import_logs(const struct tileref_log *logs, size_t count);
// Frees `own`.
void export_logs(struct launch_log *own, size_t count, struct tileref_log *logs);
