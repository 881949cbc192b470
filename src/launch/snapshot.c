#include "launch/snapshot.h"

#include "base/file.h"
#include "bytecode/writer.h"
#include "case/generate/npy.h"
#include "exec/memory/poison.h"
#include "launch/arrays.h"
#include "launch/contract/contracts.h"
#include "launch/run.h"
#include "launch/signature.h"

#include <math.h>
#include <stdlib.h>

struct snapshot {
    struct tileref_kernel *kernel;
    const char *folder;
    const char *name;
    struct subject subject; // with this launch's values; its arena holds the rest too
    struct capture apart;   // a copy of the launch in which each array has memory of its own
    struct buffer text;
    bool has_nan; // or an infinity
    bool has_open_lanes;
};

// YAML takes this word for no value.
static const char *spell(const char *name) {
    return strcmp(name, "null") == 0 ? "'null'" : name;
}

static const char *path_of(struct snapshot *snapshot, const char *ending) {
    return arena_format(&snapshot->subject.arena, "%s/%s.%s", snapshot->folder, snapshot->name,
                        ending);
}

// Its expressions are all names or numbers.
static void write_list(struct buffer *text, const char *key, const struct expression *const *items,
                       int count) {
    buffer_format(text, "%s[", key);
    for (int i = 0; i < count; i++) {
        buffer_format(text, "%s%s", i ? ", " : "",
                      items[i]->name ? items[i]->name : number_text(items[i]->number).text);
    }
    buffer_text(text, "]");
}

static void write_args(const struct subject *subject, struct buffer *text) {
    const struct subject_launch *launch = &subject->launches.items[0];
    buffer_text(text, "args:\n");
    LIST_EACH (operand, launch->operands) {
        const struct subject_scalar *scalar = subject_find_scalar(subject, operand->name);
        if (operand->is_pointer) {
            const struct subject_buffer *buffer = &subject->buffers.items[operand->buffer];
            buffer_format(text, "  - {name: %s, type: %s", spell(buffer->name),
                          element_type_name(subject_element_type(buffer)));
            write_list(text, ", shape: ", buffer->shape, buffer->rank);
            write_list(text, ", strides: ", buffer->strides, buffer->rank);
            buffer_format(text, ", role: %s%s}\n", subject_has_data(buffer) ? "in" : "",
                          subject_is_output(buffer) ? "out" : "");
        } else if (scalar) {
            buffer_format(
                text, "  - {name: %s, type: %s}\n", spell(scalar->name),
                element_type_name((struct element_type){scalar->format, scalar->is_unsigned}));
        }
    }
    write_list(text, "grid: ", launch->grid, 3);
}

static void write_subject(struct snapshot *snapshot) {
    const struct subject *subject = &snapshot->subject;
    struct buffer *text = &snapshot->text;
    buffer_format(text,
                  "# A recorded launch. It expects what the kernel gave, right or wrong: add a\n"
                  "# `reference`, and set the tolerance and the domain.\n"
                  "version: 1\nkernel: %s.tileirbc\nopt-level: %d\n"
                  "tolerance: {rtol: 1e-5, atol: 1e-8}\nabi: %s\nparams:\n",
                  snapshot->name, snapshot->kernel->subject.opt_level,
                  subject->launches.items[0].is_triton ? "flat" : "cutile");
    LIST_EACH (param, subject->params) {
        const struct subject_scalar *scalar = subject_find_scalar(subject, param->name);
        bool is_rounded = scalar && format_is_float(scalar->format) && isfinite(param->value.real);
        buffer_format(text, "  %s: %s\n", param->name,
                      is_rounded ? number_real_text(scalar->format, param->value.real).text
                                 : number_text(param->value).text);
    }
    write_args(subject, text);
    buffer_text(text, "\ndomain:\n");
    LIST_EACH (range, subject->domain.ranges) {
        buffer_format(text, "  %s", range->name);
        write_list(text, ": ", (const struct expression *[]){range->low, range->high}, 2);
        buffer_text(text, "\n");
    }
}

// An expression has a limit on its length, so each part of a conjunction gets a line.
static void write_condition(struct buffer *text, const struct expression *condition) {
    if (condition->kind == EXPRESSION_AND) {
        write_condition(text, condition->left);
        write_condition(text, condition->right);
        return;
    }
    buffer_text(text, "    - '");
    expression_write(text, condition);
    buffer_text(text, "'\n");
}

