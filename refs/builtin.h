// The references that a case file may name. They share no arithmetic with the interpreter.
#pragma once

#include <tileref/reference.h>

struct builtin_reference {
    const char *name;
    tileref_reference *function;
};

// For index from 0: each reference once, then NULL.
const struct builtin_reference *builtin_reference_at(size_t index);
