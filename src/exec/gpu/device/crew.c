#include "exec/gpu/device/crew.h"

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

enum post_state {
    POST_STARTING,
    POST_READY,
    POST_LENT,
    POST_BROKEN,
    POST_ABANDONED, // no worker could be started
};

// A place for one worker. A child dies with the thread that started it, so each post has a thread
// of its own, which also takes starting and killing off the borrowers' time.
struct post {
    struct crew_worker worker;
    struct crew *crew;
    pthread_t keeper;
    int gpu;
    enum post_state state;
    bool is_stuck; // its last worker would not end, so the driver has hung and it gets no other
};

struct crew {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    const atomic_bool *stop;
    atomic_bool closing;
    uint64_t owners;
    struct greeting greeting; // the latest
    struct error failure;     // why a post was abandoned
    size_t post_count;
    struct post posts[PROTOCOL_MAX_GPUS * CREW_WORKERS];
};

static bool is_stopped(struct crew *crew) {
    return crew->closing || (crew->stop && *crew->stop);
}

enum process_transfer crew_receive(struct crew *crew, struct crew_worker *worker, void *bytes,
                                   size_t size, double deadline) {
    // The wait is for the first byte, so it can be taken in slices and lose nothing.
    enum process_transfer result = size ? PROCESS_LATE : PROCESS_DONE;
    while (result == PROCESS_LATE && !is_stopped(crew) && clock_seconds() < deadline) {
        result = process_receive(&worker->process, bytes, 1, 0);
    }
    if (result != PROCESS_DONE || size == 0) {
        return result;
    }
    return process_receive(&worker->process, (char *)bytes + 1, size - 1,
                           clock_seconds() + TRANSFER_SECONDS);
}

static void dismiss(struct post *post) {
    struct crew_worker *worker = &post->worker;
    post->is_stuck = process_finish(&worker->process, 0).is_stuck;
    buffer_free(&worker->process.printed);
    free(worker->inputs.items);
    free(worker->modules.items);
    *worker = (struct crew_worker){0};
}

static bool hire(struct post *post, struct greeting *greeting, struct error *error) {
    // This name still works after the program's file has been replaced.
    const char *arguments[] = {"/proc/self/exe", CUDA_WORKER_ARGUMENT, NULL};
    // A worker has one stream, and a context with one queue is quicker to make.
    const char *environment[] = {"CUDA_DEVICE_MAX_CONNECTIONS=1", NULL};
    struct process *process = &post->worker.process;
    if (!process_start(process, &(struct process_command){arguments, environment}, error)) {
        return false;
    }
    double deadline = clock_seconds() + START_SECONDS;
    if (process_send(process, &post->gpu, sizeof post->gpu, deadline) != PROCESS_DONE ||
        crew_receive(post->crew, &post->worker, greeting, sizeof *greeting, deadline) !=
            PROCESS_DONE) {
        error_set(error, ERROR_MACHINE, "a GPU worker did not start%s%.300s",
                  process->printed.size ? ": " : "", buffer_string(&process->printed));
    } else if (greeting->failure[0]) {
        error_set(error, ERROR_MACHINE, "%s", greeting->failure);
    } else {
        return true;
    }
    dismiss(post);
    return false;
}

