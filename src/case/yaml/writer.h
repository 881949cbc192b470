// A YAML node, written again on one line.
#pragma once

#include "case/yaml/document.h"

enum writer_dialect {
    WRITER_YAML,
    WRITER_JSON,
};

const char *writer_line(struct arena *arena, const struct node *node, enum writer_dialect dialect);
