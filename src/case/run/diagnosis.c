#include "case/run/diagnosis.h"

static bool outputs_differ(const struct case_file *file, const struct image *original,
                           const struct image *mutated) {
    for (size_t i = 0; original != mutated && i < file->subject.buffers.count; i++) {
        const struct subject_buffer *buffer = &file->subject.buffers.items[i];
        const struct image_storage *before = &original->storages[buffer->storage];
        if ((buffer->role == ROLE_OUT || buffer->role == ROLE_INOUT) && before->size > 0 &&
            memcmp(before->bytes, mutated->storages[buffer->storage].bytes, before->size) != 0) {
            return true;
        }
    }
    return false;
}

// The site's own operands may differ by construction, as when it loses its mask. So a change counts
// once another op receives it, or once it is written.
static bool is_infected(const struct ir_module *module, const struct mutant *mutant,
                        const struct cpu_probe *before, const struct cpu_probe *after) {
    for (int origin = 1; origin < module->origin_count; origin++) {
        if (before[origin].effects != after[origin].effects) {
            return true;
        }
    }
    IR_EACH_NESTED_OP (op, module->op) {
        int origin = ir_origin(op);
        if (origin != 0 && origin != mutant->site &&
            before[origin].operands != after[origin].operands) {
            return true;
        }
    }
    return false;
}

static bool is_reached(const struct ir_module *module, const struct mutant *mutant,
                       const struct cpu_probe *probes) {
    MlirOperation op = ir_module_find_origin(module, mutant->blamed);
    if (!op.ptr || ir_is(op, IR_GLOBAL) || ir_is(op, IR_ENTRY)) {
        return true;
    }
    return probes[mutant->blamed].visits > 0;
}

enum survival diagnosis_of(const struct bench_input *original, const struct mutant *mutant,
                           const struct cpu_probe *probes, const struct image *after) {
    size_t index = mutant->variant.module_index;
    const struct ir_module *module = original->trial->sample.file->subject.modules.items[index];
    const struct ir_module *mutated = mutant->variant.module ? mutant->variant.module : module;
    if (outputs_differ(original->trial->sample.file, &original->after, after)) {
        return SURVIVAL_WITHIN_TOLERANCE;
    }
    if (is_infected(mutated, mutant, original->probes[index], probes)) {
        return SURVIVAL_NOT_PROPAGATED;
    }
    return is_reached(module, mutant, original->probes[index]) ? SURVIVAL_NOT_INFECTED
                                                               : SURVIVAL_NOT_REACHED;
}

const char *diagnosis_name(enum survival survival) {
    static const char *const names[] = {"not-reached", "not-infected", "not-propagated",
                                        "within-tolerance"};
    return names[survival];
}

const char *diagnosis_sentence(struct arena *arena, enum survival survival, double error) {
    static const char *const sentences[] = {
        "no input runs this code",
        "the code runs, but on these inputs its value never changes",
        "its value changes, but the change never reaches an output",
    };
    if (survival < SURVIVAL_WITHIN_TOLERANCE) {
        return sentences[survival];
    }
    return arena_format(arena, "the outputs change, but use only %.2g%% of the tolerance",
                        100 * error);
}

const char *diagnosis_advice(const struct mutator *mutator, enum survival survival, double error,
                             double original_error) {
    if (survival == SURVIVAL_NOT_REACHED) {
        return "add an input that takes this branch, or enters this loop";
    }
    // A tolerance between the two errors would kill it, and leave the original room.
    if (survival == SURVIVAL_WITHIN_TOLERANCE && error > 16 * original_error) {
        return "tighten the tolerance: the original's error is far smaller";
    }
    return mutator->advice;
}
