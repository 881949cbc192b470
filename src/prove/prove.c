#include "prove/prove.h"

#include "base/heap.h"

#include <stdlib.h>

struct prover {
    const struct case_file *file;
};

struct prover *prover_create(const struct case_file *file) {
    struct prover *prover = heap_alloc(1, sizeof *prover);
    prover->file = file;
    return prover;
}

void prover_destroy(struct prover *prover) {
    free(prover);
}

struct hash prover_fingerprint(const struct prover *prover, const struct variant *variant) {
    const struct plan_edit *edit = &variant->edit;
    uint64_t fields[] = {edit->change, edit->launch, (uint64_t)edit->axis, edit->storage};
    struct hash hash = hash_bytes(fields, sizeof fields);
    for (size_t i = 0; i < prover->file->modules.count; i++) {
        bool is_changed = variant->module && variant->module_index == i;
        hash_add(&hash,
                 ir_module_hash(is_changed ? variant->module : prover->file->modules.items[i]));
    }
    return hash;
}

const char *prover_equivalent(const struct prover *prover, const struct variant *variant) {
    struct hash original = prover_fingerprint(prover, &(struct variant){0});
    return hash_equal(prover_fingerprint(prover, variant), original) ? "canonical-form" : NULL;
}
