#include "exec/gpu/compile/compiler.h"

#include "base/die.h"
#include "base/heap.h"
#include "base/store.h"
#include "bytecode/writer.h"
#include "exec/gpu/compile/installation.h"
#include "exec/gpu/compile/memo.h"
#include "exec/gpu/compile/tileiras.h"
#include "exec/gpu/schema/size.h"
#include "ir/make.h"
#include "ir/verify.h"
#include "ir/walk.h"

#include <errno.h>
#include <math.h>
#include <semaphore.h>
#include <stdlib.h>

#define CACHE_LIMIT (UINT64_C(2) << 30)

enum {
    DEFAULT_SECONDS = 300,
    MEMO_BYTES = 256 << 20, // of cubins kept in memory when there is no cache
    SCHEMA_SHARE = 5,       // a schema gets this fraction of the time
    SCHEMA_SLOWDOWN = 12,   // or so many times its original's, if that is more
};

struct compiler {
    struct tileiras tool; // with no path, only the version is known
    struct error absence; // why there is no path
    char *arch;
    char *cache;
    double seconds_allowed;
    const atomic_bool *stop;
    bool must_keep; // the caller only fills the cache, so failing to write it is an error
    struct memo *memo;
    sem_t places; // one for each tileiras that may run at once
    atomic_uint_fast64_t microseconds;
    atomic_bool cache_grew;
};

// The cache keeps the version too, which tells a host with no tileiras whose cubins to look for.
static bool settle_version(struct compiler *compiler, struct error *error) {
    struct tileiras *tool = &compiler->tool;
    struct hash key = {0};
    hash_add_string(&key, "the version of tileiras");
    hash_add_string(&key, compiler->arch);
    if (tileiras_find(tool, &compiler->absence)) {
        return store_put(compiler->cache, key, tool->version, strlen(tool->version), error) ||
               !compiler->must_keep;
    }
    *tool = (struct tileiras){0};
    struct buffer version = {0};
    bool found = !compiler->must_keep && store_get(compiler->cache, key, &version);
    tileiras_set_version(tool, buffer_string(&version));
    buffer_free(&version);
    if (!found) {
        *error = compiler->absence;
    }
    return found;
}

struct compiler *compiler_open(const struct cuda_options *options,
                               struct cuda_description *description, struct error *error) {
    struct compiler *compiler = heap_alloc(1, sizeof *compiler);
    compiler->arch = heap_string(description->arch);
    compiler->cache = options->cache ? heap_format("%s/cubins", options->cache) : NULL;
    compiler->seconds_allowed =
        options->compile_seconds > 0 ? options->compile_seconds : DEFAULT_SECONDS;
    compiler->stop = options->stop;
    compiler->must_keep = options->arch != NULL;
    compiler->memo = memo_create(options->cache ? 0 : MEMO_BYTES);
    sem_init(&compiler->places, 0, options->jobs > 0 ? (unsigned)options->jobs : 1);
    struct error cause = {0};
    if (!settle_version(compiler, &cause)) {
        *error = cause;
        compiler_close(compiler);
        return NULL;
    }
    COPY_TEXT(description->compiler, compiler->tool.version);
    return compiler;
}

void compiler_close(struct compiler *compiler) {
    if (!compiler) {
        return;
    }
    if (compiler->cache_grew) {
        store_trim(compiler->cache, CACHE_LIMIT);
    }
    memo_destroy(compiler->memo);
    sem_destroy(&compiler->places);
    free(compiler->arch);
    free(compiler->cache);
    free(compiler);
}

double compiler_seconds(struct compiler *compiler) {
    return (double)compiler->microseconds * 1e-6;
}

static enum tileiras_result run(struct compiler *compiler, const struct buffer *bytecode,
                                int opt_level, double seconds, struct buffer *output,
                                double *used) {
    while (sem_wait(&compiler->places) != 0 && errno == EINTR) {
    }
    struct tileiras_request request = {bytecode, compiler->arch, opt_level, seconds,
                                       compiler->stop};
    buffer_truncate(output, 0);
    *used = 0;
    enum tileiras_result result = tileiras_run(&compiler->tool, &request, output, used);
    compiler->microseconds += (uint64_t)(*used * 1e6);
    sem_post(&compiler->places);
    return result;
}

