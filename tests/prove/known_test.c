// The prover fails closed. Each op of the op table has a sample here in which its result matters.
#include "case/yaml/load.h"
#include "ir/verify.h"
#include "ir/walk.h"
#include "prove/prove.h"
#include "prove/translate/known.h"
#include "tests/prove/pair.h"
#include "tests/prove/template.h"
#include "tests/support/kernel.h"
#include "tests/support/unit.h"

// A body for the template. Its last op of that kind is under test. Attributes that are numbers are
// varied by the tests, and any other by a pair.
struct sample {
    enum ir_opcode opcode;
    const char *body;
    const char *globals;
};

// clang-format off
#define SAMPLE(name, text) {IR_##name, text, ""}
#define REAL(name, op) SAMPLE(name, "%real = " op " : !f")
#define WHOLE(name, op) SAMPLE(name, "%whole = " op " : !i")
#define SHOW(name, op, format, type) \
    SAMPLE(name, "%r = " op "\n %shown = print_tko \"" format "\", %r : " type " -> token")
#define SQUARE(name, from, format) \
    "%" name "8 = cat " from ", " from " dim = 0 : tile<8x" format ">, tile<8x" format "> -> " \
    "tile<16x" format ">\n%" name " = reshape %" name "8 : tile<16x" format "> -> " \
    "tile<4x4x" format ">\n"
#define MATRIX(name, before, op, format, type) \
    SAMPLE(name, before "%r = " op "\n %shown = print_tko \"" format "\", %r : " type " -> token")
#define F4 "tile<4x4xf32>"
#define I4 "tile<4x4xi32>"
#define M SQUARE("m", "%x", "f32")
#define BYTES SQUARE("w", "%p", "i32") "%e = trunci %w : " I4 " -> tile<4x4xi8>\n"
#define SMALL M "%e = ftof %m : " F4 " -> tile<4x4xf8E4M3FN>\n"
#define ADD "(%u: tile<f32>, %v: tile<f32>) { %s = addf %u, %v : tile<f32>\n yield %s : tile<f32> }"
#define TENSOR \
    "%t = make_tensor_view %reals, shape = [%n], strides = [1] : tile<i32> -> !vector\n"
#define TILES TENSOR "%v = make_partition_view %t : !tiles\n"
#define STRIDED(n) "strided_view<tile=(8), traversal_strides=[" n "], !vector>"
#define GATHER "gather_scatter_view<tile=(8), !vector, sparse_dim=0>"
#define FOR \
    "%real = for %at in (%c0 to %k, step %c1) : tile<i32> iter_values(%now = %x) -> (!f) {\n" \
    "%next = mulf %now, %y : !f\n continue %next : !f }"
#define IF "%c = cmpi less_than %k, %n, signed : tile<i32> -> tile<i1>\n" \
    "%real = if %c -> (!f) { yield %x : !f } else { yield %y : !f }"
#define LOOP "%real = loop : !f { break %x : !f }"
#define STORE_TO(op) "%to = " op " : tile<ptr<i32>>\n" \
    "%done = store_ptr_tko weak %to, %k : tile<ptr<i32>>, tile<i32> -> token"
#define ALL "tensor_view<8xf32, strides=[1], #cuda_tile.ptr_attr<multicast>>"
#define SHARED "partition_view<tile=(8), " ALL ">"
#define MULTICAST "%to = ptr_to_ptr %a : tile<ptr<f32>> -> tile<ptr<f32, <multicast>>>\n" \
    "%t = make_tensor_view %to, shape = [8], strides = [1] : tile<ptr<f32, <multicast>>> -> " ALL \
    "\n%v = make_partition_view %t : " SHARED "\n"
#define ADDRESS "%number = ptr_to_int %i : tile<ptr<i32>> -> tile<i64>\n"

