// The relations among a function's sizes, scalars, constants and grid that its launches suggest.
#pragma once

#include "launch/contract/contracts.h"

// Fills an empty contract with requirements that held in every one of the calls, the plainest
// first.
void relations_find(struct contract *found, const struct tileref_proposal_options *options);