// tileiras has the same words for a kernel that it cannot compile, a broken installation and an
// architecture that it does not know. An empty kernel tells them apart.
static bool compiles_anything(struct compiler *compiler, int version, int opt_level,
                              struct buffer *output) {
    struct ir_context *context = ir_context_create();
    struct ir_module *module = ir_module_create(context, "empty");
    struct ir_draft draft = {.opcode = IR_ENTRY};
    draft.attrs[IR_ATTR_NAME] = ir_string_attr(context, "empty", strlen("empty"));
    struct ir_builder builder = ir_at_end(ir_body(module->op, 0));
    builder = ir_at_end(ir_body(ir_build(&builder, &draft), 0));
    ir_make_terminator(&builder, IR_RETURN, 0, NULL);
    struct buffer bytecode = {0};
    struct error ignored;
    bool ok =
        bytecode_write(module, &(struct bytecode_style){.version = version}, &bytecode, &ignored) &&
        run(compiler, &bytecode, opt_level, compiler->seconds_allowed, output, &(double){0}) ==
            TILEIRAS_COMPILED;
    buffer_free(&bytecode);
    ir_module_destroy(module);
    ir_context_destroy(context);
    return ok;
}

bool compiler_check(struct compiler *compiler, struct error *error) {
    const struct tileiras *tool = &compiler->tool;
    struct buffer output = {0};
    int version = tool->release < IR_NEWEST_VERSION ? tool->release : IR_NEWEST_VERSION;
    bool compiles = compiles_anything(compiler, version, 0, &output);
    bool ok = installation_check(tool, !compiles, error) &&
              (compiles || error_set(error, ERROR_MACHINE, "%s cannot compile for %s: %s",
                                     tool->path, compiler->arch, buffer_string(&output)));
    buffer_free(&output);
    return ok;
}

static bool is_schema(const struct compiler_request *request) {
    return instrument_is_schema(request->level);
}

static enum cuda_status attempt(struct compiler *compiler, const struct compiler_request *request,
                                const struct buffer *bytecode, struct cubin *cubin) {
    struct buffer *output = &cubin->bytes;
    cubin->is_new = true;
    double seconds = fmax(compiler->seconds_allowed / (is_schema(request) ? SCHEMA_SHARE : 1),
                          is_schema(request) ? SCHEMA_SLOWDOWN * request->original_seconds : 0);
    enum tileiras_result result =
        run(compiler, bytecode, request->opt_level, seconds, output, &cubin->seconds);
    if (result == TILEIRAS_COMPILED) {
        return CUDA_DONE;
    }
    if (result == TILEIRAS_UNSUPPORTED) {
        return CUDA_UNSUPPORTED;
    }
    bool is_refused =
        result == TILEIRAS_REFUSED || (is_schema(request) && result != TILEIRAS_FAILED);
    struct buffer unused = {0};
    if (is_refused && !compiles_anything(compiler, request->version, request->opt_level, &unused)) {
        is_refused = false;
        buffer_text(output, "; nor does an empty kernel compile, so ask `tileref-mutate doctor`");
    }
    buffer_free(&unused);
    if (compiler->stop && *compiler->stop) {
        return CUDA_PENDING;
    }
    return is_refused ? CUDA_REFUSED : CUDA_FAILED;
}

static struct hash note_key(const struct compiler *compiler, struct hash name) {
    hash_add_string(&name, compiler->tool.version);
    hash_add_string(&name, compiler->arch);
    return name;
}

void compiler_keep_note(struct compiler *compiler, struct hash name, const void *note,
                        size_t size) {
    struct error ignored;
    store_put(compiler->cache, note_key(compiler, name), note, size, &ignored);
}

bool compiler_find_note(struct compiler *compiler, struct hash name, void *note, size_t size) {
    struct buffer bytes = {0};
    bool is_found =
        store_get(compiler->cache, note_key(compiler, name), &bytes) && bytes.size == size;
    if (is_found) {
        memcpy(note, bytes.data, size);
    }
    buffer_free(&bytes);
    return is_found;
}

// An entry is the cubin or the reason, then a byte for the status.
bool compiler_fetch(struct compiler *compiler, struct cubin *cubin) {
    if (!store_get(compiler->cache, cubin->key, &cubin->bytes) || cubin->bytes.size == 0) {
        return false;
    }
    compiler_find_note(compiler, cubin->key, &cubin->seconds, sizeof cubin->seconds);
    cubin->status = (enum cuda_status)cubin->bytes.data[cubin->bytes.size - 1];
    buffer_truncate(&cubin->bytes, cubin->bytes.size - 1);
    return true;
}

