// "Did you mean": the known name nearest to a misspelt one.
#pragma once

#include <stddef.h>

// Start with {.typed = name}, offer every known name, then read `text`.
struct suggestion {
    const char *typed;
    size_t distance;
    char text[128]; // "; did you mean 'NAME'?", or empty while nothing is near
};

void suggest_offer(struct suggestion *suggestion, const char *known);

// Offers the name of each item of a list.
#define SUGGEST_OFFER_ALL(suggestion, list)                                                        \
    for (size_t offered = 0; offered < (list).count; offered++)                                    \
    suggest_offer(suggestion, (list).items[offered].name)
