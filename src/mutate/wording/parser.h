// Private to syntax.c: reads one Python statement, or the heading of a compound one.
#pragma once

#include "mutate/wording/syntax.h"

// The nodes point into `text`, which has no comments. NULL if it is not understood.
const struct syntax *parser_read_statement(struct arena *arena, const char *text);
