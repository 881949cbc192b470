#include "launch/kernel.h"

#include "base/file.h"
#include "ir/walk.h"
#include "launch/arguments.h"
#include "launch/signature.h"
#include "mutators/catalogue.h"

#include <stdlib.h>

static bool read_pins(struct subject *subject, const char *text, struct error *error) {
    char *rest = arena_string(&subject->arena, text ? text : "");
    for (const char *word; (word = strtok_r(rest, ", ", &rest));) {
        int bit = 0;
        while (subject_pin_names[bit] && strcmp(subject_pin_names[bit], word) != 0) {
            bit++;
        }
        if (!subject_pin_names[bit]) {
            return error_set(error, ERROR_INPUT, "there is no pin '%s'", word);
        }
        subject->pins |= 1U << bit;
    }
    return true;
}

bool kernel_open(struct tileref_kernel *kernel, const struct tileref_kernel_options *options,
                 const struct tileref_launch *launch, struct error *error) {
    struct subject *subject = &kernel->subject;
    subject_open(subject, options->path);
    subject->opt_level = options->opt_level;
    bool ok = (options->opt_level >= 0 && options->opt_level <= 3) ||
              error_set(error, ERROR_INPUT, "the opt-level must be 0 to 3");
    for (size_t i = 0; ok && i < options->mutator_count; i++) {
        const char *glob = arena_string(&subject->arena, options->mutators[i]);
        LIST_ADD(&subject->arena, kernel->selection.mutators, glob);
        ok = catalogue_check_glob(glob, error);
    }
    struct buffer bytes = {0};
    ok = ok && read_pins(subject, options->pins, error) &&
         file_read(options->path, IR_MAX_FILE_BYTES, &bytes, error) &&
         signature_build(subject, &bytes, launch, error);
    buffer_free(&bytes);
    if (ok) {
        premises_open(&kernel->premises, subject);
        kernel->with_nan = *subject;
        kernel->with_nan.pins |= PIN_NAN;
    }
    return ok;
}

// A launch of no blocks reads nothing, and every mutant does the same with it.
bool kernel_record(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                   struct error *error) {
    struct capture capture;
    bool is_idle = !launch->grid[0] || !launch->grid[1] || !launch->grid[2];
    bool ok = capture_create(&capture, &kernel->subject, launch, error) &&
              (is_idle || (premises_admit(&kernel->premises, &capture, error) &&
                           arguments_note(&kernel->tested, &capture, error) &&
                           recording_add(&kernel->recording, &capture, error)));
    capture_free(&capture);
    return ok;
}

static void release(struct executable *executable) {
    interpreted_close(&executable->interpreted);
    buffer_free(&executable->cubin.bytes);
    if (executable->mutant) {
        mutant_release(executable->mutant);
    }
    *executable = (struct executable){0};
}

void kernel_close(struct tileref_kernel *kernel) {
    release(&kernel->latest);
    release(&kernel->original);
    bench_close(&kernel->bench);
    mutant_set_free(&kernel->mutants[0].set);
    mutant_set_free(&kernel->mutants[1].set);
    recording_free(&kernel->recording);
    tested_free(&kernel->tested);
    premises_close(&kernel->premises);
    subject_close(&kernel->subject);
    map_free(&kernel->fuel);
    free(kernel->printed);
}

struct mutant *kernel_find_mutant(struct tileref_kernel *kernel, const char *site) {
    bool is_marked = site[0] == KERNEL_NAN_MARK;
    struct kernel_mutants *own = &kernel->mutants[is_marked];
    if (!own->are_found) {
        own->are_found = true;
        // The study that the site is from may have been asked for a mutant of an opt-in mutator.
        struct selection selection = kernel->selection;
        selection.takes_opt_in = true;
        selection_find_mutants(&selection, is_marked ? &kernel->with_nan : &kernel->subject,
                               &own->set);
    }
    LIST_EACH (mutant, own->set.mutants) {
        if (strcmp(hash_hex(mutant->source_key).text + is_marked, site + is_marked) == 0) {
            return mutant;
        }
    }
    return NULL;
}

struct executable *kernel_select(struct tileref_kernel *kernel, const char *site,
                                 struct error *error) {
    struct mutant *mutant = site ? kernel_find_mutant(kernel, site) : NULL;
    if (!mutant) {
        return &kernel->original;
    }
    if (kernel->latest.mutant != mutant) {
        release(&kernel->latest);
    }
    bool is_built = mutant_build(mutant, error);
    kernel->latest.mutant = mutant;
    kernel->latest.variant = mutant->variant;
    return is_built ? &kernel->latest : NULL;
}

struct schema_place kernel_find_schema(struct tileref_kernel *kernel,
                                       const struct tileref_launch *launch,
                                       const struct launch_log *log) {
    struct error ignored; // whoever runs the mutant reports that
    struct executable *executable = launch->device && log->may_use_schema
                                        ? kernel_select(kernel, log->site.text, &ignored)
                                        : NULL;
    if (executable && executable->variant.module && !executable->place.selector) {
        executable->place = schema_index_find(launch->device->gpu.compiler, executable->mutant);
    }
    return executable ? executable->place : (struct schema_place){0};
}

bool kernel_check_running(const struct tileref_kernel *kernel, struct error *error) {
    return !stop_is_set(&kernel->is_stopped) ||
           error_set(error, ERROR_INTERRUPTED, "the kernel was stopped");
}

bool kernel_lower(struct tileref_kernel *kernel, struct executable *executable,
                  struct error *error) {
    if (!kernel->bench.subject && !bench_open(&kernel->bench, &kernel->subject, error)) {
        bench_close(&kernel->bench);
        return false;
    }
    kernel->bench.work = kernel->work;
    kernel->bench.stop = &kernel->is_stopped;
    kernel->bench.zero_unspecified =
        true; // as a GPU has them, so that a test passes as it does there
    if (!executable->interpreted.bench &&
        !interpreted_open(&executable->interpreted, &kernel->bench, executable->mutant, error)) {
        interpreted_close(&executable->interpreted);
    }
    return executable->interpreted.bench;
}

bool kernel_compile(struct tileref_kernel *kernel, struct executable *executable,
                    struct resident *gpu, struct error *error) {
    if (executable->gpu != gpu) {
        buffer_free(&executable->cubin.bytes);
        executable->cubin = (struct cubin){0};
        executable->gpu = resident_compile(gpu->compiler, &kernel->subject, &executable->variant,
                                           &executable->cubin, error)
                              ? gpu
                              : NULL;
    }
    return executable->gpu;
}

bool kernel_reaches_past_arrays(const struct tileref_kernel *kernel) {
    MlirOperation module = kernel->subject.modules.items[0]->op;
    return ir_holds(module, IR_PRINT_TKO) || ir_holds(module, IR_INT_TO_PTR);
}
