// The suspects are the stores that ran and may reach the element's memory. Of several, it is the
// last without which the element would end up otherwise.
#include "audit/blame.h"

#include "case/run/trials.h"
#include "engine/interpretation.h"
#include "mutators/catalogue.h"

struct suspect {
    size_t module;
    MlirOperation op;
};

typedef LIST(struct suspect) suspect_list;

static bool may_write(const struct subject *subject, const struct subject_launch *launch,
                      MlirOperation op, size_t storage) {
    if (!ir_has_trait(op, IR_TRAIT_WRITES) || !access_target(op).ptr) {
        return false;
    }
    const struct subject_buffer *buffer = access_buffer(subject, launch, access_target(op));
    return buffer ? buffer->storage == storage : !access_root(access_target(op)).ptr;
}

static suspect_list find_suspects(struct arena *arena, const struct subject *subject,
                                  const struct bench_input *input, size_t storage) {
    suspect_list suspects = {0};
    LIST_EACH (launch, subject->launches) {
        MlirOperation entry = parameter_entry(subject, launch);
        IR_EACH_NESTED_OP (op, entry) {
            if (may_write(subject, launch, op, storage) &&
                input->probes[launch->module][ir_origin(op)].visits > 0) {
                LIST_ADD(arena, suspects, (struct suspect){launch->module, op});
            }
        }
    }
    return suspects;
}

static bool changes_element(const struct bench *bench, size_t index, struct mutant *dropped) {
    const struct bench_input *input = &bench->inputs.items[index];
    const struct sample_buffer *sized =
        &trials_at(bench, index)->sample.buffers[input->outcome.buffer];
    struct interpreted variant = {0};
    struct image after = {0};
    struct error ignored = {0};
    struct cpu_request request = cpu_request_for_mutant(&input->outcome);
    request.after = &after;
    bool changes =
        mutant_build(dropped, &ignored) && interpreted_open(&variant, bench, dropped, &ignored);
    if (changes) {
        enum finding finding = interpreted_run(&variant, &input->oracle, request).finding;
        enum format format = sized->declared->format;
        size_t storage = sized->declared->storage;
        int64_t slot = sample_slot(sized, input->outcome.index);
        changes = finding != FINDING_NOT_RUN && !finding_ends_launch(finding) &&
                  image_load(format, after.storages[storage].bytes, slot) !=
                      image_load(format, input->after.storages[storage].bytes, slot);
    }
    image_free(&after);
    interpreted_close(&variant);
    mutant_release(dropped);
    return changes;
}

static MlirOperation find_culprit(const struct bench *bench, size_t input, suspect_list suspects) {
    const struct mutator *dropping = catalogue_find("store-dropped");
    struct mutant_set set = {0};
    mutant_find_all(&set, bench->subject, &dropping, 1);
    MlirOperation culprit = {NULL};
    for (size_t i = suspects.count; !culprit.ptr && i-- > 0;) {
        LIST_EACH (dropped, set.unmerged) {
            if (dropped->variant.module_index == suspects.items[i].module &&
                dropped->site == ir_origin(suspects.items[i].op) &&
                changes_element(bench, input, dropped)) {
                culprit = suspects.items[i].op;
            }
        }
    }
    mutant_set_free(&set);
    return culprit;
}

const struct ir_location *blame_store(const struct bench *bench, size_t input) {
    const struct outcome *outcome = &bench->inputs.items[input].outcome;
    bool has_element =
        outcome->finding == FINDING_MISMATCH || outcome->finding == FINDING_INPUT_CHANGED;
    if (!has_element && outcome->finding != FINDING_GUARD) {
        return NULL;
    }
    struct arena arena = {0};
    size_t storage = bench->subject->buffers.items[outcome->buffer].storage;
    suspect_list suspects =
        find_suspects(&arena, bench->subject, &bench->inputs.items[input], storage);
    MlirOperation culprit = suspects.count ? suspects.items[0].op : (MlirOperation){NULL};
    LIST_EACH (other, suspects) {
        if (other->op.ptr != culprit.ptr) {
            culprit = has_element ? find_culprit(bench, input, suspects) : (MlirOperation){NULL};
            break;
        }
    }
    arena_free(&arena);
    return culprit.ptr ? ir_location_of(culprit) : NULL;
}
