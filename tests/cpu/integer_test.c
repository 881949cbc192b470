// Integer ops and conversions. Each expected lane follows from the specification.
#include "tests/cpu/rig.h"

#include "base/heap.h"

#include <stdlib.h>

struct example {
    const char *op;
    const char *a;
    const char *b;
    const char *want;
};

static void hold(const char *type, const char *result, struct example example) {
    char *body = heap_format("%%a = constant <%s: [%s]> : tile<4x%s>\n"
                             "%%b = constant <%s: [%s]> : tile<4x%s>\n"
                             "%%r = %s : tile<4x%s> %s%s%s\n"
                             "print_tko \"%s\", %%r : tile<4x%s> -> token",
                             type, example.a, type, type, example.b ? example.b : example.a, type,
                             example.op, type, result ? "-> tile<4x" : "", result ? result : "",
                             result ? ">" : "", result && result[0] == 'f' ? "%.0f" : "%lld",
                             result ? result : type);
    char *want = heap_format("[%s]", example.want);
    assert_prints(body, want);
    free(body);
    free(want);
}

#define HOLD(type, result, ...) hold(type, result, (struct example){.op = __VA_ARGS__})

static void small_numbers_give_the_same_answers_at_every_width(void **state) {
    (void)state;
    static const struct example examples[] = {
        {"addi %a, %b", "7, -7, 0, 100", "3, 3, -1, 27", "10, -4, -1, 127"},
        {"subi %a, %b", "7, -7, 0, 100", "3, 3, -1, 27", "4, -10, 1, 73"},
        {"muli %a, %b", "7, -7, 0, -9", "3, 3, -1, -9", "21, -21, 0, 81"},
        {"muli %a, %b overflow<no_signed_wrap>", "7, 1, 0, 9", "3, 3, 1, 9", "21, 3, 0, 81"},
        {"absi %a", "7, -7, 0, -100", NULL, "7, 7, 0, 100"},
        {"negi %a", "7, -7, 0, -100", NULL, "-7, 7, 0, 100"},
        {"divi %a, %b signed", "7, 7, -7, -7", "2, -2, 2, -2", "3, -3, -3, 3"},
        {"divi %a, %b signed", "7, 6, 0, 127", "2, 3, 5, 1", "3, 2, 0, 127"},
        {"divi %a, %b signed rounding<negative_inf>", "7, 7, -7, -6", "2, -2, 2, 2",
         "3, -4, -4, -3"},
        {"divi %a, %b signed rounding<positive_inf>", "7, 7, -7, 6", "2, -2, -2, 2", "4, -3, 4, 3"},
        {"divi %a, %b unsigned rounding<positive_inf>", "7, 0, 1, 6", "2, 2, 9, 2", "4, 0, 1, 3"},
        {"divi %a, %b unsigned", "-1, 7, -2, -1", "-1, -1, -1, 1", "1, 0, 0, -1"},
        {"remi %a, %b signed", "7, 7, -7, -7", "3, -3, 3, -3", "1, 1, -1, -1"},
        {"remi %a, %b unsigned", "7, 9, 0, 100", "3, 3, 3, 7", "1, 0, 0, 2"},
        {"maxi %a, %b signed", "1, -1, 5, -5", "2, 1, 5, -6", "2, 1, 5, -5"},
        {"maxi %a, %b unsigned", "1, -1, 5, -5", "2, 1, 5, -6", "2, -1, 5, -5"},
        {"mini %a, %b signed", "1, -1, 5, -5", "2, 1, 5, -6", "1, -1, 5, -6"},
        {"mini %a, %b unsigned", "1, -1, 5, -5", "2, 1, 5, -6", "1, 1, 5, -6"},
        {"andi %a, %b", "12, -1, 0, 5", "10, 9, 9, 2", "8, 9, 0, 0"},
        {"ori %a, %b", "12, -1, 0, 5", "10, 9, 9, 2", "14, -1, 9, 7"},
        {"xori %a, %b", "12, -1, 0, 5", "10, 9, 9, 2", "6, -10, 9, 7"},
        {"shli %a, %b", "3, -3, 1, 1", "2, 2, 64, -1", "12, -12, 0, 0"},
        {"shri %a, %b signed", "13, -13, -1, 5", "2, 2, 64, -1", "3, -4, -1, 0"},
        {"mulhii %a, %b", "-1, -1, 3, -2", "-1, 2, 3, 4", "-2, 1, 0, 3"},
    };
    static const char *const types[] = {"i8", "i16", "i32", "i64"};
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        for (size_t width = 0; width < COUNT_OF(types); width++) {
            hold(types[width], NULL, examples[i]);
        }
    }
}

