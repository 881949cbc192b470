// Contracts through the library: what they say of a launch, and what is proposed.
#include "launch/contract/relations.h"
#include "launch/function.h"
#include "tests/support/unit.h"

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

static void strides_around_an_axis_of_one_element_are_not_tied(void **state) {
    (void)state;
    struct call own[2];
    struct tileref_sizes calls[2];
    for (int i = 0; i < 2; i++) {
        int64_t columns = 5 + i;
        describe(&own[i], 1, 3, columns, 8);
        own[i].arguments[0] = (struct tileref_argument){TILEREF_ARRAY,
                                                        "x",
                                                        "f32",
                                                        .rank = 3,
                                                        .shape = {3, 1, columns},
                                                        .strides = {columns, columns, 1}};
        own[i].arguments[2].name = "head_stride";
        calls[i] = own[i].call;
    }
    struct contract found = {0};
    relations_find(&found,
                   &(struct tileref_proposal_options){&(struct tileref_study_options){0}, calls,
                                                      .call_count = 2, .has_tried_views = true});
    assert_true(found.requirements.count > 0);
    LIST_EACH (clause, found.requirements) {
        assert_null(strstr(clause->text, "head_stride =="));
    }
    arena_free(&found.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_condition_means_what_it_would_in_python),
        cmocka_unit_test(a_stride_counts_only_where_it_leads_to_an_element),
        cmocka_unit_test(a_bad_condition_is_named_with_its_place_and_cause),
        cmocka_unit_test(a_written_expression_reads_back_the_same),
        cmocka_unit_test(what_a_wrapper_derives_is_proposed),
        cmocka_unit_test(a_gap_in_the_tests_is_not_proposed),
        cmocka_unit_test(strides_around_an_axis_of_one_element_are_not_tied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
