// The one rule for how many loop trips a block may make, so that no mutant runs for ever.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    FUEL_ORIGINAL = 10 * 1000 * 1000, // in one launch
    FUEL_FACTOR = 1000,
    FUEL_MOST_ON_GPU = 1 << 30, // a kernel takes its fuel as an i32
    FUEL_GPU_MARGIN = 16,
};

// For a mutant whose original made so many trips on the same memory.
static inline uint64_t fuel_for_mutant(uint64_t trips) {
    return FUEL_FACTOR * (trips + 1);
}

// A GPU counts no trips, and blocks that wait for each other make more there than on the
// interpreter. So the fuel is raised until the original finishes on a fraction of it: a sixteenth
// where the interpreter has counted its trips, and else a thousandth, which measures them.
struct gpu_fuel {
    uint64_t amount;
    uint64_t margin;
};

// `trips` is NULL if they were not counted.
static inline struct gpu_fuel gpu_fuel_start(const uint64_t *trips) {
    return (struct gpu_fuel){fuel_for_mutant(trips && *trips > 3 ? *trips : 3),
                             trips ? FUEL_GPU_MARGIN : FUEL_FACTOR};
}

static inline uint32_t gpu_fuel_of_mutant(struct gpu_fuel fuel) {
    return fuel.amount < FUEL_MOST_ON_GPU ? (uint32_t)fuel.amount : FUEL_MOST_ON_GPU;
}

static inline uint32_t gpu_fuel_of_original(struct gpu_fuel fuel) {
    uint64_t most = FUEL_MOST_ON_GPU / FUEL_GPU_MARGIN;
    return (uint32_t)(fuel.amount / fuel.margin < most ? fuel.amount / fuel.margin : most);
}

// Call when the original ran out. Returns false if it already had all that it may get.
static inline bool gpu_fuel_raise(struct gpu_fuel *fuel) {
    uint32_t before = gpu_fuel_of_original(*fuel);
    fuel->amount *= 4;
    return gpu_fuel_of_original(*fuel) > before;
}
