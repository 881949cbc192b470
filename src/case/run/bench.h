// The original on the interpreter: what every mutant is compared with.
#pragma once

#include "case/check/trial.h"
#include "exec/cpu/interpreter.h"

enum {
    // The loop trips that a block of an original may make in one launch.
    BENCH_ORIGINAL_FUEL = 10 * 1000 * 1000,
    // A mutant may make this many for each that its original made.
    BENCH_FUEL_FACTOR = 1000,
};

// An input, and what the original did with it.
struct bench_input {
    struct trial *trial;
    struct outcome outcome;
    struct image after;
    struct cpu_probe **probes; // for each module, for each origin
    size_t coverage;           // the ops that ran
};

// Once every input has been run, threads may share it.
struct bench {
    const struct case_file *file;
    struct cpu_program **programs; // one for each module
    LIST(struct bench_input) inputs;
};

// The caller closes the bench either way.
bool bench_open(struct bench *bench, const struct case_file *file, struct error *error);
void bench_close(struct bench *bench);

// Generates the input and calls the reference.
bool bench_add_input(struct bench *bench, const struct case_input *input,
                     struct tolerance tolerance, struct error *error);
void bench_drop_last_input(struct bench *bench);

// Runs the original on one input. Threads may run different inputs at once.
void bench_run_original(struct bench *bench, size_t index);

// Whether the original has that hazard on some input. It then says nothing against a mutant.
bool bench_has_hazard(const struct bench *bench, enum hazard hazard);

// The control: whether every input accepts a kernel that has no effect at all.
bool bench_accepts_idleness(const struct bench *bench);
