// Translation validation of one mutant. The original and the mutant are each translated into a
// trace of symbolic terms. The hash of a trace is the fingerprint, and a proof shows that one trace
// refines the other. Both go through `is_modelled` first, so neither is ever based on an op,
// attribute or type that the prover does not list. docs/internals/proofs.md has an example.
#include "prove/prove.h"

#include "base/heap.h"
#include "ir/walk.h"
#include "prove/refine/refinement.h"
#include "prove/translate/known.h"
#include "prove/translate/model.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    PROOF_STEPS = 400000,
    MAX_DIVERGENCE_ROUNDS = 32,
    ALL_FINITE = ASSUME_FINITE | ASSUME_NO_NAN,
    LIFTABLE = ASSUME_CONSTANTS - 1,
};

// The model under one set of lifted assumptions. Most sets are never asked for.
struct lazy_model {
    pthread_mutex_t lock;
    struct model *model;
    struct subject *subject; // a shallow copy, without the parts of the domain that are lifted
};

struct prover {
    const struct subject *subject;
    bool is_known;             // all that the kernels hold; if not, there are no models
    unsigned lifted;           // in every model
    struct lazy_model *models; // for each subset of LIFTABLE
    const atomic_bool *stop;
};

// The model that also does without these assumptions.
static const struct model *model_without(const struct prover *prover, unsigned assumptions) {
    unsigned lifted = prover->lifted | assumptions;
    struct lazy_model *lazy = &prover->models[lifted];
    pthread_mutex_lock(&lazy->lock);
    if (!lazy->model) {
        lazy->model = heap_alloc(1, sizeof *lazy->model);
        lazy->subject = heap_alloc(1, sizeof *lazy->subject);
        *lazy->subject = *prover->subject;
        struct subject_domain *domain = &lazy->subject->domain;
        if (lifted & ASSUME_DOMAIN) {
            domain->ranges.count = domain->structures.count = 0;
        }
        if (lifted & ASSUME_REQUIRED) {
            domain->requirements.count = 0;
        }
        model_create(lazy->model, lazy->subject, lifted);
    }
    pthread_mutex_unlock(&lazy->lock);
    return lazy->model;
}

// The assumptions about single ops that some op of the subject could use.
static unsigned assumptions_of_ops(const struct subject *subject) {
    unsigned found = 0;
    LIST_EACH (module, subject->modules) {
        IR_EACH_NESTED_OP (op, (*module)->op) {
            bool narrows =
                ir_is(op, IR_FTOF) && format_bits(ir_type_of(ir_result(op, 0))->format) == 8;
            found |= narrows ? ASSUME_SATURATION : 0;
            found |=
                ir_is(op, IR_SIN) || ir_is(op, IR_COS) || ir_is(op, IR_TANH) ? ASSUME_BOUNDED : 0;
        }
    }
    return found;
}

// What the subject pins is not assumed, and neither is what could make no difference to it.
static unsigned never_assumed(const struct subject *subject) {
    const struct subject_domain *domain = &subject->domain;
    return (subject->pins & PIN_NAN ? ALL_FINITE : 0) |
           (subject->pins & PIN_SIGNED_ZERO ? ASSUME_ANY_ZERO : 0) |
           (domain->structures.count || domain->ranges.count ? 0 : ASSUME_DOMAIN) |
           (domain->requirements.count ? 0 : ASSUME_REQUIRED) |
           ((ASSUME_SATURATION | ASSUME_BOUNDED) & ~assumptions_of_ops(subject));
}

struct prover *prover_create_without(const struct subject *subject, unsigned assumptions) {
    struct prover *prover = heap_alloc(1, sizeof *prover);
    *prover = (struct prover){subject, true, assumptions | never_assumed(subject),
                              heap_alloc(LIFTABLE + 1, sizeof *prover->models), NULL};
    for (size_t i = 0; i < subject->modules.count; i++) {
        prover->is_known &= known_module(subject->modules.items[i]);
    }
    for (size_t i = 0; i <= LIFTABLE; i++) {
        pthread_mutex_init(&prover->models[i].lock, NULL);
    }
    return prover;
}

struct prover *prover_create(const struct subject *subject) {
    return prover_create_without(subject, 0);
}

void prover_heed(struct prover *prover, const atomic_bool *stop) {
    prover->stop = stop;
}

