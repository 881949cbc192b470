// Decompiles the difference between a mutant and its original, and knows no mutator. Either one op
// has changed, and its expression is edited, or one value has been replaced, and its expression is.
// The mutant's values are written in terms of the parts of that expression, since a name from any
// other statement may mean something else there. What cannot be written so is left unsaid.
#include "mutate/wording/rewrite.h"

#include "mutate/site.h"
#include "mutate/wording/delta.h"
#include "mutate/wording/spelling.h"
#include "numeric/codec.h"
#include "subject/vocabulary.h"

#include <math.h>

enum {
    LONG_CALL = 60, // of a longer one, only the argument that changes is shown
    LONGEST = 140,
    MOST_OPERANDS = 3, // of an op that is written anew
};

struct writer {
    struct arena *arena;
    const struct mutant *mutant;
    size_t copies; // that the whole mutant changes
    const struct subject_launch *launch;
    const struct aligned_op *own; // whose expression is being edited
    MlirValue whole;              // the value of that expression, if the mutant may use it
};

static const struct aligned_op *aligned(const struct writer *writer, MlirOperation op) {
    return alignment_op(writer->mutant->alignment, op);
}

static const struct vocabulary *words(const struct writer *writer) {
    return alignment_vocabulary(writer->mutant->alignment);
}

static struct code slot_code(const struct writer *writer, struct slot slot) {
    struct code code = code_of(writer->arena, slot.node);
    return slot.is_negated ? code_negated(code) : code;
}

// The part of the op's expression that gives this value; or a slot with no node.
static struct slot find_part(const struct writer *writer, const struct aligned_op *own,
                             MlirValue value) {
    struct slot found = {0};
    for (int i = 0; !found.node && i < ir_operand_count(own->op); i++) {
        struct slot slot = own->slots[i];
        MlirValue operand = ir_operand_at(own->op, i);
        if (slot.keyword || !syntax_contains(own->node, slot.node)) {
            continue;
        }
        if (slot.is_negated && !delta_is_same(operand, value)) {
            operand = ir_operand_at(ir_definer(operand), 0);
            slot.is_negated = false;
        }
        const struct aligned_op *inner = aligned(writer, ir_definer(operand));
        if (delta_is_same(operand, value)) {
            found = slot;
        } else if (inner->node == slot.node) {
            found = find_part(writer, inner, value);
        }
    }
    return found;
}

static bool may_be_negative(const struct writer *writer, MlirOperation op) {
    bool may = false;
    for (int i = 0; i < ir_operand_count(op); i++) {
        MlirValue operand = ir_operand_at(op, i);
        bool is_new = ir_definer(operand).ptr && ir_origin(ir_definer(operand)) == 0;
        may |= match_is_constant(operand)
                   ? match_number(operand) < 0
                   : is_new || flow_of(writer->mutant->flow, operand).may_be_negative;
    }
    return may;
}

// Python's // and % round down, and Tile IR's may round towards zero, as Triton's do.
static bool divides_as_written(const struct writer *writer, MlirOperation op) {
    bool truncates =
        ir_is(op, IR_REMI) || (ir_is(op, IR_DIVI) && ir_number(op, IR_ATTR_ROUNDING) == ROUND_ZERO);
    if (words(writer)->is_low_level) {
        return !ir_is(op, IR_DIVI) || ir_number(op, IR_ATTR_ROUNDING) != ROUND_NEGATIVE_INF;
    }
    return !ir_is(op, IR_REMF) && (!truncates || !may_be_negative(writer, op) ||
                                   ir_number(op, IR_ATTR_SIGNEDNESS) == IR_UNSIGNED);
}

static struct code write_value(const struct writer *writer, MlirValue value);

static struct code write_op(const struct writer *writer, MlirOperation op) {
    struct code operands[MOST_OPERANDS];
    int64_t signedness = ir_number(op, IR_ATTR_SIGNEDNESS);
    int64_t written =
        writer->own->op.ptr ? ir_number(writer->own->op, IR_ATTR_SIGNEDNESS) : IR_ABSENT;
    if (ir_operand_count(op) > MOST_OPERANDS || !divides_as_written(writer, op) ||
        (signedness != IR_ABSENT && signedness != (written == IR_ABSENT ? IR_SIGNED : written))) {
        return (struct code){0};
    }
    for (int i = 0; i < ir_operand_count(op); i++) {
        operands[i] = write_value(writer, ir_operand_at(op, i));
    }
    return spelling_write(writer->arena, words(writer), op, operands, writer->own->node);
}

