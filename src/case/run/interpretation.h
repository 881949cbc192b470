// Judging one built mutant on the interpreter.
#pragma once

#include "case/run/verdict.h"

// Runs a started verdict's inputs until one detects the mutant, or all with `full_matrix`. A
// survivor is then examined.
void interpretation_judge(const struct bench *bench, const struct mutant *mutant, bool full_matrix,
                          struct verdict *verdict);

// For a mutant that every input accepted, here or on a GPU: traps it if it does harm that no
// reference sees, and otherwise finds out why it survived.
void interpretation_examine(const struct bench *bench, const struct mutant *mutant,
                            bool full_matrix, struct verdict *verdict);
