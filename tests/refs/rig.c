#include "tests/refs/rig.h"

#include <math.h>
#include <stdlib.h>

#include "numeric/codec.h"
#include "tests/support/unit.h"

enum {
    MAX_VALUES = 4096
};

void rig_clear(struct rig *rig) {
    arena_free(&rig->arena);
    rig->arena = (struct arena){0};
    rig->buffer_count = 0;
}

static struct tileref_buffer *add_buffer(struct rig *rig, const char *name, const char *type,
                                         int64_t capacity) {
    assert_true(rig->buffer_count < RIG_MAX_BUFFERS);
    struct arena *arena = &rig->arena;
    struct tileref_buffer *buffer = &rig->buffers[rig->buffer_count++];
    *buffer = (struct tileref_buffer){
        .call = &rig->call,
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

static void commit(struct rig *rig, struct tileref_buffer *buffer) {
    if (buffer->type[0] == 'i') {
        buffer->integers =
            arena_copy(&rig->arena, buffer->new_integers, buffer->count * sizeof(int64_t));
    } else {
        buffer->reals = arena_copy(&rig->arena, buffer->new_reals, buffer->count * sizeof(double));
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

struct tileref_buffer *rig_define(struct rig *rig, const char *name, const char *values) {
    struct tileref_buffer *buffer = add_buffer(rig, name, "f64", MAX_VALUES);
    char *rest = arena_string(&rig->arena, values);
    for (char *word; (word = strtok_r(rest, " ", &rest));) {
        enum format format;
        if (format_find(word, &format)) {
            buffer->type = word;
        } else {
            append_values(buffer, word);
        }
    }
    commit(rig, buffer);
    return buffer;
}

struct tileref_buffer *rig_buffer(struct rig *rig, const char *name) {
    for (int i = 0; i < rig->buffer_count; i++) {
        if (strcmp(rig->buffers[i].name, name) == 0) {
            return &rig->buffers[i];
        }
    }
    int64_t count = strchr(name, ':') ? strtoll(strchr(name, ':') + 1, NULL, 10) : 256;
    struct tileref_buffer *buffer = add_buffer(rig, name, "f64", count);
    while (buffer->count < count) {
        buffer->new_reals[buffer->count++] = 2 * random_unit(&rig->random) - 1;
    }
    commit(rig, buffer);
    return buffer;
}

static struct rig *rig_of(struct tileref_call *call) {
    return (struct rig *)call;
}

static struct tileref_buffer *get_buffer(struct tileref_call *call, int index) {
    assert_true(index >= 0 && index < call->buffer_count);
    return rig_of(call)->arguments[index];
}

static const char *find_param(struct tileref_call *call, const char *name) {
    const char *key = arena_format(&rig_of(call)->arena, " %s=", name);
    const char *found = strstr(rig_of(call)->params, key);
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
    assert_true(format_find(type, &format) && format_is_float(format));
    return codec_round(format, value, ROUND_NEAREST_EVEN);
}

static void *get_scratch(struct tileref_call *call, int64_t count, size_t size) {
    return arena_alloc(&rig_of(call)->arena, count, size);
}

static void add_text(struct tileref_call *call, const char *text) {
    struct rig *rig = rig_of(call);
    rig->printed = arena_format(&rig->arena, "%s%s", rig->printed, text);
}

static void set_failure(struct tileref_call *call, const char *cause) {
    rig_of(call)->failure = arena_string(&rig_of(call)->arena, cause);
}

static void refuse_index(const struct tileref_buffer *buffer, int64_t index, bool is_put) {
    fail_msg("%s element %ld of '%s'", is_put ? "put" : "got", (long)index, buffer->name);
}

static tileref_reference *find_reference(struct rig *rig, const char *name) {
    for (size_t i = 0; i < RIG_MAX_REFERENCES && builtin_reference_at(i); i++) {
        if (strcmp(builtin_reference_at(i)->name, name) == 0) {
            rig->was_called[i] = true;
            return builtin_reference_at(i)->function;
        }
    }
    fail_msg("there is no reference '%s'", name);
    abort();
}

bool rig_try(struct rig *rig, const char *reference, const char *params, const char *buffers) {
    struct tileref_call *call = &rig->call;
    *call = (struct tileref_call){0,        get_buffer,  get_integer, get_real,    has_param,
                                  round_to, get_scratch, add_text,    set_failure, refuse_index};
    rig->params = arena_format(&rig->arena, " %s", params);
    rig->failure = NULL;
    rig->printed = "";
    char *rest = arena_string(&rig->arena, buffers);
    for (char *name; (name = strtok_r(rest, " ", &rest));) {
        struct tileref_buffer *buffer = rig_buffer(rig, name);
        memset(buffer->is_put, 0, buffer->count);
        rig->arguments[call->buffer_count++] = buffer;
    }
    find_reference(rig, reference)(call);
    for (int i = 0; i < call->buffer_count; i++) {
        commit(rig, rig->arguments[i]);
    }
    return !rig->failure;
}

void rig_ask(struct rig *rig, const char *reference, const char *params, const char *buffers) {
    if (!rig_try(rig, reference, params, buffers)) {
        fail_msg("%s: %s", reference, rig->failure);
    }
}

void rig_compare(struct rig *rig, const char *left, const char *right, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        double a = tileref_get(rig_buffer(rig, left), i);
        double b = tileref_get(rig_buffer(rig, right), i);
        if (!(fabs(a - b) <= 1e-11 * (1 + fabs(b)))) {
            fail_msg("%s[%ld] is %.17g, and %s has %.17g", left, (long)i, a, right, b);
        }
    }
}
