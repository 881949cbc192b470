// All of Tile IR that the prover models. Anything else ends the proof.
#pragma once

#include "prove/translate/translator.h"

// Ops that are translated alike and take the same attributes. Each set has a bit for each member.
struct known_ops {
    wide opcodes;
    translation *translate; // NULL for the module and its symbols
    uint64_t attrs;
    unsigned roundings;
};

// NULL for an op that is not listed.
const struct known_ops *known_find(enum ir_opcode opcode);

// Whether every op, attribute, attribute value and type in the module is listed. No other module
// may be translated.
bool known_module(const struct ir_module *module);
