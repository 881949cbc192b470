// The launches of a case file: their kernels, entries, arguments and grids.
#include "base/buffer.h"
#include "base/file.h"
#include "case/yaml/reader.h"
#include "subject/builder.h"

struct launch_reader {
    struct reader *reader;
    struct case_file *file;
    const struct node *root;
    const struct node *node; // the launch, or the root if there is only one
    struct subject_launch launch;
    bool is_cutile;
};

static const struct node *inherited(const struct launch_reader *state, const char *key) {
    const struct node *own = node_find(state->node, key);
    return own ? own : node_find(state->root, key);
}

static bool read_kernel(struct launch_reader *state) {
    struct reader *reader = state->reader;
    struct case_file *file = state->file;
    const struct node *kernel = inherited(state, "kernel");
    const char *path = NULL;
    if (node_is_null(kernel)) {
        return reader_fail(reader, state->node, "'kernel' is missing");
    }
    if (!reader_path(reader, kernel, &path)) {
        return false;
    }
    for (size_t *i = &state->launch.module; *i < file->subject.modules.count; ++*i) {
        if (strcmp(file->subject.modules.items[*i]->path, path) == 0) {
            return true;
        }
    }
    if (!file_exists(path)) {
        return reader_fail(reader, kernel, "there is no kernel file '%s'", path);
    }
    struct buffer bytes = {0};
    bool ok = file_read(path, IR_MAX_FILE_BYTES, &bytes, reader->error);
    if (ok) {
        case_depend_on_bytes(file, path, bytes.data, bytes.size);
        ok = builder_add_module(&file->subject, path, &bytes, reader->error);
    }
    buffer_free(&bytes);
    return ok || reader_locate(reader, kernel);
}

static bool read_entry(struct launch_reader *state) {
    const struct node *node = inherited(state, "entry");
    const char *name = NULL;
    return reader_text(state->reader, node, &name) &&
           (builder_find_entry(&state->file->subject, &state->launch, name, state->reader->error) ||
            reader_locate(state->reader, node ? node : inherited(state, "kernel")));
}

static bool names_buffer(const struct case_file *file, const struct expression *expression) {
    if (expression && expression->left) {
        return names_buffer(file, expression->left) || names_buffer(file, expression->right);
    }
    return expression && expression->name && subject_find_buffer(&file->subject, expression->name);
}

static bool read_operand(struct launch_reader *state, const struct node *node, bool is_declared) {
    struct reader reader = *state->reader;
    const struct case_file *file = state->file;
    struct subject_operand operand = {.format = BUILDER_ANY_NUMBER};
    reader.names_buffers = true;
    if (!reader_expression(&reader, node, &operand.value) ||
        !reader_text(&reader, node, &operand.name)) {
        return false;
    }
    const struct subject_scalar *scalar = subject_find_scalar(&file->subject, operand.name);
    const struct subject_buffer *buffer =
        generator_address(reader.arena, file, operand.value, &operand.value);
    if (names_buffer(file, operand.value)) {
        return reader_fail(&reader, node, "a pointer is written as BUFFER or BUFFER + OFFSET");
    }
    if (buffer) {
        operand.is_pointer = true;
        operand.buffer = (size_t)(buffer - file->subject.buffers.items);
        operand.format = buffer->format;
    } else if (scalar) {
        operand.format = is_declared ? scalar->format : BUILDER_ANY_NUMBER;
        operand.is_unsigned = scalar->is_unsigned;
    }
    builder_pass(&state->file->subject, &state->launch, operand, state->is_cutile);
    return true;
}

static bool read_operands(struct launch_reader *state) {
    const struct node *args = inherited(state, "args");
    bool is_declared = args == node_find(state->root, "args");
    int abi = 0;
    if (!reader_word(state->reader, inherited(state, "abi"), WORDS("flat", "cutile"), &abi) ||
        !reader_list(state->reader, args, CASE_MAX_ARGS)) {
        return false;
    }
    state->is_cutile = abi == 1;
    NODE_EACH (arg, args) {
        if (!read_operand(state, is_declared ? node_find(arg, "name") : arg, is_declared)) {
            return false;
        }
    }
    return true;
}

