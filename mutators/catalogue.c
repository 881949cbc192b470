#include "mutators/catalogue.h"

#define ALWAYS 0, false
#define OPT_IN 0, true
#define PIN(pin) CASE_PIN_##pin, false

const struct mutator catalogue[] = {
#define AT_OP(function, name, class, rank, needs, description)                                     \
    {name, #class, description, MUTATOR_##rank, needs, mutate_##function, NULL},
#define AT_LAUNCH(function, name, class, rank, needs, description)                                 \
    {name, #class, description, MUTATOR_##rank, needs, NULL, mutate_##function},
#include "mutators/catalogue.def"
};

const size_t catalogue_size = COUNT_OF(catalogue);

const struct mutator *catalogue_find(const char *name) {
    for (size_t i = 0; i < catalogue_size; i++) {
        if (strcmp(catalogue[i].name, name) == 0) {
            return &catalogue[i];
        }
    }
    return NULL;
}
