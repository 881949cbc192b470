#include "exec/gpu/device/runner.h"

#include "base/die.h"
#include "base/file.h"
#include "base/heap.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    OLDEST_CAPABILITY = 80,
};

// The Driver API knows only the version of CUDA. The release is the first word of the kernel
// module's banner that is digits and dots.
static void describe_driver(int version, struct cuda_description *description) {
    struct buffer banner = {0};
    struct error ignored;
    const char *release = "";
    char *rest = NULL;
    if (file_read("/proc/driver/nvidia/version", 1 << 16, &banner, &ignored)) {
        for (char *word = strtok_r(banner.data, " \n", &rest); word && !*release;
             word = strtok_r(NULL, " \n", &rest)) {
            release = strchr(word, '.') && strspn(word, "0123456789.") == strlen(word) ? word : "";
        }
    }
    snprintf(description->driver, sizeof description->driver, "%.30s%sCUDA %d.%d", release,
             *release ? ", " : "", version / 1000, version % 1000 / 10);
    buffer_free(&banner);
}

static bool survey(struct driver *driver, int ordinal, struct greeting *greeting) {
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
             (i != ordinal || DRIVER_CALL(driver, device_name, greeting->description.gpu,
                                          sizeof greeting->description.gpu, device));
        greeting->capabilities[i] = 10 * major + minor;
    }
    return ok;
}

bool runner_open(struct runner *runner, int ordinal, struct greeting *greeting,
                 struct error *error) {
    struct cuda_description *description = &greeting->description;
    *runner = (struct runner){.ordinal = ordinal};
    if (!driver_open(&runner->driver, error)) {
        return false;
    }
    if (!survey(&runner->driver, ordinal, greeting)) {
        return driver_explain(&runner->driver, error);
    }
    if (ordinal < 0 || ordinal >= greeting->gpu_count) {
        return error_set(error, ERROR_MACHINE, "there is no GPU %d", ordinal);
    }
    snprintf(description->arch, sizeof description->arch, "sm_%d", greeting->capabilities[ordinal]);
    describe_driver(runner->driver.version, description);
    return greeting->capabilities[ordinal] >= OLDEST_CAPABILITY ||
           error_set(error, ERROR_MACHINE, "%s is %s, and Tile IR needs sm_%d or later",
                     description->gpu, description->arch, OLDEST_CAPABILITY);
}

bool runner_enter(struct runner *runner, struct error *error) {
    struct driver *driver = &runner->driver;
    runner->callers_context = NULL;
    return (DRIVER_CALL(driver, context_get, &runner->callers_context) &&
            driver->failure == DRIVER_SUCCESS &&
            (!runner->callers_context || driver_wait(driver)) &&
            driver_select(driver, runner->ordinal) &&
            (runner->callers_context == driver->context || driver_wait(driver))) ||
           driver_explain(driver, error);
}

bool runner_resume(struct runner *runner, struct error *error) {
    struct driver *driver = &runner->driver;
    runner->callers_context = NULL;
    return (DRIVER_CALL(driver, context_get, &runner->callers_context) &&
            driver->failure == DRIVER_SUCCESS && driver_select(driver, runner->ordinal)) ||
           driver_explain(driver, error);
}

bool runner_open_stage(struct runner *runner, struct error *error) {
    return runner->stage.driver || stage_open(&runner->stage, &runner->driver) ||
           driver_explain(&runner->driver, error);
}

void runner_leave(struct runner *runner) {
    DRIVER_CALL(&runner->driver, context_set, runner->callers_context);
}

static bool unload(struct runner *runner, struct loaded_module *module) {
    void *handle = module->handle;
    module->handle = NULL;
    return !handle ||
           (driver_wait(&runner->driver) && DRIVER_CALL(&runner->driver, module_unload, handle));
}

// Loading a module anew is the one way to reset its globals that needs no list of them.
static bool reset_globals(struct runner *runner) {
    bool ok = true;
    for (size_t i = 0; ok && i < runner->modules.count; i++) {
        ok = !runner->modules.items[i].has_globals || unload(runner, &runner->modules.items[i]);
    }
    return ok;
}

static bool keep_module(struct runner *runner, const struct request *request,
                        const struct buffer *cubin) {
    while (runner->modules.count <= request->index) {
        LIST_PUSH(runner->modules, (struct loaded_module){0});
    }
    struct loaded_module *module = &runner->modules.items[request->index];
    bool ok = unload(runner, module);
    buffer_truncate(&module->cubin, 0);
    buffer_append(&module->cubin, cubin->data, cubin->size);
    module->has_globals = request->has_globals;
    return ok;
}

