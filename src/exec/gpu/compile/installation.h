// The two other programs that tileiras needs: ptxas and libnvvm. It never says which is at fault.
#pragma once

#include "exec/gpu/compile/tileiras.h"

// Fails with an ERROR_MACHINE if one of them is of another release than tileiras. With
// `must_be_there`, it also fails if one is not where tileiras looks. This reads all of libnvvm.
bool installation_check(const struct tileiras *tool, bool must_be_there, struct error *error);
