// A launch saved as a case file.
#include "api/failure.h"
#include "api/gpu.h"
#include "api/outline.h"
#include "base/file.h"
#include "bytecode/writer.h"
#include "case/generate/npy.h"
#include "case/run/bench.h"
#include "case/yaml/load.h"

#include <math.h>

struct snapshot {
    struct tileref_kernel *kernel;
    const struct tileref_launch *launch;
    const char *folder;
    const char *name;
    struct capture capture;
    struct buffer text;
    bool has_nan; // or an infinity
};

static const char *path_of(struct snapshot *snapshot, const char *ending) {
    return arena_format(&snapshot->capture.arena, "%s/%s.%s", snapshot->folder, snapshot->name,
                        ending);
}

static const struct subject_buffer *buffer_of(struct snapshot *snapshot,
                                              const struct capture_array *array) {
    size_t index = (size_t)(array->argument - snapshot->launch->arguments);
    return subject_find_buffer(&snapshot->kernel->file->subject,
                               outline_name(&snapshot->capture.arena, snapshot->launch, index));
}

// Appends `BUFFER: {npy: FILE}`.
static bool write_array(struct snapshot *snapshot, const struct capture_array *array,
                        const void *elements, const char *stage, struct error *error) {
    const char *name = buffer_of(snapshot, array)->name;
    const char *path =
        path_of(snapshot, arena_format(&snapshot->capture.arena, "%s.%s.npy", name, stage));
    struct npy_array npy = {array->type.format, array->type.is_unsigned, .count = array->count,
                            .rank = array->argument->rank, .elements = elements};
    memcpy(npy.shape, array->argument->shape, sizeof npy.shape);
    buffer_format(&snapshot->text, "      %s: {npy: %s}\n", name, file_name(path));
    return npy_write(path, &npy, error);
}

static void *room_for(struct snapshot *snapshot, const struct capture_array *array) {
    return arena_alloc(&snapshot->capture.arena, (size_t)array->count,
                       format_size(array->type.format));
}

// What an array holds that the kernel never reads may be anything, so it is not kept.
static bool write_data(struct snapshot *snapshot, const struct capture_array *array,
                       const uint8_t *storage, struct error *error) {
    const struct subject_buffer *buffer = buffer_of(snapshot, array);
    if (buffer->role == ROLE_OUT) {
        buffer_format(&snapshot->text, "      %s: {constant: 0}\n", buffer->name);
        return true;
    }
    enum format format = array->type.format;
    void *elements = room_for(snapshot, array);
    for (int64_t i = 0; i < array->count; i++) {
        uint64_t bits = format_load(format, storage + capture_locate(array, i), 0);
        format_store(format, elements, (size_t)i, bits);
        snapshot->has_nan |= !isfinite(number_real(element_value(array->type, bits)));
    }
    return write_array(snapshot, array, elements, "before", error);
}

static bool write_input(struct snapshot *snapshot, struct error *error) {
    struct capture *capture = &snapshot->capture;
    struct gpu gpu = {0};
    struct image downloaded = {0};
    bool ok = !snapshot->launch->device ||
              (gpu_open(&gpu, snapshot->launch->device, snapshot->kernel, capture, error) &&
               gpu_download(&gpu, &downloaded, error));
    struct image memory = snapshot->launch->device ? downloaded : capture_borrow(capture);
    buffer_text(&snapshot->text, "inputs:\n  - name: recorded\n    data:\n");
    for (size_t i = 0; ok && i < capture->arrays.count; i++) {
        const struct capture_array *array = &capture->arrays.items[i];
        ok = write_data(snapshot, array, memory.storages[array->storage].bytes, error);
    }
    image_free(&downloaded);
    gpu_close(&gpu);
    return ok;
}

