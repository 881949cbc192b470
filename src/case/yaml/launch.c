// The launches of a case file: their kernels, entries, arguments and grids.
#include "base/buffer.h"
#include "base/file.h"
#include "base/suggest.h"
#include "case/yaml/reader.h"
#include "ir/walk.h"
#include "subject/constraint.h"
#include "subject/symbol.h"
#include "text/load.h"

// The format of an operand that takes whatever the entry declares.
static const enum format any_number = FORMAT_COUNT;
static const enum format any_integer = FORMAT_COUNT + 1;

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
    struct ir_module *module = NULL;
    if (file_read(path, IR_MAX_FILE_BYTES, &bytes, reader->error)) {
        case_depend_on_bytes(file, path, bytes.data, bytes.size);
        module = text_load_bytes(file->subject.context, path, buffer_string(&bytes), bytes.size,
                                 reader->error);
    }
    buffer_free(&bytes);
    if (!module) {
        return reader_locate(reader, kernel);
    }
    LIST_ADD(reader->arena, file->subject.modules, module);
    return module->origin_count - 1 <= SUBJECT_MAX_OPS ||
           reader_fail(reader, kernel, "the kernel is past the limit of %d ops for a case",
                       SUBJECT_MAX_OPS);
}

static bool read_entry(struct launch_reader *state, MlirOperation *entry) {
    const struct ir_module *module = state->file->subject.modules.items[state->launch.module];
    const struct node *node = inherited(state, "entry");
    const char *name = NULL;
    if (!reader_text(state->reader, node, &name)) {
        return false;
    }
    *entry = name ? ir_module_find(module, IR_ENTRY, name) : (MlirOperation){NULL};
    if (entry->ptr) {
        return true;
    }
    struct suggestion suggestion = {.typed = name ? name : ""};
    struct buffer known = {0};
    int matches = 0;
    IR_EACH_OP (op, ir_body(module->op, 0)) {
        if (ir_is(op, IR_ENTRY)) {
            const char *each = ir_string(op, IR_ATTR_NAME).data;
            suggest_offer(&suggestion, each);
            buffer_format(&known, "%s%s", known.size ? ", " : "", each);
            if (symbol_answers_to(each, name)) {
                *entry = op;
                matches++;
            }
        }
    }
    const char *list = known.size ? known.data : "none";
    if (matches == 0 && name) {
        reader_fail(state->reader, node, "%s has no entry '%s' (it has: %s)%s",
                    file_name(module->path), name, list, suggestion.text);
    } else if (matches != 1) {
        reader_fail(state->reader, node ? node : inherited(state, "kernel"),
                    "'entry' must name one of the entries of %s (it has: %s)",
                    file_name(module->path), list);
    }
    buffer_free(&known);
    return matches == 1;
}

static void add_operand(struct launch_reader *state, struct subject_operand operand) {
    LIST_ADD(state->reader->arena, state->launch.operands, operand);
}

static void add_axes(struct launch_reader *state, const struct subject_buffer *buffer,
                     const char *field, const struct expression *const *axes) {
    for (int axis = 0; axis < buffer->rank; axis++) {
        const char *name =
            arena_format(state->reader->arena, "%s.%s[%d]", buffer->name, field, axis);
        add_operand(state, (struct subject_operand){
                               .value = axes[axis], .format = any_integer, .name = name});
    }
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
    struct subject_operand operand = {.format = any_number};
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
        operand.format = is_declared ? scalar->format : any_number;
        operand.is_unsigned = scalar->is_unsigned;
    }
    add_operand(state, operand);
    if (buffer && state->is_cutile && !buffer->is_flat) {
        add_axes(state, buffer, "shape", buffer->shape);
        add_axes(state, buffer, "strides", buffer->strides);
    }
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

static bool fits(const struct subject_operand *operand, const struct ir_type *type) {
    enum format given = operand->format;
    if (type->kind != IR_TYPE_TILE || type->rank != 0 || type->is_pointer != operand->is_pointer) {
        return false;
    }
    if (given == any_number || given == any_integer) {
        return given == any_number || !format_is_float(type->format);
    }
    bool lies_in_bytes = given == FORMAT_I1 || (operand->is_pointer && format_bits(given) == 4);
    return given == type->format || (lies_in_bytes && type->format == FORMAT_I8);
}

static bool refuse_operands(struct launch_reader *state, MlirBlock body, size_t first_wrong) {
    const struct subject_launch *launch = &state->launch;
    struct buffer lists = {0};
    buffer_text(&lists, "  the case gives:  (");
    for (size_t i = 0; i < launch->operands.count; i++) {
        const struct subject_operand *operand = &launch->operands.items[i];
        buffer_format(&lists, "%s%s", i ? ", " : "", operand->name);
        if (operand->format < FORMAT_COUNT) {
            buffer_format(&lists, operand->is_pointer ? ": ptr<%s>" : ": %s",
                          format_name(operand->format));
        }
    }
    buffer_text(&lists, ")\n  the entry takes: (");
    for (int i = 0; i < ir_argument_count(body); i++) {
        const struct ir_type *type = ir_type_of(ir_argument(body, i));
        bool is_scalar = type->kind == IR_TYPE_TILE && type->rank == 0;
        buffer_text(&lists, i ? ", " : "");
        buffer_format(&lists, is_scalar && type->is_pointer ? "ptr<%s>" : "%s",
                      is_scalar ? format_name(type->format) : type->spelling);
    }
    buffer_text(&lists, ")");
    if (!state->is_cutile && strstr(launch->entry, "_Kt")) {
        buffer_text(&lists, "\n  this entry is cuTile's, which needs 'abi: cutile'");
    }
    const struct node *args = inherited(state, "args");
    reader_fail(state->reader, args ? args : state->node,
                "the args do not match the entry '%s', from parameter %zu on\n%s", launch->entry,
                first_wrong + 1, lists.data);
    buffer_free(&lists);
    return false;
}

static bool match_operands(struct launch_reader *state, MlirBlock body) {
    size_t given = state->launch.operands.count;
    size_t taken = (size_t)ir_argument_count(body);
    size_t matched = 0;
    while (
        matched < given && matched < taken &&
        fits(&state->launch.operands.items[matched], ir_type_of(ir_argument(body, (int)matched)))) {
        matched++;
    }
    if (matched < given || matched < taken) {
        return refuse_operands(state, body, matched);
    }
    for (size_t i = 0; i < given; i++) {
        struct subject_operand *operand = &state->launch.operands.items[i];
        operand->format = ir_type_of(ir_argument(body, (int)i))->format;
        operand->is_unsigned |= operand->format == FORMAT_I1;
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
        state->launch.grid[axis] = expression_number(reader->arena, number_of_integer(1));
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
    MlirOperation entry = {NULL};
    if (file->subject.launches.count == CASE_MAX_ARGS) {
        return reader_fail(reader, node, "the case is past the limit of %d launches",
                           CASE_MAX_ARGS);
    }
    if ((node != root &&
         !reader_map(reader, node, WORDS("kernel", "entry", "abi", "args", "grid", "repeat"))) ||
        !read_grid(&state) || !read_kernel(&state) || !read_entry(&state, &entry)) {
        return false;
    }
    state.launch.place = node_place(node == root ? node_find(root, "grid") : node);
    state.launch.entry = arena_string(reader->arena, ir_string(entry, IR_ATTR_NAME).data);
    if (!read_operands(&state) || !match_operands(&state, ir_body(entry, 0))) {
        return false;
    }
    constraints_collect(reader->arena, &state.launch, entry);
    LIST_ADD(reader->arena, file->subject.launches, state.launch);
    return true;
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
