// A worker process: it passes its parent's requests to a runner, and sends back the replies.
#include "base/process.h"
#include "exec/gpu/backend.h"
#include "exec/gpu/device/runner.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PRINTED_LIMIT = 16 << 20,
};

struct worker {
    struct runner runner;
    struct process parent; // only its channel is used
    int printed;           // the file that stands for standard output and error
};

static bool receive(struct worker *worker, void *bytes, size_t size) {
    return process_receive(&worker->parent, bytes, size, INFINITY) == PROCESS_DONE;
}

static bool transmit(struct worker *worker, const void *bytes, size_t size) {
    return process_send(&worker->parent, bytes, size, INFINITY) == PROCESS_DONE;
}

// The driver writes what kernels print to this process's own streams.
static bool capture_output(struct worker *worker, struct error *error) {
    worker->printed = memfd_create("printed", MFD_CLOEXEC);
    return (worker->printed >= 0 && dup2(worker->printed, STDOUT_FILENO) >= 0 &&
            dup2(worker->printed, STDERR_FILENO) >= 0) ||
           error_set(error, ERROR_MACHINE, "cannot capture what kernels print: %s",
                     strerror(errno));
}

static bool take_output(struct worker *worker, struct buffer *text) {
    fflush(NULL);
    off_t end = lseek(worker->printed, 0, SEEK_CUR);
    if (end <= 0) {
        return end == 0;
    }
    size_t size = end < PRINTED_LIMIT ? (size_t)end : PRINTED_LIMIT;
    return pread(worker->printed, buffer_extend(text, size), size, 0) == (ssize_t)size &&
           ftruncate(worker->printed, 0) == 0 && lseek(worker->printed, 0, SEEK_SET) == 0;
}

// Returns whether the worker can go on.
static bool serve(struct worker *worker, const struct request *request) {
    struct buffer body = {0};
    struct buffer printed = {0};
    struct buffer pages = {0};
    bool ok = receive(worker, buffer_extend(&body, request->size), request->size);
    struct reply reply =
        ok ? runner_perform(&worker->runner, request, &body, &pages) : (struct reply){0};
    ok = ok && take_output(worker, &printed);
    reply.printed_size = printed.size;
    ok = ok && transmit(worker, &reply, sizeof reply) &&
         transmit(worker, printed.data, printed.size) && transmit(worker, pages.data, pages.size);
    buffer_free(&body);
    buffer_free(&printed);
    buffer_free(&pages);
    return ok && reply.status == REPLY_DONE;
}

int cuda_worker_main(void) {
    struct worker worker = {.parent = {.channel = PROCESS_CHANNEL, .output = -1}};
    struct greeting greeting = {0};
    struct error error = {0};
    int ordinal = 0;
    if (!receive(&worker, &ordinal, sizeof ordinal)) {
        return EXIT_FAILURE;
    }
    bool ok = runner_open(&worker.runner, ordinal, &greeting, &error) &&
              runner_enter(&worker.runner, &error) && runner_open_stage(&worker.runner, &error) &&
              capture_output(&worker, &error);
    COPY_TEXT(greeting.failure, error.message);
    ok = transmit(&worker, &greeting, sizeof greeting) && ok;
    struct request request;
    while (ok && receive(&worker, &request, sizeof request)) {
        ok = serve(&worker, &request);
    }
    // The driver's exit handlers would only tidy a context that is about to go, or is broken.
    _exit(ok ? EXIT_SUCCESS : EXIT_FAILURE);
}
