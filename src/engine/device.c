#include "engine/device.h"

#include "base/die.h"
#include "base/heap.h"
#include "engine/interpretation.h"

enum {
    SLOW_COMPILE_SECONDS = 3,
};

// The jobs of one call to the backend, and whose they are.
struct round {
    const struct table *table;
    const struct bench *bench;
    struct arena arena;
    LIST(struct cuda_job) jobs;
    LIST(struct row *) rows;
};

static bool submit(const struct bench *bench, const struct run_options *options,
                   struct cuda_job *jobs, size_t job_count, bool alone, struct error *error) {
    struct arena arena = {0};
    size_t count = bench->inputs.count;
    struct oracle *oracles = ARENA_NEW(&arena, struct oracle, count);
    uint64_t *trips = ARENA_NEW(&arena, uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        oracles[i] = bench->inputs.items[i].oracle;
        trips[i] = bench->inputs.items[i].outcome.trips;
    }
    struct cuda_batch batch = {
        .subject = bench->subject,
        .oracles = oracles,
        .trips = trips,
        .input_count = count,
        .jobs = jobs,
        .job_count = job_count,
        .original_seconds = bench->compile_seconds,
        .alone = alone,
    };
    bool ok =
        job_count == 0 || (options->compile_only ? cuda_compile(options->device, &batch, error)
                                                 : cuda_judge(options->device, &batch, error));
    arena_free(&arena);
    return ok;
}

bool device_run_original(struct bench *bench, const struct run_options *options,
                         struct cuda_job *job, struct error *error) {
    struct arena arena = {0};
    size_t *order = ARENA_NEW(&arena, size_t, bench->inputs.count);
    for (size_t i = 0; i < bench->inputs.count; i++) {
        order[i] = i;
    }
    job->order = order;
    job->order_count = bench->inputs.count;
    bool ok = submit(bench, options, job, 1, true, error);
    job->order = NULL;
    bench->compile_seconds = job->compile_seconds;
    arena_free(&arena);
    return ok;
}

static void add_job(struct round *round, struct row *row) {
    const struct run_options *options = round->table->options;
    struct observations *seen = &row->facts.seen;
    if (!options->compile_only) {
        interpretation_start(seen, round->bench, row_mutant(row));
    }
    struct cuda_job job = {
        .variant = row_mutant(row)->variant,
        .order = seen->order,
        .order_count = seen->order_count,
        .run_all = options->full_matrix,
        .may_trap = finding_ends_launch(row->facts.second.finding),
        .outcomes = ARENA_NEW(&round->arena, struct outcome, round->bench->inputs.count),
    };
    LIST_ADD(&round->arena, round->jobs, job);
    LIST_ADD(&round->arena, round->rows, row);
}

static void observe(void *context, size_t index) {
    const struct round *round = context;
    const struct run_options *options = round->table->options;
    const struct cuda_job *job = &round->jobs.items[index];
    struct row *row = round->rows.items[index];
    struct observations *seen = &row->facts.seen;
    const char *stop = job->status == CUDA_PENDING ? run_options_why_stop(options) : NULL;
    if (job->status == CUDA_REFUSED || job->status == CUDA_UNSUPPORTED) {
        seen->refusal = heap_string(job->message);
    } else if (job->status != CUDA_DONE) {
        observations_skip(seen,
                          options->compile_only ? "compiler"
                          : stop                ? stop
                                                : "machine",
                          job->message);
    } else if (!options->compile_only) {
        for (size_t i = 0; i < job->order_count; i++) {
            observations_add(seen, job->order[i], &job->outcomes[job->order[i]]);
        }
        observations_finish(seen);
        seen->was_late = job->was_late;
        if (seen->finding == FINDING_ACCEPTED) {
            table_interpret(round->table, round->bench, row, seen);
        }
    }
    if (!options->compile_only && verdict_needs_second_opinion(seen) && !row->facts.second.cells) {
        interpretation_start(&row->facts.second, round->bench, row_mutant(row));
        table_interpret(round->table, round->bench, row, &row->facts.second);
    }
}

static bool play(struct round *round, bool alone, struct error *error) {
    const struct run_options *options = round->table->options;
    if (!submit(round->bench, options, round->jobs.items, round->jobs.count, alone, error)) {
        return false;
    }
    pool_for(options->pool, round->jobs.count, observe, round);
    return true;
}

static bool interpreter_accepts(const struct bench *bench, const struct row *row) {
    struct observations seen = {0};
    interpretation_start(&seen, bench, row_mutant(row));
    interpretation_judge(bench, row_mutant(row), false, &seen);
    bool accepts = seen.finding == FINDING_ACCEPTED;
    observations_free(&seen);
    return accepts;
}

// A schema may be compiled differently from the mutant that a user would ship, so a mutant is only
// called a survivor once it has survived alone; or, if that would be slow, on the interpreter too.
// A fault that was not believed is also tried alone.
static bool must_run_alone(const struct round *round, size_t index) {
    const struct row *row = round->rows.items[index];
    const struct cuda_job *job = &round->jobs.items[index];
    struct verdict verdict = row_verdict(round->table, row);
    bool is_slow = round->bench->compile_seconds > SLOW_COMPILE_SECONDS;
    return job->in_schema && job->status == CUDA_DONE && !verdict.off_device &&
           !status_detects(verdict.cuda_status) &&
           !(is_slow && row->facts.seen.finding == FINDING_ACCEPTED &&
             interpreter_accepts(round->bench, row));
}

// Rows that are next to each other, and whose mutants can all be held built at once.
struct batch {
    const struct table *table;
    struct row *rows;
    size_t count;
};

// A live row's mutant has been built before, so this cannot fail.
static void build_row(void *context, size_t index) {
    const struct batch *batch = context;
    struct row *row = &batch->rows[index];
    if (row_is_live(row) && !table_skip_if_stopped(batch->table, row)) {
        REQUIRE(mutant_build(row_mutant(row), &(struct error){0}));
    }
}

static bool judge_batch(struct batch batch, const struct bench *bench, struct error *error) {
    struct round together = {batch.table, .bench = bench};
    struct round alone = together;
    pool_for(batch.table->options->pool, batch.count, build_row, &batch);
    for (size_t i = 0; i < batch.count; i++) {
        if (row_is_live(&batch.rows[i])) {
            add_job(&together, &batch.rows[i]);
        }
    }
    bool ok = play(&together, false, error);
    for (size_t i = 0; ok && i < together.jobs.count; i++) {
        if (must_run_alone(&together, i)) {
            add_job(&alone, together.rows.items[i]);
        }
    }
    ok = ok && play(&alone, true, error);
    arena_free(&together.arena);
    arena_free(&alone.arena);
    for (size_t i = 0; i < batch.count; i++) {
        table_release_unless_kept(batch.table, row_mutant(&batch.rows[i]));
    }
    return ok;
}

bool device_judge(struct table *table, const struct bench *bench, struct error *error) {
    bool ok = true;
    for (size_t next = 0; ok && next < table->rows.count;) {
        struct batch batch = {table, &table->rows.items[next], 0};
        for (size_t ops = 0; next < table->rows.count && ops < TABLE_HELD_OPS; batch.count++) {
            const struct row *row = &table->rows.items[next++];
            ops += row_is_live(row) ? mutant_ops(row_mutant(row)) : 0;
        }
        ok = judge_batch(batch, bench, error);
    }
    return ok;
}
