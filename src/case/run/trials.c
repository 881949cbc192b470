#include "case/run/trials.h"

static void release(void *trial) {
    trial_destroy(trial);
}

bool trials_add(struct bench *bench, const struct case_file *file, const struct case_input *input,
                struct tolerance tolerance, struct error *error) {
    enum reference_ending ending;
    return trials_attempt(bench, file, input, tolerance, &ending, error);
}

bool trials_attempt(struct bench *bench, const struct case_file *file,
                    const struct case_input *input, struct tolerance tolerance,
                    enum reference_ending *ending, struct error *error) {
    struct trial *trial = trial_attempt(file, input, tolerance, ending, error);
    if (trial) {
        LIST_PUSH(bench->inputs, (struct bench_input){trial->oracle, .release = release});
    }
    return trial;
}
