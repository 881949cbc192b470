#include "exec/gpu/compile/tileiras.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/list.h"
#include "base/process.h"

#include <errno.h>
#include <ftw.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define IN_PACKAGES "nvidia/cu13/bin/tileiras"

enum {
    MAX_CUBIN_BYTES = 256 << 20,
    MAX_MESSAGE = 300,
};

static const char *find_beside_program(struct arena *arena) {
    const char *program = file_own_program(arena);
    const char *folder = program ? file_folder(arena, program) : NULL;
    if (!folder) {
        return NULL;
    }
    // The folder's own name must not be read as a pattern.
    struct buffer pattern = {0};
    for (const char *letter = file_folder(arena, folder); *letter; letter++) {
        buffer_format(&pattern, "%s%c", strchr("*?[\\", *letter) ? "\\" : "", *letter);
    }
    buffer_text(&pattern, "/.tools/venv/lib/python3*/site-packages/" IN_PACKAGES);
    glob_t found;
    const char *path =
        glob(pattern.data, 0, NULL, &found) == 0 ? arena_string(arena, found.gl_pathv[0]) : NULL;
    globfree(&found);
    buffer_free(&pattern);
    return path;
}

// A wheel's program lies in the folder bin of its Python package.
static const char *find_beside_package(struct arena *arena) {
    const char *program = file_own_program(arena);
    const char *package = program ? file_folder(arena, file_folder(arena, program)) : NULL;
    if (!package || !file_exists(file_join(arena, package, "__init__.py"))) {
        return NULL;
    }
    const char *path = file_join(arena, file_folder(arena, package), IN_PACKAGES);
    return access(path, X_OK) == 0 ? path : NULL;
}

static const char *find_in(struct arena *arena, const char *folders, const char *separator,
                           const char *name) {
    char *rest = NULL;
    for (char *folder = strtok_r(arena_string(arena, folders), separator, &rest); folder;
         folder = strtok_r(NULL, separator, &rest)) {
        const char *path = file_join(arena, folder, name);
        if (folder[0] == '/' && access(path, X_OK) == 0) {
            return path;
        }
    }
    return NULL;
}

static const char *find_on_path(struct arena *arena) {
    const char *folders = getenv("PATH");
    return folders ? find_in(arena, folders, ":", "tileiras") : NULL;
}

static const char *find_in_python(struct arena *arena) {
    const char *arguments[] = {process_python(), "-c", "import sys; print(*sys.path, sep='\\n')",
                               NULL};
    struct buffer folders = {0};
    struct error ignored;
    const char *path = process_query(arguments, &folders, &ignored)
                           ? find_in(arena, buffer_string(&folders), "\n", IN_PACKAGES)
                           : NULL;
    buffer_free(&folders);
    return path;
}

void tileiras_set_version(struct tileiras *tool, const char *version) {
    snprintf(tool->version, sizeof tool->version, "%.*s", (int)strcspn(version, " \r\n"), version);
    char *rest = NULL;
    long major = strtol(version, &rest, 10);
    tool->release = major > 13                    ? INT_MAX
                    : major == 13 && *rest == '.' ? (int)strtol(rest + 1, NULL, 10)
                                                  : 0;
}

// Such as "Cuda compilation tools, release 13.5, V13.5.79".
bool tileiras_read_banner(const struct buffer *bytes, struct tileiras *tool) {
    static const char start[] = "Cuda compilation tools, release ";
    const char *line = memmem(buffer_string(bytes), bytes->size, start, strlen(start));
    const char *version = line ? strstr(line, ", V") : NULL;
    if (version) {
        tileiras_set_version(tool, version + strlen(", V"));
    }
    return version;
}

static bool read_version(struct tileiras *tool, struct error *error) {
    struct buffer printed = {0};
    bool ok = process_query((const char *[]){tool->path, "--version", NULL}, &printed, error) &&
              (tileiras_read_banner(&printed, tool) ||
               error_set(error, ERROR_MACHINE, "%s --version names no version", tool->path));
    buffer_free(&printed);
    return ok;
}

bool tileiras_find(struct tileiras *tool, struct error *error) {
    static const char *(*const searches[])(struct arena *) = {
        find_beside_program, find_beside_package, find_on_path, find_in_python};
    *tool = (struct tileiras){0};
    struct arena arena = {0};
    const char *path = getenv("TILEREF_TILEIRAS");
    path = path && *path ? path : NULL;
    for (size_t i = 0; !path && i < COUNT_OF(searches); i++) {
        path = searches[i](&arena);
    }
    COPY_TEXT(tool->path, path ? path : "");
    arena_free(&arena);
    if (!tool->path[0]) {
        return error_set(
            error, ERROR_MACHINE,
            "tileiras is not installed; pip install nvidia-cuda-tileiras, nvidia-nvvm "
            "and nvidia-cuda-nvcc of one release, or set TILEREF_TILEIRAS to its path");
    }
    return read_version(tool, error);
}

