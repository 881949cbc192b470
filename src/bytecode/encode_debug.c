// NVIDIA's reader refuses a module unless each entry's scope is a subprogram of its own name, and
// each op's outermost scope lies in that subprogram. A location that breaks a rule is left out, so
// no rewrite can make a module unreadable by moving an op or renaming an entry.
#include "bytecode/encoder.h"

static void write_name(struct encoder *encoder, struct buffer *item, const char *name) {
    encode_string(encoder, item, mlirStringRefCreateFromCString(name));
}

static void write_flags(struct encoder *encoder, struct buffer *item,
                        const struct ir_scope *scope) {
    if (encoder->version >= SINCE_SUBPROGRAM_FLAGS) {
        emit_varint(item, scope->flags);
    } else if (scope->flags) {
        encode_require(encoder, SINCE_SUBPROGRAM_FLAGS, "the declaration '%s'", scope->name);
    }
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
    // The records that this one refers to come first, and so do their strings.
    scope_index(encoder, scope->file);
    scope_index(encoder, scope->parent);
    struct buffer item = {0};
    emit_varint(&item, encoding_scope_tags[scope->kind]);
    IR_EACH_SCOPE_FIELD (field, scope->kind) {
        if (field->type == IR_FIELD_STRING) {
            write_name(encoder, &item, IR_SCOPE_MEMBER(const char *, scope, field));
        } else if (field->type == IR_FIELD_NUMBER) {
            emit_varint(&item, IR_SCOPE_MEMBER(uint32_t, scope, field));
        } else if (field->type == IR_FIELD_FLAGS) {
            write_flags(encoder, &item, scope);
        } else {
            emit_varint(&item, scope_index(encoder,
                                           IR_SCOPE_MEMBER(const struct ir_scope *, scope, field)));
        }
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

static bool has_every_scope(const struct ir_location *location) {
    return !location || (location->scope && has_every_scope(location->caller));
}

uint64_t encode_entry_location(struct encoder *encoder, MlirOperation entry) {
    const struct ir_location *location = ir_location_of(entry);
    const struct ir_scope *scope = location && !location->caller ? location->scope : NULL;
    bool is_own = scope && scope->kind == IR_SCOPE_SUBPROGRAM &&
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
        bool belongs =
            has_every_scope(location) && ir_location_subprogram(location) == encoder->subprogram;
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
