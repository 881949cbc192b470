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

static bool is_stopped(const struct case_reference *reference) {
    return reference->stop && atomic_load(reference->stop);
}

// The wait is for the first byte, so it can be taken in slices and lose nothing.
static enum process_transfer receive_size(const struct case_reference *reference, uint64_t *size,
                                          double deadline) {
    struct process *process = &reference->server->process;
    enum process_transfer state;
    do {
        state = process_receive(process, size, 1, 0);
    } while (state == PROCESS_LATE && !is_stopped(reference) && clock_seconds() <= deadline);
    return state == PROCESS_DONE
               ? process_receive(process, (char *)size + 1, sizeof *size - 1, deadline)
               : state;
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
        state = receive_size(reference, &size, deadline);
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

static bool ask(const struct case_reference *reference, const struct buffer *request,
                struct buffer *reply, struct error *error) {
    enum process_transfer state = PROCESS_CLOSED;
    if (reference->server->process.id > 0 && !is_stopped(reference)) {
        state = exchange(reference, request, reply);
    }
    // A child dies with the thread that started it, so an old one may be gone through no fault of
    // the reference. Only the death of a new one is reported.
    if (state == PROCESS_CLOSED && !is_stopped(reference)) {
        stop(reference->server);
        if (!start(reference, error)) {
            return false;
        }
        state = exchange(reference, request, reply);
    }
    if (state == PROCESS_DONE) {
        return true;
    }
    if (!is_stopped(reference)) {
        report_loss(reference, state, error);
    }
    // A scheduler signals every process of a job, and the child may be the first to get it.
    stop(reference->server);
    if (is_stopped(reference)) {
        error_set(error, ERROR_INTERRUPTED, "was interrupted");
    }
    return false;
}

bool server_call(const struct case_reference *reference, struct call *call, struct error *error) {
    struct buffer request = {0};
    struct buffer reply = {0};
    wire_write_request(call, &request);
    pthread_mutex_lock(&reference->server->lock);
    bool ok = ask(reference, &request, &reply, error);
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
