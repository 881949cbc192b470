// Merging the mutants of several specialisations by source site.
#include "api/study.h"

#include "api/kernel.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/heap.h"
#include "case/run/duplicates.h"
#include "case/run/places.h"
#include "report/diagnostic.h"

#include <stdlib.h>

enum {
    SITE_DIGITS_MASK = 0xffffff,
};

// The mutants at one site.
struct family {
    const char *key;
    struct entrant **members; // for each kernel; NULL where it has none
    size_t first;             // the first kernel that has one
    struct mutant_result record;
    size_t index; // in the result
};

struct merger {
    struct arena arena;
    const struct tileref_study_options *options;
    struct tileref_study *study;
    struct docket *dockets; // one for each kernel, which lends it the case and the mutants
    LIST(struct family) families;
    struct map family_of_key;
    double deadline;
};

static uint64_t word_of(const char *text) {
    return hash_bytes(text, strlen(text)).low;
}

static void fingerprint_mutant(void *context, size_t index) {
    struct docket *docket = context;
    struct entrant *entrant = &docket->entrants[index];
    struct error error = {0};
    // A copy, so that its module goes at once and the kernel's own stays.
    struct mutant mutant = docket->mutants.mutants.items[index];
    mutant.variant.module = NULL;
    entrant->mutant = &docket->mutants.mutants.items[index];
    if (!mutant_build(&mutant, &docket->file->subject, &error)) {
        entrant_set_aside(entrant, STATUS_INVALID, error.message);
        return;
    }
    entrant->fingerprint = prover_fingerprint(docket->prover, &mutant.variant);
    entrant->hash = mutant_hash(&mutant);
    mutant_release(&mutant);
}

static void add_kernel(struct merger *merger, size_t index, struct pool *pool) {
    struct tileref_kernel *kernel = merger->options->kernels[index];
    struct docket *docket = &merger->dockets[index];
    kernel_find_mutants(kernel);
    size_t count = kernel->mutants.mutants.count;
    docket->file = kernel->file;
    docket->mutants.mutants = kernel->mutants.mutants;
    docket->entrants = heap_alloc(count, sizeof *docket->entrants);
    docket->prover = prover_create(&kernel->file->subject);
    pool_for(pool, count, fingerprint_mutant, docket);
    duplicates_set_aside(docket);
    for (size_t i = 0; i < count; i++) {
        uint64_t at = merger->families.count;
        if (!map_find(&merger->family_of_key, word_of(kernel->keys[i]), &at)) {
            struct family family = {.key = kernel->keys[i], .first = index};
            family.members =
                ARENA_NEW(&merger->arena, struct entrant *, merger->options->kernel_count);
            LIST_ADD(&merger->arena, merger->families, family);
            map_put(&merger->family_of_key, word_of(family.key), at);
        }
        merger->families.items[at].members[index] = &docket->entrants[i];
    }
    struct case_result *result = &merger->study->result;
    result->unpinned =
        kernel->mutants.unpinned > result->unpinned ? kernel->mutants.unpinned : result->unpinned;
}

static const char *shorten(const char *path, const char *root) {
    size_t length = root ? strlen(root) : 0;
    return length && strncmp(path, root, length) == 0 && path[length] == '/' ? path + length + 1
                                                                             : path;
}

static void describe(struct merger *merger, struct family *family) {
    struct case_result *result = &merger->study->result;
    const struct entrant *entrant = family->members[family->first];
    const struct mutant *mutant = entrant->mutant;
    struct mutant_result *record = &family->record;
    *record = (struct mutant_result){
        .mutator = mutant->mutator->name,
        .class_name = mutant->mutator->class_name,
        .description = arena_string(&result->arena, mutant->description),
        .hash = arena_string(&result->arena, hash_hex(entrant->hash).text),
        .place = {result->path, merger->options->line, 1},
    };
    if (mutant->mutator->at_op && mutant->location && mutant->location->line) {
        places_locate_mutant(result, merger->dockets[family->first].file, mutant->location, record);
    }
}

static int by_place(const void *a, const void *b) {
    const struct mutant_result *left = &((const struct family *)a)->record;
    const struct mutant_result *right = &((const struct family *)b)->record;
    int order = strcmp(left->place.file, right->place.file);
    order = order ? order : left->place.line - right->place.line;
    order = order ? order : left->place.column - right->place.column;
    return order ? order : left->ordinal < right->ordinal ? -1 : 1;
}

