#include "base/file.h"

#include "base/heap.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LARGEST_HASHED_FILE = 1 << 30,
};

bool file_read(const char *path, size_t limit, struct buffer *contents, struct error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return error_at(error, path, 0, 0, "cannot read: %s", strerror(errno));
    }
    // A regular file that is too large is refused unread. A pipe has no size, so it is counted.
    struct stat status;
    size_t total = fstat(descriptor, &status) == 0 && (size_t)status.st_size > limit ? SIZE_MAX : 0;
    int cause = 0;
    for (ssize_t got = 1; got > 0 && total <= limit; total += (size_t)got) {
        char chunk[16384];
        got = TEMP_FAILURE_RETRY(read(descriptor, chunk, sizeof chunk));
        cause = got < 0 ? errno : 0;
        buffer_append(contents, chunk, got > 0 ? (size_t)got : 0);
    }
    close(descriptor);
    if (cause != 0) {
        return error_at(error, path, 0, 0, "cannot read: %s", strerror(cause));
    }
    return total <= limit ||
           error_at(error, path, 0, 0, "the file is larger than the limit of %zu bytes", limit);
}

bool file_hash(const char *path, struct hash *hash, struct error *error) {
    struct buffer contents = {0};
    bool ok = file_read(path, LARGEST_HASHED_FILE, &contents, error);
    *hash = hash_bytes(contents.data, contents.size);
    buffer_free(&contents);
    return ok;
}

// A full or broken disk is the machine's failure. Anything else is a bad path from the user.
static bool cannot(const char *verb, const char *path, int cause, struct error *error) {
    error_at(error, path, 0, 0, "cannot %s: %s", verb, strerror(cause));
    if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG || cause == EIO) {
        error->kind = ERROR_MACHINE;
    }
    return false;
}

// Returns 0 or the cause of the failure.
static int write_all(const char *path, int flags, const char *bytes, size_t size) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC | flags, 0666);
    if (descriptor < 0) {
        return errno;
    }
    int cause = 0;
    for (size_t done = 0; done < size && cause == 0;) {
        ssize_t wrote = TEMP_FAILURE_RETRY(write(descriptor, bytes + done, size - done));
        cause = wrote < 0 ? errno : 0;
        done += (size_t)wrote;
    }
    return close(descriptor) != 0 && cause == 0 ? errno : cause;
}

bool file_write(const char *path, const void *bytes, size_t size, struct error *error) {
    struct arena arena = {0};
    const char *folder = file_folder(&arena, path);
    // The host's name keeps apart the jobs of a cluster that share a folder.
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    const char *partial = arena_format(&arena, "%s/.partial-%s-%d", folder, host, (int)gettid());
    bool ok = file_make_folder(folder, error);
    if (ok) {
        int cause = write_all(partial, O_CREAT | O_TRUNC | O_NOFOLLOW, bytes, size);
        struct stat old;
        if (cause == 0 && stat(path, &old) == 0) {
            chmod(partial, old.st_mode & 0777);
        }
        if (cause == 0 && rename(partial, path) != 0) {
            cause = errno;
        }
        if (cause != 0) {
            unlink(partial);
            ok = cannot("write", path, cause, error);
        }
    }
    arena_free(&arena);
    return ok;
}

bool file_write_through(const char *path, const void *bytes, size_t size, struct error *error) {
    if (file_exists(path) && !file_is_regular(path)) {
        int cause = write_all(path, 0, bytes, size);
        return cause == 0 || cannot("write", path, cause, error);
    }
    char *target = realpath(path, NULL);
    bool ok = file_write(target ? target : path, bytes, size, error);
    free(target);
    return ok;
}

bool file_make_folder(const char *path, struct error *error) {
    if (file_is_folder(path)) {
        return true;
    }
    char *prefix = heap_format("%s/", path);
    int cause = 0;
    for (char *slash = strchr(prefix + 1, '/'); slash && !cause; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(prefix, 0777) != 0 && errno != EEXIST) {
            cause = errno;
        }
        *slash = '/';
    }
    free(prefix);
    return file_is_folder(path) || cannot("make the folder", path, cause ? cause : ENOTDIR, error);
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool file_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

char *file_join(struct arena *arena, const char *folder, const char *name) {
    if (name[0] == '/' || folder[0] == '\0' || strcmp(folder, ".") == 0) {
        return arena_string(arena, name);
    }
    return arena_format(arena, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                        name);
}

char *file_folder(struct arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash) {
        return arena_string(arena, ".");
    }
    return arena_substring(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

const char *file_name(const char *path) {
    return basename(path); // GNU's, which leaves the path as it is
}

char *file_stem(struct arena *arena, const char *path) {
    const char *name = file_name(path);
    const char *dot = strrchr(name, '.');
    return arena_substring(arena, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

bool file_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(file_name(path), '.');
    return dot && strcmp(dot, extension) == 0;
}

char *file_own_program(struct arena *arena) {
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    return length > 0 ? arena_substring(arena, path, (size_t)length) : NULL;
}