static void arithmetic_wraps_at_its_width(void **state) {
    (void)state;
    HOLD("i8", NULL, "addi %a, %b", "127, -128, 100, 0", "1, -1, 100, 0", "-128, 127, -56, 0");
    HOLD("i16", NULL, "muli %a, %b", "-1, 256, 300, 0", "-1, 256, 300, 0", "1, 0, 24464, 0");
    HOLD("i8", NULL, "absi %a", "-128, 127, -127, 0", NULL, "-128, 127, 127, 0");
    HOLD("i32", NULL, "shri %a, %b unsigned", "-1, -1, -1, 8", "1, 31, 32, 3",
         "2147483647, 1, 0, 1");
    HOLD("i32", NULL, "divi %a, %b signed", "2147483647, 2147483646, 2147483647, 1",
         "2147483647, 2147483647, 3, 1", "1, 0, 715827882, 1");
    HOLD("i1", NULL, "addi %a, %b", "0, 0, 1, 1", "0, 1, 0, 1", "0, 1, 1, 0");
    HOLD("i1", NULL, "maxi %a, %b signed", "0, 0, 1, 1", "0, 1, 0, 1", "0, 0, 0, 1");
}

static void comparison_heeds_signedness(void **state) {
    (void)state;
    HOLD("i32", "i1", "cmpi less_than %a, %b, signed", "-1, 1, 2, 3", "0, 1, 1, 4", "1, 0, 0, 1");
    HOLD("i64", "i1", "cmpi less_than_or_equal %a, %b, unsigned", "-1, 1, 2, 3", "0, 1, 1, 4",
         "0, 1, 0, 1");
    HOLD("i8", "i1", "cmpi greater_than %a, %b, unsigned", "-1, 1, 2, 3", "0, 1, 1, 4",
         "1, 0, 1, 0");
    HOLD("i16", "i1", "cmpi greater_than_or_equal %a, %b, signed", "-1, 1, 2, 3", "0, 1, 1, 4",
         "0, 1, 1, 0");
    HOLD("i1", "i1", "cmpi less_than %a, %b, signed", "0, 0, 1, 1", "0, 1, 0, 1", "0, 0, 1, 0");
}

static void conversions_keep_the_value_where_it_fits(void **state) {
    (void)state;
    HOLD("i8", "i32", "exti %a signed", "-1, 1, -128, 127", NULL, "-1, 1, -128, 127");
    HOLD("i8", "i64", "exti %a unsigned", "-1, 1, -128, 127", NULL, "255, 1, 128, 127");
    HOLD("i1", "i32", "exti %a signed", "0, 1, 1, 0", NULL, "0, -1, -1, 0");
    HOLD("i32", "i1", "trunci %a", "0, 1, 2, -1", NULL, "0, 1, 0, 1");
    HOLD("i32", "i8", "trunci %a", "256, 200, -1, 5", NULL, "0, -56, -1, 5");
    HOLD("f32", "i32", "ftoi %a signed", "1.9, -1.9, -0.5, -2147483648.0", NULL,
         "1, -1, 0, -2147483648");
    HOLD("f32", "i8", "ftoi %a signed saturating", "200.0, -200.0, 0x7FC00000, 0x7F800000", NULL,
         "127, -128, 0, 127");
    HOLD("f64", "i64", "ftoi %a unsigned saturating", "-3.0, 1.0e30, 9223372036854775808.0, 2.5",
         NULL, "0, -1, -9223372036854775808, 2");
    HOLD("i32", "f32", "itof %a unsigned", "-1, 16777217, 16777219, 0", NULL,
         "4294967296, 16777216, 16777220, 0");
    HOLD("f32", "i32", "bitcast %a", "1.0, -0.0, 0.0, 2.0", NULL,
         "1065353216, -2147483648, 0, 1073741824");
}

// The first lane is 2^60 + 2^36 + 1, which a double would round to a tie between two f32s.
static void a_wide_integer_is_rounded_once(void **state) {
    (void)state;
    HOLD("i64", "f32", "itof %a signed", "1152921573326323713, 1152921573326323712, -1, 0", NULL,
         "1152921642045800448, 1152921504606846976, -1, 0");
    HOLD("i64", "f64", "itof %a signed", "9007199254740993, 9007199254740995, -9007199254740993, 0",
         NULL, "9007199254740992, 9007199254740996, -9007199254740992, 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_numbers_give_the_same_answers_at_every_width),
        cmocka_unit_test(arithmetic_wraps_at_its_width),
        cmocka_unit_test(comparison_heeds_signedness),
        cmocka_unit_test(conversions_keep_the_value_where_it_fits),
        cmocka_unit_test(a_wide_integer_is_rounded_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
