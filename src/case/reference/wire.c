#include "case/reference/wire.h"

enum status {
    ANSWERED,
    FAILED,
    LACKING,
    REFUSED,
};

enum param_kind {
    PARAM_INTEGER,
    PARAM_REAL,
    PARAM_UNSIGNED,
};

static void put_word(struct buffer *message, uint64_t word) {
    buffer_append(message, &word, sizeof word);
}

static void put_blob(struct buffer *message, const void *bytes, size_t size) {
    put_word(message, size);
    buffer_append(message, bytes, size);
}

static void put_text(struct buffer *message, const char *text) {
    put_blob(message, text, strlen(text));
}

// Fills in the first word, which is the size of the rest.
static void seal(struct buffer *message) {
    format_store(FORMAT_I64, message->data, 0, message->size - sizeof(uint64_t));
}

void wire_write_request(const struct call *call, struct buffer *message) {
    put_word(message, 0);
    put_word(message, call->params.count);
    LIST_EACH (param, call->params) {
        struct number value = param->value;
        put_text(message, param->name);
        if (number_is_integer(value)) {
            put_word(message, value.is_wide ? PARAM_UNSIGNED : PARAM_INTEGER);
            put_word(message, (uint64_t)value.integer);
        } else {
            put_word(message, PARAM_REAL);
            buffer_append(message, &value.real, sizeof value.real);
        }
    }
    put_word(message, (uint64_t)call->interface.buffer_count);
    for (int i = 0; i < call->interface.buffer_count; i++) {
        const struct tileref_buffer *buffer = &call->buffers[i];
        put_text(message, buffer->name);
        put_text(message, buffer->type);
        put_word(message, call->roles[i]);
        put_word(message, (uint64_t)buffer->rank);
        buffer_append(message, buffer->shape, (size_t)buffer->rank * sizeof(int64_t));
        put_blob(message, call_old_values(buffer), (size_t)buffer->count * sizeof(int64_t));
    }
    seal(message);
}

void wire_write_reply(const struct call *call, struct buffer *message) {
    put_word(message, 0);
    if (call->failure.size > 0) {
        put_word(message, call->ending == REFERENCE_REFUSED ? REFUSED : FAILED);
        put_text(message, call->failure.data);
    } else {
        put_word(message, ANSWERED);
        for (int i = 0; i < call->interface.buffer_count; i++) {
            const struct tileref_buffer *buffer = &call->buffers[i];
            if (buffer->is_put) {
                put_blob(message, buffer->is_put, (size_t)buffer->count);
                put_blob(message, call_new_values(buffer), (size_t)buffer->count * sizeof(int64_t));
            }
        }
        put_word(message, call->has_text);
        put_text(message, buffer_string(&call->text));
    }
    seal(message);
}

// Once `is_bad`, it reads as zeros and empty text.
struct cursor {
    const char *at;
    size_t left;
    bool is_bad;
};

static const char *take(struct cursor *cursor, size_t size) {
    cursor->is_bad |= size > cursor->left;
    if (cursor->is_bad) {
        return NULL;
    }
    cursor->at += size;
    cursor->left -= size;
    return cursor->at - size;
}

static uint64_t take_word(struct cursor *cursor) {
    const char *bytes = take(cursor, sizeof(uint64_t));
    return bytes ? format_load(FORMAT_I64, bytes, 0) : 0;
}

static const char *take_text(struct cursor *cursor, struct arena *arena) {
    size_t size = take_word(cursor);
    const char *bytes = take(cursor, size);
    return bytes ? arena_substring(arena, bytes, size) : "";
}

static void take_blob(struct cursor *cursor, void *destination, size_t size) {
    cursor->is_bad |= take_word(cursor) != size;
    const char *bytes = take(cursor, size);
    if (bytes) {
        memcpy(destination, bytes, size);
    }
}

static struct binding take_param(struct cursor *cursor, struct arena *arena) {
    struct binding param = {.name = take_text(cursor, arena)};
    uint64_t kind = take_word(cursor);
    uint64_t bits = take_word(cursor);
    param.value = element_value(
        (struct element_type){kind == PARAM_REAL ? FORMAT_F64 : FORMAT_I64, kind == PARAM_UNSIGNED},
        bits);
    return param;
}

static void take_buffer(struct cursor *cursor, struct call *call, size_t index) {
    const char *name = take_text(cursor, &call->arena);
    struct element_type type;
    struct error ignored;
    cursor->is_bad |= !element_type_find(take_text(cursor, &call->arena), &type, &ignored);
    enum subject_role role = (enum subject_role)take_word(cursor);
    size_t rank = take_word(cursor);
    cursor->is_bad |= rank > SUBJECT_MAX_RANK;
    const char *shape = take(cursor, rank * sizeof(int64_t));
    if (shape) {
        void *values = call_declare(call, index, name, type, role, (int)rank,
                                    arena_copy(&call->arena, shape, rank * sizeof(int64_t)));
        take_blob(cursor, values, (size_t)call->buffers[index].count * sizeof(int64_t));
    }
}

bool wire_read_request(const struct buffer *body, struct call *call) {
    struct cursor cursor = {.at = body->data, .left = body->size};
    call_create(call, CASE_MAX_ARGS);
    for (size_t count = take_word(&cursor); count > 0 && !cursor.is_bad; count--) {
        LIST_ADD(&call->arena, call->params, take_param(&cursor, &call->arena));
    }
    size_t count = take_word(&cursor);
    cursor.is_bad |= count > CASE_MAX_ARGS;
    for (size_t i = 0; i < count && !cursor.is_bad; i++) {
        take_buffer(&cursor, call, i);
    }
    call->interface.buffer_count = (int)count;
    return !cursor.is_bad && cursor.left == 0;
}

bool wire_read_reply(const struct buffer *body, struct call *call, struct error *error) {
    struct cursor cursor = {.at = body->data, .left = body->size};
    uint64_t status = take_word(&cursor);
    if (status != ANSWERED) {
        call->ending = status == REFUSED ? REFERENCE_REFUSED : REFERENCE_FAILED;
        return error_set(error, status == LACKING ? ERROR_MACHINE : ERROR_INPUT, "%s",
                         take_text(&cursor, &call->arena));
    }
    for (int i = 0; i < call->interface.buffer_count; i++) {
        const struct tileref_buffer *buffer = &call->buffers[i];
        if (buffer->is_put) {
            take_blob(&cursor, buffer->is_put, (size_t)buffer->count);
            take_blob(&cursor, call_new_values(buffer), (size_t)buffer->count * sizeof(int64_t));
        }
    }
    call->has_text = take_word(&cursor);
    buffer_text(&call->text, take_text(&cursor, &call->arena));
    return (!cursor.is_bad && cursor.left == 0) ||
           error_set(error, ERROR_INPUT, "sent a damaged reply");
}
