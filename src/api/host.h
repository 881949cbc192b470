// A captured launch on the interpreter.
#pragma once

#include "api/kernel.h"
#include "case/run/bench.h"

// It must stay where it was opened.
struct host {
    struct tileref_kernel *kernel;
    struct capture *capture;
    struct trial trial; // it expects nothing
};

struct host_run {
    struct outcome outcome;
    struct image after;
    struct cpu_probe *probes; // the capture owns them
    bool blames_mutant;
};

// `memory` is only read, and must outlast the host.
void host_open(struct host *host, struct tileref_kernel *kernel, struct capture *capture,
               struct image memory);

// A run that is watched has probes, and looks for races. The caller frees `after` either way.
bool host_run(struct host *host, struct executable *executable, bool is_watched,
              struct host_run *run, struct error *error);
