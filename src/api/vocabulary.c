#include "api/vocabulary.h"

#include "base/buffer.h"
#include "base/list.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

struct entry {
    const char *from;
    const char *to;
};

static const struct entry phrases[] = {
    {"block id x", "ct.bid(0)"},
    {"block id y", "ct.bid(1)"},
    {"block id z", "ct.bid(2)"},
    {"the block id on axis x", "ct.bid(0)"},
    {"the block id on axis y", "ct.bid(1)"},
    {"the block id on axis z", "ct.bid(2)"},
    {"the block count on axis x", "ct.num_blocks(0)"},
    {"the block count on axis y", "ct.num_blocks(1)"},
    {"the block count on axis z", "ct.num_blocks(2)"},
    {"axis x", "axis 0"},
    {"axis y", "axis 1"},
    {"axis z", "axis 2"},
    {"the first input", "the first launch"},
    {"the lane number", "ct.arange"},
    {"the ftof", "the converted value"},
    {"the ftoi", "the converted value"},
    {"the itof", "the converted value"},
    {"the exti", "the converted value"},
    {"the trunci", "the converted value"},
    {"load_ptr_tko", "gather"},
    {"store_ptr_tko", "scatter"},
    {"load_view_tko", "load"},
    {"store_view_tko", "store"},
    {"atomic_rmw_tko", "atomic update"},
    {"atomic_cas_tko", "atomic_cas"},
    {"view index", "tile index"},
    {"ftof", "astype"},
    {"ftoi", "astype"},
    {"itof", "astype"},
    {"exti", "astype"},
    {"trunci", "astype"},
    {"absf", "abs"},
    {"absi", "abs"},
    {"negf", "negative"},
    {"negi", "negative"},
    {"fpowf", "pow"},
    {"fpowi", "pow"},
    {"i8", "int8"},
    {"i16", "int16"},
    {"i32", "int32"},
    {"i64", "int64"},
    {"f16", "float16"},
    {"bf16", "bfloat16"},
    {"tf32", "tfloat32"},
    {"f32", "float32"},
    {"f64", "float64"},
    {"f8E4M3FN", "float8_e4m3fn"},
    {"f8E5M2", "float8_e5m2"},
};

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static const struct entry *phrase_at(const char *text) {
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        size_t length = strlen(phrases[i].from);
        if (strncmp(text, phrases[i].from, length) == 0 && !is_word_character(text[length])) {
            return &phrases[i];
        }
    }
    return NULL;
}

const char *vocabulary_translate(struct arena *arena, const char *description) {
    struct buffer text = {0};
    for (const char *next = description; *next;) {
        const struct entry *phrase =
            next > description && is_word_character(next[-1]) ? NULL : phrase_at(next);
        if (phrase) {
            buffer_text(&text, phrase->to);
            next += strlen(phrase->from);
        } else {
            buffer_byte(&text, (uint8_t)*next++);
        }
    }
    const char *translated = arena_string(arena, buffer_string(&text));
    buffer_free(&text);
    return translated;
}