// The first line that reports an error, else the first of all.
static void append_cause(struct buffer *output, const char *printed) {
    const char *line = strstr(printed, "error:");
    line = line ? line : printed;
    size_t length = strcspn(line, "\r\n");
    if (length > 0) {
        buffer_format(output, ": %.*s", length < MAX_MESSAGE ? (int)length : MAX_MESSAGE, line);
    }
}

static bool mentions(const char *printed, const char *const *phrases) {
    while (*phrases && !strcasestr(printed, *phrases)) {
        phrases++;
    }
    return *phrases;
}

static enum tileiras_result classify(struct process_exit ending, const char *printed) {
    static const char *const machine[] = {"No space left",
                                          "quota exceeded",
                                          "out of memory",
                                          "bad_alloc",
                                          "Cannot allocate",
                                          "IO failure",
                                          NULL};
    static const char *const architecture[] = {"Incompatibility with architecture", NULL};
    if (ending.late) {
        return TILEIRAS_LATE;
    }
    if (ending.signal == SIGKILL || ending.signal == SIGTERM || ending.signal == SIGXFSZ ||
        mentions(printed, machine)) {
        return TILEIRAS_FAILED;
    }
    if (ending.signal) {
        return TILEIRAS_CRASHED;
    }
    if (mentions(printed, architecture)) {
        return TILEIRAS_UNSUPPORTED;
    }
    // It has been seen to report an error, write a cubin and exit with 0.
    if (strstr(printed, "error:")) {
        return TILEIRAS_REFUSED;
    }
    return ending.status == 0 ? TILEIRAS_COMPILED : TILEIRAS_FAILED;
}

// Nothing is sent on the channel: it closes when the program ends.
static struct process_exit wait_for(struct process *process, double seconds,
                                    const atomic_bool *stop) {
    double deadline = clock_seconds() + seconds;
    char unused;
    while (!(stop && *stop) && clock_seconds() < deadline &&
           process_receive(process, &unused, 1, 0) != PROCESS_CLOSED) {
    }
    return process_finish(process, stop && *stop ? 0 : deadline);
}

static enum tileiras_result run_in(const struct tileiras *tool,
                                   const struct tileiras_request *request, const char *folder,
                                   struct arena *arena, struct buffer *output, double *used) {
    const char *input = file_join(arena, folder, "kernel.tileirbc");
    const char *cubin = file_join(arena, folder, "kernel.cubin");
    const char *arguments[] = {tool->path,
                               arena_format(arena, "--gpu-name=%s", request->arch),
                               arena_format(arena, "--opt-level=%d", request->opt_level),
                               "-o",
                               cubin,
                               input,
                               NULL};
    // With another release's toolkit in these, every compile fails and does not say why.
    const char *environment[] = {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT",
                                 arena_format(arena, "TMPDIR=%s", folder), NULL};
    struct process process;
    struct error error = {0};
    if (!file_write(input, request->bytecode->data, request->bytecode->size, &error) ||
        !process_start(&process, &(struct process_command){arguments, environment}, &error)) {
        buffer_format(output, "tileiras could not run: %s", error.message);
        return TILEIRAS_FAILED;
    }
    struct process_exit ending = wait_for(&process, request->seconds, request->stop);
    enum tileiras_result result = classify(ending, buffer_string(&process.printed));
    *used = ending.processor_seconds;
    if (result != TILEIRAS_COMPILED) {
        buffer_text(output, "tileiras ");
        process_describe(ending, output);
        append_cause(output, buffer_string(&process.printed));
    } else if (!file_read(cubin, MAX_CUBIN_BYTES, output, &error) || output->size == 0) {
        buffer_truncate(output, 0);
        buffer_text(output, "tileiras wrote no cubin");
        result = TILEIRAS_FAILED;
    }
    buffer_free(&process.printed);
    return result;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

enum tileiras_result tileiras_run(const struct tileiras *tool,
                                  const struct tileiras_request *request, struct buffer *output,
                                  double *used) {
    struct arena arena = {0};
    const char *parent = getenv("TMPDIR");
    char *folder = file_join(&arena, parent && *parent ? parent : "/tmp", "tileref-XXXXXX");
    enum tileiras_result result = TILEIRAS_FAILED;
    if (mkdtemp(folder)) {
        result = run_in(tool, request, folder, &arena, output, used);
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    } else {
        buffer_format(output, "cannot make a folder for tileiras: %s", strerror(errno));
    }
    arena_free(&arena);
    return result;
}
