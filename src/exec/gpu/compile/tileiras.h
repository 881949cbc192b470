// NVIDIA's compiler from Tile IR bytecode to a cubin: finding it and running it.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <limits.h>
#include <stdatomic.h>

struct tileiras {
    char path[PATH_MAX];
    char version[64]; // such as "13.5.79"
    int release;      // the N of 13.N, and so the newest bytecode that it reads; INT_MAX after 13
};

void tileiras_set_version(struct tileiras *tool, const char *version);
// Takes the version from the line that every CUDA tool prints, wherever that is among the bytes.
bool tileiras_read_banner(const struct buffer *bytes, struct tileiras *tool);

// Looks at $TILEREF_TILEIRAS; in .tools/venv beside the program's build folder; beside the wheel's
// package; on PATH; and among Python's packages. The ERROR_MACHINE says how to install it.
bool tileiras_find(struct tileiras *tool, struct error *error);

enum tileiras_result {
    TILEIRAS_COMPILED,
    TILEIRAS_REFUSED,
    TILEIRAS_UNSUPPORTED, // on this architecture
    TILEIRAS_CRASHED,
    TILEIRAS_LATE,
    TILEIRAS_FAILED, // through no fault of the bytecode
};

struct tileiras_request {
    const struct buffer *bytecode;
    const char *arch;
    int opt_level;
    double seconds;          // that it may take
    const atomic_bool *stop; // may be NULL
};

// Appends the cubin to `output`, or one line that says why there is none. If tileiras ran, `used`
// becomes its seconds of processor time.
enum tileiras_result tileiras_run(const struct tileiras *tool,
                                  const struct tileiras_request *request, struct buffer *output,
                                  double *used);
