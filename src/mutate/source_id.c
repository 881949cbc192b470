#include "mutate/source_id.h"

#include "mutate/mutant.h"

#include <stdlib.h>

struct placed {
    struct mutant *mutant;
    struct place place;
    size_t position;
};

uint64_t source_id_claim(struct map *taken, struct hash *hash, uint64_t group, uint64_t mask) {
    while (!map_add(taken, group | (hash->low & mask))) {
        hash_add_word(hash, 1);
    }
    return hash->low & mask;
}

bool source_id_has_line(const struct mutant *mutant) {
    return mutant->mutator->at_op && mutant->location && mutant->location->line;
}

static int by_place(const void *first, const void *second) {
    const struct placed *a = first;
    const struct placed *b = second;
    int order = place_compare(a->place, b->place);
    return order ? order : a->position < b->position ? -1 : 1;
}

static struct hash hash_site(const struct placed *site, const char *source) {
    const char *line = place_line(source, site->place.line);
    size_t indent = line ? strspn(line, " \t") : 0;
    struct hash hash =
        line ? hash_bytes(line + indent, strcspn(line + indent, "\r\n")) : (struct hash){0};
    hash_add_word(&hash, (uint64_t)site->place.column - indent);
    hash_add_string(&hash, site->mutant->mutator->name);
    hash_add_string(&hash, site->mutant->key);
    return hash;
}

void source_id_assign(struct arena *arena, const struct source_function *function,
                      struct mutant **mutants, size_t count) {
    struct arena scratch = {0};
    struct placed *sites = ARENA_NEW(&scratch, struct placed, count + 1);
    for (size_t i = 0; i < count; i++) {
        struct mutant *mutant = mutants[i];
        sites[i] = (struct placed){mutant,
                                   source_id_has_line(mutant)
                                       ? place_of(&scratch, mutant->subject, mutant->location)
                                       : function->start,
                                   i};
    }
    qsort(sites, count, sizeof *sites, by_place);
    struct map taken = {0};
    const char *source = NULL;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || strcmp(sites[i].place.file, sites[i - 1].place.file) != 0) {
            source = place_read_source(&scratch, sites[i].place.file);
        }
        struct hash hash = hash_site(&sites[i], source);
        struct mutant *mutant = sites[i].mutant;
        mutant->source_id =
            arena_format(arena, "%s/%s/%06x", function->name, mutant->mutator->name,
                         (unsigned)source_id_claim(&taken, &hash, 0, SOURCE_ID_DIGITS));
    }
    map_free(&taken);
    arena_free(&scratch);
}
