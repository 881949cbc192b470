// The mutant table: it finds, merges, names, builds, proves and waives the mutants of one kernel.
// A row is one change to the source, made in every specialisation that has its site. A case file is
// a table over one specialisation.
#pragma once

#include "engine/bench.h"
#include "engine/findings/needs.h"
#include "engine/findings/tested.h"
#include "engine/listing.h"
#include "engine/options.h"
#include "engine/verdict.h"
#include "mutate/source_id.h"
#include "prove/prove.h"
#include "source/waiver.h"

enum {
    TABLE_HELD_OPS = 1 << 20, // in all the mutants that a table holds built at once
};

struct specialisation {
    // The caller sets these.
    const struct subject *subject;
    const struct selection *selection;
    const char *name;            // of the case that it is, or would be saved as
    const struct bench *bench;   // every proof is checked on its inputs, which the original has run
    const struct subject *legal; // `subject`, or a copy with a wider domain, for proofs
    unsigned contradicted;       // the assumptions that proofs may not make
    bool has_constants;          // whose values the tests chose
    struct hash inputs;          // of all that is on the bench; only a cache needs it
    const struct tested *tested; // for findings; NULL if the bench has every input
    bool is_too_large;           // to build whole, so only the mutants that are picked are found

    struct mutant_set mutants;
    struct prover *prover;
    struct hash fingerprint; // the original's
    struct hash hash;        // likewise
    struct listing *listings;
};

struct row {
    struct mutant **members; // one for each specialisation; NULL where it lacks the site
    size_t first;            // the first that has it
    const struct mutator *mutator;
    struct hash_hex key;         // see `source_key` in mutant.h
    name_list copy_ids;          // those of its ids that once meant only a part of it
    const struct waiver *waiver; // that names it, or NULL
    bool is_picked;              // by the selection; the rest only show which are duplicates
    bool is_ours;                // it is picked, and this shard judges it
    struct hash fingerprint;     // of all its members
    struct hash *hashes;         // of each, with its original
    struct hash hash;            // of the first
    struct buffer diff;          // likewise
    char *before;                // likewise; see rewrite.h
    char *after;
    bool is_unchanged;        // it has the original's canonical form
    struct hash identity;     // see row_cache.h
    const struct row *keeper; // that has its fingerprint and is kept; only within table_build
    bool was_sought;          // its proof
    char *proof;              // that was found, which runs have yet to confirm; or NULL
    unsigned assumes;         // what that leans on
    char *refutation;         // says that a run contradicted a proof; or NULL
    struct facts facts;
    struct guess guess;
    struct mutant_result record; // all but the verdict
};

struct table {
    // The caller sets these. The result must have its name and its inputs, and its arena holds
    // what the table names.
    const struct run_options *options;
    struct case_result *result;
    LIST(struct specialisation) specialisations;
    waiver_list waivers;
    // With a function, ids come from its source, and rows are in the order of their places.
    // Without, there is one specialisation.
    struct source_function function;
    const char *other_name; // that the function's ids also answer to, or NULL
    struct policy policy;
    bool lacks_inputs; // only some of the tests ran, so there may be more specialisations
    bool has_defect;   // the tests' own launches have shown one in the original
    const char *cache; // the folder that keeps what building and proving find, or NULL
    struct hash tool;  // of this build, which is part of every key there
    // If not NULL, gives each specialisation's bench in place of its `bench`, so that one which is
    // never needed is never run. Threads call it at once.
    const struct bench *(*open_bench)(void *context, size_t specialisation);
    void *bench_context;

    LIST(struct row) rows;
    remark_list notes;   // on the original; only the first shard has them
    struct hash sources; // of the files that the rows' words come from; only a cache needs it
    size_t picked;       // of them
    bool keeps_modules;  // as a small case does; otherwise each is built only while it is needed
};

// Makes the rows, and gives each its ids and its waiver, and picks those to judge.
void table_find(struct table *table, struct mutant_share share);
// Builds every mutant, and finds those that are invalid, duplicates, or the original in canonical
// form. With a reason to `skip`, or once the run is stopped, they are skipped instead.
void table_build(struct table *table, const char *skip);

// Each of these runs what it proves on the benches, and discards a proof that a run contradicts.
// Once the run is stopped they skip the row. Threads may take different rows at once.
// Seeks a proof that holds in every specialisation. Failing costs more than running, so if it
// `screens`, it does not try for a row that the first few inputs tell from the original.
void table_prove(const struct table *table, struct row *row, bool screens);
// For a row that has the fingerprint of its keeper, which no other thread may be building.
void table_confirm_duplicate(const struct table *table, struct row *row);

// Once the run is stopped, marks the row skipped and returns true.
bool table_skip_if_stopped(const struct table *table, struct row *row);
// As interpretation_judge, for the row's built mutant. A stop that cuts it short skips the row.
void table_interpret(const struct table *table, const struct bench *bench, struct row *row,
                     struct observations *seen);
void table_release_unless_kept(const struct table *table, struct mutant *mutant);

// Whether this shard has to run it, as it always does one that a waiver names.
bool row_is_live(const struct row *row);

static inline struct mutant *row_mutant(const struct row *row) {
    return row->members[row->first];
}

static inline struct verdict row_verdict(const struct table *table, const struct row *row) {
    return verdict_decide(&row->facts, &table->policy, row->waiver ? row->waiver->reason : NULL);
}

// As row_verdict, once the waivers that are globs or comments have had their word.
struct verdict table_verdict(const struct table *table, const struct row *row);

// Records harm that the original does: as a warning once for each kind, and as a defect once for
// each place. That kind then traps no mutant.
void table_add_original_harm(struct table *table, size_t input, enum harm kind,
                             const char *evidence, struct place place);

// Writes this shard's verdicts, and what came of the waivers, into the result. It may be repeated.
void table_conclude(struct table *table);

// Frees the mutants, after which the subjects may go. Observations can still be added and
// concluded.
void table_release_mutants(struct table *table);
void table_free(struct table *table);