// From the text of the site's line, and not its number. Sites that look alike get the next free
// hash.
static const char *make_id(struct merger *merger, const struct family *family, struct map *taken) {
    struct case_result *result = &merger->study->result;
    const struct mutant_result *record = &family->record;
    const char *source = diagnostic_source(result, record->place);
    const char *line = source ? diagnostic_line(source, record->place.line) : NULL;
    size_t indent = line ? strspn(line, " \t") : 0;
    struct hash hash =
        line ? hash_bytes(line + indent, strcspn(line + indent, "\r\n")) : (struct hash){0};
    hash_add_word(&hash, (uint64_t)record->place.column - indent);
    hash_add_string(&hash, record->mutator);
    hash_add_string(&hash, family->members[family->first]->mutant->key);
    while (map_find(taken, hash.low & SITE_DIGITS_MASK, NULL)) {
        hash_add_word(&hash, 1);
    }
    map_put(taken, hash.low & SITE_DIGITS_MASK, true);
    return arena_format(&result->arena, "%s/%s/%06x", result->name, record->mutator,
                        (unsigned)(hash.low & SITE_DIGITS_MASK));
}

static void record_sites(struct merger *merger) {
    struct tileref_study *study = merger->study;
    struct case_result *result = &study->result;
    size_t count = merger->families.count;
    size_t kernels = merger->options->kernel_count;
    for (size_t i = 0; i < count; i++) {
        describe(merger, &merger->families.items[i]);
        merger->families.items[i].record.ordinal = i;
    }
    if (count) {
        qsort(merger->families.items, count, sizeof(struct family), by_place);
    }
    study->sites = ARENA_NEW(&result->arena, struct study_site, count);
    for (size_t i = 0; i < count; i++) {
        const struct family *family = &merger->families.items[i];
        LIST_ADD(&result->arena, result->mutants, family->record);
        study->sites[i] = (struct study_site){arena_string(&result->arena, family->key),
                                              family->members[family->first]->mutant->mutator,
                                              ARENA_NEW(&result->arena, bool, kernels), true, NULL};
        for (size_t k = 0; k < kernels; k++) {
            study->sites[i].has_mutant[k] = family->members[k];
        }
    }
    result->mutant_total = count;
    if (count) {
        places_read_sources(result, merger->dockets[0].file);
    }
    struct map taken = {0};
    for (size_t i = 0; i < count; i++) {
        result->mutants.items[i].ordinal = i;
        result->mutants.items[i].id = make_id(merger, &merger->families.items[i], &taken);
    }
    map_free(&taken);
}

static void add_waiver(struct tileref_study *study, const struct tileref_waiver *waiver) {
    struct case_result *result = &study->result;
    size_t length = strlen(result->name);
    if (strncmp(waiver->mutant, result->name, length) != 0 || waiver->mutant[length] != '/') {
        return;
    }
    for (size_t i = 0; i < result->mutants.count; i++) {
        if (strcmp(result->mutants.items[i].id, waiver->mutant) == 0) {
            study->sites[i].waiver = arena_string(&result->arena, waiver->reason);
            return;
        }
    }
    struct remark remark = {{study->waiver_file, 0, 0},
                            arena_string(&result->arena, waiver->mutant),
                            arena_format(&result->arena,
                                         "the waiver of %s is stale: there is no such mutant",
                                         waiver->mutant)};
    LIST_ADD(&result->arena, result->stale_waivers, remark);
}

static const char *prove_member(const struct merger *merger, size_t kernel,
                                const struct entrant *entrant) {
    const struct docket *docket = &merger->dockets[kernel];
    if (entrant->is_set_aside && entrant->aside_status == STATUS_EQUIVALENT) {
        return "canonical-form";
    }
    struct mutant mutant = *entrant->mutant;
    mutant.variant.module = NULL;
    struct error ignored = {0};
    if ((merger->deadline > 0 && clock_seconds() > merger->deadline) ||
        !mutant_build(&mutant, &docket->file->subject, &ignored)) {
        return NULL;
    }
    const char *proof = prover_equivalent(docket->prover, &mutant.variant);
    mutant_release(&mutant);
    return proof;
}

static void prove_family(void *context, size_t index) {
    struct merger *merger = context;
    const struct family *family = &merger->families.items[index];
    const char *proof = merger->study->sites[index].waiver ? NULL : "";
    for (size_t k = merger->options->kernel_count; proof && k-- > 0;) {
        proof = family->members[k] ? prove_member(merger, k, family->members[k]) : proof;
    }
    struct mutant_result *record = &merger->study->result.mutants.items[index];
    record->status = proof ? STATUS_EQUIVALENT : STATUS_SKIPPED;
    record->reason = proof ? proof : "budget";
}

