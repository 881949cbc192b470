#include "source/origins.h"

#include "ir/walk.h"
#include "mutate/parameter.h"

struct gathering {
    struct arena *arena;
    const struct subject *subject;
    origin_files *files;
    struct map index_of; // by how a location spells the file, since finding it asks the disk
};

static struct origin_file *file_at(struct arena *arena, origin_files *files, const char *path) {
    if (!LIST_FIND_NAMED(*files, path)) {
        LIST_ADD(arena, *files, (struct origin_file){.path = arena_string(arena, path)});
    }
    return (struct origin_file *)LIST_FIND_NAMED(*files, path);
}

static struct origin_file *file_of(struct gathering *gathering, const struct ir_location *frame) {
    struct hash spelling = hash_text(frame->file);
    hash_add_word(&spelling, frame->scope ? (uintptr_t)frame->scope->file : 0);
    uint64_t index;
    if (!map_find(&gathering->index_of, spelling.low, &index)) {
        const char *path = place_of(gathering->arena, gathering->subject, frame).file;
        const struct origin_file *file = file_at(gathering->arena, gathering->files, path);
        index = (uint64_t)(file - gathering->files->items);
        map_put(&gathering->index_of, spelling.low, index);
    }
    return &gathering->files->items[index];
}

static void add_op(struct gathering *gathering, MlirOperation op, bool is_launched) {
    for (const struct ir_location *frame = ir_users_frame(ir_location_of(op)); frame;
         frame = ir_users_frame(frame->caller)) {
        struct origin_file *file = file_of(gathering, frame);
        if (is_launched) {
            LIST_ADD(gathering->arena, file->lines, (int)(frame->line & INT32_MAX));
        } else {
            LIST_ADD(gathering->arena, file->idle_lines, (int)(frame->line & INT32_MAX));
        }
    }
}

void origins_add(struct arena *arena, const struct subject *subject, origin_files *files) {
    struct gathering gathering = {arena, subject, files, {0}};
    for (size_t i = 0; i < subject->modules.count; i++) {
        const struct ir_module *module = subject->modules.items[i];
        if (!module->is_binary) {
            file_at(arena, files, module->path)->is_module = true;
        }
        IR_EACH_NESTED_OP (op, module->op) {
            add_op(&gathering, op, ir_is(op, IR_GLOBAL) || parameter_launch(subject, i, op));
        }
    }
    map_free(&gathering.index_of);
}
