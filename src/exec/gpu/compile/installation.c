#include "exec/gpu/compile/installation.h"

#include "base/file.h"
#include "base/list.h"
#include "base/process.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LIBRARY_BYTES = 1 << 30,
};

struct part {
    const char *name;
    const char *package;
    const char *places[3]; // in the order that tileiras tries them; see `locate`
    bool (*read_banner)(const char *path, struct buffer *text);
};

static bool ask_version(const char *path, struct buffer *text) {
    return process_query((const char *[]){path, "--version", NULL}, text, &(struct error){0});
}

static bool read_whole(const char *path, struct buffer *text) {
    return file_read(path, MAX_LIBRARY_BYTES, text, &(struct error){0});
}

static const struct part parts[] = {
    {"libnvvm", "nvidia-nvvm", {"nvvm/lib64/libnvvm.so", "lib/libnvvm.so.4"}, read_whole},
    {"ptxas", "nvidia-cuda-nvcc", {"bin/ptxas", "ptxas"}, ask_version},
};

// A place is under the folder above that of tileiras, and a bare name is looked for on the PATH.
static const char *locate(struct arena *arena, const char *root, const struct part *part,
                          struct buffer *banner) {
    for (const char *const *place = part->places; *place; place++) {
        const char *path = strchr(*place, '/') ? file_join(arena, root, *place) : *place;
        buffer_truncate(banner, 0);
        if (part->read_banner(path, banner)) {
            return path;
        }
    }
    return NULL;
}

static bool check_part(const struct tileiras *tool, const char *root, const struct part *part,
                       bool must_be_there, struct error *error) {
    struct arena arena = {0};
    struct buffer banner = {0};
    struct tileiras found = {0};
    const char *path = locate(&arena, root, part, &banner);
    const char *advice = arena_format(&arena, "pip install %s==%s", part->package, tool->version);
    bool ok = true;
    if (!path && must_be_there) {
        ok = error_set(error, ERROR_MACHINE, "tileiras %s has no %s under %s; %s", tool->version,
                       part->name, root, advice);
    } else if (path && tileiras_read_banner(&banner, &found) && found.release != tool->release) {
        ok = error_set(error, ERROR_MACHINE, "tileiras is %s, but its %s is %s (%s); %s",
                       tool->version, part->name, found.version,
                       strchr(path, '/') ? path : "from the PATH", advice);
    }
    buffer_free(&banner);
    arena_free(&arena);
    return ok;
}

bool installation_check(const struct tileiras *tool, bool must_be_there, struct error *error) {
    struct arena arena = {0};
    char program[PATH_MAX];
    const char *root = file_folder(
        &arena, file_folder(&arena, realpath(tool->path, program) ? program : tool->path));
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(parts); i++) {
        ok = check_part(tool, root, &parts[i], must_be_there, error);
    }
    arena_free(&arena);
    return ok;
}
