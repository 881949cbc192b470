#include "api/outline.h"

#include "base/file.h"
#include "base/json.h"
#include "case/yaml/load.h"
#include "ir/walk.h"
#include "mutate/access.h"
#include "mutate/parameter.h"
#include "subject/symbol.h"

#include <inttypes.h>
#include <math.h>

struct outline {
    struct arena arena;
    const struct case_file *known; // NULL in the first draft
    bool keeps_contents;
    struct symbol symbol;
    struct buffer params;
    struct buffer args;
    struct buffer domain;
};

const char *outline_name(struct arena *arena, const struct tileref_launch *launch, size_t index) {
    const char *name = launch->arguments[index].name;
    struct error ignored;
    const struct expression *parsed = expression_parse(arena, name, &ignored);
    bool is_plain = parsed && parsed->name && strcmp(parsed->name, name) == 0 && strlen(name) < 48;
    for (size_t i = 0; i < index; i++) {
        is_plain &= strcmp(launch->arguments[i].name, name) != 0;
    }
    return is_plain ? name : arena_format(arena, "argument%zu", index + 1);
}

// A param that is never negative, and is at most what mutators take a size with no bound to be.
static const char *add_size(struct outline *outline, const char *name, int64_t value,
                            int64_t least) {
    int64_t most = value > PARAMETER_LARGEST_SIZE ? INT64_MAX : PARAMETER_LARGEST_SIZE;
    buffer_format(&outline->params, "  %s: %" PRId64 "\n", name, value);
    buffer_format(&outline->domain, "  %s: [%" PRId64 ", %" PRId64 "]\n", name,
                  value < least ? value : least, most);
    return name;
}

static const char *role_of(const struct outline *outline, const char *name) {
    const struct case_file *known = outline->known;
    if (!known) {
        return "inout";
    }
    const struct subject_launch *launch = &known->subject.launches.items[0];
    struct usage usage = access_storage_usage(&known->subject, launch,
                                              subject_find_buffer(&known->subject, name)->storage);
    MlirOperation entry = parameter_entry(&known->subject, launch);
    IR_EACH_NESTED_OP (op, entry) {
        // A pointer that comes from no buffer may lead to any.
        if (access_target(op).ptr && !access_buffer(&known->subject, launch, access_target(op))) {
            usage.reads |= ir_has_trait(op, IR_TRAIT_READS);
            usage.writes |= ir_has_trait(op, IR_TRAIT_WRITES);
        }
    }
    return !usage.writes ? "in" : usage.reads || outline->keeps_contents ? "inout" : "out";
}

static void add_axes(struct outline *outline, const char *name, int rank, const int64_t *values,
                     const struct symbol_parameter *promised, bool are_strides) {
    buffer_text(&outline->args, are_strides ? ", strides: [" : ", shape: [");
    for (int axis = 0; axis < rank; axis++) {
        const struct symbol_axis *known = promised ? &promised->axes[axis] : NULL;
        int64_t fixed = !known ? SYMBOL_FREE : are_strides ? known->stride : known->size;
        const char *text = arena_format(&outline->arena, "%" PRId64, fixed);
        if (fixed == SYMBOL_FREE) {
            text = arena_format(&outline->arena, "%s_%s%d", name, are_strides ? "stride" : "shape",
                                axis);
            add_size(outline, text, values[axis], are_strides ? 0 : 1);
        }
        buffer_format(&outline->args, "%s%s", axis ? ", " : "", text);
    }
    buffer_text(&outline->args, "]");
}

static void add_array(struct outline *outline, const char *name,
                      const struct tileref_argument *array, size_t position) {
    const struct symbol_parameter *promised = position < outline->symbol.parameters.count
                                                  ? &outline->symbol.parameters.items[position]
                                                  : NULL;
    buffer_format(&outline->args, "  - {name: %s, type: %s", name, array->type);
    add_axes(outline, name, array->rank, array->shape, promised, false);
    add_axes(outline, name, array->rank, array->strides, promised, true);
    buffer_format(&outline->args, ", role: %s}\n", role_of(outline, name));
}

static void add_list(struct outline *outline, const char *name,
                     const struct tileref_argument *list) {
    const char *length = arena_format(&outline->arena, "%s_length", name);
    add_size(outline, length, (int64_t)list->value, 1);
    buffer_format(&outline->args,
                  "  - {name: %s, type: i64, shape: [%d * %s], abi: flat}\n"
                  "  - {name: %s, type: i32}\n",
                  name, 1 + 2 * list[1].rank, length, length);
}

