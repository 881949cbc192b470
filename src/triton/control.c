// Structured control flow: `scf.if`, `scf.for` and `scf.while`.
#include "triton/importer.h"

static value_list values_from(value_list values, size_t first) {
    return (value_list){values.items + first, values.count - first, 0};
}

static MlirOperation build_if(struct importer *importer, MlirValue condition) {
    struct ir_draft draft = {.opcode = IR_IF};
    ir_draft_add(&draft, IR_CONDITION, condition);
    return ir_build(&importer->here, &draft);
}

bool import_if(struct importer *importer, struct step *step) {
    MlirBlock outside = importer->here.block;
    struct order before = importer->order;
    MlirOperation op = build_if(importer, step->tiles[0]);
    value_list yielded[2] = {0};
    for (int arm = 0; arm < 2; arm++) {
        importer->here.block = ir_body(op, arm);
        importer->order = before;
        bool is_written = arm == 0 || step->statement->regions.count > 1;
        if ((is_written && !importer_run_region(importer, step, arm, (value_list){0}, "scf.yield",
                                                &yielded[arm])) ||
            !carried_end_block(importer, step, IR_YIELD, yielded[arm], yielded[0])) {
            return false;
        }
    }
    importer->here.block = outside;
    step->results = carried_add_results(importer, op, yielded[0]);
    return true;
}

// `draft` has the loop's other operands.
static bool build_loop(struct importer *importer, const struct step *step, struct ir_draft *draft,
                       value_list initial, MlirOperation *loop) {
    tile_list tiles;
    if (!carried_flatten(importer, step, initial, &tiles)) {
        return false;
    }
    LIST_EACH (tile, tiles) {
        ir_draft_add(draft, IR_VALUES, *tile);
    }
    *loop = ir_build(&importer->here, draft);
    importer->here.block = ir_body(*loop, 0);
    return true;
}

bool import_for(struct importer *importer, struct step *step) {
    const MlirValue *bounds = step->tiles;
    if (!bounds[0].ptr || !bounds[1].ptr || !bounds[2].ptr) {
        return importer_malformed(importer, step);
    }
    MlirBlock outside = importer->here.block;
    value_list initial = values_from(step->operands, 3);
    struct ir_draft draft = {.opcode = IR_FOR};
    ir_draft_add(&draft, IR_LOWER, bounds[0]);
    ir_draft_add(&draft, IR_UPPER, bounds[1]);
    ir_draft_add(&draft, IR_STEP, bounds[2]);
    MlirOperation loop;
    if (!build_loop(importer, step, &draft, initial, &loop)) {
        return false;
    }
    ir_set_number(loop, IR_ATTR_UNSIGNED, list_has_name(&step->statement->words, "unsigned"));
    value_list arguments = {0};
    struct value counter = {ir_add_argument(ir_body(loop, 0), ir_type_of(bounds[0])), NULL};
    LIST_ADD(importer->arena, arguments, counter);
    value_list carried = carried_add_arguments(importer, ir_body(loop, 0), initial);
    LIST_EACH (value, carried) {
        LIST_ADD(importer->arena, arguments, *value);
    }
    value_list next;
    if (!importer_run_region(importer, step, 0, arguments, "scf.yield", &next) ||
        !carried_end_block(importer, step, IR_CONTINUE, next, initial)) {
        return false;
    }
    importer->here.block = outside;
    step->results = carried_add_results(importer, loop, initial);
    return true;
}

// loop { the first region; if (its condition) {} else { break }; the second region }
bool import_while(struct importer *importer, struct step *step) {
    MlirBlock outside = importer->here.block;
    MlirOperation loop;
    if (!build_loop(importer, step, &(struct ir_draft){.opcode = IR_LOOP}, step->operands, &loop)) {
        return false;
    }
    value_list arguments = carried_add_arguments(importer, ir_body(loop, 0), step->operands);
    value_list tested;
    if (!importer_run_region(importer, step, 0, arguments, "scf.condition", &tested)) {
        return false;
    }
    if (!tested.count || !tested.items[0].tile.ptr) {
        return importer_malformed(importer, step);
    }
    value_list passed = values_from(tested, 1);
    MlirOperation test = build_if(importer, tested.items[0].tile);
    importer->here.block = ir_body(test, 0);
    ir_make_terminator(&importer->here, IR_YIELD, 0, NULL);
    importer->here.block = ir_body(test, 1);
    bool ok = carried_end_block(importer, step, IR_BREAK, passed, passed);
    importer->here.block = ir_body(loop, 0);
    value_list next;
    if (!ok || !importer_run_region(importer, step, 1, passed, "scf.yield", &next) ||
        !carried_end_block(importer, step, IR_CONTINUE, next, step->operands)) {
        return false;
    }
    importer->here.block = outside;
    step->results = carried_add_results(importer, loop, passed);
    return true;
}
