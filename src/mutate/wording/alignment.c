// Tree matching between the syntax of a statement and the ops that were made of it. Debug
// information gives only where an expression starts, and all of `a * b + c - d` starts at `a`. So
// matching starts at the op whose result leaves that place, which is the outermost expression's,
// and goes down the tree and the operands in step. Going up instead would fail wherever the front
// end has folded constants. An op at the place that no node claims is the front end's own.
#include "mutate/wording/alignment.h"

#include "base/map.h"
#include "mutate/carry.h"
#include "mutate/match.h"
#include "mutate/wording/sources.h"
#include "mutate/wording/spelling.h"

#include <math.h>

struct alignment {
    const struct vocabulary *vocabulary;
    struct aligned_op *ops; // by origin
};

struct aligner {
    struct alignment *alignment;
    struct sources sources;
    struct map roots; // the origins of ops whose results reach their own place again, by a name
};

static struct aligned_op *entry_of(const struct alignment *alignment, MlirOperation op) {
    return &alignment->ops[ir_origin(op)];
}

static MlirOperation owner_of(MlirValue value) {
    return ir_definer(value).ptr ? ir_definer(value) : ir_argument_owner(value);
}

static struct aligned_value *value_of(const struct alignment *alignment, MlirValue value) {
    int first = ir_definer(value).ptr ? 0 : ir_result_count(owner_of(value));
    return &entry_of(alignment, owner_of(value))->values[first + ir_value_index(value)];
}

const struct aligned_op *alignment_at(const struct alignment *alignment, int origin) {
    static const struct aligned_op nothing = {0};
    return alignment && origin > 0 ? &alignment->ops[origin] : &nothing;
}

const struct aligned_op *alignment_op(const struct alignment *alignment, MlirOperation op) {
    return alignment_at(alignment, alignment && op.ptr ? ir_origin(op) : 0);
}

const struct vocabulary *alignment_vocabulary(const struct alignment *alignment) {
    return alignment->vocabulary;
}

static bool fits(const struct aligner *aligner, MlirOperation op, const struct syntax *node) {
    return spelling_fits(aligner->alignment->vocabulary, op, node);
}

// Whether the author has an expression for a value of its type.
static bool is_written(const struct aligner *aligner, MlirValue value) {
    const struct ir_type *type = ir_type_of(value);
    return ir_type_is_number(type) ||
           (type->is_pointer && aligner->alignment->vocabulary->is_low_level);
}

struct aligned_value alignment_value(const struct alignment *alignment, MlirValue value) {
    return alignment && value.ptr && ir_origin(owner_of(value)) > 0 ? *value_of(alignment, value)
                                                                    : (struct aligned_value){0};
}

static bool is_conversion(MlirOperation op) {
    return ir_is(op, IR_FTOF) || ir_is(op, IR_ITOF) || ir_is(op, IR_FTOI) || ir_is(op, IR_EXTI) ||
           ir_is(op, IR_TRUNCI);
}

// Looks through what promotion and broadcasting may have put in at that place.
static MlirValue unadapted(MlirValue value, const struct ir_location *place) {
    for (MlirOperation op = ir_definer(value);
         sources_frame(op) == place && (ir_is(op, IR_RESHAPE) || ir_is(op, IR_BROADCAST) ||
                                        ir_is(op, IR_ASSUME) || is_conversion(op));
         op = ir_definer(value)) {
        value = ir_operand_at(op, 0);
    }
    return value;
}

static void name_value(struct aligner *aligner, MlirValue value, const char *name) {
    if (name && !match_is_constant(value)) {
        value_of(aligner->alignment, value)->name = name;
    }
}

static void bind_value(struct aligner *aligner, MlirValue value, const struct syntax *node) {
    if (is_written(aligner, value) && !match_is_constant(value)) {
        value_of(aligner->alignment, value)->node = node;
        name_value(aligner, value, syntax_assigned_name(node));
    }
}