static void add_scalar(struct outline *outline, const char *name,
                       const struct tileref_argument *scalar) {
    struct element_type type = {FORMAT_I64, false};
    struct error ignored;
    bool is_known = scalar->type && element_type_find(scalar->type, &type, &ignored);
    uint64_t bits = scalar->value & format_mask(type.format);
    struct number value = element_value(type, bits);
    bool is_finite = isfinite(number_real(value));
    buffer_format(&outline->params, "  %s: %s\n", name,
                  is_finite           ? element_text(type, bits).text
                  : isnan(value.real) ? ".nan"
                  : value.real < 0    ? "-.inf"
                                      : ".inf");
    // Kernels are often given an infinity to fill or to clamp with.
    if (format_table[type.format].has_infinity && (!is_finite || !outline->keeps_contents)) {
        buffer_format(&outline->domain, "  %s: [-.inf, .inf]\n", name);
    }
    buffer_format(&outline->args, "  - {name: %s, type: %s}\n", name,
                  is_known ? scalar->type : "unknown");
}

static bool asks_for_axis(const struct case_file *known, int axis) {
    MlirOperation entry = parameter_entry(&known->subject, &known->subject.launches.items[0]);
    IR_EACH_NESTED_OP (op, entry) {
        if ((ir_is(op, IR_GET_TILE_BLOCK_ID) || ir_is(op, IR_GET_NUM_TILE_BLOCKS)) &&
            ir_is_used(ir_result(op, axis))) {
            return true;
        }
    }
    return false;
}

static void add_grid(struct outline *outline, const uint32_t grid[3]) {
    static const char *const names[] = {"blocks_x", "blocks_y", "blocks_z"};
    buffer_text(&outline->args, "grid: [");
    for (int axis = 0; axis < 3; axis++) {
        bool varies = grid[axis] != 1 || (outline->known && asks_for_axis(outline->known, axis));
        buffer_format(&outline->args, "%s%s", axis ? ", " : "",
                      varies ? add_size(outline, names[axis], grid[axis], 1) : "1");
    }
    buffer_text(&outline->args, "]\n");
}

void outline_write(const struct case_file *known, const struct tileref_launch *launch,
                   bool keeps_contents, struct buffer *text) {
    struct outline outline = {.known = known, .keeps_contents = keeps_contents};
    if (known &&
        !symbol_decode(&outline.arena, known->subject.launches.items[0].entry, &outline.symbol)) {
        outline.symbol = (struct symbol){0};
    }
    for (size_t i = 0, position = 0; i < launch->argument_count; i++, position++) {
        const struct tileref_argument *argument = &launch->arguments[i];
        const char *name = outline_name(&outline.arena, launch, i);
        if (argument->kind == TILEREF_ARRAY) {
            add_array(&outline, name, argument, position);
        } else if (argument->kind == TILEREF_LIST) {
            add_list(&outline, name, argument);
            i += argument->value;
        } else {
            add_scalar(&outline, name, argument);
        }
    }
    add_grid(&outline, launch->grid);
    buffer_format(text, "abi: cutile\nparams:\n%sargs:\n%sdomain:\n%s",
                  buffer_string(&outline.params), buffer_string(&outline.args),
                  buffer_string(&outline.domain));
    buffer_free(&outline.params);
    buffer_free(&outline.args);
    buffer_free(&outline.domain);
    arena_free(&outline.arena);
}

static struct case_file *load_draft(const struct tileref_kernel_options *options,
                                    const struct case_file *known,
                                    const struct tileref_launch *launch, struct error *error) {
    struct buffer text = {0};
    buffer_format(&text, "version: 1\nname: kernel\nopt-level: %d\npins: [%s]\nkernel: ",
                  options->opt_level, options->pins ? options->pins : "");
    json_append_document(&text, json_from_text(file_name(options->path)), JSON_ENCODE_ANY);
    // An exact tolerance would pin rounding, which a test's own check is not known to do.
    buffer_text(&text, "tolerance: {rtol: 1e-5, atol: 1e-8}\n"
                       "inputs: [{name: launch, expect: {assert: true}}]\n");
    outline_write(known, launch, false, &text);
    struct case_file *file = case_load_text(options->path, text.data, text.size, error);
    buffer_free(&text);
    return file;
}

// The first draft is needed to see what the kernel does with each argument.
struct case_file *outline_load(const struct tileref_kernel_options *options,
                               const struct tileref_launch *launch, struct error *error) {
    struct case_file *draft = load_draft(options, NULL, launch, error);
    if (!draft) {
        return NULL;
    }
    struct case_file *file = load_draft(options, draft, launch, error);
    case_destroy(draft);
    return file;
}
