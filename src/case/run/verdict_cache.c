#include "case/run/verdict_cache.h"

#include "base/store.h"
#include "case/case.h"
#include "result/record.h"
#include "result/tally.h"

static void add_names(struct hash *hash, const name_list *names) {
    hash_add_word(hash, names->count);
    for (size_t i = 0; i < names->count; i++) {
        hash_add_string(hash, names->items[i]);
    }
}

struct hash verdict_cache_options_hash(const struct run_options *options) {
    struct hash hash = {0};
    hash_add_word(&hash, options->backend);
    hash_add_word(&hash, options->full_matrix);
    add_names(&hash, &options->selection.mutators);
    add_names(&hash, &options->selection.mutants);
    add_names(&hash, &options->selection.inputs);
    if (options->work) {
        hash_add_word(&hash, options->work);
    }
    if (options->tolerance) {
        double fields[] = {options->tolerance->exact, options->tolerance->rtol,
                           options->tolerance->atol};
        hash_add_bytes(&hash, fields, sizeof fields);
    }
    return hash;
}

struct hash verdict_cache_key(const struct case_result *result, const struct run_options *options,
                              struct mutant_share share, struct hash tool) {
    struct hash key = verdict_cache_options_hash(options);
    hash_add(&key, tool);
    hash_add_word(&key, share.index);
    hash_add_word(&key, share.count);
    for (size_t i = 0; i < result->files.count; i++) {
        hash_add_string(&key, result->files.items[i].path);
        hash_add_string(&key, result->files.items[i].hash);
    }
    for (size_t i = 0; i < result->inputs.count; i++) {
        hash_add_string(&key, result->inputs.items[i].hash);
        hash_add_string(&key, result->inputs.items[i].expected_hash);
    }
    if (options->device) {
        const struct cuda_description *device = cuda_describe(options->device);
        hash_add_string(&key, device->gpu);
        hash_add_string(&key, device->driver);
        hash_add_string(&key, device->compiler);
        hash_add_word(&key, options->schemata);
    }
    return key;
}

// Filling the cubin cache is work that a stored verdict does not do.
static const char *folder_of(const struct run_options *options) {
    return options->compile_only ? NULL : options->cache;
}

bool verdict_cache_recall(const struct run_options *options, struct hash key,
                          struct case_result *result) {
    struct buffer text = {0};
    struct case_result stored = {0};
    bool hit = store_get(folder_of(options), key, &text) && record_read_case(&text, &stored);
    buffer_free(&text);
    if (!hit) {
        case_result_free(&stored);
        return false;
    }
    case_result_free(result);
    *result = stored;
    result->from_cache = true;
    return true;
}

void verdict_cache_remember(const struct run_options *options, struct hash key,
                            const struct case_result *result) {
    if (!folder_of(options) || result->original != ORIGINAL_ACCEPTED ||
        tally_case(result).by_status[STATUS_SKIPPED] > 0) {
        return;
    }
    struct buffer text = {0};
    struct error ignored = {0};
    record_write_case(result, &text);
    store_put(folder_of(options), key, text.data, text.size, &ignored);
    buffer_free(&text);
}

void verdict_cache_trim(const struct run_options *options) {
    store_trim(folder_of(options), VERDICT_STORE_BYTES);
}