void prover_destroy(struct prover *prover) {
    if (!prover) {
        return;
    }
    for (struct lazy_model *lazy = prover->models; lazy <= prover->models + LIFTABLE; lazy++) {
        if (lazy->model) {
            graph_free(&lazy->model->graph);
            free(lazy->model);
            free(lazy->subject);
        }
        pthread_mutex_destroy(&lazy->lock);
    }
    free(prover->models);
    free(prover);
}

static int owner_origin(MlirValue value) {
    MlirOperation definer = ir_definer(value);
    return definer.ptr ? ir_origin(definer) : -ir_origin(ir_argument_owner(value));
}

// Attributes are unique in their context, and one of them holds an op's origin.
static bool is_copy(MlirOperation copy, MlirOperation op) {
    intptr_t attributes = mlirOperationGetNumDiscardableAttributes(op);
    bool is_same = ir_opcode(copy) == ir_opcode(op) &&
                   mlirOperationGetNumDiscardableAttributes(copy) == attributes &&
                   ir_operand_count(copy) == ir_operand_count(op) &&
                   ir_result_count(copy) == ir_result_count(op) &&
                   ir_origin(ir_parent(copy)) == ir_origin(ir_parent(op));
    for (intptr_t i = 0; is_same && i < attributes; i++) {
        MlirNamedAttribute a = mlirOperationGetDiscardableAttribute(copy, i);
        MlirNamedAttribute b = mlirOperationGetDiscardableAttribute(op, i);
        is_same = a.name.ptr == b.name.ptr && a.attribute.ptr == b.attribute.ptr;
    }
    for (int i = 0; is_same && i < ir_operand_count(op); i++) {
        MlirValue a = ir_operand_at(copy, i);
        MlirValue b = ir_operand_at(op, i);
        is_same = owner_origin(a) == owner_origin(b) && ir_value_index(a) == ir_value_index(b);
    }
    for (int i = 0; is_same && i < ir_result_count(op); i++) {
        is_same = ir_type_of(ir_result(copy, i)) == ir_type_of(ir_result(op, i));
    }
    return is_same;
}

// Whether the variant runs other code in that launch.
static bool is_affected(const struct subject *subject, const struct variant *variant,
                        size_t index) {
    const struct subject_launch *launch = &subject->launches.items[index];
    if (!variant->module || launch->module != variant->module_index) {
        return false;
    }
    MlirOperation entry =
        ir_module_find(subject->modules.items[launch->module], IR_ENTRY, launch->entry);
    MlirOperation changed = ir_module_find(variant->module, IR_ENTRY, launch->entry);
    MlirOperation copy = ir_next_op(changed, changed);
    IR_EACH_NESTED_OP (op, entry) {
        if (!copy.ptr || !is_copy(copy, op)) {
            return true;
        }
        copy = ir_next_op(changed, copy);
    }
    return copy.ptr;
}

static struct hash globals_hash(const struct ir_module *module) {
    struct hash hash = {0};
    IR_EACH_OP (op, ir_body(module->op, 0)) {
        if (ir_is(op, IR_GLOBAL)) {
            hash_add(&hash, ir_op_hash(op));
        }
    }
    return hash;
}

// Whether traces can say all that the variant does. They hold no globals, so those must be the
// original's.
static bool is_modelled(const struct prover *prover, const struct variant *variant) {
    const struct ir_module *module = variant->module;
    if (!prover->is_known || !module) {
        return prover->is_known;
    }
    const struct ir_module *original = prover->subject->modules.items[variant->module_index];
    return known_module(module) && hash_equal(globals_hash(module), globals_hash(original));
}

