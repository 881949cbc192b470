// A property test of the proofs that lean on a contract. It draws contracts at random, and runs
// each mutant so proved on random launches that keep the contract.
#include "base/random.h"
#include "launch/function.h"
#include "tests/prove/differential.h"
#include "tests/support/unit.h"

#include "tileref/contract.h"

enum {
    ELEMENTS = 1024, // of each array's allocation
    LAUNCHES = 40,
    TILE = 4,
};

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

static const char gathers[] = HEAD "%lane_ = iota : !i\n" SPLAT("row", "i32") SPLAT("n", "i32")
    WIDE("row") WIDE("lane") LOCATE("x") LOCATE(
        "out") "%zero = constant <f32: 0.0> : !f\n"
               "%a, %read = load_ptr_tko weak %xp, %xm, %zero : !ps, !b, !f -> !f, token\n"
               "%live = cmpi less_than %lane_, %n_, signed : !i -> !b\n"
               "%most = mini %xs0_, %x1_ signed : !i\n %real = itof %most signed : !i -> !f\n"
               "%sum = addf %a, %real : !f\n %b = select %live, %sum, %zero : !b, !f\n"
               "%written = store_ptr_tko weak %outp, %b, %outm : !ps, !f, !b -> token\n return "
               "} }";

static const char negates[] = HEAD VIEW("x")
    VIEW("out") "%tiles = divi %n, %c4 signed rounding<positive_inf> : !s\n"
                "for %at in (%c0 to %tiles, step %c1) : !s {\n"
                "%a, %read = load_view_tko weak %xv[%row, %at] : !v, !s -> tile<1x4xf32>, token\n"
                "%b = negf %a : tile<1x4xf32>\n"
                "%written = store_view_tko weak %b, %outv[%row, %at] : tile<1x4xf32>, !v, !s -> "
                "token\n"
                "continue }\n return } }";

// clang-format off
// Adds the tile of x in trip %at to %sum, after `mask` has made %kept of it.
#define TRIP(result, range, initial, mask)                                                         \
    result " = for %at in (" range ", step %c1) : !s iter_values(%sum = " initial ") -> (!t) {\n"  \
    "%a, %read = load_view_tko weak %keys[%at, %c0] : !k, !s -> !t, token\n"                       \
    mask                                                                                           \
    "%next = addf %sum, %kept : !t\n continue %next : !t }\n"

// Row r of out is the sum of the rows of x up to n + r. Only the last tile of those is masked.
static const char sums_prefixes[] =
    "!t = tile<4x4xf32>\n!k = partition_view<tile=(4x4), tensor_view<?x?xf32, strides=[?,?]>>\n"
    HEAD VIEW("x") VIEW("out")
    "%keys = make_partition_view %xt : !k\n %zero = constant <f32: 0.0> : !t\n"
    "%last = addi %n, %row : !s\n %end = addi %last, %c1 : !s\n"
    "%stop = mini %end, %x0 signed : !s\n"
    "%tiles = divi %stop, %c4 signed rounding<positive_inf> : !s\n"
    "%before = divi %last, %c4 signed rounding<negative_inf> : !s\n"
    "%whole = divi %x0, %c4 signed : !s\n %split = mini %before, %whole signed : !s\n"
    "%until = mini %tiles, %split signed : !s\n %from = maxi %c0, %split signed : !s\n"
    "%lane = iota : !i\n" SPLAT("last", "i32") SPLAT("x0", "i32")
    TRIP("%early", "%c0 to %until", "%zero", "%kept = reshape %a : !t -> !t\n")
    TRIP("%late", "%from to %tiles", "%early",
         "%first = muli %at, %c4 : !s\n" SPLAT("first", "i32")
         "%key = addi %first_, %lane : !i\n"
         "%real = cmpi less_than %key, %x0_, signed : !i -> !b\n"
         "%seen = cmpi less_than_or_equal %key, %last_, signed : !i -> !b\n"
         "%both = andi %real, %seen : !b\n %rows = reshape %both : !b -> tile<4x1xi1>\n"
         "%mask = broadcast %rows : tile<4x1xi1> -> tile<4x4xi1>\n"
         "%kept = select %mask, %a, %zero : tile<4x4xi1>, !t\n")
    "%total = reduce %late dim=0 identities=[0.0 : f32] : !t -> !f\n"
    "(%u: tile<f32>, %v: tile<f32>) { %w = addf %u, %v : tile<f32>\n yield %w : tile<f32> }\n"
    "%b = reshape %total : !f -> tile<1x4xf32>\n"
    "%written = store_view_tko weak %b, %outv[%row, %c0] : tile<1x4xf32>, !v, !s -> token\n"
    "return } }";

