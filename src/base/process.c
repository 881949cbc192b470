// A child gets a socket for messages, a pipe for its output, and a process group of its own, so
// that all that it starts can be killed with it. Every wait also drains that pipe, since a child
// would block on a full one. A second pipe, which closes on exec, carries errno if exec fails.
#include "base/process.h"

#include "base/clock.h"
#include "base/list.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PRINTED_LIMIT = 1 << 20,
    DYING_SECONDS = 10,
    QUERY_SECONDS = 30,
    CAPTURE_SECONDS = 300,
};

static bool is_changed(const char *entry, const char *const *changes) {
    size_t length = strcspn(entry, "=");
    for (; changes && *changes; changes++) {
        if (strcspn(*changes, "=") == length && memcmp(*changes, entry, length) == 0) {
            return true;
        }
    }
    return false;
}

static const char **changed_environment(const char *const *changes) {
    LIST(const char *) entries = {0};
    for (char **entry = environ; *entry; entry++) {
        if (!is_changed(*entry, changes)) {
            LIST_PUSH(entries, *entry);
        }
    }
    for (; changes && *changes; changes++) {
        if (strchr(*changes, '=')) {
            LIST_PUSH(entries, *changes);
        }
    }
    LIST_PUSH(entries, NULL);
    return entries.items;
}

struct child_setup {
    const char *const *arguments;
    const char **environment;
    pid_t parent;
    int channel;
    int output;
    int failure; // receives errno if the program cannot be run
    bool prints_to_channel;
};

// Runs between vfork and exec in the memory of its parent, so it may only make system calls.
static _Noreturn void become_child(const struct child_setup *setup) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // Its own group keeps a terminal's interrupt from reaching it before the parent.
    setpgid(0, 0);
    int failure = fcntl(setup->failure, F_DUPFD_CLOEXEC, PROCESS_CHANNEL + 1);
    int channel = fcntl(setup->channel, F_DUPFD_CLOEXEC, PROCESS_CHANNEL + 1);
    dup2(setup->output, STDOUT_FILENO);
    dup2(setup->output, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(channel, setup->prints_to_channel ? STDOUT_FILENO : PROCESS_CHANNEL);
    if (getppid() == setup->parent) {
        execvpe(setup->arguments[0], (char *const *)setup->arguments,
                (char *const *)setup->environment);
    }
    int cause = errno;
    _exit(write(failure, &cause, sizeof cause) < 0 ? 126 : 127);
}

// A fork would copy the page tables, and make every thread fault on each page that it next writes.
// posix_spawn cannot ask for the child to die with its parent.
__attribute__((noinline)) static pid_t spawn(const struct child_setup *setup) {
    // NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork,bugprone-unsafe-functions)
    pid_t id = vfork();
    if (id == 0) {
        become_child(setup); // NOLINT(clang-analyzer-unix.Vfork)
    }
    return id;
}

static void close_descriptor(int *descriptor) {
    if (*descriptor >= 0) {
        close(*descriptor);
    }
    *descriptor = -1;
}

static bool start(struct process *process, const struct process_command *command,
                  bool prints_to_channel, struct error *error) {
    int channel[2] = {-1, -1};
    int output[2] = {-1, -1};
    int failure[2] = {-1, -1};
    const char **environment = changed_environment(command->environment);
    pid_t id = -1;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) == 0 &&
        pipe2(output, O_CLOEXEC) == 0 && pipe2(failure, O_CLOEXEC) == 0) {
        struct child_setup setup = {command->arguments, environment, getpid(),         channel[1],
                                    output[1],          failure[1],  prints_to_channel};
        id = spawn(&setup);
    }
    int cause = id < 0 ? errno : 0;
    free(environment);
    close_descriptor(&channel[1]);
    close_descriptor(&output[1]);
    close_descriptor(&failure[1]);
    while (id > 0 && read(failure[0], &cause, sizeof cause) < 0 && errno == EINTR) {
    }
    close_descriptor(&failure[0]);
    *process = (struct process){.id = id, .channel = channel[0], .output = output[0]};
    if (cause != 0) {
        process_finish(process, 0);
        return error_set(error, ERROR_MACHINE, "cannot run %s: %s", command->arguments[0],
                         strerror(cause));
    }
    return true;
}

bool process_start(struct process *process, const struct process_command *command,
                   struct error *error) {
    return start(process, command, false, error);
}

static void collect_output(struct process *process) {
    char chunk[16384];
    ssize_t got = read(process->output, chunk, sizeof chunk);
    if (got > 0 && process->printed.size < PRINTED_LIMIT) {
        buffer_append(&process->printed, chunk, (size_t)got);
    } else if (got == 0 || (got < 0 && errno != EINTR)) {
        close_descriptor(&process->output);
    }
}

// Waits a while for the channel, collecting output meanwhile. Returns whether it is ready.
static bool wait_briefly(struct process *process, short events, int milliseconds) {
    struct pollfd watched[] = {{process->channel, events, 0}, {process->output, POLLIN, 0}};
    if (poll(watched, COUNT_OF(watched), milliseconds) > 0 && watched[1].revents) {
        collect_output(process);
    }
    return watched[0].revents != 0;
}

