// Private to src/verify: one case of the receipt against its files.
#pragma once

#include "verify/claims.h"

// Makes the inputs and the mutants again, and compares their hashes. It also seeks each proof
// again, and looks up each waiver.
void rebuild_case(struct case_claims *claims, bool replay);
