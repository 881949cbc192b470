#include "tests/bytecode/random_module.h"

#include "ir/verify.h"
#include "ir/walk.h"
#include "tests/bytecode/generator.h"

enum {
    ENTRY_OPS = 14,
    REGION_OPS = 3,
    DEEPEST = 5,
    ATTEMPTS = 60, // for one op
};

static const enum ir_opcode makers[] = {
    [IR_TYPE_TILE] = IR_CONSTANT,
    [IR_TYPE_TOKEN] = IR_MAKE_TOKEN,
    [IR_TYPE_TENSOR_VIEW] = IR_MAKE_TENSOR_VIEW,
    [IR_TYPE_PARTITION_VIEW] = IR_MAKE_PARTITION_VIEW,
    [IR_TYPE_STRIDED_VIEW] = IR_MAKE_STRIDED_VIEW,
    [IR_TYPE_GATHER_VIEW] = IR_MAKE_GATHER_SCATTER_VIEW,
};

MlirOperation generator_build(struct generator *generator, struct ir_draft *draft) {
    draw_attributes(generator, draft);
    generator->builder.location = draw_location(generator);
    MlirOperation op = ir_build(&generator->builder, draft);
    LIST_ADD(&generator->arena, generator->built, op);
    // Results come into view only after an op's regions, and 13.1 has no token from a print.
    bool is_hidden = ir_region_count(op) || (ir_is(op, IR_PRINT_TKO) && generator->version < 2);
    for (int i = 0; i < ir_result_count(op) && !is_hidden; i++) {
        LIST_ADD(&generator->arena, generator->visible, ir_result(op, i));
    }
    return op;
}

// A null value if there is none.
static MlirValue draw_visible(struct generator *generator, const struct ir_type *type) {
    MlirValue chosen = {NULL};
    size_t seen = 0;
    for (size_t i = 0; i < generator->visible.count; i++) {
        MlirValue value = generator->visible.items[i];
        if (ir_type_of(value) == type && draw_below(generator, ++seen) == 0) {
            chosen = value;
        }
    }
    return chosen;
}

MlirValue generator_value(struct generator *generator, const struct ir_type *type) {
    MlirValue visible = draw_visible(generator, type);
    if (visible.ptr && draw_chance(generator, 75)) {
        return visible;
    }
    struct ir_draft draft = {.opcode = type->is_pointer ? IR_INT_TO_PTR : makers[type->kind]};
    if (type->is_pointer) {
        ir_draft_add(&draft, IR_SOURCE, generator_value(generator, ir_type_as(type, FORMAT_I64)));
    } else if (ir_type_is_number(type) && type->format == FORMAT_E5M3) {
        // Such a constant keeps the module from tileirdisasm, so let them be rare.
        draft.opcode = IR_BITCAST;
        ir_draft_add(&draft, IR_SOURCE, generator_value(generator, ir_type_as(type, FORMAT_I8)));
    }
    if (type->kind >= IR_TYPE_TENSOR_VIEW) {
        propose_view(generator, &draft, type);
    } else {
        ir_draft_result(&draft, type);
    }
    return ir_result(generator_build(generator, &draft), 0);
}

static bool is_reduction(MlirOperation op) {
    return ir_is(op, IR_REDUCE) || ir_is(op, IR_SCAN);
}

static void add_arguments(struct generator *generator, MlirOperation op, MlirBlock block) {
    if (ir_is(op, IR_FOR)) {
        ir_add_argument(block, ir_type_of(ir_operand(op, IR_LOWER)));
    }
    struct ir_span values = ir_operands(op, IR_VALUES);
    for (int i = 0; i < values.count; i++) {
        const struct ir_type *type = ir_type_of(ir_operand_at(op, values.first + i));
        if (is_reduction(op)) {
            type = ir_type_scalar(generator->context, type->format);
            ir_add_argument(block, type);
        }
        ir_add_argument(block, type);
    }
}

