#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/refs/bench.h"
#include "tests/support/unit.h"

// A line of known.txt, with its buffers defined.
struct line {
    const char *reference;
    const char *params;
    const char *buffers;
    char *answers;
    bool is_exact;
};

static struct line read_line(struct bench *bench, const char *text) {
    bench_clear(bench);
    char *rest = arena_substring(&bench->arena, text, strcspn(text, "\r\n"));
    char *arrow = strchr(rest, '>');
    struct line line = {.buffers = "", .answers = arrow + 1, .is_exact = arrow[-1] == '-'};
    arrow[-1] = '\0';
    line.reference = strsep(&rest, " ");
    line.params = strsep(&rest, ":");
    for (int i = 0; rest; i++) {
        const char *name = arena_format(&bench->arena, "b%d", i);
        bench_define(bench, name, strsep(&rest, "|"));
        line.buffers = arena_format(&bench->arena, "%s %s", line.buffers, name);
    }
    return line;
}

static void for_each_line(struct bench *bench, void (*check)(struct bench *, const char *)) {
    FILE *file = fopen(SOURCE_ROOT "/tests/refs/known.txt", "r");
    assert_non_null(file);
    for (char text[1024]; fgets(text, sizeof text, file);) {
        if (!strchr("#\r\n", text[0])) {
            check(bench, text);
        }
    }
    fclose(file);
}

static bool matches(const struct tileref_buffer *got, const struct tileref_buffer *want, int64_t i,
                    bool is_exact) {
    if (i >= want->count || !want->is_put[i] || !got->is_put[i]) {
        return got->is_put[i] == (i < want->count && want->is_put[i]);
    }
    if (got->integers) {
        return got->integers[i] == want->new_integers[i];
    }
    double a = got->reals[i];
    double b = want->reals[i];
    if (is_exact) {
        return isnan(b) ? isnan(a) : a == b && !signbit(a) == !signbit(b);
    }
    return fabs(a - b) <= 1e-12 * fabs(b);
}

static void check_answer(struct bench *bench, const char *text) {
    struct line line = read_line(bench, text);
    if (strchr(line.answers, '!')) {
        assert_false(bench_try(bench, line.reference, line.params, line.buffers));
        assert_contains(bench->failure, strchr(line.answers, '!') + 2);
        return;
    }
    bench_run(bench, line.reference, line.params, line.buffers);
    for (int b = 0; b < bench->call.buffer_count; b++) {
        const struct tileref_buffer *got = bench->arguments[b];
        const struct tileref_buffer *want =
            bench_define(bench, "want", line.answers ? strsep(&line.answers, "|") : "");
        assert_true(want->count <= got->count);
        for (int64_t i = 0; i < got->count; i++) {
            if (!matches(got, want, i, line.is_exact)) {
                fail_msg("%s%s[%ld] is %.17g", text, got->name, (long)i, tileref_get(got, i));
            }
        }
    }
    assert_null(line.answers);
}

static void references_give_the_known_answers(void **state) {
    for_each_line(*state, check_answer);
}

// The bench fails the test on a bad index, and the sanitizers on anything worse.
static void check_wrong_params(struct bench *bench, const char *text) {
    static const char *const values[] = {"-1", "0", "1", "3", "1000", "-0x7fffffffffffffff"};
    const char *params = strchr(text, ' ');
    for (; params[1] != ':'; params = strchr(params + 1, ' ')) {
        for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
            struct line line = read_line(bench, text);
            const char *changed =
                arena_format(&bench->arena, "%.*s=%s %s", (int)strcspn(params, "="), params,
                             values[i], line.params);
            bench_try(bench, line.reference, changed, line.buffers);
        }
    }
}

static void params_that_do_not_fit_never_reach_outside_a_buffer(void **state) {
    for_each_line(*state, check_wrong_params);
}

static void print_tile_prints_its_sum_and_maximum(void **state) {
    struct bench *bench = *state;
    bench_define(bench, "x", "i32 -9 -2");
    bench_run(bench, "print_tile", "n=2", "x out");
    assert_string_equal(bench->printed, "sum=-11 max=-2\n");
}

