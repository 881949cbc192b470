#include "launch/function.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/heap.h"
#include "base/json.h"
#include "case/yaml/document.h"
#include "engine/places.h"
#include "launch/contract/contracts.h"
#include "mutators/catalogue.h"
#include "subject/symbol.h"

#include <pthread.h>

static void shorten(const char **path, const char *root) {
    *path = place_shorten(*path, root);
}

static void shorten_paths(struct table *table, const char *root) {
    table->result->root = arena_string(&table->result->arena, root);
    shorten(&table->result->path, root);
    shorten(&table->function.start.file, root);
    for (size_t i = 0; i < table->result->sources.count; i++) {
        shorten(&table->result->sources.items[i].path, root);
    }
    for (size_t i = 0; i < table->waivers.count; i++) {
        shorten(&table->waivers.items[i].place.file, root);
    }
    LIST_EACH (note, table->notes) {
        shorten(&note->place.file, root);
    }
    for (size_t i = 0; i < table->rows.count; i++) {
        struct mutant_result *record = &table->rows.items[i].record;
        shorten(&record->place.file, root);
        for (size_t k = 0; k < record->callers.count; k++) {
            shorten(&record->callers.items[k].file, root);
        }
    }
}

static bool reads_nan(const struct tileref_study_options *options) {
    bool found = false;
    for (size_t k = 0; k < options->kernel_count; k++) {
        found |= options->kernels[k]->premises.reads_nan;
    }
    return found;
}

// If its name does not say, it may.
static bool has_constants(const struct subject *subject) {
    struct arena arena = {0};
    struct symbol symbol;
    bool has =
        !symbol_decode(&arena, subject->launches.items[0].entry, &symbol) || symbol.has_constants;
    arena_free(&arena);
    return has;
}

unsigned function_contradicted(const struct tileref_study_options *options) {
    unsigned contradicted = 0;
    for (size_t k = 0; k < options->kernel_count; k++) {
        contradicted |= options->kernels[k]->premises.contradicted;
    }
    return contradicted;
}

// A kernel that was never saved gets the name that the plugin would save it under.
static void add_kernels(struct table *table, const struct tileref_study_options *options) {
    unsigned contradicted = function_contradicted(options);
    bool pins_nan = reads_nan(options);
    for (size_t k = 0; k < options->kernel_count; k++) {
        const struct tileref_kernel *kernel = options->kernels[k];
        const char *name =
            k ? arena_format(&table->result->arena, "%s-%zu", options->name, k + 1) : options->name;
        struct specialisation own = {
            .subject = pins_nan ? &kernel->with_nan : &kernel->subject,
            .selection = &kernel->selection,
            .name = kernel->case_name ? kernel->case_name : name,
            .legal = contracts_apply(&table->result->arena, kernel, NULL),
            .contradicted = contradicted,
            .has_constants = has_constants(&kernel->subject),
            .inputs = recording_hash(&kernel->recording),
            .tested = &kernel->tested,
        };
        LIST_PUSH(table->specialisations, own);
    }
}

// Every table takes a glob, since it is stale only if none of them needs it.
static void add_waiver(struct table *table, const char *mutant, const char *reason,
                       struct place place) {
    struct arena *arena = &table->result->arena;
    bool is_ours = waiver_may_be_glob(mutant) || selection_id_is_of(mutant, table->function.name) ||
                   (table->other_name && selection_id_is_of(mutant, table->other_name));
    LIST_EACH (own, table->specialisations) {
        is_ours |= selection_id_is_of(mutant, own->name);
    }
    if (is_ours) {
        place.file = arena_string(arena, place.file);
        LIST_PUSH(table->waivers, (struct waiver){arena_string(arena, mutant),
                                                  arena_string(arena, reason), .place = place});
    }
}

// The tests launch every specialisation that there is to be, so each comment in these files counts.
static bool add_comments(struct table *table, struct error *error) {
    struct arena *arena = &table->result->arena;
    origin_files origins = {0};
    waiver_list comments = {0};
    LIST_EACH (own, table->specialisations) {
        origins_add(arena, own->subject, &origins);
    }
    bool ok = waiver_read_comments(arena, &origins, true, &comments, error);
    LIST_EACH (comment, comments) {
        LIST_PUSH(table->waivers, *comment);
    }
    return ok;
}

