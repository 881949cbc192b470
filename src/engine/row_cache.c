#include "engine/row_cache.h"

#include "base/heap.h"
#include "base/store.h"
#include "mutate/wording/sources.h"
#include "subject/identity.h"

// A key covers the build of the tool, so the layouts may change freely. The row's `hashes` follow
// this, then its `before` and `after`, each with a NUL, and then its diff.
struct build_entry {
    struct hash fingerprint;
    struct hash hash;
    struct hash sources;
    uint64_t is_unchanged;
    uint64_t was_ours; // or else it lacks the hashes and the diff
};

void row_cache_open(struct table *table) {
    if (!table->cache) {
        return;
    }
    struct hash common = table->tool;
    LIST_EACH (own, table->specialisations) {
        hash_add(&table->sources, sources_hash(own->subject));
        hash_add(&common, subject_identity(own->subject));
        hash_add(&common, subject_identity(own->legal));
        hash_add_word(&common, (uint64_t)own->contradicted << 1 | own->has_constants);
    }
    LIST_EACH (row, table->rows) {
        row->identity = common;
        for (size_t k = 0; k < table->specialisations.count; k++) {
            const struct mutant *member = row->members[k];
            hash_add(&row->identity, member ? mutant_identity(member) : (struct hash){0});
        }
    }
}

static struct hash key_of(const struct row *row, const char *topic) {
    struct hash key = row->identity;
    hash_add_string(&key, topic);
    return key;
}

// Frees the bytes. A failing disk costs only time.
static void put(const struct table *table, struct hash key, struct buffer *bytes) {
    store_put(table->cache, key, bytes->data, bytes->size, &(struct error){0});
    buffer_free(bytes);
}

static size_t size_of_hashes(const struct table *table) {
    return table->specialisations.count * sizeof(struct hash);
}

// Takes the next string of the entry. It is empty if there is none.
static const char *take_string(const struct buffer *bytes, size_t *at) {
    const char *text = *at < bytes->size ? bytes->data + *at : "";
    *at += strlen(text) + 1;
    return text;
}

bool row_cache_recall_build(const struct table *table, struct row *row, bool *has_words) {
    struct buffer bytes = {0};
    struct build_entry entry = {0};
    size_t head = sizeof entry + size_of_hashes(table);
    bool is_found = store_get(table->cache, key_of(row, "build"), &bytes) && bytes.size >= head;
    if (is_found) {
        memcpy(&entry, bytes.data, sizeof entry);
        is_found = entry.was_ours || !row->is_ours;
    }
    if (is_found) {
        row->fingerprint = entry.fingerprint;
        row->hash = entry.hash;
        row->is_unchanged = entry.is_unchanged;
        memcpy(row->hashes, bytes.data + sizeof entry, size_of_hashes(table));
        *has_words = hash_equal(entry.sources, table->sources);
        const char *before = take_string(&bytes, &head);
        const char *after = take_string(&bytes, &head);
        if (*has_words && *before) {
            row->before = heap_string(before);
            row->after = heap_string(after);
        }
    }
    if (is_found && bytes.size > head) {
        buffer_append(&row->diff, bytes.data + head, bytes.size - head);
    }
    buffer_free(&bytes);
    return is_found;
}

void row_cache_keep_build(const struct table *table, const struct row *row) {
    struct build_entry entry = {row->fingerprint, row->hash, table->sources, row->is_unchanged,
                                row->is_ours};
    struct buffer bytes = {0};
    buffer_append(&bytes, &entry, sizeof entry);
    buffer_append(&bytes, row->hashes, size_of_hashes(table));
    buffer_format(&bytes, "%s%c%s%c", row->before ? row->before : "", '\0',
                  row->after ? row->after : "", '\0');
    buffer_text(&bytes, buffer_string(&row->diff));
    put(table, key_of(row, "build"), &bytes);
}

bool row_cache_recall_proof(const struct table *table, struct row *row) {
    struct buffer bytes = {0};
    bool is_found =
        store_get(table->cache, key_of(row, "proof"), &bytes) && bytes.size >= sizeof row->assumes;
    if (is_found && bytes.size > sizeof row->assumes) {
        memcpy(&row->assumes, bytes.data, sizeof row->assumes);
        row->proof = heap_string(buffer_string(&bytes) + sizeof row->assumes);
    }
    buffer_free(&bytes);
    return is_found;
}

void row_cache_keep_proof(const struct table *table, const struct row *row) {
    struct buffer bytes = {0};
    buffer_append(&bytes, &row->assumes, sizeof row->assumes);
    buffer_text(&bytes, row->proof ? row->proof : "");
    put(table, key_of(row, "proof"), &bytes);
}

static struct hash agreement_key(const struct table *table, const struct row *row,
                                 struct hash twin) {
    struct hash key = key_of(row, "agreement");
    hash_add(&key, twin);
    LIST_EACH (own, table->specialisations) {
        hash_add(&key, own->inputs);
    }
    return key;
}

bool row_cache_recall_agreement(const struct table *table, const struct row *row,
                                struct hash twin) {
    struct buffer bytes = {0};
    bool is_found = store_get(table->cache, agreement_key(table, row, twin), &bytes);
    buffer_free(&bytes);
    return is_found;
}

void row_cache_keep_agreement(const struct table *table, const struct row *row, struct hash twin) {
    store_put(table->cache, agreement_key(table, row, twin), "", 0, &(struct error){0});
}
