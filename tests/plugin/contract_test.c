// Contracts through the library: what they say of a launch, what is proposed, and a property test
// that attacks each proof which leans on one.
#include "base/random.h"
#include "launch/contract/relations.h"
#include "launch/function.h"
#include "tests/prove/differential.h"
#include "tests/support/unit.h"

enum {
    ELEMENTS = 512, // of each array's allocation
    CONTRACTS = 12,
    LAUNCHES = 40,
};

// Two matrices, a scalar and a constant. x and out are contiguous and have one shape.
struct call {
    struct tileref_argument arguments[3];
    struct tileref_argument tile;
    struct tileref_sizes call;
};

static struct tileref_argument matrix(const char *name, int64_t rows, int64_t columns) {
    return (struct tileref_argument){
        TILEREF_ARRAY, name, "f32", .rank = 2, .shape = {rows, columns}, .strides = {columns, 1}};
}

static void describe(struct call *own, uint32_t blocks, int64_t rows, int64_t columns,
                     uint64_t tile) {
    *own = (struct call){{matrix("x", rows, columns),
                          matrix("out", rows, columns),
                          {.name = "n", .type = "i32", .value = (uint64_t)columns}},
                         {.name = "TILE", .type = "i64", .value = tile},
                         {{{blocks, 1, 1}, own->arguments, 3, NULL}, &own->tile, 1}};
}

// "holds", or else the message of the breach or of the error. It lasts until the next call.
static const char *check(const char *text, const struct call *own) {
    static struct tileref_error message;
    struct tileref_contract *contract = tileref_contract_create();
    bool ok = tileref_contract_require(contract, text, "p.toml", 7, &message) &&
              tileref_contract_check(contract, &own->call, &message, &message);
    tileref_contract_destroy(contract);
    return ok && !message.message[0] ? "holds" : message.message;
}

static void a_condition_means_what_it_would_in_python(void **state) {
    (void)state;
    static const char *const true_ones[] = {"grid[0] == x.shape[0] and grid[2] == 1",
                                            "out.shape == x.shape",
                                            "x.shape != x.strides",
                                            "x . shape [ -1 ] == n",
                                            "x.strides[0] == 5",
                                            "x.ndim == 2 and x.size == 15",
                                            "cdiv(n, 2) == 3 and n // 2 == 2",
                                            "-n // 2 == -3 and -n % TILE == 3",
                                            "contiguous(x)",
                                            "n == 5 or 1 // 0",
                                            "(n > 1) == True"};
    struct call own;
    describe(&own, 3, 3, 5, 8);
    for (size_t i = 0; i < COUNT_OF(true_ones); i++) {
        assert_string_equal(check(true_ones[i], &own), "holds");
    }
    assert_string_equal(check("TILE < n + n - x.shape[1]", &own),
                        "p.toml:7: a launch breaks 'TILE < n + n - x.shape[1]': TILE is 8, n is 5, "
                        "x.shape is (3, 5)");
    assert_contains(check("1 // (n - 5)", &own), "with a division by zero: n is 5");
    own.arguments[1].rank = 1;
    assert_contains(check("out.shape == x.shape", &own), "out.shape is (3,), x.shape is (3, 5)");
}

static void a_stride_counts_only_where_it_leads_to_an_element(void **state) {
    (void)state;
    static const int64_t sizes[][3] = {{3, 5, false}, {1, 5, true}, {3, 0, true}, {3, 1, false}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct call own;
        describe(&own, 1, sizes[i][0], sizes[i][1], 8);
        own.arguments[0].strides[0] = 7;
        assert_int_equal(strcmp(check("contiguous(x)", &own), "holds") == 0, sizes[i][2]);
    }
}

static void a_bad_condition_is_named_with_its_place_and_cause(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"x.shape[0", "expected ']' at the end"},
        {"x.shape[n] > 0", "an axis must be a whole number"},
        {"x.shape[2] > 0", "x has no axis 2"},
        {"x.shape[-3] > 0", "x has no axis -3"},
        {"grid[3] > 0", "a grid has the axes 0, 1 and 2"},
        {"x.shape > 0", "x.shape needs an axis"},
        {"x.stride(0) > 0", "an array has no 'stride'"},
        {"contigous(x)", "did you mean 'contiguous'?"},
        {"contiguous(n)", "'n' is a number, not an array"},
        {"x > 0", "'x' is an array, not a number"},
        {"n == 5 or TILEE > 0", "no array or number 'TILEE'; did you mean 'TILE'?"},
        {"n / 2 > 0", "divides with // or cdiv"},
        {"n /", "divides with // or cdiv"},
        {"0 < n < 9", "comparisons do not chain"},
    };
    struct call own;
    describe(&own, 3, 3, 5, 8);
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_contains(check(mistakes[i][0], &own), "p.toml:7: ");
        assert_contains(check(mistakes[i][0], &own), mistakes[i][1]);
    }
}