static bool apply_settings(struct table *table, const struct tileref_settings *settings,
                           struct error *error) {
    struct changes *changes = settings->selection.changes;
    table->cache = settings->cache;
    table->tool = settings->tool;
    bool ok = true;
    LIST_EACH (own, table->specialisations) {
        struct selection *selection = ARENA_NEW(&table->result->arena, struct selection, 1);
        *selection = settings->selection;
        selection->mutators = own->selection->mutators;
        own->selection = selection;
        ok = ok &&
             (!changes || changes_read(changes, own->subject, table->function.start.file, error));
    }
    LIST_EACH (waiver, settings->waivers) {
        add_waiver(table, waiver->mutant, waiver->reason, waiver->place);
    }
    return ok && add_comments(table, error);
}

// It leaves out paths, which may differ from shard to shard.
static struct hash hash_work(const struct table *table) {
    struct hash work = hash_text(table->function.name);
    LIST_EACH (input, table->result->inputs) {
        hash_add_string(&work, input->name);
    }
    LIST_EACH (own, table->specialisations) {
        hash_add(&work, own->fingerprint);
    }
    LIST_EACH (row, table->rows) {
        hash_add_string(&work, row->record.id);
        hash_add_word(&work, (uint64_t)row->record.place.line << 1 | row->is_picked);
    }
    LIST_EACH (waiver, table->waivers) {
        hash_add(&work, waiver_identity(waiver, ""));
        hash_add_string(&work, waiver->reason);
    }
    return work;
}

// A mutant that gets no time for its proof is skipped: a test might take it for a survivor.
static void prove_row(void *context, size_t index) {
    struct table *table = context;
    struct row *row = &table->rows.items[index];
    if (row_is_live(row)) {
        table_prove(table, row, true);
    }
}

struct lazy_bench {
    const struct tileref_kernel *kernel;
    const atomic_bool *stop;
    pthread_mutex_t lock;
    bool is_open;
    struct bench bench;
};

static const struct bench *open_bench(void *context, size_t index) {
    struct lazy_bench *lazy = (struct lazy_bench *)context + index;
    pthread_mutex_lock(&lazy->lock);
    if (!lazy->is_open) {
        lazy->is_open = true;
        recording_open_bench(&lazy->kernel->recording, &lazy->kernel->subject, &lazy->bench);
        lazy->bench.stop = lazy->stop;
    }
    pthread_mutex_unlock(&lazy->lock);
    return &lazy->bench;
}

static void build_and_prove(struct table *table, const struct tileref_study_options *options) {
    struct lazy_bench *benches = heap_alloc(options->kernel_count, sizeof *benches);
    for (size_t k = 0; k < options->kernel_count; k++) {
        benches[k].kernel = options->kernels[k];
        benches[k].stop = table->options->stop;
        pthread_mutex_init(&benches[k].lock, NULL);
    }
    table->open_bench = open_bench;
    table->bench_context = benches;
    table_build(table, NULL);
    pool_for(table->options->pool, table->rows.count, prove_row, table);
    for (size_t k = 0; k < options->kernel_count; k++) {
        bench_close(&benches[k].bench);
        pthread_mutex_destroy(&benches[k].lock);
    }
    free(benches);
}

static void describe_function(struct case_result *result,
                              const struct tileref_study_options *options) {
    result->name = arena_string(&result->arena, options->name);
    result->path = arena_string(&result->arena, options->file);
    result->reference = "the tests' assertions";
    for (size_t i = 0; i < options->test_count; i++) {
        const char *name = arena_string(&result->arena, options->tests[i]);
        struct input_result input = {name, .hash = "", .expected_hash = ""};
        LIST_ADD(&result->arena, result->inputs, input);
    }
}

