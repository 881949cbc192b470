#include "mutate/source_id.h"

#include "mutate/mutant.h"
#include "subject/lines.h"

#include <stdlib.h>

struct placed {
    struct mutant *mutant;
    struct place place;
    size_t position;
    struct hash of_code; // of its line, less any comment
    struct hash of_text; // of the whole line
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

static size_t without_trailing_space(const char *line, size_t indent, size_t end) {
    while (end > indent && (line[end - 1] == ' ' || line[end - 1] == '\t')) {
        end--;
    }
    return end;
}

static struct hash hash_site(const struct placed *site, const char *line, size_t indent,
                             size_t end) {
    struct hash hash = line ? hash_bytes(line + indent, end - indent) : (struct hash){0};
    hash_add_word(&hash, (uint64_t)site->place.column - indent);
    hash_add_string(&hash, site->mutant->mutator->name);
    hash_add_string(&hash, site->mutant->key);
    return hash;
}

// A waiver is no part of a line's text.
static void hash_line(struct placed *site, const struct source_line *line) {
    size_t indent = strspn(line->text, " \t");
    size_t waiver = lines_find_directive(line, 0, NULL);
    size_t text =
        waiver < line->length ? without_trailing_space(line->text, indent, waiver) : waiver;
    site->of_text = hash_site(site, line->text, indent, text);
    site->of_code =
        hash_site(site, line->text, indent, without_trailing_space(line->text, indent, line->code));
}

static void hash_sites(struct arena *scratch, struct placed *sites, size_t count) {
    source_lines lines = {0};
    for (struct placed *site = sites; site < sites + count; site++) {
        const char *file = site->place.file;
        if (site == sites || strcmp(file, site[-1].place.file) != 0) {
            lines = lines_scan(scratch, file, place_read_source(scratch, file));
        }
        const struct source_line *line = lines_at(&lines, site->place.line);
        if (line) {
            hash_line(site, line);
        } else {
            site->of_text = site->of_code = hash_site(site, NULL, 0, 0);
        }
    }
}

// Lines with the same code are told apart by their order. The id of one's code may be the alias of
// another that has no comment, so all of them get hashes that no line's text gives.
static void set_twins_apart(struct placed *sites, size_t count) {
    struct map first = {0};
    struct map twins = {0};
    for (size_t i = 0; i < count; i++) {
        uint64_t other;
        if (!map_find(&first, sites[i].of_code.low, &other)) {
            map_put(&first, sites[i].of_code.low, i);
        } else if (sites[other].place.line != sites[i].place.line) {
            map_add(&twins, sites[i].of_code.low);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (map_find(&twins, sites[i].of_code.low, NULL)) {
            hash_add_string(&sites[i].of_code, "twin");
        }
    }
    map_free(&first);
    map_free(&twins);
}

static const char *claim_id(struct arena *arena, const struct source_function *function,
                            const struct mutant *mutant, struct map *taken, struct hash hash) {
    return arena_format(arena, "%s/%s/%06x", function->name, mutant->mutator->name,
                        (unsigned)source_id_claim(taken, &hash, 0, SOURCE_ID_DIGITS));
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
                                   .position = i};
    }
    qsort(sites, count, sizeof *sites, by_place);
    hash_sites(&scratch, sites, count);
    set_twins_apart(sites, count);
    struct map ids = {0};
    struct map aliases = {0};
    for (const struct placed *site = sites; site < sites + count; site++) {
        struct mutant *mutant = site->mutant;
        mutant->source_id = claim_id(arena, function, mutant, &ids, site->of_code);
        const char *alias = claim_id(arena, function, mutant, &aliases, site->of_text);
        mutant->source_alias = strcmp(alias, mutant->source_id) != 0 ? alias : NULL;
    }
    map_free(&ids);
    map_free(&aliases);
    arena_free(&scratch);
}
