// Numbers in the values of options. Each scanner reads one that is followed by `end`, and returns
// the text after that. It returns NULL on a failure, and also when given NULL, so that scanners can
// be chained.
#pragma once

const char *scan_whole(const char *text, char end, int least, int most, int *number);
// It is not negative.
const char *scan_real(const char *text, char end, double most, double *number);
