// XXH3-128, the same on every machine. It guards against accidents, not against forgery.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hash {
    uint64_t high;
    uint64_t low;
};

struct hash_hex {
    char text[33];
};

struct hash hash_bytes(const void *bytes, size_t size);
// The same for a string, without its NUL.
struct hash hash_text(const char *text);

// Each folds one more field into `hash`. Order and field boundaries both count.
void hash_add(struct hash *hash, struct hash field);
void hash_add_bytes(struct hash *hash, const void *bytes, size_t size);
void hash_add_string(struct hash *hash, const char *text);
void hash_add_word(struct hash *hash, uint64_t word);

struct hash_hex hash_hex(struct hash hash);

static inline bool hash_equal(struct hash a, struct hash b) {
    return a.high == b.high && a.low == b.low;
}

// A bijection that spreads every bit of a word over all of them.
static inline uint64_t hash_mix(uint64_t word) {
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
    word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
    return word ^ (word >> 31);
}