static void each_attention_equals_its_chain(void **state) {
    static const char *const chains[][2] = {
        {"attention", "matmul_bt"},
        {"flash_attn", "matmul_bt"},
        {"causal_attention", "causal_scores"},
        {"alibi_attention", "alibi_scores"},
        {"window_attention", "window_scores"},
        {"sink_attention", "sink_scores"},
        {"decay_attention", "decay_scores"},
    };
    const char *params = "m=6 n=7 d=4 k=4 bk=3 scale=3 alpha=0.3 w=2 sinks=1 ln_gamma=-0.2";
    for (size_t i = 0; i < sizeof chains / sizeof *chains; i++) {
        bench_run(*state, chains[i][0], params, "q k v whole");
        bench_run(*state, chains[i][1], params, "q k s");
        if (strcmp(chains[i][0], "decay_attention") != 0) {
            bench_run(*state, "row_softmax", "rows=6 cols=7", "s s");
        }
        bench_run(*state, "matmul", "m=6 k=7 n=4", "s v chain");
        bench_compare(*state, "whole", "chain", 24);
    }
}

static void attention_with_heads_equals_its_chain(void **state) {
    static const char *const chains[][4] = {
        {"multi_head_attention", "mha_scores", "mha_context", "m=0"},
        {"cross_attention", "xattn_scores", "xattn_context", "m=4"},
        {"grouped_query_attention", "gqa_scores", "gqa_context", "hq=4 hkv=2 s=5 d=3"},
    };
    struct bench *bench = *state;
    for (size_t i = 0; i < sizeof chains / sizeof *chains; i++) {
        const char *params =
            arena_format(&bench->arena, "%s n=5 dmodel=12 heads=4 scale=2", chains[i][3]);
        bench_run(bench, chains[i][0], params, "q k v whole");
        bench_run(bench, chains[i][1], params, "q k s");
        bench_run(bench, "row_softmax", "rows=20 cols=5", "s s");
        bench_run(bench, chains[i][2], params, "s v chain");
        bench_compare(bench, "whole", "chain", 60);
    }
    const char *params = "heads=3 seq=5 d=4 inv_sqrt_d=0.5 rows=3 cols=5";
    bench_run(bench, "int8_cache_attention", params, "q k v ks vs whole");
    bench_run(bench, "kv_scores", params, "q k ks s");
    bench_run(bench, "row_softmax", params, "s s");
    bench_run(bench, "kv_context", params, "s v vs chain");
    bench_compare(bench, "whole", "chain", 12);
}

static void linear_attention_equals_its_chain(void **state) {
    bench_define(*state, "ones", "1*15");
    bench_run(*state, "linear_attention", "m=5 d=3", "q k v whole");
    bench_run(*state, "lin_attn_s", "m=5 d=3", "k v s");
    bench_run(*state, "lin_attn_s", "m=5 d=3", "k ones z");
    bench_run(*state, "lin_attn_out", "m=5 d=3", "q s z chain");
    bench_compare(*state, "whole", "chain", 15);
}

static double loss_with(struct bench *bench, const char *name, int index, double change) {
    double *element = (double *)&bench_buffer(bench, name)->reals[index];
    *element += change;
    bench_run(bench, "attention", "m=3 n=4 d=2 scale=0.7", "q k v o");
    bench_run(bench, "dot", "n=6", "o dout loss");
    return bench_buffer(bench, "loss")->reals[0];
}

static void attention_backward_equals_finite_differences(void **state) {
    static const char *const names[][2] = {{"q", "dq"}, {"k", "dk"}, {"v", "dv"}};
    bench_run(*state, "attention_backward", "m=3 n=4 d=2 scale=0.7", "q k v dout dq dk dv");
    for (int which = 0; which < 3; which++) {
        for (int i = 0; i < (which == 0 ? 6 : 8); i++) {
            double rise = loss_with(*state, names[which][0], i, 1e-5) -
                          loss_with(*state, names[which][0], i, -1e-5);
            assert_true(fabs(rise / 2e-5 - bench_buffer(*state, names[which][1])->reals[i]) < 1e-8);
        }
    }
}

