// The outside programs that scripts/test installs. Each function skips the test, saying why, if its
// program is missing. The paths live until the program ends.
#pragma once

// "tileiras" or "tileirdisasm".
const char *tools_nvidia(const char *name);

// A Python with NumPy and cuTile.
const char *tools_python(void);
