// Finding a subject's mutants: each mutator is called at each op, and the offers that it makes at
// the copies of one op of the source are merged.
#include "base/die.h"
#include "base/map.h"
#include "mutate/copies.h"
#include "mutate/offers.h"
#include "mutate/slice.h"
#include "mutate/source_id.h"
#include "mutate/wording/setting.h"

#include <stdlib.h>

struct search {
    struct mutant_set *set;
    const struct subject *subject;
    const struct mutator *const *mutators;
    size_t mutator_count;
    struct id_claims ids;
    const int *first_copies; // of the module that is being searched
    struct map unpinned;     // the sites of the source that have been counted as such
    struct map merged;       // from a site of the source to its place among the set's mutants
    LIST(size_t) owners;     // for each unmerged mutant, that place
};

// Sites that look alike get the next free hash, in the order of the text.
static const char *claim_id(struct search *search, const struct mutator *mutator,
                            struct hash hash) {
    uint64_t name = hash_text(mutator->name).low << 24;
    return arena_format(&search->set->arena, "%s/%s/%06x", search->subject->name, mutator->name,
                        (unsigned)source_id_claim(&search->ids, &hash, name, SOURCE_ID_DIGITS));
}

// The place among the merged mutants of the one that this is a copy of. A launch mutant has no
// copies.
static size_t find_owner(struct search *search, const struct mutant *mutant) {
    uint64_t owner = search->set->mutants.count;
    if (mutant->mutator->at_op) {
        uint64_t fields[] = {mutant->variant.module_index, (uint64_t)mutant->offer,
                             (uint64_t)search->first_copies[mutant->site],
                             (uint64_t)search->first_copies[mutant->blamed]};
        struct hash site = hash_bytes(fields, sizeof fields);
        hash_add_string(&site, mutant->mutator->name);
        hash_add_string(&site, mutant->key);
        if (map_find(&search->merged, site.low, &owner)) {
            return owner;
        }
        map_put(&search->merged, site.low, owner);
    }
    LIST_ADD(&search->set->arena, search->set->mutants, *mutant);
    return owner;
}

static void add_mutants(struct search *search, const struct mutator *mutator,
                        const struct offers *offers, size_t module, struct hash site) {
    LIST_EACH (mutant, offers->noted) {
        struct hash hash = site;
        hash_add_string(&hash, mutant->key);
        mutant->subject = search->subject;
        mutant->mutator = mutator;
        mutant->id = claim_id(search, mutator, hash);
        mutant->variant.module_index = module;
        LIST_ADD(&search->set->arena, search->set->unmerged, *mutant);
        size_t owner = find_owner(search, mutant);
        LIST_PUSH(search->owners, owner);
    }
}

static void find_at_op(struct search *search, struct site site, size_t module, struct hash slice) {
    for (size_t m = 0; m < search->mutator_count; m++) {
        const struct mutator *mutator = search->mutators[m];
        if (!mutator->at_op) {
            continue;
        }
        struct offers offers = {.arena = &search->set->arena};
        site.offers = &offers;
        offers_call_mutator(mutator, site);
        bool lacks_pin = mutator->pin & ~search->subject->pins;
        if (offers.unpinned || (lacks_pin && offers.noted.count > 0)) {
            struct hash place = {module, (uint64_t)search->first_copies[ir_origin(site.op)]};
            hash_add_string(&place, mutator->name);
            search->set->unpinned += map_add(&search->unpinned, place.low);
        }
        if (!lacks_pin) {
            add_mutants(search, mutator, &offers, module, slice);
        }
    }
}

static void find_in_module(struct search *search, size_t index) {
    const struct ir_module *module = search->subject->modules.items[index];
    const struct flow *flow = flow_create(&search->set->arena, search->subject, index);
    const struct alignment *alignment =
        alignment_create(&search->set->arena, search->subject, index);
    struct hash *slices = slice_hashes(module);
    int *first_copies = copies_find(module);
    search->first_copies = first_copies;
    struct survey survey = {0};
    IR_EACH_NESTED_OP (op, module->op) {
        if (ir_is(op, IR_ENTRY)) {
            survey_clear(&survey);
        }
        const struct subject_launch *launch = parameter_launch(search->subject, index, op);
        struct site site = {op,   module,  search->subject,       launch,
                            flow, &survey, .alignment = alignment};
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
    free(first_copies);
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
        struct offers offers = {.arena = &search->set->arena};
        if (mutator->at_launch) {
            mutator->at_launch(&(struct launch_site){subject, index, &offers});
        }
        LIST_EACH (mutant, offers.noted) {
            mutant->location = ir_location_get(subject->context, &place);
        }
        add_mutants(search, mutator, &offers, launch->module, slice);
    }
}