static void lora_and_swiglu_equal_their_steps(void **state) {
    bench_run(*state, "lora", "m=3 k=4 n=5 r=2 scale=0.3", "x w a b whole");
    bench_run(*state, "matmul_bt", "m=3 k=4 n=5 scale=1", "x w base");
    bench_run(*state, "matmul_bt", "m=3 k=4 n=2 scale=1", "x a h");
    bench_run(*state, "lora_out", "m=3 r=2 n=5 scale=0.3", "base h b chain");
    bench_compare(*state, "whole", "chain", 15);

    bench_run(*state, "swiglu", "m=3 d=4 f=5", "x w a b whole");
    bench_run(*state, "matmul", "m=3 k=4 n=5", "x w gate");
    bench_run(*state, "matmul", "m=3 k=4 n=5", "x a up");
    bench_run(*state, "swiglu_act", "n=15", "gate up h");
    bench_run(*state, "matmul", "m=3 k=5 n=4", "h b chain");
    bench_compare(*state, "whole", "chain", 12);
}

static void losses_equal_their_steps(void **state) {
    bench_define(*state, "labels", "i32 3 0 2");
    bench_run(*state, "cross_entropy", "rows=3 cols=4", "x labels whole");
    bench_run(*state, "cce_row", "rows=3 cols=4", "x labels rows");
    bench_run(*state, "mean", "n=3", "rows chain");
    bench_compare(*state, "whole", "chain", 1);

    const char *params = "b=2 g=3 s=4 rows=6 n=6 eps=0.01 clip=0.2 beta=0.1";
    bench_run(*state, "grpo", params, "x pi old ref whole");
    bench_run(*state, "grpo_adv", params, "x adv");
    bench_run(*state, "grpo_row", params, "pi old ref adv rows");
    bench_run(*state, "mean", params, "rows chain");
    bench_compare(*state, "whole", "chain", 1);
}

static void direct_algorithms_equal_their_iterations(void **state) {
    struct bench *bench = *state;
    const char *params = "n=9 f=4 w=8 k=3 rounds=4";
    bench_run(bench, "least_squares", params, "x y whole");
    bench_run(bench, "ols_gram", params, "x y a");
    bench_run(bench, "sigmoid", "n=81", "x paths");
    bench_run(bench, "masked_copy", "n=81", "paths rounds");
    bench_run(bench, "shortest_paths", params, "paths");
    bench_run(bench, "masked_copy", "n=3", "cx dx");
    bench_run(bench, "masked_copy", "n=3", "cy dy");
    bench_define(bench, "labels", "i32 0*9");
    bench_run(bench, "kmeans", params, "x y cx cy final");
    for (int k = 0; k < 9; k++) {
        const char *name = arena_format(&bench->arena, "%d", k);
        bench_define(bench, name, name);
        bench_run(bench, "apsp_step", params, arena_format(&bench->arena, "rounds %d", k));
        if (k < 4) {
            bench_run(bench, "ols_elim", params, arena_format(&bench->arena, "a %d", k));
            bench_run(bench, "kmeans_assign", params, "x y dx dy labels");
            bench_run(bench, "kmeans_centroid", params, "x y labels dx dy");
        }
    }
    bench_run(bench, "ols_beta", params, "a chain");
    bench_compare(bench, "whole", "chain", 4);
    bench_compare(bench, "paths", "rounds", 81);
    bench_compare(bench, "cx", "dx", 3);
    bench_compare(bench, "cy", "dy", 3);
    bench_compare(bench, "final", "labels", 9);
}

static void the_gpt2_block_equals_its_steps(void **state) {
    const char *params = "s=3 rows=3 d=4 f=7 heads=2 scale=0.7 eps=0.01 c=0.8 kk=0.04";
    bench_run(*state, "gpt2_block", params, "x g1 b1 wq bq wa ba g2 b2 wf bf wp bp whole");
    bench_run(*state, "layer_norm", params, "x g1 b1 t");
    bench_run(*state, "linear_bias", "m=3 k=4 n=12", "t wq bq qkv");
    bench_run(*state, "gpt_scores", params, "qkv s");
    bench_run(*state, "row_softmax", "rows=6 cols=3", "s s");
    bench_run(*state, "gpt_context", params, "s qkv t");
    bench_run(*state, "linear_bias", "m=3 k=4 n=4", "t wa ba t");
    bench_run(*state, "masked_vadd", "n=12", "x t x");
    bench_run(*state, "layer_norm", params, "x g2 b2 t");
    bench_run(*state, "linear_bias", "m=3 k=4 n=7", "t wf bf t");
    bench_run(*state, "gelu_tanh", "n=21 c=0.8 kk=0.04", "t t");
    bench_run(*state, "linear_bias", "m=3 k=7 n=4", "t wp bp t");
    bench_run(*state, "masked_vadd", "n=12", "x t x");
    bench_compare(*state, "whole", "x", 12);
}