static bool keep(struct compiler *compiler, struct cubin *cubin, struct error *error) {
    struct error cause;
    // Schemata are sized by it, so a later run must find the same.
    if (cubin->seconds > SCHEMA_QUICK_SECONDS) {
        compiler_keep_note(compiler, cubin->key, &cubin->seconds, sizeof cubin->seconds);
    }
    buffer_byte(&cubin->bytes, (uint8_t)cubin->status);
    bool kept =
        store_put(compiler->cache, cubin->key, cubin->bytes.data, cubin->bytes.size, &cause);
    buffer_truncate(&cubin->bytes, cubin->bytes.size - 1);
    compiler->cache_grew = true;
    if (!kept && compiler->must_keep) {
        *error = cause;
        return false;
    }
    return true;
}

static bool fetch_or_compile(struct compiler *compiler, const struct compiler_request *request,
                             const struct buffer *bytecode, struct cubin *cubin,
                             struct error *error) {
    if (compiler_fetch(compiler, cubin)) {
        return true;
    }
    if (!compiler->tool.path[0]) {
        return error_set(error, ERROR_MACHINE, "the cache has no %s cubin for %s, and %s",
                         compiler->arch, request->module->path, compiler->absence.message);
    }
    cubin->status = attempt(compiler, request, bytecode, cubin);
    if (cubin->status == CUDA_FAILED && !is_schema(request)) {
        cubin->status = attempt(compiler, request, bytecode, cubin);
    }
    return cubin->status == CUDA_FAILED || cubin->status == CUDA_PENDING ||
           keep(compiler, cubin, error);
}

static bool compile_bytecode(struct compiler *compiler, const struct compiler_request *request,
                             const struct buffer *bytecode, struct cubin *cubin,
                             struct error *error) {
    cubin->key = hash_bytes(bytecode->data, bytecode->size);
    hash_add_string(&cubin->key, compiler->tool.version);
    hash_add_string(&cubin->key, compiler->arch);
    hash_add_word(&cubin->key, (uint64_t)request->opt_level);
    hash_add_word(&cubin->key, is_schema(request));
    if (memo_acquire(compiler->memo, cubin)) {
        return true;
    }
    bool ok = fetch_or_compile(compiler, request, bytecode, cubin, error);
    memo_release(compiler->memo, cubin);
    return ok;
}

static bool write_instrumented(const struct compiler *compiler,
                               const struct compiler_request *request, struct buffer *bytecode,
                               struct error *error) {
    struct ir_module *module = ir_module_clone(request->module);
    struct instrument_target target = {compiler->arch, compiler->tool.release};
    bool ok = instrument_module(module, request->level, target, error);
    REQUIRE(!ok || !ir_holds(module->op, IR_ASSERT));
    ok = ok && bytecode_write(module, &(struct bytecode_style){.version = request->version},
                              bytecode, error);
    ir_module_destroy(module);
    return ok;
}

// Lowers the version to the newest that tileiras reads, if that can hold the module. Given one that
// is too new, tileiras would blame the architecture.
static bool suit_version(const struct compiler *compiler, struct compiler_request *request,
                         struct error *error) {
    const struct tileiras *tool = &compiler->tool;
    if (request->version <= tool->release) {
        return true;
    }
    request->version = tool->release;
    struct error refusal;
    if (bytecode_can_hold(request->module, request->version, &refusal)) {
        return true;
    }
    error_set(error, ERROR_MACHINE, "this is too new for tileiras %s%s%s: %s", tool->version,
              tool->path[0] ? " at " : "", tool->path, refusal.message);
    return error_locate(error, refusal.file[0] ? refusal.file : request->module->path, refusal.line,
                        refusal.column);
}

bool compiler_compile(struct compiler *compiler, const struct compiler_request *request,
                      struct cubin *cubin, struct error *error) {
    *cubin = (struct cubin){.has_globals = ir_holds(request->module->op, IR_GLOBAL),
                            .has_assertion = ir_holds(request->module->op, IR_ASSERT),
                            .is_schema = is_schema(request)};
    struct compiler_request readable = *request;
    if (!ir_verify_runnable(request->module, error) || !suit_version(compiler, &readable, error)) {
        return false;
    }
    struct buffer bytecode = {0};
    struct error refusal = {0};
    bool ok = true;
    if (write_instrumented(compiler, &readable, &bytecode, &refusal)) {
        ok = compile_bytecode(compiler, &readable, &bytecode, cubin, error);
    } else {
        cubin->status = CUDA_REFUSED;
        buffer_text(&cubin->bytes, refusal.message);
    }
    buffer_free(&bytecode);
    return ok;
}
