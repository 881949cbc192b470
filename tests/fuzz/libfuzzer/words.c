#include "tests/fuzz/libfuzzer/words.h"

#include "base/buffer.h"
#include "base/list.h"
#include "ir/op.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

struct span {
    const char *start;
    size_t size;
};

static const char *const numbers[] = {
    "0",
    "1",
    "2",
    "3",
    "4",
    "8",
    "16",
    "31",
    "32",
    "64",
    "127",
    "128",
    "255",
    "65536",
    "2147483647",
    "2147483648",
    "-1",
    "0.0",
    "-0.0",
    "1e300",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
};

// A word is exchanged for another of its group.
static const char *const groups[] = {
    " signed unsigned ",
    " ordered unordered ",
    " equal not_equal less_than less_than_or_equal greater_than greater_than_or_equal ",
    " weak relaxed acquire release acq_rel ",
    " zero neg_zero nan pos_inf neg_inf ",
    " nearest_even zero negative_inf positive_inf approx full nearest_int_to_zero ",
    " continue break yield return ",
    " true false ",
    " in out inout scratch ",
    " uniform normal magnitude positive distinct choice values bits positive-definite addresses ",
    " shape strides ",
    " cdiv min max pow ",
};

static bool is_in_word(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter == '%';
}

static bool is_in_number(char letter) {
    return isdigit((unsigned char)letter);
}

static bool is_in_line(char letter) {
    return letter != '\n';
}

// The run of such letters at or after a random place.
static struct span pick(struct span text, bool (*belongs)(char), struct random *random) {
    size_t start = random_word(random) % text.size;
    while (start < text.size && !belongs(text.start[start])) {
        start++;
    }
    size_t end = start;
    while (start > 0 && belongs(text.start[start - 1])) {
        start--;
    }
    while (end < text.size && belongs(text.start[end])) {
        end++;
    }
    return (struct span){text.start + start, end - start};
}

static struct span span_of(const char *text) {
    return (struct span){text, strlen(text)};
}

static bool ends_with(struct span word, const char *end) {
    size_t size = strlen(end);
    return word.size >= size && memcmp(word.start + word.size - size, end, size) == 0;
}

// A word of the same kind. May shorten `word`, to the format at the end of a shape.
static struct span pick_like(struct span text, struct span *word, bool is_kernel,
                             struct random *random) {
    for (enum format format = 0; format < FORMAT_COUNT; format++) {
        if (word->size && word->start[0] != '%' && ends_with(*word, format_name(format))) {
            size_t size = strlen(format_name(format));
            *word = (struct span){word->start + word->size - size, size};
            return span_of(format_name((enum format)(random_word(random) % FORMAT_COUNT)));
        }
    }
    for (size_t i = 0; word->size > 1 && i < COUNT_OF(groups); i++) {
        const char *found = memmem(groups[i], strlen(groups[i]), word->start, word->size);
        if (found && found[-1] == ' ' && found[word->size] == ' ') {
            return pick(span_of(groups[i]), is_in_word, random);
        }
    }
    char mnemonic[32];
    snprintf(mnemonic, sizeof mnemonic, "%.*s", (int)word->size, word->start);
    enum ir_opcode opcode = is_kernel ? ir_find_opcode(mnemonic) : IR_NO_OP;
    if (opcode != IR_NO_OP) {
        // Neighbours in the table are spelt alike.
        int64_t near = (int64_t)opcode + random_between(random, -6, 6);
        return span_of(ir_op_table[near >= 0 && near < IR_OPCODE_COUNT ? near : opcode].mnemonic);
    }
    struct span other = pick(text, is_in_word, random);
    for (int tries = 0; tries < 8 && word->size && other.size &&
                        (other.start[0] == '%') != (word->start[0] == '%');
         tries++) {
        other = pick(text, is_in_word, random);
    }
    return other;
}

static void replace(struct span text, struct span old, struct span new, bool everywhere,
                    struct buffer *result) {
    const char *end = text.start + text.size;
    const char *done = text.start;
    const char *found = everywhere ? memmem(done, text.size, old.start, old.size) : old.start;
    while (found) {
        buffer_append(result, done, (size_t)(found - done));
        buffer_append(result, new.start, new.size);
        done = found + old.size;
        found = everywhere ? memmem(done, (size_t)(end - done), old.start, old.size) : NULL;
    }
    buffer_append(result, done, (size_t)(end - done));
}

size_t words_mutate(char *text, size_t size, size_t capacity, bool is_kernel,
                    struct random *random) {
    struct span whole = {text, size};
    struct span old;
    struct span new;
    bool everywhere = random_word(random) % 3 == 0;
    uint64_t kind = random_word(random) % 8;
    if (kind == 0) {
        old = pick(whole, is_in_line, random);
        new = everywhere ? span_of("") : pick(whole, is_in_line, random);
        everywhere = false;
    } else if (kind < 3) {
        old = pick(whole, is_in_number, random);
        new = span_of(numbers[random_word(random) % COUNT_OF(numbers)]);
    } else {
        old = pick(whole, is_in_word, random);
        new = pick_like(whole, &old, is_kernel, random);
        everywhere &= old.size && old.start[0] != '%';
    }
    struct buffer result = {0};
    replace(whole, old, new, everywhere && old.size, &result);
    if (result.size <= capacity) {
        size = result.size;
        memcpy(text, buffer_string(&result), size);
    }
    buffer_free(&result);
    return size;
}
