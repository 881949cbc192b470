// CMocka, with the headers that must come before it.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"

// Fails the test with the error's own words unless `ok`.
#define assert_ok(ok, error) unit_check(!!(ok), error, __FILE__, __LINE__)
#define assert_contains(text, part) unit_contains(text, part, __FILE__, __LINE__)

void unit_check(bool ok, const struct error *error, const char *file, int line);
void unit_contains(const char *text, const char *part, const char *file, int line);

// A new empty folder that is removed when the program ends.
const char *unit_folder(void);
// Writes a file into `folder` and returns its path, which lives until the program ends.
const char *unit_file(const char *folder, const char *name, const char *text);
