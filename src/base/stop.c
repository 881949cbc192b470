#include "base/stop.h"

#include "base/clock.h"
#include "base/die.h"
#include "base/heap.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

// A signal handler may set the cause, and cannot say so in any other way.
static const double tick_seconds = 0.02;

struct stop_timer {
    atomic_bool *stop;
    double deadline;
    const atomic_bool *cause;
    sem_t ending;
    pthread_t thread;
};

static void set_if_due(const struct stop_timer *timer) {
    if (stop_is_set(timer->cause) || (timer->deadline > 0 && clock_seconds() > timer->deadline)) {
        atomic_store(timer->stop, true);
    }
}

static void *keep_time(void *context) {
    struct stop_timer *timer = context;
    struct timespec next;
    do {
        set_if_due(timer);
        next = clock_timespec(clock_seconds() + tick_seconds);
    } while (sem_clockwait(&timer->ending, CLOCK_MONOTONIC, &next) != 0);
    return NULL;
}

struct stop_timer *stop_timer_start(atomic_bool *stop, double deadline, const atomic_bool *cause) {
    struct stop_timer *timer = heap_alloc(1, sizeof *timer);
    *timer = (struct stop_timer){stop, deadline, .cause = cause};
    sem_init(&timer->ending, 0, 0);
    set_if_due(timer);
    if (pthread_create(&timer->thread, NULL, keep_time, timer) != 0) {
        DIE("cannot start a thread");
    }
    return timer;
}

void stop_timer_end(struct stop_timer *timer) {
    if (timer) {
        sem_post(&timer->ending);
        pthread_join(timer->thread, NULL);
        sem_destroy(&timer->ending);
        free(timer);
    }
}
