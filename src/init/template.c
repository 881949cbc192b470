// Prints the case file for `init`, section by section, from what inference.c found. It is written
// as text, since its comments are half of its worth, and only the user reads it back.
#include "init/template.h"

#include "base/utf8.h"
#include "init/inference.h"
#include "refs/builtin.h"
#include "subject/builder.h"

#include <inttypes.h>

enum {
    UNKNOWN_ELEMENTS = 4096,
    UNKNOWN_SIZE = 5,
    LARGEST_SIZE = 65535,
};

#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// Quotes the value unless YAML would read it unchanged, even inside [...].
static void write_scalar(struct buffer *text, const char *value) {
    if (*value && value[strspn(value, WORD_LETTERS " ./*+-()")] == '\0' && !strchr(" *-", *value) &&
        value[strlen(value) - 1] != ' ' && strcasecmp(value, "null") != 0) {
        buffer_text(text, value);
        return;
    }
    buffer_byte(text, '"');
    while (*value) {
        uint32_t character = utf8_next(&value);
        if (character < ' ' || character > '~' || character == '"' || character == '\\') {
            buffer_format(text, "\\U%08" PRIx32, character);
        } else {
            buffer_byte(text, (uint8_t)character);
        }
    }
    buffer_byte(text, '"');
}

static void write_sizes(struct buffer *text, const struct index_size *sizes, int count) {
    buffer_byte(text, '[');
    for (int i = 0; i < count; i++) {
        buffer_text(text, i ? ", " : "");
        write_scalar(text, sizes[i].text);
    }
    buffer_byte(text, ']');
}

static bool is_param(const struct inference_operand *operand) {
    return operand->name && !operand->is_buffer;
}

static bool is_input(const struct inference_operand *operand) {
    return operand->is_buffer && (operand->is_read || !operand->is_written);
}

static bool is_one_tile(const struct inference_operand *size) {
    return size->tile > 1 && !size->is_walked;
}

static int64_t least_size(const struct inference_operand *size) {
    return size->low > size->divisor || size->low == size->high ? size->low : size->divisor;
}

static int64_t greatest_size(const struct inference_operand *size) {
    int64_t high = is_one_tile(size) ? size->tile : LARGEST_SIZE;
    high = high > least_size(size) ? high : least_size(size);
    return high < size->high ? high : size->high;
}

// The nearest value to `wanted` that the specialisation allows.
static int64_t allowed(const struct inference_operand *operand, int64_t wanted) {
    element_integer low = operand->is_size ? least_size(operand) : operand->low;
    element_integer high = operand->is_size ? greatest_size(operand) : operand->high;
    element_integer value = wanted < low ? low : wanted > high ? high : wanted;
    element_integer below =
        value - (value % operand->divisor + operand->divisor) % operand->divisor;
    bool fits_above = below != value && below + operand->divisor <= high;
    return (int64_t)(fits_above ? below + operand->divisor : below);
}

// A size whose last tile is partly full, and which spans two tiles if the kernel can. Each size
// gets a different value, since equal ones would hide a mutant that swaps them.
static int64_t ragged_size(const struct inference *kernel, const struct inference_operand *size) {
    int64_t earlier = 0;
    for (const struct inference_operand *other = kernel->operands.items; other < size; other++) {
        earlier += is_param(other) && other->is_size && other->tile == size->tile;
    }
    if (size->tile <= 1) {
        return allowed(size, UNKNOWN_SIZE + earlier % UNKNOWN_SIZE);
    }
    int64_t part = ((size->tile * 5 / 8 - 1 + 2 * earlier) % size->tile) | 1;
    return allowed(size, is_one_tile(size) ? part : size->tile + part);
}

static void write_reference(const struct inference *kernel, struct buffer *text) {
    const char *function = kernel->function;
    function = *function && !function[strspn(function, WORD_LETTERS)] ? function : "reference";
    buffer_format(text,
                  "\n# FILL IN: the reference. Write this function in refs.py; buffers come as "
                  "NumPy arrays.\n#   def %s(",
                  function);
    const char *separator = "";
    LIST_EACH (operand, kernel->operands) {
        if (is_input(operand) || (is_param(operand) && !operand->is_implied)) {
            buffer_format(text, "%s%s", separator, operand->name);
            separator = ", ";
        }
    }
    buffer_text(text, "):\n#       return {");
    separator = "";
    LIST_EACH (operand, kernel->operands) {
        if (operand->is_written) {
            buffer_format(text, "%s\"%s\": ...", separator, operand->name);
            separator = ", ";
        }
    }
    buffer_text(text, "}\n");
    for (size_t i = 0; builtin_reference_at(i); i++) {
        if (strcmp(builtin_reference_at(i)->name, function) == 0) {
            buffer_format(text, "# A built-in reference has this name too: `reference: %s`.\n",
                          function);
        }
    }
    buffer_format(text, "reference: {python: \"refs.py:%s\"}\n", function);
}

