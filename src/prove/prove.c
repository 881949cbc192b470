#include "prove/prove.h"

#include "base/heap.h"
#include "ir/walk.h"
#include "prove/refine/refinement.h"
#include "prove/translate/model.h"

#include <stdlib.h>

enum {
    PROOF_STEPS = 400000,
    MAX_DIVERGENCE_ROUNDS = 32,
};

struct prover {
    const struct subject *subject;
    struct model model;
    struct model plain; // without the domain; it only tells which name a proof gets
};

struct prover *prover_create(const struct subject *subject) {
    struct prover *prover = heap_alloc(1, sizeof *prover);
    prover->subject = subject;
    model_create(&prover->model, subject, true);
    model_create(&prover->plain, subject, false);
    return prover;
}

void prover_destroy(struct prover *prover) {
    if (prover) {
        model_free(&prover->model);
        model_free(&prover->plain);
        free(prover);
    }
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
    MlirOperation twin = ir_module_find(variant->module, IR_ENTRY, launch->entry);
    MlirOperation copy = ir_next_op(twin, twin);
    IR_EACH_NESTED_OP (op, entry) {
        if (!copy.ptr || !is_copy(copy, op)) {
            return true;
        }
        copy = ir_next_op(twin, copy);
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

static bool changes_globals(const struct subject *subject, const struct variant *variant) {
    return variant->module &&
           !hash_equal(globals_hash(variant->module),
                       globals_hash(subject->modules.items[variant->module_index]));
}

struct hash prover_fingerprint(const struct prover *prover, const struct variant *variant) {
    const struct subject *subject = prover->subject;
    const struct plan_edit *edit = &variant->edit;
    struct hash hash = {0};
    if (edit->change != PLAN_UNCHANGED) {
        uint64_t fields[] = {edit->change, edit->launch, (uint64_t)edit->axis, edit->storage,
                             edit->producer};
        hash_add_bytes(&hash, fields, sizeof fields);
    }
    bool is_lost = changes_globals(subject, variant) || (variant->module && edit->change);
    struct graph graph = model_graph(&prover->model);
    for (size_t i = 0; i < subject->launches.count && !is_lost; i++) {
        struct hash launch = prover->model.launches[i].hash;
        if (is_affected(subject, variant, i)) {
            struct trace trace = model_translate(&prover->model, &graph, i, variant->module, NULL);
            is_lost = trace.is_lost;
            launch = trace_hash(&trace);
        }
        hash_add(&hash, launch);
    }
    graph_free(&graph);
    if (is_lost) {
        hash = hash_bytes(&hash, 0);
        hash_add_word(&hash, variant->module_index);
        hash_add(&hash, ir_module_hash(variant->module));
        hash_add_bytes(&hash, (uint64_t[]){edit->change, edit->launch}, 2 * sizeof(uint64_t));
    }
    return hash;
}

// The least tactic that proves the launch equivalent, from `least` up to `most`; -1 if none does.
static int prove_launch(const struct model *model, size_t launch, const struct ir_module *module,
                        int least, int most) {
    const struct trace *original = &model->launches[launch].trace;
    struct graph graph = model_graph(model);
    struct diverged diverged = {0};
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
    map_free(&diverged.slots);
    graph_free(&graph);
    return found;
}

static int prove_launches(const struct prover *prover, const struct model *model,
                          const struct variant *variant, int most) {
    int tactic = TACTIC_ALGEBRA;
    for (size_t i = 0; i < prover->subject->launches.count && tactic >= 0; i++) {
        if (is_affected(prover->subject, variant, i)) {
            tactic = prove_launch(model, i, variant->module, tactic, most);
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
    if (!model_ignores(&prover->model, &variant->edit) ||
        changes_globals(prover->subject, variant)) {
        return NULL;
    }
    int tactic = prove_launches(prover, &prover->model, variant, TACTIC_EXHAUSTIVE);
    if (tactic == TACTIC_ALGEBRA && model_ignores(&prover->plain, &variant->edit) &&
        prove_launches(prover, &prover->plain, variant, TACTIC_ALGEBRA) == TACTIC_ALGEBRA) {
        return "canonical-form";
    }
    return tactic < 0 ? NULL : names[tactic];
}
