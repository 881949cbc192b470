#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/refs/rig.h"
#include "tests/support/unit.h"

// A line of known.txt, with its buffers defined.
struct line {
    const char *reference;
    const char *params;
    const char *buffers;
    char *answers;
    bool is_exact;
};

static struct line read_line(struct rig *rig, const char *text) {
    rig_clear(rig);
    char *rest = arena_substring(&rig->arena, text, strcspn(text, "\r\n"));
    char *arrow = strchr(rest, '>');
    struct line line = {.buffers = "", .answers = arrow + 1, .is_exact = arrow[-1] == '-'};
    arrow[-1] = '\0';
    line.reference = strsep(&rest, " ");
    line.params = strsep(&rest, ":");
    for (int i = 0; rest; i++) {
        const char *name = arena_format(&rig->arena, "b%d", i);
        rig_define(rig, name, strsep(&rest, "|"));
        line.buffers = arena_format(&rig->arena, "%s %s", line.buffers, name);
    }
    return line;
}

static void for_each_line(struct rig *rig, void (*check)(struct rig *, const char *)) {
    FILE *file = fopen(SOURCE_ROOT "/tests/refs/known.txt", "r");
    assert_non_null(file);
    for (char text[1024]; fgets(text, sizeof text, file);) {
        if (!strchr("#\r\n", text[0])) {
            check(rig, text);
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

static void check_answer(struct rig *rig, const char *text) {
    struct line line = read_line(rig, text);
    if (strchr(line.answers, '!')) {
        assert_false(rig_try(rig, line.reference, line.params, line.buffers));
        assert_contains(rig->failure, strchr(line.answers, '!') + 2);
        return;
    }
    rig_ask(rig, line.reference, line.params, line.buffers);
    for (int b = 0; b < rig->call.buffer_count; b++) {
        const struct tileref_buffer *got = rig->arguments[b];
        const struct tileref_buffer *want =
            rig_define(rig, "want", line.answers ? strsep(&line.answers, "|") : "");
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

// The rig fails the test on a bad index, and the sanitizers on anything worse.
static void check_wrong_params(struct rig *rig, const char *text) {
    static const char *const values[] = {"-1", "0", "1", "3", "1000", "-0x7fffffffffffffff"};
    const char *params = strchr(text, ' ');
    for (; params[1] != ':'; params = strchr(params + 1, ' ')) {
        for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
            struct line line = read_line(rig, text);
            const char *changed = arena_format(&rig->arena, "%.*s=%s %s", (int)strcspn(params, "="),
                                               params, values[i], line.params);
            rig_try(rig, line.reference, changed, line.buffers);
        }
    }
}

static void params_that_do_not_fit_never_reach_outside_a_buffer(void **state) {
    for_each_line(*state, check_wrong_params);
}

static void print_tile_prints_its_sum_and_maximum(void **state) {
    struct rig *rig = *state;
    rig_define(rig, "x", "i32 -9 -2");
    rig_ask(rig, "print_tile", "n=2", "x out");
    assert_string_equal(rig->printed, "sum=-11 max=-2\n");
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
        rig_ask(*state, chains[i][0], params, "q k v whole");
        rig_ask(*state, chains[i][1], params, "q k s");
        if (strcmp(chains[i][0], "decay_attention") != 0) {
            rig_ask(*state, "row_softmax", "rows=6 cols=7", "s s");
        }
        rig_ask(*state, "matmul", "m=6 k=7 n=4", "s v chain");
        rig_compare(*state, "whole", "chain", 24);
    }
}

static void attention_with_heads_equals_its_chain(void **state) {
    static const char *const chains[][4] = {
        {"multi_head_attention", "mha_scores", "mha_context", "m=0"},
        {"cross_attention", "xattn_scores", "xattn_context", "m=4"},
        {"grouped_query_attention", "gqa_scores", "gqa_context", "hq=4 hkv=2 s=5 d=3"},
    };
    struct rig *rig = *state;
    for (size_t i = 0; i < sizeof chains / sizeof *chains; i++) {
        const char *params =
            arena_format(&rig->arena, "%s n=5 dmodel=12 heads=4 scale=2", chains[i][3]);
        rig_ask(rig, chains[i][0], params, "q k v whole");
        rig_ask(rig, chains[i][1], params, "q k s");
        rig_ask(rig, "row_softmax", "rows=20 cols=5", "s s");
        rig_ask(rig, chains[i][2], params, "s v chain");
        rig_compare(rig, "whole", "chain", 60);
    }
    const char *params = "heads=3 seq=5 d=4 inv_sqrt_d=0.5 rows=3 cols=5";
    rig_ask(rig, "int8_cache_attention", params, "q k v ks vs whole");
    rig_ask(rig, "kv_scores", params, "q k ks s");
    rig_ask(rig, "row_softmax", params, "s s");
    rig_ask(rig, "kv_context", params, "s v vs chain");
    rig_compare(rig, "whole", "chain", 12);
}

static void linear_attention_equals_its_chain(void **state) {
    rig_define(*state, "ones", "1*15");
    rig_ask(*state, "linear_attention", "m=5 d=3", "q k v whole");
    rig_ask(*state, "lin_attn_s", "m=5 d=3", "k v s");
    rig_ask(*state, "lin_attn_s", "m=5 d=3", "k ones z");
    rig_ask(*state, "lin_attn_out", "m=5 d=3", "q s z chain");
    rig_compare(*state, "whole", "chain", 15);
}

static double loss_with(struct rig *rig, const char *name, int index, double change) {
    double *element = (double *)&rig_buffer(rig, name)->reals[index];
    *element += change;
    rig_ask(rig, "attention", "m=3 n=4 d=2 scale=0.7", "q k v o");
    rig_ask(rig, "dot", "n=6", "o dout loss");
    return rig_buffer(rig, "loss")->reals[0];
}

static void attention_backward_equals_finite_differences(void **state) {
    static const char *const names[][2] = {{"q", "dq"}, {"k", "dk"}, {"v", "dv"}};
    rig_ask(*state, "attention_backward", "m=3 n=4 d=2 scale=0.7", "q k v dout dq dk dv");
    for (int which = 0; which < 3; which++) {
        for (int i = 0; i < (which == 0 ? 6 : 8); i++) {
            double rise = loss_with(*state, names[which][0], i, 1e-5) -
                          loss_with(*state, names[which][0], i, -1e-5);
            assert_true(fabs(rise / 2e-5 - rig_buffer(*state, names[which][1])->reals[i]) < 1e-8);
        }
    }
}

static void lora_and_swiglu_equal_their_steps(void **state) {
    rig_ask(*state, "lora", "m=3 k=4 n=5 r=2 scale=0.3", "x w a b whole");
    rig_ask(*state, "matmul_bt", "m=3 k=4 n=5 scale=1", "x w base");
    rig_ask(*state, "matmul_bt", "m=3 k=4 n=2 scale=1", "x a h");
    rig_ask(*state, "lora_out", "m=3 r=2 n=5 scale=0.3", "base h b chain");
    rig_compare(*state, "whole", "chain", 15);

    rig_ask(*state, "swiglu", "m=3 d=4 f=5", "x w a b whole");
    rig_ask(*state, "matmul", "m=3 k=4 n=5", "x w gate");
    rig_ask(*state, "matmul", "m=3 k=4 n=5", "x a up");
    rig_ask(*state, "swiglu_act", "n=15", "gate up h");
    rig_ask(*state, "matmul", "m=3 k=5 n=4", "h b chain");
    rig_compare(*state, "whole", "chain", 12);
}

static void losses_equal_their_steps(void **state) {
    rig_define(*state, "labels", "i32 3 0 2");
    rig_ask(*state, "cross_entropy", "rows=3 cols=4", "x labels whole");
    rig_ask(*state, "cce_row", "rows=3 cols=4", "x labels rows");
    rig_ask(*state, "mean", "n=3", "rows chain");
    rig_compare(*state, "whole", "chain", 1);

    const char *params = "b=2 g=3 s=4 rows=6 n=6 eps=0.01 clip=0.2 beta=0.1";
    rig_ask(*state, "grpo", params, "x pi old ref whole");
    rig_ask(*state, "grpo_adv", params, "x adv");
    rig_ask(*state, "grpo_row", params, "pi old ref adv rows");
    rig_ask(*state, "mean", params, "rows chain");
    rig_compare(*state, "whole", "chain", 1);
}

static void direct_algorithms_equal_their_iterations(void **state) {
    struct rig *rig = *state;
    const char *params = "n=9 f=4 w=8 k=3 rounds=4";
    rig_ask(rig, "least_squares", params, "x y whole");
    rig_ask(rig, "ols_gram", params, "x y a");
    rig_ask(rig, "sigmoid", "n=81", "x paths");
    rig_ask(rig, "masked_copy", "n=81", "paths rounds");
    rig_ask(rig, "shortest_paths", params, "paths");
    rig_ask(rig, "masked_copy", "n=3", "cx dx");
    rig_ask(rig, "masked_copy", "n=3", "cy dy");
    rig_define(rig, "labels", "i32 0*9");
    rig_ask(rig, "kmeans", params, "x y cx cy final");
    for (int k = 0; k < 9; k++) {
        const char *name = arena_format(&rig->arena, "%d", k);
        rig_define(rig, name, name);
        rig_ask(rig, "apsp_step", params, arena_format(&rig->arena, "rounds %d", k));
        if (k < 4) {
            rig_ask(rig, "ols_elim", params, arena_format(&rig->arena, "a %d", k));
            rig_ask(rig, "kmeans_assign", params, "x y dx dy labels");
            rig_ask(rig, "kmeans_centroid", params, "x y labels dx dy");
        }
    }
    rig_ask(rig, "ols_beta", params, "a chain");
    rig_compare(rig, "whole", "chain", 4);
    rig_compare(rig, "paths", "rounds", 81);
    rig_compare(rig, "cx", "dx", 3);
    rig_compare(rig, "cy", "dy", 3);
    rig_compare(rig, "final", "labels", 9);
}

static void the_gpt2_block_equals_its_steps(void **state) {
    const char *params = "s=3 rows=3 d=4 f=7 heads=2 scale=0.7 eps=0.01 c=0.8 kk=0.04";
    rig_ask(*state, "gpt2_block", params, "x g1 b1 wq bq wa ba g2 b2 wf bf wp bp whole");
    rig_ask(*state, "layer_norm", params, "x g1 b1 t");
    rig_ask(*state, "linear_bias", "m=3 k=4 n=12", "t wq bq qkv");
    rig_ask(*state, "gpt_scores", params, "qkv s");
    rig_ask(*state, "row_softmax", "rows=6 cols=3", "s s");
    rig_ask(*state, "gpt_context", params, "s qkv t");
    rig_ask(*state, "linear_bias", "m=3 k=4 n=4", "t wa ba t");
    rig_ask(*state, "masked_vadd", "n=12", "x t x");
    rig_ask(*state, "layer_norm", params, "x g2 b2 t");
    rig_ask(*state, "linear_bias", "m=3 k=4 n=7", "t wf bf t");
    rig_ask(*state, "gelu_tanh", "n=21 c=0.8 kk=0.04", "t t");
    rig_ask(*state, "linear_bias", "m=3 k=7 n=4", "t wp bp t");
    rig_ask(*state, "masked_vadd", "n=12", "x t x");
    rig_compare(*state, "whole", "x", 12);
}

static void the_llama_block_equals_its_steps(void **state) {
    const char *params = "s=3 rows=3 d=16 din=16 hd=4 hkv=2 f=5 scale=0.5 eps=0.01";
    const char *grouped = "hq=4 hkv=2 s=3 d=4 scale=0.5 rows=12 cols=3";
    rig_ask(*state, "llama_block", params, "x n1 wq wk wv wo n2 wg wu wd cos sin whole");
    rig_ask(*state, "llama_rms", params, "x n1 t");
    rig_ask(*state, "head_major_bt", params, "t wq q:48");
    rig_ask(*state, "head_major_bt", params, "t wk k:24");
    rig_ask(*state, "head_major_bt", params, "t wv v:24");
    rig_ask(*state, "rope", params, "q cos sin q");
    rig_ask(*state, "rope", params, "k cos sin k");
    rig_ask(*state, "gqa_causal_scores", grouped, "q k s");
    rig_ask(*state, "row_softmax", grouped, "s s");
    rig_ask(*state, "gqa_context", grouped, "s v t");
    rig_ask(*state, "llama_out", params, "t wo t");
    rig_ask(*state, "masked_vadd", "n=48", "x t x");
    rig_ask(*state, "llama_rms", params, "x n2 t");
    rig_ask(*state, "matmul_bt", "m=3 k=16 n=5 scale=1", "t wg gate");
    rig_ask(*state, "matmul_bt", "m=3 k=16 n=5 scale=1", "t wu up");
    rig_ask(*state, "swiglu_act", "n=15", "gate up t");
    rig_ask(*state, "matmul_bt", "m=3 k=5 n=16 scale=1", "t wd t");
    rig_ask(*state, "masked_vadd", "n=48", "x t x");
    rig_compare(*state, "whole", "x", 48);
}

// This one runs last. A name that repeats fails it too, as only the first is ever found.
static void every_reference_was_tested(void **state) {
    const struct rig *rig = *state;
    for (size_t i = 0; builtin_reference_at(i); i++) {
        if (i >= RIG_MAX_REFERENCES || !rig->was_called[i]) {
            fail_msg("no test calls '%s'", builtin_reference_at(i)->name);
        }
    }
}

static int clear(void **state) {
    rig_clear(*state);
    return 0;
}

#define RIG_TEST(test) cmocka_unit_test_prestate_setup_teardown(test, NULL, clear, &rig)

int main(void) {
    struct rig rig = {0};
    const struct CMUnitTest tests[] = {
        RIG_TEST(references_give_the_known_answers),
        RIG_TEST(params_that_do_not_fit_never_reach_outside_a_buffer),
        RIG_TEST(print_tile_prints_its_sum_and_maximum),
        RIG_TEST(each_attention_equals_its_chain),
        RIG_TEST(attention_with_heads_equals_its_chain),
        RIG_TEST(linear_attention_equals_its_chain),
        RIG_TEST(attention_backward_equals_finite_differences),
        RIG_TEST(lora_and_swiglu_equal_their_steps),
        RIG_TEST(losses_equal_their_steps),
        RIG_TEST(direct_algorithms_equal_their_iterations),
        RIG_TEST(the_gpt2_block_equals_its_steps),
        RIG_TEST(the_llama_block_equals_its_steps),
        RIG_TEST(every_reference_was_tested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
