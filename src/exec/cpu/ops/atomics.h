// Private to src/exec/cpu. The arithmetic of atomic updates.
#pragma once

#include "exec/cpu/program.h"

// The bits that the instruction leaves in an element that held `old`.
uint64_t atomics_update(const struct instruction *instruction, enum format format, uint64_t old,
                        uint64_t operand);