static const struct sample samples[] = {
    SAMPLE(MODULE, ""), SAMPLE(ENTRY, ""), SAMPLE(RETURN, ""),
    {IR_GLOBAL, "", "global @[g|h] <i32: 1> : tile<4xi32>"},
    {IR_GLOBAL, "", "global @g <i32: [1|2]> : tile<4xi32>"},
    {IR_GLOBAL, "", "global @g <i32: 1> : tile<[4|8]xi32>"},
    {IR_GET_GLOBAL, STORE_TO("get_global @[g|h]"),
     "global @g <i32: 1> : tile<4xi32>\n global @h <i32: 1> : tile<4xi32>"},
    SAMPLE(ALLOCA, STORE_TO("alloca num_elem = 4, alignment = 4")),
    SAMPLE(IF, IF), SAMPLE(YIELD, IF), SAMPLE(FOR, FOR), SAMPLE(CONTINUE, FOR),
    SAMPLE(LOOP, LOOP), SAMPLE(BREAK, LOOP),
    SAMPLE(ASSERT, "assert %live, \"[one|two]\" : !b"),
    WHOLE(ASSUME, "assume div_by<[2|4]>, %p"),
    WHOLE(ASSUME, "assume [div_by<2>|div_by<2, every 2 along 0>], %p"),
    WHOLE(ASSUME, "assume bounded<[0|1], ?>, %p"),
    WHOLE(ASSUME, "assume same_elements<[[2|[4]]>, %p"),
    SAMPLE(PRINT_TKO, "%shown = print_tko \"[one|two]\" -> token"),
    REAL(CONSTANT, "constant <f32: [1.0|2.0]>"), WHOLE(IOTA, "iota"),
    SAMPLE(GET_TILE_BLOCK_ID, ""),
    SAMPLE(GET_NUM_TILE_BLOCKS, "%blocks:3 = get_num_tile_blocks : tile<i32>"),

    SAMPLE(RESHAPE, ""), SAMPLE(BROADCAST, ""), SAMPLE(OFFSET, ""),
    MATRIX(PERMUTE, M, "permute %m [[0, 1|[1, 0]] : " F4 " -> " F4, "%f", F4),
    SAMPLE(CAT, M "%r = cat %m, %m dim = [0|1] : " F4 ", " F4 " -> tile<[8x4|4x8]xf32>\n"
           "%flat = reshape %r : tile<[8x4|4x8]xf32> -> tile<32xf32>\n"
           "%real = extract %flat[%c0] : tile<32xf32> -> !f"),
    SAMPLE(EXTRACT, "%part = extract %x[%c0] : !f -> tile<4xf32>"),
    SAMPLE(INSERT, "%real = insert %x, %y[%c0] : !f, !f"),
    SAMPLE(PACK, "%bytes = pack %p : !i -> tile<32xi8>"),
    SAMPLE(UNPACK, "%bytes = pack %p : !i -> tile<32xi8>\n %real = unpack %bytes"
           " : tile<32xi8> -> !f"),
    SAMPLE(SELECT, "%real = select %live, %x, %y : !b, !f"),
    MATRIX(REDUCE, M, "reduce %m dim=0 identities=[[0.0|[1.0] : f32] : " F4 " -> tile<4xf32>\n" ADD,
           "%f", "tile<4xf32>"),
    MATRIX(SCAN, M, "scan %m dim=0 reverse=false identities=[[0.0|[1.0] : f32] : "
           F4 " -> " F4 "\n" ADD,
           "%f", F4),

    WHOLE(ABSI, "absi %p"), WHOLE(NEGI, "negi %p"), WHOLE(ADDI, "addi %p, %q"),
    WHOLE(SUBI, "subi %p, %q"), WHOLE(MULI, "muli %p, %q"), WHOLE(MULHII, "mulhii %p, %q"),
    WHOLE(DIVI, "divi %p, %q signed"), WHOLE(REMI, "remi %p, %q signed"),
    WHOLE(MAXI, "maxi %p, %q signed"), WHOLE(MINI, "mini %p, %q signed"),
    WHOLE(ANDI, "andi %p, %q"), WHOLE(ORI, "ori %p, %q"), WHOLE(XORI, "xori %p, %q"),
    WHOLE(SHLI, "shli %p, %lane"), WHOLE(SHRI, "shri %p, %lane signed"),
    SHOW(CMPI, "cmpi less_than %p, %q, signed : !i -> !b", "%d", "!b"),

    REAL(ABSF, "absf %x"), REAL(NEGF, "negf %x"), REAL(CEIL, "ceil %x"), REAL(FLOOR, "floor %x"),
    REAL(ADDF, "addf %x, %y"), REAL(SUBF, "subf %x, %y"), REAL(MULF, "mulf %x, %y"),
    REAL(DIVF, "divf %x, %y"), REAL(FMA, "fma %x, %y, %y"), REAL(REMF, "remf %x, %y"),
    REAL(MAXF, "maxf %x, %y"), REAL(MINF, "minf %x, %y"), REAL(SQRT, "sqrt %x"),
    REAL(RSQRT, "rsqrt %x"), REAL(EXP, "exp %x"), REAL(EXP2, "exp2 %x"), REAL(LOG, "log %x"),
    REAL(LOG2, "log2 %x"), REAL(SIN, "sin %x"), REAL(COS, "cos %x"), REAL(TAN, "tan %x"),
    REAL(SINH, "sinh %x"), REAL(COSH, "cosh %x"), REAL(TANH, "tanh %x"),
    REAL(ATAN2, "atan2 %x, %y"), REAL(FPOWF, "fpowf %x, %y"),
    SAMPLE(FPOWI, "%real = fpowi %x, %p : !f, !i"),
    SHOW(CMPF, "cmpf less_than ordered %x, %y : !f -> !b", "%d", "!b"),

    SAMPLE(BITCAST, "%whole = bitcast %x : !f -> !i"),
    SHOW(EXTI, "exti %p signed : !i -> tile<8xi64>", "%ld", "tile<8xi64>"),
    SHOW(TRUNCI, "trunci %p : !i -> tile<8xi8>", "%d", "tile<8xi8>"),
    SHOW(FTOF, "ftof %x : !f -> tile<8xf16>", "%f", "tile<8xf16>"),
    SAMPLE(FTOI, "%whole = ftoi %x signed : !f -> !i"),
    SAMPLE(ITOF, "%real = itof %p signed : !i -> !f"),
    SAMPLE(PTR_TO_INT, ADDRESS),
    SAMPLE(INT_TO_PTR, ADDRESS "%to = int_to_ptr %number : tile<i64> -> tile<ptr<i32>>"),
    SAMPLE(PTR_TO_PTR, "%to = ptr_to_ptr %a : tile<ptr<f32>> -> tile<ptr<i32>>"),

    MATRIX(MMAF, SMALL, "mmaf %e, %e, %m : tile<4x4xf8E4M3FN>, tile<4x4xf8E4M3FN>, " F4, "%f", F4),
    MATRIX(MMAI, BYTES, "mmai %e, %e, %w signed signed : "
           "tile<4x4xi8>, tile<4x4xi8>, " I4, "%d", I4),
    SAMPLE(MMAF_SCALED, TEMPLATE_SCALED("1.0", "1.0")),

    SAMPLE(LOAD_PTR_TKO, "%real, %done = load_ptr_tko relaxed device %a_at : !pf -> !f, token"),
    SAMPLE(STORE_PTR_TKO, "%done = store_ptr_tko relaxed device %reals_at, %x : !pf, !f -> token"),
    SAMPLE(ATOMIC_CAS_TKO, "%old:2 = atomic_cas_tko relaxed device %i_at, %p, %q"
           " : !pi, !i -> !i, token"),
    SAMPLE(ATOMIC_RMW_TKO, "%old:2 = atomic_rmw_tko relaxed device %i_at, add, %p"
           " : !pi, !i -> !i, token"),
    SAMPLE(MAKE_TENSOR_VIEW, TENSOR), SAMPLE(MAKE_PARTITION_VIEW, TILES),
    SAMPLE(MAKE_STRIDED_VIEW, TENSOR "%v = make_strided_view %t : " STRIDED("4")),
    SAMPLE(MAKE_GATHER_SCATTER_VIEW, TENSOR "%v = make_gather_scatter_view %t : " GATHER),
    SAMPLE(GET_TENSOR_SHAPE, TENSOR "%size = get_tensor_shape %t : !vector -> tile<i32>"),
    SAMPLE(GET_INDEX_SPACE_SHAPE, TILES "%size = get_index_space_shape %v : !tiles -> tile<i32>"),
    SAMPLE(LOAD_VIEW_TKO, TILES "%real, %done = load_view_tko relaxed device %v[%block]"
           " : !tiles, tile<i32> -> !f, token"),
    SAMPLE(STORE_VIEW_TKO, TILES "%done = store_view_tko relaxed device %x, %v[%block]"
           " : !f, !tiles, tile<i32> -> token"),
    SAMPLE(ATOMIC_RED_VIEW_TKO,
           "%t = make_tensor_view %i, shape = [%n], strides = [1]"
           " : tile<i32> -> tensor_view<?xi32, strides=[1]>\n"
           "%v = make_partition_view %t"
           " : partition_view<tile=(8), tensor_view<?xi32, strides=[1]>>\n"
           "%done = atomic_red_view_tko relaxed device %v[%block], add, %p : !i, "
           "partition_view<tile=(8), tensor_view<?xi32, strides=[1]>>, tile<i32> -> token"),
    SAMPLE(MULTIMEM_LOAD_REDUCE_VIEW_TKO, MULTICAST "%real, %done = multimem_load_reduce_view_tko"
           " weak %v[%c0] : " SHARED ", tile<i32> -> !f, token"),
    SAMPLE(MULTIMEM_REDUCE_VIEW_TKO, MULTICAST "%done = multimem_reduce_view_tko relaxed sys"
           " %v, %x[%c0] : " SHARED ", !f, tile<i32> -> token"),
    SAMPLE(MULTIMEM_STORE_VIEW_TKO, MULTICAST "%done = multimem_store_view_tko weak"
           " %v, %x[%c0] : " SHARED ", !f, tile<i32> -> token"),

    SAMPLE(MAKE_TOKEN, "%none = make_token : token"),
    SAMPLE(JOIN_TOKENS, "%both = join_tokens %x_read, %y_read : token"),
    SAMPLE(MEMORY_FENCE_ALIAS_TKO, "%done = memory_fence_alias_tko %x_read"),
    SAMPLE(GDC_LAUNCH_DEPENDENTS_TKO, "%done = gdc_launch_dependents_tko -> token"),
    SAMPLE(GDC_WAIT_TKO, "%done = gdc_wait_tko -> token"),
};
// clang-format on