// Allows a few roundings in the least precise type among the outputs.
static void write_tolerance(const struct inference *kernel, struct buffer *text) {
    static const struct {
        int fraction_bits;
        const char *amount;
    } amounts[] = {{3, "0.25"}, {7, "1e-2"}, {10, "2e-3"}, {23, "1e-5"}, {52, "1e-12"}};
    for (size_t i = 0; i < COUNT_OF(amounts); i++) {
        LIST_EACH (operand, kernel->operands) {
            enum format format = operand->type.format;
            if (operand->is_written && format_is_float(format) &&
                format_table[format].fraction_bits <= amounts[i].fraction_bits) {
                buffer_format(text,
                              "tolerance: {rtol: %s, atol: %s}  # a guess for %s; `audit` says if "
                              "it is too loose\n",
                              amounts[i].amount, amounts[i].amount, format_name(format));
                return;
            }
        }
    }
    buffer_text(text, "tolerance: exact\n");
}

static void write_params(const struct inference *kernel, struct buffer *text) {
    buffer_text(text, "\nparams:\n");
    LIST_EACH (param, kernel->operands) {
        if (!is_param(param) || param->formula.text) {
            continue;
        }
        buffer_format(text, "  %s: ", param->name);
        if (format_is_float(param->type.format)) {
            buffer_text(text, "0.5  # FILL IN: a typical value\n");
        } else if (param->is_size) {
            buffer_format(text, "%" PRId64 "\n", ragged_size(kernel, param));
        } else {
            buffer_format(text, "%" PRId64 "  # FILL IN: a typical value\n",
                          allowed(param, UNKNOWN_SIZE));
        }
    }
    LIST_EACH (param, kernel->operands) {
        if (is_param(param) && param->formula.text) {
            buffer_format(text, "  %s: ", param->name);
            write_scalar(text, param->formula.text);
            buffer_text(text, "  # a stride\n");
        }
    }
}

static void write_buffer(const struct inference *kernel, const struct inference_operand *buffer,
                         struct buffer *text) {
    buffer_text(text, ", shape: ");
    if (buffer->rank < 0) {
        buffer_format(text, "[%d]", UNKNOWN_ELEMENTS);
    } else {
        write_sizes(text, buffer->shape, buffer->rank);
    }
    if (buffer->has_strides) {
        buffer_text(text, ", strides: ");
        write_sizes(text, buffer->strides, buffer->rank);
    }
    if (buffer->is_written) {
        buffer_text(text, buffer->is_read ? ", role: inout" : ", role: out");
    }
    buffer_text(text, kernel->is_cutile && !buffer->is_array ? ", abi: flat}" : "}");
    if (buffer->is_table) {
        buffer_text(text, "  # FILL IN: a list of arrays; see `addresses`");
    } else if (!buffer->is_read && !buffer->is_written) {
        buffer_text(text, "  # FILL IN: shape and role; no access was found");
    } else if (buffer->rank < 0) {
        buffer_text(text, "  # FILL IN: the shape");
    }
}

static void write_args(const struct inference *kernel, struct buffer *text) {
    buffer_text(text, kernel->is_cutile
                          ? "\n# In the entry's order, without constants. Bytecode keeps no names, "
                            "so give better ones.\n# Axes that one index runs along were given one "
                            "size.\nargs:\n"
                          : "\n# In the entry's order. The shapes are guessed from views and "
                            "masks.\nargs:\n");
    LIST_EACH (arg, kernel->operands) {
        if (arg->is_implied) {
            continue;
        }
        buffer_format(text, "  - {name: %s, type: %s", arg->name, element_type_name(arg->type));
        if (arg->is_buffer) {
            write_buffer(kernel, arg, text);
        }
        buffer_text(text, arg->is_buffer ? "\n" : "}\n");
    }
    int rank = 3;
    while (rank > 1 && strcmp(kernel->grid[rank - 1].text, "1") == 0) {
        rank--;
    }
    buffer_text(text, "grid: ");
    write_sizes(text, kernel->grid, rank);
    buffer_text(text, kernel->is_grid_known
                          ? "  # a guess, from how the block ids are used\n"
                          : "  # FILL IN: no size was found to bound a block id\n");
}

