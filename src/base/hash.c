#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

struct hash hash_bytes(const void *bytes, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (struct hash){hash.high64, hash.low64};
}

struct hash hash_text(const char *text) {
    return hash_bytes(text, strlen(text));
}

void hash_add(struct hash *hash, struct hash field) {
    struct hash pair[] = {*hash, field};
    *hash = hash_bytes(pair, sizeof pair);
}

void hash_add_bytes(struct hash *hash, const void *bytes, size_t size) {
    hash_add(hash, hash_bytes(bytes, size));
}

void hash_add_string(struct hash *hash, const char *text) {
    hash_add_bytes(hash, text, strlen(text));
}

void hash_add_word(struct hash *hash, uint64_t word) {
    hash_add(hash, (struct hash){0, word});
}

struct hash_hex hash_hex(struct hash hash) {
    struct hash_hex hex;
    snprintf(hex.text, sizeof hex.text, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
    return hex;
}