// Every shard has run every test by now, so they share out each function's mutants.
static struct mutant_share share_of(const struct tileref_settings *settings) {
    return settings && settings->shard.count
               ? (struct mutant_share){(size_t)settings->shard.index, (size_t)settings->shard.count}
               : (struct mutant_share){0, 1};
}

bool function_open_table(struct tileref_study *study, const struct tileref_study_options *options,
                         const struct tileref_settings *settings, const char *other_name,
                         struct error *error) {
    struct case_result *result = &study->result;
    struct table *table = &study->table;
    study->options.deadline =
        options->proof_seconds > 0 ? clock_seconds() + options->proof_seconds : 0;
    describe_function(result, options);
    *table = (struct table){&study->options, result,
                            .function = {result->name, {result->path, options->line, 1}},
                            .other_name = arena_string(&result->arena, other_name)};
    add_kernels(table, options);
    for (size_t i = 0; i < options->waiver_count; i++) {
        add_waiver(table, options->waivers[i].mutant, options->waivers[i].reason,
                   (struct place){.file = options->waiver_file});
    }
    if (settings && !apply_settings(table, settings, error)) {
        return false;
    }
    for (size_t k = 0; k < options->kernel_count; k++) {
        table->has_defect |= options->kernels[k]->has_defect;
    }
    table_find(table, share_of(settings));
    for (size_t i = 0; reads_nan(options) && i < table->rows.count; i++) {
        table->rows.items[i].key.text[0] = KERNEL_NAN_MARK;
    }
    const struct subject *first = options->kernel_count ? &options->kernels[0]->subject : NULL;
    if (first && settings && selection_picks(&settings->selection) && !table->picked) {
        study->why_unpicked = selection_why_none(&settings->selection, first);
    } else {
        study->options.pool = pool_create(options->threads > 1 ? options->threads : 1);
        study->options.interrupt = settings ? &settings->is_stopped : NULL;
        study->options.stop = &study->is_stopped;
        struct stop_timer *timer =
            stop_timer_start(&study->is_stopped, study->options.deadline, study->options.interrupt);
        build_and_prove(table, options);
        stop_timer_end(timer);
        pool_destroy(study->options.pool);
    }
    study->work = hash_work(table);
    table_conclude(table);
    if (first) {
        places_read_sources(result, first);
        LIST_EACH (waiver, table->waivers) {
            if (waiver_is_comment(waiver)) {
                places_read_source(result, first, waiver->place);
            }
        }
    }
    table_release_mutants(table);
    shorten_paths(table, options->root);
    return true;
}

static bool append_aliases(const struct table *table, size_t index, const char *path,
                           struct error *error) {
    struct buffer text = {0};
    bool ok = file_read(path, DOCUMENT_MAX_BYTES, &text, error);
    buffer_text(&text, "\n# The ids that these mutants have under pytest.\naliases:\n");
    LIST_EACH (row, table->rows) {
        if (row->members[index]) {
            buffer_format(&text, "  %s: ", strchr(row->members[index]->id, '/') + 1);
            json_append_document(&text, json_from_text(row->record.id), JSON_ENCODE_ANY);
        }
    }
    ok = ok && file_write(path, text.data, text.size, error);
    buffer_free(&text);
    return ok;
}

// An id depends on the Python text and on the function's other specialisations, neither of which a
// case has. So it keeps the ids themselves, of every mutator, whichever this run selects.
bool function_save_aliases(const struct tileref_study_options *options, struct error *error) {
    struct case_result result = {0};
    struct selection all = {0};
    for (size_t i = 0; i < catalogue_size; i++) {
        LIST_ADD(&result.arena, all.mutators, catalogue[i].name);
    }
    struct table table = {.result = &result,
                          .function = {options->name, {options->file, options->line, 1}}};
    add_kernels(&table, options);
    LIST_EACH (own, table.specialisations) {
        own->selection = &all;
    }
    table_find(&table, (struct mutant_share){0, 1});
    bool ok = true;
    for (size_t k = 0; ok && k < options->kernel_count; k++) {
        const char *path = options->kernels[k]->case_path;
        ok = !path || append_aliases(&table, k, path, error);
    }
    table_free(&table);
    case_result_free(&result);
    return ok;
}
