// The functions of the engine's schedule whose arguments need translating.
#include "api/objects.h"
#include "base/heap.h"

#include <stdlib.h>
#include <tileref/version.h>

struct tileref_schedule *tileref_schedule_create(struct tileref_study *const *studies,
                                                 size_t study_count, const struct tileref_use *uses,
                                                 size_t use_count, size_t workers, double budget) {
    struct table **tables = heap_alloc(study_count, sizeof(struct table *));
    for (size_t i = 0; i < study_count; i++) {
        tables[i] = &studies[i]->table;
    }
    struct tileref_schedule *schedule =
        schedule_create(tables, study_count, uses, use_count, workers, budget);
    free(tables);
    return schedule;
}

void tileref_schedule_use_cache(struct tileref_schedule *schedule, const char *cache,
                                const struct tileref_device *device, const char *const *keys) {
    size_t count = schedule_key_count(schedule);
    struct tileref_keys *all = heap_alloc(count + 1, sizeof *all);
    for (size_t i = 0; i < count; i++) {
        all[i] = (struct tileref_keys){keys[i], keys[i], keys[i]};
    }
    tileref_schedule_use_keys(schedule, cache, device, all);
    free(all);
}

void tileref_schedule_use_keys(struct tileref_schedule *schedule, const char *cache,
                               const struct tileref_device *device,
                               const struct tileref_keys *keys) {
    struct hash machine = hash_text(TILEREF_VERSION);
    hash_add_word(&machine, sizeof(struct launch_log));
    if (device) {
        hash_add_string(&machine, device->gpu.description.gpu);
        hash_add_string(&machine, device->gpu.description.driver);
        hash_add_string(&machine, device->gpu.description.compiler);
    }
    schedule_use_cache(schedule, cache, machine, keys);
}

struct tileref_terms tileref_schedule_terms(const struct tileref_schedule *schedule,
                                            size_t worker) {
    struct tileref_terms terms = schedule_terms(schedule, worker);
    struct launch_log log = schedule_start_log(schedule, worker);
    memcpy(terms.log.opaque, &log, sizeof log);
    return terms;
}

void tileref_log_note(struct tileref_log *log, enum tileref_event event) {
    struct launch_log own;
    memcpy(&own, log->opaque, sizeof own);
    own.has_other_bytes |= event == TILEREF_OTHER_BYTES;
    own.has_hung |= event == TILEREF_HUNG;
    own.reliance = event == TILEREF_OTHERS_AS_BEFORE ? RELIES_ON_OUTPUTS
                   : event == TILEREF_NO_OTHERS      ? RELIES_ON_NONE
                                                     : own.reliance;
    memcpy(log->opaque, &own, sizeof own);
}

void tileref_log_note_intake(struct tileref_log *log, uint64_t digest) {
    struct launch_log own;
    memcpy(&own, log->opaque, sizeof own);
    own.intake = hash_mix(own.intake + digest) | 1;
    memcpy(log->opaque, &own, sizeof own);
}

struct launch_log *import_logs(const struct tileref_log *logs, size_t count) {
    struct launch_log *own = heap_alloc(count + 1, sizeof *own);
    for (size_t i = 0; i < count; i++) {
        memcpy(&own[i], logs[i].opaque, sizeof *own);
    }
    return own;
}

void export_logs(struct launch_log *own, size_t count, struct tileref_log *logs) {
    for (size_t i = 0; i < count; i++) {
        memcpy(logs[i].opaque, &own[i], sizeof *own);
    }
    free(own);
}

size_t tileref_schedule_replays(const struct tileref_schedule *schedule, size_t worker,
                                const char **sites, struct tileref_log *logs) {
    size_t count = schedule_replayed_sites(schedule, worker, sites);
    struct launch_log *own = heap_alloc(count + 1, sizeof *own);
    schedule_start_replays(schedule, worker, own);
    export_logs(own, count, logs);
    return count;
}

void tileref_schedule_record(struct tileref_schedule *schedule, size_t worker,
                             const struct tileref_result *result) {
    tileref_schedule_record_replays(schedule, worker, result, NULL, 0);
}

void tileref_schedule_record_replays(struct tileref_schedule *schedule, size_t worker,
                                     const struct tileref_result *result,
                                     const struct tileref_log *replays, size_t count) {
    struct launch_log log;
    struct launch_log *own = import_logs(replays, count);
    memcpy(&log, result->log.opaque, sizeof log);
    schedule_record(schedule, worker, result, &log, own, count);
    free(own);
}
