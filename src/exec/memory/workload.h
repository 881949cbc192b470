// What an executor runs a variant on: memory and launches. It says nothing of what must come out.
#pragma once

#include "base/buffer.h"
#include "exec/memory/image.h"
#include "subject/plan.h"

// An i64 in memory that is to hold an address. The image has there the offset in bytes from the
// start of `target`: a backend adds that storage's address before the first launch, and subtracts
// it after the last.
struct relocation {
    size_t storage;
    size_t offset; // in bytes
    size_t target;
};

typedef LIST(struct relocation) relocation_list;

// Whoever made it owns what it points to. Executors only read it, so threads may share it.
struct workload {
    const struct subject *subject;
    struct image initial;
    struct plan plan;
    relocation_list relocations;
    bool expects_assert; // the original is meant to fail an assertion
};
