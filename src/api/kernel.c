// Devices, kernels and their launches.
#include "api/objects.h"
#include "base/heap.h"
#include "base/store.h"
#include "ir/walk.h"
#include "launch/diagnose.h"
#include "launch/digest.h"
#include "launch/precompiler.h"
#include "launch/replay.h"
#include "launch/snapshot.h"
#include "mutators/catalogue.h"

#include <stdlib.h>
#include <tileref/version.h>

const char *tileref_version(void) {
    return TILEREF_VERSION;
}

char *tileref_cache_folder(void) {
    struct arena arena = {0};
    const char *folder = store_default_folder(&arena);
    char *copy = folder ? heap_string(folder) : NULL;
    arena_free(&arena);
    return copy;
}

bool tileref_mutator_check(const char *glob, struct tileref_error *error) {
    struct error cause = {0};
    return export_error(catalogue_check_glob(glob, &cause), &cause, error);
}

bool tileref_grid_check(const uint32_t grid[3], struct tileref_error *error) {
    struct error cause = {0};
    return export_error(plan_check_grid(grid, &cause), &cause, error);
}

struct tileref_device *tileref_device_open(int ordinal, const char *cache,
                                           struct tileref_error *error) {
    struct tileref_device *device = heap_alloc(1, sizeof *device);
    struct error cause = {0};
    if (export_error(resident_open(&device->gpu, ordinal, cache, &cause), &cause, error)) {
        return device;
    }
    tileref_device_close(device);
    return NULL;
}

bool tileref_device_prepare(struct tileref_device *device, struct tileref_error *error) {
    struct error cause = {0};
    return export_error(resident_prepare(&device->gpu, &cause), &cause, error);
}

void tileref_device_close(struct tileref_device *device) {
    if (device) {
        resident_close(&device->gpu);
        free(device);
    }
}

bool tileref_device_trim(struct tileref_device *device, struct tileref_error *error) {
    struct error cause = {0};
    return export_error(resident_trim(&device->gpu, &cause), &cause, error);
}

const char *tileref_device_arch(const struct tileref_device *device) {
    return device->gpu.description.arch;
}

bool tileref_device_of(uint64_t address, int *ordinal, struct tileref_error *error) {
    struct error cause = {0};
    return export_error(driver_locate(address, ordinal, &cause), &cause, error);
}

struct tileref_precompiler *tileref_precompiler_open(const struct tileref_device *device,
                                                     const char *cache, int threads,
                                                     struct tileref_error *error) {
    struct error cause = {0};
    struct tileref_precompiler *precompiler =
        precompiler_open(&device->gpu, cache, threads, &cause);
    export_error(precompiler, &cause, error);
    return precompiler;
}

struct tileref_kernel *tileref_kernel_open(const struct tileref_kernel_options *options,
                                           const struct tileref_launch *launch,
                                           struct tileref_error *error) {
    struct tileref_kernel *kernel = heap_alloc(1, sizeof *kernel);
    struct error cause = {0};
    if (export_error(kernel_open(kernel, options, launch, &cause), &cause, error)) {
        return kernel;
    }
    tileref_kernel_close(kernel);
    return NULL;
}

void tileref_kernel_close(struct tileref_kernel *kernel) {
    if (kernel) {
        kernel_close(kernel);
        free(kernel);
    }
}

bool tileref_kernel_has_assertion(const struct tileref_kernel *kernel) {
    return ir_holds(kernel->subject.modules.items[0]->op, IR_ASSERT);
}

void tileref_kernel_limit_work(struct tileref_kernel *kernel, uint64_t lanes) {
    kernel->work = cpu_work_of_setting(lanes);
}

void tileref_kernel_stop(struct tileref_kernel *kernel) {
    atomic_store(&kernel->is_stopped, true);
}

void tileref_kernel_resume(struct tileref_kernel *kernel) {
    atomic_store(&kernel->is_stopped, false);
}

bool export_outcome(const struct tileref_kernel *kernel, bool ok,
                    const struct launch_result *result, struct tileref_outcome *outcome) {
    enum finding finding = result->outcome.finding;
    *outcome = (struct tileref_outcome){
        .ending = finding_ends_launch(finding)
                      ? (enum tileref_ending)(TILEREF_FAULT + finding - FINDING_FAULT)
                      : TILEREF_FINISHED,
        .ran_mutant = result->ran_mutant,
        .blames_mutant = result->blames_mutant,
        .printed = kernel->printed ? kernel->printed : "",
    };
    snprintf(outcome->evidence, sizeof outcome->evidence, "%s", result->outcome.evidence.text);
    if (result->is_refused && kernel->work) {
        outcome->ending = ok ? TILEREF_PAST_WORK_LIMIT : TILEREF_UNSUPPORTED;
        return true;
    }
    return ok;
}

static bool examine(struct tileref_kernel *kernel, const char *site,
                    const struct tileref_launch *launch, struct launch_log *log,
                    struct error *error) {
    struct examination examination;
    bool ok = examination_open(&examination, kernel, launch, error) &&
              examination_add(&examination, site, log, error);
    examination_close(&examination);
    return ok;
}

static void export_log(struct launch_log *own, const struct tileref_launch *launch,
                       struct tileref_log *log) {
    own->calls++;
    memcpy(log->opaque, own, sizeof *own);
    log->is_device_lost |= launch->device && resident_is_lost(&launch->device->gpu);
}