enum {
    WAYS_IN = 2,     // a proof, and the fingerprint
    MAX_NUMBER = 16, // of the values that are tried for an attribute
};

struct loaded {
    struct case_file *file;
    struct ir_module *original;
    struct ir_module *other; // the second side of the pair
};

static struct loaded load(const struct sample *sample) {
    struct buffer kernel = {0};
    struct buffer yaml = {0};
    struct buffer other = {0};
    template_module(sample->globals, sample->body, &kernel);
    template_case("pins: [nan]", &yaml);
    pair_write_side(kernel.data, 1, &other);
    struct case_file *file = pair_load(kernel.data, yaml.data);
    struct loaded loaded = {file, file->subject.modules.items[0],
                            kernel_parse(file->subject.context, other.data)};
    buffer_free(&kernel);
    buffer_free(&yaml);
    buffer_free(&other);
    return loaded;
}

static void unload(struct loaded *loaded) {
    ir_module_destroy(loaded->other);
    case_destroy(loaded->file);
}

static MlirOperation last_op(const struct ir_module *module, enum ir_opcode opcode) {
    MlirOperation found = module->op;
    IR_EACH_NESTED_OP (op, module->op) {
        found = ir_is(op, opcode) ? op : found;
    }
    assert_int_equal(ir_opcode(found), opcode);
    return found;
}