// Whether the op is the product that was fused into the multiply-add.
static bool is_fused_product(const struct aligned_op *own, MlirOperation op) {
    return own->product && ir_is(op, IR_MULF) &&
           delta_is_same(ir_operand_at(op, 0), ir_operand_at(own->op, 0)) &&
           delta_is_same(ir_operand_at(op, 1), ir_operand_at(own->op, 1));
}

// Whether folding the op to a number would lose a name that the author gave to a constant.
static bool uses_named_constant(const struct writer *writer, MlirOperation op) {
    bool uses = false;
    for (int i = 0; op.ptr && i < ir_operand_count(op); i++) {
        const struct syntax *node = find_part(writer, writer->own, ir_operand_at(op, i)).node;
        uses |= node && !syntax_is_literal(node);
    }
    return uses;
}

static struct code write_value(const struct writer *writer, MlirValue value) {
    const struct aligned_op *own = writer->own;
    struct slot part = own->node ? find_part(writer, own, value) : (struct slot){0};
    if (part.node || delta_is_same(value, writer->whole)) {
        return part.node ? slot_code(writer, part) : code_of(writer->arena, own->node);
    }
    MlirOperation op = ir_definer(value);
    bool is_new = op.ptr && ir_origin(op) == 0;
    uint64_t bits;
    if (match_bits(value, &bits) && !(is_new && own->node && uses_named_constant(writer, op))) {
        return spelling_number(writer->arena, ir_type_of(value)->format, bits);
    }
    if (is_new) {
        return is_fused_product(own, op)
                   ? slot_code(writer, (struct slot){own->product, NULL, own->slots[0].is_negated})
                   : write_op(writer, op);
    }
    while (ir_is(op, IR_ASSUME) ||
           ((ir_is(op, IR_RESHAPE) || ir_is(op, IR_BROADCAST)) && match_is_uniform(value))) {
        value = ir_operand_at(op, 0);
        op = ir_definer(value);
    }
    const struct subject_operand *parameter = parameter_operand(writer->launch, value);
    if (ir_is(op, IR_GET_TILE_BLOCK_ID)) {
        return code_atom(vocabulary_of(writer->launch)->block_ids[ir_value_index(value)]);
    }
    return code_atom(parameter && (!parameter->is_pointer || words(writer)->is_low_level)
                         ? parameter->name
                         : NULL);
}

// A constant that has a name keeps it, since its value may differ between specialisations.
static struct code write_neighbour(const struct writer *writer, const struct syntax *node,
                                   MlirValue old, MlirValue new) {
    struct arena *arena = writer->arena;
    uint64_t bits;
    if (spelling_is_unsigned(node, old) && match_bits(new, &bits)) {
        return spelling_unsigned(arena, bits);
    }
    struct code code = code_of(arena, syntax_is_literal(node) ? NULL : node);
    double step = match_number(new) - match_number(old);
    double ratio = match_number(new) / match_number(old);
    if (ir_type_is_float(ir_type_of(old))) {
        const char *factor = fabs(ratio - 1) < 0.05 ? arena_format(arena, "%.4g", ratio) : NULL;
        return code_binary(arena, "*", code, code_atom(factor));
    }
    bool is_next = fabs(step) == 1 && ir_type_of(old)->format != FORMAT_I1;
    return code_binary(arena, step > 0 ? "+" : "-", code, code_atom(is_next ? "1" : NULL));
}

static bool differs_in_padding(MlirValue old, MlirValue new) {
    struct ir_type type = *ir_type_of(old);
    type.padding = ir_type_of(new)->padding;
    return ir_type_get(type.context, &type) == ir_type_of(new) && ir_definer(old).ptr &&
           ir_definer(new).ptr &&
           delta_is_same(ir_operand_at(ir_definer(old), 0), ir_operand_at(ir_definer(new), 0));
}

