// The program's own faults. Bad input is never one of them: that is a `struct error`.
#pragma once

// Prints the place and the cause, and aborts.
#define DIE(...) die_at(__FILE__, __LINE__, __VA_ARGS__)

// A precondition that is checked in every build.
#define REQUIRE(condition) ((condition) ? (void)0 : DIE("%s does not hold", #condition))

_Noreturn void die_at(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
