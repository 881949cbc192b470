// Random numbers for generators. Nothing here rests on a function that C libraries may round
// differently, so a seed gives the same numbers on every machine.
#pragma once

#include "base/random.h"
#include "subject/element.h"

// Both ends are included, and they are less than 2^64 apart.
element_integer draw_integer(struct random *random, element_integer low, element_integer high);
double draw_uniform(struct random *random, double low, double high);
// With mean 0 and standard deviation 1.
double draw_normal(struct random *random);
// As likely in one binade as in another. 0 <= low <= high.
double draw_magnitude(struct random *random, double low, double high);