static bool write_answers(struct snapshot *snapshot, const struct bench_input *input,
                          struct error *error) {
    if (input->outcome.finding >= FINDING_FAULT) {
        return error_set(error, ERROR_INPUT, "the original does not finish: %s",
                         input->outcome.evidence.text);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < snapshot->capture.arrays.count; i++) {
        const struct capture_array *array = &snapshot->capture.arrays.items[i];
        if (subject_is_output(buffer_of(snapshot, array))) {
            void *elements = room_for(snapshot, array);
            sample_read_buffer(&input->after, &input->trial->sample, i, elements);
            ok = write_array(snapshot, array, elements, "after", error);
        }
    }
    return ok;
}

// The answers come from the case itself, run with an expectation that only lets it load.
static bool write_expectation(struct snapshot *snapshot, struct error *error) {
    struct buffer draft = {0};
    buffer_text(&snapshot->text, "    expect:\n");
    buffer_format(&draft, "%s      stdout: \"\"\n%s", snapshot->text.data,
                  snapshot->has_nan ? "pins: [nan]\n" : "");
    struct case_file *file =
        case_load_text(path_of(snapshot, "yaml"), draft.data, draft.size, error);
    buffer_free(&draft);
    struct bench bench = {0};
    bool ok = file && bench_open(&bench, file, error) &&
              bench_add_input(&bench, &file->inputs.items[0], file->tolerance, error);
    if (ok) {
        bench_run_original(&bench, 0);
        ok = write_answers(snapshot, &bench.inputs.items[0], error);
    }
    bench_close(&bench);
    if (file) {
        case_destroy(file);
    }
    buffer_text(&snapshot->text, snapshot->has_nan ? "pins: [nan]\n" : "");
    return ok;
}

static bool check_fit(const struct snapshot *snapshot, struct error *error) {
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
    if (!snapshot->name[0] || snapshot->name[strspn(snapshot->name, plain)]) {
        return error_set(error, ERROR_INPUT, "a case's name takes letters, digits, '_' and '-'");
    }
    if (snapshot->capture.relocations.count) {
        return error_set(error, ERROR_INPUT, "a launch that takes a list cannot be saved");
    }
    int64_t room = CASE_MAX_ELEMENTS;
    for (size_t i = 0; i < snapshot->capture.arrays.count && room >= 0; i++) {
        room -= snapshot->capture.arrays.items[i].count;
    }
    return room >= 0 ||
           error_set(error, ERROR_INPUT, "its arrays are past the limit of %d elements",
                     CASE_MAX_ELEMENTS);
}

static bool write_case(struct snapshot *snapshot, struct error *error) {
    const struct case_file *file = snapshot->kernel->file;
    struct buffer *text = &snapshot->text;
    buffer_format(text,
                  "# A recorded launch. It expects what the kernel gave, right or wrong: add a\n"
                  "# `reference`, and set the tolerance and the domain.\n"
                  "version: 1\nkernel: %s.tileirbc\nopt-level: %d\n"
                  "tolerance: {rtol: 1e-5, atol: 1e-8}\n",
                  snapshot->name, file->subject.opt_level);
    outline_write(file, snapshot->launch, true, text);
    struct buffer bytes = {0};
    bool ok = bytecode_write(file->subject.modules.items[0],
                             &(struct bytecode_style){.debug_info = true}, &bytes, error) &&
              file_write(path_of(snapshot, "tileirbc"), bytes.data, bytes.size, error) &&
              write_input(snapshot, error) && write_expectation(snapshot, error) &&
              file_write(path_of(snapshot, "yaml"), text->data, text->size, error);
    buffer_free(&bytes);
    return ok;
}

bool tileref_kernel_save(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                         const char *folder, const char *name, struct tileref_error *error) {
    struct error cause = {0};
    struct snapshot snapshot = {kernel, launch, folder, name, .has_nan = false};
    bool ok = kernel_capture(kernel, launch, &snapshot.capture, &cause) &&
              check_fit(&snapshot, &cause) && write_case(&snapshot, &cause);
    buffer_free(&snapshot.text);
    capture_free(&snapshot.capture);
    return failure_export(ok, &cause, error);
}
