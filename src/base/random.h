// A seeded generator (SplitMix64) that gives the same numbers on every machine.
#pragma once

#include "base/hash.h"

#include <stdint.h>

struct random {
    uint64_t state;
};

static inline uint64_t random_word(struct random *random) {
    random->state += 0x9e3779b97f4a7c15;
    return hash_mix(random->state);
}

// Uniform over [low, high], both ends included.
static inline int64_t random_between(struct random *random, int64_t low, int64_t high) {
    uint64_t span = (uint64_t)high - (uint64_t)low + 1;
    uint64_t word = random_word(random);
    while (span != 0 && word < -span % span) {
        word = random_word(random);
    }
    return (int64_t)((uint64_t)low + (span ? word % span : word));
}

// Uniform over [0, 1).
static inline double random_unit(struct random *random) {
    return (double)(random_word(random) >> 11) * 0x1p-53;
}
