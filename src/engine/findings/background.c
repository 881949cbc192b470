#include "engine/findings/inquiry.h"

#include "mutators/catalogue.h"

static bool is_exponential(const void *context, MlirOperation op) {
    (void)context;
    return ir_is(op, IR_EXP) || ir_is(op, IR_EXP2);
}

bool background_is_shift(const void *context, MlirOperation op) {
    const struct background *background = context;
    bool is_maximum = ir_is(op, IR_REDUCE) ? ir_is(match_combiner(op), IR_MAXF)
                                           : ir_is(op, IR_MAXF) && background->has_shift;
    return is_maximum && !upstream_has_op(&background->beside_exponentials, op);
}

static void survey_module(struct arena *arena, struct background *background, size_t index) {
    const struct ir_module *module = background->subject->modules.items[index];
    background->ops[index] = ARENA_NEW(arena, MlirOperation, (size_t)module->origin_count);
    upstream_add_effects(&background->beside_exponentials, module->op);
    IR_EACH_NESTED_OP (op, module->op) {
        background->ops[index][ir_origin(op)] = op;
        background->has_shift |= ir_is(op, IR_REDUCE) && ir_is_used(ir_result(op, 0)) &&
                                 background_is_shift(background, op);
        MlirOperation combiner = match_combiner(op);
        if (ir_is(combiner, IR_MAXF) || ir_is(combiner, IR_MAXI)) {
            upstream_add_operands(&background->maxima, op);
        } else if (ir_is(combiner, IR_MINF) || ir_is(combiner, IR_MINI)) {
            upstream_add_operands(&background->minima, op);
        }
    }
    upstream_add_effects(&background->beside_shifts, module->op);
}

void background_open(struct arena *arena, struct background *background,
                     const struct specialisation *own, const struct tested *tested) {
    *background = (struct background){
        own->subject,
        tested,
        ARENA_NEW(arena, MlirOperation *, own->subject->modules.count),
        .maxima = {.stops_at = clues_is_read},
        .minima = {.stops_at = clues_is_read},
        .beside_exponentials = {.stops_at = is_exponential},
        .beside_shifts = {.stops_at = background_is_shift, .context = background},
    };
    for (size_t i = 0; i < own->subject->modules.count; i++) {
        survey_module(arena, background, i);
    }
    LIST_EACH (mutant, own->mutants.unmerged) {
        if (strcmp(mutant->mutator->name, "epsilon-dropped") == 0) {
            map_add(&background->epsilons,
                    (uintptr_t)background->ops[mutant->variant.module_index][mutant->site].ptr);
        }
    }
}

void background_close(struct background *background) {
    map_free(&background->epsilons);
    upstream_free(&background->maxima);
    upstream_free(&background->minima);
    upstream_free(&background->beside_exponentials);
    upstream_free(&background->beside_shifts);
}
