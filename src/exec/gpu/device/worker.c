// A worker process: it holds one CUDA context, and does what protocol.h describes.
#include "base/die.h"
#include "base/heap.h"
#include "base/process.h"
#include "exec/gpu/backend.h"
#include "exec/gpu/device/stage.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    PRINTED_LIMIT = 16 << 20,
    OLDEST_CAPABILITY = 80,
};

struct loaded_module {
    struct buffer cubin;
    bool has_globals;
    void *handle; // NULL until a launch needs it
};

struct worker {
    struct driver driver;
    struct stage stage;
    LIST(struct loaded_module) modules;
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

static bool survey(struct driver *driver, int ordinal, struct greeting *greeting) {
    greeting->driver_version = driver->version;
    bool ok = DRIVER_CALL(driver, device_count, &greeting->gpu_count);
    if (greeting->gpu_count > PROTOCOL_MAX_GPUS) {
        greeting->gpu_count = PROTOCOL_MAX_GPUS;
    }
    for (int i = 0; ok && i < greeting->gpu_count; i++) {
        int device = 0;
        int major = 0;
        int minor = 0;
        ok = DRIVER_CALL(driver, device_get, &device, i) &&
             DRIVER_CALL(driver, device_attribute, &major, DRIVER_CAPABILITY_MAJOR, device) &&
             DRIVER_CALL(driver, device_attribute, &minor, DRIVER_CAPABILITY_MINOR, device) &&
             (i != ordinal ||
              DRIVER_CALL(driver, device_name, greeting->gpu, sizeof greeting->gpu, device));
        greeting->capabilities[i] = 10 * major + minor;
    }
    return ok;
}

static bool start(struct worker *worker, int ordinal, struct greeting *greeting,
                  struct error *error) {
    struct driver *driver = &worker->driver;
    if (!driver_open(driver, error)) {
        return false;
    }
    if (!survey(driver, ordinal, greeting)) {
        return driver_explain(driver, error);
    }
    if (ordinal < greeting->gpu_count && greeting->capabilities[ordinal] < OLDEST_CAPABILITY) {
        return error_set(error, ERROR_MACHINE, "%s is sm_%d, and Tile IR needs sm_%d or later",
                         greeting->gpu, greeting->capabilities[ordinal], OLDEST_CAPABILITY);
    }
    if (!driver_select(driver, ordinal) || !stage_open(&worker->stage, driver)) {
        return driver_explain(driver, error);
    }
    return capture_output(worker, error);
}

static bool unload(struct worker *worker, struct loaded_module *module) {
    void *handle = module->handle;
    module->handle = NULL;
    return !handle ||
           (driver_wait(&worker->driver) && DRIVER_CALL(&worker->driver, module_unload, handle));
}

// Loading a module anew is the one way to reset its globals that needs no list of them.
static bool reset_globals(struct worker *worker) {
    bool ok = true;
    for (size_t i = 0; ok && i < worker->modules.count; i++) {
        ok = !worker->modules.items[i].has_globals || unload(worker, &worker->modules.items[i]);
    }
    return ok;
}

static bool keep_module(struct worker *worker, const struct request *request,
                        const struct buffer *cubin) {
    while (worker->modules.count <= request->index) {
        LIST_PUSH(worker->modules, (struct loaded_module){0});
    }
    struct loaded_module *module = &worker->modules.items[request->index];
    bool ok = unload(worker, module);
    buffer_truncate(&module->cubin, 0);
    buffer_append(&module->cubin, cubin->data, cubin->size);
    module->has_globals = request->has_globals;
    return ok;
}

static bool launch(struct worker *worker, const struct request_step *step,
                   struct request_argument *arguments, const char *entry) {
    struct driver *driver = &worker->driver;
    REQUIRE(step->module < worker->modules.count);
    struct loaded_module *module = &worker->modules.items[step->module];
    void **values = heap_alloc(step->argument_count, sizeof *values);
    for (size_t i = 0; i < step->argument_count; i++) {
        if (arguments[i].kind == ARGUMENT_OFFSET) {
            arguments[i].value += worker->stage.base;
        } else if (arguments[i].kind == ARGUMENT_ALARM) {
            arguments[i].value = worker->stage.mailbox_address;
        }
        // The driver reads only as many bytes, and as many arguments, as the entry declares.
        values[i] = &arguments[i].value;
    }
    void *function = NULL;
    bool ok =
        (module->handle || DRIVER_CALL(driver, module_load, &module->handle, module->cubin.data)) &&
        DRIVER_CALL(driver, module_function, &function, module->handle, entry) &&
        DRIVER_CALL(driver, launch, function, step->grid[0], step->grid[1], step->grid[2], 1, 1, 1,
                    0, NULL, values, NULL);
    free(values);
    return ok;
}

static bool take_steps(struct worker *worker, struct buffer *steps) {
    bool ok = true;
    for (size_t at = 0; ok && at < steps->size;) {
        struct request_step *step = (struct request_step *)(steps->data + at);
        struct request_argument *arguments = (struct request_argument *)(step + 1);
        const char *entry = (const char *)(arguments + step->argument_count);
        at = (size_t)(entry - steps->data) + step->name_size;
        switch ((enum plan_action)step->action) {
        case PLAN_LAUNCH:
            ok = launch(worker, step, arguments, entry);
            break;
        case PLAN_RELOAD:
            ok = reset_globals(worker);
            break;
        case PLAN_SAVE:
            ok = stage_save(&worker->stage, step->offset, step->size);
            break;
        case PLAN_EXCHANGE:
            ok = stage_exchange(&worker->stage, step->offset, step->size);
            break;
        }
    }
    return ok;
}

static bool perform(struct worker *worker, const struct request *request, struct buffer *body,
                    struct reply *reply, struct buffer *pages) {
    switch ((enum request_kind)request->kind) {
    case REQUEST_CLEAR:
        return stage_clear(&worker->stage, request->index);
    case REQUEST_INPUT:
        return stage_keep_input(&worker->stage, request->index, body->data, body->size);
    case REQUEST_MODULE:
        return keep_module(worker, request, body);
    case REQUEST_RUN:
        return reset_globals(worker) && stage_begin(&worker->stage, request->index) &&
               take_steps(worker, body) && stage_end(&worker->stage, reply, pages);
    }
    return false;
}

static void describe_failure(struct worker *worker, const struct request *request,
                             struct reply *reply) {
    struct driver *driver = &worker->driver;
    reply->result = driver->failure;
    if (request->kind == REQUEST_RUN && driver_is_fault(driver->failure)) {
        driver_wait(driver); // which is when an assertion's text comes out
        reply->status = REPLY_FAULT;
        memcpy(&reply->alarm, worker->stage.mailbox, sizeof reply->alarm);
        snprintf(reply->text, sizeof reply->text, "%s", driver_failure_name(driver));
    } else {
        struct error error;
        driver_explain(driver, &error);
        reply->status = REPLY_FAILURE;
        snprintf(reply->text, sizeof reply->text, "%.*s", PROTOCOL_TEXT - 1, error.message);
    }
}

// Returns whether the worker can go on.
static bool serve(struct worker *worker, const struct request *request) {
    struct buffer body = {0};
    struct buffer printed = {0};
    struct buffer pages = {0};
    struct reply reply = {.status = REPLY_DONE};
    bool ok = receive(buffer_extend(&body, request->size), request->size);
    if (ok && !perform(worker, request, &body, &reply, &pages)) {
        describe_failure(worker, request, &reply);
    }
    ok = ok && take_output(worker, &printed);
    reply.base = worker->stage.base;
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
    bool ok = start(&worker, ordinal, &greeting, &error);
    snprintf(greeting.failure, sizeof greeting.failure, "%.*s", PROTOCOL_TEXT - 1, error.message);
    ok = transmit(&greeting, sizeof greeting) && ok;
    struct request request;
    while (ok && receive(&request, sizeof request)) {
        ok = serve(&worker, &request);
    }
    // The driver's exit handlers would only tidy a context that is about to go, or is broken.
    _exit(ok ? EXIT_SUCCESS : EXIT_FAILURE);
}
