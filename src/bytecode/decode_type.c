// Each place in a type takes only some kinds of type, so no chain of indices is longer than three.
#include "bytecode/decoder.h"

#include <inttypes.h>

static struct cursor type_item(struct decoder *decoder, struct cursor *in) {
    return cursor_item(in, &decoder->types, cursor_varint(in), "type");
}

static enum format tagged_format(struct decoder *decoder, const struct cursor *item, uint64_t tag) {
    for (enum format format = 0; format < FORMAT_COUNT; format++) {
        if (encoding_formats[format].tag == tag) {
            decode_require(decoder, item, encoding_formats[format].since, format_name(format));
            cursor_finish(item, "a type");
            return format;
        }
    }
    cursor_fail(item, "expected an integer or float type, found type tag %" PRIu64, tag);
    return FORMAT_I1;
}

enum format decode_format(struct decoder *decoder, struct cursor *in) {
    struct cursor item = type_item(decoder, in);
    return tagged_format(decoder, &item, cursor_varint(&item));
}

// Whether the one optional field of a type is there.
static bool read_flag(struct decoder *decoder, struct cursor *item, int since) {
    return decoder->version >= since && cursor_bounded(item, 1, "the flags field of a type");
}

static enum ir_pointer_attr read_pointer_attr(struct decoder *decoder, struct cursor *item,
                                              bool is_present) {
    if (!is_present) {
        return IR_POINTER_UNSPECIFIED;
    }
    uint64_t number = cursor_bounded(item, IR_POINTER_ATTR_COUNT - 2, "the kind of a pointer");
    enum ir_pointer_attr attr = (enum ir_pointer_attr)(IR_POINTER_NONE + number);
    decode_require(decoder, item, encoding_pointer_attr_since(attr), ir_pointer_attr_names[number]);
    return attr;
}

// Reads one number for each axis of the type.
static void read_axes(struct cursor *item, size_t width, const struct ir_type *type,
                      int64_t *numbers, const char *what) {
    int count = cursor_integers(item, width, numbers);
    if (count != type->rank) {
        cursor_fail(item, "a view of rank %d has %d %s", type->rank, count, what);
    }
}

static void read_tile(struct decoder *decoder, struct cursor *item, struct ir_type *type) {
    struct cursor element = type_item(decoder, item);
    uint64_t tag = cursor_varint(&element);
    type->is_pointer = tag == TYPE_TAG_POINTER;
    if (type->is_pointer) {
        bool has_attr = read_flag(decoder, &element, SINCE_POINTER_FLAGS);
        type->format = decode_format(decoder, &element);
        type->pointer_attr = read_pointer_attr(decoder, &element, has_attr);
        cursor_finish(&element, "a pointer type");
    } else {
        type->format = tagged_format(decoder, &element, tag);
    }
    type->rank = cursor_integers(item, 8, type->shape);
}

static void read_tensor_view(struct decoder *decoder, struct cursor *item, struct ir_type *type) {
    bool has_attr = read_flag(decoder, item, SINCE_POINTER_FLAGS);
    type->format = decode_format(decoder, item);
    type->rank = cursor_integers(item, 8, type->shape);
    read_axes(item, 8, type, type->strides, "strides");
    type->pointer_attr = read_pointer_attr(decoder, item, has_attr);
}

static const struct ir_type *read_viewed_tensor(struct decoder *decoder, struct cursor *in) {
    struct cursor ahead = *in;
    struct cursor item = type_item(decoder, &ahead);
    if (cursor_varint(&item) != encoding_kinds[IR_TYPE_TENSOR_VIEW].tag) {
        cursor_fail(&ahead, "a view must be of a tensor_view");
        return NULL;
    }
    return decode_type(decoder, in);
}

static void read_tiled_view(struct decoder *decoder, struct cursor *item, struct ir_type *type) {
    bool is_padded = read_flag(decoder, item, SINCE_VIEW_FLAGS_FIRST);
    type->rank = cursor_integers(item, 4, type->shape);
    if (type->kind == IR_TYPE_STRIDED_VIEW) {
        read_axes(item, 4, type, type->strides, "traversal strides");
    }
    type->tensor = read_viewed_tensor(decoder, item);
    if (type->kind == IR_TYPE_GATHER_VIEW) {
        type->sparse_dim = (int32_t)cursor_bounded(item, INT32_MAX, "sparse_dim");
    } else {
        read_axes(item, 4, type, type->dim_map, "entries in its dim_map");
    }
    if (decoder->version < SINCE_VIEW_FLAGS_FIRST) {
        is_padded = read_flag(decoder, item, IR_OLDEST_VERSION);
    }
    if (is_padded) {
        type->padding = 1 + cursor_bounded(item, IR_PADDING_COUNT - 2, "padding_value");
    }
}

static const struct ir_type *read_type(struct decoder *decoder, struct cursor *item) {
    struct ir_type type = {0};
    uint64_t tag = cursor_varint(item);
    while (encoding_kinds[type.kind].tag != tag) {
        if (++type.kind == COUNT_OF(encoding_kinds)) {
            cursor_fail(item, "expected a tile, token or view type, found type tag %" PRIu64, tag);
            return NULL;
        }
    }
    decode_require(decoder, item, encoding_kinds[type.kind].since, ir_type_kind_names[type.kind]);
    if (type.kind == IR_TYPE_TILE) {
        read_tile(decoder, item, &type);
    } else if (type.kind == IR_TYPE_TENSOR_VIEW) {
        read_tensor_view(decoder, item, &type);
    } else if (ir_type_is_tiled_view(&type)) {
        read_tiled_view(decoder, item, &type);
    }
    return cursor_finish(item, "a type") ? ir_type_get(decoder->context, &type) : NULL;
}

const struct ir_type *decode_type(struct decoder *decoder, struct cursor *in) {
    struct cursor item = type_item(decoder, in);
    // An empty item starts where the next one does.
    const struct ir_type *type =
        cursor_left(&item) ? map_pointer(&decoder->known_types, item.at) : NULL;
    if (!type) {
        const uint8_t *key = item.at;
        type = read_type(decoder, &item);
        map_put_pointer(&decoder->known_types, key, type);
    }
    return type;
}

struct cursor decode_signature(struct decoder *decoder, struct cursor *in) {
    struct cursor item = type_item(decoder, in);
    if (cursor_varint(&item) != TYPE_TAG_FUNCTION) {
        cursor_fail(in, "an entry's type must be a function type");
    }
    return item;
}
