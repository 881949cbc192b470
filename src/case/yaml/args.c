// The `args` of a case file.
#include "case/yaml/reader.h"

bool tolerance_read(struct reader *reader, const struct node *node, struct tolerance *tolerance) {
    *tolerance = (struct tolerance){.exact = !node || node->kind == NODE_SCALAR};
    if (tolerance->exact) {
        return !node || strcmp(node->text, "exact") == 0 ||
               reader_fail(reader, node, "a tolerance is 'exact' or {rtol: R, atol: A}");
    }
    return reader_map(reader, node, WORDS("rtol", "atol", "backward", "least-atol")) &&
           reader_amount(reader, node_find(node, "backward"), &tolerance->backward) &&
           (tolerance->backward < 1 ||
            reader_fail(reader, node_find(node, "backward"),
                        "'backward' is a relative error, so it must be below 1")) &&
           reader_amount(reader, node_find(node, "rtol"), &tolerance->rtol) &&
           reader_amount(reader, node_find(node, "atol"), &tolerance->atol);
}

bool tolerance_read_least(struct reader *reader, const struct node *node,
                          struct tolerance *tolerance) {
    struct reader with_buffers = *reader;
    with_buffers.names_buffers = true;
    return tolerance->exact ||
           reader_expression(&with_buffers, node_find(node, "least-atol"), &tolerance->least_atol);
}

static bool read_axes(struct reader *reader, const struct node *list,
                      const struct expression **axes) {
    bool ok = reader_list(reader, list, SUBJECT_MAX_RANK);
    NODE_EACH (item, list) {
        ok = ok && reader_expression(reader, item, axes++);
    }
    return ok;
}

static bool read_layout(struct reader *reader, const struct node *arg,
                        struct subject_buffer *buffer) {
    const struct node *shape = node_find(arg, "shape");
    const struct node *strides = node_find(arg, "strides");
    if (!read_axes(reader, shape, buffer->shape) || !read_axes(reader, strides, buffer->strides)) {
        return false;
    }
    buffer->rank = (int)shape->items.count;
    if (strides) {
        return strides->items.count == shape->items.count ||
               reader_fail(reader, strides, "'%s' has %zu sizes but %zu strides", buffer->name,
                           shape->items.count, strides->items.count);
    }
    const struct expression *stride = expression_whole(reader->arena, 1);
    for (int axis = buffer->rank - 1; axis >= 0; axis--) {
        buffer->strides[axis] = stride;
        stride = axis == buffer->rank - 1 ? buffer->shape[axis]
                                          : expression_binary(reader->arena, EXPRESSION_MULTIPLY,
                                                              buffer->shape[axis], stride);
    }
    return true;
}

static bool read_alias(struct reader *reader, const struct node *arg,
                       struct subject_buffer *buffer) {
    const struct node *alias = node_find(arg, "alias");
    const struct node *offset = node_find(arg, "offset");
    buffer->storage = reader->file->subject.buffers.count;
    if (!alias) {
        return !offset || reader_fail(reader, offset, "an offset needs an 'alias' to lie in");
    }
    const struct subject_buffer *owner = reader_buffer(reader, alias);
    if (!owner) {
        return error_prefix(reader->error, "an alias names an earlier buffer, and ");
    }
    if (owner->format != buffer->format) {
        return reader_fail(reader, alias, "'%s' is %s, so it cannot lie in '%s', which is %s",
                           buffer->name, format_name(buffer->format), owner->name,
                           format_name(owner->format));
    }
    buffer->storage = owner->storage;
    buffer->offset = expression_whole(reader->arena, 0);
    bool ok = reader_expression(reader, offset, &buffer->offset);
    if (ok && owner->offset) {
        buffer->offset =
            expression_binary(reader->arena, EXPRESSION_ADD, owner->offset, buffer->offset);
    }
    return ok;
}

static bool read_buffer(struct reader *reader, struct case_file *file, const struct node *arg,
                        struct element_type type) {
    struct subject_buffer buffer = {
        .place = node_place(arg), .format = type.format, .is_unsigned = type.is_unsigned};
    int role = ROLE_IN;
    int abi = -1;
    if (!reader_new_name(reader, node_find(arg, "name"), &buffer.name) ||
        !reader_word(reader, node_find(arg, "role"), WORDS("in", "out", "inout", "scratch"),
                     &role) ||
        !reader_word(reader, node_find(arg, "abi"), WORDS("flat"), &abi) ||
        !read_layout(reader, arg, &buffer) || !read_alias(reader, arg, &buffer)) {
        return false;
    }
    buffer.role = (enum subject_role)role;
    buffer.is_flat = abi == 0;
    file->has_written_strides[file->subject.buffers.count] = node_find(arg, "strides");
    const struct node *own = node_find(arg, "tolerance");
    if (own && (!subject_is_output(&buffer) || !format_is_float(buffer.format))) {
        return reader_fail(reader, own, "only a float output has a tolerance");
    }
    struct tolerance *tolerance = own ? ARENA_NEW(reader->arena, struct tolerance, 1) : NULL;
    file->own_tolerances[file->subject.buffers.count] = tolerance;
    LIST_ADD(reader->arena, file->subject.buffers, buffer);
    return !own || (tolerance_read(reader, own, tolerance) &&
                    ((!node_find(own, "backward") && !node_find(own, "least-atol")) ||
                     reader_fail(reader, own,
                                 "only the case's tolerance has 'backward' and 'least-atol'")));
}

static bool read_scalar(struct reader *reader, struct case_file *file, const struct node *arg,
                        struct element_type type) {
    const struct node *name = node_find(arg, "name");
    struct subject_scalar scalar = {.format = type.format, .is_unsigned = type.is_unsigned};
    if (!reader_text(reader, name, &scalar.name)) {
        return false;
    }
    NODE_EACH (item, arg) {
        if (item != name && item != node_find(arg, "type")) {
            return reader_fail(reader, item->key, "'%s' is for buffers, and '%s' has no shape",
                               item->key->text, scalar.name);
        }
    }
    if (!bindings_find(&file->subject.params, scalar.name)) {
        return reader_fail(reader, name, "the scalar '%s' needs a value under the case's 'params'",
                           scalar.name);
    }
    const struct subject_scalar *earlier = subject_find_scalar(&file->subject, scalar.name);
    if (earlier && (earlier->format != type.format || earlier->is_unsigned != type.is_unsigned)) {
        return reader_fail(reader, name, "'%s' is already an arg of another type", scalar.name);
    }
    if (!earlier) {
        LIST_ADD(reader->arena, file->subject.scalars, scalar);
    }
    return true;
}

static bool read_arg(struct reader *reader, struct case_file *file, const struct node *arg) {
    const char *type_name = NULL;
    struct element_type type;
    if (!reader_map(reader, arg,
                    WORDS("name", "type", "shape", "role", "strides", "alias", "offset",
                          "tolerance", "abi")) ||
        !reader_needs(reader, arg, WORDS("name", "type")) ||
        !reader_text(reader, node_find(arg, "type"), &type_name)) {
        return false;
    }
    if (!element_type_find(type_name, &type, reader->error)) {
        return reader_locate(reader, node_find(arg, "type"));
    }
    return node_find(arg, "shape") ? read_buffer(reader, file, arg, type)
                                   : read_scalar(reader, file, arg, type);
}

bool args_read(struct reader *reader, struct case_file *file, const struct node *args) {
    bool ok = reader_list(reader, args, CASE_MAX_ARGS);
    NODE_EACH (arg, args) {
        ok = ok && read_arg(reader, file, arg);
    }
    return ok;
}
