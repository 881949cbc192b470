// The original on the interpreter: what every mutant is compared with.
#pragma once

#include "exec/cpu/interpreter.h"
#include "exec/memory/fuel.h"

// An input, and what the original did with it.
struct bench_input {
    struct oracle oracle;
    void (*release)(void *context); // frees the oracle's context with the input; may be NULL
    struct outcome outcome;
    struct image after;
    struct cpu_probe **probes; // for each module, for each origin
    size_t coverage;           // the ops that ran
};

// Once every input has been run, threads may share it.
struct bench {
    const struct subject *subject;
    struct cpu_program **programs; // one for each module
    LIST(struct bench_input) inputs;
    // These may be set once it is open, and are as in a request.
    const atomic_bool *stop;
    uint64_t work; // of the original
    bool zero_unspecified;
    bool edges_only;

    double compile_seconds; // that the original took, once a GPU has run it
};

// The caller closes the bench either way.
bool bench_open(struct bench *bench, const struct subject *subject, struct error *error);
void bench_close(struct bench *bench);

void bench_drop_last_input(struct bench *bench);

// Runs the original on one input. Threads may run different inputs at once.
void bench_run_original(struct bench *bench, size_t index);

// A bit for each hazard that the original has on some input.
unsigned bench_hazards(const struct bench *bench);
