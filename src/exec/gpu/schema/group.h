// Puts a group of mutants into the cubin cache and its index.
#pragma once

#include "exec/gpu/schema/index.h"

struct schema_recipe {
    enum instrument_level level;
    size_t size; // the most mutants in one; 0 if the module makes no schema
    bool is_new; // the cache did not have it
};

// Compiles a schema of no mutants, to learn how that can be done and how long it takes.
struct schema_recipe schema_find_recipe(struct compiler *compiler,
                                        const struct ir_module *original);

// Builds the mutants, which are of one module, and releases them again. Those that the index lacks
// are compiled as one schema, which is halved while tileiras refuses it. `is_placed` receives
// whether each has a place in a schema; one that has none is left to be compiled alone.
void schema_compile_group(struct compiler *compiler, enum instrument_level level,
                          struct mutant *const *mutants, size_t count, bool *is_placed,
                          const atomic_bool *stop);
