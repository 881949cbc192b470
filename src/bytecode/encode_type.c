#include "bytecode/encoder.h"

// Adds the item to the type table, frees it, and appends its index.
static void refer_to(struct encoder *encoder, struct buffer *out, struct buffer *item) {
    emit_varint(out, item_pool_take(&encoder->types, item));
}

void encode_format(struct encoder *encoder, struct buffer *out, enum format format) {
    encode_require(encoder, encoding_formats[format].since, "the type '%s'", format_name(format));
    struct buffer item = {0};
    emit_varint(&item, encoding_formats[format].tag);
    refer_to(encoder, out, &item);
}

// Pointers and tensor views start alike and end alike.
static void open_pointer(struct encoder *encoder, struct buffer *item, const struct ir_type *type) {
    if (encoder->version >= SINCE_POINTER_FLAGS) {
        emit_varint(item, type->pointer_attr != IR_POINTER_UNSPECIFIED);
    }
    encode_format(encoder, item, type->format);
}

static void close_pointer(struct encoder *encoder, struct buffer *item,
                          const struct ir_type *type) {
    if (type->pointer_attr) {
        encode_require(encoder, encoding_pointer_attr_since(type->pointer_attr),
                       "the pointer attribute of '%s'", type->spelling);
        emit_varint(item, type->pointer_attr - IR_POINTER_NONE);
    }
}

static void write_tile(struct encoder *encoder, struct buffer *item, const struct ir_type *type) {
    if (type->is_pointer) {
        struct buffer pointer = {0};
        emit_varint(&pointer, TYPE_TAG_POINTER);
        open_pointer(encoder, &pointer, type);
        close_pointer(encoder, &pointer, type);
        refer_to(encoder, item, &pointer);
    } else {
        encode_format(encoder, item, type->format);
    }
    emit_integers(item, type->rank, type->shape, 8);
}

static void write_tiled_view(struct encoder *encoder, struct buffer *item,
                             const struct ir_type *type) {
    bool is_padded = type->padding != IR_PAD_UNSPECIFIED;
    if (encoder->version >= SINCE_VIEW_FLAGS_FIRST) {
        emit_varint(item, is_padded);
    }
    emit_integers(item, type->rank, type->shape, 4);
    if (type->kind == IR_TYPE_STRIDED_VIEW) {
        emit_integers(item, type->rank, type->strides, 4);
    }
    encode_type(encoder, item, type->tensor);
    if (type->kind == IR_TYPE_GATHER_VIEW) {
        emit_varint(item, (uint32_t)type->sparse_dim);
    } else {
        emit_integers(item, type->rank, type->dim_map, 4);
    }
    if (encoder->version < SINCE_VIEW_FLAGS_FIRST) {
        emit_varint(item, is_padded);
    }
    if (is_padded) {
        emit_varint(item, type->padding - 1);
    }
}

static void write_type(struct encoder *encoder, struct buffer *item, const struct ir_type *type) {
    encode_require(encoder, encoding_kinds[type->kind].since, "the type '%s'",
                   ir_type_kind_names[type->kind]);
    emit_varint(item, encoding_kinds[type->kind].tag);
    if (type->kind == IR_TYPE_TILE) {
        write_tile(encoder, item, type);
    } else if (type->kind == IR_TYPE_TENSOR_VIEW) {
        open_pointer(encoder, item, type);
        emit_integers(item, type->rank, type->shape, 8);
        emit_integers(item, type->rank, type->strides, 8);
        close_pointer(encoder, item, type);
    } else if (ir_type_is_tiled_view(type)) {
        write_tiled_view(encoder, item, type);
    }
}

void encode_type(struct encoder *encoder, struct buffer *out, const struct ir_type *type) {
    uint64_t index;
    if (!map_find(&encoder->indices, (uintptr_t)type, &index)) {
        struct buffer item = {0};
        write_type(encoder, &item, type);
        index = item_pool_take(&encoder->types, &item);
        map_put(&encoder->indices, (uintptr_t)type, index);
    }
    emit_varint(out, index);
}

void encode_argument_types(struct encoder *encoder, struct buffer *out, MlirBlock block) {
    emit_varint(out, (uint64_t)ir_argument_count(block));
    for (int i = 0; i < ir_argument_count(block); i++) {
        encode_type(encoder, out, ir_type_of(ir_argument(block, i)));
    }
}

void encode_signature(struct encoder *encoder, struct buffer *out, MlirBlock body) {
    struct buffer item = {0};
    emit_varint(&item, TYPE_TAG_FUNCTION);
    encode_argument_types(encoder, &item, body);
    emit_varint(&item, 0); // results
    refer_to(encoder, out, &item);
}
