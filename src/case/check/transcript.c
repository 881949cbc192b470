#include "case/check/transcript.h"

#include "base/list.h"

#include <string.h>

enum {
    SHOWN_BYTES = 60,
    SHOWN_BEFORE = 20, // of a long line, before its first wrong byte
};

static int compare_lines(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// Each line keeps its newline. Lines whose order does not matter are sorted.
static name_list split(struct arena *arena, const char *text, bool is_ordered) {
    name_list result = {0};
    while (*text != '\0') {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        LIST_ADD(arena, result, arena_substring(arena, text, length));
        text += length;
    }
    if (!is_ordered) {
        LIST_SORT(result, compare_lines);
    }
    return result;
}

static void quote(const char *line, size_t skipped, struct buffer *text) {
    if (*line == '\0') {
        buffer_text(text, "nothing");
        return;
    }
    size_t end = text->size + SHOWN_BYTES;
    buffer_text(text, skipped ? "...\"" : "\"");
    for (line += skipped; *line != '\0' && text->size < end; line++) {
        if (*line == '\n') {
            buffer_text(text, "\\n");
        } else {
            buffer_format(text, *line >= ' ' && *line <= '~' ? "%c" : "\\x%02x", (uint8_t)*line);
        }
    }
    buffer_text(text, *line ? "\"..." : "\"");
}

static void describe(const char *got, const char *want, struct buffer *evidence) {
    size_t shared = 0;
    while (got[shared] == want[shared]) {
        shared++;
    }
    size_t skipped = shared > SHOWN_BYTES - SHOWN_BEFORE ? shared - SHOWN_BEFORE : 0;
    buffer_text(evidence, "got ");
    quote(got, skipped, evidence);
    buffer_text(evidence, ", want ");
    quote(want, skipped, evidence);
}

bool transcript_matches(const char *got, const char *want, bool is_ordered,
                        struct buffer *evidence) {
    if (strcmp(got, want) == 0) {
        return true;
    }
    struct arena arena = {0};
    name_list gots = split(&arena, got, is_ordered);
    name_list wants = split(&arena, want, is_ordered);
    bool matches = true;
    for (size_t i = 0; matches && (i < gots.count || i < wants.count); i++) {
        got = i < gots.count ? gots.items[i] : "";
        want = i < wants.count ? wants.items[i] : "";
        matches = strcmp(got, want) == 0;
        if (!matches) {
            buffer_format(evidence, "printed line %zu%s: ", i + 1,
                          is_ordered ? "" : ", once sorted");
            describe(got, want, evidence);
        }
    }
    arena_free(&arena);
    return matches;
}