static void the_llama_block_equals_its_steps(void **state) {
    const char *params = "s=3 rows=3 d=16 din=16 hd=4 hkv=2 f=5 scale=0.5 eps=0.01";
    const char *grouped = "hq=4 hkv=2 s=3 d=4 scale=0.5 rows=12 cols=3";
    bench_run(*state, "llama_block", params, "x n1 wq wk wv wo n2 wg wu wd cos sin whole");
    bench_run(*state, "llama_rms", params, "x n1 t");
    bench_run(*state, "head_major_bt", params, "t wq q:48");
    bench_run(*state, "head_major_bt", params, "t wk k:24");
    bench_run(*state, "head_major_bt", params, "t wv v:24");
    bench_run(*state, "rope", params, "q cos sin q");
    bench_run(*state, "rope", params, "k cos sin k");
    bench_run(*state, "gqa_causal_scores", grouped, "q k s");
    bench_run(*state, "row_softmax", grouped, "s s");
    bench_run(*state, "gqa_context", grouped, "s v t");
    bench_run(*state, "llama_out", params, "t wo t");
    bench_run(*state, "masked_vadd", "n=48", "x t x");
    bench_run(*state, "llama_rms", params, "x n2 t");
    bench_run(*state, "matmul_bt", "m=3 k=16 n=5 scale=1", "t wg gate");
    bench_run(*state, "matmul_bt", "m=3 k=16 n=5 scale=1", "t wu up");
    bench_run(*state, "swiglu_act", "n=15", "gate up t");
    bench_run(*state, "matmul_bt", "m=3 k=5 n=16 scale=1", "t wd t");
    bench_run(*state, "masked_vadd", "n=48", "x t x");
    bench_compare(*state, "whole", "x", 48);
}

static void every_reference_has_a_row_in_the_docs(void **state) {
    struct bench *bench = *state;
    FILE *file = fopen(SOURCE_ROOT "/docs/references.md", "r");
    assert_non_null(file);
    char *page = arena_alloc(&bench->arena, 1 << 20, 1);
    assert_true(fread(page, 1, (1 << 20) - 1, file) > 0);
    fclose(file);
    for (size_t i = 0; builtin_reference_at(i); i++) {
        const char *name = builtin_reference_at(i)->name;
        if (!strstr(page, arena_format(&bench->arena, "\n| `%s` |", name))) {
            fail_msg("docs/references.md has no row for '%s'", name);
        }
    }
}

// This one runs last. A name that repeats fails it too, as only the first is ever found.
static void every_reference_was_tested(void **state) {
    const struct bench *bench = *state;
    for (size_t i = 0; builtin_reference_at(i); i++) {
        if (i >= BENCH_MAX_REFERENCES || !bench->was_called[i]) {
            fail_msg("no test calls '%s'", builtin_reference_at(i)->name);
        }
    }
}

static int clear(void **state) {
    bench_clear(*state);
    return 0;
}

#define BENCH_TEST(test) cmocka_unit_test_prestate_setup_teardown(test, NULL, clear, &bench)

int main(void) {
    struct bench bench = {0};
    const struct CMUnitTest tests[] = {
        BENCH_TEST(references_give_the_known_answers),
        BENCH_TEST(params_that_do_not_fit_never_reach_outside_a_buffer),
        BENCH_TEST(print_tile_prints_its_sum_and_maximum),
        BENCH_TEST(each_attention_equals_its_chain),
        BENCH_TEST(attention_with_heads_equals_its_chain),
        BENCH_TEST(linear_attention_equals_its_chain),
        BENCH_TEST(attention_backward_equals_finite_differences),
        BENCH_TEST(lora_and_swiglu_equal_their_steps),
        BENCH_TEST(losses_equal_their_steps),
        BENCH_TEST(direct_algorithms_equal_their_iterations),
        BENCH_TEST(the_gpt2_block_equals_its_steps),
        BENCH_TEST(the_llama_block_equals_its_steps),
        BENCH_TEST(every_reference_has_a_row_in_the_docs),
        BENCH_TEST(every_reference_was_tested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
