// Which cached schema holds a mutant. One process compiles schemata, and others find them here.
#pragma once

#include "exec/gpu/compile/compiler.h"
#include "mutate/mutant.h"

struct schema_place {
    struct cubin cubin; // with no bytes: compiler_fetch gets them
    uint32_t selector;  // 0 if there is no such place
};

// Each takes a built mutant that has a module.
void schema_index_add(struct compiler *compiler, const struct mutant *mutant,
                      const struct cubin *schema, uint32_t selector);
struct schema_place schema_index_find(struct compiler *compiler, const struct mutant *mutant);