struct hash prover_fingerprint(const struct prover *prover, const struct variant *variant) {
    const struct subject *subject = prover->subject;
    const struct plan_edit *edit = &variant->edit;
    struct hash hash = {0};
    bool is_lost = !is_modelled(prover, variant) || (variant->module && edit->change);
    for (size_t i = 0; i < subject->launches.count && !is_lost; i++) {
        const struct model *model = model_without(prover, 0);
        struct hash launch = model->launches[i].hash;
        if (is_affected(subject, variant, i)) {
            struct graph graph = model_graph(model);
            struct trace trace = model_translate(model, &graph, i, variant->module, NULL);
            is_lost = trace.is_lost;
            launch = trace_hash(&trace);
            graph_free(&graph);
        }
        hash_add(&hash, launch);
    }
    // With no trace, a variant is a duplicate only of the very same module.
    if (is_lost && variant->module) {
        hash = ir_module_hash(variant->module);
        hash_add(&hash, ir_op_hash(variant->module->op));
        hash_add_word(&hash, variant->module_index);
    }
    if (edit->change != PLAN_UNCHANGED) {
        uint64_t fields[] = {edit->change, edit->launch, (uint64_t)edit->axis, edit->storage,
                             edit->producer};
        hash_add_bytes(&hash, fields, sizeof fields);
    }
    return hash;
}

// The least tactic that proves the launch equivalent, from `least` up to `most`; -1 if none does.
static int prove_launch(const struct model *model, size_t launch, const struct ir_module *module,
                        int least, int most, const atomic_bool *stop) {
    const struct trace *original = &model->launches[launch].trace;
    struct graph graph = model_graph(model);
    struct map diverged = {0};
    graph.stop = stop;
    // Loop variables start out shared with the original. One that the mutant defines differently
    // gets its own, which may make others differ, so this goes on to a fixed point.
    struct trace mutant = model_translate(model, &graph, launch, module, NULL);
    for (int round = 0; !mutant.is_lost && trace_find_diverged(original, &mutant, &diverged);
         round++) {
        mutant = model_translate(model, &graph, launch, module, &diverged);
        mutant.is_lost |= round == MAX_DIVERGENCE_ROUNDS;
    }
    int found = -1;
    for (int tactic = least; tactic <= most && found < 0; tactic++) {
        graph.steps = PROOF_STEPS;
        graph.is_thorough = true;
        found = refinement_holds(&graph, original, &mutant, (enum tactic)tactic) ? tactic : -1;
    }
    map_free(&diverged);
    graph_free(&graph);
    return found;
}

static int prove_without(const struct prover *prover, unsigned assumptions,
                         const struct variant *variant, int most) {
    if (stop_is_set(prover->stop)) {
        return -1;
    }
    const struct model *model = model_without(prover, assumptions);
    int tactic = model_ignores(model, &variant->edit) ? TACTIC_ALGEBRA : -1;
    for (size_t i = 0; i < prover->subject->launches.count && tactic >= 0; i++) {
        if (is_affected(prover->subject, variant, i)) {
            tactic = prove_launch(model, i, variant->module, tactic, most, prover->stop);
        }
    }
    return tactic;
}

const char *prover_equivalent(const struct prover *prover, const struct variant *variant) {
    static const char *const names[] = {
        [TACTIC_ALGEBRA] = "ranges",
        [TACTIC_CASES] = "demanded-lanes",
        [TACTIC_EXHAUSTIVE] = "exhaustive",
    };
    if (!is_modelled(prover, variant)) {
        return NULL;
    }
    int tactic = prove_without(prover, 0, variant, TACTIC_EXHAUSTIVE);
    if (tactic == TACTIC_ALGEBRA &&
        prove_without(prover, ASSUME_DOMAIN | ASSUME_REQUIRED | ALL_FINITE, variant,
                      TACTIC_ALGEBRA) == TACTIC_ALGEBRA) {
        return "canonical-form";
    }
    return tactic < 0 ? NULL : names[tactic];
}

// Each assumption that the proof can do without stays lifted while the next is tried. Otherwise a
// proof that needs either of two would name neither.
unsigned prover_assumptions(const struct prover *prover, const struct variant *variant,
                            unsigned known) {
    static const unsigned steps[] = {ASSUME_SATURATION, ASSUME_BOUNDED,  ALL_FINITE,
                                     ASSUME_ANY_ZERO,   ASSUME_REQUIRED, ASSUME_DOMAIN,
                                     ASSUME_APART};
    unsigned open = LIFTABLE & ~(prover->lifted | known);
    if (prove_without(prover, open, variant, TACTIC_ALGEBRA) >= 0) {
        return known;
    }
    unsigned lifted = 0;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        unsigned step = steps[i] & open;
        if (step && prove_without(prover, lifted | step, variant, TACTIC_EXHAUSTIVE) >= 0) {
            lifted |= step;
        }
    }
    return known | (open & ~lifted);
}