// A source that was edited after it was compiled often gives itself away by a number.
static bool may_give(const struct syntax *node, MlirValue value) {
    if (!syntax_is(node, SYNTAX_NUMBER, NULL)) {
        return true;
    }
    char *end;
    double written = strtod(node->word, &end);
    double number = fabs(match_number(value));
    bool is_rounded = ir_type_is_float(ir_type_of(value));
    return match_is_constant(value) &&
           (*end || (is_rounded ? !isnormal(number) || fabs(number - written) <= written / 8
                                : written == match_number(value) || match_number(value) < 0));
}

static const struct syntax *operand_node(const struct syntax *node, int position) {
    static const char *const keywords[] = {NULL, NULL, "acc"};
    if (node->kind == SYNTAX_CALL) {
        return syntax_argument(node, position, keywords[position]);
    }
    return (size_t)position < node->children.count ? node->children.items[position] : NULL;
}

// The product that an operand of a sum is, or is the name of; or NULL.
static const struct syntax *find_product(struct aligner *aligner, MlirOperation sum,
                                         const struct syntax *operand) {
    const struct ir_location *frame = sources_frame(sum);
    if (syntax_is(operand, SYNTAX_NAME, NULL)) {
        operand = syntax_definition(sources_file(&aligner->sources, frame), (int)frame->line,
                                    operand->word);
    }
    if (!syntax_is(operand, SYNTAX_BINARY, "*") && !syntax_is(operand, SYNTAX_CALL, "mul")) {
        return NULL;
    }
    // One that still has an op of its own was not fused.
    MlirOperation addend = ir_definer(ir_operand_at(sum, 2));
    while (ir_is(addend, IR_NEGF) || match_is_transparent(addend) || is_conversion(addend)) {
        addend = ir_definer(ir_operand_at(addend, 0));
    }
    const struct syntax *start = ir_is(addend, IR_MULF) || ir_is(addend, IR_MULI)
                                     ? sources_node(&aligner->sources, addend)
                                     : NULL;
    bool is_apart = start && start->text.start == operand->text.start;
    for (int i = 0; is_apart && i < 2; i++) {
        // In `a * b * c` the inner product has the same place.
        is_apart = match_op(ir_operand_at(sum, i)).ptr != addend.ptr;
    }
    return is_apart || !may_give(operand_node(operand, 0), ir_operand_at(sum, 0)) ||
                   !may_give(operand_node(operand, 1), ir_operand_at(sum, 1))
               ? NULL
               : operand;
}

// Whether the operand of a sum may be a product that the source does not show.
static bool may_hide_product(struct aligner *aligner, MlirOperation sum,
                             const struct syntax *operand) {
    const struct ir_location *frame = sources_frame(sum);
    struct syntax_file *file = sources_file(&aligner->sources, frame);
    return syntax_is(operand, SYNTAX_NAME, NULL)
               ? syntax_is_local(file, (int)frame->line, operand->word) &&
                     !syntax_definition(file, (int)frame->line, operand->word)
               : syntax_is(operand, SYNTAX_CALL, NULL);
}

// The front end fuses a product into a sum even from another statement, and drops its place.
static void fill_multiply_add(struct aligner *aligner, struct aligned_op *own) {
    const struct syntax *products[2];
    for (int side = 0; side < 2; side++) {
        products[side] = find_product(aligner, own->op, operand_node(own->node, side));
    }
    int side = !products[0];
    int negated = side ? 0 : 2;
    MlirOperation negation = ir_definer(ir_operand_at(own->op, negated));
    bool subtracts = strcmp(own->node->word, "-") == 0 || strcmp(own->node->word, "sub") == 0;
    if (!products[side] || products[!side] || (subtracts && !ir_is(negation, IR_NEGF))) {
        return;
    }
    // A product of constants is folded, and is then what is added.
    MlirValue addend = subtracts && !side ? ir_operand_at(negation, 0) : ir_operand_at(own->op, 2);
    if (match_is_constant(addend) &&
        may_hide_product(aligner, own->op, operand_node(own->node, !side))) {
        return;
    }
    own->product = operand_node(own->node, side);
    own->slots[0].node = operand_node(products[side], 0);
    own->slots[1].node = operand_node(products[side], 1);
    own->slots[2].node = operand_node(own->node, !side);
    if (subtracts) {
        own->slots[negated].is_negated = true;
        entry_of(aligner->alignment, negation)->node = own->node;
        entry_of(aligner->alignment, negation)->is_subtraction = true;
    }
}

