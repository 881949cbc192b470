// Every mutator, from catalogue.def.
#pragma once

#include "mutate/mutator.h"
#include "mutate/phrase.h"

#define AT_OP(function, ...) void mutate_##function(struct site *site);
#define AT_LAUNCH(function, ...) void mutate_##function(struct launch_site *site);
#include "mutators/catalogue.def"
#undef AT_OP
#undef AT_LAUNCH

extern const struct mutator catalogue[];
extern const size_t catalogue_size;

// NULL if there is none of that name.
const struct mutator *catalogue_find(const char *name);
// The mutator in the middle of CASE/MUTATOR/SITE, or NULL.
const struct mutator *catalogue_find_in_id(const char *id);
// Fails unless the glob matches a mutator.
bool catalogue_check_glob(const char *pattern, struct error *error);
