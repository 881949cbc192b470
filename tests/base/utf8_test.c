#include "base/list.h"
#include "base/utf8.h"
#include "tests/support/unit.h"

static void each_length_is_read_and_written_at_both_its_ends(void **state) {
    (void)state;
    static const struct {
        uint32_t character;
        const char *bytes;
    } samples[] = {
        {0x7f, "\x7f"},
        {0x80, "\xc2\x80"},
        {0x7ff, "\xdf\xbf"},
        {0x800, "\xe0\xa0\x80"},
        {0xffff, "\xef\xbf\xbf"},
        {0x10000, "\xf0\x90\x80\x80"},
        {0x10ffff, "\xf4\x8f\xbf\xbf"},
    };
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const char *text = samples[i].bytes;
        assert_int_equal(utf8_next(&text), samples[i].character);
        assert_int_equal(*text, '\0');
        struct buffer written = {0};
        utf8_append(&written, samples[i].character);
        assert_string_equal(written.data, samples[i].bytes);
        buffer_free(&written);
    }
}

static void a_byte_that_starts_no_character_is_replaced_alone(void **state) {
    (void)state;
    static const char *const damaged[] = {
        "\x80",             // a continuation
        "\xc0\xaf",         // too long a form
        "\xe0\x9f\xbf",     // likewise
        "\xed\xa0\x80",     // a surrogate
        "\xf4\x90\x80\x80", // past the last character
        "\xe2\x82",         // cut short
        "\xff",
    };
    for (size_t i = 0; i < COUNT_OF(damaged); i++) {
        const char *text = damaged[i];
        assert_int_equal(utf8_next(&text), UTF8_REPLACEMENT);
        assert_ptr_equal(text, damaged[i] + 1);
    }
}

static void what_would_steer_a_terminal_is_spelt_out(void **state) {
    (void)state;
    struct buffer shown = {0};
    utf8_append_visible(&shown, "\xc3\xa9\n\x1b[2J\xc2\x9b\xe2\x80\xa8\xff");
    assert_string_equal(shown.data, "\xc3\xa9\\x0a\\x1b[2J\\x9b\\u2028\xef\xbf\xbd");
    buffer_free(&shown);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_length_is_read_and_written_at_both_its_ends),
        cmocka_unit_test(a_byte_that_starts_no_character_is_replaced_alone),
        cmocka_unit_test(what_would_steer_a_terminal_is_spelt_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
