#include "base/file.h"
#include "base/heap.h"
#include "base/pool.h"
#include "base/store.h"
#include "tests/support/unit.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static struct hash key(uint64_t number) {
    return (struct hash){.low = number};
}

static void put(const char *folder, uint64_t number, const char *text) {
    struct error error = {0};
    assert_ok(store_put(folder, key(number), text, strlen(text), &error), &error);
}

static bool holds(const char *folder, uint64_t number, const char *text) {
    struct buffer bytes = {0};
    bool found = store_get(folder, key(number), &bytes) && strcmp(buffer_string(&bytes), text) == 0;
    buffer_free(&bytes);
    return found;
}

static char *path_of(const char *folder, uint64_t number) {
    return heap_format("%s/%s.entry", folder, hash_hex(key(number)).text);
}

static void a_damaged_or_misplaced_entry_is_absent(void **state) {
    (void)state;
    const char *folder = unit_folder();
    put(folder, 1, "one");
    assert_true(holds(folder, 1, "one"));
    char *paths[] = {path_of(folder, 1), path_of(folder, 2)};
    struct buffer file = {0};
    struct buffer got = {0};
    struct error error = {0};
    assert_ok(file_read(paths[0], 100, &file, &error), &error);
    assert_ok(file_write(paths[1], file.data, file.size, &error), &error);
    assert_false(store_get(folder, key(2), &got));
    for (size_t i = 0; i < file.size; i++) {
        file.data[i] ^= 1;
        assert_ok(file_write(paths[0], file.data, file.size, &error), &error);
        assert_false(store_get(folder, key(1), &got));
        file.data[i] ^= 1;
        assert_ok(file_write(paths[0], file.data, i, &error), &error);
        assert_false(store_get(folder, key(1), &got));
    }
    buffer_free(&file);
    free(paths[0]);
    free(paths[1]);
}

static void trimming_keeps_what_was_used_last_and_what_is_not_its_own(void **state) {
    (void)state;
    const char *folder = unit_folder();
    const char *stranger = unit_file(folder, "notes.txt", "not an entry");
    for (uint64_t i = 1; i <= 3; i++) {
        put(folder, i, "text");
        char *path = path_of(folder, i);
        struct timespec long_ago = {.tv_sec = (time_t)i * 1000};
        assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){long_ago, long_ago}, 0), 0);
        free(path);
    }
    assert_true(holds(folder, 1, "text"));
    store_trim(folder, 2 * (sizeof(struct hash) + strlen("text")));
    assert_false(holds(folder, 2, "text"));
    assert_true(holds(folder, 1, "text") && holds(folder, 3, "text"));
    store_trim(folder, 0);
    assert_false(holds(folder, 1, "text"));
    assert_true(file_exists(stranger));
}

struct race {
    const char *folder;
    atomic_int misses;
};

static void put_and_get(void *context, size_t index) {
    (void)index;
    struct race *race = context;
    struct error error = {0};
    if (!store_put(race->folder, key(1), "same", strlen("same"), &error) ||
        !holds(race->folder, 1, "same")) {
        race->misses++;
    }
}

static void a_reader_never_sees_half_an_entry(void **state) {
    (void)state;
    struct race race = {.folder = unit_folder()};
    struct pool *pool = pool_create(4);
    pool_for(pool, 200, put_and_get, &race);
    pool_destroy(pool);
    assert_int_equal(race.misses, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_damaged_or_misplaced_entry_is_absent),
        cmocka_unit_test(trimming_keeps_what_was_used_last_and_what_is_not_its_own),
        cmocka_unit_test(a_reader_never_sees_half_an_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