// In how many ways the prover takes the module for the original.
static int ways_alike(const struct prover *prover, const struct ir_module *module) {
    struct variant variant = {.module = module};
    return (prover_equivalent(prover, &variant) != NULL) +
           hash_equal(prover_fingerprint(prover, &variant),
                      prover_fingerprint(prover, &(struct variant){0}));
}

static int ways_alike_afresh(const struct loaded *loaded, const struct ir_module *module) {
    struct prover *prover = prover_create(&loaded->file->subject);
    int ways = ways_alike(prover, module);
    prover_destroy(prover);
    return ways;
}

static bool is_listed(enum ir_opcode opcode, enum ir_attr attr) {
    return known_find(opcode) && known_find(opcode)->attrs >> attr & 1;
}

// Whether it is in a mutant alone, in the original alone, or in both.
static void assert_ends_the_proof(const struct loaded *loaded, const struct prover *prover,
                                  enum ir_opcode opcode, enum ir_attr attr, int64_t number) {
    MlirOperation op = last_op(loaded->original, opcode);
    MlirAttribute before = ir_attr(op, attr);
    struct ir_module *without = ir_module_clone(loaded->original);
    ir_set_number(op, attr, number);
    struct ir_module *with = ir_module_clone(loaded->original);
    int ways = ways_alike_afresh(loaded, with) + ways_alike_afresh(loaded, without);
    ir_set_attr(op, attr, before);
    if (ways + ways_alike(prover, with) > 0) {
        fail_msg("%s with %s = %d has a proof", ir_mnemonic(op), ir_attr_table[attr].name,
                 (int)number);
    }
    ir_module_destroy(with);
    ir_module_destroy(without);
}

