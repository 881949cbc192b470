#include "launch/recording.h"

#include "base/hash.h"
#include "base/heap.h"
#include "launch/kernel.h"

// For each specialisation, so memory does not grow with the number of launches. None is a time, so
// every machine checks the same launches.
enum {
    MOST_LAUNCHES = 256,
    MOST_BYTES = 4 << 20,
    MOST_WORK = 1 << 24, // in lanes, of the original on all of them
};

struct recorded_launch {
    struct arena arena;
    struct capture capture; // of the copy, which has nothing of the allocations around its arrays
    struct hash hash;
};

static void destroy(struct recorded_launch *launch) {
    capture_free(&launch->capture);
    arena_free(&launch->arena);
    free(launch);
}

// Of all that decides what a kernel does, and so not of the addresses.
static struct hash hash_launch(const struct capture *capture) {
    struct hash hash = plan_hash_step(&capture->workload.plan.steps.items[0]);
    for (size_t i = 0; i < capture->workload.initial.count; i++) {
        const struct image_storage *storage = &capture->workload.initial.storages[i];
        hash_add_bytes(&hash, storage->bytes, storage->size);
    }
    return hash;
}

// Arrays that overlap do so in the copy too.
static bool copy_launch(struct recorded_launch *copy, struct capture *tight, struct error *error) {
    struct image *memory = &tight->workload.initial;
    struct tileref_device *device = tight->launch->device;
    if (device && !resident_download(&device->gpu, memory, error)) {
        return false;
    }
    uint8_t **starts = ARENA_NEW(&copy->arena, uint8_t *, memory->count);
    uint8_t **addresses = ARENA_NEW(&copy->arena, uint8_t *, tight->arrays.count);
    for (size_t i = 0; i < memory->count; i++) {
        starts[i] = arena_copy(&copy->arena, memory->storages[i].bytes, memory->storages[i].size);
    }
    for (size_t i = 0; i < tight->arrays.count; i++) {
        addresses[i] = starts[tight->arrays.items[i].storage] + tight->arrays.items[i].offset;
    }
    return capture_move(&copy->capture, tight, &copy->arena, addresses, error);
}

static bool has_launch(const struct recording *recording, struct hash hash) {
    LIST_EACH (launch, recording->launches) {
        if (hash_equal((*launch)->hash, hash)) {
            return true;
        }
    }
    return false;
}

// Larger launches make way for it, and of those of one size the earliest stay.
static bool has_room(const struct recording *recording, size_t bytes, size_t *place) {
    size_t total = bytes;
    for (*place = 0; *place < recording->launches.count &&
                     recording->launches.items[*place]->capture.bytes <= bytes;
         ++*place) {
        total += recording->launches.items[*place]->capture.bytes;
    }
    return *place < MOST_LAUNCHES && total <= MOST_BYTES;
}

static void drop_largest(struct recording *recording) {
    struct recorded_launch *largest = recording->launches.items[--recording->launches.count];
    recording->bytes -= largest->capture.bytes;
    destroy(largest);
}

static void insert(struct recording *recording, struct recorded_launch *launch, size_t place) {
    LIST_PUSH(recording->launches, launch);
    for (size_t i = recording->launches.count - 1; i > place; i--) {
        recording->launches.items[i] = recording->launches.items[i - 1];
    }
    recording->launches.items[place] = launch;
    recording->bytes += launch->capture.bytes;
    while (recording->launches.count > MOST_LAUNCHES || recording->bytes > MOST_BYTES) {
        drop_largest(recording);
    }
}

bool recording_add(struct recording *recording, const struct capture *capture,
                   struct error *error) {
    struct recorded_launch *copy = heap_alloc(1, sizeof *copy);
    struct capture tight;
    size_t place;
    bool ok = capture_move(&tight, capture, &copy->arena, NULL, error);
    bool is_kept = ok && has_room(recording, tight.bytes, &place);
    if (is_kept) {
        ok = copy_launch(copy, &tight, error);
        copy->hash = ok ? hash_launch(&copy->capture) : copy->hash;
        is_kept = ok && !has_launch(recording, copy->hash);
    }
    capture_free(&tight);
    if (is_kept) {
        insert(recording, copy, place);
    } else {
        destroy(copy);
    }
    return ok;
}

void recording_free(struct recording *recording) {
    while (recording->launches.count) {
        drop_largest(recording);
    }
    free(recording->launches.items);
}

struct hash recording_hash(const struct recording *recording) {
    struct hash hash = {0};
    LIST_EACH (launch, recording->launches) {
        hash_add(&hash, (*launch)->hash);
    }
    return hash;
}

void recording_open_bench(const struct recording *recording, const struct subject *subject,
                          struct bench *bench) {
    struct error ignored = {0};
    bool is_open = recording->launches.count && bench_open(bench, subject, &ignored);
    uint64_t work = 0;
    for (size_t i = 0; is_open && i < recording->launches.count && work < MOST_WORK; i++) {
        struct bench_input input = {.oracle = recording->launches.items[i]->capture.oracle};
        struct cpu_request request = {
            .programs = (const struct cpu_program *const *)bench->programs,
            .plan = &input.oracle.workload->plan,
            .fuel = FUEL_ORIGINAL,
            .work = MOST_WORK - work,
            .find_races = true,
            .after = &input.after,
        };
        cpu_run_checked(&input.oracle, request, &input.outcome);
        work += input.outcome.work;
        LIST_PUSH(bench->inputs, input);
        if (input.outcome.finding == FINDING_TIMEOUT) {
            bench_drop_last_input(bench);
        }
    }
}
