// The sources of generators: distributions, formulas, lists and files.
#pragma once

#include "case/generate/filling.h"

// Gives every element the value that the generator's source has for it.
bool source_fill(struct filling *filling);
