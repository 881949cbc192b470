// The library's errors, as its callers see them.
#pragma once

#include "base/error.h"

#include <stdio.h>
#include <tileref/tileref.h>

// Returns `ok`, and unless that is true, copies the error out.
static inline bool failure_export(bool ok, const struct error *error, struct tileref_error *out) {
    if (!ok) {
        snprintf(out->message, sizeof out->message, "%s%s%s", error->file,
                 error->file[0] ? ": " : "", error->message);
    }
    return ok;
}
