#include "case/run/places.h"

#include "base/file.h"
#include "text/printer.h"

enum {
    LARGEST_SOURCE = 8 << 20,
};

// Debug information names a file as its compiler saw it, maybe on another machine.
static const char *find_file(struct arena *arena, const struct case_file *file,
                             const struct ir_location *location) {
    if (!location->scope) {
        return arena_string(arena, location->file);
    }
    const char *folder = file_folder(arena, file->subject.path);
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

static struct place place_of(struct case_result *result, const struct case_file *file,
                             const struct ir_location *location) {
    if (!location) {
        return (struct place){result->path, 0, 0};
    }
    bool counts_from_zero = location->scope && file_has_extension(location->file, ".py");
    return (struct place){find_file(&result->arena, file, location),
                          (int)(location->line & INT32_MAX),
                          (int)((location->column + counts_from_zero) & INT32_MAX)};
}

static const struct ir_location *users_frame(const struct ir_location *location) {
    while (location && location->caller && strstr(location->file, "cuda/tile/")) {
        location = location->caller;
    }
    return location;
}

struct place places_find(struct case_result *result, const struct case_file *file,
                         const struct ir_location *location) {
    return place_of(result, file, users_frame(location));
}

void places_locate_mutant(struct case_result *result, const struct case_file *file,
                          const struct ir_location *location, struct mutant_result *mutant) {
    location = users_frame(location);
    mutant->place = place_of(result, file, location);
    while (location && (location = users_frame(location->caller))) {
        struct place caller = place_of(result, file, location);
        LIST_ADD(&result->arena, mutant->callers, caller);
    }
}

struct place places_in_case(struct case_result *result, struct position place) {
    return (struct place){result->path, place.line, place.column};
}

// A place in a bytecode file is a line of the text that it prints as.
static bool list_bytecode(const struct case_file *file, const char *path, struct buffer *text) {
    for (size_t i = 0; i < file->subject.modules.count; i++) {
        if (file->subject.modules.items[i]->is_binary &&
            strcmp(file->subject.modules.items[i]->path, path) == 0) {
            text_print(file->subject.modules.items[i], &(struct text_style){.stable_names = true},
                       text);
            return true;
        }
    }
    return false;
}

static void read_source(struct case_result *result, const struct case_file *file,
                        struct place place) {
    for (size_t i = 0; place.file && i < result->sources.count; i++) {
        if (strcmp(result->sources.items[i].path, place.file) == 0) {
            return;
        }
    }
    if (!place.file || place.line == 0) {
        return;
    }
    struct buffer text = {0};
    struct error ignored = {0};
    bool is_listing = list_bytecode(file, place.file, &text);
    if (is_listing ||
        (file_is_regular(place.file) && file_read(place.file, LARGEST_SOURCE, &text, &ignored))) {
        const char *start = buffer_string(&text);
        start += strncmp(start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        struct source source = {place.file, arena_string(&result->arena, start), is_listing};
        LIST_ADD(&result->arena, result->sources, source);
    }
    buffer_free(&text);
}

void places_read_sources(struct case_result *result, const struct case_file *file) {
    for (size_t i = 0; i < result->mutants.count; i++) {
        read_source(result, file, result->mutants.items[i].place);
    }
    for (size_t i = 0; i < result->warnings.count; i++) {
        read_source(result, file, result->warnings.items[i].place);
    }
    for (size_t i = 0; i < result->stale_waivers.count; i++) {
        read_source(result, file, result->stale_waivers.items[i].place);
    }
    read_source(result, file, result->baseline_remark.place);
}