static void fill_slot(struct aligned_op *own, enum ir_role role, struct slot slot) {
    struct ir_span operands = ir_operands(own->op, role);
    if (operands.count == 1) {
        own->slots[operands.first] = slot;
    }
}

static void fill_option(struct aligned_op *own, enum ir_role role, const char *keyword) {
    fill_slot(own, role,
              (struct slot){syntax_argument(own->node, -1, keyword), .keyword = keyword});
}

// A view's methods have the same names as these functions, but no array before the index.
static void fill_access(struct aligned_op *own) {
    bool stores = ir_has_trait(own->op, IR_TRAIT_WRITES);
    const struct syntax *index = syntax_argument(own->node, 1, "index");
    const struct syntax *third = syntax_argument(own->node, 2, stores ? "tile" : "shape");
    if (!index || !syntax_argument(own->node, 0, NULL) ||
        (!third && !ir_is(own->op, IR_LOAD_PTR_TKO))) {
        return;
    }
    struct ir_span indices = ir_operands(own->op, IR_INDICES);
    bool is_tuple = index->kind == SYNTAX_TUPLE && index->children.count == (size_t)indices.count;
    for (int i = 0; is_tuple && i < indices.count; i++) {
        own->slots[indices.first + i].node = index->children.items[i];
    }
    fill_slot(own, IR_VALUE, (struct slot){.node = third});
    fill_option(own, IR_PADDING, "padding_value");
    if (!stores) {
        fill_option(own, IR_VIEW, "padding_mode");
    }
    if (!syntax_argument(own->node, -1, "mask")) {
        fill_option(own, IR_MASK, "check_bounds");
    }
}

// tl.load(pointer, mask, other) and tl.store(pointer, value, mask). A descriptor's methods have the
// same names, and the reader's own pointers.
static void fill_pointer_access(struct aligned_op *own) {
    MlirOperation pointers = ir_definer(ir_operand(own->op, IR_POINTER));
    if (pointers.ptr && ir_location_is_lowering(ir_location_of(pointers))) {
        return;
    }
    bool stores = ir_has_trait(own->op, IR_TRAIT_WRITES);
    fill_slot(own, IR_POINTER, (struct slot){.node = syntax_argument(own->node, 0, "pointer")});
    fill_slot(own, IR_VALUE, (struct slot){.node = syntax_argument(own->node, 1, "value")});
    fill_slot(own, IR_MASK, (struct slot){.node = syntax_argument(own->node, 1 + stores, "mask")});
    fill_slot(own, IR_PADDING,
              (struct slot){syntax_argument(own->node, 2, "other"), .keyword = "other"});
}

static void align(struct aligner *aligner, const struct syntax *node, MlirValue value,
                  const struct ir_location *place);

static void align_slots(struct aligner *aligner, struct aligned_op *own) {
    const struct ir_location *place = sources_frame(own->op);
    for (int i = 0; i < ir_operand_count(own->op); i++) {
        struct slot *slot = &own->slots[i];
        MlirValue value = ir_operand_at(own->op, i);
        value = slot->is_negated ? ir_operand_at(ir_definer(value), 0) : value;
        if (!slot->node || slot->keyword) {
            continue;
        }
        if (!may_give(slot->node, value)) {
            slot->node = NULL;
        } else if (slot->node->kind == SYNTAX_NAME) {
            value = unadapted(value, place);
            name_value(aligner, value, slot->node->word);
            map_add(&aligner->roots,
                    (uint64_t)ir_origin(owner_of(value)) * !!ir_definer(value).ptr);
        } else if (slot->node->text.start == own->node->text.start) {
            align(aligner, slot->node, value, place);
        }
    }
}

