// What an instrumented kernel writes to host memory in place of hanging or trapping. It starts as
// zeros.
#pragma once

#include <stdint.h>

struct status_word {
    _Alignas(uint64_t) uint32_t out_of_fuel;
    uint32_t assertion; // the code of the first that failed, unless the fuel ran out before
};
