// What a mutator is written against.
//
// A mutator is one function, called at every op of a kernel. It looks at the op, and makes an
// offer for each change that it could make there:
//
//     void mutate_store_mask_dropped(struct site *site) {
//         if (ir_is(site->op, IR_STORE_PTR_TKO) && ir_operand(site->op, IR_MASK).ptr &&
//             site_offer(site, "", "every lane stores")) {
//             site_drop_operand(site, IR_MASK);
//         }
//     }
//
// It first runs on the original, where every offer is noted and declined. Then, for each offer, it
// runs again on a copy, where that one offer is accepted. So it must change nothing before an offer
// is accepted, must decide the same way each time, and should return once it has made its change.
// Ops that the change leaves unused are removed for it. Where a front end has unrolled or inlined
// the op, it runs at each copy in turn, from the last, and the offer with the same key is accepted.
//
// It is not called at an op that nothing depends on, at one such as x * 1 that changes nothing, at
// an `assume`, or inside the body of a `reduce` or `scan`.
#pragma once

#include "ir/make.h"
#include "mutate/access.h"
#include "mutate/carry.h"
#include "mutate/flow.h"
#include "mutate/match.h"
#include "mutate/parameter.h"
#include "mutate/survey.h"
#include "mutate/wording/alignment.h"
#include "subject/plan.h"

struct site {
    // An op inside an entry that the case launches, that entry itself, or a global. A mutant that
    // changes all sites at once is offered at the entry.
    MlirOperation op;
    const struct ir_module *module;
    const struct subject *subject;
    const struct subject_launch *launch; // the first that runs this entry; NULL at a global
    const struct flow *flow;
    struct survey *survey;     // see site_survey
    struct ir_builder *before; // builds just before `op`, with its location
    struct ir_builder *after;  // and just after it
    struct arena *arena;       // lasts until the mutator returns
    struct offers *offers;
    const struct alignment *alignment; // for descriptions; may be NULL
};

// `key` tells apart the offers that one mutator makes at one op, and is part of the mutant's id.
// The description says what the mutant does, in the present tense.
bool site_offer(struct site *site, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Reports the offers that follow at this op's line, and not at the site's.
void site_blame(struct site *site, MlirOperation op);

// A key may mean another change in another specialisation, as the position of a parameter does. The
// offers that follow are matched with those there by this name instead, unless it is NULL.
void site_name_offers(struct site *site, const char *name);
// For offers whose key is that position. It names them if the op takes a list of values there, as
// a loop or a `yield` does, since another specialisation may leave some of those out.
void site_name_offers_by_operand(struct site *site, int position);
// By where the source computes the value.
void site_name_offers_by_place(struct site *site, MlirValue value);

// Whether the case lists the pin. If not, the site is counted as left out for want of it. Only for
// a mutator that needs a pin at some sites: otherwise the catalogue names it.
bool site_pinned(struct site *site, enum subject_pin pin);

// Common questions.

// Whether mutators are called at this op of the entry.
bool site_could_be(const struct site *site, MlirOperation op);

static inline MlirValue site_result(const struct site *site) {
    return ir_result(site->op, 0);
}

static inline const struct ir_type *site_type(const struct site *site) {
    return ir_type_of(site_result(site));
}

static inline MlirValue site_operand(const struct site *site, int position) {
    return ir_operand_at(site->op, position);
}

static inline MlirOperation site_entry(const struct site *site) {
    return ir_is(site->op, IR_ENTRY) ? site->op : ir_enclosing(site->op, IR_ENTRY);
}

// The survey describes the unchanged entry, so call this before making a change.
static inline const struct survey *site_survey(const struct site *site) {
    return survey_make(site->survey, site->subject, site->launch, site_entry(site));
}

// The newest Tile IR 13.N that a mutant may use. A kernel in text is compiled as 13.3, unless it
// needs more.
static inline int site_version(const struct site *site) {
    return site->module->version ? site->module->version : 3;
}

static inline bool site_is_used(const struct site *site, MlirValue value) {
    return flow_of(site->flow, value).uses != 0;
}

static inline bool site_may_be_negative(const struct site *site, MlirValue value) {
    return flow_of(site->flow, value).may_be_negative;
}

// Whether a front end wrote the op, and the kernel's author never saw it.
static inline bool site_is_plumbing(const struct site *site) {
    return ir_result_count(site->op) > 0 && flow_of(site->flow, site_result(site)).is_plumbing;
}

// The buffer that pointers or a view lead to, or NULL.
static inline const struct subject_buffer *site_buffer(const struct site *site, MlirValue target) {
    return access_buffer(site->subject, site->launch, target);
}

// Common changes. Those that rebuild the op keep `site->op` and the builders up to date.

// Replaces the uses of the op's first result with `value`. Ops that the mutator has just built keep
// the old result, so `value` may be computed from it.
void site_replace(struct site *site, MlirValue value);
// The same for any value.
void site_replace_value(MlirValue old, MlirValue value);
void site_rebuild(struct site *site, const struct ir_draft *draft);
// Keeps the operands and the signedness. Other attributes, such as a promise not to overflow, go.
void site_change_opcode(struct site *site, enum ir_opcode opcode);
// Gives a `reduce` or `scan` that match_combiner knows another op, and that op's identity.
void site_change_combiner(struct site *site, enum ir_opcode opcode, enum ir_signedness signedness);
void site_set_operand(struct site *site, int position, MlirValue value);
void site_swap_operands(struct site *site, int first, int second);
void site_drop_operand(struct site *site, enum ir_role role);
// Removes an op whose results are unused, except perhaps for its token. Those users get the token
// that the op waited for.
void site_remove(struct site *site);

// A launch mutator is called once for each of the case's launches.
struct launch_site {
    const struct subject *subject;
    size_t launch;
    struct offers *offers;
};

// `edit.launch` is filled in.
void launch_offer(struct launch_site *site, struct plan_edit edit, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
