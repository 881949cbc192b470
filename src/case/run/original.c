#include "case/run/original.h"

#include "engine/device.h"

bool original_run(struct original *original, const struct case_file *file,
                  const struct case_input *input, const struct run_options *options,
                  struct error *error) {
    *original = (struct original){0};
    struct bench *bench = &original->bench;
    if (!bench_open(bench, &file->subject, error) ||
        !trials_add(bench, file, input, file->tolerance, error)) {
        return false;
    }
    bench_run_original(bench, 0);
    const struct bench_input *interpreted = &bench->inputs.items[0];
    original->sample = &trials_at(bench, 0)->sample;
    if (!options->device || interpreted->outcome.finding == FINDING_TIMEOUT) {
        original->outcome = interpreted->outcome;
        original->after = &interpreted->after;
        return true;
    }
    original->after = &original->from_device;
    struct cuda_job job = {.outcomes = &original->outcome, .after = &original->from_device};
    if (!device_run_original(bench, options, &job, error)) {
        return false;
    }
    if (job.status == CUDA_PENDING) {
        return error_set(error, ERROR_INTERRUPTED, "interrupted");
    }
    return job.status == CUDA_DONE || error_set(error, ERROR_MACHINE, "%s", job.message);
}

void original_free(struct original *original) {
    image_free(&original->from_device);
    bench_close(&original->bench);
}