static void align_op(struct aligner *aligner, const struct syntax *node, MlirOperation op) {
    struct aligned_op *own = entry_of(aligner->alignment, op);
    bool is_fold = ir_region_count(op) > 0;
    if (is_fold) {
        // A fold along several axes is several ops, and none of them is the call.
        MlirOperation inner = ir_definer(unadapted(ir_operand_at(op, 0), sources_frame(op)));
        if (ir_is(inner, IR_REDUCE) && sources_frame(inner) == sources_frame(op)) {
            own->host = node;
            return;
        }
    }
    own->node = node;
    if (ir_is(op, IR_FMA)) {
        fill_multiply_add(aligner, own);
    } else if (!ir_has_trait(op, IR_TRAIT_PURE)) {
        (aligner->alignment->vocabulary->is_low_level ? fill_pointer_access : fill_access)(own);
    } else {
        for (int i = 0; i < ir_operand_count(op); i++) {
            own->slots[i].node = operand_node(node, i);
        }
    }
    align_slots(aligner, own);
}

// What a method or a subscript is applied to, unless that is only a name; or NULL.
static const struct syntax *object_of(const struct syntax *node) {
    const struct syntax *first = node->children.count ? node->children.items[0] : NULL;
    if (node->kind == SYNTAX_CALL) {
        first = first->kind == SYNTAX_ATTRIBUTE ? first->children.items[0] : NULL;
    }
    return first && first->kind != SYNTAX_NAME && first->text.start == node->text.start ? first
                                                                                        : NULL;
}

// `value` is the node's, adapted for its user. The node starts at `place`.
static void align(struct aligner *aligner, const struct syntax *node, MlirValue value,
                  const struct ir_location *place) {
    if (sources_frame(ir_definer(value)) != place) {
        return;
    }
    MlirValue own = unadapted(value, place);
    MlirOperation op = ir_definer(own);
    MlirOperation remainder = match_floored_remainder(op);
    op = remainder.ptr ? remainder : op;
    if (sources_frame(op) == place && fits(aligner, op, node)) {
        bind_value(aligner, own, node);
        name_value(aligner, value, syntax_assigned_name(node));
        entry_of(aligner->alignment, ir_definer(own))->node = remainder.ptr ? node : NULL;
        align_op(aligner, node, op);
        return;
    }
    bool is_cast = syntax_is(node, SYNTAX_CALL, aligner->alignment->vocabulary->cast);
    bool is_postfix = node->kind == SYNTAX_CALL || node->kind == SYNTAX_SUBSCRIPT;
    if (is_postfix || node->kind == SYNTAX_UNARY || node->kind == SYNTAX_BINARY) {
        bind_value(aligner, value, node);
    }
    if (is_cast && is_conversion(ir_definer(value))) {
        entry_of(aligner->alignment, ir_definer(value))->node = node;
    }
    const struct syntax *object = object_of(node);
    if (object && (node->kind == SYNTAX_CHOICE || node->kind == SYNTAX_TUPLE)) {
        align(aligner, object, value, place);
    } else if (object && (node->kind == SYNTAX_SUBSCRIPT || is_cast ||
                          syntax_is(node, SYNTAX_CALL, "reshape"))) {
        align(aligner, object, own, place);
    } else if (node->kind == SYNTAX_CALL && sources_frame(op) == place) {
        entry_of(aligner->alignment, op)->host = node;
    }
}

// The front end splits a loop in two where its body tests the counter against a bound.
static void align_loop(struct aligner *aligner, const struct syntax *statement,
                       struct aligned_op *own) {
    const struct syntax *target = statement->children.items[0];
    const struct syntax *range = statement->children.items[1];
    if (target->kind == SYNTAX_NAME) {
        name_value(aligner, ir_argument(ir_body(own->op, 0), 0), target->word);
    }
    for (int i = 0; i < 2; i++) {
        MlirOperation bound = ir_definer(ir_operand_at(own->op, i));
        if (ir_is(bound, i ? IR_MINI : IR_MAXI) && sources_frame(bound) == sources_frame(own->op)) {
            own->loop_part = 2 - i;
        }
    }
    // Triton counts up even through a range that goes down, so its bounds are not the source's.
    if (aligner->alignment->vocabulary->is_low_level && syntax_is(range, SYNTAX_CALL, "range") &&
        syntax_is(syntax_argument(range, 2, "step"), SYNTAX_UNARY, "-")) {
        return;
    }
    if (own->loop_part || !syntax_is(range, SYNTAX_CALL, "range")) {
        own->host = statement;
        return;
    }
    own->node = range;
    bool has_start = range->children.count > 2;
    for (int i = !has_start; i < 3; i++) {
        own->slots[i].node = syntax_argument(range, i - !has_start, NULL);
    }
    align_slots(aligner, own);
}

