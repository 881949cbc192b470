#include "tests/support/unit.h"

#include "base/file.h"
#include "base/list.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct arena paths;
static LIST(const char *) folders;

void unit_check(bool ok, const struct error *error, const char *file, int line) {
    if (!ok) {
        print_error("%s:%d:%d: %s\n", error->file, error->line, error->column, error->message);
        _fail(file, line);
    }
}

void unit_contains(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part)) {
        print_error("\"%s\" is not in \"%s\"\n", part, text);
        _fail(file, line);
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

__attribute__((destructor)) static void remove_folders(void) {
    for (size_t i = 0; i < folders.count; i++) {
        nftw(folders.items[i], remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    }
    arena_free(&paths);
}

const char *unit_folder(void) {
    const char *parent = getenv("TMPDIR");
    char *folder = file_join(&paths, parent ? parent : "/tmp", "tileref-test-XXXXXX");
    assert_non_null(mkdtemp(folder));
    LIST_ADD(&paths, folders, folder);
    return folder;
}

const char *unit_file(const char *folder, const char *name, const char *text) {
    const char *path = file_join(&paths, folder, name);
    struct error error = {0};
    assert_ok(file_write(path, text, strlen(text), &error), &error);
    return path;
}
