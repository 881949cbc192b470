#include "mutators/catalogue.h"

#include "base/suggest.h"

#include <fnmatch.h>

#define ALWAYS 0, false
#define OPT_IN 0, true
#define PIN(pin) PIN_##pin, false

const struct mutator catalogue[] = {
#define AT_OP(function, name, class, rank, needs, description, advice)                             \
    {name, #class, description, advice, MUTATOR_##rank, needs, mutate_##function, NULL},
#define AT_LAUNCH(function, name, class, rank, needs, description, advice)                         \
    {name, #class, description, advice, MUTATOR_##rank, needs, NULL, mutate_##function},
#include "mutators/catalogue.def"
};

const size_t catalogue_size = COUNT_OF(catalogue);

static const struct mutator *find(const char *name, size_t length) {
    for (size_t i = 0; i < catalogue_size; i++) {
        if (strlen(catalogue[i].name) == length && memcmp(catalogue[i].name, name, length) == 0) {
            return &catalogue[i];
        }
    }
    return NULL;
}

const struct mutator *catalogue_find(const char *name) {
    return find(name, strlen(name));
}

const struct mutator *catalogue_find_in_id(const char *id) {
    const char *end = strrchr(id, '/');
    const char *slash = end ? memrchr(id, '/', (size_t)(end - id)) : NULL;
    return slash ? find(slash + 1, (size_t)(end - slash - 1)) : NULL;
}

bool catalogue_check_glob(const char *pattern, struct error *error) {
    struct suggestion suggestion = {.typed = pattern};
    for (size_t i = 0; i < catalogue_size; i++) {
        if (fnmatch(pattern, catalogue[i].name, 0) == 0) {
            return true;
        }
        suggest_offer(&suggestion, catalogue[i].name);
    }
    return error_set(error, ERROR_INPUT, "no mutator is called '%s'%s", pattern, suggestion.text);
}
