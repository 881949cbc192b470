#include "tests/support/tools.h"

#include "base/file.h"
#include "tests/support/unit.h"

#include <glob.h>

#define ENVIRONMENT SOURCE_ROOT "/.tools/venv"

static struct arena paths;

static const char *find_or_skip(const char *pattern) {
    glob_t found;
    const char *path = NULL;
    if (glob(pattern, 0, NULL, &found) == 0) {
        path = arena_string(&paths, found.gl_pathv[0]);
    }
    globfree(&found);
    if (!path) {
        print_message("skipped: %s is not installed\n", file_name(pattern));
        skip();
    }
    return path;
}

const char *tools_nvidia(const char *name) {
    return find_or_skip(
        arena_format(&paths, ENVIRONMENT "/lib/python3*/site-packages/nvidia/cu13/bin/%s", name));
}

const char *tools_python(void) {
    return find_or_skip(ENVIRONMENT "/bin/python");
}
