// NVIDIA's reader refuses a module unless each entry's scope is a subprogram of its own name, and
// each op's outermost scope lies in that subprogram. A location that breaks a rule is left out, so
// no rewrite can make a module unreadable by moving an op or renaming an entry.
#include "bytecode/encoder.h"

static void write_name(struct encoder *encoder, struct buffer *item, const char *name) {
    encode_string(encoder, item, mlirStringRefCreateFromCString(name ? name : ""));
}

// Adds the record, frees it, and returns its index, which counts from 1.
static uint64_t add_record(struct encoder *encoder, struct buffer *item) {
    return item_pool_take(&encoder->debug_records, item) + 1;
}

static uint64_t scope_index(struct encoder *encoder, const struct ir_scope *scope) {
    uint64_t index = 0;
    if (!scope || map_find(&encoder->indices, (uintptr_t)scope, &index)) {
        return index;
    }
    uint64_t file = scope_index(encoder, scope->file);
    uint64_t parent = scope_index(encoder, scope->parent);
    struct buffer item = {0};
    switch (scope->kind) {
    case IR_SCOPE_FILE:
        emit_varint(&item, DEBUG_TAG_FILE);
        write_name(encoder, &item, scope->name);
        write_name(encoder, &item, scope->directory);
        break;
    case IR_SCOPE_COMPILE_UNIT:
        emit_varint(&item, DEBUG_TAG_COMPILE_UNIT);
        emit_varint(&item, file);
        break;
    case IR_SCOPE_SUBPROGRAM:
        emit_varint(&item, DEBUG_TAG_SUBPROGRAM);
        emit_varint(&item, file);
        emit_varint(&item, scope->line);
        write_name(encoder, &item, scope->name);
        write_name(encoder, &item, scope->linkage_name);
        emit_varint(&item, parent);
        emit_varint(&item, scope->scope_line);
        break;
    case IR_SCOPE_LEXICAL_BLOCK:
        emit_varint(&item, DEBUG_TAG_LEXICAL_BLOCK);
        emit_varint(&item, parent);
        emit_varint(&item, file);
        emit_varint(&item, scope->line);
        emit_varint(&item, scope->column);
        break;
    }
    index = add_record(encoder, &item);
    map_put(&encoder->indices, (uintptr_t)scope, index);
    return index;
}

static uint64_t location_index(struct encoder *encoder, const struct ir_location *location) {
    uint64_t index;
    if (map_find(&encoder->indices, (uintptr_t)location, &index)) {
        return index;
    }
    struct buffer item = {0};
    emit_varint(&item, DEBUG_TAG_LOCATION);
    emit_varint(&item, scope_index(encoder, location->scope));
    write_name(encoder, &item, location->file);
    emit_varint(&item, location->line);
    emit_varint(&item, location->column);
    index = add_record(encoder, &item);
    if (location->caller) {
        emit_varint(&item, DEBUG_TAG_CALL_SITE);
        emit_varint(&item, index);
        emit_varint(&item, location_index(encoder, location->caller));
        index = add_record(encoder, &item);
    }
    map_put(&encoder->indices, (uintptr_t)location, index);
    return index;
}

// The subprogram that everything was inlined into, or NULL if a link of the chain has no scope.
static const struct ir_scope *outermost_subprogram(const struct ir_location *location) {
    const struct ir_scope *scope = NULL;
    for (; location; location = location->caller) {
        scope = location->scope;
        if (!scope) {
            return NULL;
        }
    }
    while (scope && scope->kind != IR_SCOPE_SUBPROGRAM) {
        scope = scope->parent;
    }
    return scope;
}

uint64_t encode_entry_location(struct encoder *encoder, MlirOperation entry) {
    const struct ir_location *location = ir_location_of(entry);
    const struct ir_scope *scope = location && !location->caller ? location->scope : NULL;
    bool is_own = scope && scope->kind == IR_SCOPE_SUBPROGRAM && scope->linkage_name &&
                  strcmp(scope->linkage_name, ir_string(entry, IR_ATTR_NAME).data) == 0;
    encoder->subprogram = is_own ? scope : NULL;
    if (!is_own) {
        return 0;
    }
    emit_fixed(&encoder->debug_starts, encoder->debug_indices.size / 8, 4);
    encode_op_location(encoder, entry);
    return encoder->debug_starts.size / 4;
}

void encode_op_location(struct encoder *encoder, MlirOperation op) {
    if (encoder->subprogram) {
        const struct ir_location *location = ir_location_of(op);
        bool belongs = outermost_subprogram(location) == encoder->subprogram;
        emit_fixed(&encoder->debug_indices, belongs ? location_index(encoder, location) : 0, 8);
    }
}

static void write_array(struct buffer *out, const struct buffer *array, size_t width) {
    emit_varint(out, array->size / width);
    emit_padding(out, width);
    buffer_append(out, array->data, array->size);
}

void encode_debug_section(const struct encoder *encoder, struct buffer *out) {
    write_array(out, &encoder->debug_starts, 4);
    write_array(out, &encoder->debug_indices, 8);
    emit_table(out, &encoder->debug_records, 4);
}
