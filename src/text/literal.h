// A number, as MLIR's text spells it.
#pragma once

#include "numeric/format.h"
#include "text/scanner.h"

// An integer, a decimal, or a float's bits in hexadecimal.
bool text_parse_bits(struct scanner *scanner, enum format format, uint64_t *bits);