static int count_words(enum ir_attr attr) {
    int count = 0;
    while (ir_attr_table[attr].words[count]) {
        count++;
    }
    return count;
}

static void every_op_and_attribute_is_listed_or_ends_the_proof(void **state) {
    (void)state;
    bool has_sample[IR_OPCODE_COUNT] = {0};
    for (const struct sample *sample = samples; sample < samples + COUNT_OF(samples); sample++) {
        enum ir_opcode opcode = sample->opcode;
        struct loaded loaded = load(sample);
        struct prover *prover = prover_create(&loaded.file->subject);
        assert_int_equal(ways_alike(prover, loaded.original), known_find(opcode) ? WAYS_IN : 0);
        for (enum ir_attr attr = IR_ATTR_NONE + 1; attr < IR_ATTR_VALUE_NAMES; attr++) {
            if (!is_listed(opcode, attr)) {
                assert_ends_the_proof(&loaded, prover, opcode, attr, 1);
            } else if (ir_attr_table[attr].kind == IR_KIND_ENUM) {
                assert_ends_the_proof(&loaded, prover, opcode, attr, count_words(attr));
            }
        }
        has_sample[opcode] = true;
        prover_destroy(prover);
        unload(&loaded);
    }
    for (enum ir_opcode opcode = 0; opcode < IR_OPCODE_COUNT; opcode++) {
        if (!has_sample[opcode]) {
            fail_msg("%s has no sample", ir_op_table[opcode].mnemonic);
        }
    }
}

static void a_rounding_mode_is_known_only_on_the_ops_that_model_it(void **state) {
    (void)state;
    struct loaded loaded = load(&(struct sample)REAL(ADDF, "addf %x, %y"));
    struct prover *prover = prover_create(&loaded.file->subject);
    assert_ends_the_proof(&loaded, prover, IR_ADDF, IR_ATTR_ROUNDING, ROUND_APPROX);
    prover_destroy(prover);
    unload(&loaded);
}

// Returns whether the attribute has another valid value.
static bool assert_each_value_differs(const struct loaded *loaded, const struct prover *prover,
                                      enum ir_opcode opcode, enum ir_attr attr) {
    int64_t own = ir_number(last_op(loaded->original, opcode), attr);
    enum ir_attr_kind kind = ir_attr_table[attr].kind;
    int most = kind == IR_KIND_ENUM || kind == IR_KIND_INTEGER ? MAX_NUMBER : 1;
    bool has_other = false;
    for (int number = 0; number <= most; number++) {
        struct ir_module *mutant = ir_module_clone(loaded->original);
        ir_set_number(last_op(mutant, opcode), attr, number);
        struct error error = {0};
        if (number != own && ir_verify(mutant, &error)) {
            has_other = true;
            assert_true(known_module(mutant));
            if (ways_alike(prover, mutant) > 0) {
                fail_msg("%s is the same with %s = %d", ir_op_table[opcode].mnemonic,
                         ir_attr_table[attr].name, number);
            }
        }
        ir_module_destroy(mutant);
    }
    return has_other;
}

static bool can_change_a_result(enum ir_opcode opcode, enum ir_attr attr) {
    bool has_one_value = (attr == IR_ATTR_ROUNDING && (opcode == IR_FTOI || opcode == IR_ITOF)) ||
                         (attr == IR_ATTR_ORDER && opcode == IR_ATOMIC_RED_VIEW_TKO);
    return attr != IR_ATTR_HINTS && opcode != IR_MODULE && opcode != IR_ENTRY && !has_one_value;
}

