// `exec`: the original's outputs, as .npy files, and what it printed.
#include "base/file.h"
#include "case/generate/npy.h"
#include "case/run/trials.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "engine/device.h"

// A name from a case file must not lead out of the folder.
static const char *as_file_name(struct arena *arena, const char *name) {
    char *safe = arena_string(arena, *name ? name : "_");
    for (char *slash = strchr(safe, '/'); slash; slash = strchr(slash, '/')) {
        *slash = '_';
    }
    return strspn(safe, ".") == strlen(safe) ? arena_format(arena, "_%s", safe) : safe;
}

static bool write_outputs(const struct sample *sample, const struct image *after,
                          const char *folder, struct error *error) {
    struct arena arena = {0};
    folder = file_join(&arena, folder, as_file_name(&arena, sample->input->name));
    bool ok = true;
    for (size_t i = 0; ok && i < sample->subject->buffers.count; i++) {
        const struct subject_buffer *buffer = sample->buffers[i].declared;
        if (!subject_is_output(buffer)) {
            continue;
        }
        int64_t count = sample->buffers[i].count;
        void *elements = arena_alloc(&arena, (size_t)count, format_size(buffer->format));
        sample_read_buffer(after, sample, i, elements);
        struct npy_array array = {buffer->format, buffer->is_unsigned, .rank = buffer->rank,
                                  .count = count, .elements = elements};
        memcpy(array.shape, sample->buffers[i].shape, sizeof array.shape);
        const char *path =
            arena_format(&arena, "%s/%s.npy", folder, as_file_name(&arena, buffer->name));
        ok = npy_write(path, &array, error);
    }
    if (ok && after->printed && *after->printed) {
        ok = file_write(file_join(&arena, folder, "stdout.txt"), after->printed,
                        strlen(after->printed), error);
    }
    arena_free(&arena);
    return ok;
}

// Replaces the interpreter's outcome and memory with the GPU's. An original that does not end on
// the interpreter never reaches a GPU.
static bool rerun_on_device(struct bench *bench, const struct run_options *options,
                            struct error *error) {
    struct bench_input *input = &bench->inputs.items[0];
    if (!options->device || input->outcome.finding == FINDING_TIMEOUT) {
        return true;
    }
    image_free(&input->after);
    struct cuda_job job = {.outcomes = &input->outcome, .after = &input->after};
    if (!device_run_original(bench, options, &job, error)) {
        return false;
    }
    return job.status == CUDA_DONE ||
           (job.status == CUDA_PENDING ? error_set(error, ERROR_INTERRUPTED, "interrupted")
                                       : error_set(error, ERROR_MACHINE, "%s", job.message));
}

// The outputs are written whatever the reference says of them, since that is when they are wanted.
static enum exit_code conclude(const struct bench *bench, const char *folder, struct error *error) {
    const struct bench_input *run = &bench->inputs.items[0];
    const struct sample *sample = &trials_at(bench, 0)->sample;
    if (finding_detects(run->outcome.finding)) {
        terminal_note("input '%s': %s: %s%s", sample->input->name,
                      finding_name(run->outcome.finding), run->outcome.evidence.text,
                      cpu_advice(&run->outcome));
    }
    if (finding_ends_launch(run->outcome.finding)) {
        return EXIT_REJECTED;
    }
    return !run->after.storages || write_outputs(sample, &run->after, folder, error) ? EXIT_DONE
                                                                                     : EXIT_ERROR;
}

static enum exit_code execute(const struct invocation *invocation, const struct case_input *input,
                              struct error *error) {
    const struct case_file *file = invocation->files[0];
    struct bench bench;
    bool ok = bench_open(&bench, &file->subject, error) &&
              trials_add(&bench, file, input, file->tolerance, error);
    if (ok) {
        bench.work = invocation->options.work;
        bench.stop = file->stop;
        bench_run_original(&bench, 0);
        ok = stop_check(bench.stop, error) && rerun_on_device(&bench, &invocation->options, error);
    }
    enum exit_code code = ok ? conclude(&bench, invocation->arguments->out, error) : EXIT_ERROR;
    bench_close(&bench);
    return code;
}

enum exit_code command_exec(struct invocation *invocation, struct error *error) {
    if (invocation->file_count != 1 || invocation->arguments->backend == BACKEND_BOTH) {
        error_set(error, ERROR_INPUT, "exec runs one case on one backend");
        return EXIT_ERROR;
    }
    if (!invocation_choose_backend(invocation, error)) {
        return EXIT_ERROR;
    }
    const struct case_file *file = invocation->files[0];
    enum exit_code worst = EXIT_DONE;
    for (size_t i = 0; worst != EXIT_ERROR && i < file->inputs.count; i++) {
        if (run_options_why_stop(&invocation->options)) {
            return EXIT_INTERRUPTED;
        }
        if (selection_has_input(&invocation->options.selection, file->inputs.items[i].name)) {
            enum exit_code code = execute(invocation, &file->inputs.items[i], error);
            worst = code == EXIT_DONE ? worst : code;
        }
    }
    return worst;
}