static bool read_grid(struct launch_reader *state) {
    struct reader *reader = state->reader;
    const struct node *grid = node_find(state->node, "grid");
    if (!reader_needs(reader, state->node, WORDS("grid")) ||
        !reader_list(reader, grid, CASE_MAX_ARGS)) {
        return false;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        state->launch.grid[axis] = expression_whole(reader->arena, 1);
        if (axis < grid->items.count &&
            !reader_expression(reader, grid->items.items[axis], &state->launch.grid[axis])) {
            return false;
        }
    }
    return (grid->items.count >= 1 && grid->items.count <= 3) ||
           reader_fail(reader, grid, "a grid has one to three sizes");
}

static bool read_launch(struct reader *reader, struct case_file *file, const struct node *root,
                        const struct node *node) {
    struct launch_reader state = {.reader = reader, .file = file, .root = root, .node = node};
    if (file->subject.launches.count == CASE_MAX_ARGS) {
        return reader_fail(reader, node, "the case is past the limit of %d launches",
                           CASE_MAX_ARGS);
    }
    if ((node != root &&
         !reader_map(reader, node, WORDS("kernel", "entry", "abi", "args", "grid", "repeat"))) ||
        !read_grid(&state) || !read_kernel(&state) || !read_entry(&state)) {
        return false;
    }
    state.launch.place = node_place(node == root ? node_find(root, "grid") : node);
    const struct node *args = inherited(&state, "args");
    if (!read_operands(&state)) {
        return false;
    }
    if (builder_add_launch(&file->subject, &state.launch, reader->error)) {
        return true;
    }
    if (!state.is_cutile && strstr(state.launch.entry, "_Kt")) {
        error_set(reader->error, ERROR_INPUT,
                  "%s\n  this entry is cuTile's, which needs 'abi: cutile'",
                  reader->error->message);
    }
    return reader_locate(reader, args ? args : node);
}

static bool read_repeat(struct reader *reader, struct case_file *file, const struct node *root,
                        const struct node *node) {
    struct subject_repeat repeat = {.first = file->subject.launches.count};
    const struct node *launches = node_find(node, "launches");
    if (!reader_map(reader, node, WORDS("repeat", "counter", "launches")) ||
        !reader_needs(reader, node, WORDS("repeat", "launches")) ||
        !reader_expression(reader, node_find(node, "repeat"), &repeat.times) ||
        !reader_new_name(reader, node_find(node, "counter"), &repeat.counter) ||
        !reader_list(reader, launches, CASE_MAX_ARGS)) {
        return false;
    }
    struct reader inner = *reader;
    inner.locals = WORDS(repeat.counter);
    NODE_EACH (launch, launches) {
        if (node_find(launch, "repeat")) {
            return reader_fail(reader, launch, "repeats do not nest");
        }
        if (!read_launch(&inner, file, root, launch)) {
            return false;
        }
    }
    repeat.count = launches->items.count;
    LIST_ADD(reader->arena, file->subject.repeats, repeat);
    return repeat.count > 0 || reader_fail(reader, launches, "a repeat needs a launch");
}

bool launches_read(struct reader *reader, struct case_file *file, const struct node *root) {
    const struct node *launches = node_find(root, "launches");
    if (!launches) {
        return read_launch(reader, file, root, root);
    }
    if (node_find(root, "grid")) {
        return reader_fail(reader, node_find(root, "grid"),
                           "with 'launches', each launch has its own grid");
    }
    if (!reader_list(reader, launches, CASE_MAX_ARGS)) {
        return false;
    }
    NODE_EACH (node, launches) {
        bool is_repeat = node_find(node, "repeat") || node_find(node, "launches");
        if (!(is_repeat ? read_repeat : read_launch)(reader, file, root, node)) {
            return false;
        }
    }
    return file->subject.launches.count > 0 ||
           reader_fail(reader, launches, "a case needs a launch");
}
