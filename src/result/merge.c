#include "result/merge.h"

#include "base/file.h"
#include "result/defect.h"
#include "result/omission.h"
#include "result/record.h"
#include "result/waivers.h"

#include <stdlib.h>
#include <string.h>

static bool read_shard(struct merger *merger, const char *folder, struct error *error) {
    const char *path = file_join(&merger->whole.arena, folder, MERGE_SHARD_FILE);
    if (file_is_folder(folder) && !file_exists(path)) {
        return error_at(error, folder, 0, 0, "this is not the report of a run with --shard");
    }
    LIST_PUSH(merger->shards, (struct run_result){0});
    return record_read_run(path, &merger->shards.items[merger->shards.count - 1], error);
}

// The first of the shards read so far that has this number, or NULL.
static const struct run_result *find_shard(const struct merger *merger, int number) {
    for (size_t i = 0; i < merger->shards.count; i++) {
        if (merger->shards.items[i].shard == number) {
            return &merger->shards.items[i];
        }
    }
    return NULL;
}

// The shards must agree with each other, and need not be of this release.
static bool check_belonging(const struct merger *merger, const char *const *folders, size_t index,
                            struct error *error) {
    const struct run_result *first = &merger->shards.items[0];
    const struct run_result *shard = &merger->shards.items[index];
    if (strcmp(shard->work_hash, first->work_hash) != 0 || shard->backend != first->backend ||
        shard->shard_count != first->shard_count || shard->case_total != first->case_total ||
        shard->shard >= shard->shard_count || shard->backend == 0 ||
        strcmp(shard->tool_version, first->tool_version) != 0) {
        return error_at(error, folders[index], 0, 0,
                        "this shard and %s are of different runs: their cases, tests, options, "
                        "backends, shard counts or releases (%s and %s) differ",
                        folders[0], shard->tool_version, first->tool_version);
    }
    const struct run_result *earliest = find_shard(merger, shard->shard);
    return earliest == shard ||
           error_at(error, folders[index], 0, 0, "shard %d/%d is repeated: it is also in %s",
                    shard->shard, shard->shard_count, folders[earliest - first]);
}

// A table warns once of each kind of harm, and under pytest each shard may meet it in another test.
static bool has_warning(const struct case_result *whole, const struct remark *warning) {
    const char *text = warning->text ? warning->text : "";
    size_t length = strcspn(text, "'");
    LIST_EACH (known, whole->warnings) {
        if (strncmp(known->text ? known->text : "", text, length) == 0) {
            return true;
        }
    }
    return false;
}

// The lists that were read are full, so adding to one moves it out of its shard.
static void join_case(struct arena *arena, struct case_result *whole,
                      const struct case_result *part) {
    for (size_t i = 0; i < part->mutants.count; i++) {
        LIST_ADD(arena, whole->mutants, part->mutants.items[i]);
    }
    LIST_EACH (remark, part->stale_waivers) {
        waivers_add_stale(arena, whole, *remark);
    }
    LIST_EACH (waiver, part->broad_waivers) {
        LIST_ADD(arena, whole->broad_waivers, *waiver);
    }
    LIST_EACH (warning, part->warnings) {
        if (!has_warning(whole, warning)) {
            LIST_ADD(arena, whole->warnings, *warning);
        }
    }
    LIST_EACH (defect, part->defects) {
        defect_add(arena, &whole->defects, *defect);
    }
    for (size_t i = 0; i < part->notes.count; i++) {
        LIST_ADD(arena, whole->notes, part->notes.items[i]);
    }
    for (size_t i = 0; i < part->sources.count; i++) {
        if (!LIST_FIND_NAMED(whole->sources, part->sources.items[i].path)) {
            LIST_ADD(arena, whole->sources, part->sources.items[i]);
        }
    }
    if (whole->original == ORIGINAL_ACCEPTED || part->original == ORIGINAL_REJECTED) {
        whole->original = part->original;
        whole->original_remark = part->original_remark;
    }
    whole->seconds += part->seconds;
}

// What a reference imports is in no hash of the run, and may differ from machine to machine.
static bool has_same_inputs(const struct case_result *a, const struct case_result *b) {
    bool is_same = a->inputs.count == b->inputs.count;
    for (size_t i = 0; is_same && i < a->inputs.count; i++) {
        is_same = strcmp(a->inputs.items[i].hash, b->inputs.items[i].hash) == 0 &&
                  strcmp(a->inputs.items[i].expected_hash, b->inputs.items[i].expected_hash) == 0;
    }
    return is_same;
}

