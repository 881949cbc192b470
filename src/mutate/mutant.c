#include "mutate/mutant.h"

#include "base/die.h"
#include "base/map.h"
#include "ir/verify.h"
#include "mutate/offers.h"
#include "mutate/slice.h"
#include "mutate/source_id.h"

#include <stdlib.h>

struct search {
    struct mutant_set *set;
    const struct subject *subject;
    const struct mutator *const *mutators;
    size_t mutator_count;
    struct map taken; // ids that are in use
};

// Sites that look alike get the next free hash, in the order of the text.
static void add_mutants(struct search *search, const struct mutator *mutator,
                        const struct offers *offers, size_t module, struct hash site) {
    uint64_t name = hash_text(mutator->name).low << 24;
    LIST_EACH (mutant, offers->noted) {
        struct hash hash = site;
        hash_add_string(&hash, mutant->key);
        mutant->subject = search->subject;
        mutant->mutator = mutator;
        mutant->id =
            arena_format(&search->set->arena, "%s/%s/%06x", search->subject->name, mutator->name,
                         (unsigned)source_id_claim(&search->taken, &hash, name, SOURCE_ID_DIGITS));
        mutant->variant.module_index = module;
        LIST_ADD(&search->set->arena, search->set->mutants, *mutant);
    }
}

static void call_mutator(const struct mutator *mutator, struct site site) {
    struct ir_builder before = ir_before(site.op);
    struct ir_builder after = ir_after(site.op);
    struct arena arena = {0};
    site.before = &before;
    site.after = &after;
    site.arena = &arena;
    mutator->at_op(&site);
    arena_free(&arena);
}

static void find_at_op(struct search *search, struct site site, size_t module, struct hash slice) {
    for (size_t m = 0; m < search->mutator_count; m++) {
        const struct mutator *mutator = search->mutators[m];
        if (!mutator->at_op) {
            continue;
        }
        struct offers offers = {.arena = &search->set->arena, .accept = -1};
        site.offers = &offers;
        call_mutator(mutator, site);
        bool lacks_pin = mutator->pin & ~search->subject->pins;
        search->set->unpinned += offers.unpinned || (lacks_pin && offers.noted.count > 0);
        if (!lacks_pin) {
            add_mutants(search, mutator, &offers, module, slice);
        }
    }
}

static void find_in_module(struct search *search, size_t index) {
    const struct ir_module *module = search->subject->modules.items[index];
    const struct flow *flow = flow_create(&search->set->arena, search->subject, index);
    struct hash *slices = slice_hashes(module);
    const struct mutant_set *set = search->set;
    size_t most = set->most_ops ? set->mutants.count + set->most_ops / (size_t)module->origin_count
                                : SIZE_MAX;
    struct survey survey = {0};
    IR_EACH_NESTED_OP (op, module->op) {
        if (set->mutants.count > most) {
            break;
        }
        if (ir_is(op, IR_ENTRY)) {
            survey_clear(&survey);
        }
        const struct subject_launch *launch = parameter_launch(search->subject, index, op);
        struct site site = {op, module, search->subject, launch, flow, .survey = &survey};
        if (launch ? !site_could_be(&site, op) : !ir_is(op, IR_GLOBAL)) {
            continue;
        }
        struct hash slice = slices[ir_origin(op)];
        if (launch && search->subject->launches.count > 1) {
            hash_add_string(&slice, launch->entry);
        }
        find_at_op(search, site, index, slice);
    }
    survey_clear(&survey);
    free(slices);
}

