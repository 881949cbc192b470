// What mutants do on one launch that the original does not. The original's runs serve them all.
#pragma once

#include "launch/device.h"

// It must stay where it was opened.
struct examination {
    struct tileref_kernel *kernel;
    struct capture capture;

    // The original's part, each piece made when it is first needed:
    struct bench bench; // its only input is the launch
    struct capture tight;
    struct diagnosis original; // its harm and its work on the interpreter
    struct device_launch device;
    struct whole_run { // of every block, where the bench has only a sample or the GPU decides
        bool is_made;
        struct outcome outcome; // on the host
        struct image after;
        struct harm_list harm;
    } whole;
};

// The caller closes it either way.
bool examination_open(struct examination *examination, struct tileref_kernel *kernel,
                      const struct tileref_launch *launch, struct error *error);
void examination_close(struct examination *examination);

// Adds the mutant's diagnosis to the log, which says how it is to run, and changes no array. With
// no mutant at the site, it looks only for harm that the original does. After a log's first few
// launches it does nothing.
bool examination_add(struct examination *examination, const char *site, struct launch_log *log,
                     struct error *error);
