#include "exec/gpu/schema/index.h"

#include <tileref/version.h>

struct note {
    struct hash cubin;
    uint32_t selector;
    uint16_t has_globals;
    uint16_t has_assertion;
};

// Another release may merge or instrument mutants in another way.
static struct hash name_of(const struct mutant *mutant) {
    struct hash name = hash_text(TILEREF_VERSION);
    hash_add(&name, ir_module_hash(mutant->subject->modules.items[mutant->variant.module_index]));
    hash_add(&name, mutant_hash(mutant));
    return name;
}

void schema_index_add(struct compiler *compiler, const struct mutant *mutant,
                      const struct cubin *schema, uint32_t selector) {
    struct note note = {schema->key, selector, schema->has_globals, schema->has_assertion};
    compiler_keep_note(compiler, name_of(mutant), &note, sizeof note);
}

struct schema_place schema_index_find(struct compiler *compiler, const struct mutant *mutant) {
    struct note note = {0};
    compiler_find_note(compiler, name_of(mutant), &note, sizeof note);
    return (struct schema_place){
        {CUDA_DONE, .key = note.cubin, note.has_globals, note.has_assertion, .is_schema = true},
        note.selector};
}
