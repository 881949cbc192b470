// Ops that compute: constants, lanes, conversions and matrix products.
#include "ir/walk.h"
#include "numeric/codec.h"
#include "text/literal.h"
#include "triton/importer.h"

enum {
    ADDRESS_DEPTH = 8, // of the arithmetic between a pointer's two casts
};

static bool give_by_rule(struct importer *importer, struct step *step, enum ir_opcode opcode,
                         const struct ir_type *type) {
    MlirValue result = ir_make(&importer->here, opcode, type, step->count, step->tiles);
    if (step->rule->attr) {
        ir_with(result, step->rule->attr, step->rule->number);
    }
    return importer_give(importer, step, result);
}

bool import_lanewise(struct importer *importer, struct step *step) {
    return give_by_rule(importer, step, step->rule->opcode, ir_type_of(step->tiles[0]));
}

// Triton makes only constants whose lanes are alike.
bool import_constant(struct importer *importer, struct step *step) {
    struct scanner *scanner = &importer->file->scanner;
    uint64_t bits;
    scanner->at = step->statement->rest;
    if (*scanner->at == '{' && !scanner_skip_brackets(scanner)) {
        return false;
    }
    scanner_accept(scanner, "dense <");
    return text_parse_bits(scanner, step->type.tile->format, &bits) &&
           importer_give(importer, step, ir_make_bits(&importer->here, step->type.tile, bits));
}

// It stands for a value that no path uses, so any will do.
bool import_poison(struct importer *importer, struct step *step) {
    const struct ir_type *type = step->type.tile;
    struct ir_builder lowering = places_lowering(importer);
    MlirValue zero =
        ir_make_bits(&lowering, type->is_pointer ? ir_type_as(type, FORMAT_I64) : type, 0);
    return importer_give(importer, step,
                         type->is_pointer ? ir_make(&lowering, IR_INT_TO_PTR, type, 1, &zero)
                                          : zero);
}

bool import_range(struct importer *importer, struct step *step) {
    int64_t start;
    if (!importer_integer(importer, step, "start", INT32_MIN, INT32_MAX, &start)) {
        return false;
    }
    const struct ir_builder *here = &importer->here;
    MlirValue lanes = ir_make(here, IR_IOTA, step->type.tile, 0, NULL);
    if (start) {
        lanes = ir_make_binary(here, IR_ADDI, lanes,
                               ir_make_bits(here, step->type.tile, (uint64_t)start));
    }
    return importer_give(importer, step, lanes);
}

bool import_grid_query(struct importer *importer, struct step *step) {
    int axis = importer_choose(step, (const char *[]){"x", "y", "z", NULL});
    if (axis < 0) {
        return importer_malformed(importer, step);
    }
    struct ir_draft draft = {.opcode = step->rule->opcode};
    for (int i = 0; i < 3; i++) {
        ir_draft_result(&draft, step->type.tile);
    }
    return importer_give(importer, step, ir_result(ir_build(&importer->here, &draft), axis));
}

// Each row is in the order of `enum ir_predicate`.
bool import_compare(struct importer *importer, struct step *step) {
    static const char *const of_integers[] = {"",   "",    "ult", "ule", "ugt", "uge", "eq",
                                              "ne", "slt", "sle", "sgt", "sge", NULL};
    static const char *const of_floats[] = {"ueq", "une", "ult", "ule", "ugt", "uge", "oeq",
                                            "one", "olt", "ole", "ogt", "oge", NULL};
    bool is_float = step->rule->opcode == IR_CMPF;
    int choice = importer_choose(step, is_float ? of_floats : of_integers);
    if (choice < 0 || is_float != ir_type_is_float(ir_type_of(step->tiles[0]))) {
        return importer_malformed(importer, step);
    }
    int row = IR_GREATER_EQUAL + 1;
    MlirValue result = ir_make_compare(&importer->here, (enum ir_predicate)(choice % row),
                                       step->tiles[0], step->tiles[1]);
    return importer_give(
        importer, step,
        ir_with(result, is_float ? IR_ATTR_ORDERED : IR_ATTR_SIGNEDNESS, choice / row));
}

bool import_clamp(struct importer *importer, struct step *step) {
    bool propagates = importer_says(importer, step, "propagateNan", "all");
    MlirValue result = step->tiles[0];
    for (int i = 1; i <= 2; i++) {
        result =
            ir_make_binary(&importer->here, i == 1 ? IR_MAXF : IR_MINF, result, step->tiles[i]);
        ir_with(result, IR_ATTR_PROPAGATE_NAN, propagates);
    }
    return importer_give(importer, step, result);
}

// Any op with one operand that gives the type that the statement names.
bool import_convert(struct importer *importer, struct step *step) {
    const struct ir_type *type = step->type.tile;
    if (type == ir_type_of(step->tiles[0])) {
        return importer_give(importer, step, step->tiles[0]);
    }
    enum ir_opcode opcode = step->rule->opcode;
    give_by_rule(importer, step, opcode == IR_BITCAST && type->is_pointer ? IR_PTR_TO_PTR : opcode,
                 type);
    if (opcode == IR_FTOF && importer_says(importer, step, "rounding", "rtz")) {
        ir_with(step->results.items[0].tile, IR_ATTR_ROUNDING, ROUND_ZERO);
    }
    return true;
}

static bool comes_from_pointer(MlirValue value, int depth) {
    MlirOperation op = ir_definer(value);
    bool comes = ir_is(op, IR_PTR_TO_INT);
    for (int i = 0;
         depth > 0 && ir_has_trait(op, IR_TRAIT_PURE) && i < ir_operand_count(op) && i < 3; i++) {
        comes = comes || comes_from_pointer(ir_operand_at(op, i), depth - 1);
    }
    return comes;
}

// A mutant runs on a copy of its arguments, so an address from anywhere else would escape that.
bool import_int_to_pointer(struct importer *importer, struct step *step) {
    return comes_from_pointer(step->tiles[0], ADDRESS_DEPTH)
               ? import_convert(importer, step)
               : importer_fail(importer, step->statement,
                               "Triton's op 'tt.int_to_ptr' makes a pointer that comes from no "
                               "argument, as from a table of addresses");
}

// Tensor cores ignore the low bits of an f32: they do not round it. The precisions that split a
// factor in parts come close to f32's own.
bool import_dot(struct importer *importer, struct step *step) {
    MlirValue operands[] = {step->tiles[0], step->tiles[1], step->tiles[2]};
    enum format format = ir_type_of(operands[0])->format;
    bool is_mixed = format != ir_type_of(operands[1])->format; // two kinds of fp8
    bool is_tf32 = format == FORMAT_F32 && importer_says(importer, step, "inputPrecision", "tf32");
    struct ir_builder lowering = places_lowering(importer);
    for (int i = 0; i < 2 && (is_tf32 || is_mixed); i++) {
        const struct ir_type *type =
            ir_type_as(ir_type_of(operands[i]), is_tf32 ? FORMAT_TF32 : FORMAT_F16);
        operands[i] = ir_with(ir_make(&lowering, IR_FTOF, type, 1, &operands[i]), IR_ATTR_ROUNDING,
                              is_tf32 ? ROUND_ZERO : ROUND_NEAREST_EVEN);
    }
    bool is_float = format_is_float(format);
    MlirValue product = ir_make(&importer->here, is_float ? IR_MMAF : IR_MMAI,
                                ir_type_of(operands[2]), 3, operands);
    return importer_give(importer, step,
                         is_float ? product : ir_with(product, IR_ATTR_RHS_SIGNEDNESS, IR_SIGNED));
}
