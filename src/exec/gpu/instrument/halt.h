// Ends a block as soon as it has reported trouble, as a real assertion would.
#pragma once

#include "ir/module.h"

// The entry's last parameter must be the address of a `struct status_word`. Wherever an op writes
// that, the block then does nothing more. Fails for a loop that can carry no more values.
bool halt_add(MlirOperation entry);
