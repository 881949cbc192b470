#include "bytecode/cursor.h"

#include "ir/type.h"

#include <inttypes.h>

bool cursor_fail(const struct cursor *cursor, const char *format, ...) {
    struct source *source = cursor->source;
    if (source->failed) {
        return false;
    }
    source->failed = true;
    va_list arguments;
    va_start(arguments, format);
    error_at_list(source->error, source->path, 0, 0, format, arguments);
    va_end(arguments);
    return error_prefix(source->error, "at byte %td: ", cursor->at - source->start);
}

static struct cursor empty_at(const struct cursor *cursor) {
    return (struct cursor){cursor->source, cursor->at, cursor->at};
}

struct cursor cursor_take(struct cursor *cursor, uint64_t size) {
    struct cursor taken = empty_at(cursor);
    if (size > cursor_left(cursor)) {
        cursor_fail(cursor, "the bytecode is cut short: %" PRIu64 " more bytes needed, %zu left",
                    size, cursor_left(cursor));
    }
    if (cursor_ok(cursor)) {
        cursor->at += size;
        taken.end = cursor->at;
    }
    return taken;
}

uint64_t cursor_fixed(struct cursor *cursor, size_t width) {
    struct cursor bytes = cursor_take(cursor, width);
    uint64_t number = 0;
    for (size_t i = 0; i < cursor_left(&bytes); i++) {
        number |= (uint64_t)bytes.at[i] << (8 * i);
    }
    return number;
}

uint64_t cursor_varint(struct cursor *cursor) {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        uint64_t byte = cursor_fixed(cursor, 1);
        if (shift == 63 && byte > 1) {
            cursor_fail(cursor, "an integer does not fit in 64 bits");
            return 0;
        }
        number |= (byte & 0x7F) << shift;
        if (byte < 0x80) {
            return cursor_ok(cursor) ? number : 0;
        }
    }
}

int64_t cursor_signed(struct cursor *cursor) {
    uint64_t zigzag = cursor_varint(cursor);
    return (int64_t)((zigzag >> 1) ^ -(zigzag & 1));
}

uint64_t cursor_bounded(struct cursor *cursor, uint64_t most, const char *what) {
    struct cursor start = *cursor;
    uint64_t number = cursor_varint(cursor);
    if (number > most) {
        cursor_fail(&start, "%s is %" PRIu64 ", and may be at most %" PRIu64, what, number, most);
        return 0;
    }
    return number;
}

int cursor_integers(struct cursor *cursor, size_t width, int64_t *numbers) {
    int count = (int)cursor_bounded(cursor, IR_MAX_RANK, "the number of axes");
    size_t unused = 64 - 8 * width;
    for (int i = 0; i < count; i++) {
        numbers[i] = (int64_t)(cursor_fixed(cursor, width) << unused) >> unused;
    }
    return count;
}

void cursor_align(struct cursor *cursor, uint64_t alignment) {
    if (alignment == 0 || (alignment & (alignment - 1))) {
        cursor_fail(cursor, "the alignment %" PRIu64 " is not a power of two", alignment);
        return;
    }
    cursor_take(cursor, -(uint64_t)(cursor->at - cursor->source->start) & (alignment - 1));
}

bool cursor_finish(const struct cursor *cursor, const char *what) {
    if (cursor_left(cursor)) {
        cursor_fail(cursor, "%zu stray bytes follow %s", cursor_left(cursor), what);
    }
    return cursor_ok(cursor);
}

struct item_table cursor_table(struct cursor *cursor, size_t width) {
    struct item_table table = {.width = width};
    table.count = cursor_bounded(cursor, cursor_left(cursor) / width, "the length of a table");
    if (table.count) {
        cursor_align(cursor, width);
    }
    table.offsets = cursor_take(cursor, table.count * width);
    table.data = cursor_take(cursor, cursor_left(cursor));
    return cursor_ok(cursor) ? table : (struct item_table){0};
}

struct cursor cursor_item(const struct cursor *from, const struct item_table *table, uint64_t index,
                          const char *what) {
    if (index >= table->count) {
        cursor_fail(from, "there is no %s %" PRIu64 ": the file has %zu", what, index,
                    table->count);
        return empty_at(from);
    }
    struct cursor offsets = table->offsets;
    cursor_take(&offsets, index * table->width);
    uint64_t start = cursor_fixed(&offsets, table->width);
    uint64_t end =
        cursor_left(&offsets) ? cursor_fixed(&offsets, table->width) : cursor_left(&table->data);
    if (start > end || end > cursor_left(&table->data)) {
        cursor_fail(&offsets, "%s %" PRIu64 " lies outside its section", what, index);
    }
    struct cursor data = table->data;
    cursor_take(&data, start);
    return cursor_take(&data, end - start);
}