// What the source would have to say in the operand's slot.
static struct code write_operand(const struct writer *writer, struct op_pair pair, int position) {
    struct slot slot = writer->own->slots[position];
    MlirValue old = ir_operand_at(pair.old, position);
    MlirValue new = delta_operand(pair, position);
    switch (ir_role_at(pair.old, position)) {
    case IR_MASK:
        if (words(writer)->is_low_level) {
            return new.ptr ? write_value(writer, new) : code_atom("None");
        }
        return code_atom(new.ptr ? NULL : "False");
    case IR_VIEW:
        return differs_in_padding(old, new) ? spelling_padding(ir_type_of(new)->padding)
                                            : (struct code){0};
    default:
        break;
    }
    bool is_made = ir_is(ir_definer(new), IR_CONSTANT) && ir_origin(ir_definer(new)) == 0;
    struct code code =
        is_made && !slot.keyword ? write_neighbour(writer, slot.node, old, new) : (struct code){0};
    if (code.text) {
        return code;
    }
    code = write_value(writer, new);
    return slot.is_negated ? code_negated(code) : code;
}

static struct code write_range(const struct writer *writer, MlirOperation loop) {
    struct code bounds[3];
    for (int i = 0; i < 3; i++) {
        bounds[i] = write_value(writer, ir_operand_at(loop, i));
    }
    return code_call(writer->arena, "range", 2 + (match_number(ir_operand_at(loop, 2)) != 1),
                     bounds);
}

// Another fold takes the same axis, but not the same options.
static struct code_edit rename_fold(const struct writer *writer, struct op_pair pair) {
    const struct syntax *call = writer->own->node;
    const char *name = spelling_of(words(writer), pair.new).function;
    bool may = name && strcmp(name, call->word) != 0;
    LIST_EACH (child, call->children) {
        may &= (*child)->kind != SYNTAX_KEYWORD || syntax_is(*child, SYNTAX_KEYWORD, "axis") ||
               syntax_is(*child, SYNTAX_KEYWORD, "keepdims") ||
               syntax_is(*child, SYNTAX_KEYWORD, "keep_dims");
    }
    return (struct code_edit){
        call->children.items[0],
        code_atom(may ? arena_format(writer->arena, "%s%s", words(writer)->module, name) : NULL)};
}

static struct code_edit edit_operand(const struct writer *writer, struct op_pair pair,
                                     int position) {
    const struct syntax *node = writer->own->node;
    struct slot slot = writer->own->slots[position];
    if (!slot.node && ir_is(pair.old, IR_FOR) && ir_role_at(pair.old, position) != IR_VALUES) {
        return (struct code_edit){node, write_range(writer, pair.new)};
    }
    struct code code =
        slot.node || slot.keyword ? write_operand(writer, pair, position) : (struct code){0};
    if (slot.node || !code.text) {
        return (struct code_edit){slot.node ? slot.node : node, code};
    }
    const char *call = code_quote(writer->arena, node);
    int length = (int)strlen(call) - 1;
    return (struct code_edit){
        node,
        code_atom(arena_format(writer->arena, "%.*s, %s=%s)", length - (call[length - 1] == ','),
                               call, slot.keyword, code_text(writer->arena, code)))};
}

static bool holds_all(const struct syntax *node, const code_edits *edits) {
    bool holds = true;
    LIST_EACH (edit, *edits) {
        holds &= syntax_contains(node, edit->node);
    }
    return holds;
}

// The expression to show. The factors of a multiply-add may lie in an earlier statement.
static const struct syntax *choose_shown(const struct writer *writer, const code_edits *edits) {
    const struct syntax *shown = writer->own->node;
    if (!holds_all(shown, edits)) {
        shown = edits->items[0].node->parent;
    }
    if (syntax_is(shown, SYNTAX_CALL, NULL) &&
        strlen(code_quote(writer->arena, shown)) > LONG_CALL) {
        for (size_t i = 1; i < shown->children.count; i++) {
            if (holds_all(shown->children.items[i], edits) &&
                !syntax_is_literal(shown->children.items[i])) {
                return shown->children.items[i];
            }
        }
    }
    return holds_all(shown, edits) ? shown : NULL;
}

static struct rewrite show(const struct writer *writer, const code_edits *edits) {
    struct arena *arena = writer->arena;
    // An edit to the source would change every copy that the front end makes of it.
    bool is_whole = writer->own->copies <= writer->copies;
    const struct syntax *shown = edits->count && is_whole ? choose_shown(writer, edits) : NULL;
    const char *after = shown ? code_text(arena, code_edited(arena, shown, edits)) : NULL;
    if (!after || strcmp(after, code_of(arena, shown).text) == 0) {
        return (struct rewrite){0};
    }
    if (shown->is_augmented) {
        after = arena_format(arena, "%s = %s", code_quote(arena, shown->children.items[0]), after);
    }
    return (struct rewrite){code_quote(arena, shown), after};
}