#define AXES_3(a, type) "%" a "0" type ", %" a "1" type ", %" a "2" type
#define AXES_4(a, type) AXES_3(a, type) ", %" a "3" type
#define ARRAY(axes, a) "%" a ": !p, " axes(a, ": !s") ", " axes(a "s", ": !s")
#define VIEW_OF(axes, a)                                                                           \
    "%" a "t = make_tensor_view %" a ", shape = [" axes(a, "") "], "                               \
    "strides = [" axes(a "s", "") "] : !s -> !m\n %" a "v = make_partition_view %" a "t : !v\n"
// Each block adds a stride to its rows. A stride is free on an axis of one element, even in a
// contiguous array.
#define SHIFTS(axes, tensor, ones, index)                                                          \
    "!s = tile<i32>\n!p = tile<ptr<f32>>\n!t = tile<" ones "2x4xf32>\n"                            \
    "!m = tensor_view<" tensor ">\n"                                                               \
    "!v = partition_view<tile=(" ones "2x4), padding_value = zero, !m>\n"                          \
    "cuda_tile.module @m { entry @k(" ARRAY(axes, "x") ", " ARRAY(axes, "out") ", %n: !s) {\n"     \
    "%bx, %by, %bz = get_tile_block_id : !s\n %c0 = constant <i32: 0> : !s\n"                      \
    "%c1 = constant <i32: 1> : !s\n %c2 = constant <i32: 2> : !s\n"                                \
    VIEW_OF(axes, "x") VIEW_OF(axes, "out")                                                        \
    "%tiles = divi %n, %c2 signed rounding<positive_inf> : !s\n"                                   \
    "%most = maxi %xs0, %xs1 signed : !s\n %real = itof %most signed : !s -> tile<f32>\n"          \
    "%lone = reshape %real : tile<f32> -> tile<" ones "1x1xf32>\n"                                 \
    "%shift = broadcast %lone : tile<" ones "1x1xf32> -> !t\n"                                     \
    "for %at in (%c0 to %tiles, step %c1) : !s {\n"                                                \
    "%a, %read = load_view_tko weak %xv[" index ", %at, %c0] : !v, !s -> !t, token\n"              \
    "%b = addf %a, %shift : !t\n"                                                                  \
    "%written = store_view_tko weak %b, %outv[" index ", %at, %c0] : !t, !v, !s -> token\n"        \
    "continue }\n return } }"
// clang-format on

static const char shifts_3[] = SHIFTS(AXES_3, "?x?x?xf32, strides=[?,?,?]", "1x", "%bx");
static const char shifts_4[] = SHIFTS(AXES_4, "?x?x?x?xf32, strides=[?,?,?,?]", "1x1x", "%bx, %by");

static const char *const of_matrices[] = {
    "grid[0] == x.shape[0]",    "out.shape[0] >= grid[0]",
    "out.shape == x.shape",     "contiguous(x)",
    "contiguous(out)",          "x.shape[1] == n",
    "TILE >= x.shape[1]",       "n % TILE == 0 or n < 3",
    "out.strides == x.strides", "grid[0] == cdiv(x.shape[0], 1) and n // 1 <= out.shape[1]",
};

static const char *const of_windows[] = {
    "n + out.shape[0] <= x.shape[0]",
    "grid[0] == out.shape[0]",
    "x.shape[1] == TILE",
    "out.shape[1] == TILE",
    "n == 1",
    "contiguous(x)",
    "contiguous(out)",
};

static const char *const of_more_axes[] = {
    "contiguous(x)",         "contiguous(out)",          "out.shape == x.shape",
    "x.shape[-1] == TILE",   "out.shape[-1] == TILE",    "n == x.shape[-2]",
    "grid[0] == x.shape[0]", "out.strides == x.strides",
};

// A kernel of the arrays x and out and the scalar n.
struct target {
    const char *text;
    int rank;
    const char *const *relations;
    size_t relation_count;
    unsigned contracts; // how many to draw
    const char *always; // a condition that each has; or NULL
};

static const struct target targets[] = {
    {gathers, 2, of_matrices, COUNT_OF(of_matrices), 12, NULL},
    {negates, 2, of_matrices, COUNT_OF(of_matrices), 12, NULL},
    {sums_prefixes, 2, of_windows, COUNT_OF(of_windows), 3, "n >= 0 and n <= 99"},
    {shifts_3, 3, of_more_axes, COUNT_OF(of_more_axes), 8, NULL},
    {shifts_4, 4, of_more_axes, COUNT_OF(of_more_axes), 8, NULL},
};

struct attack {
    const struct target *target;
    struct random random;
    struct tileref_contract *contract;
    struct tileref_kernel *kernel;
    struct tileref_argument arguments[3];
    struct tileref_argument tile;
    struct tileref_sizes call;
    float memory[2][ELEMENTS];
};