// Whether the second keeps the first's mutant in every kernel, and has no other.
static bool is_duplicate(const struct merger *merger, const struct family *family,
                         const struct family *keeper) {
    for (size_t k = 0; k < merger->options->kernel_count; k++) {
        const struct entrant *own = family->members[k];
        const struct entrant *other = keeper->members[k];
        if (!own || !other ? own != other
                           : !own->is_set_aside || own->aside_status != STATUS_DUPLICATE ||
                                 strcmp(own->aside_reason, other->mutant->id) != 0) {
            return false;
        }
    }
    return true;
}

static void set_aside(struct merger *merger, size_t index) {
    struct case_result *result = &merger->study->result;
    struct mutant_result *record = &result->mutants.items[index];
    struct study_site *site = &merger->study->sites[index];
    const struct family *family = &merger->families.items[index];
    for (size_t i = 0;
         record->status == STATUS_SKIPPED && !site->waiver && i < result->mutants.count; i++) {
        if (is_duplicate(merger, family, &merger->families.items[i])) {
            record->status = STATUS_DUPLICATE;
            record->reason = result->mutants.items[i].id;
        }
    }
    for (size_t k = 0; k < merger->options->kernel_count; k++) {
        const struct entrant *member = family->members[k];
        if (member && member->is_set_aside && member->aside_status == STATUS_INVALID) {
            record->status = STATUS_INVALID;
            record->reason = arena_string(&result->arena, member->aside_reason);
        }
    }
    site->is_live = record->status == STATUS_SKIPPED;
    for (size_t i = 0; site->is_live && i < result->inputs.count; i++) {
        LIST_ADD(&result->arena, record->cells, (struct cell){.finding = FINDING_NOT_RUN});
    }
}

static void shorten_paths(struct case_result *result, const char *root) {
    result->path = shorten(result->path, root);
    for (size_t i = 0; i < result->sources.count; i++) {
        result->sources.items[i].path = shorten(result->sources.items[i].path, root);
    }
    for (size_t i = 0; i < result->mutants.count; i++) {
        struct mutant_result *record = &result->mutants.items[i];
        record->place.file = shorten(record->place.file, root);
        for (size_t k = 0; k < record->callers.count; k++) {
            record->callers.items[k].file = shorten(record->callers.items[k].file, root);
        }
    }
}

static struct tileref_study *start_study(const struct tileref_study_options *options) {
    struct tileref_study *study = heap_alloc(1, sizeof *study);
    struct case_result *result = &study->result;
    result->name = arena_string(&result->arena, options->name);
    result->path = arena_string(&result->arena, options->file);
    result->reference = "the tests' assertions";
    study->waiver_file =
        options->waiver_file
            ? arena_string(&result->arena, shorten(options->waiver_file, options->root))
            : NULL;
    for (size_t i = 0; i < options->test_count; i++) {
        struct input_result input = {arena_string(&result->arena, options->tests[i]), "", "", 0};
        LIST_ADD(&result->arena, result->inputs, input);
    }
    return study;
}

struct tileref_study *tileref_study_create(const struct tileref_study_options *options) {
    struct merger merger = {.options = options, .study = start_study(options)};
    struct pool *pool = pool_create(options->threads > 1 ? options->threads : 1);
    merger.deadline = options->proof_seconds > 0 ? clock_seconds() + options->proof_seconds : 0;
    merger.dockets = ARENA_NEW(&merger.arena, struct docket, options->kernel_count);
    for (size_t i = 0; i < options->kernel_count; i++) {
        add_kernel(&merger, i, pool);
    }
    record_sites(&merger);
    for (size_t i = 0; i < options->waiver_count; i++) {
        add_waiver(merger.study, &options->waivers[i]);
    }
    pool_for(pool, merger.families.count, prove_family, &merger);
    for (size_t i = 0; i < merger.families.count; i++) {
        set_aside(&merger, i);
    }
    shorten_paths(&merger.study->result, options->root);

    for (size_t i = 0; i < options->kernel_count; i++) {
        struct docket *docket = &merger.dockets[i];
        for (size_t m = 0; m < docket->mutants.mutants.count; m++) {
            free(docket->entrants[m].aside_reason);
        }
        free(docket->entrants);
        prover_destroy(docket->prover);
    }
    pool_destroy(pool);
    map_free(&merger.family_of_key);
    arena_free(&merger.arena);
    return merger.study;
}

void tileref_study_destroy(struct tileref_study *study) {
    if (study) {
        case_result_free(&study->result);
        free(study);
    }
}