static bool write_contract(struct snapshot *snapshot, struct error *error) {
    struct subject *subject = &snapshot->subject;
    contracts_require(&subject->arena, snapshot->kernel, subject);
    if (!subject->domain.requirements.count) {
        return true;
    }
    buffer_text(&snapshot->text, "  require: # the kernel's contract\n");
    LIST_EACH (requirement, subject->domain.requirements) {
        write_condition(&snapshot->text, requirement->condition);
    }
    return !(bindings_find(&subject->params, "require") ||
             subject_find_buffer(subject, "require")) ||
           error_set(error, ERROR_INPUT, "a case cannot have a contract and an argument 'require'");
}

// Appends `BUFFER: {npy: FILE}`.
static bool write_array(struct snapshot *snapshot, size_t index, const struct image *memory,
                        const char *stage, struct error *error) {
    struct arena *arena = &snapshot->subject.arena;
    const struct capture_array *array = &snapshot->apart.arrays.items[index];
    const char *name = snapshot->subject.buffers.items[index].name;
    const char *path = path_of(snapshot, arena_format(arena, "%s.%s.npy", name, stage));
    enum format format = array->type.format;
    void *elements = arena_alloc(arena, (size_t)array->count, format_size(format));
    for (int64_t i = 0; i < array->count; i++) {
        uint64_t bits = format_load(
            format, memory->storages[array->storage].bytes + capture_locate(array, i), 0);
        format_store(format, elements, (size_t)i, format == FORMAT_I1 ? bits != 0 : bits);
    }
    struct npy_array npy = {format, array->type.is_unsigned, .count = array->count,
                            .rank = array->argument->rank, .elements = elements};
    memcpy(npy.shape, array->argument->shape, sizeof npy.shape);
    buffer_format(&snapshot->text, "      %s: {npy: %s}\n", name, file_name(path));
    return npy_write(path, &npy, error);
}

static bool write_input(struct snapshot *snapshot, const struct image *after, struct error *error) {
    const struct subject_buffer *buffers = snapshot->subject.buffers.items;
    bool ok = true;
    buffer_text(&snapshot->text, "inputs:\n  - name: recorded\n    data:\n");
    for (size_t i = 0; ok && i < snapshot->apart.arrays.count; i++) {
        ok = !subject_has_data(&buffers[i]) ||
             write_array(snapshot, i, &snapshot->apart.workload.initial, "before", error);
    }
    buffer_text(&snapshot->text, "    expect:\n");
    for (size_t i = 0; ok && i < snapshot->apart.arrays.count; i++) {
        ok = !subject_is_output(&buffers[i]) || write_array(snapshot, i, after, "after", error);
    }
    buffer_text(&snapshot->text, snapshot->has_nan ? "pins: [nan]\n" : "");
    return ok;
}

// As a case lays it out, with poison in the gaps. What an array holds that the kernel never reads
// may be anything, so each element starts as `filler`.
static uint8_t *copy_apart(struct snapshot *snapshot, const struct capture *capture, size_t index,
                           uint64_t filler) {
    const struct capture_array *array = &capture->arrays.items[index];
    const uint8_t *storage = capture->workload.initial.storages[array->storage].bytes;
    enum format format = array->type.format;
    uint8_t *bytes = arena_alloc(&snapshot->subject.arena, array->span + 1, 1);
    poison_fill(format, index, 0, bytes, array->span);
    for (int64_t i = 0; i < array->count; i++) {
        size_t at = capture_locate(array, i);
        uint64_t bits = snapshot->subject.buffers.items[index].role == ROLE_OUT
                            ? filler
                            : format_load(format, storage + at, 0);
        format_store(format, bytes + at - array->offset, 0, bits);
        snapshot->has_nan |= !isfinite(number_real(element_value(array->type, bits)));
    }
    return bytes;
}

static bool run_apart(struct snapshot *snapshot, const struct capture *capture, uint64_t filler,
                      struct image *after, struct error *error) {
    struct tileref_kernel *kernel = snapshot->kernel;
    struct launch_result run = {0};
    uint8_t **addresses = ARENA_NEW(&snapshot->subject.arena, uint8_t *, capture->arrays.count);
    for (size_t i = 0; i < capture->arrays.count; i++) {
        addresses[i] = copy_apart(snapshot, capture, i, filler);
    }
    capture_free(&snapshot->apart);
    if (!capture_move(&snapshot->apart, capture, &snapshot->subject.arena, addresses, error) ||
        !launch_interpret(kernel, &kernel->original, &snapshot->apart, after, &run, error)) {
        return false;
    }
    snapshot->has_open_lanes = run.outcome.has_open_lanes;
    return run.outcome.finding == FINDING_ACCEPTED ||
           error_set(error, ERROR_INPUT, "the original does not finish: %s",
                     run.outcome.evidence.text);
}

