// Runs of the original and of its mutants on one launch whose memory is a GPU's. They all start
// from a copy of that memory, so the arrays change only at a commit.
#pragma once

#include "launch/kernel.h"

struct launch_result {
    struct outcome outcome; // if it finished, the evidence is of an access outside every allocation
    bool ran_mutant;
    bool blames_mutant; // it did not finish, and the original does on the same memory
    // The original is past one of the interpreter's limits, which the outcome's evidence names.
    bool is_refused;
};

struct device_launch {
    struct tileref_kernel *kernel;
    const struct capture *capture;
    // The caller may change this between runs. With a selector of 0, each runs from its own cubin.
    struct schema_place schema;
    bool is_sparing; // likewise: device_compare gives only a few times the original's fuel

    struct gpu_fuel fuel;
    bool has_kept;         // what the original left
    struct hash kept_from; // the key of the schema that it ran in
};

// It holds nothing that needs freeing.
bool device_load(struct device_launch *launch, struct tileref_kernel *kernel,
                 const struct capture *capture, struct error *error);

// Runs the original, which measures the fuel and shows that a fault is the mutant's own; and then
// the mutant. The first is left out if the fuel is known and the original `finishes`.
bool device_run(struct device_launch *launch, struct executable *executable, bool finishes,
                struct launch_result *result, struct error *error);

// Runs the original and keeps what it leaves, unless that was kept from this schema already. If it
// runs, `after` receives that too; it may be NULL.
bool device_keep_original(struct device_launch *launch, struct image *after,
                          struct outcome *outcome, struct error *error);
// Runs the mutant, and compares what it leaves with that. If they differ `after`, which may be
// NULL, receives it.
bool device_compare(struct device_launch *launch, struct executable *mutant,
                    struct image_difference *difference, struct image *after,
                    struct outcome *outcome, struct error *error);

// Copies what was kept into the launch's arrays, or else what the last run left.
bool device_commit(const struct device_launch *launch, struct error *error);
