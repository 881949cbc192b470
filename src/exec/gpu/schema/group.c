#include "exec/gpu/schema/group.h"

#include "base/heap.h"
#include "bytecode/writer.h"
#include "exec/gpu/schema/schema.h"
#include "exec/gpu/schema/size.h"

#include <stdlib.h>

static const struct ir_module *original_of(const struct mutant *mutant) {
    return mutant->subject->modules.items[mutant->variant.module_index];
}

// The caller frees the cubin's bytes either way.
static bool compile(struct compiler *compiler, enum instrument_level level,
                    const struct ir_module *original, const struct ir_module *const *mutants,
                    size_t count, struct cubin *cubin) {
    struct ir_module *schema = schema_build(original, mutants, count);
    struct compiler_request request = {schema, bytecode_default_version(original), .level = level};
    bool ok = compiler_compile(compiler, &request, cubin, &(struct error){0});
    ir_module_destroy(schema);
    return ok;
}

struct schema_recipe schema_find_recipe(struct compiler *compiler,
                                        const struct ir_module *original) {
    static const enum instrument_level levels[] = {INSTRUMENT_QUICK_SCHEMA, INSTRUMENT_SCHEMA};
    struct schema_recipe recipe = {0};
    for (size_t i = 0; i < COUNT_OF(levels) && !recipe.size; i++) {
        struct cubin cubin;
        if (compile(compiler, levels[i], original, NULL, 0, &cubin) && cubin.status == CUDA_DONE) {
            recipe = (struct schema_recipe){levels[i], schema_size(cubin.seconds), cubin.is_new};
        }
        buffer_free(&cubin.bytes);
    }
    return recipe;
}

static void compile_together(struct compiler *compiler, enum instrument_level level,
                             struct mutant *const *mutants, size_t count) {
    if (count < 2) {
        return;
    }
    const struct ir_module **modules = heap_alloc(count, sizeof(const struct ir_module *));
    for (size_t i = 0; i < count; i++) {
        modules[i] = mutants[i]->variant.module;
    }
    struct cubin cubin;
    bool ok = compile(compiler, level, original_of(mutants[0]), modules, count, &cubin);
    buffer_free(&cubin.bytes);
    free(modules);
    for (size_t i = 0; ok && cubin.status == CUDA_DONE && i < count; i++) {
        schema_index_add(compiler, mutants[i], &cubin, (uint32_t)i + 1);
    }
    if (ok && (cubin.status == CUDA_REFUSED || cubin.status == CUDA_UNSUPPORTED)) {
        compile_together(compiler, level, mutants, count / 2);
        compile_together(compiler, level, mutants + count / 2, count - count / 2);
    }
}

void schema_compile_group(struct compiler *compiler, enum instrument_level level,
                          struct mutant *const *mutants, size_t count, bool *is_placed,
                          const atomic_bool *stop) {
    LIST(struct mutant *) lacking = {0};
    for (size_t i = 0; i < count && !*stop; i++) {
        struct mutant *mutant = mutants[i];
        if (mutant_build(mutant, &(struct error){0}) &&
            !schema_index_find(compiler, mutant).selector &&
            schema_accepts(original_of(mutant), mutant->variant.module)) {
            LIST_PUSH(lacking, mutant);
        }
    }
    compile_together(compiler, level, lacking.items, *stop ? 0 : lacking.count);
    free(lacking.items);
    for (size_t i = 0; i < count; i++) {
        is_placed[i] =
            mutants[i]->variant.module && schema_index_find(compiler, mutants[i]).selector;
        mutant_release(mutants[i]);
    }
}
