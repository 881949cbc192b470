// A place has one defect of a kind. Its witness is reduced greedily, one size, buffer or scalar at
// a time.
#include "audit/witness.h"

#include "audit/blame.h"
#include "audit/distributions.h"
#include "engine/diagnosis.h"

enum {
    GROSS_ERROR = 100, // times the tolerance
    MOST_ROUNDS = 4,
};

static bool is_plainer(struct plainness a, struct plainness b) {
    return a.obscurity != b.obscurity ? a.obscurity < b.obscurity
           : a.weight != b.weight     ? a.weight < b.weight
                                      : a.departures < b.departures;
}

// A tolerance that is too tight, or an overflow at the domain's end, must not hide a worse fault at
// the same store.
static struct plainness plainness_of(const struct search_space *space,
                                     const struct proposal *proposal, bool is_slight) {
    struct plainness plainness = {2 * is_slight,
                                  parameters_weigh(space->subject, &proposal->params),
                                  proposal->layout != LAYOUT_AS_GIVEN};
    for (size_t i = 0; i < space->subject->buffers.count; i++) {
        size_t distribution = proposal_distribution(space, proposal, i);
        if (distribution != PROPOSAL_AS_MODEL) {
            plainness.departures++;
            plainness.obscurity |= (distribution_traits(distribution) & DISTRIBUTION_FAR) != 0;
        }
    }
    LIST_EACH (param, proposal->params) {
        plainness.departures += !case_param_is_default(space->subject, param);
    }
    return plainness;
}

static void add(witness_list *witnesses, struct arena *arena, struct witness witness) {
    LIST_EACH (known, *witnesses) {
        if (known->defect.kind == witness.defect.kind &&
            place_compare(known->defect.place, witness.defect.place) == 0) {
            *known = is_plainer(witness.plainness, known->plainness) ? witness : *known;
            return;
        }
    }
    LIST_ADD(arena, *witnesses, witness);
}

// With no op to blame, it is the wrong buffer's arg, or else the launch.
static struct place place_to_blame(const struct search_space *space, const struct outcome *outcome,
                                   const struct ir_location *location) {
    const struct subject *subject = space->subject;
    bool has_buffer = outcome->finding >= FINDING_MISMATCH && outcome->finding < FINDING_STDOUT;
    struct position at = has_buffer ? subject->buffers.items[outcome->buffer].place
                                    : subject->launches.items[0].place;
    return location ? place_of(space->arena, subject, location)
                    : (struct place){subject->path, at.line, at.column};
}

// A timeout may be only the interpreter's limit. A case that expects an assertion somewhere allows
// inputs that fail one, and its reference cannot say which those are.
static bool is_certain_failure(const struct case_file *file, enum finding finding) {
    bool may_assert = false;
    LIST_EACH (input, file->inputs) {
        may_assert |= input->expects_assert;
    }
    return finding_detects(finding) && finding != FINDING_TIMEOUT &&
           !(finding == FINDING_ASSERT && may_assert);
}

bool witness_note(witness_list *witnesses, const struct search_space *space,
                  const struct bench *bench, const struct proposal *proposal) {
    size_t last = bench->inputs.count - 1;
    const struct outcome *outcome = &bench->inputs.items[last].outcome;
    struct witness witness = {.defect.case_name = space->subject->name, .proposal = *proposal};
    for (int i = 0; i <= HAZARD_COUNT; i++) {
        const struct incident *harm =
            i < HAZARD_COUNT ? &outcome->hazards[i] : &outcome->stray_write;
        if (harm->text[0] &&
            harm_as_defect(space->arena, i < HAZARD_COUNT ? (enum harm)i : HARM_STRAY_WRITE,
                           harm->text, &witness.defect)) {
            witness.defect.place = place_to_blame(space, outcome, harm->location);
            witness.plainness = plainness_of(space, proposal, false);
            add(witnesses, space->arena, witness);
        }
    }
    bool fails = is_certain_failure(space->file, outcome->finding);
    if (fails && !(outcome->finding == FINDING_GUARD && outcome->stray_write.text[0])) {
        const struct ir_location *location = outcome->evidence.location;
        witness.defect.kind = DEFECT_FAILS_INPUT;
        witness.defect.place =
            place_to_blame(space, outcome, location ? location : blame_store(bench, last));
        witness.defect.message =
            arena_format(space->arena, "the original fails on an input of its domain: %s",
                         outcome->evidence.text);
        witness.plainness = plainness_of(space, proposal, outcome->error < GROSS_ERROR);
        add(witnesses, space->arena, witness);
    }
    return fails;
}

struct reduction {
    witness_list *witnesses;
    size_t index;
    const struct search_space *space;
    void (*attempt)(void *context, struct proposal proposal);
    void *context;
};

// An attempt may add to the list, and so move it.
static const struct witness *current(const struct reduction *r) {
    return &r->witnesses->items[r->index];
}

static void attempt_if_plainer(const struct reduction *r, struct proposal proposal) {
    struct plainness now = current(r)->plainness;
    if (proposal_complete(r->space, &proposal) &&
        is_plainer(plainness_of(r->space, &proposal, now.obscurity >= 2), now)) {
        r->attempt(r->context, proposal);
    }
}

static void reduce_once(const struct reduction *r) {
    const struct search_space *space = r->space;
    struct proposal as_given = current(r)->proposal;
    as_given.layout = LAYOUT_AS_GIVEN;
    attempt_if_plainer(r, as_given);
    for (size_t i = 0; i < space->subject->buffers.count; i++) {
        attempt_if_plainer(r,
                           proposal_with_data(space, &current(r)->proposal, i, PROPOSAL_AS_MODEL));
    }
    LIST_EACH (parameter, space->parameters) {
        struct number usual = space->subject->params.items[parameter->index].value;
        attempt_if_plainer(r, proposal_with(space, &current(r)->proposal, parameter, usual));
        for (size_t i = 0; parameter->is_size && i < parameter->values.count; i++) {
            attempt_if_plainer(r, proposal_with(space, &current(r)->proposal, parameter,
                                                parameter->values.items[i]));
        }
    }
}

void witness_reduce(witness_list *witnesses, const struct search_space *space,
                    void (*attempt)(void *context, struct proposal proposal), void *context) {
    struct reduction r = {witnesses, 0, space, attempt, context};
    for (; r.index < witnesses->count; r.index++) {
        for (int round = 0; round < MOST_ROUNDS; round++) {
            struct plainness before = current(&r)->plainness;
            reduce_once(&r);
            if (!is_plainer(current(&r)->plainness, before)) {
                break;
            }
        }
    }
}
