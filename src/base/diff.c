// The lines that both texts start and end with are set aside. The rest are aligned along their
// longest common subsequence, found by dynamic programming.
#include "base/diff.h"

#include "base/hash.h"
#include "base/list.h"

#include <string.h>

enum {
    // Past this many pairs of lines, the part that differs is shown as replaced whole.
    LARGEST_TABLE = 1 << 24,
};

struct line {
    const char *text;
    size_t length;
    uint64_t hash;
};

typedef LIST(struct line) line_list;

struct change {
    char mark; // ' ', '-' or '+'
    const struct line *line;
    size_t before; // the lines of each text that come before it
    size_t after;
};

struct comparison {
    struct arena arena;
    line_list before;
    line_list after;
    size_t next_before;
    size_t next_after;
    LIST(struct change) changes;
};

static line_list split(struct arena *arena, const char *text) {
    line_list lines = {0};
    while (*text) {
        size_t length = strcspn(text, "\n");
        LIST_ADD(arena, lines, (struct line){text, length, hash_bytes(text, length).low});
        text += length + (text[length] != '\0');
    }
    return lines;
}

static bool alike(const struct comparison *c, size_t before, size_t after) {
    return c->before.items[before].hash == c->after.items[after].hash;
}

static void take(struct comparison *c, char mark) {
    const struct line *line =
        mark == '+' ? &c->after.items[c->next_after] : &c->before.items[c->next_before];
    LIST_ADD(&c->arena, c->changes, (struct change){mark, line, c->next_before, c->next_after});
    c->next_before += mark != '+';
    c->next_after += mark != '-';
}

// Takes the next `rows` and `columns` lines along their longest common subsequence.
static void align(struct comparison *c, size_t rows, size_t columns) {
    size_t top = c->next_before;
    size_t left = c->next_after;
    size_t width = columns + 1;
    bool fits = (rows + 1) * width <= LARGEST_TABLE;
    uint16_t *common = fits ? ARENA_NEW(&c->arena, uint16_t, (rows + 1) * width) : NULL;
    for (size_t i = rows; fits && i-- > 0;) {
        for (size_t j = columns; j-- > 0;) {
            uint16_t *here = &common[i * width + j];
            uint16_t skipping = here[width] > here[1] ? here[width] : here[1];
            *here = alike(c, top + i, left + j) ? here[width + 1] + 1 : skipping;
        }
    }
    for (size_t i = 0, j = 0; i < rows || j < columns;) {
        if (i == rows || j == columns || !fits) {
            take(c, i < rows ? '-' : '+');
        } else if (alike(c, top + i, left + j)) {
            take(c, ' ');
        } else {
            take(c, common[(i + 1) * width + j] >= common[i * width + j + 1] ? '-' : '+');
        }
        i = c->next_before - top;
        j = c->next_after - left;
    }
}

static void compare(struct comparison *c, const char *before, const char *after) {
    c->before = split(&c->arena, before);
    c->after = split(&c->arena, after);
    size_t shorter = c->before.count < c->after.count ? c->before.count : c->after.count;
    while (c->next_before < shorter && alike(c, c->next_before, c->next_after)) {
        take(c, ' ');
    }
    size_t tail = 0;
    while (c->next_before + tail < shorter &&
           alike(c, c->before.count - 1 - tail, c->after.count - 1 - tail)) {
        tail++;
    }
    align(c, c->before.count - tail - c->next_before, c->after.count - tail - c->next_after);
    while (tail-- > 0) {
        take(c, ' ');
    }
}

static void write_hunk(const struct change *first, const struct change *last, struct buffer *out) {
    size_t before = last->before + (last->mark != '+') - first->before;
    size_t after = last->after + (last->mark != '-') - first->after;
    // An empty range is given by the line before it.
    buffer_format(out, "@@ -%zu,%zu +%zu,%zu @@\n", first->before + (before > 0), before,
                  first->after + (after > 0), after);
    for (const struct change *change = first; change <= last; change++) {
        buffer_byte(out, (uint8_t)change->mark);
        buffer_append(out, change->line->text, change->line->length);
        buffer_byte(out, '\n');
    }
}

void diff_lines(const char *before, const char *after, int context, struct buffer *hunks) {
    struct comparison c = {0};
    compare(&c, before, after);
    size_t margin = (size_t)context;
    for (size_t start = 0; start < c.changes.count; start++) {
        if (c.changes.items[start].mark == ' ') {
            continue;
        }
        size_t end = start;
        for (size_t i = start; i < c.changes.count && i <= end + 2 * margin + 1; i++) {
            end = c.changes.items[i].mark == ' ' ? end : i;
        }
        size_t last = end + margin < c.changes.count ? end + margin : c.changes.count - 1;
        write_hunk(&c.changes.items[start > margin ? start - margin : 0], &c.changes.items[last],
                   hunks);
        start = last;
    }
    arena_free(&c.arena);
}

const char *diff_marks(struct arena *arena, const char *before, const char *after) {
    struct comparison c = {0};
    compare(&c, before, after);
    char *marks = ARENA_NEW(arena, char, c.changes.count + 1);
    for (size_t i = 0; i < c.changes.count; i++) {
        marks[i] = c.changes.items[i].mark;
    }
    arena_free(&c.arena);
    return marks;
}
