#include "prove/translate/trace.h"

static struct hash event_hash(const struct event *event) {
    struct hash hash = event->signature;
    hash_add_word(&hash, event->epoch);
    hash_add(&hash, event->guard->hash);
    for (int i = 0; i < event->count; i++) {
        hash_add(&hash, event->operands[i]->hash);
    }
    return hash;
}

// Neither order nor repeats count.
static struct hash set_hash(const event_list *events) {
    struct hash sum = {0};
    struct map seen = {0};
    for (size_t i = 0; i < events->count; i++) {
        struct hash hash = event_hash(&events->items[i]);
        if (!map_find(&seen, hash.low, NULL)) {
            map_put(&seen, hash.low, true);
            sum.high += hash.high;
            sum.low += hash.low;
        }
    }
    map_free(&seen);
    return sum;
}

static void add_term(struct hash *hash, const struct term *term) {
    hash_add(hash, term ? term->hash : (struct hash){0});
}

// Terms name a loop's values only by their slots, so the slots' definitions count too.
struct hash trace_hash(const struct trace *trace) {
    struct hash hash = set_hash(&trace->reads);
    hash_add(&hash, set_hash(&trace->undefined));
    for (size_t i = 0; i < trace->effects.count; i++) {
        hash_add(&hash, event_hash(&trace->effects.items[i]));
    }
    LIST_EACH (loop, trace->loops) {
        add_term(&hash, loop->trip);
        for (int j = 0; j < loop->slot_count; j++) {
            add_term(&hash, loop->slots[j].variable);
            add_term(&hash, loop->slots[j].initial);
            add_term(&hash, loop->slots[j].next);
        }
    }
    return hash;
}

const struct trace_loop *trace_find_loop(const struct trace *trace, int site) {
    for (size_t i = 0; trace && i < trace->loops.count; i++) {
        if (trace->loops.items[i].site == site) {
            return &trace->loops.items[i];
        }
    }
    return NULL;
}

bool trace_find_diverged(const struct trace *original, const struct trace *mutant,
                         struct map *diverged) {
    size_t known = diverged->count;
    LIST_EACH (loop, mutant->loops) {
        const struct trace_loop *model = trace_find_loop(original, loop->site);
        for (int j = 0; j < loop->slot_count; j++) {
            if (!model || j >= model->slot_count ||
                memcmp(&model->slots[j], &loop->slots[j], sizeof *loop->slots) != 0) {
                map_put(diverged, diverged_key(loop->site, j), true);
            }
        }
    }
    return diverged->count > known;
}
