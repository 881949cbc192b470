// The survivors of a study that a contract would account for, and a small contract that does.
#pragma once

#include "launch/function.h"

// As in a tileref_proposal.
struct excuses {
    name_list requirements;
    name_list proved;
    name_list readonly;
    name_list trapped;
};

// The result lives in `arena`. Nothing in the study changes.
struct excuses excuses_find(struct arena *arena, const struct tileref_study *study,
                            const struct tileref_proposal_options *options);
