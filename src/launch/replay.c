#include "launch/replay.h"

#include "ir/walk.h"
#include "launch/diagnose.h"
#include "mutate/access.h"

#include <stdlib.h>

// A mutant that takes more lanes than these allow is left to a run of its own, which a replay that
// fails would need anyway.
enum {
    MOST_WORK_FACTOR = 8,
    LEAST_WORK = 1 << 30,
};

// The original reads no output, so what a mutant reads there may be poison or zeros.
static bool reads_output(const struct subject *subject, const struct ir_module *module) {
    IR_EACH_NESTED_OP (op, module->op) {
        if (access_target(op).ptr && ir_has_trait(op, IR_TRAIT_READS)) {
            const struct subject_buffer *buffer =
                access_buffer(subject, subject->launches.items, access_target(op));
            for (size_t i = 0; i < subject->buffers.count; i++) {
                const struct subject_buffer *each = &subject->buffers.items[i];
                if (each->role == ROLE_OUT && (!buffer || buffer == each)) {
                    return true;
                }
            }
        }
    }
    return false;
}

static void give_up(struct launch_log *log) {
    log->differs = log->meets_poison = true;
}

// The mutant, if this launch can add to its replay.
static struct executable *take_up(struct tileref_kernel *kernel, struct launch_log *log) {
    if (log->meets_poison) {
        return NULL;
    }
    struct executable *mutant = kernel_select(kernel, log->site.text, &(struct error){0});
    const struct ir_module *module = mutant ? mutant->variant.module : NULL;
    if (!mutant || kernel_reaches_past_arrays(kernel) ||
        (module && reads_output(&kernel->subject, module))) {
        give_up(log);
        return NULL;
    }
    return mutant->mutant ? mutant : NULL;
}

static void note(struct launch_log *log, bool has_finished, struct image_difference difference) {
    log->launches++;
    log->differs |= difference.differs;
    if (!has_finished || difference.leaves_unwritten) {
        give_up(log);
    }
}

// Where the original stores what an output held already, such as True over poison, a mutant that
// stores nothing leaves the same bytes. `after` is NULL for the run that the GPU has kept.
static bool find_hidden_stores(const struct capture *capture, const struct image *after,
                               struct replay *replay, struct error *error) {
    bool ok = true;
    LIST_EACH (array, capture->arrays) {
        size_t i = array->storage;
        if (!ok || replay->meets_poison || !array->span || !array->buffer ||
            array->buffer->role != ROLE_OUT) {
            continue;
        }
        if (after) {
            replay->meets_poison =
                image_keeps_value(&after->storages[i], &capture->workload.initial.storages[i]);
        } else {
            ok = resident_keeps_value(&capture->launch->device->gpu, i, &replay->meets_poison,
                                      error);
        }
    }
    return ok;
}

static bool compare_on_device(struct tileref_kernel *kernel, const struct capture *capture,
                              struct replay *replay, struct launch_result *result,
                              struct error *error) {
    struct device_launch launch;
    struct outcome *outcome = &result->outcome;
    bool ok = device_load(&launch, kernel, capture, error);
    for (struct launch_log *log = replay->logs; ok && log < replay->logs + replay->count; log++) {
        struct executable *mutant = take_up(kernel, log);
        if (!mutant) {
            continue;
        }
        launch.schema = kernel_find_schema(kernel, capture->launch, log);
        ok = device_keep_original(&launch, NULL, outcome, error);
        if (!ok || outcome->finding != FINDING_ACCEPTED) {
            return ok;
        }
        // A schema is not optimised, and a product takes a hundred times as long there. A mutant
        // that multiplies that again is better compiled alone.
        launch.is_sparing = launch.schema.selector && capture->bytes > CAPTURE_SPARING_BYTES;
        struct image_difference difference = {0};
        bool has_run = device_compare(&launch, mutant, &difference, NULL, outcome, error);
        log->is_slow |= has_run && launch.is_sparing && outcome->finding == FINDING_TIMEOUT;
        note(log, has_run && outcome->finding == FINDING_ACCEPTED, difference);
        if (resident_is_lost(&capture->launch->device->gpu)) {
            log->is_fatal = true;
            return has_run;
        }
    }
    return ok && device_keep_original(&launch, NULL, outcome, error) &&
           (outcome->finding != FINDING_ACCEPTED ||
            (find_hidden_stores(capture, NULL, replay, error) && device_commit(&launch, error)));
}

static bool compare_on_host(struct tileref_kernel *kernel, const struct capture *capture,
                            struct replay *replay, struct launch_result *result,
                            struct error *error) {
    struct image expected = {0};
    bool ok = launch_interpret(kernel, &kernel->original, capture, &expected, result, error);
    bool has_finished = ok && result->outcome.finding == FINDING_ACCEPTED;
    for (struct launch_log *log = replay->logs; has_finished && log < replay->logs + replay->count;
         log++) {
        struct executable *mutant = take_up(kernel, log);
        if (!mutant) {
            continue;
        }
        struct image after = {0};
        struct cpu_request request = cpu_request_for_mutant(&result->outcome);
        request.work = MOST_WORK_FACTOR * result->outcome.work + LEAST_WORK;
        request.after = &after;
        struct outcome outcome = {0};
        if (kernel_lower(kernel, mutant, &(struct error){0})) {
            outcome = interpreted_run(&mutant->interpreted, &capture->oracle, request);
        }
        log->outruns |= outcome.is_past_work_limit;
        if (outcome.finding == FINDING_ACCEPTED) {
            note(log, true,
                 image_compare(&after, &expected, &capture->workload.initial,
                               capture_least_element(capture)));
        } else {
            give_up(log);
        }
        image_free(&after);
    }
    ok = ok && kernel_check_running(kernel, error);
    if (ok && has_finished) {
        ok = find_hidden_stores(capture, &expected, replay, error);
        launch_commit(capture, &expected);
    }
    free(kernel->printed);
    kernel->printed = expected.printed;
    expected.printed = NULL;
    image_free(&expected);
    return ok;
}

bool replay_compare(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                    struct replay *replay, struct launch_result *result, struct error *error) {
    struct capture capture;
    bool ok = capture_create(&capture, &kernel->subject, launch, error);
    replay->meets_poison = ok && capture_has_gaps(&capture);
    ok = ok && (launch->device ? compare_on_device : compare_on_host)(kernel, &capture, replay,
                                                                      result, error);
    capture_free(&capture);
    return ok;
}

bool replay_examine(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                    struct replay *replay, struct launch_result *result, struct error *error) {
    struct examination examination;
    bool ok = examination_open(&examination, kernel, launch, error);
    for (struct launch_log *log = replay->logs; ok && log < replay->logs + replay->count; log++) {
        ok = examination_add(&examination, log->site.text, log, error);
    }
    examination_close(&examination);
    return ok && launch_run(kernel, launch, (struct launch_options){0}, result, error);
}
