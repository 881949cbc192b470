// The final status of each mutant: from the backends' verdicts, the proofs and the waivers.
#pragma once

#include "case/run/docket.h"

// Writes this shard's mutants, and the stale waivers, into the docket's result.
void ruling_record(struct docket *docket);
