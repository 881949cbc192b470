// Setting a row aside takes two things: a proof, and runs that do not contradict it.
#include "engine/comparison.h"
#include "engine/table.h"

static const char *seek_proof(const struct table *table, struct row *row) {
    const char *proof = "";
    for (size_t k = table->specialisations.count; proof && k-- > 0;) {
        struct mutant *member = row->members[k];
        struct error ignored;
        if (member) {
            proof =
                mutant_build(member, &ignored)
                    ? prover_equivalent(table->specialisations.items[k].prover, &member->variant)
                    : NULL;
            table_release_unless_kept(table, member);
        }
    }
    return proof;
}

// A case's inputs are its bench's. A test's are launches, which have no names.
static void refute(const struct table *table, struct row *row, const char *twin,
                   const struct difference *difference) {
    struct buffer text = {0};
    buffer_format(&text, "%s was proved to equal %s, but on ", row->record.id, twin);
    if (table->function.name) {
        buffer_text(&text, "a launch of the tests");
    } else {
        buffer_format(&text, "input '%s'", table->result->inputs.items[difference->input].name);
    }
    buffer_format(&text, " %s. The proof is discarded. Please report this bug of tileref-mutate",
                  difference->text);
    row->refutation = text.data;
}

static void confirm_proof(const struct table *table, struct row *row, const char *proof) {
    for (size_t k = row->first; k < table->specialisations.count && !row->refutation; k++) {
        const struct specialisation *own = &table->specialisations.items[k];
        struct mutant *member = row->members[k];
        struct difference difference;
        struct error ignored;
        if (member && mutant_build(member, &ignored)) {
            row->assumes = prover_assumptions(own->prover, &member->variant, row->assumes);
            row->assumes |= own->has_constants ? ASSUME_CONSTANTS : 0;
            if (comparison_finds_difference(own->bench, NULL, member,
                                            row->assumes & ASSUME_ANY_ZERO, &difference)) {
                refute(table, row, "the original", &difference);
            }
            table_release_unless_kept(table, member);
        }
    }
    row->facts.proof = row->refutation ? NULL : proof;
}

void table_prove(const struct table *table, struct row *row) {
    const char *proof = row->facts.proof || row->refutation ? NULL : seek_proof(table, row);
    if (proof) {
        confirm_proof(table, row, proof);
    }
}

// Rows with one fingerprint have members in the same specialisations.
void table_confirm_duplicate(const struct table *table, struct row *row) {
    for (size_t k = row->first; k < table->specialisations.count && !row->refutation; k++) {
        const struct specialisation *own = &table->specialisations.items[k];
        struct mutant *member = row->members[k];
        if (!member || !own->bench->inputs.count) {
            continue;
        }
        struct mutant twin = *row->twins[k];
        struct difference difference;
        struct error ignored;
        if (mutant_build(&twin, &ignored) && mutant_build(member, &ignored) &&
            comparison_finds_difference(own->bench, &twin, member, false, &difference)) {
            refute(table, row, row->facts.duplicate_of, &difference);
            row->facts.duplicate_of = NULL;
        }
        table_release_unless_kept(table, &twin);
        table_release_unless_kept(table, member);
    }
}