static void a_written_expression_reads_back_the_same(void **state) {
    (void)state;
    static const char *const texts[] = {"a - (b - c) * -2", "(a == b) == (c or d and e)",
                                        "floor(a / (b * c)) % cdiv(a + 1, 0.5)", "(a or b) and c"};
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct buffer text = {0};
        expression_write(&text, expression_parse(&arena, texts[i], &(struct error){0}));
        assert_string_equal(text.data, texts[i]);
        buffer_free(&text);
    }
    arena_free(&arena);
}

// Each launch is its blocks, rows, columns and tile. The relations are joined by semicolons.
static void expect_relations(const char *expected, size_t count, const int (*launches)[4]) {
    struct call own[4];
    struct tileref_sizes calls[4];
    for (size_t i = 0; i < count; i++) {
        const int *sizes = launches[i];
        describe(&own[i], (uint32_t)sizes[0], sizes[1], sizes[2], (uint64_t)sizes[3]);
        calls[i] = own[i].call;
    }
    struct contract found = {0};
    relations_find(&found, &(struct tileref_proposal_options){&(struct tileref_study_options){0},
                                                              calls, .call_count = count});
    struct buffer text = {0};
    LIST_EACH (clause, found.requirements) {
        buffer_format(&text, "%s%s", text.size ? "; " : "", clause->text);
    }
    assert_string_equal(buffer_string(&text), expected);
    buffer_free(&text);
    arena_free(&found.arena);
}

#define assert_relations(expected, ...)                                                            \
    expect_relations(expected, COUNT_OF(((const int[][4]){__VA_ARGS__})),                          \
                     (const int[][4]){__VA_ARGS__})
#define SAME "out.shape == x.shape"
#define WIDTH "n == x.shape[1]"

static void what_a_wrapper_derives_is_proposed(void **state) {
    (void)state;
    assert_relations("grid[0] == x.shape[0]; " SAME "; " WIDTH, {132, 132, 5, 8},
                     {132, 132, 20, 8});
    assert_relations("grid[0] == x.shape[0]; " SAME "; TILE >= x.shape[1]; " WIDTH, {2, 2, 5, 8},
                     {3, 3, 20, 32});
    assert_relations("grid[0] == cdiv(x.shape[1], TILE); " SAME "; " WIDTH, {1, 7, 5, 8},
                     {3, 7, 20, 8});
    assert_relations("grid[0] == x.shape[0] * cdiv(x.shape[1], TILE); " SAME "; " WIDTH,
                     {2, 2, 5, 8}, {15, 5, 20, 8}, {21, 3, 50, 8});
}

static void a_gap_in_the_tests_is_not_proposed(void **state) {
    (void)state;
    // One launch; squares; multiples of 64 in one tile that never grows; no partial tile.
    assert_relations("", {2, 2, 5, 8});
    assert_relations("", {5, 5, 5, 8}, {20, 20, 20, 32});
    assert_relations(SAME "; " WIDTH, {1, 7, 64, 256}, {1, 7, 192, 256});
    assert_relations(SAME "; TILE >= x.shape[1]; " WIDTH, {1, 7, 64, 64}, {1, 7, 256, 256});
    // A small grid that never varied.
    assert_relations(SAME "; " WIDTH, {3, 3, 5, 8}, {3, 3, 20, 8});
    // One launch contradicts the grid and the tile.
    assert_relations(SAME "; " WIDTH, {2, 2, 5, 8}, {3, 3, 20, 32}, {77, 4, 33, 32});
}

#define HEAD                                                                                       \
    "!s = tile<i32>\n!i = tile<4xi32>\n!f = tile<4xf32>\n!b = tile<4xi1>\n!p = tile<ptr<f32>>\n"   \
    "!ps = tile<4xptr<f32>>\n!m = tensor_view<?x?xf32, strides=[?,?]>\n"                           \
    "!v = partition_view<tile=(1x4), padding_value = zero, !m>\n"                                  \
    "cuda_tile.module @m { entry @k(%x: !p, %x0: !s, %x1: !s, %xs0: !s, %xs1: !s, %out: !p, "      \
    "%out0: !s, %out1: !s, %outs0: !s, %outs1: !s, %n: !s) {\n"                                    \
    "%row, %by, %bz = get_tile_block_id : !s\n %c0 = constant <i32: 0> : !s\n"                     \
    "%c1 = constant <i32: 1> : !s\n %c4 = constant <i32: 4> : !s\n"
#define SPLAT(name, element)                                                                       \
    "%" name "_1 = reshape %" name " : tile<" element "> -> tile<1x" element ">\n"                 \
    "%" name "_ = broadcast %" name "_1 : tile<1x" element "> -> tile<4x" element ">\n"
