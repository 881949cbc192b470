#include "case/reference/server.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/heap.h"
#include "base/process.h"
#include "case/reference/library.h"
#include "case/reference/wire.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    // A reply holds a flag and a value for each element, and some text.
    MAX_REPLY_BYTES = 10 * CASE_MAX_ELEMENTS,
    SHOWN_OUTPUT_BYTES = 600,
    EXIT_SECONDS = 1,
};

static const char python_driver[] = {
#include "case/driver.inc"
    0};

struct server {
    pthread_mutex_t lock;
    struct process process; // its id is positive while it runs
};

struct server *server_create(void) {
    struct server *server = heap_alloc(1, sizeof *server);
    pthread_mutex_init(&server->lock, NULL);
    return server;
}

static void stop(struct server *server) {
    if (server->process.id > 0) {
        process_finish(&server->process, 0);
    }
    buffer_free(&server->process.printed);
}

void server_destroy(struct server *server) {
    if (server) {
        stop(server);
        pthread_mutex_destroy(&server->lock);
        free(server);
    }
}

static bool start(const struct case_reference *reference, struct error *error) {
    if (!file_exists(reference->path)) {
        return error_set(error, ERROR_INPUT, "names %s, which does not exist", reference->path);
    }
    const char *path = reference->path;
    const char *const python[] = {process_python(),  "-Bc", python_driver, path,
                                  reference->symbol, NULL};
    const char *const library[] = {"/proc/self/exe", LIBRARY_SERVE_ARGUMENT, path,
                                   reference->symbol, NULL};
    bool is_python = reference->kind == CASE_PYTHON;
    struct process_command command = {.arguments = is_python ? python : library};
    return process_start(&reference->server->process, &command, error) ||
           error_set(error, ERROR_MACHINE, "cannot start: %s%s", error->message,
                     is_python ? "; set TILEREF_PYTHON to a Python that has NumPy" : "");
}

static enum process_transfer exchange(const struct case_reference *reference,
                                      const struct buffer *request, struct buffer *reply) {
    struct process *process = &reference->server->process;
    double deadline = clock_seconds() + reference->timeout;
    uint64_t size = 0;
    buffer_free(&process->printed);
    buffer_free(reply);
    enum process_transfer state = process_send(process, request->data, request->size, deadline);
    if (state == PROCESS_DONE) {
        state = process_receive(process, &size, sizeof size, deadline);
    }
    if (state == PROCESS_DONE && size <= MAX_REPLY_BYTES) {
        state = process_receive(process, buffer_extend(reply, size), size, deadline);
    }
    return state;
}

static void report_loss(const struct case_reference *reference, enum process_transfer state,
                        struct error *error) {
    struct server *server = reference->server;
    struct buffer cause = {0};
    struct process_exit ending = process_finish(
        &server->process, state == PROCESS_LATE ? 0 : clock_seconds() + EXIT_SECONDS);
    if (state == PROCESS_LATE) {
        buffer_format(&cause, "did not answer within %g seconds; 'timeout' can give it longer",
                      reference->timeout);
    } else {
        buffer_text(&cause, "gave no answer: it ");
        process_describe(ending, &cause);
    }
    const struct buffer *printed = &server->process.printed;
    if (printed->size > 0) {
        size_t skipped =
            printed->size > SHOWN_OUTPUT_BYTES ? printed->size - SHOWN_OUTPUT_BYTES : 0;
        buffer_format(&cause, "; its last output was:\n%s", printed->data + skipped);
    }
    error_set(error, ERROR_INPUT, "%s", cause.data);
    buffer_free(&cause);
}

static bool ask(const struct case_reference *reference, const atomic_bool *flag,
                const struct buffer *request, struct buffer *reply, struct error *error) {
    enum process_transfer state = PROCESS_CLOSED;
    if (reference->server->process.id > 0 && !stop_is_set(flag)) {
        state = exchange(reference, request, reply);
    }
    // A child dies with the thread that started it, so an old one may be gone through no fault of
    // the reference. Only the death of a new one is reported.
    if (state == PROCESS_CLOSED && !stop_is_set(flag)) {
        stop(reference->server);
        if (!start(reference, error)) {
            return false;
        }
        reference->server->process.stop = flag;
        state = exchange(reference, request, reply);
    }
    if (state == PROCESS_DONE) {
        return true;
    }
    if (!stop_is_set(flag)) {
        report_loss(reference, state, error);
    }
    // A scheduler signals every process of a job, and the child may be the first to get it.
    stop(reference->server);
    stop_check(flag, error);
    return false;
}

bool server_call(const struct case_reference *reference, struct call *call, struct error *error) {
    struct buffer request = {0};
    struct buffer reply = {0};
    wire_write_request(call, &request);
    pthread_mutex_lock(&reference->server->lock);
    bool ok = ask(reference, call->stop, &request, &reply, error);
    if (!ok) {
        call->ending = REFERENCE_LOST;
    } else if (reply.size == 0) {
        stop(reference->server); // its messages are out of step
    }
    pthread_mutex_unlock(&reference->server->lock);
    ok = ok && wire_read_reply(&reply, call, error);
    buffer_free(&request);
    buffer_free(&reply);
    return ok;
}
