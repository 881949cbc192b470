#include "case/run/duplicates.h"

#include "base/map.h"

static struct entrant *keeper_of(const struct docket *docket, const struct map *keepers,
                                 const struct entrant *entrant) {
    uint64_t index;
    return map_find(keepers, entrant->fingerprint.low, &index) ? &docket->entrants[index] : NULL;
}

void duplicates_set_aside(struct docket *docket) {
    size_t count = docket->mutants.mutants.count;
    struct map keepers = {0};
    for (size_t i = 0; i < count; i++) {
        const struct entrant *entrant = &docket->entrants[i];
        const struct entrant *keeper = keeper_of(docket, &keepers, entrant);
        if (!entrant->is_set_aside &&
            (!keeper || entrant->mutant->mutator->rank > keeper->mutant->mutator->rank)) {
            map_put(&keepers, entrant->fingerprint.low, i);
        }
    }
    for (size_t i = 0; i < count; i++) {
        struct entrant *entrant = &docket->entrants[i];
        const struct entrant *keeper = keeper_of(docket, &keepers, entrant);
        if (entrant->is_set_aside || entrant->waiver) {
            continue;
        }
        if (keeper != entrant && hash_equal(keeper->fingerprint, entrant->fingerprint) &&
            entrant->mutant->mutator->rank != MUTATOR_NEVER_DUPLICATE) {
            entrant_set_aside(entrant, STATUS_DUPLICATE, keeper->mutant->id);
        }
    }
    map_free(&keepers);
}