static int64_t mostly(struct attack *attack, int64_t usual, int64_t least, int64_t most) {
    return random_between(&attack->random, 0, 2 * attack->target->rank - 1)
               ? usual
               : random_between(&attack->random, least, most);
}

static void draw_array(struct attack *attack, int index, const int64_t *shape) {
    struct tileref_argument *array = &attack->arguments[index];
    uintptr_t address = (uintptr_t)attack->memory[index];
    *array = (struct tileref_argument){TILEREF_ARRAY,
                                       index ? "out" : "x",
                                       "f32",
                                       address,
                                       attack->target->rank,
                                       .allocation = address,
                                       .allocation_size = sizeof attack->memory[index]};
    int64_t dense = 1;
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        bool is_last = axis == array->rank - 1;
        array->shape[axis] = mostly(attack, shape[axis], 1, is_last ? 9 : 4);
        array->strides[axis] = mostly(attack, dense, 0, is_last ? 3 : 12);
        dense *= array->shape[axis];
    }
}

// Each number is what the relations would make it, but now and then it is not.
static void draw_launch(struct attack *attack) {
    struct random *random = &attack->random;
    int last = attack->target->rank - 1;
    int64_t shape[4] = {0};
    for (int axis = 0; axis < last; axis++) {
        shape[axis] = random_between(random, 1, 3);
    }
    bool has_rows_of_any_length = attack->target->relations == of_matrices;
    shape[last] =
        has_rows_of_any_length ? random_between(random, 1, 9) : mostly(attack, TILE, 1, 9);
    draw_array(attack, 1, shape);
    uint32_t blocks = (uint32_t)mostly(attack, shape[0], 1, 4);
    int64_t n = shape[has_rows_of_any_length ? last : last - 1];
    if (attack->target->relations == of_windows) {
        n = random_between(random, 0, 9);
        shape[0] += n;
        n = random_between(random, 0, 7) ? n : INT32_MAX - n;
    }
    draw_array(attack, 0, shape);
    attack->arguments[2] = (struct tileref_argument){
        .name = "n", .type = "i32", .value = (uint32_t)mostly(attack, n, -2, 9)};
    attack->tile = (struct tileref_argument){.name = "TILE", .type = "i64", .value = TILE};
    attack->call = (struct tileref_sizes){
        {{blocks, last == 3 ? (uint32_t)shape[1] : 1, 1}, attack->arguments, 3, NULL},
        &attack->tile,
        1};
}

// A breach marks its requirement, so this asks a contract that no kernel has.
static void draw_launch_that(struct attack *attack, struct tileref_contract *twin, bool keeps) {
    struct tileref_error breach;
    do {
        draw_launch(attack);
        assert_true(tileref_contract_check(twin, &attack->call, &breach, &breach));
    } while (!breach.message[0] != keeps);
}

static bool is_refuted(struct attack *attack, const char *site) {
    const struct tileref_launch *launch = &attack->call.launch;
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
static void attack_proofs(const struct target *target, uint64_t seed, struct totals *totals) {
    struct attack attack = {target, .random = {hash_mix(seed)},
                            .contract = tileref_contract_create()};
    struct tileref_contract *twin = tileref_contract_create();
    struct tileref_error error;
    for (size_t i = 0; i <= target->relation_count; i++) {
        const char *text = i < target->relation_count ? target->relations[i] : target->always;
        if (text && (text == target->always || i == seed % target->relation_count ||
                     random_between(&attack.random, 0, 1))) {
            assert_true(tileref_contract_require(attack.contract, text, "", 0, &error) &&
                        tileref_contract_require(twin, text, "", 0, &error));
        }
    }
    draw_launch_that(&attack, twin, true);
    const char *path = unit_file(unit_folder(), "kernel.mlir", target->text);
    attack.kernel = tileref_kernel_open(&(struct tileref_kernel_options){.path = path},
                                        &attack.call.launch, &error);
    assert_string_equal(attack.kernel ? "" : error.message, "");
    assert_true(tileref_kernel_declare(attack.kernel, attack.contract, &attack.call, &error));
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
    for (size_t k = 0; k < COUNT_OF(targets); k++) {
        struct totals totals = {0};
        for (uint64_t seed = 0; seed < targets[k].contracts * differential_effort(); seed++) {
            attack_proofs(&targets[k], seed, &totals);
        }
        print_message("%zu proofs, %zu of them false outside their contracts\n", totals.proofs,
                      totals.refuted_outside);
        assert_true(totals.proofs > targets[k].contracts &&
                    2 * totals.refuted_outside > totals.proofs);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_launch_that_keeps_a_contract_refutes_a_proof_that_assumes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
