// Puts a group of mutants into the cubin cache and its index.
#pragma once

#include "exec/gpu/schema/index.h"

// Builds the mutants, which are of one module, and releases them again. Those that the index lacks
// are compiled as one schema, which is halved while tileiras refuses it. One that ends up with no
// place in a schema is left to be compiled alone. It overwrites `mutants`.
void schema_compile_group(struct compiler *compiler, struct mutant **mutants, size_t count,
                          const atomic_bool *stop);
