#include "tests/fuzz/stand_in.h"

#include "base/random.h"
#include "ir/walk.h"
#include "subject/constraint.h"

#include <inttypes.h>

enum {
    ELEMENTS = 512,
    LARGEST_SIZE = 20,
};

// A small integer that the kernel's symbol and its assumptions allow, if there is one nearby.
static int64_t pick_integer(const struct subject_launch *launch, size_t operand,
                            struct random *random) {
    int64_t value = random_between(random, 1, LARGEST_SIZE);
    for (size_t i = 0; i < launch->constraints.count; i++) {
        const struct subject_constraint *constraint = &launch->constraints.items[i];
        if (constraint->operand == operand && constraint->relation == RELATION_EQUALS) {
            return constraint->value;
        }
        if (constraint->operand == operand && constraint->relation == RELATION_MULTIPLE_OF) {
            value = constraint->value;
        }
    }
    return value;
}

static const char *range_of(enum format format) {
    if (format == FORMAT_E8M0 || format == FORMAT_E5M3) {
        return "[1, 4]";
    }
    return format == FORMAT_I1 ? "[0, 1]" : format_is_float(format) ? "[-4, 4]" : "[0, 7]";
}

static void write_parameters(const struct subject_launch *launch, struct random *random,
                             struct buffer *text) {
    struct buffer params = {0};
    struct buffer domain = {0};
    buffer_text(text, "args:\n");
    for (size_t i = 0; i < launch->operands.count; i++) {
        const struct subject_operand *operand = &launch->operands.items[i];
        buffer_format(text, "  - {name: a%zu, type: %s", i, format_name(operand->format));
        if (operand->is_pointer) {
            buffer_format(text, ", shape: [%d], role: %s", ELEMENTS, i ? "inout" : "in");
        }
        buffer_text(text, "}\n");
        if (operand->is_pointer || format_is_float(operand->format) ||
            format_bits(operand->format) < 8) {
            buffer_format(&domain, "  a%zu: %s\n", i, range_of(operand->format));
            if (!operand->is_pointer) {
                buffer_format(&params, "  a%zu: 1\n", i);
            }
        } else {
            int64_t value = pick_integer(launch, i, random);
            buffer_format(&domain, "  a%zu: [0, \"max(%d, %" PRId64 ")\"]\n", i, LARGEST_SIZE,
                          value);
            buffer_format(&params, "  a%zu: %" PRId64 "\n", i, value);
        }
    }
    buffer_format(text, "params:\n%sdomain:\n%s", buffer_string(&params), buffer_string(&domain));
    buffer_free(&params);
    buffer_free(&domain);
}

static bool write_entry(MlirOperation entry, struct random *random, struct buffer *text) {
    struct arena arena = {0};
    struct subject_launch launch = {.entry = ir_string(entry, IR_ATTR_NAME).data};
    MlirBlock body = ir_body(entry, 0);
    bool ok = !strpbrk(launch.entry, "\"\\");
    for (int i = 0; ok && i < ir_argument_count(body); i++) {
        const struct ir_type *type = ir_type_of(ir_argument(body, i));
        ok = type->kind == IR_TYPE_TILE && type->rank == 0;
        LIST_ADD(&arena, launch.operands,
                 (struct subject_operand){.is_pointer = type->is_pointer, .format = type->format});
    }
    if (ok) {
        constraints_collect(&arena, &launch, entry);
        buffer_format(text, "entry: \"%s\"\n", launch.entry);
        write_parameters(&launch, random, text);
    }
    arena_free(&arena);
    return ok;
}

bool stand_in_write(const struct ir_module *module, const char *kernel, struct hash seed,
                    struct buffer *text) {
    static const char *const pins[] = {"", "", "nan", "signed-zero, subnormal"};
    static const char *const grids[] = {"1", "1", "2", "2, 2"};
    struct random random = {seed.high};
    IR_EACH_OP (op, ir_body(module->op, 0)) {
        if (ir_is(op, IR_ENTRY)) {
            buffer_format(text, "version: 1\nkernel: %s\npins: [%s]\ngrid: [%s]\n", kernel,
                          pins[seed.low % 4], grids[seed.low / 4 % 4]);
            buffer_text(text, "inputs: [{name: only, expect: {assert: true}}]\n");
            return write_entry(op, &random, text);
        }
    }
    return false;
}
