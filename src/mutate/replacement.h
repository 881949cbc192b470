// Offering one binary op for another, from a table.
#pragma once

#include "mutate/site.h"

struct replacement {
    enum ir_opcode from;
    enum ir_opcode to;
    enum ir_opcode combiner; // in a `reduce` or `scan`: another associative op, or IR_NO_OP
};

void replacement_offer(struct site *site, const struct replacement *table, size_t count);