// A mutant of several copies gets an id of its own, which is made from its first copy's.
static void gather_copies(struct search *search) {
    struct mutant_set *set = search->set;
    for (size_t i = 0; i < set->unmerged.count; i++) {
        struct mutant *copy = &set->unmerged.items[i];
        copy->copies = (mutant_list){arena_copy(&set->arena, &copy, sizeof(struct mutant *)), 1, 1};
        LIST_ADD(&set->arena, set->mutants.items[search->owners.items[i]].copies, copy);
    }
    LIST_EACH (mutant, set->mutants) {
        size_t others = mutant->copies.count - 1;
        if (others) {
            mutant->id = claim_id(search, mutant->mutator, hash_text(strrchr(mutant->id, '/')));
            mutant->description =
                arena_format(&set->arena, "%s, and likewise in %zu more cop%s of this code",
                             mutant->description, others, others > 1 ? "ies" : "y");
        } else {
            mutant->description =
                arena_format(&set->arena, "%s%s", mutant->description,
                             setting_of_lone_copy(mutant->alignment, mutant->blamed));
        }
    }
}

// All the steps of `a * b + c - d` have one place, and a specialisation may fuse or fold some of
// them. So an inner step goes by the length of its text. This is 0 for any other op.
static size_t step_of(const struct mutant *mutant) {
    const struct aligned_op *op = alignment_at(mutant->alignment, mutant->blamed);
    const struct syntax *node = op->node ? op->node : op->host;
    bool is_inner = node && node->parent && node->parent->text.start == node->text.start;
    return is_inner ? (size_t)(node->text.end - node->text.start) : 0;
}

// A key leaves out types, shapes and constants, which differ between specialisations. One
// expression may give several ops, and so several mutants that look alike: each gets the next free
// hash. Copies that were inlined by different calls are told apart by those. A copy's key only
// gives it its id, so that goes by the offer's key and not by its name.
static void assign_source_keys(struct mutant *mutants, size_t count, bool are_copies) {
    struct id_claims taken = {0};
    for (size_t i = 0; i < count; i++) {
        struct mutant *mutant = &mutants[i];
        hash_add_string(&mutant->source_key, mutant->mutator->name);
        bool is_named = mutant->source_name && !are_copies;
        hash_add_string(&mutant->source_key, is_named ? mutant->source_name : mutant->key);
        hash_add_word(&mutant->source_key, are_copies ? 0 : step_of(mutant));
        const struct ir_location *frame = mutant->mutator->at_op ? mutant->location : NULL;
        for (; frame; frame = are_copies ? copies_source_frame(frame)->caller : NULL) {
            copies_hash_place(&mutant->source_key, frame);
        }
        source_id_claim(&taken, &mutant->source_key, 0, UINT64_MAX);
    }
    source_id_free_claims(&taken);
}

static void assign_aliases(struct mutant *mutants, size_t count, const struct subject *subject) {
    struct map index_of = {0};
    for (size_t i = 0; i < subject->aliases.count; i++) {
        const char *site = subject->aliases.items[i].site;
        map_put(&index_of, hash_text(site).low, i);
    }
    for (size_t i = 0; i < count; i++) {
        struct mutant *mutant = &mutants[i];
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
    REQUIRE(set->unmerged.count == 0);
    struct search search = {set, subject, mutators, mutator_count, .first_copies = NULL};
    for (size_t i = 0; i < subject->modules.count; i++) {
        find_in_module(&search, i);
    }
    for (size_t i = 0; i < subject->launches.count; i++) {
        find_at_launch(&search, i);
    }
    gather_copies(&search);
    assign_source_keys(set->unmerged.items, set->unmerged.count, true);
    assign_source_keys(set->mutants.items, set->mutants.count, false);
    assign_aliases(set->unmerged.items, set->unmerged.count, subject);
    assign_aliases(set->mutants.items, set->mutants.count, subject);
    source_id_free_claims(&search.ids);
    map_free(&search.unpinned);
    map_free(&search.merged);
    free(search.owners.items);
}
