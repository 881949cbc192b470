#include "mutate/source_id.h"

#include "subject/lines.h"

#include <stdlib.h>

struct placed {
    struct mutant *mutant;
    struct place place;
    size_t position;
    const char *key;
    struct hash of_code; // of its line, less any comment
    struct hash of_text; // of the whole line
};

// Thousands of copies may ask for one hash, so each search goes on from where the last one ended.
uint64_t source_id_claim(struct id_claims *claims, struct hash *hash, uint64_t group,
                         uint64_t mask) {
    uint64_t asked = hash_mix(hash->high + group) ^ hash->low;
    map_find(&claims->highs, asked, &hash->high);
    map_find(&claims->lows, asked, &hash->low);
    while (!map_add(&claims->taken, group | (hash->low & mask))) {
        hash_add_word(hash, 1);
    }
    map_put(&claims->highs, asked, hash->high);
    map_put(&claims->lows, asked, hash->low);
    return hash->low & mask;
}

void source_id_free_claims(struct id_claims *claims) {
    map_free(&claims->taken);
    map_free(&claims->highs);
    map_free(&claims->lows);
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
    hash_add_string(&hash, site->key);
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
                            const struct mutant *mutant, struct id_claims *taken,
                            struct hash hash) {
    return arena_format(arena, "%s/%s/%06x", function->name, mutant->mutator->name,
                        (unsigned)source_id_claim(taken, &hash, 0, SOURCE_ID_DIGITS));
}

// One that no copy has.
static const char *claim_other_id(struct arena *arena, const struct source_function *function,
                                  struct placed *site, const char *sort, struct id_claims *taken,
                                  const struct map *of_copies) {
    const char *id;
    hash_add_string(&site->of_code, sort);
    do {
        id = claim_id(arena, function, site->mutant, taken, site->of_code);
    } while (map_find(of_copies, hash_text(id).low, NULL));
    return id;
}

// In the order of their places.
static struct placed *place_sites(struct arena *scratch, const struct source_function *function,
                                  mutant_list mutants, bool by_name) {
    struct placed *sites = ARENA_NEW(scratch, struct placed, mutants.count + 1);
    for (size_t i = 0; i < mutants.count; i++) {
        struct mutant *mutant = mutants.items[i];
        sites[i] = (struct placed){
            mutant,
            source_id_has_line(mutant) ? place_of(scratch, mutant->subject, mutant->location)
                                       : function->start,
            .position = i, .key = by_name ? mutant->source_name : mutant->key};
    }
    qsort(sites, mutants.count, sizeof *sites, by_place);
    hash_sites(scratch, sites, mutants.count);
    set_twins_apart(sites, mutants.count);
    return sites;
}

void source_id_assign(struct arena *arena, const struct source_function *function,
                      mutant_list copies, mutant_list merged) {
    struct arena scratch = {0};
    struct id_claims ids = {0};
    struct id_claims aliases = {0};
    struct id_claims merged_ids = {0};
    struct map of_copies = {0};
    struct placed *sites = place_sites(&scratch, function, copies, false);
    for (const struct placed *site = sites; site < sites + copies.count; site++) {
        struct mutant *mutant = site->mutant;
        mutant->source_id = claim_id(arena, function, mutant, &ids, site->of_code);
        const char *alias = claim_id(arena, function, mutant, &aliases, site->of_text);
        mutant->source_alias = strcmp(alias, mutant->source_id) != 0 ? alias : NULL;
        map_add(&of_copies, hash_text(mutant->source_id).low);
        map_add(&of_copies, hash_text(alias).low);
    }
    mutant_list named = {0};
    sites = place_sites(&scratch, function, merged, false);
    for (struct placed *site = sites; site < sites + merged.count; site++) {
        struct mutant *mutant = site->mutant;
        mutant->source_id =
            claim_other_id(arena, function, site, "merged", &merged_ids, &of_copies);
        if (mutant->source_name && strcmp(mutant->source_name, mutant->key) != 0) {
            LIST_ADD(&scratch, named, mutant);
        }
    }
    sites = place_sites(&scratch, function, named, true);
    for (struct placed *site = sites; site < sites + named.count; site++) {
        site->mutant->named_id =
            claim_other_id(arena, function, site, "named", &merged_ids, &of_copies);
    }
    source_id_free_claims(&ids);
    source_id_free_claims(&aliases);
    source_id_free_claims(&merged_ids);
    map_free(&of_copies);
    arena_free(&scratch);
}
