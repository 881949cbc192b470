// A worker process: it passes its parent's requests to a runner, and sends back the replies.
#include "base/process.h"
#include "exec/gpu/backend.h"
#include "exec/gpu/device/runner.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    PRINTED_LIMIT = 16 << 20,
};

struct worker {
    struct runner runner;
    int printed; // the file that stands for standard output and error
};

static bool receive(void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = read(PROCESS_CHANNEL, (char *)bytes + done, size - done);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            return false;
        }
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

static bool transmit(const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(PROCESS_CHANNEL, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

// The driver writes what kernels print, and their assertions, to this process's own streams.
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
    bool ok = receive(buffer_extend(&body, request->size), request->size);
    struct reply reply =
        ok ? runner_perform(&worker->runner, request, &body, &pages) : (struct reply){0};
    ok = ok && take_output(worker, &printed);
    reply.printed_size = printed.size;
    ok = ok && transmit(&reply, sizeof reply) && transmit(printed.data, printed.size) &&
         transmit(pages.data, pages.size);
    buffer_free(&body);
    buffer_free(&printed);
    buffer_free(&pages);
    return ok && reply.status == REPLY_DONE;
}

int cuda_worker_main(void) {
    struct worker worker = {0};
    struct greeting greeting = {0};
    struct error error = {0};
    int ordinal = 0;
    if (!receive(&ordinal, sizeof ordinal)) {
        return EXIT_FAILURE;
    }
    bool ok = runner_open(&worker.runner, ordinal, &greeting, &error) &&
              runner_enter(&worker.runner, &error) && capture_output(&worker, &error);
    snprintf(greeting.failure, sizeof greeting.failure, "%.*s", PROTOCOL_TEXT - 1, error.message);
    ok = transmit(&greeting, sizeof greeting) && ok;
    struct request request;
    while (ok && receive(&request, sizeof request)) {
        ok = serve(&worker, &request);
    }
    // The driver's exit handlers would only tidy a context that is about to go, or is broken.
    _exit(ok ? EXIT_SUCCESS : EXIT_FAILURE);
}
