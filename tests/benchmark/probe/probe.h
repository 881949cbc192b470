// What the benchmark measures that the command line does not offer. Each command takes the words
// after its name, and prints its figures on standard output.
#pragma once

#include "base/error.h"

// CASE INPUT: for each line of standard input, `interpreter` or `reference`, prints the processor
// seconds that this takes on the input. INPUT is written as in a case file.
bool probe_contest(int count, char **words, struct error *error);

// ARCH JOBS CASE...: compiles each kernel once as it is, and prints the seconds in tileiras.
bool probe_originals(int count, char **words, struct error *error);

// ARCH CACHE CASE: keeps the original with fuel, which the plain method is not charged for.
bool probe_prepare(int count, char **words, struct error *error);

// CACHE CASE MUTANT: the plain method. Compiles one mutant, runs it on the GPU, and prints the
// first finding that detects it, or `accepted`.
bool probe_plain(int count, char **words, struct error *error);
