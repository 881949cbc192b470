// Notes on 32-bit products that feed an address, and that a legal array is large enough to wrap.
#pragma once

#include "result/result.h"
#include "subject/subject.h"

// Adds one for each place that has none yet, in `arena`. A case's domain says what is legal. For a
// test's launch the types of its arguments do, and the inequalities of its contract.
void wrap_add_notes(struct arena *arena, const struct subject *subject, bool is_case,
                    remark_list *notes);
