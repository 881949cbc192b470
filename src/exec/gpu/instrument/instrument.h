// Makes a module safe to launch whatever it computes: no loop runs on, and no assertion traps.
#pragma once

#include "base/error.h"
#include "ir/module.h"

enum instrument_level {
    INSTRUMENT_FULLY,
    INSTRUMENT_ORIGINAL,     // with no hints, and not at all unless it has an assertion
    INSTRUMENT_SCHEMA,       // fully, and with zeros in the lanes that a load leaves undetermined
    INSTRUMENT_QUICK_SCHEMA, // the same, with hints that make it compile soon
};

static inline bool instrument_is_schema(enum instrument_level level) {
    return level >= INSTRUMENT_SCHEMA;
}

// What will compile the module.
struct instrument_target {
    const char *arch;
    int release; // of tileiras: the N of 13.N
};

// Whether the module has a loop or an assertion. Any other gets only hints.
bool instrument_is_needed(const struct ir_module *module);

// Where it is needed, gives each entry two more parameters: the fuel, an i32, and the address of a
// `struct status_word`. No `assert` is left at any level. A loop that can carry no more values is
// an ERROR_INPUT. After a failure the module is only fit to be destroyed.
bool instrument_module(struct ir_module *module, enum instrument_level level,
                       struct instrument_target target, struct error *error);
