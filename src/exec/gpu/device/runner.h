// The one place that launches kernels. It holds a CUDA context, and performs the requests of
// protocol.h: in a worker process for a case, and in a test's own process for its launches.
#pragma once

#include "exec/gpu/device/stage.h"

struct loaded_module {
    struct buffer cubin;
    bool has_globals;
    void *handle; // NULL until a launch needs it
};

struct runner {
    struct driver driver;
    int ordinal;
    void *callers_context; // from runner_enter to runner_leave; NULL if the thread had none
    struct stage stage;
    LIST(struct loaded_module) modules;
};

// Opens the driver and describes that GPU in the greeting. It makes no context.
bool runner_open(struct runner *runner, int ordinal, struct greeting *greeting,
                 struct error *error);
// Makes the GPU's context current, and waits for the work in it and in the one that the thread had.
// Even after a failure, runner_leave must follow: it gives the thread its own context back.
bool runner_enter(struct runner *runner, struct error *error);
// The same without the wait, for work that follows only the runner's own. Where processes share a
// GPU, each wait costs a turn of them all.
bool runner_resume(struct runner *runner, struct error *error);
void runner_leave(struct runner *runner);
// Sets up the stage unless there is one. The runner must have been entered.
bool runner_open_stage(struct runner *runner, struct error *error);
void runner_close(struct runner *runner);

// The steps in `body` are used up. After any reply but REPLY_DONE, the context is lost.
struct reply runner_perform(struct runner *runner, const struct request *request,
                            struct buffer *body, struct buffer *pages);
