// Compares the memory that a run left with a trial's expectation. Outputs come first, then the
// guard bands and the gaps between elements, then the inputs, and last the printed text. The first
// failure gives the finding and its evidence, while the error is the worst over all outputs.
#include "case/check/expectation.h"
#include "case/check/transcript.h"
#include "case/check/trial.h"
#include "exec/memory/poison.h"
#include "numeric/codec.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    GUARD_CHUNK = 4096,
};

// The same as codec_decode, but quick for the formats that the processor has.
static double decode(enum format format, uint64_t bits) {
    if (format == FORMAT_F64) {
        double value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    if (format == FORMAT_F32 || format == FORMAT_TF32 || format == FORMAT_BF16) {
        uint32_t word = (uint32_t)(format == FORMAT_BF16 ? bits << 16 : bits);
        float value;
        memcpy(&value, &word, sizeof value);
        return value;
    }
    return codec_decode(format, bits);
}

double expectation_error(const struct trial *trial, size_t buffer, uint64_t got, uint64_t want) {
    const struct case_file *file = trial->sample.file;
    const struct tolerance *tolerance = &trial->expectation->tolerances[buffer];
    enum format format = file->subject.buffers.items[buffer].format;
    if (got == want || !format_is_float(format)) {
        return got == want ? 0 : INFINITY;
    }
    double actual = decode(format, got);
    double wanted = decode(format, want);
    // An answer that may drift may also drift over the end of its type.
    if (tolerance->backward > 0 && !isnan(actual) && !isnan(wanted)) {
        actual = fmax(-codec_largest(format), fmin(actual, codec_largest(format)));
        wanted = fmax(-codec_largest(format), fmin(wanted, codec_largest(format)));
    }
    if (!isfinite(actual) || !isfinite(wanted)) {
        return isnan(actual) && isnan(wanted) ? 0 : INFINITY;
    }
    if (actual == wanted) {
        return tolerance->exact && (file->subject.pins & PIN_SIGNED_ZERO) ? INFINITY : 0;
    }
    if (tolerance->exact) {
        return INFINITY;
    }
    double distance = fabs(actual - wanted);
    double allowance = tolerance->atol + tolerance->rtol * fabs(wanted);
    // The comparison decides, not the quotient, which may round to 1 from either side.
    return distance <= allowance ? fmin(distance / allowance, 1)
                                 : fmax(distance / allowance, nextafter(1, 2));
}

struct check {
    const struct trial *trial;
    const struct image *after;
    struct outcome *outcome;
    struct buffer evidence;
};

static bool is_rejected(const struct check *check) {
    return check->outcome->finding != FINDING_ACCEPTED;
}

static void reject(struct check *check, enum finding finding, size_t buffer, int64_t index) {
    check->outcome->finding = finding;
    check->outcome->buffer = buffer;
    check->outcome->index = index;
}

static void reject_element(struct check *check, size_t buffer, int64_t index, int64_t slot) {
    const struct trial *trial = check->trial;
    const struct subject_buffer *declared = trial->sample.buffers[buffer].declared;
    struct element_type type = subject_element_type(declared);
    size_t storage = declared->storage;
    enum claim claim = trial->expectation->claims[storage][slot];
    uint64_t got = image_load(type.format, check->after->storages[storage].bytes, slot);
    uint64_t old = image_load(type.format, trial->workload.initial.storages[storage].bytes, slot);
    uint64_t want =
        image_load(type.format, trial->expectation->memory.storages[storage].bytes, slot);
    reject(check, claim == CLAIM_INPUT ? FINDING_INPUT_CHANGED : FINDING_MISMATCH, buffer, index);
    sample_name_element(&trial->sample.buffers[buffer], index, &check->evidence);
    buffer_format(&check->evidence, ": got %s, want ", element_text(type, got).text);
    if (claim == CLAIM_KEPT && declared->role == ROLE_OUT) {
        buffer_text(&check->evidence, "it left alone");
        return;
    }
    buffer_text(&check->evidence, element_text(type, want).text);
    if (claim != CLAIM_WRITTEN) {
        buffer_text(&check->evidence,
                    claim == CLAIM_INPUT ? " (an input changed)" : " (left alone)");
    } else if (got == old) {
        buffer_text(&check->evidence, " (it is as it was before the launch)");
    }
}

static bool is_as_expected(const struct check *check, size_t storage) {
    const struct image_storage *want = &check->trial->expectation->memory.storages[storage];
    const uint8_t *got = check->after->storages[storage].bytes;
    // A backend may hand back the trial's own bytes for a storage that was never written.
    bool is_untouched = got == check->trial->workload.initial.storages[storage].bytes;
    return !check->trial->expectation->is_judged[storage] ||
           (is_untouched && check->trial->expectation->is_constant[storage]) ||
           memcmp(got, want->bytes, want->size) == 0;
}

static void check_buffer(struct check *check, size_t index) {
    const struct trial *trial = check->trial;
    const struct subject_buffer *buffer = trial->sample.buffers[index].declared;
    const struct sample_buffer *sized = &trial->sample.buffers[index];
    if (is_as_expected(check, buffer->storage)) {
        return;
    }
    const uint8_t *claims = trial->expectation->claims[buffer->storage];
    const uint8_t *gots = check->after->storages[buffer->storage].bytes;
    const uint8_t *wants = trial->expectation->memory.storages[buffer->storage].bytes;
    double worst = check->outcome->error;
    for (int64_t i = 0; i < sized->count && worst < INFINITY; i++) {
        int64_t slot = sample_slot(sized, i);
        uint64_t got = image_load(buffer->format, gots, slot);
        uint64_t want = image_load(buffer->format, wants, slot);
        if (got == want || (buffer->role == ROLE_IN && claims[slot] != CLAIM_INPUT)) {
            continue;
        }
        double error =
            claims[slot] == CLAIM_WRITTEN ? expectation_error(trial, index, got, want) : INFINITY;
        worst = error > worst ? error : worst;
        if (error > 1 && !is_rejected(check)) {
            reject_element(check, index, i, slot);
        }
    }
    check->outcome->error = worst;
}

// The offset of the first byte of a band that has lost its poison, or `start + IMAGE_GUARD`.
static int64_t find_breach(enum format format, size_t storage, int64_t start, const uint8_t *band) {
    uint8_t poison[GUARD_CHUNK];
    int64_t done = 0;
    for (; done < IMAGE_GUARD; done += GUARD_CHUNK) {
        poison_fill(format, storage, start + done, poison, GUARD_CHUNK);
        if (memcmp(poison, band + done, GUARD_CHUNK) != 0) {
            while (poison[done % GUARD_CHUNK] == band[done]) {
                done++;
            }
            break;
        }
    }
    return start + done;
}

static void reject_stray(struct check *check, size_t storage, int64_t slot, const char *where) {
    const char *name = check->trial->sample.buffers[storage].declared->name;
    reject(check, FINDING_GUARD, storage, slot);
    check->outcome->error = INFINITY;
    buffer_format(&check->evidence, "a store %s %s, at element %" PRId64, where, name, slot);
}

static void check_guards(struct check *check, size_t storage) {
    const struct image_storage *memory = &check->after->storages[storage];
    enum format format = check->trial->sample.buffers[storage].declared->format;
    for (int side = 0; memory->guards && side < 2 && !is_rejected(check); side++) {
        int64_t start = side == 0 ? -IMAGE_GUARD : (int64_t)memory->size;
        int64_t offset = find_breach(format, storage, start, memory->guards + side * IMAGE_GUARD);
        if (offset < start + IMAGE_GUARD) {
            int64_t slot = format_bits(format) == 4
                               ? offset * 2
                               : offset >> __builtin_ctzll(format_size(format));
            reject_stray(check, storage, slot,
                         side == 0 ? "before the start of" : "past the end of");
        }
    }
}

static void check_gaps(struct check *check, size_t storage) {
    const struct expectation *expectation = check->trial->expectation;
    enum format format = check->trial->sample.buffers[storage].declared->format;
    const uint8_t *claims = expectation->claims[storage];
    size_t count = expectation->slot_counts[storage];
    if (count == 0 || !memchr(claims, CLAIM_GAP, count)) {
        return;
    }
    for (int64_t slot = 0; slot < (int64_t)count && !is_rejected(check); slot++) {
        if (claims[slot] == CLAIM_GAP &&
            image_load(format, check->after->storages[storage].bytes, slot) !=
                image_load(format, expectation->memory.storages[storage].bytes, slot)) {
            reject_stray(check, storage, slot, "into a gap of");
        }
    }
}

static void check_results(struct check *check, const char *printed) {
    const struct subject *subject = check->trial->sample.subject;
    const struct expectation *expectation = check->trial->expectation;
    for (size_t i = 0; i < subject->buffers.count; i++) {
        if (subject_is_output(&subject->buffers.items[i])) {
            check_buffer(check, i);
        }
    }
    for (size_t i = 0; i < subject->buffers.count && !is_rejected(check); i++) {
        check_guards(check, i);
        check_gaps(check, i);
    }
    for (size_t i = 0; i < subject->buffers.count && !is_rejected(check); i++) {
        if (subject->buffers.items[i].role == ROLE_IN) {
            check_buffer(check, i);
        }
    }
    if (!is_rejected(check) && expectation->text &&
        !transcript_matches(printed ? printed : "", expectation->text, expectation->is_text_ordered,
                            &check->evidence)) {
        check->outcome->finding = FINDING_STDOUT;
        check->outcome->error = INFINITY;
    }
}

void expectation_check(const void *context, const struct image *after, struct outcome *outcome) {
    const struct trial *trial = context;
    if (finding_ends_launch(outcome->finding)) {
        bool is_expected = outcome->finding == FINDING_ASSERT && trial->workload.expects_assert;
        outcome->finding = is_expected ? FINDING_ACCEPTED : outcome->finding;
        outcome->error = is_expected ? 0 : INFINITY;
        return;
    }
    struct check check = {.trial = trial, .after = after, .outcome = outcome};
    outcome->finding = FINDING_ACCEPTED;
    outcome->error = 0;
    if (trial->workload.expects_assert) {
        outcome->finding = FINDING_ASSERT_MISSING;
        outcome->error = INFINITY;
        buffer_text(&check.evidence, "no assertion fired, but this input expects one");
    } else {
        check_results(&check, after->printed);
    }
    snprintf(outcome->evidence.text, sizeof outcome->evidence.text, "%s",
             buffer_string(&check.evidence));
    buffer_free(&check.evidence);
}