static enum process_transfer transfer(struct process *process, short direction, char *bytes,
                                      size_t size, double deadline) {
    for (size_t done = 0; done < size;) {
        if (stop_is_set(process->stop)) {
            return PROCESS_LATE;
        }
        if (!wait_briefly(process, direction, 50)) {
            if (clock_seconds() > deadline) {
                return PROCESS_LATE;
            }
            continue;
        }
        ssize_t moved =
            direction == POLLIN
                ? recv(process->channel, bytes + done, size - done, MSG_DONTWAIT)
                : send(process->channel, bytes + done, size - done, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (moved > 0) {
            done += (size_t)moved;
        } else if (moved == 0 || (errno != EINTR && errno != EAGAIN)) {
            return PROCESS_CLOSED;
        }
    }
    return PROCESS_DONE;
}

enum process_transfer process_send(struct process *process, const void *bytes, size_t size,
                                   double deadline) {
    return transfer(process, POLLOUT, (char *)bytes, size, deadline);
}

enum process_transfer process_receive(struct process *process, void *bytes, size_t size,
                                      double deadline) {
    return transfer(process, POLLIN, bytes, size, deadline);
}

// Leaves the child unreaped, so that its group's id cannot yet be given to another process.
static bool has_ended(pid_t id) {
    siginfo_t status = {0};
    return waitid(P_PID, (id_t)id, &status, WEXITED | WNOHANG | WNOWAIT) != 0 || status.si_pid;
}

static double seconds_of(struct timeval span) {
    return (double)span.tv_sec + (double)span.tv_usec * 1e-6;
}

// Even a killed process does not end while it waits inside a driver that has hung.
static bool dies_in_time(pid_t id) {
    double deadline = clock_seconds() + DYING_SECONDS;
    while (!has_ended(id)) {
        if (clock_seconds() > deadline) {
            return false;
        }
        poll(NULL, 0, 1);
    }
    return true;
}

struct process_exit process_finish(struct process *process, double deadline) {
    struct process_exit ending = {0};
    close_descriptor(&process->channel);
    if (process->id > 0) {
        while (!ending.late && !has_ended(process->id)) {
            ending.late = clock_seconds() > deadline;
            wait_briefly(process, 0, ending.late ? 0 : process->output >= 0 ? 20 : 1);
        }
        kill(-process->id, SIGKILL);
        ending.is_stuck = !dies_in_time(process->id);
        int status = 0;
        struct rusage usage = {0};
        while (!ending.is_stuck && wait4(process->id, &status, 0, &usage) < 0 && errno == EINTR) {
        }
        ending.processor_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
        ending.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        ending.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    }
    struct pollfd rest = {process->output, POLLIN, 0};
    while (process->output >= 0 && process->printed.size < PRINTED_LIMIT && poll(&rest, 1, 0) > 0) {
        collect_output(process);
    }
    close_descriptor(&process->output);
    process->id = -1;
    return ending;
}

bool process_query(const char *const *arguments, struct buffer *printed, struct error *error) {
    struct process process;
    if (!process_start(&process, &(struct process_command){arguments, NULL}, error)) {
        return false;
    }
    struct process_exit ending = process_finish(&process, clock_seconds() + QUERY_SECONDS);
    *printed = process.printed;
    return (!ending.late && !ending.signal && ending.status == 0) ||
           error_set(error, ERROR_MACHINE, "%s %s failed: %.300s", arguments[0], arguments[1],
                     buffer_string(printed));
}

bool process_capture(const char *const *arguments, struct buffer *answer, struct error *error) {
    struct process process;
    if (!start(&process, &(struct process_command){arguments, NULL}, true, error)) {
        return false;
    }
    double deadline = clock_seconds() + CAPTURE_SECONDS;
    bool is_whole = false;
    while (!is_whole && clock_seconds() < deadline) {
        char chunk[16384];
        ssize_t got = wait_briefly(&process, POLLIN, 50)
                          ? recv(process.channel, chunk, sizeof chunk, MSG_DONTWAIT)
                          : -1;
        buffer_append(answer, chunk, got > 0 ? (size_t)got : 0);
        is_whole = got == 0;
    }
    struct process_exit ending = process_finish(&process, deadline);
    const char *printed = buffer_string(&process.printed);
    bool ok = (is_whole && !ending.late && !ending.signal && ending.status == 0) ||
              error_set(error, ERROR_MACHINE, "%s failed: %.*s", arguments[0],
                        (int)strcspn(printed, "\n"), printed);
    buffer_free(&process.printed);
    return ok;
}

const char *process_python(void) {
    const char *python = getenv("TILEREF_PYTHON");
    return python && *python ? python : "python3";
}

void process_describe(struct process_exit ending, struct buffer *text) {
    if (ending.late) {
        buffer_text(text, "did not end in time");
    } else if (ending.signal) {
        buffer_format(text, "was killed by signal %d (%s)", ending.signal,
                      strsignal(ending.signal));
    } else {
        buffer_format(text, "exited with status %d", ending.status);
    }
}
