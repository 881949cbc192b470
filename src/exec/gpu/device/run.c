#include "exec/gpu/device/run.h"

#include "base/heap.h"
#include "exec/gpu/instrument/assertion.h"

void gpu_answer_free(struct gpu_answer *answer) {
    buffer_free(&answer->printed);
    buffer_free(&answer->pages);
    *answer = (struct gpu_answer){0};
}

static void write_argument(struct buffer *steps, enum argument_kind kind, uint64_t value) {
    buffer_append(steps, &(struct request_argument){kind, value}, sizeof(struct request_argument));
}

static void write_launch(const struct layout *layout, const struct gpu_run *run,
                         const struct plan_step *step, struct buffer *steps) {
    const struct subject_launch *launch =
        &layout->oracle->workload->subject->launches.items[step->launch];
    bool has_selector = run->cubins[launch->module]->is_schema;
    size_t length = strlen(launch->entry);
    struct request_step header = {
        .action = PLAN_LAUNCH,
        .grid = {step->grid[0], step->grid[1], step->grid[2]},
        .module = run->first_module + launch->module,
        .may_assert = run->cubins[launch->module]->has_assertion,
        .argument_count = step->argument_count + has_selector + 2,
        .name_size = (length / sizeof(uint64_t) + 1) * sizeof(uint64_t),
    };
    buffer_append(steps, &header, sizeof header);
    for (size_t i = 0; i < step->argument_count; i++) {
        const struct plan_argument *argument = &step->arguments[i];
        if (argument->is_pointer) {
            write_argument(steps, ARGUMENT_OFFSET,
                           layout->offsets[argument->storage] + (uint64_t)argument->offset);
        } else {
            write_argument(steps, ARGUMENT_BITS, argument->bits);
        }
    }
    if (has_selector) {
        bool is_mutated = launch->module == run->variant->module_index;
        write_argument(steps, ARGUMENT_BITS, is_mutated ? run->selector : 0);
    }
    write_argument(steps, ARGUMENT_BITS, run->fuel);
    write_argument(steps, ARGUMENT_STATUS_WORD, 0);
    char *name = memset(buffer_extend(steps, header.name_size), 0, header.name_size);
    memcpy(name, launch->entry, length + 1);
}

void gpu_run_write_steps(const struct layout *layout, const struct gpu_run *run,
                         struct buffer *steps) {
    struct arena arena = {0};
    struct plan plan = plan_apply(&arena, &layout->oracle->workload->plan, &run->variant->edit);
    LIST_EACH (step, plan.steps) {
        if (step->action == PLAN_LAUNCH) {
            if (step->grid[0] && step->grid[1] && step->grid[2]) {
                write_launch(layout, run, step, steps);
            }
            continue;
        }
        struct request_step header = {.action = step->action};
        if (step->action != PLAN_RELOAD) {
            header.offset = layout->offsets[step->storage];
            header.size = layout->oracle->workload->initial.storages[step->storage].size;
        }
        if (step->action == PLAN_RELOAD || header.size > 0) {
            buffer_append(steps, &header, sizeof header);
        }
    }
    arena_free(&arena);
}

static const struct ir_module *module_of(const struct subject *subject,
                                         const struct variant *variant, size_t index) {
    bool is_changed = variant->module && variant->module_index == index;
    return is_changed ? variant->module : subject->modules.items[index];
}

static MlirOperation find_failed_assertion(const struct subject *subject,
                                           const struct variant *variant,
                                           const struct reply *reply) {
    MlirOperation found = {NULL};
    for (size_t i = 0; reply->status_word.assertion && !found.ptr && i < subject->modules.count;
         i++) {
        found = assertion_find(module_of(subject, variant, i), reply->status_word.assertion);
    }
    return found;
}

static void report(struct outcome *outcome, enum finding finding, const char *text) {
    outcome->finding = finding;
    COPY_TEXT(outcome->evidence.text, text);
}

// An assertion is only recorded while nothing else has gone wrong, and on its own it would have
// ended the launch. So it comes before what other blocks went on to do, such as wait in vain.
struct outcome gpu_run_ending(const struct layout *layout, const struct gpu_run *run,
                              const struct gpu_answer *answer) {
    const struct workload *workload = layout->oracle->workload;
    struct outcome outcome = {.finding = FINDING_ACCEPTED};
    const struct reply *reply = &answer->reply;
    MlirOperation assertion = find_failed_assertion(workload->subject, run->variant, reply);
    if (answer->is_late) {
        report(&outcome, FINDING_TIMEOUT, "the launch did not end in time");
    } else if (assertion.ptr) {
        report(&outcome, FINDING_ASSERT, ir_string(assertion, IR_ATTR_MESSAGE).data);
        outcome.evidence.location = ir_location_of(assertion);
    } else if (reply->status_word.out_of_fuel) {
        report(&outcome, FINDING_TIMEOUT, "a loop ran out of fuel");
    } else if (reply->status == REPLY_FAULT) {
        report(&outcome, FINDING_FAULT, reply->text);
    }
    return outcome;
}

struct outcome gpu_run_conclude(const struct layout *layout, const struct gpu_run *run,
                                const struct gpu_answer *answer) {
    struct outcome outcome = gpu_run_ending(layout, run, answer);
    if (outcome.finding != FINDING_ACCEPTED) {
        oracle_check(layout->oracle, NULL, &outcome);
        return outcome;
    }
    struct image after;
    bool is_inside =
        layout_read(layout, answer->reply.base, (const struct layout_page *)answer->pages.data,
                    answer->reply.page_count, &after);
    after.printed = heap_string(buffer_string(&answer->printed));
    oracle_check(layout->oracle, &after, &outcome);
    if (outcome.finding == FINDING_ACCEPTED && (answer->reply.strayed || !is_inside)) {
        report(&outcome, FINDING_GUARD, "a store landed far outside every buffer");
    }
    if (run->after) {
        image_free(run->after);
        *run->after = after;
    } else {
        image_free(&after);
    }
    return outcome;
}
