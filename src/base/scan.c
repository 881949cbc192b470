#include "base/scan.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

const char *scan_whole(const char *text, char end, int least, int most, int *number) {
    char *rest = NULL;
    long value = text && isdigit((unsigned char)*text) ? strtol(text, &rest, 10) : -1;
    *number = (int)value;
    return value >= least && value <= most && *rest == end ? rest + (end != '\0') : NULL;
}

const char *scan_real(const char *text, char end, double most, double *number) {
    char *rest = NULL;
    *number = text ? strtod(text, &rest) : NAN;
    return *number >= 0 && *number <= most && rest != text && *rest == end ? rest + (end != '\0')
                                                                           : NULL;
}
