#include "tests/fuzz/exercise.h"

#include "base/die.h"
#include "base/random.h"
#include "engine/listing.h"
#include "exec/cpu/interpreter.h"
#include "exec/gpu/instrument/instrument.h"
#include "exec/gpu/schema/schema.h"
#include "ir/verify.h"
#include "ir/walk.h"
#include "mutate/mutant.h"
#include "mutators/catalogue.h"
#include "prove/prove.h"
#include "tests/support/observation.h"

#include <math.h>

enum {
    MOST_ELEMENTS = 1 << 14, // of one buffer, and lanes of one tile
    MOST_PARAM = 1 << 10,    // that a built-in reference is called with
    MOST_STEPS = 64,
    FUEL = 200,
    WORK = 1 << 20,
    MUTATORS = 12,
    MUTANTS = 3,
};

struct exercise {
    struct case_file file; // with no reference that would run code
    struct arena arena;
    struct random random;
    const struct cpu_program **programs;
    struct trial *trial; // NULL if the input is too large or illegal
    struct observation original;
    struct prover *prover;
};

static bool has_small_tiles(const struct ir_module *module) {
    IR_EACH_NESTED_OP (op, module->op) {
        for (int i = 0; i < ir_result_count(op); i++) {
            const struct ir_type *type = ir_type_of(ir_result(op, i));
            if (type->kind == IR_TYPE_TILE && type->lanes > MOST_ELEMENTS) {
                return false;
            }
        }
        if ((ir_is(op, IR_GLOBAL) && ir_global_type(op)->lanes > MOST_ELEMENTS) ||
            (ir_is(op, IR_ALLOCA) && (uint64_t)ir_number(op, IR_ATTR_ELEMENTS) > MOST_ELEMENTS)) {
            return false;
        }
    }
    return true;
}

// 0 for an expression that is absent or has no value, which the tool itself must refuse.
static double magnitude(const struct expression *expression, const struct case_input *input) {
    struct error error = {0};
    int64_t value = 0;
    bool ok = expression && expression_integer(expression, &input->params, &value, &error);
    return ok ? fabs((double)value) : 0;
}

// Sizes past the tool's own limits are let through, since it must refuse them at once.
static bool is_slow(double amount, double most, double limit) {
    return amount > most && amount <= limit;
}

static bool is_small(const struct case_file *file, const struct case_input *input) {
    for (size_t i = 0; i < file->subject.buffers.count; i++) {
        const struct subject_buffer *buffer = &file->subject.buffers.items[i];
        double count = 1;
        double span = magnitude(buffer->offset, input);
        for (int axis = 0; axis < buffer->rank; axis++) {
            double size = magnitude(buffer->shape[axis], input);
            count *= fmax(size, 1);
            span += fmax(size - 1, 0) * magnitude(buffer->strides[axis], input);
        }
        if (is_slow(count, MOST_ELEMENTS, CASE_MAX_ELEMENTS) ||
            is_slow(span, 4 * MOST_ELEMENTS, 2.0 * CASE_MAX_ELEMENTS)) {
            return false;
        }
    }
    for (size_t i = 0; i < file->subject.repeats.count; i++) {
        if (is_slow(magnitude(file->subject.repeats.items[i].times, input), MOST_STEPS,
                    CASE_MAX_STEPS)) {
            return false;
        }
    }
    return true;
}

// A built-in reference may loop as often as a param says.
static bool may_call_reference(const struct case_file *file, const struct case_input *input) {
    for (size_t i = 0; i < input->params.count; i++) {
        if (fabs(number_real(input->params.items[i].value)) > MOST_PARAM) {
            return false;
        }
    }
    return file->reference.kind == CASE_BUILTIN;
}

static void observe(struct exercise *exercise, const struct variant *variant,
                    const struct cpu_program *own, struct observation *observation) {
    size_t size = exercise->file.subject.modules.count * sizeof *exercise->programs;
    const struct cpu_program **programs = arena_copy(&exercise->arena, exercise->programs, size);
    if (own) {
        programs[variant->module_index] = own;
    }
    size_t origins =
        (size_t)exercise->file.subject.modules.items[variant->module_index]->origin_count;
    bool is_probed = random_word(&exercise->random) % 2;
    struct plan plan = plan_apply(&exercise->arena, &exercise->trial->sample.plan, &variant->edit);
    struct cpu_request request = {
        .programs = programs,
        .plan = &plan,
        .fuel = FUEL,
        .work = WORK,
        .find_races = true,
        .probes = is_probed ? ARENA_NEW(&exercise->arena, struct cpu_probe, origins) : NULL,
        .probed_module = variant->module_index,
        .after = &observation->after,
    };
    cpu_run_checked(&exercise->trial->oracle, request, &observation->outcome);
}

static void run_original(struct exercise *exercise) {
    struct case_file *file = &exercise->file;
    struct error error = {0};
    const struct case_input *input =
        &file->inputs.items[random_word(&exercise->random) % file->inputs.count];
    if (!may_call_reference(file, input)) {
        file->reference.kind = CASE_NO_REFERENCE;
    }
    bool ok = is_small(file, input);
    for (size_t i = 0; ok && i < file->subject.modules.count; i++) {
        ok = has_small_tiles(file->subject.modules.items[i]) &&
             (exercise->programs[i] = cpu_lower(file->subject.modules.items[i], &error));
    }
    // An assertion that is expected would be reported as acceptance.
    struct case_input *plain = arena_copy(&exercise->arena, input, sizeof *input);
    plain->expects_assert = false;
    exercise->trial = ok ? trial_create(file, plain, file->tolerance, &error) : NULL;
    if (exercise->trial) {
        observe(exercise, &(struct variant){0}, NULL, &exercise->original);
    }
}