#define WIDE(name) "%" name "_w = exti %" name "_ unsigned : !i -> tile<4xi64>\n"
// The pointers and the mask of a gather from one row, as cuTile makes them.
#define LOCATE(a)                                                                                  \
    SPLAT(a, "ptr<f32>")                                                                           \
    SPLAT(a "0", "i32")                                                                            \
    SPLAT(a "1", "i32")                                                                            \
    SPLAT(a "s0", "i32")                                                                           \
    SPLAT(a "s1", "i32")                                                                           \
    WIDE(a "s0")                                                                                   \
    WIDE(a "s1")                                                                                   \
    "%" a "r = cmpi less_than %row_, %" a "0_, unsigned : !i -> !b\n"                              \
    "%" a "c = cmpi less_than %lane_, %" a "1_, unsigned : !i -> !b\n"                             \
    "%" a "m = andi %" a "r, %" a "c : !b\n"                                                       \
    "%" a "i = muli %row_w, %" a "s0_w : tile<4xi64>\n"                                            \
    "%" a "j = muli %lane_w, %" a "s1_w : tile<4xi64>\n"                                           \
    "%" a "k = addi %" a "i, %" a "j : tile<4xi64>\n"                                              \
    "%" a "p = offset %" a "_, %" a "k : !ps, tile<4xi64> -> !ps\n"
#define VIEW(a)                                                                                    \
    "%" a "t = make_tensor_view %" a ", shape = [%" a "0, %" a "1], strides = [%" a "s0, %" a      \
    "s1] : !s -> !m\n %" a "v = make_partition_view %" a "t : !v\n"

static const char *const kernels[] = {
    HEAD "%lane_ = iota : !i\n" SPLAT("row", "i32") SPLAT("n", "i32") WIDE("row") WIDE("lane")
        LOCATE("x") LOCATE(
            "out") "%zero = constant <f32: 0.0> : !f\n"
                   "%a, %read = load_ptr_tko weak %xp, %xm, %zero : !ps, !b, !f -> !f, token\n"
                   "%live = cmpi less_than %lane_, %n_, signed : !i -> !b\n"
                   "%most = mini %xs0_, %x1_ signed : !i\n %real = itof %most signed : !i -> !f\n"
                   "%sum = addf %a, %real : !f\n %b = select %live, %sum, %zero : !b, !f\n"
                   "%written = store_ptr_tko weak %outp, %b, %outm : !ps, !f, !b -> token\n return "
                   "} }",

    HEAD VIEW("x") VIEW(
        "out") "%tiles = divi %n, %c4 signed rounding<positive_inf> : !s\n"
               "for %at in (%c0 to %tiles, step %c1) : !s {\n"
               "%a, %read = load_view_tko weak %xv[%row, %at] : !v, !s -> tile<1x4xf32>, token\n"
               "%b = negf %a : tile<1x4xf32>\n"
               "%written = store_view_tko weak %b, %outv[%row, %at] : tile<1x4xf32>, !v, !s -> "
               "token\n"
               "continue }\n return } }",
};

static const char *const relations[] = {
    "grid[0] == x.shape[0]",    "out.shape[0] >= grid[0]",
    "out.shape == x.shape",     "contiguous(x)",
    "contiguous(out)",          "x.shape[1] == n",
    "TILE >= x.shape[1]",       "n % TILE == 0 or n < 3",
    "out.strides == x.strides", "grid[0] == cdiv(x.shape[0], 1) and n // 1 <= out.shape[1]",
};

struct attack {
    struct random random;
    struct tileref_contract *contract;
    struct tileref_kernel *kernel;
    struct call own;
    float memory[2][ELEMENTS];
};

static int64_t mostly(struct attack *attack, int64_t usual, int64_t least, int64_t most) {
    return random_between(&attack->random, 0, 3) ? usual
                                                 : random_between(&attack->random, least, most);
}

// Each number is what the relations would make it, but now and then it is not.
static void draw_launch(struct attack *attack) {
    int64_t rows = random_between(&attack->random, 1, 3);
    int64_t columns = random_between(&attack->random, 1, 9);
    describe(&attack->own, (uint32_t)mostly(attack, rows, 1, 4), rows, columns, 4);
    attack->own.arguments[2].value = (uint64_t)mostly(attack, columns, 0, 9);
    for (int i = 0; i < 2; i++) {
        struct tileref_argument *array = &attack->own.arguments[i];
        array->shape[0] = mostly(attack, rows, 1, 4);
        array->shape[1] = mostly(attack, columns, 1, 9);
        array->strides[0] = mostly(attack, array->shape[1], 0, 12);
        array->strides[1] = mostly(attack, 1, 0, 3);
        array->allocation = array->value = (uintptr_t)attack->memory[i];
        array->allocation_size = sizeof attack->memory[i];
    }
}

