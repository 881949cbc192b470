// Setting a row aside takes two things: a proof, and runs that do not contradict it.
#include "base/heap.h"
#include "engine/comparison.h"
#include "engine/row_cache.h"

enum {
    // The lanes that the original computes on the inputs that a row is screened on. They take about
    // as long as a proof that fails.
    SCREENING_WORK = 1 << 22,
};

static const struct bench *bench_of(const struct table *table, size_t index) {
    return table->open_bench ? table->open_bench(table->bench_context, index)
                             : table->specialisations.items[index].bench;
}

// The row's member in that specialisation, built. NULL if it has none, or if the run is stopped,
// which skips the row.
static struct mutant *take_member(const struct table *table, struct row *row, size_t index) {
    struct mutant *member = row->members[index];
    return member && !table_skip_if_stopped(table, row) && mutant_build(member, &(struct error){0})
               ? member
               : NULL;
}

// Any difference that this finds would also refute a proof, whatever that assumes of zeros.
static bool is_told_apart(const struct table *table, struct row *row) {
    bool differs = false;
    for (size_t k = row->first; k < table->specialisations.count && !differs; k++) {
        struct mutant *member = take_member(table, row, k);
        if (!member) {
            continue;
        }
        struct bench few = *bench_of(table, k);
        size_t count = 0;
        for (uint64_t work = 0; count < few.inputs.count && work < SCREENING_WORK; count++) {
            work += few.inputs.items[count].outcome.work;
        }
        few.inputs.count = count;
        differs = comparison_finds_difference(&few, NULL, member, true, &(struct difference){0});
        table_release_unless_kept(table, member);
    }
    return differs;
}

static void seek_proof(const struct table *table, struct row *row) {
    const char *proof = "";
    for (size_t k = table->specialisations.count; proof && k-- > 0;) {
        if (row->members[k]) {
            struct mutant *member = take_member(table, row, k);
            const struct prover *prover = table->specialisations.items[k].prover;
            proof = member ? prover_equivalent(prover, &member->variant) : NULL;
            table_release_unless_kept(table, row->members[k]);
        }
    }
    for (size_t k = row->first; proof && k < table->specialisations.count; k++) {
        const struct specialisation *own = &table->specialisations.items[k];
        struct mutant *member = take_member(table, row, k);
        if (member) {
            row->assumes = prover_assumptions(own->prover, &member->variant, row->assumes);
            row->assumes |= own->has_constants ? ASSUME_CONSTANTS : 0;
            table_release_unless_kept(table, member);
        }
    }
    row->proof = proof ? heap_string(proof) : NULL;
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

// Runs the row beside `keeper`, or beside the original if that is NULL. Rows with one fingerprint
// have members in the same specialisations. The keeper's are built as copies, since other threads
// may want them too.
static bool runs_agree(const struct table *table, struct row *row, const struct row *keeper) {
    struct hash identity = keeper ? keeper->identity : (struct hash){0};
    if (row_cache_recall_agreement(table, row, identity)) {
        return true;
    }
    for (size_t k = row->first; k < table->specialisations.count && !row->refutation; k++) {
        struct mutant *member = take_member(table, row, k);
        if (!member) {
            continue;
        }
        struct mutant twin = keeper ? *keeper->members[k] : (struct mutant){0};
        struct difference difference;
        if ((!keeper || mutant_build(&twin, &(struct error){0})) &&
            comparison_finds_difference(bench_of(table, k), keeper ? &twin : NULL, member,
                                        !keeper && (row->assumes & ASSUME_ANY_ZERO), &difference)) {
            refute(table, row, keeper ? keeper->record.id : "the original", &difference);
        }
        table_release_unless_kept(table, &twin);
        table_release_unless_kept(table, member);
    }
    if (row->refutation || table_skip_if_stopped(table, row)) {
        return false;
    }
    row_cache_keep_agreement(table, row, identity);
    return true;
}

void table_prove(const struct table *table, struct row *row, bool screens) {
    if (row->was_sought || row->refutation) {
        return;
    }
    row->was_sought = true;
    if (!row_cache_recall_proof(table, row)) {
        if (!screens || !is_told_apart(table, row)) {
            seek_proof(table, row);
        }
        if (table_skip_if_stopped(table, row)) {
            return;
        }
        row_cache_keep_proof(table, row);
    }
    row->facts.proof = row->proof && runs_agree(table, row, NULL) ? row->proof : NULL;
}

void table_confirm_duplicate(const struct table *table, struct row *row) {
    row->facts.duplicate_of = runs_agree(table, row, row->keeper) ? row->keeper->record.id : NULL;
}