// A case rejects a store outside the outputs, and has poison in undetermined lanes.
static bool check_acceptance(struct snapshot *snapshot, const struct image *after,
                             struct error *error) {
    const struct capture *apart = &snapshot->apart;
    struct harm_list harm = {0};
    arrays_find_stores(apart, after, &harm);
    if (harm.count) {
        return error_set(error, ERROR_INPUT, "a case would reject the original, for %s",
                         harm.items[0].evidence.text);
    }
    if (!snapshot->has_open_lanes) {
        return true;
    }
    struct image poisoned = {0};
    struct open_lanes lanes = {.filling = FILLING_POISON, .fills_new = true};
    struct cpu_request request = launch_request(snapshot->kernel);
    request.open_lanes = &lanes;
    request.after = &poisoned;
    struct outcome outcome =
        interpreted_run(&snapshot->kernel->original.interpreted, &apart->oracle, request);
    bool is_same = outcome.finding == FINDING_ACCEPTED && !outcome.stray_write.text[0];
    LIST_EACH (array, apart->arrays) {
        is_same = is_same && !arrays_differ(array, after, &poisoned);
    }
    image_free(&poisoned);
    free(lanes.accesses.items);
    if (!kernel_check_running(snapshot->kernel, error)) {
        return false;
    }
    return is_same || error_set(error, ERROR_INPUT,
                                "its outputs depend on undetermined lanes, which hold poison in a "
                                "case, so that would reject the original");
}

// A case's `out` starts as poison, so the launch must write all of it. One that ends differently
// with another filler becomes an `inout`.
static void keep_partial_outputs(struct snapshot *snapshot, const struct image after[2]) {
    for (size_t i = 0; i < snapshot->apart.arrays.count; i++) {
        const struct capture_array *array = &snapshot->apart.arrays.items[i];
        struct subject_buffer *buffer = &snapshot->subject.buffers.items[i];
        if (buffer->role == ROLE_OUT &&
            memcmp(after[0].storages[array->storage].bytes, after[1].storages[array->storage].bytes,
                   array->span) != 0) {
            buffer->role = ROLE_INOUT;
        }
    }
}

static bool check_fit(const char *name, const struct capture *capture, struct error *error) {
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
    if (!name[0] || name[strspn(name, plain)]) {
        return error_set(error, ERROR_INPUT, "a case's name takes letters, digits, '_' and '-'");
    }
    if (capture->workload.relocations.count) {
        return error_set(error, ERROR_INPUT, "a launch that takes a list cannot be saved");
    }
    int64_t room = CASE_MAX_ELEMENTS;
    for (size_t i = 0; i < capture->arrays.count && room >= 0; i++) {
        const struct capture_array *array = &capture->arrays.items[i];
        int64_t slots = (int64_t)(array->span / format_size(array->type.format));
        room -= array->count > slots ? array->count : slots;
    }
    return room >= 0 ||
           error_set(error, ERROR_INPUT, "its arrays are past the limit of %d elements",
                     CASE_MAX_ELEMENTS);
}

bool snapshot_write(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                    const char *folder, const char *name, struct error *error) {
    struct snapshot snapshot = {kernel, folder, name, .has_nan = false};
    struct capture capture;
    struct buffer bytecode = {0};
    struct image after[2] = {{0}};
    subject_open(&snapshot.subject, kernel->subject.path);
    bool ok = capture_create(&capture, &kernel->subject, launch, error) &&
              check_fit(name, &capture, error) &&
              (!launch->device ||
               resident_download(&launch->device->gpu, &capture.workload.initial, error)) &&
              bytecode_write(kernel->subject.modules.items[0],
                             &(struct bytecode_style){.debug_info = true}, &bytecode, error) &&
              signature_build(&snapshot.subject, &bytecode, launch, error) &&
              run_apart(&snapshot, &capture, 1, &after[1], error) &&
              run_apart(&snapshot, &capture, 0, &after[0], error) &&
              check_acceptance(&snapshot, &after[0], error);
    if (ok) {
        keep_partial_outputs(&snapshot, after);
        write_subject(&snapshot);
        ok = write_contract(&snapshot, error) &&
             file_write(path_of(&snapshot, "tileirbc"), bytecode.data, bytecode.size, error) &&
             write_input(&snapshot, &after[0], error) &&
             file_write(path_of(&snapshot, "yaml"), snapshot.text.data, snapshot.text.size, error);
    }
    if (ok && !kernel->case_name) {
        kernel->case_name = arena_string(&kernel->subject.arena, name);
        kernel->case_path = arena_string(&kernel->subject.arena, path_of(&snapshot, "yaml"));
    }
    image_free(&after[0]);
    image_free(&after[1]);
    buffer_free(&bytecode);
    buffer_free(&snapshot.text);
    capture_free(&capture);
    capture_free(&snapshot.apart);
    subject_close(&snapshot.subject);
    return ok;
}
