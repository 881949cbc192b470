#include "base/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST = 80,
};

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// The Damerau-Levenshtein distance, ignoring case: swapping two neighbours is one edit.
static size_t edit_distance(const char *a, size_t rows, const char *b, size_t columns) {
    unsigned char cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (unsigned char)(i + j);
                continue;
            }
            size_t differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            size_t best =
                least(cost[i - 1][j - 1] + differs, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = least(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[rows][columns];
}

void suggest_offer(struct suggestion *suggestion, const char *known) {
    size_t typed_length = strlen(suggestion->typed);
    size_t known_length = strlen(known);
    if (typed_length > LONGEST || known_length > LONGEST) {
        return;
    }
    size_t distance = edit_distance(suggestion->typed, typed_length, known, known_length);
    if (distance <= 1 + typed_length / 4 &&
        (suggestion->text[0] == '\0' || distance < suggestion->distance)) {
        suggestion->distance = distance;
        snprintf(suggestion->text, sizeof suggestion->text, "; did you mean '%s'?", known);
    }
}
