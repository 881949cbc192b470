// The audit tries inputs that it builds in memory, and shows the user their text. Whoever pastes
// that text into the case file must get the very input that was tried.
#include "audit/distributions.h"
#include "audit/proposal.h"
#include "case/generate/generate.h"
#include "case/yaml/load.h"
#include "case/yaml/writer.h"
#include "tests/support/input.h"
#include "tests/support/scenario.h"
#include "tests/support/unit.h"

#include <glob.h>
#include <jansson.h>

enum {
    HEAVIEST_INPUT = 5000,
    CORPUS_SEEDS = 6,
    AWKWARD_SEEDS = 400,
};

static const char kernel[] = "cuda_tile.module @m {\n"
                             "  entry @k(%a: tile<f32>, %n: tile<i32>) {\n"
                             "    %0 = constant <f32: 0.1> : tile<8xf32>\n"
                             "    %1 = constant <f64: 4.9e-324> : tile<f64>\n"
                             "    %2 = constant <f32: 2147483648.0> : tile<f32>\n"
                             "    %3 = constant <i64: -1> : tile<i64>\n"
                             "    return\n"
                             "  }\n"
                             "}\n";

// `a` is a float whose default is spelt as an integer, so `third` depends on that spelling.
static const char awkward_case[] =
    "reference: {python: 'unused.py:f'}\n"
    "pins: [nan, signed-zero, subnormal]\n"
    "params: {n: 8, a: 1, third: a / 3}\n"
    "args:\n"
    "  - {name: a, type: f32}\n"
    "  - {name: n, type: i32}\n"
    "  - {name: doubles, type: f64, shape: [n]}\n"
    "  - {name: bytes, type: e4m3, shape: [n]}\n"
    "  - {name: wide, type: u64, shape: [n]}\n"
    "  - {name: flags, type: i1, shape: [n]}\n"
    "  - {name: stepped, type: f32, shape: [2 * n]}\n"
    "  - {name: keys, type: i32, shape: [n]}\n"
    "launches: [{args: [a, n], grid: [1]}]\n"
    "domain:\n"
    "  n: [1, 40]\n"
    "  stepped: {range: [-9, 9], step: 0.25, repeat-half: true}\n"
    "  keys: {distinct: true, sorted: descending}\n"
    "inputs:\n"
    "  - {name: first, params: {n: 5, a: 2.5}}\n"
    "  - name: second\n"
    "    data:\n"
    "      doubles: {formula: 'min(index, n) + third', set: {-1: .inf}}\n"
    "      bytes: {bits: random}\n";

static void assert_same_sample(const struct sample *tried, const struct sample *read) {
    const struct subject *subject = &tried->file->subject;
    for (size_t i = 0; i < subject->params.count; i++) {
        assert_string_equal(number_text(tried->input->params.items[i].value).text,
                            number_text(read->input->params.items[i].value).text);
    }
    for (size_t i = 0; i < subject->buffers.count; i++) {
        const struct subject_buffer *buffer = &subject->buffers.items[i];
        assert_int_equal(tried->buffers[i].count, read->buffers[i].count);
        if (subject_has_data(buffer)) {
            assert_memory_equal(tried->buffers[i].elements, read->buffers[i].elements,
                                (size_t)tried->buffers[i].count * format_size(buffer->format));
        }
    }
}

// Returns whether the input is legal. If it is not, its text must be refused too.
static bool check_input(const struct case_file *file, const struct case_input *input) {
    struct buffer texts[3] = {0};
    writer_inline(&file->subject, input, WRITER_YAML, &texts[0]);
    writer_inline(&file->subject, input, WRITER_JSON, &texts[1]);
    writer_list_item(&file->subject, input, 4, "\r\n", &texts[2]);
    *strchr(texts[2].data, '-') = ' '; // which leaves the item alone
    json_t *json = json_loads(texts[1].data, JSON_DECODE_INT_AS_REAL, NULL);
    assert_non_null(json);
    json_decref(json);

    struct error error = {0};
    struct sample tried;
    bool is_legal = sample_create(&tried, file, input, &error);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct arena arena = {0};
        struct case_input copy;
        struct sample read;
        assert_ok(input_from_text(file, &arena, texts[i].data, &copy, &error), &error);
        assert_string_equal(copy.name, input->name);
        assert_int_equal(sample_create(&read, file, &copy, &error), is_legal);
        if (is_legal) {
            assert_same_sample(&tried, &read);
        }
        sample_free(&read);
        arena_free(&arena);
        buffer_free(&texts[i]);
    }
    sample_free(&tried);
    return is_legal;
}

// Returns how many were legal.
static size_t check_proposals(const struct case_file *file, unsigned first_seed, unsigned count) {
    struct arena arena = {0};
    struct search_space space = proposal_space(&arena, file);
    size_t legal = 0;
    for (unsigned seed = first_seed; seed < first_seed + count; seed++) {
        size_t distribution = seed / 2 % distribution_count(&space.constants);
        struct proposal proposal = seed % 2 ? proposal_at_random(&space, seed)
                                            : proposal_from_first(&space, distribution, seed);
        if (proposal_complete(&space, &proposal) &&
            parameters_weigh(&file->subject, &proposal.params) <= HEAVIEST_INPUT) {
            struct case_input input = proposal_input(&space, &proposal, &arena);
            legal += check_input(file, &input);
        }
    }
    arena_free(&arena);
    return legal;
}

static void awkward_numbers_and_structures_read_back_as_they_were_tried(void **state) {
    (void)state;
    struct case_file *file = scenario_load(kernel, awkward_case);
    assert_true(check_proposals(file, 0, AWKWARD_SEEDS) > AWKWARD_SEEDS / 2);
    case_destroy(file);
}

static void proposals_for_the_corpus_read_back_as_they_were_tried(void **state) {
    (void)state;
    glob_t paths;
    assert_int_equal(glob(SOURCE_ROOT "/kernels/*/*.yaml", 0, NULL, &paths), 0);
    size_t legal = 0;
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        struct error error = {0};
        struct case_file *file = case_load(paths.gl_pathv[i], &error);
        assert_ok(file, &error);
        if (file->reference.kind != CASE_NO_REFERENCE) {
            legal += check_proposals(file, (unsigned)i * CORPUS_SEEDS, CORPUS_SEEDS);
        }
        case_destroy(file);
    }
    assert_true(legal > paths.gl_pathc);
    globfree(&paths);
}

static void an_input_too_wide_for_a_line_gets_one_for_each_key(void **state) {
    (void)state;
    struct case_file *file = scenario_load(kernel, awkward_case);
    struct buffer text = {0};
    writer_list_item(&file->subject, &file->inputs.items[0], 2, "\n", &text);
    writer_list_item(&file->subject, &file->inputs.items[1], 2, "\n", &text);
    assert_string_equal(
        text.data, "  - {name: first, seed: first, params: {n: 5, a: 2.5}}\n"
                   "  - name: second\n"
                   "    seed: second\n"
                   "    data: {doubles: {formula: \"min(index, n) + third\", set: {-1: .inf}}, "
                   "bytes: {bits: random}}\n");
    buffer_free(&text);
    case_destroy(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(awkward_numbers_and_structures_read_back_as_they_were_tried),
        cmocka_unit_test(proposals_for_the_corpus_read_back_as_they_were_tried),
        cmocka_unit_test(an_input_too_wide_for_a_line_gets_one_for_each_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
