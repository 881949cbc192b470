#include "exec/gpu/schema/group.h"

#include "base/heap.h"
#include "bytecode/writer.h"
#include "exec/gpu/schema/schema.h"

#include <stdlib.h>

static const struct ir_module *original_of(const struct mutant *mutant) {
    return mutant->subject->modules.items[mutant->variant.module_index];
}

static void compile_together(struct compiler *compiler, struct mutant *const *mutants,
                             size_t count) {
    if (count < 2) {
        return;
    }
    const struct ir_module **modules = heap_alloc(count, sizeof(const struct ir_module *));
    for (size_t i = 0; i < count; i++) {
        modules[i] = mutants[i]->variant.module;
    }
    const struct ir_module *original = original_of(mutants[0]);
    struct ir_module *schema = schema_build(original, modules, count);
    struct compiler_request request = {schema, bytecode_default_version(original),
                                       .level = INSTRUMENT_SCHEMA};
    struct cubin cubin;
    struct error ignored;
    bool ok = compiler_compile(compiler, &request, &cubin, &ignored);
    ir_module_destroy(schema);
    buffer_free(&cubin.bytes);
    free(modules);
    for (size_t i = 0; ok && cubin.status == CUDA_DONE && i < count; i++) {
        schema_index_add(compiler, mutants[i], &cubin, (uint32_t)i + 1);
    }
    if (ok && (cubin.status == CUDA_REFUSED || cubin.status == CUDA_UNSUPPORTED)) {
        compile_together(compiler, mutants, count / 2);
        compile_together(compiler, mutants + count / 2, count - count / 2);
    }
}

void schema_compile_group(struct compiler *compiler, struct mutant **mutants, size_t count,
                          const atomic_bool *stop) {
    size_t kept = 0;
    for (size_t i = 0; i < count && !*stop; i++) {
        struct mutant *mutant = mutants[i];
        struct error ignored;
        if (mutant_build(mutant, &ignored) && !schema_index_find(compiler, mutant).selector &&
            schema_accepts(original_of(mutant), mutant->variant.module)) {
            mutants[kept++] = mutant;
        } else {
            mutant_release(mutant);
        }
    }
    compile_together(compiler, mutants, *stop ? 0 : kept);
    for (size_t i = 0; i < kept; i++) {
        mutant_release(mutants[i]);
    }
}