static struct rewrite show_whole(const struct writer *writer, struct code code) {
    return show(writer, &(code_edits){&(struct code_edit){writer->own->node, code}, 1, 1});
}

// The steps that follow the first of Python's % still take the old operands. They do nothing
// unless a sign is negative.
static bool leaves_steps_behind(const struct writer *writer, MlirOperation op) {
    return (ir_is(op, IR_REMF) || ir_is(op, IR_REMI)) && !divides_as_written(writer, op);
}

static struct rewrite rewrite_op(struct writer writer, struct op_pair pair) {
    writer.own = aligned(&writer, pair.old);
    if (!writer.own->node || writer.own->is_subtraction || leaves_steps_behind(&writer, pair.old)) {
        return (struct rewrite){0};
    }
    if (!pair.new.ptr) {
        return show_whole(&writer, code_atom("pass"));
    }
    code_edits edits = {0};
    if (!delta_keeps_op(pair)) {
        if (!match_combiner(pair.old).ptr) {
            return show_whole(&writer, write_op(&writer, pair.new));
        }
        LIST_ADD(writer.arena, edits, rename_fold(&writer, pair));
    }
    for (int i = 0; i < ir_operand_count(pair.old); i++) {
        MlirValue old = ir_operand_at(pair.old, i);
        MlirValue new = delta_operand(pair, i);
        // A padding value goes with its mask.
        if (ir_type_of(old)->kind != IR_TYPE_TOKEN && !delta_is_same(old, new) &&
            (new.ptr || ir_role_at(pair.old, i) == IR_MASK)) {
            LIST_ADD(writer.arena, edits, edit_operand(&writer, pair, i));
        }
    }
    return show(&writer, &edits);
}

static struct rewrite rewrite_value(struct writer writer, MlirValue old, MlirValue new) {
    const struct subject_operand *parameter = parameter_operand(writer.launch, old);
    struct aligned_op own = *aligned(&writer, ir_definer(old));
    writer.own = &own;
    if (parameter) {
        const char *after = code_text(writer.arena, write_value(&writer, new));
        return after ? (struct rewrite){parameter->name, after} : (struct rewrite){0};
    }
    // The first step of Python's % is not its value, but is the same where that matters.
    const struct syntax *node =
        ir_is(own.op, IR_REMI) ? own.node : alignment_value(writer.mutant->alignment, old).node;
    if (!node || (own.node && own.node != node) || leaves_steps_behind(&writer, own.op)) {
        return (struct rewrite){0};
    }
    own.node = node;
    writer.whole = old;
    return show_whole(&writer, write_value(&writer, new));
}

static struct rewrite rewrite_built(struct arena *arena, const struct mutant *mutant,
                                    size_t copies) {
    const struct ir_module *module = mutant->variant.module;
    const struct ir_module *original = mutant->subject->modules.items[mutant->variant.module_index];
    struct delta delta = delta_find(arena, original, module);
    if (delta.adds_effect || delta.changes.count == 0) {
        return (struct rewrite){0};
    }
    struct op_pair first = delta.changes.items[0];
    struct writer writer = {
        arena, mutant, copies,
        .launch = parameter_launch(mutant->subject, mutant->variant.module_index, first.old)};
    struct rewrite of_op =
        delta.changes.count == 1 ? rewrite_op(writer, first) : (struct rewrite){0};
    struct rewrite of_value = delta.replaced.ptr
                                  ? rewrite_value(writer, delta.replaced, delta.replacement)
                                  : (struct rewrite){0};
    // Where both say it, the one at the mutant's own line is wanted.
    bool prefers_value = !of_op.after || (of_value.after && ir_origin(first.old) != mutant->blamed);
    struct rewrite found = prefers_value ? of_value : of_op;
    return found.after && strlen(found.before) <= LONGEST && strlen(found.after) <= LONGEST
               ? found
               : (struct rewrite){0};
}

struct rewrite rewrite_find(struct arena *arena, const struct mutant *mutant) {
    if (!mutant->alignment) {
        return (struct rewrite){0};
    }
    if (mutant->variant.module && mutant->copies.count == 1) {
        return rewrite_built(arena, mutant, 1);
    }
    struct mutant first = *mutant->copies.items[0];
    struct rewrite found = mutant_build(&first, &(struct error){0})
                               ? rewrite_built(arena, &first, mutant->copies.count)
                               : (struct rewrite){0};
    mutant_release(&first);
    return found;
}
