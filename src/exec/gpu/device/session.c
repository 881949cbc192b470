#include "exec/gpu/device/session.h"

#include "base/clock.h"
#include "base/heap.h"
#include "exec/gpu/device/driver.h"
#include "exec/gpu/instrument/assertion.h"
#include "ir/walk.h"

#include <stdio.h>

enum {
    DEFAULT_RUN_SECONDS = 20,
    SETUP_SECONDS = 120,
    ATTEMPTS = 2,
};

struct answer {
    bool is_late;
    struct reply reply;
    struct buffer printed;
    struct buffer pages;
};

static void free_answer(struct answer *answer) {
    buffer_free(&answer->printed);
    buffer_free(&answer->pages);
    *answer = (struct answer){0};
}

// Returns whether the worker did it, or the kernel faulted.
static bool ask(struct session *session, struct request request, const struct buffer *body,
                double seconds, struct answer *answer, struct error *error) {
    struct process *process = &session->worker->process;
    double deadline = clock_seconds() + SETUP_SECONDS;
    request.size = body->size;
    free_answer(answer);
    enum process_transfer result = process_send(process, &request, sizeof request, deadline);
    if (result == PROCESS_DONE) {
        result = process_send(process, body->data, body->size, deadline);
    }
    struct reply *reply = &answer->reply;
    if (result == PROCESS_DONE) {
        result = crew_receive(session->crew, session->worker, reply, sizeof *reply,
                              clock_seconds() + seconds);
        answer->is_late = result == PROCESS_LATE && request.kind == REQUEST_RUN;
    }
    struct buffer *parts[] = {&answer->printed, &answer->pages};
    size_t sizes[] = {reply->printed_size, reply->page_count * sizeof(struct layout_page)};
    for (size_t i = 0; i < COUNT_OF(parts) && result == PROCESS_DONE; i++) {
        result = process_receive(process, buffer_extend(parts[i], sizes[i]), sizes[i],
                                 clock_seconds() + SETUP_SECONDS);
    }
    if (result != PROCESS_DONE) {
        return error_set(error, ERROR_MACHINE, "a GPU worker %s",
                         result == PROCESS_LATE ? "stopped answering" : "died");
    }
    return reply->status != REPLY_FAILURE || error_set(error, ERROR_MACHINE, "%s", reply->text);
}

static bool claim(struct session *session, struct answer *answer, struct error *error) {
    struct crew_worker *worker = session->worker;
    if (worker->owner == session->owner) {
        return true;
    }
    struct request request = {.kind = REQUEST_CLEAR};
    worker->owner = session->owner;
    worker->inputs.count = 0;
    for (size_t i = 0; i < session->layout_count; i++) {
        LIST_PUSH(worker->inputs, false);
        if (session->layouts[i].size > request.index) {
            request.index = session->layouts[i].size;
        }
    }
    bool ok = ask(session, request, &(struct buffer){0}, SETUP_SECONDS, answer, error);
    worker->base = answer->reply.base;
    return ok;
}

static bool send_input(struct session *session, size_t input, struct answer *answer,
                       struct error *error) {
    struct crew_worker *worker = session->worker;
    if (worker->inputs.items[input]) {
        return true;
    }
    worker->inputs.items[input] = true;
    struct buffer bytes = {0};
    layout_place(&session->layouts[input], worker->base, &bytes);
    bool ok = ask(session, (struct request){.kind = REQUEST_INPUT, .index = input}, &bytes,
                  SETUP_SECONDS, answer, error);
    buffer_free(&bytes);
    return ok;
}

static bool send_module(struct session *session, size_t index, const struct cubin *cubin,
                        struct answer *answer, struct error *error) {
    struct crew_worker *worker = session->worker;
    while (worker->modules.count <= index) {
        LIST_PUSH(worker->modules, (struct hash){0});
    }
    if (hash_equal(worker->modules.items[index], cubin->key)) {
        return true;
    }
    worker->modules.items[index] = cubin->key;
    struct request request = {REQUEST_MODULE, cubin->has_globals, .index = index};
    return ask(session, request, &cubin->bytes, SETUP_SECONDS, answer, error);
}