static void write_range(const struct inference_operand *param, struct buffer *text) {
    int64_t low = param->is_size ? least_size(param) : param->low;
    int64_t high = param->is_size ? greatest_size(param) : param->high;
    const char *step = param->divisor > 1 ? "{range: " : "";
    buffer_format(text, "  %s: %s[%" PRId64 ", %" PRId64 "]", param->name, step, low, high);
    if (param->divisor > 1) {
        buffer_format(text, ", step: %" PRId64 "}  # the kernel is specialised for this step",
                      param->divisor);
    } else if (param->is_size && is_one_tile(param)) {
        buffer_text(text, "  # a guess: one tile holds it all");
    }
    buffer_byte(text, '\n');
}

static bool is_specialised(const struct inference_operand *scalar) {
    struct element_type type = {.format = scalar->type.format};
    return !format_is_float(type.format) &&
           (scalar->divisor > 1 || scalar->low != element_lowest(type).integer ||
            scalar->high != element_highest(type).integer);
}

static void write_domain(const struct inference *kernel, struct buffer *text) {
    buffer_text(text, "\n# Every input that the kernel must handle: proofs and `audit` stay inside "
                      "it, so do not make it\n# narrower than that. With no range, any finite "
                      "value is legal.\ndomain:\n");
    LIST_EACH (operand, kernel->operands) {
        if (operand->formula.text || operand->is_table ||
            !(is_param(operand) || is_input(operand))) {
            continue;
        }
        if (operand->bound) {
            buffer_format(text, "  %s: [0, ", operand->name);
            write_scalar(text, arena_format(kernel->arena, "%s - 1", operand->bound));
            buffer_text(text, "]  # a guess: these are indices\n");
        } else if (is_param(operand) && (operand->is_size || is_specialised(operand))) {
            write_range(operand, text);
        } else {
            buffer_format(text, "  # %s: [LOW, HIGH]  # FILL IN\n", operand->name);
        }
    }
}

static void write_inputs(const struct inference *kernel, struct buffer *text) {
    buffer_text(text,
                "\n# Floats are uniform over the domain's range, or [-1, 1] with none, unless "
                "an input has\n# `data: {NAME: {uniform: [LOW, HIGH]}}`. `audit --write` adds "
                "inputs that kill survivors.\ninputs:\n  - {name: ragged}\n");
    bool has_any = false;
    LIST_EACH (size, kernel->operands) {
        int64_t whole = allowed(size, is_one_tile(size) ? size->tile : 2 * size->tile);
        if (is_param(size) && size->is_size && size->tile > 1 &&
            whole != ragged_size(kernel, size)) {
            buffer_format(text, "%s%s: %" PRId64,
                          has_any ? ", " : "  - {name: whole-tiles, params: {", size->name, whole);
            has_any = true;
        }
    }
    buffer_text(text, has_any ? "}}\n" : "");
}

static void write_case(const struct inference *kernel, const char *path, const char *entry,
                       struct buffer *text) {
    buffer_text(text,
                "# Written by `tileref-mutate init`. Complete each FILL IN and check each "
                "guess.\n# docs/reference/case-file.md has every key. Paths are relative to this "
                "file.\nversion: 1\nkernel: ");
    write_scalar(text, path);
    if (entry) {
        buffer_text(text, "\nentry: ");
        write_scalar(text, entry);
    }
    buffer_text(text, kernel->is_cutile ? "\nabi: cutile\n" : "\n");
    write_reference(kernel, text);
    write_tolerance(kernel, text);
    write_params(kernel, text);
    write_args(kernel, text);
    write_domain(kernel, text);
    write_inputs(kernel, text);
}

bool template_write(const struct ir_module *module, const char *entry, struct buffer *text,
                    struct error *error) {
    struct arena arena = {0};
    struct entry_search search = builder_search_entries(&arena, module, entry);
    struct inference kernel = {.arena = &arena, .entry = search.entry};
    bool ok = search.matches == 1;
    if (!ok) {
        error_at(error, module->path, 0, 0, "name one of its entries after it (it has: %s)",
                 search.known);
    } else if (inference_read(&kernel, error)) {
        write_case(&kernel, module->path, entry, text);
    } else {
        ok = error_locate(error, module->path, 0, 0);
    }
    map_free(&kernel.loads);
    arena_free(&arena);
    return ok;
}
