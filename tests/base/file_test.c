#include "base/file.h"
#include "tests/support/unit.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void assert_holds(const char *path, const char *expected) {
    struct buffer contents = {0};
    struct error error = {0};
    assert_ok(file_read(path, 100, &contents, &error), &error);
    assert_string_equal(buffer_string(&contents), expected);
    buffer_free(&contents);
}

static int count_entries(const char *folder) {
    DIR *stream = opendir(folder);
    assert_non_null(stream);
    int count = -2;
    while (readdir(stream)) {
        count++;
    }
    closedir(stream);
    return count;
}

static void a_file_may_be_as_large_as_the_limit_and_no_larger(void **state) {
    (void)state;
    const char *path = unit_file(unit_folder(), "new/folders/four", "1234");
    struct buffer contents = {0};
    struct error error = {0};
    assert_ok(file_read(path, 4, &contents, &error), &error);
    assert_false(file_read(path, 3, &contents, &error));
    assert_contains(error.message, "limit of 3 bytes");
    assert_false(file_read("/dev/zero", 100000, &contents, &error));
    assert_contains(error.message, "limit of 100000 bytes");
    buffer_free(&contents);
}

static void a_replaced_file_keeps_its_permissions(void **state) {
    (void)state;
    const char *folder = unit_folder();
    assert_int_equal(chmod(unit_file(folder, "a", "the old text"), 0640), 0);
    const char *path = unit_file(folder, "a", "new");
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_holds(path, "new");
}

static void a_failed_write_leaves_nothing_behind(void **state) {
    (void)state;
    struct arena arena = {0};
    struct error error = {0};
    const char *folder = unit_folder();
    const char *inner = unit_file(folder, "taken/inner", "kept");
    assert_false(file_write(file_join(&arena, folder, "taken"), "x", 1, &error));
    assert_false(file_write(file_join(&arena, inner, "below"), "x", 1, &error));
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_int_equal(count_entries(folder), 1);
    assert_holds(inner, "kept");
    arena_free(&arena);
}

static void only_a_path_that_the_user_gave_is_followed_through_a_link(void **state) {
    (void)state;
    struct arena arena = {0};
    struct error error = {0};
    const char *target = unit_file(unit_folder(), "target", "old");
    const char *link = file_join(&arena, unit_folder(), "link");
    assert_int_equal(symlink(target, link), 0);
    assert_ok(file_write_through(link, "new", 3, &error), &error);
    assert_ok(file_write(link, "own", 3, &error), &error);
    assert_holds(target, "new");
    assert_holds(link, "own");
    arena_free(&arena);
}

static void a_pipe_that_the_user_gave_is_written_to_and_not_replaced(void **state) {
    (void)state;
    struct arena arena = {0};
    struct error error = {0};
    const char *path = file_join(&arena, unit_folder(), "pipe");
    assert_int_equal(mkfifo(path, 0600), 0);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    assert_ok(file_write_through(path, "abc", 3, &error), &error);
    char text[8] = "";
    assert_int_equal(read(reader, text, sizeof text), 3);
    assert_string_equal(text, "abc");
    close(reader);
    arena_free(&arena);
}

static void paths_are_taken_apart_and_joined(void **state) {
    (void)state;
    struct arena arena = {0};
    assert_string_equal(file_join(&arena, ".", "a"), "a");
    assert_string_equal(file_join(&arena, "d/", "a"), "d/a");
    assert_string_equal(file_join(&arena, "d", "/a"), "/a");
    assert_string_equal(file_folder(&arena, "a"), ".");
    assert_string_equal(file_folder(&arena, "/a"), "/");
    assert_string_equal(file_folder(&arena, "d/e/a"), "d/e");
    assert_string_equal(file_stem(&arena, "d.x/a.13.mlir"), "a.13");
    assert_string_equal(file_stem(&arena, "d/.hidden"), ".hidden");
    assert_true(file_has_extension("a.b.mlir", ".mlir"));
    assert_false(file_has_extension("d.mlir/a", ".mlir"));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_may_be_as_large_as_the_limit_and_no_larger),
        cmocka_unit_test(a_replaced_file_keeps_its_permissions),
        cmocka_unit_test(a_failed_write_leaves_nothing_behind),
        cmocka_unit_test(only_a_path_that_the_user_gave_is_followed_through_a_link),
        cmocka_unit_test(a_pipe_that_the_user_gave_is_written_to_and_not_replaced),
        cmocka_unit_test(paths_are_taken_apart_and_joined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
