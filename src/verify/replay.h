// Private to src/verify: running kills again on the interpreter.
#pragma once

#include "case/check/trial.h"
#include "exec/cpu/interpreter.h"
#include "mutate/mutant.h"
#include "verify/claims.h"

// Start with the subject, and the trials, which it then owns. Its arrays are in the claims' arena.
struct replayer {
    const struct subject *subject;
    uint64_t work;           // of the original, as in a request
    const atomic_bool *stop; // once set, what it says means nothing
    LIST(struct trial *) trials;
    struct cpu_program **programs;
    struct outcome *originals; // one for each trial
};

// Returns whether every input accepts the original.
bool replay_original(struct replayer *replayer, struct case_claims *claims);

// Each input that the receipt's entry names must detect the built mutant. One that does not is a
// difference with that doubt.
void replay_kill(struct replayer *replayer, const struct mutant *mutant, const json_t *entry,
                 enum doubt doubt, struct case_claims *claims);

void replay_close(struct replayer *replayer);