static bool launch(struct runner *runner, const struct request_step *step,
                   struct request_argument *arguments, const char *entry) {
    struct driver *driver = &runner->driver;
    REQUIRE(step->module < runner->modules.count);
    struct loaded_module *module = &runner->modules.items[step->module];
    void **values = heap_alloc(step->argument_count, sizeof *values);
    for (size_t i = 0; i < step->argument_count; i++) {
        if (arguments[i].kind == ARGUMENT_OFFSET) {
            arguments[i].value += runner->stage.base;
        } else if (arguments[i].kind == ARGUMENT_STATUS_WORD) {
            arguments[i].value = runner->stage.status_word.address;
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

static bool has_reported(const struct runner *runner) {
    struct status_word word;
    memcpy(&word, runner->stage.status_word.bytes, sizeof word);
    return word.assertion || word.out_of_fuel;
}

static bool take_steps(struct runner *runner, struct buffer *steps) {
    bool ok = true;
    for (size_t at = 0; ok && at < steps->size;) {
        struct request_step *step = (struct request_step *)(steps->data + at);
        struct request_argument *arguments = (struct request_argument *)(step + 1);
        const char *entry = (const char *)(arguments + step->argument_count);
        at = (size_t)(entry - steps->data) + step->name_size;
        switch ((enum plan_action)step->action) {
        case PLAN_LAUNCH:
            ok = launch(runner, step, arguments, entry);
            // A later launch may rely on what this one asserts.
            if (ok && step->may_assert && at < steps->size) {
                ok = driver_wait(&runner->driver);
                at = has_reported(runner) ? steps->size : at;
            }
            break;
        case PLAN_RELOAD:
            ok = reset_globals(runner);
            break;
        case PLAN_SAVE:
            ok = stage_save(&runner->stage, step->offset, step->size);
            break;
        case PLAN_EXCHANGE:
            ok = stage_exchange(&runner->stage, step->offset, step->size);
            break;
        }
    }
    return ok;
}

static bool run(struct runner *runner, const struct request *request, struct buffer *steps,
                struct reply *reply, struct buffer *pages) {
    struct stage *stage = &runner->stage;
    bool ok = reset_globals(runner) && stage_begin(stage, request->index) &&
              take_steps(runner, steps) && (!request->keeps || stage_keep(stage)) &&
              (!request->element_size || stage_compare(stage, request->element_size, reply));
    bool sends_pages = request->kind == REQUEST_RUN && (!request->element_size || reply->differs);
    return ok && (sends_pages ? stage_end(stage, reply, pages) : stage_leave(stage));
}

static bool perform(struct runner *runner, const struct request *request, struct buffer *body,
                    struct reply *reply, struct buffer *pages) {
    struct stage *stage = &runner->stage;
    switch ((enum request_kind)request->kind) {
    case REQUEST_CLEAR:
        return stage_clear(stage, request->index);
    case REQUEST_INPUT:
        return stage_add_input(stage, request->index, body->size) &&
               DRIVER_CALL(&runner->driver, upload, stage->inputs.items[request->index].address,
                           body->data, body->size) &&
               stage_seal_input(stage, request->index);
    case REQUEST_MODULE:
        return keep_module(runner, request, body);
    case REQUEST_RUN:
    case REQUEST_RUN_IN_PLACE:
        return run(runner, request, body, reply, pages);
    }
    return false;
}

static void describe_failure(struct runner *runner, const struct request *request,
                             struct reply *reply) {
    struct driver *driver = &runner->driver;
    if (request->kind >= REQUEST_RUN && driver_is_fault(driver->failure)) {
        reply->status = REPLY_FAULT;
        COPY_TEXT(reply->text, driver_failure_name(driver));
    } else {
        struct error error;
        driver_explain(driver, &error);
        reply->status = REPLY_FAILURE;
        COPY_TEXT(reply->text, error.message);
    }
}

struct reply runner_perform(struct runner *runner, const struct request *request,
                            struct buffer *body, struct buffer *pages) {
    struct reply reply = {.status = REPLY_DONE};
    if (!perform(runner, request, body, &reply, pages)) {
        describe_failure(runner, request, &reply);
    }
    if (reply.status != REPLY_FAILURE) {
        memcpy(&reply.status_word, runner->stage.status_word.bytes, sizeof reply.status_word);
    }
    reply.base = runner->stage.base;
    return reply;
}

void runner_close(struct runner *runner) {
    struct error ignored;
    bool is_usable = runner->stage.driver && runner_enter(runner, &ignored);
    for (size_t i = 0; i < runner->modules.count; i++) {
        is_usable = is_usable && unload(runner, &runner->modules.items[i]);
        buffer_free(&runner->modules.items[i].cubin);
    }
    if (is_usable) {
        stage_close(&runner->stage);
    }
    if (runner->stage.driver) {
        runner_leave(runner);
    }
    driver_close(&runner->driver);
    free(runner->modules.items);
    free(runner->stage.inputs.items);
}
