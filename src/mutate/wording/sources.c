#include "mutate/wording/sources.h"

#include "base/file.h"
#include "base/map.h"
#include "ir/walk.h"
#include "subject/place.h"

const struct ir_location *sources_frame(MlirOperation op) {
    return op.ptr ? ir_users_frame(ir_location_of(op)) : NULL;
}

bool sources_read(struct sources *sources, const struct subject *subject, size_t module) {
    struct arena *arena = sources->arena;
    bool has_text = false;
    IR_EACH_NESTED_OP (op, subject->modules.items[module]->op) {
        const struct ir_location *frame = sources_frame(op);
        if (frame && frame->scope && file_has_extension(frame->file, ".py") &&
            !LIST_FIND_NAMED(sources->files, frame->file)) {
            const char *source = place_read_source(arena, place_of(arena, subject, frame).file);
            LIST_ADD(arena, sources->files, (struct python_file){frame->file, source, NULL});
            has_text = has_text || source;
        }
    }
    return has_text;
}

static const struct ir_scope *function_of(const struct ir_scope *scope) {
    while (scope->kind == IR_SCOPE_LEXICAL_BLOCK) {
        scope = scope->parent;
    }
    return scope;
}

// From the function's heading up to the next function or class at the top level.
static void hash_function(struct hash *hash, const char *source, const struct ir_scope *function) {
    struct arena arena = {0};
    source_lines lines = lines_scan(&arena, ".py", source);
    bool has_begun = false;
    const struct source_line *line;
    for (int at = (int)(function->line & INT32_MAX); (line = lines_at(&lines, at)); at++) {
        bool is_heading = line->first == at && (strncmp(line->text, "def ", 4) == 0 ||
                                                strncmp(line->text, "class ", 6) == 0);
        if (is_heading && has_begun) {
            break;
        }
        has_begun |= is_heading;
        hash_add_bytes(hash, line->text, line->length);
    }
    arena_free(&arena);
}

struct hash sources_hash(const struct subject *subject) {
    struct arena arena = {0};
    struct sources sources = {.arena = &arena};
    struct map seen = {0};
    struct hash hash = {0};
    for (size_t i = 0; i < subject->modules.count; i++) {
        sources_read(&sources, subject, i);
        IR_EACH_NESTED_OP (op, subject->modules.items[i]->op) {
            const struct ir_location *frame = sources_frame(op);
            const struct python_file *file =
                frame && frame->scope ? LIST_FIND_NAMED(sources.files, frame->file) : NULL;
            if (file && map_add(&seen, (uintptr_t)function_of(frame->scope))) {
                hash_function(&hash, file->source, function_of(frame->scope));
            }
        }
    }
    map_free(&seen);
    arena_free(&arena);
    return hash;
}

struct syntax_file *sources_file(struct sources *sources, const struct ir_location *frame) {
    LIST_EACH (file, sources->files) {
        if (frame && frame->scope && strcmp(file->name, frame->file) == 0) {
            file->syntax =
                file->syntax ? file->syntax : syntax_open(sources->arena, file->name, file->source);
            return file->syntax;
        }
    }
    return NULL;
}

// A file whose lines have moved since it was compiled no longer has the function where it was.
static bool is_current(struct syntax_file *file, const struct ir_scope *scope) {
    const struct ir_scope *function = function_of(scope);
    return syntax_defines(file, (int)(function->line & INT32_MAX), function->name);
}

const struct syntax *sources_node(struct sources *sources, MlirOperation op) {
    const struct ir_location *frame = sources_frame(op);
    struct syntax_file *file = sources_file(sources, frame);
    return file && is_current(file, frame->scope)
               ? syntax_at(file, (int)(frame->line & INT32_MAX), (int)(frame->column & INT32_MAX))
               : NULL;
}