static enum ir_opcode draw_terminator(struct generator *generator, MlirOperation owner) {
    static const enum ir_opcode in_if[] = {IR_YIELD, IR_YIELD, IR_BREAK, IR_CONTINUE, IR_RETURN};
    if (ir_is(owner, IR_IF)) {
        enum ir_opcode opcode = DRAW_FROM(generator, in_if);
        bool in_loop = ir_enclosing_loop(owner).ptr;
        bool is_possible = opcode == IR_RETURN ? !in_loop || generator->version >= 4 : in_loop;
        return is_possible ? opcode : IR_YIELD;
    }
    if (ir_is(owner, IR_LOOP) && draw_chance(generator, 50)) {
        return IR_BREAK;
    }
    return ir_is(owner, IR_ENTRY) ? IR_RETURN : is_reduction(owner) ? IR_YIELD : IR_CONTINUE;
}

static void build_terminator(struct generator *generator, MlirOperation owner) {
    struct ir_draft draft = {.opcode = draw_terminator(generator, owner)};
    bool leaves_if = ir_is(owner, IR_IF) && draft.opcode != IR_YIELD;
    MlirOperation target = leaves_if ? ir_enclosing_loop(owner) : owner;
    int count = draft.opcode == IR_RETURN ? 0 : ir_result_count(target);
    for (int i = 0; i < count; i++) {
        const struct ir_type *type = ir_type_of(ir_result(target, i));
        if (is_reduction(target)) {
            type = ir_type_scalar(generator->context, type->format);
        } else if (draft.opcode == IR_CONTINUE && ir_is(target, IR_LOOP)) {
            type = ir_type_of(ir_operand_at(target, i));
        }
        ir_draft_add(&draft, IR_VALUES, generator_value(generator, type));
    }
    generator_build(generator, &draft);
}

// Gives each region its arguments and a terminator, so that the op can be verified.
static void close_regions(struct generator *generator, MlirOperation op) {
    struct ir_builder outer = generator->builder;
    size_t visible = generator->visible.count;
    for (int region = 0; region < ir_region_count(op); region++) {
        add_arguments(generator, op, ir_body(op, region));
        generator->builder = ir_at_end(ir_body(op, region));
        build_terminator(generator, op);
        generator->visible.count = visible;
    }
    generator->builder = outer;
}

// Keeps what was built since the two counts were taken, or takes it all back.
static bool settle(struct generator *generator, size_t built, size_t visible) {
    struct error error;
    if (ir_verify(generator->module, &error)) {
        return true;
    }
    while (generator->built.count > built) {
        ir_erase(generator->built.items[--generator->built.count]);
    }
    generator->visible.count = visible;
    return false;
}

// A null op if no proposal verifies.
static MlirOperation attempt(struct generator *generator, enum ir_opcode opcode) {
    for (int i = 0; i < ATTEMPTS && ir_op_table[opcode].since <= generator->version; i++) {
        size_t built = generator->built.count;
        size_t visible = generator->visible.count;
        struct ir_draft draft = {.opcode = opcode};
        if (!propose(generator, &draft)) {
            break;
        }
        MlirOperation op = generator_build(generator, &draft);
        close_regions(generator, op);
        if (settle(generator, built, visible)) {
            return op;
        }
    }
    return (MlirOperation){NULL};
}

static enum ir_opcode draw_opcode(struct generator *generator, int depth) {
    static const enum ir_opcode nesting[] = {IR_IF, IR_IF, IR_FOR, IR_LOOP};
    if (depth < DEEPEST && draw_chance(generator, 15)) {
        return DRAW_FROM(generator, nesting);
    }
    return (enum ir_opcode)draw_below(generator, IR_OPCODE_COUNT);
}