// A breach marks its requirement, so this asks a contract that no kernel has.
static void draw_launch_that(struct attack *attack, struct tileref_contract *twin, bool keeps) {
    struct tileref_error breach;
    do {
        draw_launch(attack);
        assert_true(tileref_contract_check(twin, &attack->own.call, &breach, &breach));
    } while (!breach.message[0] != keeps);
}

static bool is_refuted(struct attack *attack, const char *site) {
    const struct tileref_launch *launch = &attack->own.call.launch;
    struct tileref_examination seen;
    struct tileref_outcome outcome;
    struct tileref_error error;
    assert_true(tileref_kernel_examine(attack->kernel, site, launch, &seen, &error));
    assert_true(tileref_kernel_run(attack->kernel, site, launch, &outcome, &error));
    for (int i = 0; i < 2 * ELEMENTS; i++) {
        attack->memory[i % 2][i / 2] = (float)(i + 1);
    }
    return seen.reach == TILEREF_OUTPUT_CHANGED || seen.harm || outcome.blames_mutant;
}

struct totals {
    size_t proofs;
    size_t refuted_outside; // by a launch that breaks the contract, which shows the attack's reach
};

// No launch is recorded, so no run has had the chance to discard a false proof.
static void attack_proofs(const char *text, uint64_t seed, struct totals *totals) {
    struct attack attack = {.random = {hash_mix(seed)}, .contract = tileref_contract_create()};
    struct tileref_contract *twin = tileref_contract_create();
    struct tileref_error error;
    for (size_t i = 0; i < COUNT_OF(relations); i++) {
        if (i == seed % COUNT_OF(relations) || random_between(&attack.random, 0, 1)) {
            assert_true(tileref_contract_require(attack.contract, relations[i], "", 0, &error) &&
                        tileref_contract_require(twin, relations[i], "", 0, &error));
        }
    }
    draw_launch_that(&attack, twin, true);
    const char *path = unit_file(unit_folder(), "kernel.mlir", text);
    attack.kernel = tileref_kernel_open(&(struct tileref_kernel_options){.path = path},
                                        &attack.own.call.launch, &error);
    assert_string_equal(attack.kernel ? "" : error.message, "");
    assert_true(tileref_kernel_declare(attack.kernel, attack.contract, &attack.own.call, &error));
    struct tileref_study *study = tileref_study_create(
        &(struct tileref_study_options){"k", "k.py", .kernels = &attack.kernel, .kernel_count = 1});
    for (size_t i = 0; i < study->result.mutants.count; i++) {
        const struct mutant_result *mutant = &study->result.mutants.items[i];
        const char *site = tileref_study_site(study, i).key;
        bool leans = list_has_name(&mutant->assumes, "the contract");
        bool is_refuted_outside = false;
        for (int launch = 0; leans && launch < LAUNCHES; launch++) {
            draw_launch_that(&attack, twin, true);
            if (is_refuted(&attack, site)) {
                fail_msg("seed %d refutes %s: %s", (int)seed, mutant->id, mutant->description);
            }
            draw_launch_that(&attack, twin, false);
            is_refuted_outside = is_refuted_outside || is_refuted(&attack, site);
        }
        totals->proofs += leans;
        totals->refuted_outside += is_refuted_outside;
    }
    tileref_study_destroy(study);
    tileref_kernel_close(attack.kernel);
    tileref_contract_destroy(attack.contract);
    tileref_contract_destroy(twin);
}

static void no_launch_that_keeps_a_contract_refutes_a_proof_that_assumes_it(void **state) {
    (void)state;
    for (size_t k = 0; k < COUNT_OF(kernels); k++) {
        struct totals totals = {0};
        for (uint64_t seed = 0; seed < CONTRACTS * differential_effort(); seed++) {
            attack_proofs(kernels[k], seed, &totals);
        }
        print_message("%zu proofs, %zu of them false outside their contracts\n", totals.proofs,
                      totals.refuted_outside);
        assert_true(totals.proofs > CONTRACTS && 2 * totals.refuted_outside > totals.proofs);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_condition_means_what_it_would_in_python),
        cmocka_unit_test(a_stride_counts_only_where_it_leads_to_an_element),
        cmocka_unit_test(a_bad_condition_is_named_with_its_place_and_cause),
        cmocka_unit_test(a_written_expression_reads_back_the_same),
        cmocka_unit_test(what_a_wrapper_derives_is_proposed),
        cmocka_unit_test(a_gap_in_the_tests_is_not_proposed),
        cmocka_unit_test(no_launch_that_keeps_a_contract_refutes_a_proof_that_assumes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
