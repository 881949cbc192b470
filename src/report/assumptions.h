// The terminal's note on what the proofs of a run lean on.
#pragma once

#include "report/diagnostic.h"

// Writes nothing if no proof leans on anything. `how_to_pin` goes before the name of a pin.
void assumptions_note(struct page *page, const struct run_result *run, const char *how_to_pin);
