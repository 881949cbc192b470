// A supervised pool of processes. A fault on the GPU ruins the CUDA context of the process that
// caused it, so kernels run in workers that can be thrown away. Each worker has a slot, and each
// slot a supervisor thread, which starts a worker, sleeps until a borrower reports it broken, kills
// it and starts another:
//
//     STARTING -> READY <-> LENT -> BROKEN -> STARTING
//     STARTING -> ABANDONED, if no worker starts or the last one cannot be killed
//
// One lock guards the states of all slots. A borrower has its worker to itself, and needs no lock
// to talk to it.
#include "exec/gpu/device/worker_pool.h"

#include "base/clock.h"
#include "base/heap.h"
#include "exec/gpu/backend.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    START_SECONDS = 120,
    START_ATTEMPTS = 2,
    TRANSFER_SECONDS = 60,
};

enum slot_state {
    SLOT_STARTING,
    SLOT_READY,
    SLOT_LENT,
    SLOT_BROKEN,
    SLOT_ABANDONED, // no worker could be started
};

// A place for one worker. A child dies with the thread that started it, so each slot has a thread
// of its own, which also spares borrowers the wait for starting and killing.
struct slot {
    struct pooled_worker worker;
    struct worker_pool *workers;
    pthread_t supervisor;
    int gpu;
    enum slot_state state;
    bool is_stuck; // its last worker would not end, so the driver has hung and it gets no other
};

struct worker_pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    const atomic_bool *stop;
    atomic_bool closing;
    atomic_uint_fast64_t owners;
    struct greeting greeting; // the latest
    struct error failure;     // why a slot was abandoned
    size_t slot_count;
    struct slot slots[PROTOCOL_MAX_GPUS * WORKERS_A_GPU];
};

static bool is_stopped(struct worker_pool *workers) {
    return workers->closing || (workers->stop && *workers->stop);
}

enum process_transfer worker_pool_receive(struct worker_pool *workers, struct pooled_worker *worker,
                                          void *bytes, size_t size, double deadline) {
    // The wait is for the first byte, so it can be taken in slices and lose nothing.
    enum process_transfer result = size ? PROCESS_LATE : PROCESS_DONE;
    while (result == PROCESS_LATE && !is_stopped(workers) && clock_seconds() < deadline) {
        result = process_receive(&worker->process, bytes, 1, 0);
    }
    if (result != PROCESS_DONE || size == 0) {
        return result;
    }
    return process_receive(&worker->process, (char *)bytes + 1, size - 1,
                           clock_seconds() + TRANSFER_SECONDS);
}

static void end_worker(struct slot *slot) {
    struct pooled_worker *worker = &slot->worker;
    slot->is_stuck = process_finish(&worker->process, 0).is_stuck;
    buffer_free(&worker->process.printed);
    free(worker->inputs.items);
    free(worker->modules.items);
    *worker = (struct pooled_worker){0};
}

static bool start_worker(struct slot *slot, struct greeting *greeting, struct error *error) {
    // This name still works after the program's file has been replaced.
    const char *arguments[] = {"/proc/self/exe", CUDA_WORKER_ARGUMENT, NULL};
    // A worker has one stream, and a context with one queue is quicker to make.
    const char *environment[] = {"CUDA_DEVICE_MAX_CONNECTIONS=1", NULL};
    struct process *process = &slot->worker.process;
    if (!process_start(process, &(struct process_command){arguments, environment}, error)) {
        return false;
    }
    double deadline = clock_seconds() + START_SECONDS;
    if (process_send(process, &slot->gpu, sizeof slot->gpu, deadline) != PROCESS_DONE ||
        worker_pool_receive(slot->workers, &slot->worker, greeting, sizeof *greeting, deadline) !=
            PROCESS_DONE) {
        error_set(error, ERROR_MACHINE, "a GPU worker did not start%s%.300s",
                  process->printed.size ? ": " : "", buffer_string(&process->printed));
    } else if (greeting->failure[0]) {
        error_set(error, ERROR_MACHINE, "%s", greeting->failure);
    } else {
        return true;
    }
    end_worker(slot);
    return false;
}

