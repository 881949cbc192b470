// Finished cases, kept so that only those that changed run again.
#pragma once

#include "engine/options.h"

// Of the options that bear on verdicts.
struct hash verdict_cache_options_hash(const struct run_options *options);

// `result` must hold the hashes of the case's files, inputs and expected outputs. Those of the
// outputs stand for the reference, along with whatever it imports.
struct hash verdict_cache_key(const struct case_result *result, const struct run_options *options,
                              struct mutant_share share, struct hash tool);

// On a hit the stored result takes the place of `result`.
bool verdict_cache_recall(const struct run_options *options, struct hash key,
                          struct case_result *result);

// A case with work left undone is not kept, nor one whose original failed, which may be the doing
// of a failing GPU. Nor is any if the disk fails, which costs only time.
void verdict_cache_remember(const struct run_options *options, struct hash key,
                            const struct case_result *result);

void verdict_cache_trim(const struct run_options *options);