static void find_at_launch(struct search *search, size_t index) {
    const struct subject *subject = search->subject;
    const struct subject_launch *launch = &subject->launches.items[index];
    struct hash slice = {0};
    if (subject->launches.count > 1) {
        hash_add_string(&slice, launch->entry);
    }
    struct ir_location place = {.file = subject->path,
                                .line = (uint32_t)launch->place.line,
                                .column = (uint32_t)launch->place.column};
    for (size_t m = 0; m < search->mutator_count; m++) {
        const struct mutator *mutator = search->mutators[m];
        struct offers offers = {.arena = &search->set->arena, .accept = -1};
        if (mutator->at_launch) {
            mutator->at_launch(&(struct launch_site){subject, index, &offers});
        }
        LIST_EACH (mutant, offers.noted) {
            mutant->location = ir_location_get(subject->context, &place);
        }
        add_mutants(search, mutator, &offers, launch->module, slice);
    }
}

// A key leaves out types, shapes and constants, which differ between specialisations. One
// expression may give several ops, and so several mutants that look alike: each gets the next free
// hash.
static void assign_source_keys(struct mutant_set *set) {
    struct map taken = {0};
    LIST_EACH (mutant, set->mutants) {
        hash_add_string(&mutant->source_key, mutant->mutator->name);
        hash_add_string(&mutant->source_key, mutant->key);
        const struct ir_location *frame = mutant->mutator->at_op ? mutant->location : NULL;
        for (; frame; frame = frame->caller) {
            hash_add_string(&mutant->source_key, frame->scope ? frame->file : "");
            hash_add_word(&mutant->source_key, (uint64_t)frame->line << 32 | frame->column);
        }
        source_id_claim(&taken, &mutant->source_key, 0, UINT64_MAX);
    }
    map_free(&taken);
}

static void assign_aliases(struct mutant_set *set, const struct subject *subject) {
    struct map index_of = {0};
    for (size_t i = 0; i < subject->aliases.count; i++) {
        const char *site = subject->aliases.items[i].site;
        map_put(&index_of, hash_text(site).low, i);
    }
    LIST_EACH (mutant, set->mutants) {
        const char *site = strchr(mutant->id, '/') + 1;
        uint64_t index;
        if (map_find(&index_of, hash_text(site).low, &index)) {
            mutant->source_id = subject->aliases.items[index].id;
        }
    }
    map_free(&index_of);
}

void mutant_find_all(struct mutant_set *set, const struct subject *subject,
                     const struct mutator *const *mutators, size_t mutator_count) {
    struct search search = {set, subject, mutators, mutator_count, .taken = {0}};
    for (size_t i = 0; i < subject->modules.count; i++) {
        find_in_module(&search, i);
    }
    for (size_t i = 0; i < subject->launches.count; i++) {
        find_at_launch(&search, i);
    }
    map_free(&search.taken);
    assign_source_keys(set);
    assign_aliases(set, subject);
}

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

bool mutant_build(struct mutant *mutant, struct error *error) {
    const struct subject *subject = mutant->subject;
    if (!mutant->mutator->at_op || mutant->variant.module) {
        return true;
    }
    size_t index = mutant->variant.module_index;
    struct ir_module *module = ir_module_clone(subject->modules.items[index]);
    MlirOperation op = ir_module_find_origin(module, mutant->site);
    struct offers offers = {.accept = mutant->offer};
    struct survey survey = {0};
    call_mutator(mutant->mutator,
                 (struct site){op, module, subject, parameter_launch(subject, index, op),
                               mutant->flow, &survey, .offers = &offers});
    survey_clear(&survey);
    REQUIRE(offers.made > mutant->offer);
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

struct hash mutant_identity(const struct mutant *mutant) {
    struct hash hash = hash_text(mutant->id);
    hash_add_string(&hash, mutant->key);
    uint64_t fields[] = {mutant->variant.module_index, mutant->variant.edit.launch,
                         (uint64_t)mutant->site, (uint64_t)mutant->offer};
    hash_add_bytes(&hash, fields, sizeof fields);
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

bool mutant_answers_to(const struct mutant *mutant, const char *id) {
    return strcmp(mutant->id, id) == 0 || (mutant->source_id && strcmp(mutant->source_id, id) == 0);
}
