#include "launch/function.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/heap.h"
#include "base/json.h"
#include "case/yaml/document.h"
#include "engine/places.h"
#include "mutators/catalogue.h"
#include "subject/symbol.h"

static void shorten(const char **path, const char *root) {
    size_t length = root && *path ? strlen(root) : 0;
    *path += length && strncmp(*path, root, length) == 0 && (*path)[length] == '/' ? length + 1 : 0;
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

// A kernel that was never saved gets the name that the plugin would save it under. What one launch
// contradicts is assumed in no specialisation.
static void add_kernels(struct table *table, const struct tileref_study_options *options) {
    unsigned contradicted = 0;
    for (size_t k = 0; k < options->kernel_count; k++) {
        contradicted |= options->kernels[k]->premises.contradicted;
    }
    bool pins_nan = reads_nan(options);
    for (size_t k = 0; k < options->kernel_count; k++) {
        const struct tileref_kernel *kernel = options->kernels[k];
        const char *name =
            k ? arena_format(&table->result->arena, "%s-%zu", options->name, k + 1) : options->name;
        struct specialisation own = {
            .subject = pins_nan ? &kernel->with_nan : &kernel->subject,
            .selection = &kernel->selection,
            .name = kernel->case_name ? kernel->case_name : name,
            .legal = &kernel->premises.legal,
            .contradicted = contradicted,
            .has_constants = has_constants(&kernel->subject),
        };
        LIST_PUSH(table->specialisations, own);
    }
}

static void add_waivers(struct table *table, const struct tileref_study_options *options) {
    struct arena *arena = &table->result->arena;
    for (size_t i = 0; i < options->waiver_count; i++) {
        const struct tileref_waiver *waiver = &options->waivers[i];
        bool is_ours = selection_id_is_of(waiver->mutant, options->name);
        for (size_t k = 0; k < table->specialisations.count; k++) {
            is_ours |= selection_id_is_of(waiver->mutant, table->specialisations.items[k].name);
        }
        if (is_ours) {
            struct waiver own = {arena_string(arena, waiver->mutant),
                                 arena_string(arena, waiver->reason),
                                 .place.file = arena_string(arena, options->waiver_file)};
            LIST_PUSH(table->waivers, own);
        }
    }
}

// A mutant that gets no time for its proof is skipped: a test might take it for a survivor.
static void prove_row(void *context, size_t index) {
    struct table *table = context;
    struct row *row = &table->rows.items[index];
    if (row_is_live(row) && !table_skip_if_stopped(table, row)) {
        table_prove(table, row);
    }
}

struct proving {
    const struct tileref_study_options *options;
    struct bench *benches; // one for each kernel
};

static void open_bench(void *context, size_t index) {
    const struct proving *proving = context;
    const struct tileref_kernel *kernel = proving->options->kernels[index];
    recording_open_bench(&kernel->recording, &kernel->subject, &proving->benches[index]);
}

static void build_and_prove(struct table *table, const struct tileref_study_options *options) {
    struct pool *pool = table->options->pool;
    struct proving proving = {options, heap_alloc(options->kernel_count, sizeof(struct bench))};
    pool_for(pool, options->kernel_count, open_bench, &proving);
    for (size_t k = 0; k < options->kernel_count; k++) {
        table->specialisations.items[k].bench = &proving.benches[k];
    }
    table_build(table, NULL);
    pool_for(pool, table->rows.count, prove_row, table);
    for (size_t k = 0; k < options->kernel_count; k++) {
        bench_close(&proving.benches[k]);
    }
    free(proving.benches);
}

void function_open_table(struct tileref_study *study, const struct tileref_study_options *options) {
    struct case_result *result = &study->result;
    struct table *table = &study->table;
    study->options.deadline =
        options->proof_seconds > 0 ? clock_seconds() + options->proof_seconds : 0;
    result->name = arena_string(&result->arena, options->name);
    result->path = arena_string(&result->arena, options->file);
    result->reference = "the tests' assertions";
    for (size_t i = 0; i < options->test_count; i++) {
        struct input_result input = {arena_string(&result->arena, options->tests[i]), "", "", 0};
        LIST_ADD(&result->arena, result->inputs, input);
    }
    study->options.pool = pool_create(options->threads > 1 ? options->threads : 1);
    *table = (struct table){&study->options, result,
                            .function = {result->name, {result->path, options->line, 1}}};
    add_kernels(table, options);
    add_waivers(table, options);
    table_find(table, (struct mutant_share){0, 1});
    for (size_t i = 0; reads_nan(options) && i < table->rows.count; i++) {
        table->rows.items[i].key.text[0] = KERNEL_NAN_MARK;
    }
    build_and_prove(table, options);
    pool_destroy(study->options.pool);
    table_conclude(table);
    if (options->kernel_count) {
        places_read_sources(result, &options->kernels[0]->subject);
    }
    table_release_mutants(table);
    shorten_paths(table, options->root);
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
