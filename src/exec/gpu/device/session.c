#include "exec/gpu/device/session.h"

#include "base/clock.h"

enum {
    DEFAULT_RUN_SECONDS = 20,
    SETUP_SECONDS = 120,
    ATTEMPTS = 2,
};

// Returns whether the worker did it, or the kernel faulted.
static bool ask(struct session *session, struct request request, const struct buffer *body,
                double seconds, struct gpu_answer *answer, struct error *error) {
    struct process *process = &session->worker->process;
    double deadline = clock_seconds() + SETUP_SECONDS;
    request.size = body->size;
    gpu_answer_free(answer);
    enum process_transfer result = process_send(process, &request, sizeof request, deadline);
    if (result == PROCESS_DONE) {
        result = process_send(process, body->data, body->size, deadline);
    }
    struct reply *reply = &answer->reply;
    if (result == PROCESS_DONE) {
        result = worker_pool_receive(session->workers, session->worker, reply, sizeof *reply,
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

static bool claim(struct session *session, struct gpu_answer *answer, struct error *error) {
    struct pooled_worker *worker = session->worker;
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

static bool send_input(struct session *session, size_t input, struct gpu_answer *answer,
                       struct error *error) {
    struct pooled_worker *worker = session->worker;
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
                        struct gpu_answer *answer, struct error *error) {
    struct pooled_worker *worker = session->worker;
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

static bool execute(struct session *session, const struct gpu_run *run, struct gpu_answer *answer,
                    struct error *error) {
    const struct layout *layout = &session->layouts[run->input];
    bool ok = claim(session, answer, error) && send_input(session, run->input, answer, error);
    for (size_t i = 0; ok && i < layout->oracle->workload->subject->modules.count; i++) {
        ok = send_module(session, i, run->cubins[i], answer, error);
    }
    struct buffer steps = {0};
    gpu_run_write_steps(layout, run, &steps);
    double seconds = session->options->run_seconds;
    ok = ok && ask(session, (struct request){.kind = REQUEST_RUN, .index = run->input}, &steps,
                   seconds > 0 ? seconds : DEFAULT_RUN_SECONDS, answer, error);
    buffer_free(&steps);
    return ok;
}

bool session_is_stopped(const struct session *session) {
    return session->options->stop && *session->options->stop;
}

enum cuda_status session_run(struct session *session, const struct gpu_run *run,
                             struct outcome *outcome, struct error *error) {
    enum cuda_status status = CUDA_FAILED;
    for (int i = 0; i < ATTEMPTS && status == CUDA_FAILED && !session_is_stopped(session); i++) {
        if (!session->worker) {
            session->worker = worker_pool_borrow(session->workers, session->owner, error);
        }
        if (!session->worker) {
            break;
        }
        struct gpu_answer answer = {0};
        bool is_answered = execute(session, run, &answer, error);
        if (!is_answered || answer.reply.status != REPLY_DONE) {
            worker_pool_return(session->workers, session->worker, false);
            session->worker = NULL;
        }
        if (is_answered || (answer.is_late && !session_is_stopped(session))) {
            *outcome = gpu_run_conclude(&session->layouts[run->input], run, &answer);
            session->ran_out = answer.reply.status_word.out_of_fuel;
            bool is_doubted = outcome->finding == FINDING_FAULT && !run->may_trap && i == 0;
            status = is_doubted ? CUDA_FAILED : CUDA_DONE;
        }
        gpu_answer_free(&answer);
    }
    if (status == CUDA_DONE) {
        return status;
    }
    *outcome = (struct outcome){0};
    return session_is_stopped(session) ? CUDA_PENDING : CUDA_FAILED;
}

void session_pause(struct session *session) {
    if (session->worker) {
        worker_pool_return(session->workers, session->worker, true);
        session->worker = NULL;
    }
}
