#include "case/run/docket.h"

#include "base/heap.h"

#include <stdlib.h>

void entrant_set_aside(struct entrant *entrant, enum status status, const char *reason) {
    entrant->is_set_aside = true;
    entrant->aside_status = status;
    entrant->aside_reason = heap_string(reason);
}

void docket_free(struct docket *docket) {
    for (size_t i = 0; docket->entrants && i < docket->mutants.mutants.count; i++) {
        struct entrant *entrant = &docket->entrants[i];
        buffer_free(&entrant->diff);
        free(entrant->aside_reason);
        free(entrant->off_device);
        verdict_free(&entrant->cpu);
        verdict_free(&entrant->cuda);
    }
    free(docket->entrants);
    listing_destroy(docket->listings, docket->file);
    if (docket->prover) {
        prover_destroy(docket->prover);
    }
    mutant_set_free(&docket->mutants);
    bench_close(&docket->bench);
}
