// The limits and the error that every part of the library uses.
#ifndef TILEREF_BASE_H
#define TILEREF_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    TILEREF_MAX_RANK = 8,
    TILEREF_MAX_ARGUMENTS = 4096,
    TILEREF_TEXT_SIZE = 256,
    TILEREF_MESSAGE_SIZE = 4096,
    TILEREF_LOG_WORDS = 1024,
    TILEREF_MAX_REPLAYS = 64, // in one job
};

struct tileref_error {
    char message[TILEREF_MESSAGE_SIZE];
};

// The library's TILEREF_VERSION.
const char *tileref_version(void);

// The folder that tileref-mutate keeps its cache in by default, or NULL. Release it with free().
char *tileref_cache_folder(void);

#ifdef __cplusplus
}
#endif

#endif
