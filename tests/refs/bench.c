#include "tests/refs/bench.h"

#include <math.h>
#include <stdlib.h>

#include "numeric/codec.h"
#include "tests/support/unit.h"

enum {
    MAX_VALUES = 4096
};

void bench_clear(struct bench *bench) {
    arena_free(&bench->arena);
    bench->arena = (struct arena){0};
    bench->buffer_count = 0;
}

static struct tileref_buffer *add_buffer(struct bench *bench, const char *name, const char *type,
                                         int64_t capacity) {
    assert_true(bench->buffer_count < BENCH_MAX_BUFFERS);
    struct arena *arena = &bench->arena;
    struct tileref_buffer *buffer = &bench->buffers[bench->buffer_count++];
    *buffer = (struct tileref_buffer){
        .call = &bench->call,
        .name = arena_substring(arena, name, strcspn(name, ":")),
        .type = type,
        .rank = 1,
        .shape = &buffer->count,
        .new_reals = ARENA_NEW(arena, double, capacity),
        .new_integers = ARENA_NEW(arena, int64_t, capacity),
        .is_put = ARENA_NEW(arena, bool, capacity),
    };
    return buffer;
}

static void commit(struct bench *bench, struct tileref_buffer *buffer) {
    if (buffer->type[0] == 'i') {
        buffer->integers =
            arena_copy(&bench->arena, buffer->new_integers, buffer->count * sizeof(int64_t));
    } else {
        buffer->reals =
            arena_copy(&bench->arena, buffer->new_reals, buffer->count * sizeof(double));
    }
}

static void append_values(struct tileref_buffer *buffer, const char *word) {
    const char *range = strstr(word, "..");
    const char *times = strchr(word, '*');
    int64_t integer = strtoll(word, NULL, 0);
    int64_t last = range ? strtoll(range + 2, NULL, 0) : integer;
    int64_t count = times ? strtoll(times + 1, NULL, 0) : llabs(last - integer) + 1;
    for (int64_t i = 0; i < count; i++, buffer->count++) {
        assert_true(buffer->count < MAX_VALUES);
        int64_t value = !range ? integer : last < integer ? integer - i : integer + i;
        buffer->new_integers[buffer->count] = value;
        buffer->new_reals[buffer->count] = range ? (double)value : strtod(word, NULL);
        buffer->is_put[buffer->count] = word[0] != '_';
    }
}

struct tileref_buffer *bench_define(struct bench *bench, const char *name, const char *values) {
    struct tileref_buffer *buffer = add_buffer(bench, name, "f64", MAX_VALUES);
    char *rest = arena_string(&bench->arena, values);
    for (char *word; (word = strtok_r(rest, " ", &rest));) {
        enum format format;
        if (format_find(word, strlen(word), &format)) {
            buffer->type = word;
        } else {
            append_values(buffer, word);
        }
    }
    commit(bench, buffer);
    return buffer;
}

struct tileref_buffer *bench_buffer(struct bench *bench, const char *name) {
    for (int i = 0; i < bench->buffer_count; i++) {
        if (strcmp(bench->buffers[i].name, name) == 0) {
            return &bench->buffers[i];
        }
    }
    int64_t count = strchr(name, ':') ? strtoll(strchr(name, ':') + 1, NULL, 10) : 256;
    struct tileref_buffer *buffer = add_buffer(bench, name, "f64", count);
    while (buffer->count < count) {
        buffer->new_reals[buffer->count++] = 2 * random_unit(&bench->random) - 1;
    }
    commit(bench, buffer);
    return buffer;
}

static struct bench *bench_of(struct tileref_call *call) {
    return (struct bench *)call;
}

static struct tileref_buffer *get_buffer(struct tileref_call *call, int index) {
    assert_true(index >= 0 && index < call->buffer_count);
    return bench_of(call)->arguments[index];
}

static const char *find_param(struct tileref_call *call, const char *name) {
    const char *key = arena_format(&bench_of(call)->arena, " %s=", name);
    const char *found = strstr(bench_of(call)->params, key);
    return found ? found + strlen(key) : NULL;
}

static bool has_param(struct tileref_call *call, const char *name) {
    return find_param(call, name) != NULL;
}

static int64_t get_integer(struct tileref_call *call, const char *name) {
    return strtoll(find_param(call, name), NULL, 0);
}

static double get_real(struct tileref_call *call, const char *name) {
    return strtod(find_param(call, name), NULL);
}

static double round_to(struct tileref_call *call, const char *type, double value) {
    (void)call;
    enum format format;
    assert_true(format_find(type, strlen(type), &format) && format_is_float(format));
    return codec_round(format, value, ROUND_NEAREST_EVEN);
}

static void *get_scratch(struct tileref_call *call, int64_t count, size_t size) {
    return arena_alloc(&bench_of(call)->arena, count, size);
}

static void add_text(struct tileref_call *call, const char *text) {
    struct bench *bench = bench_of(call);
    bench->printed = arena_format(&bench->arena, "%s%s", bench->printed, text);
}

static void set_failure(struct tileref_call *call, const char *cause) {
    bench_of(call)->failure = arena_string(&bench_of(call)->arena, cause);
}

static void refuse_index(const struct tileref_buffer *buffer, int64_t index, bool is_put) {
    fail_msg("%s element %ld of '%s'", is_put ? "put" : "got", (long)index, buffer->name);
}

static tileref_reference *find_reference(struct bench *bench, const char *name) {
    for (size_t i = 0; i < BENCH_MAX_REFERENCES && builtin_reference_at(i); i++) {
        if (strcmp(builtin_reference_at(i)->name, name) == 0) {
            bench->was_called[i] = true;
            return builtin_reference_at(i)->function;
        }
    }
    fail_msg("there is no reference '%s'", name);
    abort();
}

bool bench_try(struct bench *bench, const char *reference, const char *params,
               const char *buffers) {
    struct tileref_call *call = &bench->call;
    *call = (struct tileref_call){0,        get_buffer,  get_integer, get_real,    has_param,
                                  round_to, get_scratch, add_text,    set_failure, refuse_index};
    bench->params = arena_format(&bench->arena, " %s", params);
    bench->failure = NULL;
    bench->printed = "";
    char *rest = arena_string(&bench->arena, buffers);
    for (char *name; (name = strtok_r(rest, " ", &rest));) {
        struct tileref_buffer *buffer = bench_buffer(bench, name);
        memset(buffer->is_put, 0, buffer->count);
        bench->arguments[call->buffer_count++] = buffer;
    }
    find_reference(bench, reference)(call);
    for (int i = 0; i < call->buffer_count; i++) {
        commit(bench, bench->arguments[i]);
    }
    return !bench->failure;
}

void bench_run(struct bench *bench, const char *reference, const char *params,
               const char *buffers) {
    if (!bench_try(bench, reference, params, buffers)) {
        fail_msg("%s: %s", reference, bench->failure);
    }
}

void bench_compare(struct bench *bench, const char *left, const char *right, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        double a = tileref_get(bench_buffer(bench, left), i);
        double b = tileref_get(bench_buffer(bench, right), i);
        if (!(fabs(a - b) <= 1e-11 * (1 + fabs(b)))) {
            fail_msg("%s[%ld] is %.17g, and %s has %.17g", left, (long)i, a, right, b);
        }
    }
}
