// The expected hunks are those of GNU diff, but for its leaving out a count of 1.
#include "base/diff.h"
#include "tests/support/unit.h"

static void assert_diff(const char *before, const char *after, int context, const char *expected) {
    struct buffer hunks = {0};
    diff_lines(before, after, context, &hunks);
    assert_string_equal(buffer_string(&hunks), expected);
    buffer_free(&hunks);
}

static void equal_texts_have_no_hunk(void **state) {
    (void)state;
    assert_diff("", "", 3, "");
    assert_diff("a\nb\n", "a\nb\n", 3, "");
}

static void a_change_has_its_context_as_far_as_the_text_goes(void **state) {
    (void)state;
    assert_diff("a\nb\nc\nd\n", "a\nB\nc\nd\n", 1, "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n");
    assert_diff("a\nb\n", "A\nb\n", 3, "@@ -1,2 +1,2 @@\n-a\n+A\n b\n");
}

static void hunks_join_when_their_contexts_touch(void **state) {
    (void)state;
    assert_diff("a\nb\nc\nd\n", "A\nb\nc\nD\n", 1, "@@ -1,4 +1,4 @@\n-a\n+A\n b\n c\n-d\n+D\n");
    assert_diff("a\nb\nc\nd\ne\n", "A\nb\nc\nd\nE\n", 1,
                "@@ -1,2 +1,2 @@\n-a\n+A\n b\n@@ -4,2 +4,2 @@\n d\n-e\n+E\n");
}

static void an_empty_range_names_the_line_before_it(void **state) {
    (void)state;
    assert_diff("", "a\n", 1, "@@ -0,0 +1,1 @@\n+a\n");
    assert_diff("a\nb\nc\n", "a\nc\n", 0, "@@ -2,1 +1,0 @@\n-b\n");
}

static void a_moved_line_leaves_the_longest_run_in_place(void **state) {
    (void)state;
    assert_diff("x\na\nb\nc\n", "a\nb\nc\nx\n", 0, "@@ -1,1 +0,0 @@\n-x\n@@ -4,0 +4,1 @@\n+x\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_texts_have_no_hunk),
        cmocka_unit_test(a_change_has_its_context_as_far_as_the_text_goes),
        cmocka_unit_test(hunks_join_when_their_contexts_touch),
        cmocka_unit_test(an_empty_range_names_the_line_before_it),
        cmocka_unit_test(a_moved_line_leaves_the_longest_run_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