// The slot of a multiply-add that takes the value as a factor, with or without a sign; or NULL.
static const struct slot *find_factor(const struct alignment *alignment, MlirValue value) {
    const struct slot *found = NULL;
    IR_EACH_USE (use, value) {
        MlirOperation user = mlirOpOperandGetOwner(use);
        unsigned position = mlirOpOperandGetOperandNumber(use);
        if (!found && ir_is(user, IR_FMA) && position < 2) {
            found = &entry_of(alignment, user)->slots[position];
        } else if (!found && ir_is(user, IR_NEGF)) {
            found = find_factor(alignment, ir_result(user, 0));
        }
    }
    return found;
}

// A product that was fused has no op. What is left at its place is its first factor, or a
// broadcast of its second.
static const struct syntax *root_node(struct aligner *aligner, MlirOperation op) {
    const struct syntax *node = sources_node(&aligner->sources, op);
    const struct slot *factor = syntax_is(node, SYNTAX_BINARY, "*") && ir_result_count(op) == 1
                                    ? find_factor(aligner->alignment, ir_result(op, 0))
                                    : NULL;
    if (!factor) {
        return node;
    }
    const struct syntax *first = node->children.items[0];
    if (factor->node) {
        return factor->node->parent != node                   ? node
               : factor->node->text.start == node->text.start ? first
                                                              : NULL;
    }
    MlirOperation own = ir_definer(unadapted(ir_result(op, 0), sources_frame(op)));
    bool is_whole = sources_frame(own) == sources_frame(op) && fits(aligner, own, node);
    return is_whole && !fits(aligner, own, first) ? node : NULL;
}

static void align_root(struct aligner *aligner, struct aligned_op *own) {
    const struct syntax *node = root_node(aligner, own->op);
    if (!node) {
        return;
    }
    if (ir_is(own->op, IR_FOR) && node->kind == SYNTAX_FOR) {
        align_loop(aligner, node, own);
    } else if (ir_is(own->op, IR_IF) && node->kind == SYNTAX_IF) {
        own->node = own->slots[0].node = node->children.items[0];
        align_slots(aligner, own);
    } else if (ir_has_trait(own->op, IR_TRAIT_WRITES) && fits(aligner, own->op, node)) {
        align_op(aligner, node, own->op);
    } else {
        for (int i = 0; i < ir_result_count(own->op); i++) {
            MlirValue result = ir_result(own->op, i);
            if (ir_is_used(result) && is_written(aligner, result)) {
                align(aligner, node, result, sources_frame(own->op));
            }
        }
    }
    bool is_call = node->kind == SYNTAX_CALL && !ir_has_trait(own->op, IR_TRAIT_TERMINATOR);
    if (!own->node && !own->host && (is_call || node->kind == SYNTAX_BINARY)) {
        own->host = node;
    }
}

// An op at the same place that this one only serves, or a null op.
static MlirOperation find_served(MlirOperation op) {
    for (int i = 0; i < ir_result_count(op); i++) {
        IR_EACH_USE (use, ir_result(op, i)) {
            MlirOperation user = mlirOpOperandGetOwner(use);
            if (ir_type_of(ir_result(op, i))->kind != IR_TYPE_TOKEN &&
                sources_frame(user) == sources_frame(op) && !ir_is(user, IR_IF) &&
                !ir_has_trait(user, IR_TRAIT_TERMINATOR)) {
                return user;
            }
        }
    }
    return (MlirOperation){NULL};
}

