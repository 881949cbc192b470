#include "engine/judge.h"

#include "engine/device.h"
#include "engine/interpretation.h"

struct judging {
    struct table *table;
    const struct bench *bench;
};

// A proof is only sought for a mutant that the interpreter did not detect, which saves most of
// them.
static void interpret_and_prove(void *context, size_t index) {
    const struct judging *judging = context;
    const struct table *table = judging->table;
    const struct run_options *options = table->options;
    struct row *row = &table->rows.items[index];
    if (!row_is_live(row) || table_skip_if_stopped(table, row)) {
        return;
    }
    if (options->mutant_progress) {
        options->mutant_progress(options->progress_context, table->result->name, index,
                                 table->rows.count);
    }
    struct observations *seen =
        options->backend & BACKEND_CUDA ? &row->facts.second : &row->facts.seen;
    if ((options->backend & BACKEND_CPU) && mutant_build(row_mutant(row), &(struct error){0})) {
        interpretation_start(seen, judging->bench, row_mutant(row));
        table_interpret(table, judging->bench, row, seen);
    }
    if (verdict_admits_proof(seen, &table->policy)) {
        table_prove(table, row, false);
    }
    table_release_unless_kept(table, row_mutant(row));
}

bool judge_table(struct table *table, const struct bench *bench, struct error *error) {
    table->policy.compares_backends = table->options->backend == BACKEND_BOTH;
    for (size_t i = 0; i < bench->inputs.count; i++) {
        table->policy.doubts_interpreter |=
            bench->inputs.items[i].outcome.finding != FINDING_ACCEPTED;
    }
    pool_for(table->options->pool, table->rows.count, interpret_and_prove,
             &(struct judging){table, bench});
    return !table->options->device || device_judge(table, bench, error);
}