static void fill(struct generator *generator, MlirBlock block, int count, int depth) {
    size_t visible = generator->visible.count;
    MlirOperation terminator = ir_terminator(block);
    for (int i = 0; i < ir_argument_count(block); i++) {
        LIST_ADD(&generator->arena, generator->visible, ir_argument(block, i));
    }
    for (int i = 0; i < count; i++) {
        generator->builder = ir_before(terminator);
        MlirOperation op = attempt(generator, draw_opcode(generator, depth));
        if (!op.ptr || !ir_region_count(op)) {
            continue;
        }
        for (int region = 0; region < ir_region_count(op); region++) {
            fill(generator, ir_body(op, region), draw_below(generator, REGION_OPS + 1), depth + 1);
        }
        for (int result = 0; result < ir_result_count(op); result++) {
            LIST_ADD(&generator->arena, generator->visible, ir_result(op, result));
        }
    }
    for (int i = 0; i < ir_operand_count(terminator); i++) {
        MlirValue later = draw_visible(generator, ir_type_of(ir_operand_at(terminator, i)));
        if (later.ptr) {
            mlirOperationSetOperand(terminator, i, later);
        }
    }
    generator->visible.count = visible;
}

static struct ir_draft symbol(struct generator *generator, enum ir_opcode opcode, int number) {
    const char *name =
        arena_format(&generator->arena, "%s_%d", ir_op_table[opcode].mnemonic, number);
    struct ir_draft draft = {.opcode = opcode};
    draft.attrs[IR_ATTR_NAME] = ir_string_attr(generator->context, name, strlen(name));
    generator->builder = ir_at_end(ir_body(generator->module->op, 0));
    generator->subprogram = NULL;
    return draft;
}

static void add_global(struct generator *generator, int number) {
    size_t built = generator->built.count;
    struct ir_draft draft = symbol(generator, IR_GLOBAL, number);
    // The attributes take their type from here, though the op has no result.
    draft.results[0] = draw_tile_of_rank(generator, draw_format(generator), 1);
    generator_build(generator, &draft);
    settle(generator, built, 0);
}

static void add_entry(struct generator *generator, int number) {
    static const enum format parameters[] = {FORMAT_I1, FORMAT_I32, FORMAT_I64, FORMAT_F32};
    struct ir_draft draft = symbol(generator, IR_ENTRY, number);
    draw_attributes(generator, &draft);
    generator->builder.location = NULL;
    if (draw_chance(generator, 75)) {
        const char *name = mlirStringAttrGetValue(draft.attrs[IR_ATTR_NAME]).data;
        generator->subprogram = draw_subprogram(generator, name);
        struct ir_location start = {"kernel.py", 1, 0, .scope = generator->subprogram};
        generator->builder.location = ir_location_get(generator->context, &start);
    }
    MlirOperation entry = ir_build(&generator->builder, &draft);
    int described = draft.attrs[IR_ATTR_ARGUMENTS].ptr ? DESCRIBED_ARGUMENTS : 0;
    for (int count = described + draw_below(generator, 6); count > 0; count--) {
        const struct ir_type *type =
            ir_type_scalar(generator->context, DRAW_FROM(generator, parameters));
        ir_add_argument(ir_body(entry, 0), draw_chance(generator, 50) ? pointers_to(type) : type);
    }
    close_regions(generator, entry);
    fill(generator, ir_body(entry, 0), ENTRY_OPS, 0);
}

struct ir_module *random_module(struct ir_context *context, int version, uint64_t seed) {
    struct generator generator = {.context = context, .version = version, .random = {seed}};
    generator.module = ir_module_create(context, "random.mlir");
    if (version >= 3 && draw_chance(&generator, 50)) {
        const char *producer = "a \"compiler\" 1.0";
        ir_set_attr(generator.module->op, IR_ATTR_PRODUCER,
                    ir_string_attr(context, producer, strlen(producer)));
    }
    for (int count = draw_below(&generator, 4); count > 0; count--) {
        add_global(&generator, count);
    }
    for (int count = 1 + draw_below(&generator, 2); count > 0; count--) {
        add_entry(&generator, count);
    }
    arena_free(&generator.arena);
    return generator.module;
}
