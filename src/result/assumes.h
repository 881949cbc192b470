// The entries of a mutant's `assumes` that a pin lifts. Stored files hold these words.
#pragma once

#define ASSUMES_FINITE "finite data"
#define ASSUMES_NO_NAN "data with no NaN"
#define ASSUMES_ANY_ZERO "either sign of zero"
