#include "api/kernel.h"

#include "api/failure.h"
#include "api/outline.h"
#include "base/heap.h"
#include "case/yaml/load.h"
#include "mutate/parameter.h"

#include <stdlib.h>
#include <tileref/version.h>

const char *tileref_version(void) {
    return TILEREF_VERSION;
}

bool tileref_mutator_check(const char *glob, struct tileref_error *error) {
    struct selection selection = {.mutators = {&glob, 1, 1}};
    struct error cause = {0};
    return failure_export(selection_check(&selection, NULL, 0, &cause), &cause, error);
}

static bool open_kernel(struct tileref_kernel *kernel, const struct tileref_kernel_options *options,
                        const struct tileref_launch *launch, struct error *error) {
    for (size_t i = 0; i < options->mutator_count; i++) {
        const char *glob = arena_string(&kernel->arena, options->mutators[i]);
        LIST_ADD(&kernel->arena, kernel->selection.mutators, glob);
    }
    struct capture capture = {0};
    bool ok = selection_check(&kernel->selection, NULL, 0, error) &&
              capture_create(&capture, launch, error);
    capture_free(&capture);
    kernel->file = ok ? outline_load(options, launch, error) : NULL;
    return kernel->file;
}

struct tileref_kernel *tileref_kernel_open(const struct tileref_kernel_options *options,
                                           const struct tileref_launch *launch,
                                           struct tileref_error *error) {
    struct tileref_kernel *kernel = heap_alloc(1, sizeof *kernel);
    struct error cause = {0};
    if (failure_export(open_kernel(kernel, options, launch, &cause), &cause, error)) {
        return kernel;
    }
    tileref_kernel_close(kernel);
    return NULL;
}

static void release(struct executable *executable) {
    cpu_program_destroy(executable->program);
    buffer_free(&executable->cubin.bytes);
    if (executable->mutant) {
        mutant_release(executable->mutant);
    }
    *executable = (struct executable){0};
}

void tileref_kernel_close(struct tileref_kernel *kernel) {
    if (!kernel) {
        return;
    }
    release(&kernel->latest);
    release(&kernel->original);
    mutant_set_free(&kernel->mutants);
    if (kernel->file) {
        case_destroy(kernel->file);
    }
    buffer_free(&kernel->printed);
    arena_free(&kernel->arena);
    free(kernel);
}

// It leaves out types, shapes and constants, which differ between specialisations.
static struct hash site_hash(const struct mutant *mutant) {
    struct hash hash = {0};
    hash_add_string(&hash, mutant->mutator->name);
    hash_add_string(&hash, mutant->key);
    const struct ir_location *frame = mutant->mutator->at_op ? mutant->location : NULL;
    for (; frame; frame = frame->caller) {
        hash_add_string(&hash, frame->scope ? frame->file : "");
        hash_add_word(&hash, (uint64_t)frame->line << 32 | frame->column);
    }
    return hash;
}

// A size or a stride that suits one specialisation breaks what another assumes, so there is no one
// value to freeze it at. Such a mutant's key is the number of its parameter.
static bool freezes_layout(const struct case_file *file, const struct mutant *mutant) {
    if (strcmp(mutant->mutator->name, "scalar-frozen") != 0) {
        return false;
    }
    const struct subject_operand *operands = file->subject.launches.items[0].operands.items;
    size_t index = strtoul(mutant->key, NULL, 10);
    const struct subject_operand *before = index ? &operands[index - 1] : NULL;
    bool is_length =
        before && before->is_pointer && file->subject.buffers.items[before->buffer].is_flat;
    return is_length || parameter_is_implicit(&operands[index]);
}

void kernel_find_mutants(struct tileref_kernel *kernel) {
    if (kernel->has_mutants) {
        return;
    }
    kernel->has_mutants = true;
    selection_find_mutants(&kernel->selection, kernel->file, &kernel->mutants);
    size_t kept = 0;
    for (size_t i = 0; i < kernel->mutants.mutants.count; i++) {
        if (!freezes_layout(kernel->file, &kernel->mutants.mutants.items[i])) {
            kernel->mutants.mutants.items[kept++] = kernel->mutants.mutants.items[i];
        }
    }
    kernel->mutants.mutants.count = kept;
    kernel->keys = ARENA_NEW(&kernel->arena, const char *, kernel->mutants.mutants.count);
    // One expression may give several ops, and so several mutants that look alike.
    struct map taken = {0};
    for (size_t i = 0; i < kernel->mutants.mutants.count; i++) {
        struct hash hash = site_hash(&kernel->mutants.mutants.items[i]);
        while (map_find(&taken, hash.low, NULL)) {
            hash_add_word(&hash, 1);
        }
        map_put(&taken, hash.low, true);
        kernel->keys[i] = arena_string(&kernel->arena, hash_hex(hash).text);
    }
    map_free(&taken);
}

bool kernel_capture(const struct tileref_kernel *kernel, const struct tileref_launch *launch,
                    struct capture *capture, struct error *error) {
    if (!capture_create(capture, launch, error)) {
        return false;
    }
    const struct subject_launch *declared = &kernel->file->subject.launches.items[0];
    const struct plan_step *step = &capture->plan.steps.items[0];
    bool fits = step->argument_count == declared->operands.count;
    for (size_t i = 0; fits && i < step->argument_count; i++) {
        fits = step->arguments[i].is_pointer == declared->operands.items[i].is_pointer;
    }
    return fits || error_set(error, ERROR_INPUT, "the arguments do not fit the entry '%s'",
                             declared->entry);
}

struct executable *kernel_select(struct tileref_kernel *kernel, const char *site,
                                 struct error *error) {
    if (site) {
        kernel_find_mutants(kernel);
    }
    for (size_t i = 0; site && i < kernel->mutants.mutants.count; i++) {
        struct mutant *mutant = &kernel->mutants.mutants.items[i];
        if (strcmp(kernel->keys[i], site) != 0) {
            continue;
        }
        if (kernel->latest.mutant != mutant) {
            release(&kernel->latest);
            kernel->latest.mutant = mutant;
        }
        return mutant_build(mutant, &kernel->file->subject, error) ? &kernel->latest : NULL;
    }
    return &kernel->original;
}

const struct ir_module *kernel_module(const struct tileref_kernel *kernel,
                                      const struct executable *executable) {
    const struct mutant *mutant = executable->mutant;
    return mutant && mutant->variant.module ? mutant->variant.module
                                            : kernel->file->subject.modules.items[0];
}

struct plan_step kernel_step(const struct executable *executable, struct capture *capture) {
    if (!executable->mutant) {
        return capture->plan.steps.items[0];
    }
    const struct plan_edit *edit = &executable->mutant->variant.edit;
    return plan_apply(&capture->arena, &capture->plan, edit).steps.items[0];
}
