#include "case/reference/library.h"

#include "base/process.h"
#include "case/reference/wire.h"

#include <dlfcn.h>
#include <stdio.h>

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
    FILE *requests = fdopen(PROCESS_CHANNEL, "r");
    FILE *replies = fdopen(PROCESS_CHANNEL, "w");
    bool ok = requests && replies;
    for (uint64_t size = 0; ok && fread(&size, sizeof size, 1, requests) == 1;) {
        struct buffer message = {0};
        struct call call = {0};
        ok = fread(buffer_extend(&message, size), 1, size, requests) == size &&
             wire_read_request(&message, &call);
        if (ok) {
            answer(&call, path, symbol);
            buffer_truncate(&message, 0);
            wire_write_reply(&call, &message);
            ok = fwrite(message.data, message.size, 1, replies) == 1 && fflush(replies) == 0;
        }
        call_free(&call);
        buffer_free(&message);
    }
    return !ok;
}
