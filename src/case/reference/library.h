// Serving a reference from a shared library. It runs in a second copy of this program, so that a
// crash or a hang is only an error.
#pragma once

// A program that judges cases must start its main() with:
//
//     if (argc == 4 && strcmp(argv[1], LIBRARY_SERVE_ARGUMENT) == 0) {
//         return library_serve(argv[2], argv[3]);
//     }
#define LIBRARY_SERVE_ARGUMENT "--serve-reference"

// Answers requests until the parent closes the channel, and gives the exit status.
int library_serve(const char *path, const char *symbol);
