#include "mutate/mutant.h"

#include "base/die.h"
#include "base/heap.h"
#include "ir/verify.h"
#include "mutate/offers.h"

#include <stdlib.h>

void mutant_set_free(struct mutant_set *set) {
    for (size_t i = 0; i < set->mutants.count; i++) {
        mutant_release(&set->mutants.items[i]);
    }
    arena_free(&set->arena);
    *set = (struct mutant_set){0};
}

static bool is_unused(MlirOperation op) {
    for (int i = 0; i < ir_result_count(op); i++) {
        if (ir_is_used(ir_result(op, i))) {
            return false;
        }
    }
    return !ir_has_effect(op);
}

// Going backwards frees an op's operands before they are looked at.
static void remove_unused(struct ir_module *module) {
    LIST(MlirOperation) ops = {0};
    IR_EACH_NESTED_OP (op, module->op) {
        LIST_PUSH(ops, op);
    }
    while (ops.count > 0) {
        MlirOperation op = ops.items[--ops.count];
        if (is_unused(op)) {
            ir_erase(op);
        }
    }
    free(ops.items);
}

// site_replace passes over users that have no origin, as the mutator's own. Those that it built at
// a later copy must follow the change like any other, so they have an origin while it runs.
static void change_copy(const struct mutant *copy, struct site site) {
    LIST(MlirOperation) built_before = {0};
    for (int i = 0; i < ir_result_count(site.op); i++) {
        IR_EACH_USE (use, ir_result(site.op, i)) {
            if (ir_origin(mlirOpOperandGetOwner(use)) == 0) {
                LIST_PUSH(built_before, mlirOpOperandGetOwner(use));
                ir_set_origin(mlirOpOperandGetOwner(use), -1);
            }
        }
    }
    offers_call_mutator(copy->mutator, site);
    LIST_EACH (op, built_before) {
        ir_set_origin(*op, 0);
    }
    free(built_before.items);
}

// Going backwards, a mutator finds all that feeds its site as it was in the original. It may no
// longer make its offer where the change to a later copy has already reached this one.
static void change_copies(const struct mutant *mutant, struct ir_module *module) {
    MlirOperation *ops = heap_alloc(mutant->copies.count, sizeof *ops);
    size_t count = 0;
    IR_EACH_NESTED_OP (op, module->op) {
        if (ir_origin(op) == mutant->copies.items[count]->site) {
            ops[count++] = op;
        }
        if (count == mutant->copies.count) {
            break;
        }
    }
    const struct subject_launch *launch =
        parameter_launch(mutant->subject, mutant->variant.module_index, ops[0]);
    struct survey survey = {0};
    for (size_t i = count; i-- > 0;) {
        const struct mutant *copy = mutant->copies.items[i];
        struct offers offers = {.wanted = copy};
        change_copy(copy, (struct site){ops[i], module, mutant->subject, launch, mutant->flow,
                                        &survey, .offers = &offers});
        REQUIRE(i + 1 < count || offers.made > copy->offer);
    }
    survey_clear(&survey);
    free(ops);
}

bool mutant_build(struct mutant *mutant, struct error *error) {
    if (!mutant->mutator->at_op || mutant->variant.module) {
        return true;
    }
    struct ir_module *module =
        ir_module_clone(mutant->subject->modules.items[mutant->variant.module_index]);
    change_copies(mutant, module);
    if (!ir_verify(module, error)) {
        ir_module_destroy(module);
        return false;
    }
    remove_unused(module);
    mutant->variant.module = module;
    return true;
}

void mutant_release(struct mutant *mutant) {
    ir_module_destroy((struct ir_module *)mutant->variant.module);
    mutant->variant.module = NULL;
}

size_t mutant_ops(const struct mutant *mutant) {
    return (size_t)mutant->subject->modules.items[mutant->variant.module_index]->origin_count;
}

struct hash mutant_identity(const struct mutant *mutant) {
    struct hash hash = hash_text(mutant->id);
    hash_add_string(&hash, mutant->key);
    hash_add_word(&hash, mutant->variant.module_index);
    hash_add_word(&hash, mutant->variant.edit.launch);
    LIST_EACH (copy, mutant->copies) {
        hash_add_word(&hash, (uint64_t)(*copy)->site << 32 | (uint64_t)(*copy)->offer);
    }
    return hash;
}

struct hash mutant_hash(const struct mutant *mutant) {
    const struct variant *variant = &mutant->variant;
    if (variant->module) {
        return ir_module_hash(variant->module);
    }
    const struct plan_edit *edit = &variant->edit;
    uint64_t fields[] = {edit->change, edit->launch, (uint64_t)edit->axis, edit->storage,
                         edit->producer};
    return hash_bytes(fields, sizeof fields);
}

static int by_site(const void *origin, const void *copy) {
    return *(const int *)origin - (*(struct mutant *const *)copy)->site;
}

bool mutant_is_at(const struct mutant *mutant, int origin) {
    return mutant->copies.count && bsearch(&origin, mutant->copies.items, mutant->copies.count,
                                           sizeof(struct mutant *), by_site);
}

bool mutant_has_id(const struct mutant *mutant, const char *id) {
    return strcmp(mutant->id, id) == 0 || (mutant->source_id && strcmp(mutant->source_id, id) == 0);
}

bool mutant_answers_to(const struct mutant *mutant, const char *id) {
    bool found = mutant_has_id(mutant, id);
    LIST_EACH (copy, mutant->copies) {
        found = found || mutant_has_id(*copy, id);
    }
    return found;
}
