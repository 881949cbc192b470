// Mutants with the same canonical form need only be judged once.
#pragma once

#include "case/run/docket.h"

// Of each such group the most specific mutator keeps the mutant, and the rest are set aside. A
// waived mutant always runs.
void duplicates_set_aside(struct docket *docket);
