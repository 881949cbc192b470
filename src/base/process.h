// Child processes. No shell is ever involved, and a child is killed when this process ends.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/stop.h"

#include <sys/types.h>

// The descriptor on which a child finds its end of the channel.
enum {
    PROCESS_CHANNEL = 3,
};

struct process_command {
    const char *const *arguments; // ends with NULL; the first is looked up in PATH
    // Changes to the environment, ending with NULL: "NAME=VALUE" sets and "NAME" clears.
    const char *const *environment;
};

struct process {
    pid_t id;
    int channel;             // a stream socket to the child
    int output;              // the child's standard output and error
    struct buffer printed;   // the first mebibyte of those, collected while waiting on the child
    const atomic_bool *stop; // may be set once it has started; a transfer then ends as PROCESS_LATE
};

enum process_transfer {
    PROCESS_DONE,
    PROCESS_CLOSED, // the child ended, or closed the channel
    PROCESS_LATE,
};

struct process_exit {
    bool late;     // it was killed at the deadline
    bool is_stuck; // it is late, and killing it did not end it
    int signal;    // that ended it, or 0
    int status;
    double processor_seconds; // its own, and those of the children that it waited for
};

// The child is killed when the calling thread ends, so a child that is kept must be started by a
// thread that lasts as long.
bool process_start(struct process *process, const struct process_command *command,
                   struct error *error);

// Deadlines are on clock_seconds().
enum process_transfer process_send(struct process *process, const void *bytes, size_t size,
                                   double deadline);
enum process_transfer process_receive(struct process *process, void *bytes, size_t size,
                                      double deadline);

// Closes the channel, waits until the deadline, then kills the child and all that it started. A
// deadline of 0 kills at once. The caller still owns `printed`.
struct process_exit process_finish(struct process *process, double deadline);

// Runs a program that should answer at once, and fails unless it exits with 0. `printed` must be
// empty, and the caller frees it either way.
bool process_query(const char *const *arguments, struct buffer *printed, struct error *error);

// The same for a long answer: appends all of its standard output, and none of its errors.
bool process_capture(const char *const *arguments, struct buffer *answer, struct error *error);

// The Python to run: $TILEREF_PYTHON, else python3.
const char *process_python(void);

// "exited with status 1", "was killed by signal 11 (Segmentation fault)" or "did not end in time".
void process_describe(struct process_exit ending, struct buffer *text);
