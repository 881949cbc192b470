#include "subject/place.h"

#include "base/file.h"

enum {
    LARGEST_SOURCE = 8 << 20,
};

int place_compare(struct place a, struct place b) {
    int order = a.file && b.file ? strcmp(a.file, b.file) : 0;
    return order ? order : a.line != b.line ? a.line - b.line : a.column - b.column;
}

// Debug information names a file as its compiler saw it, maybe on another machine.
static const char *find_file(struct arena *arena, const struct subject *subject,
                             const struct ir_location *location) {
    if (!location->scope) {
        return arena_string(arena, location->file);
    }
    const char *folder = file_folder(arena, subject->path);
    const struct ir_scope *source = location->scope->file;
    const char *candidates[] = {
        file_join(arena, folder, location->file),
        file_join(arena, source && source->directory ? source->directory : "", location->file),
        file_join(arena, folder, file_name(location->file)),
    };
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (file_exists(candidates[i])) {
            return candidates[i];
        }
    }
    return arena_string(arena, location->file);
}

struct place place_of(struct arena *arena, const struct subject *subject,
                      const struct ir_location *location) {
    location = ir_users_frame(location);
    if (!location) {
        return (struct place){arena_string(arena, subject->path), 0, 0};
    }
    bool counts_from_zero = location->scope && file_has_extension(location->file, ".py");
    return (struct place){find_file(arena, subject, location), (int)(location->line & INT32_MAX),
                          (int)((location->column + counts_from_zero) & INT32_MAX)};
}

const char *place_shorten(const char *path, const char *root) {
    size_t length = root && path ? strlen(root) : 0;
    bool is_under = length && strncmp(path, root, length) == 0 && path[length] == '/';
    return is_under ? path + length + 1 : path;
}

const char *place_read_source(struct arena *arena, const char *path) {
    return place_read_hashed_source(arena, path, &(struct hash){0});
}

const char *place_read_hashed_source(struct arena *arena, const char *path, struct hash *hash) {
    struct buffer bytes = {0};
    struct error ignored = {0};
    const char *text = NULL;
    if (file_is_regular(path) && file_read(path, LARGEST_SOURCE, &bytes, &ignored) &&
        strlen(bytes.data) == bytes.size) {
        *hash = hash_bytes(bytes.data, bytes.size);
        text =
            arena_string(arena, bytes.data + (strncmp(bytes.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0));
    }
    buffer_free(&bytes);
    return text;
}

const char *place_line(const char *source, int line) {
    for (int at = 1; source && at < line; at++) {
        source = strchr(source, '\n');
        source = source ? source + 1 : NULL;
    }
    return line > 0 && source && *source ? source : NULL;
}