// Users come first, so an op is either claimed by its user's node, serves that, or is a root.
static void align_ops(struct aligner *aligner, int count) {
    for (int origin = count - 1; origin > 0; origin--) {
        struct aligned_op *own = &aligner->alignment->ops[origin];
        if (own->node || own->host || ir_is(ir_parent(own->op), IR_REDUCE) ||
            ir_is(ir_parent(own->op), IR_SCAN)) {
            continue;
        }
        MlirOperation served = find_served(own->op);
        if (served.ptr && !ir_is(own->op, IR_FOR) &&
            !map_find(&aligner->roots, (uint64_t)origin, NULL)) {
            const struct aligned_op *user = entry_of(aligner->alignment, served);
            own->host = user->node ? user->node : user->host;
        } else {
            align_root(aligner, own);
        }
    }
}

static void share_name(const struct alignment *alignment, MlirValue to, MlirValue from) {
    if (from.ptr && !value_of(alignment, to)->name) {
        value_of(alignment, to)->name = value_of(alignment, from)->name;
    }
}

// A variable that a branch or a loop sets has that name on both sides of it.
static void name_merged_values(const struct alignment *alignment, int count) {
    for (int origin = count - 1; origin > 0; origin--) {
        MlirOperation op = alignment->ops[origin].op;
        for (int arm = 0; ir_is(op, IR_IF) && arm < 2; arm++) {
            MlirOperation last = ir_terminator(ir_body(op, arm));
            for (int i = 0; ir_is(last, IR_YIELD) && i < ir_result_count(op); i++) {
                share_name(alignment, ir_result(op, i), ir_operand_at(last, i));
            }
        }
        for (int i = 0; i < carry_count(op); i++) {
            struct carry carry = {op, i};
            bool is_left_alone =
                ir_is(op, IR_FOR) && ir_same(carry_next(carry), carry_argument(carry));
            share_name(alignment, carry_argument(carry),
                       is_left_alone ? ir_result(op, i) : carry_next(carry));
            if (ir_is(op, IR_FOR)) {
                share_name(alignment, ir_result(op, i), carry_argument(carry));
            }
        }
    }
}

static void count_copies(const struct alignment *alignment, int count) {
    struct map counts = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (struct aligned_op *own = alignment->ops + 1; own < alignment->ops + count; own++) {
            uint64_t key = hash_mix((uintptr_t)own->node) + ir_opcode(own->op);
            uint64_t seen = 0;
            map_find(&counts, key, &seen);
            map_put(&counts, key, seen + (pass == 0));
            own->copies = own->node ? seen : 0;
        }
    }
    map_free(&counts);
}

const struct alignment *alignment_create(struct arena *arena, const struct subject *subject,
                                         size_t module) {
    const struct ir_module *code = subject->modules.items[module];
    struct aligner aligner = {.sources.arena = arena};
    if (!sources_read(&aligner.sources, subject, module)) {
        return NULL;
    }
    aligner.alignment = ARENA_NEW(arena, struct alignment, 1);
    struct subject_launch python = {.function = ""};
    LIST_EACH (launch, subject->launches) {
        python.is_triton |= launch->module == module && launch->is_triton;
    }
    aligner.alignment->vocabulary = vocabulary_of(&python);
    aligner.alignment->ops = ARENA_NEW(arena, struct aligned_op, (size_t)code->origin_count);
    IR_EACH_NESTED_OP (op, code->op) {
        int arguments = ir_region_count(op) > 0 ? ir_argument_count(ir_body(op, 0)) : 0;
        *entry_of(aligner.alignment, op) = (struct aligned_op){
            op, .slots = ARENA_NEW(arena, struct slot, (size_t)ir_operand_count(op)),
            .values =
                ARENA_NEW(arena, struct aligned_value, (size_t)(ir_result_count(op) + arguments))};
    }
    align_ops(&aligner, code->origin_count);
    name_merged_values(aligner.alignment, code->origin_count);
    count_copies(aligner.alignment, code->origin_count);
    map_free(&aligner.roots);
    return aligner.alignment;
}