bool tileref_kernel_substitute(struct tileref_kernel *kernel, const char *site, bool examines,
                               const struct tileref_launch *launch, struct tileref_log *log,
                               struct tileref_outcome *outcome, struct tileref_error *error) {
    struct error cause = {0};
    struct launch_log own;
    struct launch_result result = {0};
    memcpy(&own, log->opaque, sizeof own);
    size_t diagnosed = own.diagnosis.launches;
    bool ok = !examines || examine(kernel, site, launch, &own, &cause);
    struct launch_options options = {site, kernel_find_schema(kernel, launch, &own),
                                     .original_finishes = own.diagnosis.launches > diagnosed ||
                                                          (own.is_as_recorded && !own.launches)};
    ok = ok && launch_run(kernel, launch, options, &result, &cause);
    enum finding finding = result.outcome.finding;
    own.used_schema |= options.schema.selector != 0;
    own.launches += ok && (result.ran_mutant || !site);
    if (result.blames_mutant && !own.trap) {
        own.trap = finding;
        own.trap_evidence = result.outcome.evidence;
    }
    export_log(&own, launch, log);
    return export_error(export_outcome(kernel, ok, &result, outcome), &cause, error);
}

bool tileref_kernel_replay(struct tileref_kernel *kernel, struct tileref_log *replays, size_t count,
                           bool examines, const struct tileref_launch *launch,
                           struct tileref_log *log, struct tileref_outcome *outcome,
                           struct tileref_error *error) {
    struct error cause = {0};
    struct launch_log own;
    struct launch_result result = {0};
    struct replay replay = {import_logs(replays, count), .count = count};
    bool ok =
        (examines ? replay_examine : replay_compare)(kernel, launch, &replay, &result, &cause);
    export_logs(replay.logs, count, replays);
    memcpy(&own, log->opaque, sizeof own);
    own.launches += ok && result.outcome.finding == FINDING_ACCEPTED;
    own.meets_poison |= replay.meets_poison;
    export_log(&own, launch, log);
    return export_error(export_outcome(kernel, ok, &result, outcome), &cause, error);
}

uint64_t tileref_kernel_hash(const struct tileref_kernel *kernel) {
    struct hash hash = ir_module_hash(kernel->subject.modules.items[0]);
    hash_add_word(&hash, (uint64_t)kernel->subject.opt_level);
    LIST_EACH (buffer, kernel->subject.buffers) {
        if (buffer->is_read_only) {
            hash_add_string(&hash, buffer->name);
        }
    }
    return hash.low;
}

bool tileref_kernel_digest(const struct tileref_kernel *kernel, const struct tileref_launch *launch,
                           uint64_t *digest, struct tileref_error *error) {
    struct error cause = {0};
    return export_error(digest_launch(kernel, launch, digest, &cause), &cause, error);
}

bool tileref_kernel_digest_memory(const struct tileref_kernel *kernel,
                                  const struct tileref_launch *launch, uint64_t *digest,
                                  struct tileref_error *error) {
    struct error cause = {0};
    return export_error(digest_memory(kernel, launch, digest, &cause), &cause, error);
}

bool tileref_kernel_run(struct tileref_kernel *kernel, const char *site,
                        const struct tileref_launch *launch, struct tileref_outcome *outcome,
                        struct tileref_error *error) {
    *outcome = (struct tileref_outcome){.printed = ""};
    return (site || tileref_kernel_record(kernel, launch, error)) &&
           tileref_kernel_substitute(kernel, site, false, launch, &(struct tileref_log){0}, outcome,
                                     error);
}

// The public struct has room for one kind of harm: one that traps, or else a changed input.
bool tileref_kernel_examine(struct tileref_kernel *kernel, const char *site,
                            const struct tileref_launch *launch,
                            struct tileref_examination *examination, struct tileref_error *error) {
    struct error cause = {0};
    struct launch_log log = {0};
    bool ok = examine(kernel, site, launch, &log, &cause);
    struct diagnosis found = log.diagnosis;
    const struct harm_instance *harm =
        harm_find(&found.harm, verdict_trapping_harm(found.original_harm.kinds));
    harm = harm ? harm : harm_find(&found.harm, ~found.original_harm.kinds);
    *examination = (struct tileref_examination){
        .reach = (enum tileref_reach)found.survival,
        .harm = !harm                      ? TILEREF_HARMLESS
                : harm->kind == HARM_LUCKY ? TILEREF_UNDEFINED
                                           : (enum tileref_harm)(harm->kind + 1),
        .change = found.change.largest,
        .magnitude = found.change.magnitude,
        .precision = found.change.precision,
    };
    snprintf(examination->output, sizeof examination->output, "%s", found.change.output);
    snprintf(examination->evidence, sizeof examination->evidence, "%s",
             harm ? harm->evidence.text : "");
    return export_error(ok, &cause, error);
}

bool tileref_kernel_record(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                           struct tileref_error *error) {
    struct error cause = {0};
    return export_error(kernel_record(kernel, launch, &cause), &cause, error);
}

bool tileref_kernel_save(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                         const char *folder, const char *name, struct tileref_error *error) {
    struct error cause = {0};
    return export_error(snapshot_write(kernel, launch, folder, name, &cause), &cause, error);
}
