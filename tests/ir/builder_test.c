#include "tests/support/unit.h"

#include "ir/make.h"
#include "ir/module.h"
#include "ir/walk.h"
#include "numeric/codec.h"

struct fixture {
    struct ir_context *context;
    struct ir_module *module;
    struct ir_builder builder;
    const struct ir_type *tile;
};

static int set_up(void **state) {
    static struct fixture f;
    f.context = ir_context_create();
    f.module = ir_module_create(f.context, "made.mlir");
    f.builder = ir_at_end(ir_body(f.module->op, 0));
    struct ir_draft entry = {.opcode = IR_ENTRY};
    entry.attrs[IR_ATTR_NAME] = ir_string_attr(f.context, "k", 1);
    f.builder = ir_at_end(ir_body(ir_build(&f.builder, &entry), 0));
    f.tile = ir_type_tile(f.context, FORMAT_F32, 2, (int64_t[]){4, 8});
    *state = &f;
    return 0;
}

static int tear_down(void **state) {
    struct fixture *f = *state;
    ir_module_destroy(f->module);
    ir_context_destroy(f->context);
    return 0;
}

static void equal_types_are_one_object(void **state) {
    struct fixture *f = *state;
    assert_ptr_equal(ir_type_as(ir_type_as(f->tile, FORMAT_I8), FORMAT_F32), f->tile);
    assert_string_equal(f->tile->spelling, "tile<4x8xf32>");
    assert_int_equal(f->tile->lanes, 32);
    assert_ptr_equal(ir_type_of(ir_make_number(&f->builder, f->tile, 1)), f->tile);
}

static void an_attribute_that_is_left_out_has_its_fallback(void **state) {
    struct fixture *f = *state;
    MlirValue one = ir_make_number(&f->builder, f->tile, 1);
    MlirOperation exp = ir_definer(ir_make_unary(&f->builder, IR_EXP, one));
    struct hash plain = ir_op_hash(exp);
    assert_int_equal(ir_number(exp, IR_ATTR_ROUNDING), ROUND_FULL);
    ir_set_number(exp, IR_ATTR_ROUNDING, ROUND_APPROX);
    assert_false(hash_equal(ir_op_hash(exp), plain));
    ir_set_number(exp, IR_ATTR_ROUNDING, ROUND_FULL);
    assert_true(hash_equal(ir_op_hash(exp), plain));
}

static void a_rebuilt_op_keeps_its_origin_and_uses(void **state) {
    struct fixture *f = *state;
    MlirValue one = ir_make_number(&f->builder, f->tile, 1);
    MlirValue two = ir_make_number(&f->builder, f->tile, 2);
    MlirValue sum = ir_make_binary(&f->builder, IR_ADDF, one, two);
    MlirOperation user = ir_definer(ir_make_unary(&f->builder, IR_NEGF, sum));
    ir_module_number(f->module);
    struct ir_module *before = ir_module_clone(f->module);

    struct ir_draft draft = ir_draft_of(ir_definer(sum));
    draft.opcode = IR_SUBF;
    ir_draft_set(&draft, IR_LHS, two);
    MlirOperation rebuilt = ir_rebuild(ir_definer(sum), &draft);

    assert_true(ir_same(ir_operand(user, IR_SOURCE), ir_result(rebuilt, 0)));
    assert_true(ir_same(ir_operand_at(rebuilt, 0), two));
    assert_int_equal(ir_origin(rebuilt), 4);
    assert_true(ir_is(ir_module_find_origin(before, 4), IR_ADDF));
    assert_false(hash_equal(ir_module_hash(before), ir_module_hash(f->module)));
    ir_module_destroy(before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(equal_types_are_one_object, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_attribute_that_is_left_out_has_its_fallback, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_rebuilt_op_keeps_its_origin_and_uses, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