static void *supervise(void *context) {
    struct slot *slot = context;
    struct worker_pool *workers = slot->workers;
    struct error error = {.kind = ERROR_INTERRUPTED, .message = "interrupted"};
    for (int failures = 0; failures < START_ATTEMPTS && !slot->is_stuck && !is_stopped(workers);) {
        struct greeting greeting;
        if (!start_worker(slot, &greeting, &error)) {
            failures++;
            continue;
        }
        failures = 0;
        pthread_mutex_lock(&workers->lock);
        workers->greeting = greeting;
        slot->state = SLOT_READY;
        pthread_cond_broadcast(&workers->changed);
        while (slot->state != SLOT_BROKEN && !workers->closing) {
            pthread_cond_wait(&workers->changed, &workers->lock);
        }
        slot->state = SLOT_STARTING;
        pthread_mutex_unlock(&workers->lock);
        end_worker(slot);
    }
    if (slot->is_stuck) {
        error_set(&error, ERROR_MACHINE, "a GPU worker is stuck in the driver");
    }
    pthread_mutex_lock(&workers->lock);
    slot->state = SLOT_ABANDONED;
    workers->failure = error;
    pthread_cond_broadcast(&workers->changed);
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

static void add_slot(struct worker_pool *workers, int gpu) {
    pthread_mutex_lock(&workers->lock);
    struct slot *slot = &workers->slots[workers->slot_count];
    *slot = (struct slot){.workers = workers, .gpu = gpu, .state = SLOT_STARTING};
    if (pthread_create(&slot->supervisor, NULL, supervise, slot) == 0) {
        workers->slot_count++;
    } else {
        error_set(&workers->failure, ERROR_MACHINE, "cannot start a thread for a GPU worker");
    }
    pthread_mutex_unlock(&workers->lock);
}

struct worker_pool *worker_pool_open(int count_each, const atomic_bool *stop,
                                     struct cuda_description *description, struct error *error) {
    struct worker_pool *workers = heap_alloc(1, sizeof *workers);
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->changed, NULL);
    workers->stop = stop;
    add_slot(workers, 0);
    struct pooled_worker *first = worker_pool_borrow(workers, 0, error);
    if (!first) {
        worker_pool_close(workers);
        return NULL;
    }
    struct greeting greeting = workers->greeting;
    worker_pool_return(workers, first, true);
    *description = greeting.description;
    for (int gpu = 0; gpu < greeting.gpu_count; gpu++) {
        if (greeting.capabilities[gpu] == greeting.capabilities[0]) {
            description->gpu_count++;
            for (int i = gpu == 0; i < count_each && i < WORKERS_A_GPU; i++) {
                add_slot(workers, gpu);
            }
        }
    }
    return workers;
}

bool worker_pool_close(struct worker_pool *workers) {
    if (!workers) {
        return true;
    }
    pthread_mutex_lock(&workers->lock);
    workers->closing = true;
    pthread_cond_broadcast(&workers->changed);
    pthread_mutex_unlock(&workers->lock);
    bool have_ended = true;
    for (size_t i = 0; i < workers->slot_count; i++) {
        pthread_join(workers->slots[i].supervisor, NULL);
        have_ended &= !workers->slots[i].is_stuck;
    }
    pthread_cond_destroy(&workers->changed);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
    return have_ended;
}

uint64_t worker_pool_new_owner(struct worker_pool *workers) {
    return ++workers->owners;
}

// A ready worker that has the owner's inputs, else the one whose inputs are the oldest, and so the
// least likely to be needed again.
static struct slot *choose(struct worker_pool *workers, uint64_t owner, bool *any_left) {
    struct slot *best = NULL;
    *any_left = false;
    for (size_t i = 0; i < workers->slot_count; i++) {
        struct slot *slot = &workers->slots[i];
        *any_left |= slot->state != SLOT_ABANDONED;
        if (slot->state == SLOT_READY && slot->worker.owner == owner) {
            return slot;
        }
        if (slot->state == SLOT_READY && (!best || slot->worker.owner < best->worker.owner)) {
            best = slot;
        }
    }
    return best;
}

struct pooled_worker *worker_pool_borrow(struct worker_pool *workers, uint64_t owner,
                                         struct error *error) {
    pthread_mutex_lock(&workers->lock);
    bool any_left;
    struct slot *slot = choose(workers, owner, &any_left);
    while (!slot && any_left) {
        pthread_cond_wait(&workers->changed, &workers->lock);
        slot = choose(workers, owner, &any_left);
    }
    if (slot) {
        slot->state = SLOT_LENT;
    } else {
        *error = workers->failure;
    }
    pthread_mutex_unlock(&workers->lock);
    return slot ? &slot->worker : NULL;
}

void worker_pool_return(struct worker_pool *workers, struct pooled_worker *worker, bool healthy) {
    pthread_mutex_lock(&workers->lock);
    ((struct slot *)worker)->state = healthy ? SLOT_READY : SLOT_BROKEN;
    pthread_cond_broadcast(&workers->changed);
    pthread_mutex_unlock(&workers->lock);
}