static void a_change_to_a_listed_attribute_changes_the_trace(void **state) {
    (void)state;
    bool is_varied[IR_OPCODE_COUNT][IR_ATTR_COUNT] = {0};
    for (const struct sample *sample = samples; sample < samples + COUNT_OF(samples); sample++) {
        enum ir_opcode opcode = sample->opcode;
        struct loaded loaded = load(sample);
        struct prover *prover = prover_create(&loaded.file->subject);
        for (const struct ir_attr_use *use = ir_op_table[opcode].attrs; use->attr; use++) {
            if (ir_attr(last_op(loaded.original, opcode), use->attr).ptr !=
                ir_attr(last_op(loaded.other, opcode), use->attr).ptr) {
                assert_int_equal(ways_alike(prover, loaded.other), 0);
                is_varied[opcode][use->attr] = true;
            } else if (is_listed(opcode, use->attr) &&
                       ir_attr_table[use->attr].kind <= IR_KIND_AXES) {
                is_varied[opcode][use->attr] |=
                    assert_each_value_differs(&loaded, prover, opcode, use->attr);
            }
        }
        prover_destroy(prover);
        unload(&loaded);
    }
    for (enum ir_opcode opcode = 0; opcode < IR_OPCODE_COUNT; opcode++) {
        for (enum ir_attr attr = 0; attr < IR_ATTR_COUNT; attr++) {
            if (is_listed(opcode, attr) &&
                is_varied[opcode][attr] != can_change_a_result(opcode, attr)) {
                fail_msg("%s: the samples must vary %s exactly if it can change a result",
                         ir_op_table[opcode].mnemonic, ir_attr_table[attr].name);
            }
        }
    }
}

static void a_hint_changes_nothing(void **state) {
    (void)state;
    assert_proof("canonical-form",
                 "%real, %t = load_ptr_tko weak %a_at [|optimization_hints=<sm_90 = {latency = 3}>]"
                 " : !pf -> !f, token",
                 SIZES);
}

static void each_part_of_a_views_type_changes_the_trace(void **state) {
    (void)state;
#define VIEWED(kind, tensor, type, indices)                                                        \
    "%t = make_tensor_view %a, " tensor "\n %v = make_" kind " %t : " kind type "\n"               \
    "%tile, %done = load_view_tko weak %v" indices(                                                \
        kind type) " -> tile<2x4xf32>, token\n"                                                    \
                   "%real = reshape %tile : tile<2x4xf32> -> !f"
#define SQUARE_TENSOR "shape = [%k, %k], strides = [%k, 1] : tile<i32> -> !matrix"
#define AT(type) "[%c1, %c1] : " type ", tile<i32>"
#define BLOCKS(rest) VIEWED("partition_view", SQUARE_TENSOR, "<tile=(2x4), " rest ">", AT)
    assert_proof("canonical-form", BLOCKS("padding_value = zero, !matrix"), SIZES);
    assert_proof(NONE, BLOCKS("padding_value = [zero|nan], !matrix"), "");
    assert_proof(NONE, BLOCKS("padding_value = [pos_inf|neg_inf], !matrix"), "");
    assert_proof(NONE, BLOCKS("[padding_value = zero, |]!matrix"), "");
    assert_pinned_proof(NONE, BLOCKS("padding_value = [zero|neg_zero], !matrix"), "signed-zero",
                        "");
    assert_proof(NONE, BLOCKS("!matrix, dim_map=[[0, 1|[1, 0]]"), "");
    assert_proof(NONE,
                 VIEWED("strided_view", SQUARE_TENSOR,
                        "<tile=(2x4), traversal_strides=[[1|[2],1], !matrix>", AT),
                 "");
}

static void a_padding_or_an_element_type_that_is_not_listed_ends_the_proof(void **state) {
    (void)state;
    struct loaded loaded = load(&(struct sample)SAMPLE(MAKE_PARTITION_VIEW, TILES));
    MlirValue view = ir_result(last_op(loaded.original, IR_MAKE_PARTITION_VIEW), 0);
    // No reader makes such types yet, so the description is changed where it lies.
    struct ir_type *type = (struct ir_type *)ir_type_of(view);
    struct ir_type listed = *type;
    type->padding = IR_PADDING_COUNT;
    assert_int_equal(ways_alike_afresh(&loaded, loaded.other), 0);
    *type = listed;
    type->format = FORMAT_COUNT;
    assert_int_equal(ways_alike_afresh(&loaded, loaded.other), 0);
    *type = listed;
    assert_int_equal(ways_alike_afresh(&loaded, loaded.other), WAYS_IN);
    unload(&loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_op_and_attribute_is_listed_or_ends_the_proof),
        cmocka_unit_test(a_rounding_mode_is_known_only_on_the_ops_that_model_it),
        cmocka_unit_test(a_change_to_a_listed_attribute_changes_the_trace),
        cmocka_unit_test(a_hint_changes_nothing),
        cmocka_unit_test(each_part_of_a_views_type_changes_the_trace),
        cmocka_unit_test(a_padding_or_an_element_type_that_is_not_listed_ends_the_proof),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