static void *keep(void *context) {
    struct post *post = context;
    struct crew *crew = post->crew;
    struct error error = {.kind = ERROR_INTERRUPTED, .message = "interrupted"};
    for (int failures = 0; failures < START_ATTEMPTS && !post->is_stuck && !is_stopped(crew);) {
        struct greeting greeting;
        if (!hire(post, &greeting, &error)) {
            failures++;
            continue;
        }
        failures = 0;
        pthread_mutex_lock(&crew->lock);
        crew->greeting = greeting;
        post->state = POST_READY;
        pthread_cond_broadcast(&crew->changed);
        while (post->state != POST_BROKEN && !crew->closing) {
            pthread_cond_wait(&crew->changed, &crew->lock);
        }
        post->state = POST_STARTING;
        pthread_mutex_unlock(&crew->lock);
        dismiss(post);
    }
    if (post->is_stuck) {
        error_set(&error, ERROR_MACHINE, "a GPU worker is stuck in the driver");
    }
    pthread_mutex_lock(&crew->lock);
    post->state = POST_ABANDONED;
    crew->failure = error;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static void add_post(struct crew *crew, int gpu) {
    pthread_mutex_lock(&crew->lock);
    struct post *post = &crew->posts[crew->post_count];
    *post = (struct post){.crew = crew, .gpu = gpu, .state = POST_STARTING};
    if (pthread_create(&post->keeper, NULL, keep, post) == 0) {
        crew->post_count++;
    } else {
        error_set(&crew->failure, ERROR_MACHINE, "cannot start a thread for a GPU worker");
    }
    pthread_mutex_unlock(&crew->lock);
}

struct crew *crew_open(int workers, const atomic_bool *stop, struct greeting *greeting,
                       struct error *error) {
    struct crew *crew = heap_alloc(1, sizeof *crew);
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->changed, NULL);
    crew->stop = stop;
    add_post(crew, 0);
    struct crew_worker *first = crew_borrow(crew, 0, error);
    if (!first) {
        crew_close(crew);
        return NULL;
    }
    *greeting = crew->greeting;
    crew_return(crew, first, true);
    int visible = greeting->gpu_count;
    greeting->gpu_count = 0;
    for (int gpu = 0; gpu < visible; gpu++) {
        if (greeting->capabilities[gpu] == greeting->capabilities[0]) {
            greeting->gpu_count++;
            for (int i = gpu == 0; i < workers && i < CREW_WORKERS; i++) {
                add_post(crew, gpu);
            }
        }
    }
    return crew;
}

bool crew_close(struct crew *crew) {
    if (!crew) {
        return true;
    }
    pthread_mutex_lock(&crew->lock);
    crew->closing = true;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
    bool have_ended = true;
    for (size_t i = 0; i < crew->post_count; i++) {
        pthread_join(crew->posts[i].keeper, NULL);
        have_ended &= !crew->posts[i].is_stuck;
    }
    pthread_cond_destroy(&crew->changed);
    pthread_mutex_destroy(&crew->lock);
    free(crew);
    return have_ended;
}

uint64_t crew_new_owner(struct crew *crew) {
    pthread_mutex_lock(&crew->lock);
    uint64_t owner = ++crew->owners;
    pthread_mutex_unlock(&crew->lock);
    return owner;
}

// Failing the owner's own, the worker whose inputs are the oldest, and so the least missed.
static struct post *choose(struct crew *crew, uint64_t owner, bool *any_left) {
    struct post *best = NULL;
    *any_left = false;
    for (size_t i = 0; i < crew->post_count; i++) {
        struct post *post = &crew->posts[i];
        *any_left |= post->state != POST_ABANDONED;
        if (post->state == POST_READY && post->worker.owner == owner) {
            return post;
        }
        if (post->state == POST_READY && (!best || post->worker.owner < best->worker.owner)) {
            best = post;
        }
    }
    return best;
}

struct crew_worker *crew_borrow(struct crew *crew, uint64_t owner, struct error *error) {
    pthread_mutex_lock(&crew->lock);
    bool any_left;
    struct post *post = choose(crew, owner, &any_left);
    while (!post && any_left) {
        pthread_cond_wait(&crew->changed, &crew->lock);
        post = choose(crew, owner, &any_left);
    }
    if (post) {
        post->state = POST_LENT;
    } else {
        *error = crew->failure;
    }
    pthread_mutex_unlock(&crew->lock);
    return post ? &post->worker : NULL;
}

void crew_return(struct crew *crew, struct crew_worker *worker, bool healthy) {
    pthread_mutex_lock(&crew->lock);
    ((struct post *)worker)->state = healthy ? POST_READY : POST_BROKEN;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
}