static void write_argument(struct buffer *steps, enum argument_kind kind, uint64_t value) {
    buffer_append(steps, &(struct request_argument){kind, value}, sizeof(struct request_argument));
}

static void write_launch(const struct layout *layout, const struct session_run *run,
                         const struct plan_step *step, struct buffer *steps) {
    const struct subject_launch *launch =
        &layout->oracle->workload->subject->launches.items[step->launch];
    bool has_selector = run->cubins[launch->module]->is_schema;
    size_t length = strlen(launch->entry);
    struct request_step header = {
        .action = PLAN_LAUNCH,
        .grid = {step->grid[0], step->grid[1], step->grid[2]},
        .module = launch->module,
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
    write_argument(steps, ARGUMENT_ALARM, 0);
    char *name = memset(buffer_extend(steps, header.name_size), 0, header.name_size);
    memcpy(name, launch->entry, length + 1);
}

static void write_steps(const struct layout *layout, const struct session_run *run,
                        struct buffer *steps) {
    struct arena arena = {0};
    struct plan plan = plan_apply(&arena, &layout->oracle->workload->plan, &run->variant->edit);
    for (size_t i = 0; i < plan.steps.count; i++) {
        const struct plan_step *step = &plan.steps.items[i];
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

static bool execute(struct session *session, const struct session_run *run, struct answer *answer,
                    struct error *error) {
    const struct layout *layout = &session->layouts[run->input];
    bool ok = claim(session, answer, error) && send_input(session, run->input, answer, error);
    for (size_t i = 0; ok && i < layout->oracle->workload->subject->modules.count; i++) {
        ok = send_module(session, i, run->cubins[i], answer, error);
    }
    struct buffer steps = {0};
    write_steps(layout, run, &steps);
    double seconds = session->options->run_seconds;
    ok = ok && ask(session, (struct request){.kind = REQUEST_RUN, .index = run->input}, &steps,
                   seconds > 0 ? seconds : DEFAULT_RUN_SECONDS, answer, error);
    buffer_free(&steps);
    return ok;
}

static const struct ir_module *module_of(const struct subject *subject,
                                         const struct variant *variant, size_t index) {
    bool is_changed = variant->module && variant->module_index == index;
    return is_changed ? variant->module : subject->modules.items[index];
}

// An untamed original traps. The driver has one result for a failed assertion and for other traps,
// so the text decides. Of messages that contain one another, the longest that was printed is the
// one.
static MlirOperation find_printed_assertion(const struct subject *subject, const char *printed) {
    MlirOperation found = {NULL};
    size_t longest = 0;
    for (size_t i = 0; *printed && i < subject->modules.count; i++) {
        IR_EACH_NESTED_OP (op, subject->modules.items[i]->op) {
            MlirStringRef message =
                ir_is(op, IR_ASSERT) ? ir_string(op, IR_ATTR_MESSAGE) : (MlirStringRef){0};
            if (message.data && message.length >= longest && strstr(printed, message.data)) {
                found = op;
                longest = message.length + 1;
            }
        }
    }
    return found;
}

static MlirOperation find_failed_assertion(const struct subject *subject,
                                           const struct variant *variant,
                                           const struct answer *answer) {
    const struct reply *reply = &answer->reply;
    MlirOperation found = {NULL};
    for (size_t i = 0; reply->alarm.assertion && !found.ptr && i < subject->modules.count; i++) {
        found = assertion_find(module_of(subject, variant, i), reply->alarm.assertion);
    }
    bool has_trapped = reply->result == DRIVER_LAUNCH_FAILED || reply->result == DRIVER_ASSERT;
    return !found.ptr && has_trapped
               ? find_printed_assertion(subject, buffer_string(&answer->printed))
               : found;
}

static void report(struct outcome *outcome, enum finding finding, const char *text) {
    outcome->finding = finding;
    snprintf(outcome->evidence.text, sizeof outcome->evidence.text, "%.*s",
             (int)sizeof outcome->evidence.text - 1, text);
}

// A fault after a failed assertion is only its consequence. So may be a lack of fuel, but the order
// of those two is not certain, so the one that cannot make a false kill is taken: an assertion that
// the input expects, or else the timeout, which the interpreter must confirm.
static void note_bad_end(const struct workload *workload, const struct variant *variant,
                         const struct answer *answer, struct outcome *outcome) {
    const struct reply *reply = &answer->reply;
    MlirOperation assertion = find_failed_assertion(workload->subject, variant, answer);
    if (answer->is_late) {
        report(outcome, FINDING_TIMEOUT, "the launch did not end in time");
    } else if (reply->alarm.out_of_fuel && !(assertion.ptr && workload->expects_assert)) {
        report(outcome, FINDING_TIMEOUT, "a loop ran out of fuel");
    } else if (assertion.ptr) {
        report(outcome, FINDING_ASSERT, ir_string(assertion, IR_ATTR_MESSAGE).data);
        outcome->evidence.location = ir_location_of(assertion);
    } else if (reply->status == REPLY_FAULT) {
        report(outcome, FINDING_FAULT, reply->text);
    }
}

static void conclude(struct session *session, const struct session_run *run, uint64_t base,
                     const struct answer *answer, struct outcome *outcome) {
    const struct layout *layout = &session->layouts[run->input];
    const char *printed = buffer_string(&answer->printed);
    *outcome = (struct outcome){.finding = FINDING_ACCEPTED};
    note_bad_end(layout->oracle->workload, run->variant, answer, outcome);
    if (outcome->finding != FINDING_ACCEPTED) {
        oracle_check(layout->oracle, NULL, outcome);
        return;
    }
    struct image after;
    bool is_inside = layout_read(layout, base, (const struct layout_page *)answer->pages.data,
                                 answer->reply.page_count, &after);
    after.printed = heap_string(printed);
    oracle_check(layout->oracle, &after, outcome);
    if (outcome->finding == FINDING_ACCEPTED && (answer->reply.strayed || !is_inside)) {
        report(outcome, FINDING_GUARD, "a store landed far outside every buffer");
    }
    if (run->after) {
        image_free(run->after);
        *run->after = after;
    } else {
        image_free(&after);
    }
}

static bool is_stopped(const struct session *session) {
    return session->options->stop && *session->options->stop;
}

enum cuda_status session_run(struct session *session, const struct session_run *run,
                             struct outcome *outcome, struct error *error) {
    enum cuda_status status = CUDA_FAILED;
    for (int i = 0; i < ATTEMPTS && status == CUDA_FAILED && !is_stopped(session); i++) {
        if (!session->worker) {
            session->worker = crew_borrow(session->crew, session->owner, error);
        }
        if (!session->worker) {
            break;
        }
        struct answer answer = {0};
        bool is_answered = execute(session, run, &answer, error);
        uint64_t base = session->worker->base;
        if (!is_answered || answer.reply.status != REPLY_DONE) {
            crew_return(session->crew, session->worker, false);
            session->worker = NULL;
        }
        if (is_answered || (answer.is_late && !is_stopped(session))) {
            conclude(session, run, base, &answer, outcome);
            session->ran_out = answer.reply.alarm.out_of_fuel;
            bool is_doubted = outcome->finding == FINDING_FAULT && !run->may_trap && i == 0;
            status = is_doubted ? CUDA_FAILED : CUDA_DONE;
        }
        free_answer(&answer);
    }
    if (status == CUDA_DONE) {
        return status;
    }
    *outcome = (struct outcome){0};
    return is_stopped(session) ? CUDA_PENDING : CUDA_FAILED;
}

void session_pause(struct session *session) {
    if (session->worker) {
        crew_return(session->crew, session->worker, true);
        session->worker = NULL;
    }
}