static bool join_shard(struct run_result *whole, const struct run_result *shard,
                       struct error *error) {
    whole->interrupted |= shard->interrupted;
    whole->seconds += shard->seconds;
    whole->compiler_seconds += shard->compiler_seconds;
    LIST_EACH (omission, shard->left_out) {
        omission_add(whole, *omission);
    }
    whole->scrutiny = shard->scrutiny; // every shard runs all the tests
    LIST_EACH (defect, shard->defects) {
        defect_add(&whole->arena, &whole->defects, *defect);
    }
    LIST_EACH (part, shard->cases) {
        struct case_result *joined =
            part->ordinal < whole->cases.count ? &whole->cases.items[part->ordinal] : NULL;
        if (!joined) {
            return error_set(error, ERROR_INPUT, "shard %d is damaged: case '%s' does not fit",
                             shard->shard, part->name);
        }
        // A shard that was stopped may have made no inputs.
        if (joined->name && joined->inputs.count == 0) {
            joined->inputs = part->inputs;
        }
        if (joined->name && part->inputs.count > 0 && !has_same_inputs(joined, part)) {
            return error_set(
                error, ERROR_INPUT,
                "shard %d judged '%s' on other inputs or answers than the shards before it",
                shard->shard, part->name);
        }
        if (joined->name) {
            join_case(&whole->arena, joined, part);
        } else {
            *joined = *part;
        }
    }
    return true;
}

static int by_ordinal(const void *a, const void *b) {
    size_t left = ((const struct mutant_result *)a)->ordinal;
    size_t right = ((const struct mutant_result *)b)->ordinal;
    return (left > right) - (left < right);
}

static bool put_in_order(struct case_result *whole, struct error *error) {
    if (!whole->name) {
        return error_set(error, ERROR_INPUT, "the shards are damaged: none holds one of the cases");
    }
    LIST_SORT(whole->mutants, by_ordinal);
    case_result_sort_waivers(whole);
    bool is_whole = whole->mutants.count == whole->mutant_total;
    for (size_t i = 0; i < whole->mutants.count; i++) {
        is_whole &= whole->mutants.items[i].ordinal == i;
    }
    return is_whole || whole->original != ORIGINAL_ACCEPTED ||
           error_set(error, ERROR_INPUT,
                     "the shards are damaged: they do not hold each mutant of "
                     "'%s' once",
                     whole->name);
}

// The shards are all there. The whole takes its release, machine and options from shard 0.
static bool join_all(struct merger *merger, struct error *error) {
    struct run_result *whole = &merger->whole;
    struct arena arena = whole->arena;
    *whole = *find_shard(merger, 0);
    whole->arena = arena;
    whole->shard_count = 0;
    whole->left_out = (omission_list){0};
    whole->seconds = whole->compiler_seconds = 0;
    size_t held = 0;
    for (size_t i = 0; i < merger->shards.count; i++) {
        held += merger->shards.items[i].cases.count;
    }
    // A total that is too large leaves a case empty, which is found below.
    whole->cases.count = whole->case_total <= held ? whole->case_total : held + 1;
    whole->cases.items = ARENA_NEW(&whole->arena, struct case_result, whole->cases.count);
    bool ok = true;
    for (size_t i = 0; ok && i < merger->shards.count; i++) {
        ok = join_shard(whole, find_shard(merger, (int)i), error);
    }
    for (size_t i = 0; ok && i < whole->cases.count; i++) {
        ok = put_in_order(&whole->cases.items[i], error);
    }
    return ok;
}

bool merge_folders(struct merger *merger, const char *const *folders, size_t count,
                   struct error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!read_shard(merger, folders[i], error) || !check_belonging(merger, folders, i, error)) {
            return false;
        }
    }
    int total = merger->shards.items[0].shard_count;
    for (int i = 0; i < total; i++) {
        if (!find_shard(merger, i)) {
            return error_set(error, ERROR_INPUT, "shard %d/%d is missing", i, total);
        }
    }
    return join_all(merger, error);
}

void merge_free(struct merger *merger) {
    run_result_free(&merger->whole);
    for (size_t i = 0; i < merger->shards.count; i++) {
        run_result_free(&merger->shards.items[i]);
    }
    free(merger->shards.items);
}