// A mutant that is proved equivalent must do what the original did.
static void judge(struct exercise *exercise, const struct mutant *mutant) {
    const struct variant *variant = &mutant->variant;
    const char *proof = prover_equivalent(exercise->prover, variant);
    struct error error = {0};
    bool can_run = exercise->trial && (!variant->module || has_small_tiles(variant->module));
    struct cpu_program *own =
        can_run && variant->module ? cpu_lower(variant->module, &error) : NULL;
    if (!can_run || (variant->module && !own)) {
        return;
    }
    struct observation observation = {0};
    const struct outcome *original = &exercise->original.outcome;
    observe(exercise, variant, own, &observation);
    bool is_defined = original->finding < FINDING_FAULT;
    for (enum hazard hazard = 0; hazard < HAZARD_COUNT; hazard++) {
        is_defined &= !original->hazards[hazard].text[0];
    }
    const char *difference =
        proof && is_defined && observation.outcome.finding != FINDING_TIMEOUT
            ? observation_difference(&exercise->file, original, &exercise->original, &observation)
            : NULL;
    if (difference) {
        DIE("%s (%s) is proved equivalent by %s, but differs: %s", mutant->id, mutant->description,
            proof, difference);
    }
    observation_free(&observation);
    cpu_program_destroy(own);
}

// A schema need not verify, since its mutants are then compiled alone. An instrumented mutant must,
// unless a loop of its can carry no more.
static void prepare_for_device(const struct case_file *file, const struct mutant *mutant) {
    const struct ir_module *original = file->subject.modules.items[mutant->variant.module_index];
    if (!mutant->variant.module) {
        return;
    }
    if (schema_accepts(original, mutant->variant.module)) {
        ir_module_destroy(schema_build(original, &mutant->variant.module, 1));
    }
    if (instrument_is_needed(mutant->variant.module)) {
        struct ir_module *instrumented = ir_module_clone(mutant->variant.module);
        struct error error = {0};
        if (!instrument_module(instrumented, INSTRUMENT_FULLY,
                               (struct instrument_target){.arch = "sm_90"}, &error) &&
            error.kind != ERROR_INPUT) {
            DIE("%s does not verify once it is tamed: %s", mutant->id, error.message);
        }
        ir_module_destroy(instrumented);
    }
}

static void try_mutant(struct exercise *exercise, struct mutant *mutant, bool is_first) {
    const struct case_file *file = &exercise->file;
    struct error error = {0};
    if (!mutant_build(mutant, &error)) {
        DIE("%s (%s) is invalid: %s", mutant->id, mutant->description, error.message);
    }
    judge(exercise, mutant);
    if (is_first) {
        struct buffer diff = {0};
        struct listing *listings = listing_create(&file->subject);
        listing_diff(listings, mutant, 1, &diff);
        listing_destroy(listings, &file->subject);
        buffer_free(&diff);
        prover_fingerprint(exercise->prover, &mutant->variant);
        prepare_for_device(file, mutant);
    }
    mutant_release(mutant);
}

static bool try_mutants(struct exercise *exercise, bool tries_all) {
    const struct mutator **mutators =
        ARENA_NEW(&exercise->arena, const struct mutator *, catalogue_size);
    size_t count = tries_all ? catalogue_size : MUTATORS;
    size_t first = random_word(&exercise->random) % catalogue_size;
    for (size_t i = 0; i < count; i++) {
        mutators[i] = &catalogue[(first + i) % catalogue_size];
    }
    struct mutant_set set = {0};
    mutant_find_all(&set, &exercise->file.subject, mutators, count);
    size_t found = set.mutants.count;
    exercise->prover = found ? prover_create(&exercise->file.subject) : NULL;
    first = random_word(&exercise->random) % (found ? found : 1);
    for (size_t i = 0; i < found && (tries_all || i < MUTANTS); i++) {
        try_mutant(exercise, &set.mutants.items[(first + i) % found], tries_all || i == 0);
    }
    if (found) {
        prover_destroy(exercise->prover);
    }
    mutant_set_free(&set);
    return found > 0;
}

enum fuzz_depth exercise_case(const struct case_file *file, struct hash seed, bool tries_all) {
    struct exercise exercise = {.file = *file, .random = {seed.low}};
    exercise.programs =
        ARENA_NEW(&exercise.arena, const struct cpu_program *, file->subject.modules.count);
    run_original(&exercise);
    bool has_mutants = try_mutants(&exercise, tries_all);
    enum fuzz_depth depth = !exercise.trial ? FUZZ_READ
                            : has_mutants   ? FUZZ_MUTATED
                                            : FUZZ_INTERPRETED;
    observation_free(&exercise.original);
    trial_destroy(exercise.trial);
    for (size_t i = 0; i < file->subject.modules.count; i++) {
        cpu_program_destroy((struct cpu_program *)exercise.programs[i]);
    }
    arena_free(&exercise.arena);
    return depth;
}
