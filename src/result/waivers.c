#include "result/waivers.h"

#include "base/hash.h"
#include "base/map.h"
#include "result/tally.h"

#include <string.h>

// Paths may differ from shard to shard.
void waivers_add_stale(struct arena *arena, struct case_result *result, struct remark remark) {
    LIST_EACH (known, result->stale_waivers) {
        if (known->place.line == remark.place.line && known->place.column == remark.place.column &&
            known->text && remark.text && strcmp(known->text, remark.text) == 0) {
            return;
        }
    }
    LIST_ADD(arena, result->stale_waivers, remark);
}

// A waiver that several cases have is reported once: by the first that it is at home in, or else by
// the first of all.
void waivers_settle(struct run_result *run) {
    if (tally_is_partial(run) || run->interrupted) {
        return;
    }
    enum {
        NEEDED,
        AT_HOME,
        ANYWHERE
    };
    struct map settled = {0};
    for (int pass = NEEDED; pass <= ANYWHERE; pass++) {
        LIST_EACH (result, run->cases) {
            LIST_EACH (waiver, result->broad_waivers) {
                bool is_due =
                    pass == NEEDED ? waiver->is_needed : pass != AT_HOME || waiver->is_home;
                if (is_due && map_add(&settled, hash_text(waiver->identity).low) &&
                    pass != NEEDED) {
                    waivers_add_stale(&run->arena, result, waiver->remark);
                }
            }
            case_result_sort_waivers(result);
        }
    }
    map_free(&settled);
}
