// Private to src/verify: the report against the receipt, with no other file.
#pragma once

#include "verify/claims.h"

// Each mutant's verdict must be the same in both, and each kill must have its evidence.
void recount_case(struct case_claims *claims);

// The counts, the score and the certificates, once every case has been checked. Differences of the
// whole run go to `whole`, which holds the two documents. Returns whether the run is certified.
bool recount_run(struct case_claims *whole, struct case_claims *cases, size_t count);
