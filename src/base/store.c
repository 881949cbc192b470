#include "base/store.h"

#include "base/file.h"
#include "base/list.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define EXTENSION ".entry"
#define PARTIAL_PREFIX ".partial-"

enum {
    MAX_ENTRY_BYTES = 1 << 30,
    KEY_DIGITS = 32,
    ABANDONED_SECONDS = 3600,
};

struct entry {
    const char *name;
    uint64_t size;
    struct timespec used;
};

static const char *entry_path(struct arena *arena, const char *folder, struct hash key) {
    return arena_format(arena, "%s/%s" EXTENSION, folder, hash_hex(key).text);
}

// An entry's file starts with this. It covers the key too, so a renamed file counts as damaged.
static struct hash checksum(struct hash key, const void *bytes, size_t size) {
    hash_add_bytes(&key, bytes, size);
    return key;
}

static bool is_intact(struct hash key, const struct buffer *file) {
    struct hash stored;
    if (file->size < sizeof stored) {
        return false;
    }
    memcpy(&stored, file->data, sizeof stored);
    return hash_equal(stored,
                      checksum(key, file->data + sizeof stored, file->size - sizeof stored));
}

bool store_get(const char *folder, struct hash key, struct buffer *bytes) {
    if (!folder) {
        return false;
    }
    struct arena arena = {0};
    struct buffer file = {0};
    struct error ignored;
    const char *path = entry_path(&arena, folder, key);
    bool found = file_read(path, MAX_ENTRY_BYTES, &file, &ignored) && is_intact(key, &file);
    if (found) {
        buffer_append(bytes, file.data + sizeof(struct hash), file.size - sizeof(struct hash));
        utimensat(AT_FDCWD, path, NULL, 0);
    }
    buffer_free(&file);
    arena_free(&arena);
    return found;
}

bool store_put(const char *folder, struct hash key, const void *bytes, size_t size,
               struct error *error) {
    if (!folder) {
        return true;
    }
    struct arena arena = {0};
    struct buffer file = {0};
    struct hash sum = checksum(key, bytes, size);
    buffer_append(&file, &sum, sizeof sum);
    buffer_append(&file, bytes, size);
    bool ok = file_write(entry_path(&arena, folder, key), file.data, file.size, error);
    buffer_free(&file);
    arena_free(&arena);
    return ok;
}

static bool is_entry_name(const char *name) {
    return strspn(name, "0123456789abcdef") == KEY_DIGITS &&
           strcmp(name + KEY_DIGITS, EXTENSION) == 0;
}

static bool is_abandoned(const char *name, const struct stat *status) {
    return strncmp(name, PARTIAL_PREFIX, strlen(PARTIAL_PREFIX)) == 0 &&
           time(NULL) - status->st_mtime > ABANDONED_SECONDS;
}

static int compare_use(const void *left, const void *right) {
    struct timespec a = ((const struct entry *)left)->used;
    struct timespec b = ((const struct entry *)right)->used;
    if (a.tv_sec != b.tv_sec) {
        return a.tv_sec < b.tv_sec ? -1 : 1;
    }
    return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

void store_trim(const char *folder, uint64_t limit) {
    DIR *listing = folder ? opendir(folder) : NULL;
    if (!listing) {
        return;
    }
    struct arena arena = {0};
    LIST(struct entry) entries = {0};
    uint64_t total = 0;
    for (struct dirent *item = readdir(listing); item; item = readdir(listing)) {
        struct stat status;
        if (fstatat(dirfd(listing), item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
            continue;
        }
        if (is_entry_name(item->d_name)) {
            struct entry entry = {arena_string(&arena, item->d_name), (uint64_t)status.st_size,
                                  status.st_mtim};
            LIST_ADD(&arena, entries, entry);
            total += entry.size;
        } else if (is_abandoned(item->d_name, &status)) {
            unlinkat(dirfd(listing), item->d_name, 0);
        }
    }
    LIST_SORT(entries, compare_use);
    for (size_t i = 0; i < entries.count && total > limit; i++) {
        unlinkat(dirfd(listing), entries.items[i].name, 0);
        total -= entries.items[i].size;
    }
    closedir(listing);
    arena_free(&arena);
}

const char *store_default_folder(struct arena *arena) {
    static const struct {
        const char *variable;
        const char *below;
    } homes[] = {
        {"TILEREF_CACHE", ""},
        {"XDG_CACHE_HOME", "/tileref-mutate"},
        {"HOME", "/.cache/tileref-mutate"},
    };
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        const char *home = getenv(homes[i].variable);
        if (home && *home) {
            return arena_format(arena, "%s%s", home, homes[i].below);
        }
    }
    return NULL;
}
