#include "case/reference/library.h"

#include "base/process.h"
#include "case/reference/wire.h"

#include <dlfcn.h>
#include <errno.h>
#include <unistd.h>

static bool transfer(char *bytes, size_t size, bool is_sending) {
    while (size > 0) {
        ssize_t done =
            is_sending ? write(PROCESS_CHANNEL, bytes, size) : read(PROCESS_CHANNEL, bytes, size);
        if (done < 0 && errno == EINTR) {
            continue;
        }
        if (done <= 0) {
            return false;
        }
        bytes += done;
        size -= (size_t)done;
    }
    return true;
}

static void answer(struct call *call, const char *path, const char *symbol) {
    // A name with no slash would be looked for among the system's libraries.
    const char *exact = strchr(path, '/') ? path : arena_format(&call->arena, "./%s", path);
    void *library = dlopen(exact, RTLD_NOW | RTLD_LOCAL);
    void *address = library ? dlsym(library, symbol) : NULL;
    if (!address) {
        const char *cause = dlerror();
        buffer_format(&call->failure, "cannot be loaded: %s", cause ? cause : "it is NULL");
        return;
    }
    tileref_reference *reference = NULL;
    memcpy(&reference, &address, sizeof reference);
    call_run(call, reference);
}

int library_serve(const char *path, const char *symbol) {
    bool ok = true;
    for (uint64_t size = 0; ok && transfer((char *)&size, sizeof size, false);) {
        struct buffer message = {0};
        ok = transfer(buffer_extend(&message, size), size, false);
        if (ok) {
            struct call call;
            ok = wire_read_request(&message, &call);
            if (ok) {
                answer(&call, path, symbol);
                buffer_truncate(&message, 0);
                wire_write_reply(&call, &message);
                ok = transfer(message.data, message.size, true);
            }
            call_free(&call);
        }
        buffer_free(&message);
    }
    return !ok;
}
