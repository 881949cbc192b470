// The original alone on one input, with the memory that it leaves.
#pragma once

#include "case/run/trials.h"
#include "engine/options.h"

struct original {
    const struct sample *sample;
    struct outcome outcome;
    const struct image *after; // zeroed if the launch did not finish

    struct bench bench;
    struct image from_device;
};

// On the device if the options have one. The caller frees the original either way.
bool original_run(struct original *original, const struct case_file *file,
                  const struct case_input *input, const struct run_options *options,
                  struct error *error);
void original_free(struct original *original);
