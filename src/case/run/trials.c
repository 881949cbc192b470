#include "case/run/trials.h"

static void release(void *trial) {
    trial_destroy(trial);
}

bool trials_add(struct bench *bench, const struct case_file *file, const struct case_input *input,
                struct tolerance tolerance, struct error *error) {
    struct trial *trial = trial_create(file, input, tolerance, error);
    if (trial) {
        LIST_PUSH(bench->inputs, (struct bench_input){trial->oracle, .release = release});
    }
    return trial;
}
